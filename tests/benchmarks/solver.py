"""The solver on 200 bid hands from the opening lead, beside DDS on those without jokers. See docs/solver.md.

Both are asked for the one number, start each hand with an empty table, and are timed by CPU on one thread.
"""

import json
import resource
import statistics
import sys
import time
from itertools import count

from referee import Rules
from referee.solver import solve
from tests.solver.positions import Dds, opening_lead

HANDS = 200


def bid_hands(rules, many):
    """The bots' contracts on seeds from 0 on: the first in no trump for a quarter, the first in trumps for the rest."""
    wanted = {True: many // 4, False: many - many // 4}
    for seed in count():
        position = opening_lead(rules, seed)
        no_trump = position.ranking.trump is None
        if wanted[no_trump]:
            wanted[no_trump] -= 1
            yield position
        if not any(wanted.values()):
            return


def timed(call, *arguments):
    start = time.process_time()
    return call(*arguments), time.process_time() - start


def dds_seconds(position, solution):
    tricks, seconds = timed(Dds(position).solve)
    assert solution.least <= tricks <= solution.most, "the solver and DDS disagree"
    return seconds


def measure(rounds: int = 9) -> dict[str, float]:
    """One round is enough, since a hand takes the same nodes every time."""
    jokerless = [*bid_hands(Rules.preset("classic", jokers=0), HANDS // 2)]
    solved = [timed(solve, each) for each in (*jokerless, *bid_hands(Rules.preset("classic"), HANDS // 2))]
    # Read before DDS is loaded, whose own table would count.
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    ours = sorted(seconds for _, seconds in solved)
    theirs = [dds_seconds(each, solution) for each, (solution, _) in zip(jokerless, solved, strict=False)]
    ratios = [seconds / peers for (_, seconds), peers in zip(solved, theirs, strict=False)]
    return {
        "solver_vs_dds": round(statistics.median(ratios), 1),
        "solver_exact_percent": 100 * sum(solution.exact for solution, _ in solved) / HANDS,
        "solver_median_ms": round(1000 * statistics.median(ours), 1),
        "solver_p90_ms": round(1000 * ours[HANDS * 9 // 10 - 1]),
        "solver_worst_ms": round(1000 * ours[-1]),
        "solver_peak_mb": round(peak / 1e6),
        "dds_median_ms": round(1000 * statistics.median(theirs), 2),
    }


if __name__ == "__main__":
    print(json.dumps(measure()))
