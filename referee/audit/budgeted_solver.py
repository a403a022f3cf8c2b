"""The solver within a budget for a whole file. It counts nodes, so a report is the same on every machine."""

from collections.abc import Callable
from typing import TypeVar

from referee.solver import Position, Solver
from referee.solver.solver import BUDGET

T = TypeVar("T")

NODES_FOR_CLAIMS = 600_000
"""For the claims and counts of one file."""
_SETTING_UP = 20
"""What a question costs even if it needs no search, in nodes."""


class BudgetedSolver:
    def __init__(self, nodes: int) -> None:
        self.left = nodes
        self._solver = Solver()

    @property
    def spent(self) -> bool:
        return self.left <= 0

    def ask(self, question: Callable[[Solver, Position], T], position: Position) -> T:
        solver = self._solver
        solver.budget, before = max(min(self.left, BUDGET), 0), solver.nodes
        answer = question(solver, position)
        self.left -= solver.nodes - before + _SETTING_UP
        return answer
