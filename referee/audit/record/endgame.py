"""Where a recorded hand stopped: what each seat may still hold, and what that settles."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from math import comb, prod

from referee.audit.record.card_locations import IN_PLAY
from referee.audit.record.layout import HandLayout
from referee.audit.record.tricks import PlayJudge
from referee.engine.cards import Card, Cards, Suit
from referee.engine.contract import Contract
from referee.engine.seats import SEATS, Seat, Team
from referee.records.record import UNKNOWN
from referee.solver import Position

_MOST_LAYOUTS = 3003
"""The ways to tell eight cards of one hand from six dead ones."""


class Endgame:
    def __init__(self, layout: HandLayout, play: PlayJudge, contract: Contract) -> None:
        self.rules, self.contract, self.ranking = layout.rules, contract, contract.ranking
        self.done = sum(len(trick.cards) == len(SEATS) for trick in layout.hand.tricks)
        self.tricks_left = self.rules.hand_size - self.done
        self.trick = layout.tricks[-1].plays if self.done < len(layout.tricks) else ()
        self.leader = self._leader(layout, play)
        """None where it, or a card of the trick in progress, is unknown."""
        self.held: dict[Seat, Cards] = {}
        self.may_hold: dict[Seat, Cards] = {}
        """With those that it surely holds."""
        for seat in SEATS:
            listed = Cards.of(layout.hand.left[seat].value if seat in layout.hand.left else ())
            count, unseen = self.rules.hand_size - layout.played_by(seat), layout.unseen(seat)
            sure = listed.mask | (
                0 if play.has_gap(seat) else unseen.mask & layout.locations.sure(IN_PLAY, seat).mask
            )
            self.held[seat] = Cards(sure, count - sure.bit_count())
            self.may_hold[seat] = Cards(sure | (unseen.mask if self.held[seat].unknown else 0))

    def _leader(self, layout: HandLayout, play: PlayJudge) -> Seat | None:
        if self.done < len(layout.tricks):
            known = self.trick and all(each.card is not UNKNOWN for each in self.trick)
            return self.trick[0].seat if known else None
        due = {play.takers[-1]} if self.done else layout.first_leaders()
        return next(iter(due)) if len(due) == 1 else None

    @property
    def unlisted(self) -> list[Seat]:
        return [seat for seat in SEATS if self.held[seat].unknown]

    def positions(self) -> Iterator[Position]:
        """One for each way that the unseen cards may lie; none where they are too many to try."""
        ways = prod(
            comb(len(self.may_hold[seat]) - len(held), held.unknown) for seat, held in self.held.items()
        )
        if self.leader is None or ways > _MOST_LAYOUTS:
            return
        for hands in self._layouts(SEATS, 0):
            declared = self.contract.declaration
            yield Position(
                hands=hands, declaration=declared, leader=self.leader, trick=self.trick, rules=self.rules
            )

    def _layouts(self, seats: Sequence[Seat], given: int) -> Iterator[dict[Seat, Cards]]:
        if not seats:
            yield {}
            return
        held = self.held[seats[0]]
        for cards in combinations(Cards(self.may_hold[seats[0]].mask & ~held.mask & ~given), held.unknown):
            hand = Cards(held.mask) + Cards.of(cards)
            yield from ({seats[0]: hand, **rest} for rest in self._layouts(seats[1:], given | hand.mask))

    def masters(self, team: Team, suit: Suit | None) -> tuple[Seat, list[Card]]:
        """The longest run, in one hand of the team, of cards that beat all that the other team may have in a suit."""
        theirs = [card for seat in SEATS if seat.team is not team for card in self.may_hold[seat]]
        theirs += [
            each.card for each in self.trick if each.seat.team is not team and each.card is not UNKNOWN
        ]
        best = max((self.ranking.strength[card] for card in self._of(suit, theirs)), default=0)
        runs = {
            seat: [
                card for card in self._of(suit, list(self.held[seat])) if self.ranking.strength[card] > best
            ]
            for seat in SEATS
            if seat.team is team and self.leader is not None
        }
        return max(runs.items(), key=lambda run: len(run[1]), default=(Seat.N, []))

    def stopper(self, seat: Seat) -> tuple[Seat, Card] | None:
        """A card that surely takes a trick from the seat's team: a master trump, or a master in a suit that
        the seat must lead in the end, because its partner can never take the lead."""
        trump = self.ranking.trump
        holder, trumps = self.masters(seat.team.other, trump)
        if trumps:
            return holder, trumps[0]
        own, partners = list(self.held[seat]), list(self.may_hold[seat.partner])
        if self.leader is not seat or self.trick or self.held[seat].unknown or self._of(trump, partners):
            return None
        if any(self.ranking.suit_of[card] is None for card in own):
            return None
        strength = self.ranking.strength.__getitem__
        found = None
        for suit in (suit for suit in Suit if self._of(suit, own)):
            holder, masters = self.masters(seat.team.other, suit)
            if masters:
                found = holder, masters[0]
            elif max(map(strength, self._of(suit, partners)), default=0) > min(
                map(strength, self._of(suit, own))
            ):
                return None
        return found

    def _of(self, suit: Suit | None, cards: Sequence[Card]) -> list[Card]:
        """Best first. In no trump there are no trumps."""
        return [card for card in self.ranking.sort(cards) if suit and self.ranking.suit_of[card] is suit]
