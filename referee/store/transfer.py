"""Moving all games between databases: migration, backup and restore.

A backup is a SQLite store, whichever kind it came from. Every target changes in one step, a rename or a
commit, so an interruption leaves it as it was.
"""

import asyncio
import os
import sqlite3
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from contextlib import asynccontextmanager, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from attrs import define, evolve, field

from referee.log.files import sync_folder
from referee.store.postgres.store import PostgresStore
from referee.store.protocol import Append, GameState, Query, Row, Store, StoredGame, StoreError
from referee.store.sqlite import file as sqlite_file
from referee.store.sqlite.store import SqliteStore

Database = SqliteStore | PostgresStore
Prepare = Callable[[Store], Awaitable[object]]

_GAMES_AT_ONCE = 20
_BULK_SECONDS = 300


@define
class Summary:
    """Filled in as a copy goes, so that its caller can show progress."""

    games: int = 0
    open: int = 0
    damaged: list[str] = field(factory=list)
    """Games that had entries missing or unstorable. They are copied, and stay damaged."""


async def migrate(source: SqliteStore, target: PostgresStore, summary: Summary) -> None:
    """If a run is cut off after its commit, the next finds the same games there, and only checks them."""
    _check_file(source._path)
    async with _opened(source):
        async with target._transaction(_BULK_SECONDS, writes=True):
            async for game_ids in pages(target):
                if len(await source.heads(game_ids)) < len(game_ids):
                    raise StoreError("The target database has other games. Nothing was copied.")
            await _copy(source, target, summary)
        with sqlite_file.explained(source._path):
            sqlite_file.create_private(sqlite_file.migration_mark(source._path))


async def back_up(source: Database, file: Path, summary: Summary) -> None:
    _check_free(file)
    if not file.parent.is_dir():
        raise StoreError(f"The folder {file.parent} does not exist.")
    with _staging(file.parent) as staged:
        if isinstance(source, SqliteStore):
            _snapshot(source._path, staged)
        else:
            async with source._transaction(_BULK_SECONDS, writes=False), _opened(SqliteStore(staged)) as copy:
                await _copy(source, copy, summary)
        with sqlite_file.explained(file), closing(sqlite3.connect(staged)) as connection:
            connection.execute(
                "PRAGMA journal_mode = DELETE"
            ).fetchall()  # one file, readable on read-only media
            summary.games, summary.open = _count(connection)
        _check_free(file)  # the copy may have taken minutes
        _publish(staged, file)


def _check_free(file: Path) -> None:
    if os.path.lexists(file):
        raise StoreError(f"{file} exists already. A backup never overwrites a file.")


async def restore(file: Path, target: Database, prepare: Prepare, summary: Summary) -> None:
    """`prepare` changes a private copy of the backup, before any of it reaches the target."""
    page_size = _check_file(file)
    # SQLite reads the missing end of a last page as zeros, and may find nothing wrong.
    if file.stat().st_size % page_size:
        raise StoreError(f"{file} is damaged or cut short: it ends in the middle of a page.")
    if isinstance(target, SqliteStore):
        await _restore_file(file, target._path, prepare, summary)
        return
    with _staging(None) as staged:
        _snapshot(file, staged)
        async with _opened(SqliteStore(staged)) as copy:
            await prepare(copy)
            async with target._transaction(_BULK_SECONDS, writes=True):
                if await target.list_games(Query(limit=1)):
                    raise _occupied("The target database")
                await _copy(copy, target, summary)


async def _restore_file(file: Path, target: Path, prepare: Prepare, summary: Summary) -> None:
    real = target.resolve()
    with sqlite_file.explained(target), sqlite_file.locked(target), _staging(real.parent) as staged:
        _check_no_games(target)
        _snapshot(file, staged)
        async with _opened(SqliteStore(staged)) as copy:
            await prepare(copy)
            await copy.pulse(0)
        with closing(sqlite3.connect(staged)) as connection:
            summary.games, summary.open = _count(connection)
        _check_no_games(target)  # the lock keeps out servers, but not other programs
        # SQLite would apply an old write-ahead log to the new file.
        for suffix in ("", "-wal", "-shm", "-journal"):
            Path(f"{real}{suffix}").unlink(missing_ok=True)
        _publish(staged, real)


def _check_no_games(target: Path) -> None:
    if target.exists():
        with sqlite_file.reading(target.resolve()) as connection:
            if sqlite_file.schema_version(connection, target) and _count(connection)[0]:
                raise _occupied(str(target))


async def _copy(source: Database, target: Database, summary: Summary) -> None:
    """Copies the settings and the games that the target lacks, and reads every game back."""
    for name, value in (await source._settings()).items():
        if (present := await target.swap(name, None, value)) != value:
            if name == "keys":
                raise StoreError("The target database has other keys than the source. Nothing was copied.")
            await target.swap(name, present, value)
    async for game_ids in pages(source):
        found = [game for game_id in game_ids if (game := await source.read(game_id))]
        games = list(map(_storable, found))
        copied = await target.heads(game_ids)
        missing = [game for game in games if game.listing.game_id not in copied]
        await asyncio.gather(*(target.append(_as_append(game)) for game in missing))
        for original, game in zip(found, games, strict=True):
            listing = game.listing
            if listing.acknowledged:
                await target.acknowledge(listing.game_id)
            if await target.read(listing.game_id) != game:
                cause = "has changed since it was copied" if listing.game_id in copied else "reads back wrong"
                raise StoreError(f"Game {listing.game_id} {cause}. Nothing was copied.")
            summary.games += 1
            summary.open += listing.state != "ended"
            if game != original:
                summary.damaged.append(listing.game_id)
    if summary.games != await source._count_games():
        raise StoreError("The source is damaged: some of its games cannot be listed. Nothing was copied.")
    await target._complete_copies()
    await target.pulse(0)  # the move was an outage, even if nodes already serve the target


async def pages(store: Store, state: GameState | None = None) -> AsyncIterator[Sequence[str]]:
    after = None
    while page := await store.list_games(Query(limit=_GAMES_AT_ONCE, state=state, after=after)):
        yield [listing.game_id for listing in page]
        after = page[-1].created, page[-1].game_id


def _storable(game: StoredGame) -> StoredGame:
    """One damaged game must neither stop the copy nor come out of it looking whole."""

    def fix(text: str) -> str:
        return text.replace("\0", "\N{REPLACEMENT CHARACTER}")

    rows = [Row(fix(line), request and fix(request)) for line, request in game.rows]
    if not rows or len(rows) != game.listing.head:
        rows.append(Row(""))  # no log has an empty line
    result = game.listing.result
    listing = evolve(game.listing, head=len(rows), result=result and fix(result))
    return evolve(game, listing=listing, rows=rows, private=fix(game.private))


def _as_append(game: StoredGame) -> Append:
    listing = game.listing
    return Append(
        listing.game_id,
        0,
        game.rows,
        listing.state,
        game.alarm,
        private=game.private,
        result=listing.result,
        created=listing.created,
        labels=listing.labels,
    )


def _check_file(path: Path) -> int:
    """Refuses all but a referee's database. Returns its page size."""
    sqlite_file.check_not_migrated(path)
    if not path.is_file():
        raise StoreError(
            f"{path} is a folder, not a SQLite database." if path.is_dir() else f"{path} does not exist."
        )
    with sqlite_file.explained(path), sqlite_file.reading(path) as connection:
        if not sqlite_file.schema_version(connection, path):
            raise StoreError(f"{path} is empty: it holds no referee's data.")
        return int(connection.execute("PRAGMA page_size").fetchall()[0][0])


def _snapshot(source: Path, staged: Path) -> None:
    """In one read transaction, which holds up no writer."""
    _check_file(source)
    sqlite_file.create_private(staged)
    with (
        sqlite_file.explained(source),
        sqlite_file.reading(source) as connection,
        closing(sqlite3.connect(staged)) as copy,
    ):
        connection.backup(copy)
        if copy.execute("PRAGMA quick_check(1)").fetchall() != [("ok",)]:
            raise StoreError(f"{source} is damaged: it fails SQLite's own check.")


def _count(connection: sqlite3.Connection) -> tuple[int, int]:
    [(games, open_games)] = connection.execute(
        "SELECT count(*), total(state <> 'ended') FROM games"
    ).fetchall()
    return games, int(open_games)


def _occupied(where: str) -> StoreError:
    return StoreError(
        f"{where} has games already, and a restore never overwrites any. Restore to a new database."
    )


@asynccontextmanager
async def _opened(store: SqliteStore) -> AsyncIterator[SqliteStore]:
    await store.open(lambda game_id: None)
    try:
        yield store
    finally:
        await store.close()


@contextmanager
def _staging(folder: Path | None) -> Iterator[Path]:
    with TemporaryDirectory(prefix=".referee-unfinished-", dir=folder) as private:
        yield Path(private, "copy")


def _publish(staged: Path, path: Path) -> None:
    if os.path.exists(f"{staged}-wal"):
        raise StoreError(f"Cannot finish writing {path}. Is the disk full?")
    with staged.open("r+b") as file:
        os.fsync(file.fileno())
    os.replace(staged, path)
    sync_folder(path.parent)
