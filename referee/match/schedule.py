"""Who plays whom, and in what order the boards go to the tables."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from referee.match.outcomes import Seating
from referee.match.sides import Side
from referee.match.terms import Terms

# A batch's size must not depend on the number of jobs: it decides the score that a command sees.
_SERVED_HANDS, _LOCAL_HANDS, _LOCAL_GAMES = 50, 25, 4
_FIRST_HANDS = 10
"""A board counts only when both seatings have played it, so small batches at first give an early result."""


class Batch(NamedTuple):
    """Boards for one table to play in a row."""

    seating: Seating
    boards: range


def round_robin(sides: Sequence[Side]) -> list[tuple[Side, Side]]:
    return list(combinations(sides, 2))


class Schedule:
    """The batches of one pair. The two seatings keep pace, so a match that stops early wastes little."""

    def __init__(self, terms: Terms, first: Side, second: Side) -> None:
        if first.command or second.command:
            self._most = 1 if terms.games else _SERVED_HANDS  # a client exits at the end of its game
        else:
            self._most = _LOCAL_GAMES if terms.games else _LOCAL_HANDS
        boards = range(1, terms.boards + 1)
        self._left = dict.fromkeys((Seating(first, second), Seating(second, first)), boards)
        self._in_play: Counter[Seating] = Counter()

    def batches(self) -> Iterator[Batch]:
        """For one job. The jobs spread evenly over the seatings, because each seating has its own workers."""
        while seatings := [seating for seating, boards in self._left.items() if boards]:
            seating = min(seatings, key=lambda each: (self._in_play[each], self._left[each][0]))
            left = self._left[seating]
            size = min(max(left[0] - 1, _FIRST_HANDS), self._most)
            self._left[seating] = left[size:]
            self._in_play[seating] += 1
            yield Batch(seating, left[:size])
            self._in_play[seating] -= 1
