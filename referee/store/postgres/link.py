"""Connections to PostgreSQL that answer or fail in a set time. The only module that imports psycopg.

psycopg's own pool backs off after an outage, so it recovers late, and nothing in it bounds a query to a
server that has stalled.
"""

import asyncio
import socket
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from copy import copy
from itertools import cycle
from typing import Any, TypeVar

import psycopg
from psycopg.conninfo import conninfo_attempts_async, conninfo_to_dict

from referee.store.group_commit import closed
from referee.store.protocol import Damaged, StoreError

T = TypeVar("T")
Connection = psycopg.AsyncConnection[Any]

# By the first two characters of the SQLSTATE. Messages of other classes may quote values.
_SAFE_TO_QUOTE = ("08", "25", "28", "3D", "3F", "40", "42", "53", "55", "57", "58")
_BAD_DATA = ("22", "23", "54")
_LISTEN_AGAIN = 0.5
_LISTENER_CHECK = 10
_SHUNNED_SECONDS = 60
"""For so long, an address that did not answer is tried last."""


class BadData(StoreError):
    """The statement was refused for one of its values, and wrote nothing."""


class Database:
    def __init__(self, url: str, timeout: float) -> None:
        self.timeout = timeout
        self._options = _options(url)
        self.name = f"PostgreSQL{_place(self._options)}"
        self._shunned: dict[tuple[str, str], float] = {}

    async def connect(self, deadline: float) -> tuple[Connection, float]:
        """Also gives the deadline that is left: each address after the first has a timeout of its own."""
        loop, causes = asyncio.get_running_loop(), {}
        attempts: list[dict[str, Any]] = []
        try:
            async with asyncio.timeout_at(deadline):
                attempts = await conninfo_attempts_async(self._options)
        except (psycopg.Error, OSError, UnicodeError) as error:
            causes[_place(self._options)] = self._unreached(error)
        attempts.sort(key=lambda attempt: self._shunned.get(_address(attempt), 0) > loop.time())
        for attempt in attempts:
            try:
                async with asyncio.timeout_at(deadline):
                    # No prepared statements: behind PgBouncer the next statement may reach another session.
                    connection = await Connection.connect(autocommit=True, prepare_threshold=None, **attempt)
                return connection, deadline
            except (psycopg.Error, OSError, UnicodeError) as error:
                if isinstance(error, TimeoutError | psycopg.errors.ConnectionTimeout):
                    self._shunned[_address(attempt)] = loop.time() + _SHUNNED_SECONDS
                causes[_place(attempt)], deadline = self._unreached(error), self.deadline()
        told = ";".join(f"{place}: {cause}" for place, cause in causes.items())
        raise StoreError(f"Cannot connect to PostgreSQL{told}.")

    def _unreached(self, error: Exception) -> str:
        if isinstance(error, TimeoutError):
            return f"no answer in {self.timeout:g} seconds"
        return _cause(error).rpartition("failed: ")[2]

    @contextmanager
    def limited(self, connection: Connection, deadline: float) -> Iterator[None]:
        """Cuts the connection at the deadline. Cancelling would not do: psycopg then waits for the server."""
        loop = asyncio.get_running_loop()
        timer = loop.call_at(deadline, _cut, connection)
        try:
            yield
        except (psycopg.Error, UnicodeError) as error:
            state = getattr(error, "sqlstate", None) or ""
            if state.startswith(_BAD_DATA) or isinstance(error, psycopg.DataError | UnicodeError):
                raise BadData(f"{self.name} refused a value: {_cause(error)}.") from None
            if state in ("XX001", "XX002"):  # a corrupt page of a table or an index
                raise Damaged(f"{self.name} found damage: {_cause(error)}.") from None
            if not state and loop.time() >= deadline - 0.01:
                raise self.silent() from None
            raise StoreError(f"{self.name} failed: {_cause(error)}.") from None
        finally:
            timer.cancel()

    def deadline(self) -> float:
        return asyncio.get_running_loop().time() + self.timeout

    def silent(self) -> StoreError:
        return StoreError(f"{self.name} did not answer in {self.timeout:g} seconds.")

    async def listen(self, channel: str, heard: Callable[[str], None], tried: asyncio.Event) -> None:
        """Notifications are hints, so those sent while it reconnects may be lost.

        It runs until cancelled, but not behind a pooler, where LISTEN would stay on a session that others get.
        """
        while True:
            with suppress(StoreError, psycopg.Error):
                connection, deadline = await self.connect(self.deadline())
                try:
                    with self.limited(connection, deadline):
                        session = await (await connection.execute("SELECT pg_backend_pid()")).fetchone()
                    if session != (connection.info.backend_pid,):  # a pooler greets with a number of its own
                        tried.set()
                        return
                    while True:  # each LISTEN after the first finds out whether the server is still there
                        with self.limited(connection, self.deadline()):
                            await connection.execute(f"LISTEN {channel}")
                        tried.set()
                        async for notice in connection.notifies(timeout=_LISTENER_CHECK):
                            heard(notice.payload)
                finally:
                    await connection.close()
            tried.set()
            await asyncio.sleep(_LISTEN_AGAIN)


class Pool:
    """Connects when a call needs it, so the first call after an outage works."""

    def __init__(self, database: Database, size: int) -> None:
        self._database = database
        self._free = asyncio.Semaphore(size)
        self._idle: list[Connection] = []
        self._calls: set[asyncio.Task[Any]] = set()
        self._closed = False
        self._reconnects = True

    async def fetch(self, sql: str, values: Any = None) -> list[Any]:
        async def work(connection: Connection) -> list[Any]:
            while True:
                try:
                    cursor = await connection.execute(sql, values)
                except psycopg.errors.SerializationFailure:
                    continue  # the database's default isolation is above READ COMMITTED; nothing was written
                return await cursor.fetchall() if cursor.description else []

        return await self.run(work)

    async def run(self, work: Callable[[Connection], Awaitable[T]]) -> T:
        """A cancelled caller returns at once, and the call runs on to its end or its deadline."""
        if self._closed:
            raise closed()
        call = asyncio.create_task(self._run(work, self._database.deadline()))
        self._calls.add(call)
        call.add_done_callback(self._calls.discard)
        await asyncio.wait([call])
        outcome = call.result()
        if isinstance(outcome, StoreError):
            raise outcome
        return outcome

    async def begin(self, isolation: str, timeout: float) -> None:
        """Makes a pool of one connection into one transaction. If that is lost, every later call fails."""
        await self.fetch(f"BEGIN ISOLATION LEVEL {isolation}")
        self._database = copy(self._database)
        self._database.timeout = timeout
        self._reconnects = False

    async def close(self) -> None:
        self._closed = True
        if self._calls:
            await asyncio.wait(self._calls)
        await self._drop_idle()

    async def _run(self, work: Callable[[Connection], Awaitable[T]], deadline: float) -> T | StoreError:
        try:
            async with asyncio.timeout_at(deadline):
                await self._free.acquire()
        except TimeoutError:
            return self._database.silent()
        try:
            connection, deadline = await self._take(deadline)
            try:
                with self._database.limited(connection, deadline):
                    result = await work(connection)
            except BaseException:
                if connection.broken:
                    await (
                        self._drop_idle()
                    )  # they went the same way, and each would take a timeout to show it
                await connection.close()
                raise
            self._idle.append(connection)
            return result
        except StoreError as error:
            return error
        finally:
            self._free.release()

    async def _take(self, deadline: float) -> tuple[Connection, float]:
        while self._idle:
            connection = self._idle.pop()
            try:
                # A server that has gone leaves a farewell and then the end of the stream.
                connection.pgconn.consume_input()
                connection.pgconn.consume_input()
            except psycopg.Error:
                await connection.close()
            else:
                return connection, deadline
        if not self._reconnects:
            raise StoreError(f"The transaction on {self._database.name} was lost.")
        connection, deadline = await self._database.connect(deadline)
        connection.add_notify_handler(lambda _: None)  # PgBouncer passes on strays, which would pile up
        return connection, deadline

    async def _drop_idle(self) -> None:
        while self._idle:
            await self._idle.pop().close()


def _options(url: str) -> dict[str, Any]:
    """libpq's complaints quote the URL. It also reads the rest of a password with @ or / in it as the host."""
    user, _, _ = url.partition("://")[2].partition("?")[0].rpartition("@")
    with suppress(psycopg.Error, UnicodeError):
        options = conninfo_to_dict(url)
        if not set(user) & set("@/") and set(str(options.get("port", ""))) <= set("0123456789,"):
            return {"fallback_application_name": "referee", **options, "client_encoding": "UTF8"}
    raise StoreError(
        "The PostgreSQL URL cannot be read. Its form is postgresql://USER:PASSWORD@HOST:PORT/DATABASE; "
        "in a password, write @ as %40, / as %2F and % as %25."
    )


def _place(options: dict[str, Any]) -> str:
    """Such as " at one:5432, [::1]:6432". Empty for libpq's default host."""
    hosts = str(options.get("host") or options.get("hostaddr") or "").split(",")
    ports = cycle(str(options.get("port", "")).split(","))
    places = [
        f"{f'[{host}]' if ':' in host else host}:{port or 5432}"
        for host, port in zip(hosts, ports, strict=False)
        if host
    ]
    return f" at {', '.join(places)}" if places else ""


def _address(attempt: dict[str, Any]) -> tuple[str, str]:
    return _place(attempt), attempt.get("hostaddr", "")


def _cause(error: Exception) -> str:
    state = getattr(error, "sqlstate", None)
    if state and isinstance(error, psycopg.Error):
        text = error.diag.message_primary if state.startswith(_SAFE_TO_QUOTE) else None
        return f"{text or type(error).__name__} (SQLSTATE {state})"
    if isinstance(error, psycopg.OperationalError | psycopg.InterfaceError | OSError):
        return " ".join(str(error).partition("\n")[0].split()).rstrip(".")
    return type(error).__name__


def _cut(connection: Connection) -> None:
    with suppress(psycopg.Error, OSError), socket.socket(fileno=socket.dup(connection.fileno())) as twin:
        twin.shutdown(socket.SHUT_RDWR)
