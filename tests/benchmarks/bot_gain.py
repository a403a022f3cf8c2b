"""The bot against that of 1.0.0, by `referee match`. Exits 1 if it falls short. See docs/bot.md."""

import argparse
import sys

from tests.benchmarks.matches import play

RELEASED = "python:tests.benchmarks.released_bot:choose"
LEAST_GAIN = 0.15
MOST_MICROSECONDS = 300


def main():
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other flags go to `referee match`.")
    parser.add_argument("--rules", nargs="+", default=["standard", "classic"], help="presets")
    options, flags = parser.parse_known_args()
    reached = True
    for rules in options.rules:
        result = play("builtin", RELEASED, "--rules", rules, "--boards", 4000, "--seed", 0, *flags)
        low, high = result["interval"] or (float("nan"),) * 2
        each = result["sides"][0]["seconds_per_move"] * 1e6
        print(
            f"{rules:9} {result['mean']:+.2f} points a hand ({low:+.2f} to {high:+.2f}); at least {LEAST_GAIN}. "
            f"{each:.0f} microseconds a move; under {MOST_MICROSECONDS}",
            flush=True,
        )
        reached &= result["mean"] >= LEAST_GAIN and each < MOST_MICROSECONDS
    return 0 if reached else 1


if __name__ == "__main__":
    sys.exit(main())
