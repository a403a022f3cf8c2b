"""The games of each release get what schema 3 adds, in place and in a backup, and their players can be forgotten."""

import json
import sys
from datetime import datetime
from pathlib import Path

import pytest

from referee.service import Caller, Keys, Referee
from referee.store import SqliteStore, store_for, transfer
from tests.clients.programs import run
from tests.promises.fill import BEN, OPERATOR, ZEN
from tests.store.opening import edit, traces

pytestmark = pytest.mark.slow
# As a SQLite that does not zero what it frees would have left it, on many pages.
FREED = f"""
    PRAGMA secure_delete = OFF;
    INSERT INTO privates VALUES (99, replace(hex(zeroblob(50000)), '00', '{ZEN.name}'));
    DELETE FROM privates WHERE game = 99
"""


@pytest.mark.parametrize("kind", ["sqlite", "postgres"])
async def test_a_releases_games_are_completed_and_forget_a_player(release, kind, tmp_path, request):
    database = str(tmp_path / "games.db") if kind == "sqlite" else request.getfixturevalue("postgres_url")
    keys, script = tmp_path / "keys.json", Path(__file__).with_name("fill.py")
    ids = json.loads(run(sys.executable, script, database, keys, PYTHONPATH=str(release.folder)))
    if kind == "sqlite":
        edit(database, FREED)
    await transfer.back_up(store_for(database), tmp_path / "copy.db", transfer.Summary())
    absences = {} if release.version == "1.0.0" else {"W": 1}
    for number, store in enumerate([store_for(database), SqliteStore(tmp_path / "copy.db")]):
        async with Referee(store, Keys.load(keys)) as referee:
            games = {game.game_id: game for game in (await referee.list_games(OPERATOR)).games}
            late, replaced, playing = (games[ids[name]] for name in ("late", "replaced", "playing"))
            assert (late.timeouts, late.absences, playing.ended) == ({"N": 1}, {}, None)
            assert replaced.absences == playing.absences == absences
            last = (await referee.export_log(Caller.host(late.game_id))).splitlines()[-2]
            assert late.ended == datetime.fromisoformat(json.loads(last)["time"])
            assert late in (await referee.list_games(OPERATOR, ended_since=late.ended)).games
            await referee.forget_player(OPERATOR, ZEN.player_id)
            assert await traces(store, ZEN.name, tmp_path / f"backup{number}", request) == []
            assert not (await referee.list_games(OPERATOR, player_id=ZEN.player_id)).games
            assert (await referee.get_game(Caller.host(playing.game_id))).players["E"] == BEN
