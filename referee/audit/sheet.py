"""The auditor's own score sheet: each hand scored from its tricks, with rulings applied."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from referee.engine.contract import Contract
from referee.engine.events import Ending
from referee.engine.reneges import Penalty, Renege, Ruling, Sanction, rule_on
from referee.engine.rules import Rules
from referee.engine.scoring import count_books, game_end, is_made, settle_hand
from referee.engine.seats import Seat, Tally, Team


class Result(NamedTuple):
    books: Tally | None = None
    points: Tally | None = None
    ruling: Ruling | None = None
    made: bool | None = None
    """Only where the table's word stands in for the books."""

    def is_made(self, contract: Contract | None) -> bool | None:
        """By the books that stand after any ruling, or else by the table's word. None if neither tells."""
        books = self.ruling.books if self.ruling else self.books
        return self.made if contract is None or books is None else is_made(contract, books)


def result_of(
    rules: Rules,
    contract: Contract,
    books: Tally | None,
    reneges: Iterable[Renege],
    director: Sanction | None = None,
) -> Result:
    points = settle_hand(rules, contract, books).points if books else None
    return Result(books, points, rule_on(rules, contract, reneges, books, director))


def final_books(rules: Rules, contract: Contract, winners: Sequence[Seat]) -> Tally | None:
    """None until every trick has a winner."""
    return count_books(rules, contract.bidder, winners) if len(winners) >= rules.hand_size else None


def hand_result(
    rules: Rules, contract: Contract | None, winners: Sequence[Seat], reneges: Iterable[Renege]
) -> Result:
    if contract is None:
        return Result()
    return result_of(rules, contract, final_books(rules, contract, winners), reneges)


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
        self._sets, self._scored, self._number = Tally(), 0, 0
        self._bidders: Team | None = None

    def end(self, ending: str, winner: Team | None) -> None:
        if self.ending is None:
            self.ending, self.winner = ending, winner

    def enter(self, number: int, contract: Contract | None, result: Result, *, thrown_in: bool) -> None:
        if self.ending is not None:
            return
        points, ruling, made = result.points, result.ruling, result.is_made(contract)
        if ruling is not None:
            points, thrown_in = ruling.points, ruling.penalty is Penalty.THROWN_IN
            if ruling.penalty is Penalty.GAME and ruling.offenders:
                self.end("renege", ruling.offenders.other)
                return
        self._number, self._bidders = number, None
        if not thrown_in:
            if points is None:
                self.whole = False
                return
            # On a sheet of totals alone, the team whose score moves the most is taken to have bid.
            self._bidders = (
                contract.bidder.team if contract else max(Team, key=lambda team: abs(points[team]))
            )
            if made is None:
                made = points[self._bidders] >= 0
            self.score += points
            self._sets += Tally.of(self._bidders, not made)
            self._scored += 1
        self._check_end()

    def adjust(self, points: Tally, *, plays_on: bool) -> None:
        """A director's points after a hand. They may end the game, or take back an end if the table `plays_on`."""
        self.score += points
        if self.ending == Ending.TARGET and plays_on:
            self.ending = self.winner = None
        elif self.ending in (Ending.TARGET, Ending.MAX_HANDS):
            self.winner = self.score.leader or self.winner
        self._check_end()

    def _check_end(self) -> None:
        end = game_end(
            self.rules, self.score, self._sets, hands=self._scored, deals=self._number, bidders=self._bidders
        )
        if end is not None and self.whole:
            self.end(end.reason, end.winner)
