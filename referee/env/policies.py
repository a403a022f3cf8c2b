"""A trained policy as a player, for a match or a served game."""

from collections.abc import Callable, Sequence
from functools import partial

from referee.engine.cards import Card
from referee.engine.moves import Move
from referee.engine.view import View
from referee.env.actions import take
from referee.env.observation import PHASES, Observation, observe

Policy = Callable[[Observation], int]
Chooser = Callable[[View, Sequence[Move]], Move]


def player(policy: Policy) -> Chooser:
    """A function like `referee.bots.choose`. The policy gets the observations that it got in training."""
    return partial(_choose, policy)  # a closure could not be pickled, nor an environment that has it as `bot`


def _choose(policy: Policy, view: View, legal: Sequence[Move]) -> Move:
    if view.phase not in PHASES:  # such as a served game's pause, whose only move is to say "ready"
        return legal[0]
    picked: list[Card] = []
    while (move := take(policy(observe(view, legal, picked)), legal, picked)) is None:
        pass
    return move
