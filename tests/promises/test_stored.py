"""The second promise: what a release stored opens, whole, in every later one."""

import json
import shutil
from pathlib import Path

import attrs
import psycopg
import pytest

from referee import Game
from referee.audit import audit, audit_file
from referee.engine.rules import PRESETS
from referee.log.entries import GENESIS, chain, read_entry
from referee.log.files import log_text
from referee.protocol import Setup
from referee.service import Keys, Referee
from referee.store import SqliteStore, store_for
from tests.promises.freeze import OPERATOR, play

# One for each schema: v1 is what 1.0.0 stored, and v2 what 1.1.0 stored.
FOLDERS = sorted(Path(__file__).parent.glob("v[0-9]*"))


@pytest.fixture(params=FOLDERS, ids=lambda folder: folder.name)
def frozen(request):
    return request.param


def expected(frozen, part):
    return json.loads((frozen / "expected.json").read_text())[part]


def test_every_preset_has_a_frozen_log():
    assert {path.stem for folder in FOLDERS for path in folder.glob("*.jsonl")} == set(PRESETS)


def test_frozen_logs_audit_clean_and_load(frozen):
    key = Keys.load(frozen / "keys.json").public_keys[0]
    for name, result in expected(frozen, "logs").items():
        report, game = audit_file(frozen / name, public_key=key), Game.load(frozen / name)
        assert (report.verdict, report.score, report.winner) == ("clean", result["score"], result["winner"])
        assert (game.score, game.winner) == (result["score"], result["winner"])


@pytest.mark.parametrize(
    ("name", "note", "under_todays_terms"),
    [
        ("deserted-pause", "North was away.", "The next deal is due here, not 'player back'."),
        ("three-timeouts", "North ran out of time 3 times.", "must be followed by that seat's player_away."),
        ("empty-seat", "North ran out of time.", "no clock runs on an empty seat."),
    ],
)
def test_a_game_with_a_clock_is_judged_by_the_terms_that_it_had(name, note, under_todays_terms):
    """1.1.0's service wrote these logs, before there were rules against stalling."""
    path, key = FOLDERS[1] / "clocks" / f"{name}.jsonl", Keys.load(FOLDERS[1] / "keys.json").public_keys[0]
    report = audit_file(path, public_key=key)
    assert report.verdict == "clean" and note in report.text()

    stored, entries = [], []
    for seq, line in enumerate(path.read_text().splitlines()[:-1], 1):
        stored.append(entry := read_entry(line, seq, stored[-1].hash if stored else GENESIS))
        event = entry.event if entries else attrs.evolve(entry.event, no_stalling=True)
        entries += chain(entries[-1] if entries else None, [event], entry.time)
    (finding,) = audit(log_text(entry.line for entry in entries)).findings
    assert finding.message.endswith(under_todays_terms)


def test_a_frozen_typed_record_gets_the_same_ruling():
    (finding,) = audit_file(FOLDERS[0] / "renege.txt").findings
    assert (finding.reason, finding.trick, finding.seat) == ("MUST_FOLLOW_SUIT", 2, "E")


async def goes_on(store, frozen, then):
    keys = Keys.load(frozen / "keys.json")
    async with Referee(store, keys) as referee:
        callers = {who: await referee.authenticate(token) for who, token in then["tokens"].items()}
        view = await referee.get_game(callers["N"])
        assert (list(view.hand), view.players["E"].name) == (then["north_holds"], "East")

        last = then["last_move"]
        repeat = await referee.make_move(callers[last["seat"]], last["move"], request_id=last["request_id"])
        assert repeat.entries[0].seq == last["seq"] and await referee.get_game(callers["N"]) == view

        await play(referee, then["tokens"], lambda view: view.hand_number == 3)
        assert list((await referee.get_game(callers["N"])).hand) == then["north_is_dealt_next"]
        (ended,) = (await referee.list_games(OPERATOR, unacknowledged=True)).games
        assert (ended.game_id, ended.end.winner, ended.players["N"].player_id) == (
            then["ended"],
            "EW",
            "id-N",
        )
        assert len((await referee.list_games(OPERATOR, labels={"table": "open"})).games) == 1
        await play(referee, then["tokens"], lambda view: view.phase == "over")
        assert (
            audit(await referee.export_log(callers["spectator"]), public_key=keys.public_keys[0]).verdict
            == "clean"
        )

        assert (await referee.create_game(OPERATOR, Setup(bots="ESW"), request_id="w" * 32)).invites[
            "N"
        ] == then["invite"]
        assert (await referee.join_game(await referee.authenticate(then["invite"]))).seat == "N"


async def test_a_frozen_sqlite_file_goes_on_from_mid_hand(frozen, tmp_path):
    await goes_on(
        SqliteStore(shutil.copy(frozen / "referee.db", tmp_path)), frozen, expected(frozen, "sqlite")
    )


async def test_a_frozen_postgresql_dump_goes_on_from_mid_hand(frozen, postgres_url):
    with psycopg.connect(postgres_url) as connection:
        connection.execute((frozen / "postgresql.sql").read_text())
    await goes_on(store_for(postgres_url), frozen, expected(frozen, "postgresql"))
