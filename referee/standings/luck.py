"""Whether anybody was dealt more or fewer jokers or aces than fair shuffles explain. See docs/tally.md."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache, reduce
from math import comb, fsum
from operator import mul
from typing import NamedTuple

from attrs import Factory, define

FALSE_ALARMS = 0.05
"""The most that may be called surprising, of seasons that are all fair."""
_NEGLIGIBLE = 1e-18


class Draw(NamedTuple):
    """A hand of `size` cards from a deck that holds `wanted` of the kind counted."""

    deck: int
    wanted: int
    size: int


class _Odds(NamedTuple):
    """The chance of each total, from `least` up."""

    least: int
    chances: Sequence[float]

    def plus(self, other: "_Odds") -> "_Odds":
        mine, theirs = self.chances, other.chances[::-1]
        chances = [
            sum(map(mul, mine[max(shift, 0) :], theirs[max(-shift, 0) :]))
            for shift in range(1 - len(theirs), len(mine))
        ]
        # Without its far tails the table grows only as the root of the number of deals.
        kept = [at for at, chance in enumerate(chances) if chance > _NEGLIGIBLE]
        return _Odds(self.least + other.least + kept[0], chances[kept[0] : kept[-1] + 1])


@lru_cache(maxsize=1024)
def _odds(draw: Draw, times: int) -> _Odds:
    if times > 1:
        return _odds(draw, times // 2).plus(_odds(draw, times - times // 2))
    deck, wanted, size = draw
    ways = [comb(wanted, got) * comb(deck - wanted, size - got) for got in range(min(wanted, size) + 1)]
    return _Odds(0, [each / comb(deck, size) for each in ways])


@define
class Luck:
    """One player's cards of one kind."""

    got: int = 0
    draws: Counter[Draw] = Factory(Counter)

    def add(self, got: int, draw: Draw) -> None:
        self.got += got
        if draw.wanted:
            self.draws[draw] += 1

    @property
    def expected(self) -> float:
        return fsum(times * draw.size * draw.wanted / draw.deck for draw, times in self.draws.items())

    def chance(self) -> float:
        """That fair deals give a total at least this far out: twice the exact tail on its side."""
        least, chances = reduce(_Odds.plus, (_odds(*each) for each in self.draws.items()), _Odds(0, [1.0]))
        at = self.got - least
        return min(1.0, 2 * sum(chances[: max(at + 1, 0)]), 2 * sum(chances[max(at, 0) :]))


class Surprise(NamedTuple):
    player: str
    cards: str
    got: int
    expected: float
    chance: float
    """At most this share of fair seasons has any count so far out."""


def surprises(counts: Sequence[tuple[str, str, Luck]]) -> list[Surprise]:
    """The least likely first. Among many counts some stray by chance, so each must be the rarer (Bonferroni)."""
    tested = [each for each in counts if each[2].draws]
    found = (
        Surprise(who, cards, it.got, it.expected, it.chance() * len(tested)) for who, cards, it in tested
    )
    return sorted((each for each in found if each.chance <= FALSE_ALARMS), key=lambda each: each.chance)
