"""The examples of docs/embedding.md, run as their reader would."""

import re
import runpy
import subprocess
import sys

import pytest

from referee.audit import audit_file
from referee.protocol import Setup
from referee.service import BlockingReferee, Caller, Keys
from referee.store import SqliteStore
from referee.testing import StoreContract
from tests.embedding.club import Member, club_site, results
from tests.needs import ROOT
from tests.operations.probes import news, until
from tests.store.opening import edit, select
from tests.web_channel import fetch

EXAMPLES = ROOT / "docs" / "examples"


def run(python, name, *args):
    done = subprocess.run([python, EXAMPLES / name, *args], capture_output=True, text=True)
    assert (done.returncode, news(done.stderr)) == (0, [])
    return done.stdout


def check_simulation(python, folder):
    assert "Winner: " in run(python, "simulation.py", folder / "game.jsonl")
    report = audit_file(folder / "game.jsonl")
    assert report.verdict == "clean" and report.winner


def check_blocking(python, folder):
    assert re.fullmatch(r"\w+ won by (NS|EW)\n", run(python, "blocking.py", folder / "new"))


def check_mounted(python, folder):
    printed = run(python, "mounted.py").split()
    assert printed[1] in ("NS", "EW") and "/referee.v1.RefereeService/Play" in printed


def check_club_site(python, folder):
    with club_site(folder, python=python, grace=1) as (url, _):
        ben, ada, eve = (Member(url, name) for name in ("Ben", "Ada", "Eve"))
        assert eve.ask("sign-in", name="Ada", password="guess").status == 403
        [bens_id] = re.findall(r'value="(\w+)">Ben', ada.ask().body.decode())[:1]
        [table] = {ada.ask("tables", match="1", W=bens_id).headers["location"] for _ in range(2)}
        assert fetch(url + table[1:]).headers["location"] == "/sign-in"
        assert [table in each.ask().body.decode() for each in (ben, eve)] == [True, False]
        seats = [each.call(table, "GetGame")["view"].get("seat") for each in (ada, ben, eve)]
        assert seats == ["SEAT_SOUTH", "SEAT_WEST", None]
        until(lambda: len(eve.call(table, "GetGame")["view"].get("away", ())) == 2)
    with club_site(folder, url, python):
        assert ben.ask(f"{table}/here", any="thing").status == 204
        assert eve.call(table, "GetGame")["view"]["away"] == ["SEAT_SOUTH"]
        ben.call(table, "MakeMove", move={"resign": {}})
        until(lambda: len(results(folder)) == 2)
    edit(folder / "games.db", "UPDATE games SET acknowledged = 0")  # as after a crash just before it
    with club_site(folder, url, python):
        until(lambda: select(folder / "games.db", "SELECT acknowledged FROM games") == [(1,)])
    assert results(folder) == [("Ada", "won"), ("Ben", "lost")]


CHECKS = [check_simulation, check_blocking, check_mounted, check_club_site]


@pytest.mark.parametrize("check", [*CHECKS[:-1], pytest.param(CHECKS[-1], marks=pytest.mark.slow)])
def test_example(check, tmp_path):
    check(sys.executable, tmp_path)


def test_the_blocking_example_tells_its_own_result_from_an_earlier_one(tmp_path):
    keys = Keys.load(tmp_path / "keys.json", create=True)
    with BlockingReferee(SqliteStore(tmp_path / "games.db"), keys) as referee:
        earlier = referee.create_game(Caller.operator(), Setup()).game_id
        referee.abandon_game(Caller.host(earlier))
    assert re.fullmatch(
        rf"{earlier} won by None\n\w+ won by (NS|EW)\n", run(sys.executable, "blocking.py", tmp_path)
    )


class TestTheExampleStore(StoreContract):
    @pytest.fixture
    def stores(self, tmp_path):
        return lambda: runpy.run_path(EXAMPLES / "own_store.py")["DocumentStore"](tmp_path / "platform.db")
