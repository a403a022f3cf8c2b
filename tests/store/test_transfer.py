"""Copying between databases. tests/cli runs the commands on real games."""

import asyncio
import shutil
from copy import copy

import pytest

from referee.store import Alarm, PostgresStore, Query, Row, SqliteStore, StoreError, transfer
from referee.store.sqlite.file import migration_mark
from referee.store.transfer import Summary
from referee.testing.trial import change, lines, together
from tests.postgres import execute
from tests.store.opening import edit, opened

GAMES = 45  # more than two pages


async def fill(store):
    async with opened(store):
        await store.swap("keys", None, "ours")
        await together(
            *(
                store.append(
                    change(
                        f"game{n:02}",
                        0,
                        rows=[Row("first"), Row(f"\u2660 {n}", f"request {n}"), Row("last")],
                        state=("waiting", "playing", "ended")[n % 3],
                        alarm=Alarm(n, 7) if n % 3 < 2 else None,
                        result="result" if n % 3 == 2 else None,
                        private=f"private {n}",
                        created=n // 7,
                        labels={"room": str(n % 2)},
                    )
                )
                for n in range(GAMES)
            )
        )
        await store.acknowledge("game05")
    return store


async def contents(store):
    async with opened(store):
        games = [await store.read(each.game_id) for each in await store.list_games(Query(limit=999))]
        return games, await store._settings(), await store.list_games(Query(limit=999, labels={"room": "1"}))


async def unchanged(store):
    pass


@pytest.fixture
async def source(tmp_path):
    return await fill(SqliteStore(tmp_path / "source.db"))


@pytest.fixture
def postgres(postgres_url):
    return PostgresStore(postgres_url)


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.slow)])
def empty(request, tmp_path):
    return (
        SqliteStore(tmp_path / "new.db") if request.param == "sqlite" else request.getfixturevalue("postgres")
    )


async def test_an_interrupted_migration_leaves_nothing_and_can_be_run_again(
    source, postgres, postgres_url, monkeypatch
):
    read = source.read

    async def read_and_cut(game_id):
        if game_id == "game30":
            others = "datname = current_database() AND pid <> pg_backend_pid()"
            execute(
                postgres_url, f"SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE {others}"
            )
        return await read(game_id)

    with monkeypatch.context() as patch, pytest.raises(StoreError, match="was lost"):
        patch.setattr(source, "read", read_and_cut)
        await transfer.migrate(source, postgres, Summary())
    assert await contents(postgres) == ([], {}, [])
    for _ in range(2):
        await transfer.migrate(source, postgres, summary := Summary())
        migration_mark(source._path).unlink()  # as if cut off just after the commit
        assert (summary, await contents(postgres)) == (Summary(GAMES, 30), await contents(source))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda store: store.append(change("stranger", 0)), "has other games"),
        (lambda store: store.swap("keys", None, "theirs"), "has other keys"),
        (lambda store: store.append(change("game44", 0)), "game44 has changed since it was copied"),
    ],
)
@pytest.mark.slow
async def test_a_migration_refuses_a_target_with_other_data(source, postgres, spoil, message):
    async with opened(postgres):
        await spoil(postgres)
    before = await contents(postgres)
    with pytest.raises(StoreError, match=message):
        await transfer.migrate(source, postgres, Summary())
    assert await contents(postgres) == before
    assert len((await contents(source))[0]) == GAMES


@pytest.mark.slow
async def test_a_migration_checks_what_arrived(source, postgres, postgres_url):
    await contents(postgres)
    execute(
        postgres_url,
        "CREATE FUNCTION drop_it() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN new.request = NULL; RETURN new; END';"
        "CREATE TRIGGER lossy BEFORE INSERT ON referee.entries FOR EACH ROW EXECUTE FUNCTION drop_it()",
    )
    with pytest.raises(StoreError, match="game00 reads back wrong"):
        await transfer.migrate(source, postgres, Summary())


@pytest.mark.slow
async def test_a_migration_is_an_outage_even_for_nodes_that_already_run(source, postgres, postgres_url):
    async with opened(PostgresStore(postgres_url)) as node:
        before = await node.pulse(10**9)
        await transfer.migrate(source, postgres, Summary())
        assert (await node.pulse(10**9)).recovered > before.now


@pytest.mark.slow
async def test_a_damaged_game_stops_no_migration_and_stays_damaged(source, postgres):
    edit(
        source._path,
        "DELETE FROM entries WHERE game = 1 AND seq > 1; UPDATE entries SET line = x'00' WHERE game = 2",
    )
    for _ in range(2):
        await transfer.migrate(source, postgres, summary := Summary())
        migration_mark(source._path).unlink()
        assert summary == Summary(GAMES, 30, ["game00", "game01"])
    async with opened(postgres):
        assert await lines(postgres, "game00") == ["first", ""]


@pytest.mark.slow
async def test_a_game_that_cannot_be_listed_is_not_silently_left_behind(source, postgres):
    edit(source._path, "UPDATE games SET created = 'never' WHERE game = 1")
    with pytest.raises(StoreError, match="cannot be listed"):
        await transfer.migrate(source, postgres, Summary())


@pytest.mark.slow
async def test_a_backup_under_load_is_of_one_moment(empty, tmp_path):
    """The first game and the last move in turn, so in any one moment their heads differ by at most one."""
    source, server, file = copy(empty), await fill(empty), tmp_path / "backup"
    async with opened(server):
        backup = asyncio.create_task(
            asyncio.to_thread(asyncio.run, transfer.back_up(source, file, summary := Summary()))
        )
        head = 3
        while not backup.done():
            for n in (0, 43):
                await server.append(change(f"game{n:02}", head, created=n // 7))
            head += 1
        await backup
    assert (summary, file.stat().st_mode & 0o777) == (Summary(GAMES, 30), 0o600)
    assert [path.name for path in tmp_path.iterdir() if not path.name.startswith("new.db")] == ["backup"]
    games, *_ = await contents(SqliteStore(file))
    assert len(games[0].rows) - len(games[43].rows) in (0, 1)
    assert games[1:43] == (await contents(server))[0][1:43]


async def test_a_restore_is_whole_or_absent_and_never_overwrites(source, empty, tmp_path):
    await transfer.back_up(source, file := tmp_path / "backup", Summary())
    saved = file.read_bytes()

    async def interrupted(store):
        await store.append(change("game00", 3, state="ended"))
        raise InterruptedError(4, "Interrupted")

    with pytest.raises((InterruptedError, StoreError), match="Interrupted"):
        await transfer.restore(file, empty, interrupted, Summary())
    assert await contents(empty) == ([], {}, [])
    await transfer.restore(file, empty, unchanged, summary := Summary())
    assert summary == Summary(GAMES, 30)
    with pytest.raises(StoreError, match="never overwrites"):
        await transfer.restore(file, empty, lambda store: store.delete("game00"), Summary())
    assert (await contents(empty), file.read_bytes()) == (await contents(source), saved)


async def test_a_file_that_appears_during_a_backup_or_a_restore_stays(source, tmp_path, monkeypatch):
    mine, snapshot = tmp_path / "mine", transfer._snapshot

    def slow_snapshot(*paths):
        snapshot(*paths)
        mine.write_text("my notes\n" * 99)

    monkeypatch.setattr(transfer, "_snapshot", slow_snapshot)
    with pytest.raises(StoreError, match="exists already"):
        await transfer.back_up(source, mine, Summary())
    assert mine.read_text() == "my notes\n" * 99
    mine.unlink()
    with pytest.raises(StoreError, match="not a SQLite database"):
        await transfer.restore(source._path, SqliteStore(mine), unchanged, Summary())
    assert mine.read_text() == "my notes\n" * 99


async def test_a_restore_is_not_spoilt_by_the_log_of_a_deleted_database(source, tmp_path):
    async with opened(SqliteStore(tmp_path / "old.db")) as old:
        await old.append(change("old", 0))
        shutil.copy(tmp_path / "old.db-wal", tmp_path / "new.db-wal")
    await transfer.restore(source._path, new := SqliteStore(tmp_path / "new.db"), unchanged, Summary())
    assert await contents(new) == await contents(source)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda whole: b"", "is empty"),
        (lambda whole: whole[:1], "is not a SQLite database"),
        (lambda whole: b"-- PostgreSQL database dump\n" * 99, "is not a SQLite database"),
        (lambda whole: whole[: len(whole) // 2], "is damaged"),
        (lambda whole: whole[:-10], "is damaged"),
        (lambda whole: whole[:8192] + bytes(4096) + whole[12288:], "is damaged"),
        (lambda whole: whole.replace(b"\n", b"\r\n"), "is damaged|not a SQLite database"),
    ],
)
async def test_a_bad_backup_is_refused(source, tmp_path, spoil, message):
    await transfer.back_up(source, file := tmp_path / "backup", Summary())
    file.write_bytes(spoil(file.read_bytes()))
    with pytest.raises(StoreError, match=message):
        await transfer.restore(file, SqliteStore(tmp_path / "new.db"), unchanged, Summary())
    assert not (tmp_path / "new.db").exists()


async def test_a_backup_of_the_wrong_place_is_no_backup(empty, tmp_path):
    with pytest.raises(StoreError, match=r"does not exist|no referee's data"):
        await transfer.back_up(empty, tmp_path / "backup", Summary())
    assert list(tmp_path.iterdir()) == []
