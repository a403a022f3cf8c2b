"""A stream that is opened again whenever it breaks or falls silent."""

import threading
from collections.abc import Callable
from typing import Any

import grpc

from referee.client.connections import Broken, Connection, Metadata, Stream
from referee.client.link import Link, Retries, bearer

_MISSED_HEARTBEATS = 3


class Line:
    """`start` opens the stream, from wherever its owner has got to. One thread or task reads; any may close."""

    def __init__(
        self, link: Link, credential: str, heartbeat: float, start: Callable[[Connection, Metadata], Stream]
    ) -> None:
        self._link, self._credential, self._heartbeat, self._start = link, credential, heartbeat, start
        self._open: tuple[Connection, Stream] | None = None
        self._lock = threading.Lock()
        self.reading = self.reconnecting = self._closed = self._heard = False

    @property
    def stream(self) -> Stream | None:
        opened = self._open
        return opened[1] if opened else None

    @property
    def closed(self) -> bool:
        return self._closed or self._link.closed

    async def read(self) -> Any:
        """The next message, or None if the line is closed meanwhile."""
        self._link.check_process()
        if self.reading:
            raise RuntimeError("A watch or relay can be read by only one thread or task at a time.")
        self.reading, message = True, None
        try:
            message = await self._read()
        finally:
            self.reading = False
            if message is None or self.closed:
                await self.hang_up()
        return message

    async def _read(self) -> Any:
        retries = None
        while not self.closed:
            silence = self._heartbeat * _MISSED_HEARTBEATS
            if self._open is None:
                silence = max(silence, self._link.timeout)  # it has to connect first
            connection, stream = self._open or self._dial()
            try:
                message = await stream.read(silence)
                if message is None:
                    raise Broken("the stream ended before the game did")
            except (grpc.RpcError, Broken) as error:
                if self.closed:
                    break
                self.reconnecting = True
                retries = retries or Retries(self._link, self._credential, resuming=self._heard)
                wait = retries.wait_after(error, connection)
                await self.hang_up()
                await self._link.kind.sleep(wait)
            else:
                self._link.reached = self._heard = True
                self.reconnecting = False
                return message
        return None

    def _dial(self) -> tuple[Connection, Stream]:
        connection = self._link.take()
        self._open = opened = connection, self._start(connection, bearer(self._credential))
        return opened

    async def hang_up(self) -> None:
        """The next read dials again."""
        with self._lock:
            opened, self._open = self._open, None
        if opened is not None:
            connection, stream = opened
            stream.cancel()
            await self._link.release(connection)

    async def close(self) -> None:
        self._closed = True
        await self.hang_up()
