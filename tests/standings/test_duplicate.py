import json
import sys

import attrs
import pytest

from referee import Deal, Rules
from referee.audit import audit, audit_file
from referee.engine.seats import Seat, Tally
from tests.audit.served import Server
from tests.cli.commands import run
from tests.embedding import test_examples
from tests.standings.evenings import named, sheet, tally

RULES = Rules(max_hands=3, target=0, ties="stand")
BOARDS = [Deal.shuffled(RULES, seed=number) for number in range(3)]


def round_of(seconds, folder):
    """The example of docs/tally.md: two tables, the same boards, one clock."""
    test_examples.run(sys.executable, "duplicate.py", folder, str(seconds))
    reports = [audit_file(path) for path in sorted(folder.iterdir())]
    assert [report.verdict for report in reports] == ["clean", "clean"]
    return reports, json.loads(run("tally", folder, "--json").stdout)


def test_two_tables_play_the_same_four_boards_and_are_ranked(tmp_path):
    (first, second), found = round_of(1500, tmp_path)
    boards = [[hand.events[0] for hand in report.hands] for report in (first, second)]
    assert boards[0] == boards[1] and len(boards[0]) == 4
    nets = [[hand.points.ns - hand.points.ew for hand in report.hands] for report in (first, second)]
    won = sum(1 if own > other else 0.5 * (own == other) for own, other in zip(*nets, strict=True))
    assert {team["name"]: team["percent"] for team in found["teams"]} == {
        "Ada & Cy": 25 * won,
        "Flo & Hal": 25 * won,
        "Bo & Di": 100 - 25 * won,
        "Eve & Gus": 100 - 25 * won,
    }
    assert found["teams"][0]["percent"] == max(25 * won, 100 - 25 * won)
    assert all(player["deals"] == 0 for player in found["players"])


@pytest.mark.slow
def test_a_round_that_runs_out_of_time_is_ranked_on_the_boards_played(tmp_path):
    reports, found = round_of(0.001, tmp_path)
    assert all(report.ending == "last-hand" and len(report.hands) < 4 for report in reports)
    assert (found["games"], found["notes"]) == (2, [])


def table(number, *points, boards=BOARDS, dealer="N"):
    """A log of these boards, with the given points for as many of them."""
    ids = named(*(f"{seat}{number}" for seat in "NESW"))
    report = audit(Server(RULES, number, ids, boards, dealer=Seat(dealer)).play().export())
    hands = (attrs.evolve(hand, points=Tally(*it)) for hand, it in zip(report.hands, points, strict=False))
    return attrs.evolve(report, hands=tuple(hands))


def scores(found):
    return {team["name"]: (team["boards"], team["matchpoints"], team["percent"]) for team in found["teams"]}


def test_pairs_are_compared_on_the_boards_that_they_played():
    found = tally(table(1, (4, 0), (0, 5), (7, 0)), table(2, (4, 0), (-4, 0)), table(3, (0, -5)))
    assert list(scores(found).items()) == [
        ("N3 & S3", (1, 2, 100)),
        ("E1 & W1", (2, 2.5, 87.5)),
        ("N2 & S2", (2, 1.5, 62.5)),
        ("E2 & W2", (2, 1.5, 37.5)),
        ("N1 & S1", (2, 0.5, 12.5)),
        ("E3 & W3", (1, 0, 0)),
    ]
    assert found["notes"] == []


def test_a_board_is_known_by_its_cards_in_any_order_and_another_dealer_is_noted():
    found = tally(
        table(1, (4, 0), (5, 0), (6, 0)), table(2, (6, 0), (5, 0), (4, 0), boards=BOARDS[::-1], dealer="E")
    )
    assert set(scores(found).values()) == {(3, 1.5, 50)}
    assert found["notes"] == ["Boards are compared though their dealer or rules differ: file1 and file2."]


def test_with_other_games_or_another_order_matchpoints_do_not_decide():
    tables = table(1, (4, 0)), table(2, (5, 0))
    assert tally(*tables)["rank_by"] == ["matchpoints"]
    assert tally(*tables, sheet("A, B, C, D", "N, 4, 13"))["rank_by"] == ["wins", "points"]
    assert tally(*tables, rank_by="margin")["rank_by"] == ["margin"]
