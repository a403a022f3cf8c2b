"""One connection to a server, on grpc.aio or on the blocking stub.

The rest of the client is written once, as coroutines over `Connection`. The blocking one does its waiting inside
coroutines that never suspend, so the same code runs with no event loop.
"""

import asyncio
import queue
import threading
import time
from collections.abc import AsyncIterator, Iterator, Sequence
from concurrent.futures import Future
from typing import Any, Protocol

import grpc

from referee.v1.referee_pb2 import RelayRequest
from referee.v1.referee_pb2_grpc import RefereeServiceStub

Metadata = Sequence[tuple[str, str]]
Options = Sequence[tuple[str, int]]


class StreamBroken(Exception):
    """A stream fell silent, or ended before the game did."""


SILENT = "it stopped answering"
_TWO_WAY = ("Play", "Relay")
_MOST_IN_A_REQUEST = 256


def _batched(request: Any, outbox: asyncio.Queue[Any] | queue.SimpleQueue[Any]) -> Any:
    """A relay's requests go out together, since gRPC's work is mostly for each message."""
    if not isinstance(request, RelayRequest):
        return request
    together = RelayRequest()
    together.MergeFrom(request)
    for _ in range(min(outbox.qsize(), _MOST_IN_A_REQUEST)):
        if (more := outbox.get_nowait()) is None:
            outbox.put_nowait(None)
            break
        together.MergeFrom(more)
    return together


class Stream(Protocol):
    async def read(self, timeout: float) -> Any:
        """The next message, or None at the end. Raises `StreamBroken` or `grpc.RpcError`."""

    def send(self, message: Any) -> None: ...

    def cancel(self) -> None: ...


class Connection(Protocol):
    def __init__(self, address: str, tls: grpc.ChannelCredentials | None, options: Options) -> None: ...

    async def call(self, rpc: str, request: Any, metadata: Metadata, timeout: float) -> Any: ...

    def open(self, rpc: str, request: Any, metadata: Metadata) -> Stream:
        """On a two-way stream, `request` is the first message."""

    async def close(self) -> None: ...

    @staticmethod
    async def sleep(seconds: float) -> None: ...


def _blocking_channel(address: str, tls: grpc.ChannelCredentials | None, options: Options) -> grpc.Channel:
    return grpc.secure_channel(address, tls, options) if tls else grpc.insecure_channel(address, options)


class AioConnection:
    def __init__(self, address: str, tls: grpc.ChannelCredentials | None, options: Options) -> None:
        self._channel = (
            grpc.aio.secure_channel(address, tls, options)
            if tls
            else grpc.aio.insecure_channel(address, options)
        )
        self._stub = RefereeServiceStub(self._channel)
        self._channel_arguments = address, tls, options
        self._uploads: set[grpc.Channel] = set()

    async def call(self, rpc: str, request: Any, metadata: Metadata, timeout: float) -> Any:
        if isinstance(request, Iterator):
            return await self._upload(rpc, request, metadata, timeout)
        return await getattr(self._stub, rpc)(request, metadata=metadata, timeout=timeout)

    async def _upload(self, rpc: str, pieces: Iterator[Any], metadata: Metadata, timeout: float) -> Any:
        """On the blocking stub's threads. When a refusal makes a write fail, grpc.aio overwrites its status."""
        ended: Future[Any] = Future()
        ended.set_running_or_notify_cancel()
        with _blocking_channel(*self._channel_arguments) as channel:  # closing it cancels the call
            self._uploads.add(channel)
            try:
                call = getattr(RefereeServiceStub(channel), rpc).future(pieces, timeout, metadata)
                call.add_done_callback(ended.set_result)
                await asyncio.wrap_future(ended)
            finally:
                self._uploads.remove(channel)
        return call.result()

    def open(self, rpc: str, request: Any, metadata: Metadata) -> Stream:
        return _AioStream(self._stub, rpc, request, metadata)

    async def close(self) -> None:
        for channel in self._uploads:
            channel.close()
        await self._channel.close(None)

    @staticmethod
    async def sleep(seconds: float) -> None:
        await asyncio.sleep(seconds)


class _AioStream:
    def __init__(self, stub: Any, rpc: str, request: Any, metadata: Metadata) -> None:
        self._outbox: asyncio.Queue[Any] = asyncio.Queue()
        if rpc in _TWO_WAY:
            self.send(request)
            request = self._requests()
        self._call = getattr(stub, rpc)(request, metadata=metadata)

    async def _requests(self) -> AsyncIterator[Any]:
        while (message := await self._outbox.get()) is not None:
            yield _batched(message, self._outbox)

    async def read(self, timeout: float) -> Any:
        try:
            async with asyncio.timeout(timeout):
                message = await self._call.read()
        except TimeoutError:
            raise StreamBroken(SILENT) from None
        except asyncio.CancelledError:
            # grpc.aio raises this too when it is the call that was cancelled, and not our task.
            task = asyncio.current_task()
            if task is None or task.cancelling():
                raise
            raise StreamBroken("the stream was cancelled") from None
        return None if message is grpc.aio.EOF else message

    def send(self, message: Any) -> None:
        self._outbox.put_nowait(message)

    def cancel(self) -> None:
        self._call.cancel()
        self.send(None)


class BlockingConnection:
    def __init__(self, address: str, tls: grpc.ChannelCredentials | None, options: Options) -> None:
        self._channel = _blocking_channel(address, tls, options)
        self._stub = RefereeServiceStub(self._channel)

    async def call(self, rpc: str, request: Any, metadata: Metadata, timeout: float) -> Any:
        return getattr(self._stub, rpc)(request, metadata=metadata, timeout=timeout)

    def open(self, rpc: str, request: Any, metadata: Metadata) -> Stream:
        return _BlockingStream(self._stub, rpc, request, metadata)

    async def close(self) -> None:
        self._channel.close()

    @staticmethod
    async def sleep(seconds: float) -> None:
        time.sleep(seconds)


class _BlockingStream:
    def __init__(self, stub: Any, rpc: str, request: Any, metadata: Metadata) -> None:
        self._outbox: queue.SimpleQueue[Any] = queue.SimpleQueue()
        if rpc in _TWO_WAY:
            self.send(request)
            request = (_batched(message, self._outbox) for message in iter(self._outbox.get, None))
        self._call = getattr(stub, rpc)(request, metadata=metadata)

    async def read(self, timeout: float) -> Any:
        # The blocking stub has a deadline for a whole stream, but none for one read.
        watchdog = threading.Timer(timeout, self.cancel)
        watchdog.daemon = True
        watchdog.start()
        try:
            return next(self._call, None)
        except grpc.RpcError:
            if self._call.cancelled():
                raise StreamBroken(SILENT) from None
            raise
        finally:
            watchdog.cancel()

    def send(self, message: Any) -> None:
        self._outbox.put(message)

    def cancel(self) -> None:
        self._call.cancel()
        self.send(None)
