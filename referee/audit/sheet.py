"""The auditor's own score sheet: each hand scored from its tricks, with rulings applied."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from referee.engine.contract import Contract
from referee.engine.reneges import Penalty, Renege, Ruling, rule_on
from referee.engine.rules import Rules
from referee.engine.scoring import count_books, game_end, is_made, settle_hand
from referee.engine.seats import Seat, Tally, Team


class Result(NamedTuple):
    books: Tally | None = None
    points: Tally | None = None
    ruling: Ruling | None = None


def hand_result(
    rules: Rules, contract: Contract | None, winners: Sequence[Seat], reneges: Iterable[Renege]
) -> Result:
    if contract is None:
        return Result()
    if len(winners) < rules.hand_size:
        return Result(ruling=rule_on(rules, contract, reneges, None))
    books = count_books(rules, contract.bidder, winners)
    return Result(books, settle_hand(rules, contract, books).points, rule_on(rules, contract, reneges, books))


def kitty_book(rules: Rules) -> str:
    """KITTY-3, for those who count twelve tricks and read of thirteen books."""
    if rules.books_in_hand == rules.hand_size:
        return ""
    whose = "the bidders" if rules.kitty_book == "bidder" else "the team that wins the first trick"
    return f"The kitty counts as a book for {whose}, so a hand has {rules.books_in_hand}."


class ScoreSheet:
    """Once the game has ended, later hands change nothing."""

    def __init__(self, rules: Rules, score: Tally) -> None:
        self.rules, self.score = rules, score
        self.winner: Team | None = None
        self.ending: str | None = None
        self.whole = True
        """False while a hand's points are missing from `score`, which then cannot end the game."""
        self._sets, self._scored = Tally(), 0

    def end(self, ending: str, winner: Team | None) -> None:
        if self.ending is None:
            self.ending, self.winner = ending, winner

    def enter(self, number: int, contract: Contract | None, result: Result, *, thrown_in: bool) -> None:
        if self.ending is not None:
            return
        books, points, ruling = result
        if ruling is not None:
            books, points, thrown_in = ruling.books, ruling.points, ruling.penalty is Penalty.THROWN_IN
            if ruling.penalty is Penalty.GAME and ruling.offenders:
                self.end("renege", ruling.offenders.other)
                return
        bidders = None
        if not thrown_in:
            if contract is None or books is None or points is None:
                self.whole = False
                return
            bidders = contract.bidder.team
            self.score += points
            self._sets += Tally.of(bidders, not is_made(contract, books))
            self._scored += 1
        end = game_end(self.rules, self.score, self._sets, hands=self._scored, deals=number, bidders=bidders)
        if end is not None and self.whole:
            self.end(end.reason, end.winner)
