"""Choosing among cards that no firm rule tells apart, by what speaks for and against each."""

from collections.abc import Sequence

from referee.bots.advice import Advice, Choice
from referee.bots.memory import Memory


def column_of(memory: Memory) -> int:
    """Which column of the weights serves this seat in this contract."""
    role = 2 if memory.defends else memory.seat is not memory.bidder
    return role + 3 * (memory.trump is None)


def best_of(memory: Memory, choices: Sequence[Choice]) -> Advice:
    column = column_of(memory)

    def worth(choice: Choice) -> float:
        weights = memory.weights[choice.kind]
        return sum(weights[name][column] * amount for name, amount in choice.facts.items())

    best = max(choices, key=worth)
    return Advice(best.card, best.reason, choices)
