"""The default store: one SQLite file, held by one process."""

import asyncio
import json
import os
import sqlite3
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack
from functools import partial
from pathlib import Path
from typing import TypeVar

from referee.store.group_commit import GroupCommit, Outcomes, closed, failures, refused
from referee.store.memory import now
from referee.store.protocol import Append, Erasure, Pulse, StoredGame, StoreError
from referee.store.sqlite import appends as sqlite_appends
from referee.store.sqlite import erasure as sqlite_erasure
from referee.store.sqlite import file as sqlite_file
from referee.store.sqlite import schema
from referee.store.sqlite.worker import Worker
from referee.store.tables import LISTING, Record, Tables, Values, storable, stored_game

T = TypeVar("T")

_INTEGERS = {
    "g.head",
    "g.created",
    "g.acknowledged",
    "g.alarm_at",
    "g.alarm_grace",
    "revision",
    "seq",
    "count(*)",
}


class SqliteStore(Tables):
    """Writes go through one connection on its own thread. Reads have another, so they delay no move."""

    _schema = "main"
    _ended_since = f"result IS NOT NULL AND {schema.ENDED} >= :since"

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._path = Path(os.path.expanduser(path))
        self._writer: _Session | None = None
        self._reader: _Session | None = None
        self._commits: GroupCommit | None = None

    @property
    def shared(self) -> bool:
        return False

    async def open(self, on_change: Callable[[str], None]) -> None:
        if self._writer:
            raise StoreError(f"The store on {self._path} is already open.")
        try:
            writer = self._writer = _Session(self._path, "referee-sqlite-writer")
            await writer.open(sqlite_file.writing)
            await writer.run(lambda connection: connection.executescript(sqlite_appends.SETUP).close())
            self._reader = _Session(self._path, "referee-sqlite-reader")
            await self._reader.open(sqlite_file.reading)
        except BaseException:
            await self.close()
            raise
        self._commits = GroupCommit(writer.write)

    async def close(self) -> None:
        commits, self._commits = self._commits, None
        try:
            if commits:
                await commits.drain()
        finally:
            reader, writer, self._reader, self._writer = self._reader, self._writer, None, None
            try:
                if reader:
                    await reader.close()
            finally:
                if writer:
                    await writer.close()  # last, so that it folds the write-ahead log into the file

    def append(self, change: Append) -> asyncio.Future[None]:
        return self._commits.add(change) if self._commits else refused(closed())

    async def read(self, game_id: str, after: int = 0) -> StoredGame | None:
        if not storable(game_id):
            return None
        sql = f"""
            SELECT
                json_array({_casts((*LISTING, "g.alarm_at", "g.alarm_grace", "revision", "private"))}),
                (SELECT json_group_array(json_array({_casts(("seq", "line", "request"))}))
                 FROM entries WHERE game = g.game AND seq > ?)
            FROM games g LEFT JOIN privates USING (game) WHERE game_id = ?"""

        def fetch(connection: sqlite3.Connection) -> StoredGame | None:
            for game, entries in connection.execute(sql, (min(after, 2**62), game_id)).fetchall():
                return stored_game([*json.loads(game), json.loads(entries)])
            return None

        return await _opened(self._reader).run(fetch)

    async def heads(self, game_ids: Collection[str]) -> Mapping[str, int]:
        records = await self._select(
            ("g.game_id", "g.head"),
            "FROM json_each(:ids) CROSS JOIN games g WHERE game_id = value",
            {"ids": json.dumps(list(filter(storable, game_ids)))},
        )
        return dict(records)

    async def pulse(self, gap: int) -> Pulse:
        def note(connection: sqlite3.Connection) -> Pulse:
            connection.execute(
                "INSERT INTO pulse VALUES (1, :now, :now) ON CONFLICT (one) DO UPDATE "
                "SET noted = :now, recovered = CASE WHEN :now - noted >= :gap THEN :now ELSE recovered END",
                {"now": now(), "gap": gap},
            )
            return Pulse(*connection.execute("SELECT noted, recovered FROM pulse").fetchall()[0])

        return await _opened(self._writer).run(note)

    async def acknowledge(self, game_id: str) -> None:
        await self._change(
            game_id, "UPDATE games SET acknowledged = 1 WHERE game_id = :id AND state = 'ended'"
        )

    async def delete(self, game_id: str, created: int | None = None) -> None:
        # Cast as in `read`, so that a game whose time is damaged can be deleted too.
        found = "FROM games WHERE game_id = :id AND (:created IS NULL OR CAST(created AS INTEGER) = :created)"
        await self._change(
            game_id,
            f"DELETE FROM entries WHERE game = (SELECT game {found})",
            f"DELETE FROM privates WHERE game = (SELECT game {found})",
            f"DELETE FROM labels WHERE game_id = (SELECT game_id {found})",
            f"DELETE {found}",
            created=created,
        )

    async def erase(self, erasure: Erasure) -> None:
        await _opened(self._writer).run(partial(sqlite_erasure.erase, erasure))

    async def purge(self) -> None:
        await _opened(self._writer).run(sqlite_erasure.purge)

    async def swap(self, name: str, old: str | None, new: str) -> str | None:
        def change(connection: sqlite3.Connection) -> str | None:
            found = connection.execute(
                "SELECT CAST(value AS TEXT) FROM settings WHERE name = ?", [name]
            ).fetchall()
            value: str | None = found[0][0] if found else None
            if value != old:
                return value
            connection.execute("REPLACE INTO settings VALUES (?, ?)", (name, new))
            return new

        return await _opened(self._writer).run(change)

    async def _complete_copies(self) -> None:
        script = f"BEGIN IMMEDIATE; {schema.COMPLETE_GAMES}; COMMIT"
        await _opened(self._writer).run(lambda connection: connection.executescript(script).close())

    async def _change(self, game_id: str, *statements: str, **values: object) -> None:
        def change(connection: sqlite3.Connection) -> None:
            connection.execute("BEGIN IMMEDIATE")
            with connection:
                for statement in statements:
                    connection.execute(statement, {"id": game_id, **values})

        if storable(game_id):
            await _opened(self._writer).run(change)

    async def _select(self, columns: Sequence[str], rest: str, values: Values) -> Sequence[Record]:
        # As one JSON value, because each row fetched would wait for the GIL.
        names = ", ".join(f"c{index}" for index in range(len(columns)))
        sql = (
            f"WITH found ({names}) AS (SELECT {_casts(columns)} {rest}) "
            f"SELECT json_group_array(json_array({names})) FROM found"
        )
        records: list[Record] = await _opened(self._reader).run(
            lambda connection: json.loads(connection.execute(sql, values).fetchall()[0][0])
        )
        return records


class _Session:
    """A connection, and the thread that it lives on."""

    _connection: sqlite3.Connection
    _anchor: sqlite_file.Anchor

    def __init__(self, path: Path, name: str) -> None:
        self._path = path
        self._worker = Worker(name)
        self._stack = ExitStack()

    async def open(self, connect: Callable[[Path], AbstractContextManager[sqlite3.Connection]]) -> None:
        with sqlite_file.explained(self._path):
            self._connection = await self._worker.call(lambda: self._stack.enter_context(connect(self._path)))
            self._anchor = await self._worker.call(lambda: sqlite_file.Anchor(self._connection, self._path))

    async def close(self) -> None:
        closing = self._worker.call(self._stack.close)
        self._worker.stop()
        with sqlite_file.explained(self._path):
            await closing

    async def run(self, work: Callable[[sqlite3.Connection], T]) -> T:
        with sqlite_file.explained(self._path):
            result = await self._worker.call(lambda: work(self._connection))
        if loss := self._anchor.loss():  # for reads too, or a repeated move would be found and acknowledged
            raise loss
        return result

    def write(self, changes: Sequence[Append], done: Callable[[Outcomes], None]) -> None:
        def check(
            outcomes: Outcomes,
        ) -> None:  # on the loop: the writer would wait for the GIL after each look
            loss = self._anchor.loss()
            done(failures(loss, changes) if loss else outcomes)

        self._worker.start(partial(sqlite_appends.write, self._connection, self._path, changes), check)


def _opened(session: _Session | None) -> _Session:
    if session is None:
        raise closed()
    return session


def _casts(columns: Sequence[str]) -> str:
    """In a damaged file any column may hold any type, and JSON cannot hold a blob."""
    return ", ".join(
        f"CAST({column} AS {'INTEGER' if column in _INTEGERS else 'TEXT'})" for column in columns
    )
