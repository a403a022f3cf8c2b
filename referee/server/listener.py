"""The web app on uvicorn, inside a process that has its own loop, signals and log."""

import asyncio
import socket
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from referee.server.addresses import Address
from referee.server.origins import Origins
from referee.server.rpcs import Rpcs
from referee.server.tls import Certificate
from referee.server.web import WebApp

_MOST_HEAD_BYTES = 64 * 1024
_IDLE_SECONDS = 75
"""Longer than most turns, and than proxies keep a connection, so that a move seldom meets one that is closing."""


class _Http(HttpToolsProtocol):
    """httptools would gather headers for as long as they come."""

    _head_bytes = 0

    def data_received(self, data: bytes) -> None:
        self._head_bytes += len(data)
        super().data_received(data)
        if self._head_bytes > _MOST_HEAD_BYTES and not self.transport.is_closing():
            self.send_400_response(f"A request's headers may have at most {_MOST_HEAD_BYTES} bytes.")

    def on_body(self, body: bytes) -> None:
        self._head_bytes = 0
        super().on_body(body)

    def on_message_complete(self) -> None:
        self._head_bytes = 0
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

    def start(self, rpcs: Rpcs, open: bool) -> None:
        config = uvicorn.Config(
            WebApp(rpcs, self._origins, local=open and self._address.is_loopback),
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
        config.ssl = self._tls.for_web() if self._tls else None
        self._server = _Server(config)
        self._serving = asyncio.create_task(self._server.serve(self._sockets))

    async def stop(self, grace: float) -> None:
        self._server.should_exit = True
        await asyncio.wait([self._serving], timeout=grace)
        for connection in list(self._server.server_state.connections):
            connection.transport.abort()
        await self._serving


def _tune(listening: socket.socket, keepalive: float) -> None:
    """Connections inherit this. TCP stands in for gRPC's pings, and frees the stream of a phone that has gone."""
    patience = min(keepalive, 20)
    listening.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    for name, value in {
        "TCP_NODELAY": 1,
        "TCP_KEEPIDLE": min(keepalive, 32_767),  # the most that Linux takes
        "TCP_KEEPINTVL": patience,
        "TCP_KEEPCNT": 1,
        "TCP_USER_TIMEOUT": 1000 * (keepalive + patience),  # for a heartbeat that is never acknowledged
    }.items():
        if hasattr(socket, name):
            listening.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), int(value))
