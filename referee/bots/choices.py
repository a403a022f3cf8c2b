"""Choosing among cards that no firm rule tells apart, by what speaks for and against each."""

from collections.abc import Iterable
from typing import NamedTuple

from referee.bots.advice import Advice
from referee.bots.memory import Memory
from referee.bots.weights import WEIGHTS
from referee.engine.cards import Card

Facts = dict[str, float]


class Choice(NamedTuple):
    card: Card
    reason: str
    kind: str
    facts: Facts
    """Each has a row under `WEIGHTS[kind]`."""


def best_of(memory: Memory, choices: Iterable[Choice]) -> Advice:
    role = 2 if memory.defends else memory.seat is not memory.bidder
    column = role + 3 * (memory.trump is None)

    def worth(choice: Choice) -> float:
        weights = WEIGHTS[choice.kind]
        return sum(weights[name][column] * amount for name, amount in choice.facts.items())

    best = max(choices, key=worth)
    return Advice(best.card, best.reason)
