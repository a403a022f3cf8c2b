"""Each release's commands beside today's: the flags that its manual shows, and the JSON that programs read."""

import json
import re
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

from tests.cli import commands
from tests.clients.programs import run
from tests.release import since

pytestmark = pytest.mark.slow
HERE = Path(__file__).parent
# The changelog says that these are worded anew.
SENTENCES = {"message", "proved", "unchecked", "notes"}


@cache
def described(*python):
    return json.loads(run(*python, HERE / "describe.py"))


def leaves(value, path=()):
    """Each plain value in some JSON, with the keys and indexes that lead to it. A list also gives its length."""
    if isinstance(value, dict):
        for key, each in value.items():
            yield from [((*path, key), type(each))] if key in SENTENCES else leaves(each, (*path, key))
    elif isinstance(value, list):
        yield path, len(value)
        for index, each in enumerate(value):
            yield from leaves(each, (*path, index))
    else:
        yield path, value


def lost(old, new):
    """What the old JSON says and the new does not. Keys may be added."""
    today = set(leaves(new))
    return [each for each in leaves(old) if each not in today]


def lost_from_output(release, *arguments):
    old = subprocess.run([*release.referee, *arguments, "--json"], capture_output=True, text=True)
    new = commands.run(*arguments, "--json")
    assert new.returncode == old.returncode, arguments
    return lost(json.loads(old.stdout), json.loads(new.stdout))


def test_the_flags_in_its_manual_are_still_taken(release):
    manual = "".join(page.read_text() for page in release.folder.glob("*/*.md"))
    shown = set(re.findall(r"--[a-z-]+", manual + (release.folder / "README.md").read_text()))
    old = {
        command: {
            flag: {key: value for key, value in each.items() if value is not None}
            for flag, each in flags.items()
            if flag in shown
        }
        for command, flags in described(*release.python)["flags"].items()
    }
    new = described(sys.executable)["flags"]
    assert "--listen" in old["serve"] and old.keys() <= new.keys()
    assert lost(old, new) == []


def test_replies_keep_their_keys(release):
    def keys(python):
        paths = dict(leaves(described(*python)["replies"]))
        return {tuple(step for step in path if isinstance(step, str)) for path in paths}

    assert keys(release.python) - keys([sys.executable]) == set()


def test_the_records_in_its_manual_get_the_same_reports(release, tmp_path):
    records = [
        *release.blocks("README.md", "text"),
        release.blocks("docs/audit.md", "text")[0],
        *release.blocks("docs/replay.md", "text"),
        *release.blocks("spec/records.md", "text"),
    ]
    for record in records:
        (tmp_path / "hand.txt").write_text(record)
        assert lost_from_output(release, "audit", tmp_path / "hand.txt") == [], record


def test_a_log_gets_the_same_report(release):
    assert lost_from_output(release, "audit", HERE / "v1" / "classic.jsonl") == []


@since("1.1.0")
def test_its_manuals_hand_gets_the_same_best_play(release, tmp_path):
    (tmp_path / "hand.txt").write_text(release.blocks("docs/audit.md", "text")[0])
    assert lost_from_output(release, "audit", tmp_path / "hand.txt", "--solve") == []


@since("1.1.0")
def test_its_manuals_evening_gets_the_same_standings(release, tmp_path):
    for number, sheet in enumerate(release.blocks("docs/tally.md", "text"), 1):
        (tmp_path / f"table{number}.txt").write_text(sheet)
    assert lost_from_output(release, "tally", tmp_path) == []
