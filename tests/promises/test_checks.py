"""`make lint` compares the API and the protos with the last release. Here it meets faults planted in that release."""

import subprocess

import pytest

from tests import needs
from tests.clients.programs import run
from tests.release import RELEASES

pytestmark = pytest.mark.slow
COMMIT = RELEASES["1.1.0"]


@pytest.fixture
def clone(tmp_path, releases):  # `releases` skips the test where there is no history
    run("git", "clone", "--quiet", "--shared", "--no-checkout", "--no-tags", needs.ROOT, tmp_path)
    run("git", "checkout", "--quiet", COMMIT, cwd=tmp_path)
    return tmp_path


def replace(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def move_module(clone, old, new):
    (clone / f"{old.replace('.', '/')}.py").rename(clone / f"{new.replace('.', '/')}.py")
    for path in clone.glob("referee/**/*.py"):
        path.write_text(path.read_text().replace(f"from {old} import", f"from {new} import"))


def griffe_check(clone, status):
    limit = ("--extensions", needs.ROOT / "tests/promises/documented.py")
    return run(
        "griffe", "check", "referee", "--search", ".", "--against", COMMIT, *limit, cwd=clone, status=status
    )


def test_griffe_finds_each_break_of_the_documented_api(clone):
    faults = {
        "Referee.get_hint": ("service/referee.py", "def get_hint(", "def hint("),
        "Client.set_away": ("client/blocking.py", "    set_away =", "    away ="),
        "Game.legal_moves": ("game.py", "def legal_moves(", "def moves("),
        "Referee.__init__(tick)": ("service/referee.py", "tick: float", "interval: float"),
        "audit(name)": ("audit/files.py", "    *,\n    name: str", "    *,\n    title: str"),
        "store_for": ("store/__init__.py", "from referee.store.urls import store_for\n", ""),
        "TurnClock.__init__(millis)": (
            "log/events.py",
            "class TurnClock:",
            "class TurnClock:\n    first: int = 0",
        ),
        "CardPlayed": ("engine/events.py", "class CardPlayed", "class Played"),
        "Damaged": ("store/protocol.py", "class Damaged(StoreError)", "class Damaged(Exception)"),
    }
    for path, old, new in faults.values():
        replace(clone / "referee" / path, old, new)
    found = griffe_check(clone, status=1)
    assert [name for name in faults if f" {name}: " not in found] == [], found


def test_griffe_lets_the_rest_move(clone):
    move_module(clone, "referee.service.referee", "referee.service.host")
    move_module(clone, "referee.service.games", "referee.service.repository")
    move_module(clone, "referee.store.protocol", "referee.store.interface")
    move_module(clone, "referee.client.settings", "referee.client.options")  # a base of Client
    move_module(clone, "referee.house", "referee.options")
    replace(clone / "referee/service/repository.py", "class Games", "class Repository")
    assert griffe_check(clone, status=0) == ""


def test_buf_finds_a_renumbered_field(clone):
    check = [needs.program("buf"), "breaking", "--against", f".git#ref={COMMIT}"]
    assert subprocess.run(check, cwd=clone).returncode == 0
    replace(clone / "proto/referee/v1/game.proto", "sint32 ew = 2", "sint32 ew = 3")
    assert '"ew"' in subprocess.run(check, cwd=clone, capture_output=True, text=True).stdout
