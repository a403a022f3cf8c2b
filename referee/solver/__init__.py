"""Best play with all four hands open. See docs/solver.md."""

from referee.solver.position import Position
from referee.solver.solver import Solution, Solver, solve, solve_each

__all__ = ["Position", "Solution", "Solver", "solve", "solve_each"]
