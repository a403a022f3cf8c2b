"""What a score sheet costs a tally: its audit, and its share of the standings.

No two sheets are alike, so that no cache holds a whole one. Half of them give each hand's points, and half
the running totals.
"""

import json
import random
import statistics
import time
from itertools import count

from referee.audit import audit
from referee.standings import Standings

SHEETS, ROWS = 200, 6
_PLACES = ("Night", "Uptown", "Harbor", "Lucky", "Royal", "Sunday", "Delta", "Golden")
_ANIMALS = ("Owls", "Sharks", "Foxes", "Hawks", "Bees")
_NAMES = [f"{place} {animal}" for place in _PLACES for animal in _ANIMALS]


def sheet(rng, title, teams, rows, *, running):
    """A timed game under the classic rules, in which no trump counts double."""
    lines = [title, "Rules: classic, target=0", "Hand,Bidder,Bid,Books,{},{}".format(*teams)]
    totals = [0, 0]
    for number in range(1, rows + 1):
        side, level, kind = rng.randrange(2), rng.randint(3, 5), rng.choice(("high", "high", "low", "no"))
        books = rng.randint(level + 4, 13)
        points = [0, 0]
        points[side] = (books - 6 if books >= level + 6 else -level) * (2 if kind == "no" else 1)
        totals[side] += points[side]
        first, second = totals if running else points
        lines.append(f"{number},{teams[side]},{level} {kind},{books},{first},{second}")
    return "\n".join([*lines, "Ended: time\n"]).encode()


def season(seed, sheets, rows):
    """In each round the teams are paired anew."""
    rng, files = random.Random(seed), {}
    for number in range(sheets):
        rounds, table = divmod(number, len(_NAMES) // 2)
        if table == 0:
            order = rng.sample(_NAMES, len(_NAMES))
        title, teams = f"Round {rounds + 1}, table {table + 1}", order[2 * table : 2 * table + 2]
        files[f"round{rounds + 1}/table{table + 1}.csv"] = sheet(rng, title, teams, rows, running=number % 2)
    return files


def cost(files):
    """The seconds of CPU that a sheet costs in all, and in the standings alone."""
    auditing = 0.0

    def reports():
        nonlocal auditing
        for name, content in files.items():
            before = time.process_time()
            report = audit(content, name=name)
            auditing += time.process_time() - before
            assert report.verdict == "clean", report.summary
            yield report

    start = time.process_time()
    found = Standings(reports()).to_json()
    spent = time.process_time() - start
    assert found["games"] == len(files) and not found["undecided"]
    return spent / len(files), (spent - auditing) / len(files)


def one_round(seeds):
    whole, standings = cost(season(next(seeds), SHEETS, ROWS))
    longer, _ = cost(season(next(seeds), SHEETS, 10 * ROWS))
    among_more, _ = cost(season(next(seeds), 10 * SHEETS, ROWS))
    return {
        "tally_ms_per_sheet": 1000 * whole,
        "standings_ms_per_sheet": 1000 * standings,
        "tally_cost_at_10x_rows": longer / whole,
        "tally_cost_at_10x_sheets": 10 * among_more / whole,
    }


def measure(rounds: int = 9) -> dict[str, float]:
    seeds = count()
    cost(season(next(seeds), 10, ROWS))  # what a process does only once is no sheet's cost
    figures = [one_round(seeds) for _ in range(rounds)]
    return {key: round(statistics.median(each[key] for each in figures), 2) for key in figures[0]}


if __name__ == "__main__":
    print(json.dumps(measure()))
