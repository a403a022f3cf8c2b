"""Judging a record's plays. A card is accused only on what is sure, and cleared only if nothing could accuse it."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

import attrs

from referee.audit.finding import Fault, Finding, OpenPlay
from referee.audit.plays import BadCard, bad_card, renege_finding, what_was_played
from referee.audit.record.card_locations import IN_PLAY
from referee.audit.record.layout import HandLayout, LaidTrick
from referee.engine.cards import Card, Cards
from referee.engine.contract import Contract
from referee.engine.events import CardPlayed
from referee.engine.refusals import Reason, Refused, in_series
from referee.engine.reneges import Renege
from referee.engine.seats import SEATS, Seat
from referee.engine.tricks import card_refusal, led_suit
from referee.records.record import UNKNOWN


class PlayJudge:
    def __init__(self, layout: HandLayout, contract: Contract) -> None:
        self.layout, self.rules, self.ranking = layout, layout.rules, contract.ranking
        self.number, self.who = layout.hand.number, layout.who
        self.findings: list[Finding] = []
        self.reneges: list[Renege] = []
        self.doubts: list[str] = []
        """Plays that cannot be checked, and what would settle them."""
        self.open_plays: list[OpenPlay] = []
        self.advice: list[str] = []
        """The ends of their messages, which say what to type."""
        self.cleared = 0
        self.accused = 0
        self.takers: list[Seat | None] = []
        """Who won each finished trick, or None where nothing tells."""
        self._gone = 0
        """The cards so far of the tricks whose leader is unknown."""
        self._played: dict[Seat, list[Card]] = {seat: [] for seat in SEATS}
        self._sure = {seat: layout.locations.sure(IN_PLAY, seat).mask for seat in SEATS}
        self._possible = {seat: layout.locations.possible(IN_PLAY, seat).mask for seat in SEATS}
        self._trick_of = {card: at for at, trick in enumerate(layout.hand.tricks, 1) for card in trick.cards}
        self._trick_of |= {play.card: at for at, play in layout.deduced}
        self._forgotten: list[int] = []
        self._unled: list[int] = []
        for number, trick in enumerate(layout.tricks, 1):
            if trick.plays:
                self._trick(number, trick)
            else:
                self._pass_over(number)
            self._winner(number, trick)
        self.doubts[:0] = self._gaps()

    @property
    def winners(self) -> list[Seat]:
        """They stop at the first trick whose winner is unknown."""
        return [seat for seat in takewhile(bool, self.takers) if seat]

    def has_gap(self, seat: Seat) -> bool:
        """Whether the seat played a card that is not known."""
        return UNKNOWN in self._played[seat]

    def _trick(self, number: int, trick: LaidTrick) -> None:
        self._lead(number, trick)
        unknown = []
        for at, play in enumerate(trick.plays):
            accused = self.accused
            self._play(number, trick.line, trick.plays[:at], play)
            self._played[play.seat].append(play.card)
            if play.card is UNKNOWN and self.accused == accused:
                unknown.append(f"{self.who(play.seat)}'s")
        if len(unknown) == len(SEATS):
            self._forgotten.append(number)
        elif len(unknown) > 1:
            self.doubts.append(
                f"{in_series(unknown, 'and')} cards in trick {number} are unknown. Enter each in place of its ?."
            )
        elif unknown:
            self.doubts.append(f"{unknown[0]} card in trick {number} is unknown. Enter it in place of the ?.")

    def _pass_over(self, number: int) -> None:
        """With no leader, any seat may have played any card that has no seat, so none proves a later renege."""
        noted = self.layout.hand.tricks[number - 1]
        (self._forgotten if set(noted.cards) == {UNKNOWN} else self._unled).append(number)
        self._gone |= sum(card.bit for card in noted.cards)
        played = dict(zip(noted.seats, noted.cards, strict=False))
        for seat in SEATS:
            self._played[seat].append(played.get(seat, UNKNOWN))

    def _gaps(self) -> Iterator[str]:
        if self._forgotten:
            yield f"No card of {_tricks(self._forgotten)} is known. Enter any that are recalled."
        if self._unled:
            yield f"Nothing tells who led {_tricks(self._unled)}, so the cards there are not judged." + (
                ' Say who did, as in "(E led)" after the cards.'
                * any(trick.seats for trick in self.layout.hand.tricks)
            )
        if unwon := [number for number, seat in enumerate(self.takers, 1) if seat is None]:
            tricks = self.layout.tricks
            after = [number + 1 for number in unwon if number < len(tricks) and not tricks[number].plays]
            fix = f", or name the leader of {_tricks(after)}" if after else ""
            yield f"Nothing tells who won {_tricks(unwon)}. Enter the missing cards{fix}."

    def _lead(self, number: int, trick: LaidTrick) -> None:
        seat, card = trick.plays[0].seat, trick.plays[0].card
        if seat not in trick.due:
            due = " or ".join(self.who(each) for each in SEATS if each in trick.due)
            why = f"{due} won trick {number - 1}" if number > 1 else f"the first lead was {due}'s"
            message = f"{self.who(seat)} led to trick {number}, but {why}."
            known = None if card is UNKNOWN else card
            self.findings.append(
                Finding(
                    Reason.NOT_YOUR_TURN,
                    "TURN-1",
                    message,
                    self.number,
                    number,
                    seat,
                    None,
                    trick.line,
                    known,
                )
            )

    def _winner(self, number: int, trick: LaidTrick) -> None:
        said = self.layout.hand.tricks[number - 1].winners
        if said and not said & trick.winners:
            self._wrong_winner(number, trick, said)
        if not trick.winners:
            return
        following = self.layout.tricks[number : number + 1]
        winners = trick.winners
        if len(winners) > 1 and following:
            winners = winners & {following[0].leader}
        self.takers.append(next(iter(winners)) if len(winners) == 1 else None)

    def _wrong_winner(self, number: int, trick: LaidTrick, said: frozenset[Seat]) -> None:
        named, won = (
            " or ".join(self.who(each) for each in SEATS if each in seats) for seats in (said, trick.winners)
        )
        if not won:
            self.doubts.append(f"Trick {number} is not finished, so nothing shows that {named} won it.")
            return
        message = f"The record gives trick {number} to {named}, but {won} won it."
        self.findings.append(
            Finding(Fault.WRONG_BOOKS, "PLAY-4", message, self.number, number, line=trick.line)
        )

    def _play(self, number: int, line: int, before: Sequence[CardPlayed], play: CardPlayed) -> None:
        seat, card = play.seat, play.card
        if card.suit is None and card is not UNKNOWN and self.layout.jokers_aside:
            message = (
                f"{self.who(seat)} played {card} in trick {number}, but in no trump the jokers are set aside."
            )
            self.findings.append(
                Finding(Reason.CARD_NOT_HELD, "JOKER-5", message, self.number, number, seat, None, line, card)
            )
            self.accused += 1
            return
        seen = before[: next((at for at, each in enumerate(before) if each.card is UNKNOWN), len(before))]
        led = led_suit(self.ranking, seen)
        if led is None and len(seen) < len(before):
            return  # the suit to follow is unknown, and the `?` that set it is a doubt already
        held, pool = self._holding(seat, card)

        def refusal(others: int, card: Card = card) -> Refused | None:
            return card_refusal(self.rules, self.ranking, Cards(others | card.bit), seen, card)

        if card is UNKNOWN:
            refusals = [refusal(held.mask, each) for each in self.layout.unseen(seat)]
            if not refusals or not all(refusals):
                return
            refused = refusals[0]
        elif (refused := refusal(held.mask)) is None:
            if (refused := refusal(held.mask | pool.mask)) is None:
                self.cleared += 1
                return
            damning = Cards.of(each for each in pool if refusal(held.mask | each.bit))
            # Nothing is proved while harmless cards could make up the hand, and each ? could be a damning one.
            dealt = (self._sure[seat] & damning.mask).bit_count()
            if len(pool) - len(damning) >= held.unknown and dealt <= self._played[seat].count(UNKNOWN):
                message = self._doubt(f"{self.who(seat)} {what_was_played(card, led, number)}", seat, damning)
                self.doubts.append(message)
                self.open_plays.append(OpenPlay(self.number, number, seat, card, line, message))
                return
        assert refused is not None
        self._accuse(bad_card(refused, self.rules, self.ranking, held, seen, play, number), line)

    def _holding(self, seat: Seat, card: Card) -> tuple[Cards, Cards]:
        """What the seat held beside this card, and the cards that the unknown among those may be."""
        played = self._played[seat]
        gone = sum(each.bit for each in played) | card.bit | self._gone
        known = self._sure[seat] & ~gone
        if card is UNKNOWN or UNKNOWN in played:
            known &= self.layout.in_play.mask  # any other may have been the `?`
        unknown = self.rules.hand_size - len(played) - 1 - known.bit_count()
        return Cards(known, unknown), Cards(self._possible[seat] & ~gone & ~known if unknown > 0 else 0)

    def _doubt(self, deed: str, seat: Seat, damning: Cards) -> str:
        layout = self.layout
        left = self.rules.hand_size - layout.played_by(seat)
        listed = layout.hand.left.get(seat)
        fixes = []
        if left > (len(listed.value) if listed else 0):
            fixes.append(
                f'"Left {layout.hand.names.get(seat, seat)}:" with the {left} card{"s" * (left > 1)} still held'
            )
        if any(UNKNOWN in trick.cards for trick in layout.hand.tricks):
            fixes.append("the cards that are left out or marked ?")
        if not all(trick.plays for trick in layout.tricks):
            fixes.append("each trick's leader")
        held = f"the {damning}" if len(damning) == 1 else f"any of {damning}"
        self.advice.append(advice := f"Enter {', and '.join(fixes)}.")
        return f"{deed}: a renege if {self.who(seat)} held {held}. {advice}"

    def _accuse(self, bad: BadCard, line: int) -> None:
        left = self.layout.hand.left.get(bad.play.seat)
        finding = renege_finding(
            bad, self.number, self._trick_of, left.value if left else (), self.who(bad.play.seat)
        )
        if bad.play.card is UNKNOWN:
            finding = attrs.evolve(
                finding, card=None, message=f"{finding.message} No card that ? may be is legal."
            )
        self.findings.append(attrs.evolve(finding, line=line))
        self.accused += 1
        if bad.renege:
            self.reneges.append(bad.renege)


def _tricks(numbers: Sequence[int]) -> str:
    return f"trick{'s' * (len(numbers) > 1)} {in_series([str(number) for number in numbers], 'and')}"
