"""`referee match` with two jobs beside one. Each run is timed whole, with the start of its processes.

The figures of the training environment come with these.
"""

import json
import statistics
import time

from tests.benchmarks import env
from tests.benchmarks.matches import play

BOARDS = 700
MOST_ROUNDS = 3


def rate(jobs, seed):
    started = time.perf_counter()
    boards = play("builtin", "builtin", "--boards", BOARDS, "--jobs", jobs, "--seed", seed)["boards"]
    return boards / (time.perf_counter() - started)


def measure(rounds: int = 9) -> dict[str, object]:
    one, two = zip(*[(rate(1, seed), rate(2, seed)) for seed in range(min(rounds, MOST_ROUNDS))], strict=True)
    return {
        "match_two_jobs_vs_one": round(statistics.median(b / a for a, b in zip(one, two, strict=True)), 2),
        "match_boards_per_second": round(statistics.median(one)),
        "match_boards_per_second_two_jobs": round(statistics.median(two)),
        **env.measure(rounds),
    }


if __name__ == "__main__":
    print(json.dumps(measure()))
