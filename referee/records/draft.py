"""A hand while its lines come in, and the checks that need them all."""

from collections.abc import Mapping

import attrs

from referee.engine.refusals import Malformed
from referee.engine.rules import Rules
from referee.engine.seats import Seat, Team
from referee.records.entries import Entries
from referee.records.record import HandRecord, Noted, Unreadable
from referee.records.tricks import TypedTrick, in_places


class Draft:
    def __init__(self, hand: HandRecord, rules: Rules) -> None:
        self.hand, self.rules = hand, rules
        self.entries = Entries(hand, rules)
        self.tricks: dict[int, TypedTrick] = {}
        """By the numbers that are written."""
        self.kitty_is: int | None = None
        """The number under which the kitty stands among the books."""
        self.headed = self.has_rules = False
        self.in_table = False
        """Whether the last line of data was a row of tricks."""
        self.numbered_comment: int | None = None
        """A line such as `#1 E: AS 4S 9S 2S`, where the # may mean "number"."""

    @property
    def begun(self) -> bool:
        return self.headed or bool(self.entries.given.keys() - {"score", "dealer"} or self.tricks)

    def add_trick(self, number: int | None, trick: TypedTrick, *, in_table: bool) -> None:
        last = max(self.tricks, default=int(self.kitty_is == 1))
        number = last + 1 if number is None else number
        if number <= last:
            mend = (
                'Start the next hand with a line like "Hand 2".' if number == 1 else "Number them in order."
            )
            raise Malformed(f"Trick {number} cannot follow trick {last}. {mend}")
        if self.tricks and self.hand.winners and self.hand.winners[-1].line > self.tricks[last].line:
            self._give_winner(last)
        self.tricks[number], self.in_table = trick, in_table

    def _give_winner(self, number: int) -> None:
        """A `Winner` line between two tricks is the upper one's, unless such lines stand above their tricks."""
        if len(self.hand.winners) == 1 and not self.tricks[number].winners:
            self.tricks[number] = self.tricks[number]._replace(winners=self.hand.winners.pop().value)

    def add_kitty(self, number: int) -> None:
        if (
            self.kitty_is is not None
            or number not in ((13,) if self.tricks else (0, 1))
            or not self.rules.kitty
        ):
            raise Malformed("The kitty, if the rules have one, is the first book or the thirteenth.")
        self.kitty_is = number

    def take_row(self, row: HandRecord) -> None:
        """A score sheet's. `Score` and `Dealer` may stand above the first."""
        hand = self.hand
        self.hand = attrs.evolve(row, number=hand.number, score=hand.score, dealer=row.dealer or hand.dealer)
        self.hand.winners = hand.winners + row.winners
        self.entries.hand, self.hand.on_sheet = self.hand, True
        keys = ["contract", "bid", "books", "points"] + ["result"] * bool(row.made)
        self.entries.given |= dict.fromkeys(keys, row.line)

    def take_totals(self, totals: Noted[dict[Team, int]]) -> None:
        if not self.hand.on_sheet:
            self.hand.score = totals
        elif self.hand.total is None:
            self.hand.total = totals
        elif not self.hand.total.value.items() <= totals.value.items():
            raise Malformed(f"These totals are not those of line {self.hand.total.line}.")

    def finish(self, names: Mapping[Seat, str], notes: list[str]) -> HandRecord:
        hand = self.hand
        self.entries.finish()
        numbers = [number for number, trick in self.tricks.items() if trick.cards]
        # With a kitty there are twelve tricks, so books that run from 2 to 13 have counted it.
        counted = self.kitty_is == 1 or (self.rules.kitty and numbers[-1:] == [13] and numbers[0] > 1)
        if counted and numbers:
            notes.append(f"Hand {hand.number}: the kitty is book 1, so book 2 is called trick 1, and so on.")
        hand.tricks = in_places({number - counted: trick for number, trick in self.tricks.items()}, hand.line)
        hand.names = names
        if self.numbered_comment and not hand.tricks:
            cause = '# starts a comment, so no trick is read. Number tricks like "1. E: ...".'
            raise Unreadable(self.numbered_comment, cause)
        self._check_partners()
        self._check_score()
        self._check_claim()
        self._check_deal()
        return hand

    def _check_partners(self) -> None:
        """Cards that are named in order of play show who sat opposite whom."""
        hand = self.hand
        tricks = [trick for trick in hand.tricks if trick.form == "labels"]
        orders = [
            each.seats for each in self.tricks.values() if each.form == "labels" and len(each.seats) == 4
        ]
        opposite = {frozenset(seats[at::2]) for seats in orders for at in (0, 1)}
        if hand.names and tricks and len(set(orders)) > 1 and len(opposite) == 2:
            first, _, third, _ = orders[0]
            if first.partner is not third:
                raise Unreadable(
                    tricks[0].line,
                    f"By the order of play {hand.who(first)} and {hand.who(third)} are partners, but not by "
                    "their seats. Name the players clockwise, with partners first and third.",
                )

    def _check_score(self) -> None:
        hand = self.hand
        result = [each.line for each in (*self.tricks.values(), hand.books, hand.points) if each]
        if hand.score is None or not result or hand.score.line < max(result):
            return
        if self.hand.on_sheet:
            self.take_totals(hand.score)
            hand.score = None
        elif not self.tricks or hand.score.line > max(trick.line for trick in self.tricks.values()):
            raise Unreadable(
                hand.score.line,
                '"Score" is the score before a hand, so put it above the tricks and the books. '
                'For what this hand scored, write "Points"; for the totals after it, "Total".',
            )

    def _check_claim(self) -> None:
        if self.hand.claim and self.hand.concession:
            raise Unreadable(self.hand.concession.line, "A hand ends with a claim or a concession, not both.")
        claim, lines = (
            self.hand.claim or self.hand.concession,
            [trick.line for trick in self.tricks.values() if trick.cards],
        )
        played_out = sum(len(trick.cards) for trick in self.hand.tricks) >= 4 * self.rules.hand_size
        if claim and lines and (played_out or min(lines) < claim.line < max(lines)):
            raise Unreadable(
                claim.line,
                'Play stops at a claim. Give the cards of later tricks on "Left" lines, seat by seat.',
            )

    def _check_deal(self) -> None:
        """A trick that lacks its number reads as four cards of its leader's hand."""
        hand = self.hand
        if self.tricks:
            last = max(trick.line for trick in self.tricks.values())
        elif len(hand.dealt) > 1 and all(len(cards.value) == 4 for cards in hand.dealt.values()):
            last = 0
        else:
            last = min((each.line for each in (hand.contract, *hand.calls) if each), default=0)
        played = {card for trick in hand.tricks for card in trick.cards}
        # Between two tricks, it stands where a number is skipped.
        gaps = [
            range(trick.line, self.tricks[later].line)
            for (number, trick), later in zip(self.tricks.items(), list(self.tricks)[1:], strict=False)
            if later > number + 1
        ]
        if self.tricks and hand.contract and (first := min(self.tricks)) > 1 + (self.kitty_is == 1):
            gaps.append(range(hand.contract.line, self.tricks[first].line))
        lengths = [len(cards.value) for cards in hand.dealt.values()]
        # So does a row for each seat, with a column for each trick.
        in_rows = (
            not hand.tricks
            and len(lengths) == 4
            and max(lengths) - 1 <= min(lengths) < self.rules.hand_size - 1
        )
        for seat, cards in hand.dealt.items():
            astray = cards.line > last or any(cards.line in gap for gap in gaps)
            if astray and (len(cards.value) == 4 or in_rows) and played.isdisjoint(cards.value):
                raise Unreadable(
                    cards.line,
                    f"This may be a trick or a part of {hand.who(seat)}'s hand. Start a trick with its number, "
                    f'as in "1. {seat}: ...", and put the deal above the bids and the contract.',
                )
