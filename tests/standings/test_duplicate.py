"""The example of docs/tally.md: two tables, the same boards, one clock."""

import json
import sys

import pytest

from referee.audit import audit_file
from tests.cli.commands import run
from tests.embedding import test_examples


def round_of(seconds, folder):
    test_examples.run(sys.executable, "duplicate.py", folder, str(seconds))
    reports = [audit_file(path) for path in sorted(folder.iterdir())]
    assert [report.verdict for report in reports] == ["clean", "clean"]
    return reports, json.loads(run("tally", folder, "--json").stdout)


def test_two_tables_play_the_same_four_boards_and_are_ranked(tmp_path):
    (first, second), found = round_of(1500, tmp_path)
    boards = [[hand.events[0] for hand in report.hands] for report in (first, second)]
    assert boards[0] == boards[1] and len(boards[0]) == 4
    results = {
        (report.players[team[0]], report.players[team[1]]): (report.winner == team, report.score[team])
        for report in (first, second)
        for team in ("NS", "EW")
    }
    ranked = [(tuple(team["players"]), (team["wins"], team["points"])) for team in found["teams"]]
    assert dict(ranked) == results and [each for _, each in ranked] == sorted(results.values(), reverse=True)
    assert all(player["deals"] == 0 for player in found["players"])


@pytest.mark.slow
def test_a_round_that_runs_out_of_time_is_ranked_on_the_boards_played(tmp_path):
    reports, found = round_of(0.001, tmp_path)
    assert all(report.ending == "last-hand" and len(report.hands) < 4 for report in reports)
    assert (found["games"], found["notes"]) == (2, [])
