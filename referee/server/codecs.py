"""An RPC's messages in binary and in JSON, as connectrpc's codecs.

Decoding is put off until the call is under way, so that a bad request is refused and counted like any other,
and so that a large one can be decoded away from the event loop.
"""

import asyncio
import json
import time
import zlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

from connectrpc.compression.gzip import GzipCompression
from google.protobuf import json_format

from referee.engine.refusals import Malformed, Refused
from referee.protocol import CallReason
from referee.server.rpcs import serialize
from referee.wire.errors import oversized
from referee.wire.json_requests import MALFORMED, from_json
from referee.worker.priority import start_in_background

FEW_BYTES = 64 * 1024
_FEW_VALUES = 200
_MOST_VALUES = 50_000
"""JSON is read in Python, value by value. A game with 500 given deals has some 35,000."""
_STEP_BYTES = 1 << 20
"""No step of decoding this much holds the interpreter's lock for more than a few milliseconds."""
_MOST_BYTES_IN_A_THREAD = 2 * _STEP_BYTES


class Unread(NamedTuple):
    data: bytes
    is_json: bool
    gzipped: bool


class _Gzipped(bytes):
    pass


class LazyGzip(GzipCompression):
    """Marks a request for `Decoder` to inflate: a few kilobytes may hold a whole file."""

    def decompress(self, data: bytes | bytearray | memoryview, read_max_bytes: int | None = None) -> bytes:
        return _Gzipped(data)


class Binary:
    def name(self) -> str:
        return "proto"

    def encode(self, message: Any) -> Any:
        return serialize(message)

    def decode(self, data: bytes | bytearray, message_class: type) -> Unread:
        return Unread(bytes(data), is_json=False, gzipped=isinstance(data, _Gzipped))


class Json:
    def __init__(self, response: Any) -> None:
        self._response = response

    def name(self) -> str:
        return "json"

    def encode(self, message: Any) -> bytes:
        if type(message) is bytes:
            message = self._response.FromString(message)
        return json.dumps(json_format.MessageToDict(message), separators=(",", ":")).encode()

    def decode(self, data: bytes | bytearray, message_class: type) -> Unread:
        return Unread(bytes(data), is_json=True, gzipped=isinstance(data, _Gzipped))


class DecodingThread:
    """It takes one request at a time, and then rests for as long, which leaves the interpreter to moves."""

    def __init__(self) -> None:
        self._turn = asyncio.Lock()
        self._thread = ThreadPoolExecutor(1)  # the loop's own are few, and look up the store's host

    async def run(self, decode: Callable[[Unread], Any], unread: Unread) -> Any:
        await self._turn.acquire()
        loop, started = asyncio.get_running_loop(), time.monotonic()
        try:
            return await loop.run_in_executor(self._thread, decode, unread)
        finally:
            loop.call_later(time.monotonic() - started, self._turn.release)


class Decoder:
    """Of one RPC's requests."""

    def __init__(self, kind: type, parse: Callable[[bytes], Any], most_bytes: int) -> None:
        self._kind, self._parse, self._most = kind, parse, most_bytes

    def small(self, unread: Unread) -> Any | None:
        """None if the request is too much work for the event loop."""
        if len(unread.data) > (FEW_BYTES if unread.is_json or unread.gzipped else _STEP_BYTES):
            return None
        data = _inflated(unread.data, min(FEW_BYTES, self._most)) if unread.gzipped else unread.data
        if data is None or (unread.is_json and _values(data) > _FEW_VALUES):
            return None
        return from_json(data, self._kind) if unread.is_json else self._parse(data)

    def large(self, unread: Unread) -> Any:
        """This blocks."""
        data = _inflated(unread.data, self._most) if unread.gzipped else unread.data
        if data is None:
            raise oversized(self._most)
        if not unread.is_json:
            return self._parse(data)
        if _values(data) > _MOST_VALUES:
            raise Refused(
                CallReason.TOO_LARGE, f"A request in JSON may hold at most {_MOST_VALUES:,} values."
            )
        if len(data) <= _MOST_BYTES_IN_A_THREAD:
            return from_json(data, self._kind)
        # A thread would not do: Python's JSON and base64 keep the interpreter's lock until they are done.
        process = start_in_background("referee.wire.json_requests", self._kind.__name__)
        answer, _ = process.communicate(data)
        if process.returncode == MALFORMED:
            raise Malformed(answer.decode())
        if process.returncode:
            raise ChildProcessError(process.returncode)
        return self._parse(answer)


def _values(data: bytes) -> int:
    """At least as many as this JSON holds."""
    starts = range(0, len(data), _STEP_BYTES)
    return sum(data.count(mark, at, at + _STEP_BYTES) for at in starts for mark in (b",", b"{"))


def _inflated(data: bytes, most: int) -> bytes | None:
    """None if that is more than `most` bytes."""
    inflater, pieces, size = zlib.decompressobj(wbits=31), [], 0
    try:
        for at in range(0, len(data), FEW_BYTES):
            rest = data[at : at + FEW_BYTES]
            while rest and not inflater.eof:
                pieces.append(inflater.decompress(rest, min(_STEP_BYTES, most + 1 - size)))
                if (size := size + len(pieces[-1])) > most:
                    return None
                rest = inflater.unconsumed_tail
            if inflater.unused_data or (inflater.eof and at + FEW_BYTES < len(data)):
                raise zlib.error
        if data and not inflater.eof:
            raise zlib.error
    except zlib.error:
        raise Malformed("The request is not one whole gzip stream.") from None
    return b"".join(pieces)
