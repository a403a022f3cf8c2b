"""A trained policy as a player, for a match or a served game."""

from collections.abc import Callable, Sequence

from referee.engine.cards import Card
from referee.engine.moves import Move
from referee.engine.state import BETWEEN_HANDS
from referee.engine.view import View
from referee.env.actions import take
from referee.env.observation import Observation, observe

Policy = Callable[[Observation], int]
Chooser = Callable[[View, Sequence[Move]], Move]


def player(policy: Policy) -> Chooser:
    """A function like `referee.bots.choose`. The policy gets the observations that it got in training."""

    def choose(view: View, legal: Sequence[Move]) -> Move:
        if view.phase is BETWEEN_HANDS:  # a served game's pause, whose only move is to say "ready"
            return legal[0]
        picked: list[Card] = []
        while (move := take(policy(observe(view, legal, picked)), legal, picked)) is None:
            pass
        return move

    return choose
