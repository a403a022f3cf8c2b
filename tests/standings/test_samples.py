"""The outside score sheets and evenings, each with its known result."""

import json
import re
from itertools import product

from tests.audit.record.test_samples import holds, reports_on
from tests.cli.commands import run
from tests.needs import shared
from tests.standings.evenings import tally


def readings(path, questions):
    """Each way to have a report on every file, after the answers to so many questions."""
    files = sorted(path.iterdir()) if path.is_dir() else [path]
    return product(*([report for _, report in reports_on(file, questions)] for file in files))


def is_tallied(found, expected):
    teams = {" & ".join(team["players"]): team for team in found["teams"]}
    games = expected.get("games", found["games"])
    return found["complete"] and found["games"] == games and holds(teams, expected["tally"])


def gives(path, expected):
    questions = 2 if expected.get("may_ask") else 0
    if "audit" in expected:
        return any(holds(report.to_json(), expected["audit"]) for (report,) in readings(path, questions))
    if questions:
        return any(is_tallied(tally(*reports), expected) for reports in readings(path, questions))
    return is_tallied(json.loads(run("tally", path, "--json").stdout), expected)


def test_each_gives_its_result():
    folder = shared("sheets")
    results = json.loads((folder / "expected.json").read_text())
    assert len(results) >= 23
    assert [name for name, expected in results.items() if not gives(folder / name, expected)] == []


def test_two_players_with_one_name_are_pointed_out():
    found = json.loads(run("tally", shared("sheets") / "same-name", "--json").stdout)
    assert found["games"] == 2
    assert any(note.startswith("Two players are called Dee") for note in found["notes"])
    names = [each["name"] for each in (*found["teams"], *found["players"])]
    assert "Dee" in names and not any(re.search(r"\(|North|East|South|West", name) for name in names)
