"""A test that may be looked at after every board: is one side stronger, or are they within a margin?

It tests by betting. To refute "the mean is at most m", it stakes a share of its capital on each board coming out
above m. If the claim is true, no such bets can expect a profit, and the chance that the capital ever grows
k-fold is at most 1/k (Ville's inequality). That needs only a bound on a board's value. A test that estimates
the variance would stop too soon on two similar bots, which tie nearly every board.
"""

from typing import Literal

from referee.match.statistics import Sample

Decision = Literal["first", "second", "within-margin"]

ERROR = 0.05
"""The most often that equal sides are called unequal, and that sides a margin apart are called within it."""
_LARGEST_STAKE = 0.75
"""The share of the capital that one board may lose."""


class _Bet:
    """Against the claim that `sign` times the mean is at most `limit`."""

    def __init__(self, sign: int, limit: float, error: float) -> None:
        self._sign, self._limit, self._goal = sign, limit, 1 / error
        self._capital = 1.0

    @property
    def won(self) -> bool:
        return self._capital >= self._goal

    def settle(self, value: float, before: Sample, margin: float, bound: float) -> None:
        """The stake is Kelly's, for the edge seen so far or else the margin. It must not depend on `value`."""
        if self.won:
            return
        edge = max(self._sign * before.mean - self._limit, margin)
        # As if the first board had been an extreme one, so that the early stakes are small.
        variance = before.variance + bound**2 / (before.count + 1)
        stake = min(edge / (variance + edge**2), _LARGEST_STAKE / (bound + abs(self._limit)))
        self._capital *= 1 + stake * (self._sign * value - self._limit)


class SequentialTest:
    """No board's value may lie further than `bound` from 0."""

    def __init__(self, margin: float, bound: float) -> None:
        self._margin, self._bound, self._sample = margin, bound, Sample()
        self._first, self._second = (_Bet(sign, 0, ERROR / 2) for sign in (1, -1))
        self._close = [_Bet(sign, -margin, ERROR) for sign in (1, -1)]

    def add(self, value: float) -> None:
        for bet in (self._first, self._second, *self._close):
            bet.settle(value, self._sample, self._margin, self._bound)
        self._sample.add(value)

    @property
    def decision(self) -> Decision | None:
        if self._first.won or self._second.won:
            return "first" if self._first.won else "second"
        return "within-margin" if all(bet.won for bet in self._close) else None
