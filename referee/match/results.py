"""The result so far: of each pair, and of each side."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple

from referee.engine.seats import Team
from referee.match.outcomes import Counts, Outcome, Replay, Seating
from referee.match.schedule import round_robin
from referee.match.sequential import Decision, SequentialTest
from referee.match.sides import Side
from referee.match.statistics import Sample
from referee.match.terms import Terms

Verdict = Decision | Literal["too-close", "too-few"]

_SWINGS = 5
_FEWEST_BOARDS = 10
"""Fewer may all go one way by chance, and then the interval is too narrow to name a winner."""


class Swing(NamedTuple):
    board: int
    points: int
    """The first side's lead, over both seatings."""
    replays: list[Replay]


class SideResult:
    def __init__(self, side: Side) -> None:
        self.side, self.counts = side, Counts()
        self.forfeits: Counter[str] = Counter()
        """By the kind of fault."""
        self.first_faults: dict[str, Outcome] = {}

    def add(self, outcome: Outcome, team: Team) -> None:
        self.counts += outcome.counts[team]
        if outcome.fault and outcome.fault.team is team:
            self.forfeits[outcome.fault.kind] += 1
            self.first_faults.setdefault(outcome.fault.kind, outcome)


class PairResult:
    """Boards count in their own order, so the result is the same whichever table finishes first."""

    def __init__(self, terms: Terms, first: SideResult, second: SideResult) -> None:
        self._terms, self._sides = terms, (first, second)
        self.first, self.second = first.side, second.side
        self.sample = Sample()
        self.swings: list[Swing] = []
        self._test = SequentialTest(terms.margin, terms.largest_lead) if terms.margin else None
        self._waiting: dict[tuple[int, Side], Outcome] = {}
        """By the board, and the side that sat North and South."""

    @property
    def decision(self) -> Decision | None:
        return self._test.decision if self._test else None

    @property
    def is_finished(self) -> bool:
        return self.sample.count == self._terms.boards or self.decision is not None

    @property
    def progress(self) -> int:
        """The boards that are done or needless. One seating of a board counts as half."""
        return self._terms.boards if self.is_finished else self.sample.count + len(self._waiting) // 2

    @property
    def verdict(self) -> Verdict:
        if self.decision:
            return self.decision
        if self.sample.count < _FEWEST_BOARDS or (interval := self.sample.interval) is None:
            return "too-few"
        if self._test:  # an interval that is looked at after every board is wrong too often
            return "too-close"
        return "first" if interval[0] > 0 else "second" if interval[1] < 0 else "too-close"

    def add(self, seating: Seating, outcome: Outcome) -> None:
        self._waiting[outcome.board, seating.ns] = outcome
        while not self.is_finished:
            keys = [(self.sample.count + 1, side) for side in (self.first, self.second)]
            if not all(key in self._waiting for key in keys):
                return
            self._count(*map(self._waiting.pop, keys))

    def _count(self, there: Outcome, back: Outcome) -> None:
        for side, team in zip(self._sides, Team, strict=True):
            side.add(there, team)
            side.add(back, team.other)
        points = there.lead - back.lead
        self.sample.add(points / 2)
        if self._test:
            self._test.add(points / 2)
        if points and not (there.fault or back.fault):
            self.swings.append(
                Swing(there.board, points, [each.replay for each in (there, back) if each.replay])
            )
            self.swings = sorted(self.swings, key=lambda swing: -abs(swing.points))[:_SWINGS]


class Result:
    def __init__(self, terms: Terms, sides: Sequence[Side]) -> None:
        self.terms = terms
        self.sides = {side: SideResult(side) for side in sides}
        self.pairs = [PairResult(terms, self.sides[a], self.sides[b]) for a, b in round_robin(sides)]

    @property
    def is_finished(self) -> bool:
        return all(pair.is_finished for pair in self.pairs)

    @property
    def progress(self) -> tuple[int, int]:
        """How many boards are done or needless, and of how many."""
        return sum(pair.progress for pair in self.pairs), self.terms.boards * len(self.pairs)

    def lead(self, side: Side, other: Side) -> float | None:
        """The side's mean against the other, if they have played."""
        for pair in self.pairs:
            if (pair.first, pair.second) in ((side, other), (other, side)) and pair.sample.count:
                return pair.sample.mean if pair.first == side else 0 - pair.sample.mean
        return None

    def ranking(self) -> list[tuple[Side, float]]:
        """Those that have played, best first, with their average over their opponents."""
        means = []
        for side in self.sides:
            if leads := [lead for other in self.sides if (lead := self.lead(side, other)) is not None]:
                means.append((side, sum(leads) / len(leads)))
        return sorted(means, key=lambda row: -row[1])
