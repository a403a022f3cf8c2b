"""A stream that is opened again whenever it breaks or falls silent."""

import threading
from collections.abc import Callable
from typing import Any

import grpc

from referee.client.connections import Connection, Metadata, Stream, StreamBroken
from referee.client.transport import Retries, Transport, bearer

_MISSED_HEARTBEATS = 3


class ReconnectingStream:
    """`start` opens the stream, from wherever its owner has got to. One thread or task reads; any may close."""

    def __init__(
        self,
        transport: Transport,
        credential: str,
        heartbeat: float,
        start: Callable[[Connection, Metadata], Stream],
    ) -> None:
        self._transport, self._credential, self._heartbeat, self._start = (
            transport,
            credential,
            heartbeat,
            start,
        )
        self._open: tuple[Connection, Stream] | None = None
        self._lock = threading.Lock()
        self.reading = self.reconnecting = self._closed = self._has_answered = False

    @property
    def current(self) -> Stream | None:
        """The gRPC stream that is open now."""
        opened = self._open
        return opened[1] if opened else None

    @property
    def closed(self) -> bool:
        return self._closed or self._transport.closed

    async def read(self) -> Any:
        """The next message, or None if the stream is closed meanwhile."""
        self._transport.check_process()
        if self.reading:
            raise RuntimeError("A watch or relay can be read by only one thread or task at a time.")
        self.reading, message = True, None
        try:
            message = await self._read()
        finally:
            self.reading = False
            if message is None or self.closed:
                await self.disconnect()
        return message

    async def _read(self) -> Any:
        retries = None
        while not self.closed:
            silence = self._heartbeat * _MISSED_HEARTBEATS
            if self._open is None:
                silence = max(silence, self._transport.timeout)  # it has to connect first
            connection, stream = self._open or self._connect()
            try:
                message = await stream.read(silence)
                if message is None:
                    raise StreamBroken("the stream ended before the game did")
            except (grpc.RpcError, StreamBroken) as error:
                if self.closed:
                    break
                self.reconnecting = True
                retries = retries or Retries(self._transport, self._credential, resuming=self._has_answered)
                wait = retries.wait_after(error, connection)
                await self.disconnect()
                await self._transport.connection_type.sleep(wait)
            else:
                self._transport.reached = self._has_answered = True
                self.reconnecting = False
                return message
        return None

    def _connect(self) -> tuple[Connection, Stream]:
        connection = self._transport.acquire()
        self._open = opened = connection, self._start(connection, bearer(self._credential))
        return opened

    async def disconnect(self) -> None:
        """The next read connects again."""
        with self._lock:
            opened, self._open = self._open, None
        if opened is not None:
            connection, stream = opened
            stream.cancel()
            await self._transport.release(connection)

    async def close(self) -> None:
        self._closed = True
        await self.disconnect()
