"""The store for any number of nodes: one PostgreSQL database."""

import asyncio
import json
import re
import secrets
from collections.abc import AsyncIterator, Callable, Collection, Iterable, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING, Any, Self

from referee.store.group_commit import GroupCommit, Outcomes, closed, failures, refused
from referee.store.postgres import schema
from referee.store.protocol import Append, Conflict, Erasure, Pulse, StoredGame, StoreError
from referee.store.tables import (
    LISTING,
    Record,
    Tables,
    Values,
    check_version,
    label_key,
    player_key,
    storable,
    stored_game,
)
from referee.store.tasks import stop_tasks

if TYPE_CHECKING:
    from referee.store.postgres.link import Connection, Pool

_CONNECTIONS = 6
"""For all but appends and notifications, which have one each."""
_MOST_HINT_BYTES = 7900
"""PostgreSQL refuses a notification of 8000."""
_MIGRATION_SECONDS = 3600


class PostgresStore(Tables):
    """A call fails after `timeout` seconds without an answer. An append may first wait for the commit before."""

    _schema = "referee"
    _ended_since = (
        "result IS NOT NULL AND referee.parsed(result) -> 'ended' >= to_jsonb(CAST(:since AS bigint))"
    )

    def __init__(self, url: str, *, timeout: float = 5) -> None:
        try:
            from referee.store.postgres import link as postgres_link
        except ImportError:
            raise StoreError(
                "PostgreSQL needs the psycopg package: pip install 'bid-whist-referee[postgres]'"
            ) from None
        self._link = postgres_link
        self._database = postgres_link.Database(url, timeout)
        self._node = secrets.token_hex(8)
        self._revision = "revision"
        self._pool: Pool | None = None
        self._appends: Pool | None = None
        self._commits: GroupCommit | None = None
        self._listener: asyncio.Task[None] | None = None
        self._writer: asyncio.Task[None] | None = None

    @property
    def shared(self) -> bool:
        return True

    async def open(self, on_change: Callable[[str], None]) -> None:
        if self._pool:
            raise StoreError(f"The store on {self._database.name} is already open.")
        try:
            await self._migrate()
            self._start(*(self._link.Pool(self._database, size) for size in (_CONNECTIONS, 1)))
            tried = asyncio.Event()
            self._listener = asyncio.create_task(
                self._database.listen(schema.CHANNEL, partial(self._hear, on_change), tried)
            )
            await tried.wait()
        except BaseException:
            await self.close()
            raise

    async def close(self) -> None:
        commits, listener, self._commits, self._listener = self._commits, self._listener, None, None
        if listener:
            await stop_tasks([listener])
        if commits:
            await commits.drain()
        pools, self._pool, self._appends = (self._pool, self._appends), None, None
        for pool in filter(None, pools):
            await pool.close()

    def append(self, change: Append) -> asyncio.Future[None]:
        return self._commits.add(change) if self._commits else refused(closed())

    async def read(self, game_id: str, after: int = 0) -> StoredGame | None:
        if not storable(game_id):
            return None
        entries = """(
            SELECT coalesce(json_agg(json_build_array(seq, line, request)), '[]')
            FROM referee.entries WHERE game = g.game AND seq > :after)"""
        records = await self._select(
            (*LISTING, "alarm_at", "alarm_grace", self._revision, "private", entries),
            "FROM referee.games g LEFT JOIN referee.privates USING (game) WHERE game_id = :game_id",
            {"game_id": game_id, "after": min(after, 2**62)},
        )
        return stored_game(records[0]) if records else None

    async def heads(self, game_ids: Collection[str]) -> Mapping[str, int]:
        rest, ids = "FROM referee.games WHERE game_id = ANY(:ids)", list(filter(storable, game_ids))
        return dict(await self._select(("game_id", "head"), rest, {"ids": ids}))

    async def pulse(self, gap: int) -> Pulse:
        [record] = await self._fetch("SELECT * FROM referee.note_pulse(%s)", [gap])
        return Pulse(*record)

    async def acknowledge(self, game_id: str) -> None:
        if storable(game_id):
            await self._fetch("SELECT referee.acknowledge(%s)", [game_id])

    async def delete(self, game_id: str, created: int | None = None) -> None:
        if storable(game_id):
            found = "SELECT game_id FROM referee.games WHERE game_id = %s AND created = coalesce(%s, created)"
            await self._fetch(
                f"SELECT referee.delete_game(game_id) FROM ({found} FOR UPDATE) found", [game_id, created]
            )

    async def erase(self, erasure: Erasure) -> None:
        game = (erasure.game_id, erasure.created, erasure.head, erasure.revision)
        texts = (
            player_key(erasure.player_id),
            erasure.private,
            erasure.result,
            json.dumps(dict(erasure.requests)),
        )
        [[done]] = await self._fetch("SELECT referee.erase(%s, %s, %s, %s, %s, %s, %s, %s)", [*game, *texts])
        if not done:
            raise Conflict

    async def purge(self) -> None:
        """No dump shows a dead row, and autovacuum reclaims them."""

    async def swap(self, name: str, old: str | None, new: str) -> str | None:
        [[value]] = await self._fetch("SELECT referee.swap(%s, %s, %s)", [name, old, new])
        return None if value is None else str(value)

    @asynccontextmanager
    async def _transaction(self, timeout: float, *, writes: bool) -> AsyncIterator[Self]:
        """In place of `open` and `close`: all calls are one transaction. Without `writes`, one snapshot."""
        if writes:
            await self._migrate()
        pool = self._link.Pool(self._database, 1)
        self._start(pool, pool)
        try:
            await pool.begin("READ COMMITTED" if writes else "REPEATABLE READ READ ONLY", timeout)
            # Tables that are being filled have no statistics, so a game's few rows are planned for as millions.
            await pool.fetch("SET LOCAL jit = off; SET LOCAL max_parallel_workers_per_gather = 0")
            if writes:
                await pool.fetch("SELECT pg_advisory_xact_lock(%s)", [schema.LOCK])
            elif not (version := await pool.run(self._version)):
                raise StoreError(f"The database on {self._database.name} holds no referee's data.")
            elif version < schema.REVISIONS_SINCE:  # the tables are otherwise the same in every version
                self._revision = "0"
            yield self
            if writes:
                await pool.fetch("ANALYZE referee.games, referee.entries, referee.privates, referee.labels")
            await pool.fetch("COMMIT")
        finally:
            self._revision = "revision"
            await self.close()

    async def _select(self, columns: Sequence[str], rest: str, values: Values) -> Sequence[Record]:
        return await self._fetch(re.sub(r":(\w+)", r"%(\1)s", f"SELECT {', '.join(columns)} {rest}"), values)

    async def _complete_copies(self) -> None:
        await self._fetch("SELECT referee.index_players()", None)

    async def _fetch(self, sql: str, values: Any) -> list[Record]:
        if self._pool is None:
            raise closed()
        return await self._pool.fetch(sql, values)

    def _start(self, pool: "Pool", appends: "Pool") -> None:
        async def write(changes: Sequence[Append], done: Callable[[Outcomes], None]) -> None:
            try:
                outcomes = await self._write(appends, changes)
            except Exception as error:
                failure = error if isinstance(error, StoreError) else StoreError(type(error).__name__)
                commits.fail_waiting(failure)
                outcomes = failures(failure, changes)
            done(outcomes)

        def start(changes: Sequence[Append], done: Callable[[Outcomes], None]) -> None:
            self._writer = asyncio.create_task(write(changes, done))

        self._pool, self._appends = pool, appends
        self._commits = commits = GroupCommit(start)

    async def _write(self, pool: "Pool", changes: Sequence[Append]) -> Outcomes:
        order = sorted(range(len(changes)), key=lambda index: changes[index].game_id)
        batch = json.dumps([_plain(changes[index]) for index in order])
        hints = _hints(self._node, {change.game_id for change in changes})
        players = [
            {"place": place, "game_id": change.game_id, "label": player_key(each), "created": change.created}
            for place, change in enumerate(map(changes.__getitem__, order), 1)
            for each in change.player_ids
        ]
        values = {"batch": batch, "channel": schema.CHANNEL, "hints": hints, "players": json.dumps(players)}
        try:
            [[written]] = await pool.fetch(schema.APPEND_WITH_PLAYERS if players else schema.APPEND, values)
        except self._link.BadData as error:
            if half := len(changes) // 2:  # halve the batch until the append at fault stands alone
                return [*await self._write(pool, changes[:half]), *await self._write(pool, changes[half:])]
            return [StoreError(*error.args)]
        return [None if done else Conflict() for _, done in sorted(zip(order, written, strict=True))]

    def _hear(self, on_change: Callable[[str], None], hint: str) -> None:
        node, _, game_ids = hint.partition(" ")
        if node != self._node:
            with suppress(ValueError, TypeError):  # any user of the database can notify
                for game_id in json.loads(game_ids):
                    asyncio.get_running_loop().call_soon(on_change, str(game_id))

    async def _migrate(self) -> None:
        database = self._database
        connection, deadline = await database.connect(database.deadline())
        try:
            with database.limited(connection, deadline):
                if await self._version(connection) == len(schema.STEPS):
                    return
            with database.limited(connection, deadline + _MIGRATION_SECONDS):
                await connection.execute("BEGIN ISOLATION LEVEL READ COMMITTED")
                await connection.execute("SELECT pg_advisory_xact_lock(%s)", [schema.LOCK])
                version = await self._version(connection)  # again: another node may have come first
                # IF NOT EXISTS needs the right to create, which a user who was given the schema may lack.
                if not await _value(
                    connection, "SELECT count(*) FROM pg_namespace WHERE nspname = 'referee'"
                ):
                    await connection.execute("CREATE SCHEMA referee")
                for step in schema.STEPS[version:]:
                    await connection.execute(step)
                await connection.execute("UPDATE referee.version SET version = %s", [len(schema.STEPS)])
                await connection.execute("SELECT referee.begin_write(); COMMIT")
        finally:
            await connection.close()

    async def _version(self, connection: "Connection") -> int:
        where = f"The database on {self._database.name}"
        if (encoding := connection.info.parameter_status("server_encoding")) != "UTF8":
            raise StoreError(f"{where} has the encoding {encoding}. Create it with ENCODING 'UTF8'.")
        tables = await _value(
            connection, "SELECT array_agg(tablename) FROM pg_tables WHERE schemaname = 'referee'"
        )
        if not tables:
            return 0
        if "version" not in tables:
            raise StoreError(f"{where} has another program's tables in the schema named referee.")
        version = int(await _value(connection, "SELECT coalesce(max(version), 0) FROM referee.version"))
        check_version(where, version, len(schema.STEPS))
        return version


async def _value(connection: "Connection", sql: str) -> Any:
    [[value]] = await (await connection.execute(sql)).fetchall()
    return value


def _plain(change: Append) -> dict[str, Any]:
    lines, requests = zip(*change.rows, strict=True)
    plain = {
        "game_id": change.game_id,
        "created": change.created,
        "after": change.after,
        "lines": lines,
        "requests": requests,
        "state": change.state,
        "private": change.private,
        "result": change.result,
    }
    if change.revision:
        plain["revision"] = change.revision
    if change.alarm:
        plain |= change.alarm._asdict()
    if not change.after:
        labels = dict(change.labels or {})
        keys = [label_key(name, value) for name, value in labels.items()]
        plain |= {"labels": json.dumps(labels), "label_keys": keys}
    return plain


def _hints(node: str, game_ids: Iterable[str]) -> list[str]:
    """One notification for the batch, or as few as hold its ids."""
    groups: list[list[str]] = []
    room = 0
    for quoted in map(json.dumps, game_ids):
        if len(quoted) < _MOST_HINT_BYTES:
            if len(quoted) >= room:
                groups.append([])
                room = _MOST_HINT_BYTES
            groups[-1].append(quoted)
            room -= len(quoted) + 1
    return [f"{node} [{','.join(group)}]" for group in groups]
