"""A move with its reason."""

from collections.abc import Sequence
from typing import NamedTuple

from attrs import field, frozen

from referee.engine.cards import Card
from referee.engine.moves import Move

Facts = dict[str, float]


class Choice(NamedTuple):
    card: Card
    reason: str
    kind: str
    facts: Facts
    """Each has a row under `WEIGHTS[kind]`."""


@frozen
class Advice:
    """A legal move, and one sentence on why. Both tell of the seat's cards, so show them to no one else."""

    move: Move = field(repr=False)
    reason: str = field(repr=False)
    weighed: Sequence[Choice] = field(default=(), repr=False, eq=False)
    """The cards among which the weights chose, if they did. The fitter plays each of them out."""
