"""The mean of the boards' results, and how far it can be trusted."""

from math import sqrt
from statistics import NormalDist

_Z = NormalDist().inv_cdf(0.975)
_FIRST_QUANTILES = {1: 12.706, 2: 4.303, 3: 3.182}


class Sample:
    """One value for each board. The two seatings of a board share their luck, so they count as one."""

    def __init__(self) -> None:
        self.count = 0
        self._sum = self._squares = 0.0  # of halves of whole numbers, so they are exact

    def add(self, value: float) -> None:
        self.count += 1
        self._sum += value
        self._squares += value * value

    @property
    def mean(self) -> float:
        return self._sum / self.count if self.count else 0.0

    @property
    def variance(self) -> float:
        if self.count < 2:
            return 0.0
        return max(self._squares - self._sum * self.mean, 0) / (self.count - 1)

    @property
    def interval(self) -> tuple[float, float] | None:
        """Student's 95% confidence interval for the mean. One board gives none."""
        if self.count < 2:
            return None
        reach = t_quantile(self.count - 1) * sqrt(self.variance / self.count)
        return self.mean - reach, self.mean + reach


def t_quantile(freedom: int) -> float:
    """The 97.5th percentile of Student's t, within 0.001, by the Cornish-Fisher series."""
    z = _Z
    terms = (
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return _FIRST_QUANTILES.get(freedom) or sum(term / freedom**power for power, term in enumerate(terms))
