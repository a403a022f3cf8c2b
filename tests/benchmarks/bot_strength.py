"""The bot's strength in whole games, by `referee match`. Exits 1 if a figure falls short. See docs/bot.md."""

import argparse
import sys

from tests.benchmarks.matches import play

PRESETS = ("standard", "classic")


def games_won(result):
    games = 2 * result["boards"]
    return round(games * (1 + result["mean"]) / 2), games


def free_contracts_made(result):
    """The first side's. Against itself, the second side's are the same contracts again."""
    side = result["sides"][0]
    return side["contracts_made"] - side["forced_made"], side["contracts_bid"] - side["forced_bid"]


def report(preset, what, figure, percent, *, more_than=False):
    part, whole = figure
    reached = 100 * part > percent * whole if more_than else whole > 0 and 100 * part >= percent * whole
    goal = f"{'more than' if more_than else 'at least'} {percent}%"
    share = f"{part / max(whole, 1):.1%} ({part} of {whole})"
    print(f"{preset:9} {what:36} {share:23} {goal:14} {'ok' if reached else 'SHORT'}", flush=True)
    return reached


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other flags go to `referee match`.")
    parser.add_argument("--side", default="builtin", help="the side to measure (default: builtin)")
    options, flags = parser.parse_known_args(arguments)
    rivals = ("python:tests.bots.sides:random_cards", "python:tests.bots.sides:always_passes", options.side)
    reached = []
    for name in PRESETS:
        cards, passing, itself = (
            play(options.side, rival, "--games", "--rules", name, "--boards", 500, "--seed", 0, *flags)
            for rival in rivals
        )
        reached += [
            report(name, "games won against random cards", games_won(cards), 80),
            report(name, "games won against always passing", games_won(passing), 50, more_than=True),
            report(name, "free contracts made against itself", free_contracts_made(itself), 65),
        ]
    return 0 if all(reached) else 1


if __name__ == "__main__":
    sys.exit(main())
