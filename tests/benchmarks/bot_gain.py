"""The bot against that of 1.0.0, on deals played both ways. Exits 1 if it falls short. See docs/bot.md."""

import argparse
import fnmatch
import importlib
import io
import statistics
import subprocess
import sys
import tarfile
import tempfile
import time
from collections import Counter
from pathlib import Path

from referee import Game, Rules, Team
from referee.bots import choose
from tests.release import RELEASES

LEAST_GAIN = 0.15
MOST_MICROSECONDS = 300


def release():
    """The whole package as it was released, from git, under another name."""
    command = ["git", "archive", f"{RELEASES['1.0.0']}:referee"]
    archive = subprocess.run(
        command, cwd=Path(__file__).parents[2], check=True, stdout=subprocess.PIPE
    ).stdout
    with tempfile.TemporaryDirectory() as folder, tarfile.open(fileobj=io.BytesIO(archive)) as files:
        for name in fnmatch.filter(files.getnames(), "*.py"):
            path = Path(folder, "released", name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(files.extractfile(name).read().replace(b"from referee", b"from released"))
        sys.path.insert(0, folder)
        importlib.import_module("released.bots")
        return sys.modules["released"]


def points_ahead(preset, seed, team, released, spent):
    """The bot's team's points less the other's, in a game's first hand. Each bot sees its own release's game."""
    game, twin = (
        Game(Rules.preset(preset), seed=seed),
        released.Game(released.Rules.preset(preset), seed=seed),
    )
    while not game.results:
        if game.turn.team is team:
            view, legal = game.view(game.turn), game.legal_moves()
            started = time.thread_time()
            move = choose(view, legal)
            spent.update(seconds=time.thread_time() - started, moves=1)
            twin.move(twin.turn, str(move))
            game.move(game.turn, move)
        else:
            move = released.bots.choose(twin.view(twin.turn), twin.legal_moves())
            twin.move(twin.turn, move)
            game.move(game.turn, str(move))
    points = game.results[0].points
    return points[team] - points[team.other]


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=4000, help="each is played twice (default: 4000)")
    parser.add_argument("--first-seed", type=int, default=0, help="seed of the first deal (default: 0)")
    parser.add_argument("--rules", nargs="+", default=["standard", "classic"], help="presets")
    options = parser.parse_args(arguments)
    if options.deals < 2:
        parser.error("--deals must be at least 2")
    released, spent, gains = release(), Counter(), []
    for name in options.rules:
        deals = [
            statistics.mean(points_ahead(name, seed, team, released, spent) for team in Team)
            for seed in range(options.first_seed, options.first_seed + options.deals)
        ]
        gains.append(statistics.mean(deals))
        error = statistics.stdev(deals) / len(deals) ** 0.5
        print(
            f"{name:9} {gains[-1]:+.2f} points a hand, standard error {error:.2f}; at least {LEAST_GAIN}",
            flush=True,
        )
    each = spent["seconds"] / spent["moves"] * 1e6
    print(f"{each:.0f} microseconds of CPU a move; under {MOST_MICROSECONDS}")
    return 0 if min(gains) >= LEAST_GAIN and each < MOST_MICROSECONDS else 1


if __name__ == "__main__":
    sys.exit(main())
