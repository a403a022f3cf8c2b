import asyncio
import os
import sqlite3
import subprocess
import sys
import threading

import pytest

from referee.store import Alarm, Pulse, Query, SqliteStore, StoreError
from referee.store.sqlite import file as sqlite_file
from referee.testing.trial import change, lines, listed, together
from tests.store.opening import edit, eventually, opened, refusal, select


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a #1 100%?.db"


@pytest.fixture
async def store(path):
    async with opened(SqliteStore(path)) as store:
        yield store


def on_writer(store, sql):
    return store._writer.run(lambda connection: connection.execute(sql).fetchall())


def python(program, path):
    start = "import asyncio, sys\nfrom referee.store import *\nstore = SqliteStore(sys.argv[1])\n"
    return subprocess.Popen([sys.executable, "-c", start + program, path], stdout=subprocess.PIPE, text=True)


async def test_commits_are_synced_to_a_write_ahead_log(store):
    assert await on_writer(store, "SELECT * FROM pragma_journal_mode, pragma_synchronous") == [("wal", 2)]


async def test_only_the_owner_can_read_the_files(path):
    path.touch(0o644)
    async with opened(SqliteStore(path)) as store:
        await store.append(change("a", 0))
        modes = {
            file.name.removeprefix(path.name): file.stat().st_mode & 0o777 for file in path.parent.iterdir()
        }
    assert modes == dict.fromkeys(["", "-wal", "-shm", ".lock"], 0o600)


async def test_a_second_store_is_refused_by_any_name(store, path):
    (link := path.with_name("link.db")).symlink_to(path)
    for name in (path, link, os.path.relpath(path)):
        assert "Another server holds" in await refusal(SqliteStore(name))
    with python("try: asyncio.run(store.open(print))\nexcept StoreError as e: print(e)", path) as other:
        assert "Another server holds" in other.stdout.read()  # the refusals above have not dropped the lock
    await store.append(change("a", 0))


async def test_a_killed_server_leaves_no_lock_and_loses_nothing(path):
    program = """
async def play(game):
    for after in range(0, 10**9, 3):
        await store.append(Append(game, after, [Row("x")] * 3, "playing", None, str(after + 3)))
        print(game, after + 3, flush=True)
async def main():
    await store.open(print)
    await asyncio.gather(*map(play, "abcd"))
asyncio.run(main())"""
    with python(program, path) as server:
        try:
            said = [server.stdout.readline() for _ in range(100)]
            assert "Another server holds" in await refusal(SqliteStore(path))
        finally:
            server.kill()
        acknowledged = dict(line.split() for line in [*said, *server.stdout] if line.endswith("\n"))
    async with opened(SqliteStore(path)) as store:
        for game_id in "abcd":
            game = await store.read(game_id)
            assert len(game.rows) == game.listing.head == int(game.private) >= int(acknowledged[game_id])


async def test_a_file_that_is_not_ours_is_named_and_left_alone(path):
    path.write_text("North, East, South, West\n" * 100)
    assert await refusal(SqliteStore(path)) == f"{path} is not a SQLite database."
    path.unlink()
    edit(path, "CREATE TABLE recipes (name)")
    before = path.read_bytes(), path.stat().st_mode
    assert await refusal(SqliteStore(path)) == f"{path} is another program's SQLite database."
    assert (path.read_bytes(), path.stat().st_mode) == before
    assert "is a folder" in await refusal(SqliteStore(path.parent))
    assert "No such file or directory" in await refusal(SqliteStore(path.parent / "no" / "such" / "games.db"))


async def test_a_schema_migrates_in_whole_steps_and_a_newer_one_is_refused(path, monkeypatch):
    async with opened(SqliteStore(path)) as store:
        await store.append(change("a", 0, "kept"))
    steps = sqlite_file.STEPS
    monkeypatch.setattr(sqlite_file, "STEPS", (*steps, "CREATE TABLE later (x); SELECT * FROM nowhere"))
    assert "no such table" in await refusal(SqliteStore(path))
    monkeypatch.setattr(
        sqlite_file, "STEPS", (*steps, "CREATE TABLE later (x); INSERT INTO later VALUES (1)")
    )
    for _ in range(2):
        async with opened(SqliteStore(path)) as store:
            assert await lines(store, "a") == ["kept"]
    assert select(path, "SELECT * FROM later") == [(1,)]
    monkeypatch.undo()
    assert f"schema version {len(steps) + 1}, which is newer" in await refusal(SqliteStore(path))


async def test_a_batch_of_moves_is_one_statement(store):
    games = [f"game{number}" for number in range(50)]
    await together(*(store.append(change(game_id, 0)) for game_id in games))
    statements = set()
    await store._writer.run(lambda connection: connection.set_trace_callback(statements.add))
    assert all(await together(*(store.append(change(game_id, 1, "card", "book")) for game_id in games)))
    assert len({statement for statement in statements if not statement.startswith("--")}) == 1


async def test_appends_to_one_game_in_one_batch_keep_their_order(store):
    changes = [change("a", 0, "1"), change("a", 0, "x"), change("a", 1, "2", "3"), change("a", 2, "x")]
    changes.append(change("a", 3, "4", state="ended"))
    assert await together(*map(store.append, changes)) == [True, False, True, False, True]
    assert (await lines(store, "a"), await listed(store, state="ended")) == (list("1234"), ["a"])


async def test_a_batch_fits_the_999_values_that_an_old_sqlite_binds(store):
    await store._writer.run(lambda connection: connection.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, 999))
    games, labels = [f"game{number}" for number in range(250)], {"site": "ours", "room": "7"}
    assert all(await together(*(store.append(change(game_id, 0, labels=labels)) for game_id in games)))
    assert all(await together(*(store.append(change(game_id, 1)) for game_id in games)))
    assert await store.heads(games) == dict.fromkeys(games, 2)


async def test_a_sqlite_that_is_too_old_is_named(path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 22, 0))
    assert "needs SQLite 3.24 or later" in await refusal(SqliteStore(path))
    assert not path.exists()


@pytest.mark.parametrize("suffix", ["", "-wal"])
@pytest.mark.parametrize("replaced", [False, True])
async def test_nothing_is_acknowledged_while_a_file_is_gone(store, path, suffix, replaced):
    await store.append(change("a", 0))
    file = path.with_name(path.name + suffix)
    aside = file.rename(path.with_name("aside"))
    if replaced:
        file.touch()
    for call in (store.append(change("a", 1)), store.read("a"), store.pulse(1), store.acknowledge("a")):
        with pytest.raises(StoreError, match=f"db{suffix} was deleted, moved or replaced"):
            await call
    aside.replace(file)
    await store.append(change("b", 0))


async def test_a_full_database_fails_the_batch_and_then_recovers(store):
    await together(store.append(change("a", 0)), store.append(change("b", 0)))
    await on_writer(store, "PRAGMA max_page_count = 1")  # no more than it has
    for batch in (
        [change("a", 1), change("b", 1, "x" * 50_000)],
        [change("a", 1), change("c", 0, "x" * 50_000)],
    ):
        errors = await asyncio.gather(*map(store.append, batch), return_exceptions=True)
        assert [(type(error), "disk is full" in str(error)) for error in errors] == [(StoreError, True)] * 2
        assert await store.heads(["a", "b", "c"]) == {"a": 1, "b": 1}
    await on_writer(store, "PRAGMA max_page_count = 100000")
    assert await together(*map(store.append, batch)) == [True, True]


async def test_a_write_that_the_system_refuses_fails_and_then_recovers(path):
    program = """
import os, resource
async def main():
    await store.open(print)
    most = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (os.path.getsize(sys.argv[1] + "-wal") + 20_000, most[1]))
    change = Append("a", 0, [Row("x" * 10_000)] * 9, "playing", None, "")
    [error] = await asyncio.gather(store.append(change), return_exceptions=True)
    print(type(error).__name__, await store.read("a"))
    resource.setrlimit(resource.RLIMIT_FSIZE, most)
    await store.append(change)
    print(await store.heads(["a"]))
asyncio.run(main())"""
    with python(program, path) as server:
        assert server.stdout.read() == "StoreError None\n{'a': 9}\n"


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE entries SET line = CAST(x'7bff22c3' AS TEXT) WHERE game = 1 AND seq = 2",
        "UPDATE entries SET line = x'00ff10', request = x'fe' WHERE game = 1 AND seq = 2",
        "DELETE FROM entries WHERE game = 1 AND seq = 2",
        "DELETE FROM entries WHERE game = 1",
        "UPDATE entries SET seq = 'two' WHERE game = 1 AND seq = 2",
        "UPDATE privates SET private = x'ff' WHERE game = 1",
        "DELETE FROM privates WHERE game = 1",
        "UPDATE games SET labels = '{', result = x'ff' WHERE game = 1",
        "UPDATE games SET labels = '[1]', head = 'many', alarm_grace = NULL WHERE game = 1",
        """UPDATE games SET labels = '{"x": 1}', created = x'ff' WHERE game = 1""",
    ],
)
async def test_a_damaged_game_is_handed_back_and_harms_no_other(path, damage):
    async with opened(SqliteStore(path)) as store:
        for game_id in "ab":
            await store.append(change(game_id, 0, *"123", labels={"x": "y"}, alarm=Alarm(1, 0)))
        before = [await store.read(game_id) for game_id in "ab"]
    edit(path, damage)
    async with opened(store):
        damaged = await store.read("a")
        assert damaged != before[0]
        assert all(isinstance(text, str) for text in (damaged.private, *(row.line for row in damaged.rows)))
        assert await store.read("b") == before[1]
        assert await listed(store) == await listed(store, labels={"x": "y"}) == ["a", "b"]
        assert (await store.due(Pulse(9, 0), 9))["b"] == 3
        await store.delete("a")
        assert await listed(store) == ["b"]


async def test_what_a_lost_game_left_behind_stops_no_new_game(path):
    async with opened(SqliteStore(path)) as store:
        await store.append(change("a", 0, "old"))
    edit(path, "DELETE FROM games")
    async with opened(store):
        await store.append(change("b", 0, "new"))
        assert await lines(store, "b") == ["new"]


async def test_closing_finishes_what_was_queued_and_ends_the_threads(path):
    threads = set(threading.enumerate())
    async with opened(SqliteStore(path)) as store:
        queued = [store.append(change("a", after)) for after in range(3)]
    assert [future.result() for future in queued] == [None] * 3
    for call in (store.append(change("a", 3)), store.read("a"), store.pulse(1)):
        with pytest.raises(StoreError, match="not open"):
            await call
    await eventually(lambda: set(threading.enumerate()) <= threads)
    assert not os.path.exists(f"{path}-wal")


async def test_no_call_does_more_work_for_more_stored_games(store):
    """Counted in steps of SQLite's virtual machine, so it is exact."""
    steps = []

    async def fill(numbers):
        ended = {"state": "ended", "labels": {"site": "ours"}, "result": '{"ended": 5}'}
        await together(
            *(store.append(change(f"old{number}", 0, created=number, **ended)) for number in numbers)
        )
        await on_writer(store, "UPDATE games SET acknowledged = 1")

    async def work():
        labels = {"site": "ours", "room": "7"}
        queries = [
            Query(limit=5, after=after, **wanted)
            for after in (None, (300, "old300"))
            for wanted in (
                {},
                {"state": "playing"},
                {"state": "ended"},
                {"unacknowledged": True},
                {"unacknowledged": True, "ended_since": 6},
                {"labels": labels},
                {"labels": {"site": "ours"}},
                {"labels": {"site": "ours"}, "state": "playing"},
                {"labels": {"site": "ours"}, "unacknowledged": True},
            )
        ]
        counts = []
        for call in [
            lambda: store.append(change("new", 0, created=10**6, labels=labels, alarm=Alarm(1, 0))),
            lambda: store.append(change("new", 1, created=10**6, private="other", alarm=Alarm(1, 0))),
            lambda: store.read("new"),
            lambda: store.heads(["new"]),
            lambda: store.due(Pulse(9, 0), 9),
            store.count_open,
            *(lambda query=query: store.list_games(query) for query in queries),
            lambda: store.acknowledge("new"),
            lambda: store.delete("new"),
        ]:
            steps.clear()
            await call()
            counts.append(len(steps))
        return counts

    await fill(range(600))
    await work()  # the first time, statements are compiled too
    for session in (store._reader, store._writer):
        await session.run(lambda connection: connection.set_progress_handler(lambda: steps.append(1), 1))
    few = await work()
    await fill(range(600, 1200))
    assert await work() == pytest.approx(few, abs=20)
