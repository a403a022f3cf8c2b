import pytest

from referee import Team
from referee.match.local_table import LocalTable
from referee.match.monitor import Monitor
from referee.match.outcomes import Seating
from referee.match.results import Result
from referee.match.sides import load, parse_sides


@pytest.fixture
def play_here(tmp_path):
    """Plays a match of two functions in this process, which saves starting workers."""
    monitor = Monitor(tmp_path)

    def play(terms, *texts):
        sides = parse_sides(texts)
        result = Result(terms, sides)
        (pair,) = result.pairs
        tables = {
            seating: LocalTable(terms, seating, {t: load(seating.side(t).function) for t in Team}, monitor)
            for seating in (Seating(*sides), Seating(*reversed(sides)))
        }
        while not pair.is_finished:
            board = pair.sample.count + 1
            for seating, table in tables.items():
                pair.add(seating, table.play(board)[0])
        return result

    yield play
    monitor.close()
