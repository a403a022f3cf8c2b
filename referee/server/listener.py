"""The web app on uvicorn, inside a process that has its own loop, signals and log."""

import asyncio
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import uvicorn
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from referee.server import intake
from referee.server.addresses import Address
from referee.server.gate import Openness
from referee.server.open_files import AcceptFailures
from referee.server.origins import Origins
from referee.server.rpcs import Rpcs
from referee.server.tls import Certificate
from referee.server.web import ARRIVED, WebApp

_MOST_HEAD_BYTES = 64 * 1024
_IDLE_SECONDS = 75
"""Longer than most turns, and than proxies keep a connection, so that a move seldom meets one that is closing."""
_LAST_WORD_SECONDS = 0.5
"""For a refusal to be sent before its connection is dropped."""
_NETNAME_DELETED = 64
"""How Windows says that a connection was reset before it was accepted."""
_BACKLOG = 2048
_ACCEPT_PAUSE_SECONDS = 0.1


class _Http(HttpToolsProtocol):
    """uvicorn would gather headers for as long as they come, and wait for ever for the rest of a request.

    While the app is at work on a request, the limit on its time is the app's.
    """

    _head_bytes = 0
    _deadline: asyncio.TimerHandle | None = None
    _began = 0.0

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        self._drop_in(intake.REQUEST_SECONDS)

    def connection_lost(self, exc: Exception | None) -> None:
        self._keep()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        self._head_bytes += len(data)
        super().data_received(data)
        if self._head_bytes > _MOST_HEAD_BYTES and not self.transport.is_closing():
            self.send_400_response(f"A request's headers may have at most {_MOST_HEAD_BYTES} bytes.")
        elif self.cycle is None or self.cycle.response_complete:
            self._drop_in(intake.REQUEST_SECONDS)

    def on_headers_complete(self) -> None:
        self._keep()
        self._began = self.loop.time()
        super().on_headers_complete()

    def on_response_complete(self) -> None:
        if self.cycle.response_complete and self.cycle.more_body:
            # Refused before it was all sent. The rest is thrown away as it comes, since most clients
            # read no answer until they have sent it.
            self.cycle.body = self.cycle.body[:0]
            self._drop_in(self._began + intake.REQUEST_SECONDS - self.loop.time())
        super().on_response_complete()

    def _drop_in(self, seconds: float) -> None:
        if self._deadline is None:
            self._deadline = self.loop.call_later(max(seconds, _LAST_WORD_SECONDS), self.transport.abort)

    def _keep(self) -> None:
        if self._deadline is not None:
            self._deadline.cancel()
            self._deadline = None

    def on_body(self, body: bytes) -> None:
        self._head_bytes = 0
        super().on_body(body)

    def on_message_complete(self) -> None:
        self._head_bytes = 0
        scope: Any = self.scope
        scope[ARRIVED] = True
        super().on_message_complete()


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield


class Listener:
    """It takes its port at once, and answers from `start` on."""

    def __init__(self, address: Address, origins: Origins, tls: Certificate | None, keepalive: float) -> None:
        self._origins, self._tls, self._sockets = origins, tls, address.listen()
        for each in self._sockets:
            _tune(each, keepalive)
        self._address = Address(address.host, self._sockets[0].getsockname()[1])

    @property
    def url(self) -> str:
        return f"{'https' if self._tls else 'http'}://{self._address.to_dial()}/"

    def start(self, rpcs: Rpcs, openness: Openness, failures: AcceptFailures) -> None:
        config = uvicorn.Config(
            # Beyond loopback, the server is reached under names that it cannot know.
            WebApp(rpcs, self._origins, openness if self._address.is_loopback else Openness.NOBODY),
            http=_Http,
            ws="none",
            lifespan="off",
            log_config=None,
            log_level="error",  # its warnings are about callers' mistakes
            access_log=False,
            proxy_headers=False,
            server_header=False,
            timeout_keep_alive=_IDLE_SECONDS,
        )
        config.load()
        self._ssl = self._tls.for_web() if self._tls else None
        self._server = _Server(config)
        self._serving = asyncio.create_task(self._server.serve(sockets=[]))
        self._tasks = {asyncio.create_task(self._accept(each, failures)) for each in self._sockets}

    async def _accept(self, listening: socket.socket, failures: AcceptFailures) -> None:
        """After a failed accept, asyncio's own server closes the port on Windows, and elsewhere floods the log."""
        loop = asyncio.get_running_loop()
        listening.setblocking(False)
        listening.listen(_BACKLOG)
        while True:
            pause = 0.0
            try:
                connection, _ = await loop.sock_accept(listening)
            except OSError as error:
                if not _caller_left(error):
                    failures.note(error)
                    pause = _ACCEPT_PAUSE_SECONDS
            else:
                self._tasks.add(task := asyncio.create_task(self._greet(connection)))
                task.add_done_callback(self._tasks.discard)
            await asyncio.sleep(pause)

    async def _greet(self, connection: socket.socket) -> None:
        with suppress(OSError):  # the caller left, or failed its handshake
            await asyncio.get_running_loop().connect_accepted_socket(
                lambda: _Http(self._server.config, self._server.server_state, {}),
                connection,
                ssl=self._ssl,
                ssl_handshake_timeout=intake.REQUEST_SECONDS if self._ssl else None,
            )

    async def stop(self, grace: float) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.wait(self._tasks)
        for each in self._sockets:
            each.close()
        self._server.should_exit = True
        await asyncio.wait([self._serving], timeout=grace)
        for connection in list(self._server.server_state.connections):
            connection.transport.abort()
        await self._serving


def _caller_left(error: OSError) -> bool:
    return isinstance(error, ConnectionError) or getattr(error, "winerror", None) == _NETNAME_DELETED


def _tune(listening: socket.socket, keepalive: float) -> None:
    """Connections inherit this. TCP stands in for gRPC's pings, and frees the stream of a phone that has gone."""
    patience = min(keepalive, 20)
    idle = "TCP_KEEPIDLE" if hasattr(socket, "TCP_KEEPIDLE") else "TCP_KEEPALIVE"  # macOS's name for it
    listening.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    for name, value in {
        "TCP_NODELAY": 1,
        idle: min(keepalive, 32_767),  # the most that Linux takes
        "TCP_KEEPINTVL": patience,
        "TCP_KEEPCNT": 1,
        "TCP_USER_TIMEOUT": 1000 * (keepalive + patience),  # for a heartbeat that is never acknowledged
    }.items():
        if hasattr(socket, name):
            listening.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), int(value))
