"""An RPC's messages in binary and in JSON, as connectrpc's codecs.

Decoding is put off until the call is under way, so that a bad request is refused and counted like any other.
"""

import asyncio
import json
import time
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from google.protobuf import json_format
from google.protobuf.descriptor import MethodDescriptor

from referee.engine.refusals import Malformed, Refused
from referee.protocol import CallReason
from referee.server.rpcs import serialize
from referee.v1 import referee_pb2 as pb

Unread = Callable[[], Awaitable[Any]]

_MOST_VALUES = 50_000
"""JSON is read in Python, value by value. A game with 500 given deals has some 35,000."""
_FEW_VALUES, _FEW_BYTES = 200, 64 * 1024
_MOST_CAUSE_CHARS = 200


class Binary:
    def __init__(self, parse: Callable[[bytes], Any]) -> None:
        self._parse = parse

    def name(self) -> str:
        return "proto"

    def encode(self, message: Any) -> Any:
        return serialize(message)

    def decode(self, data: bytes | bytearray, message_class: type) -> Unread:
        return partial(self._read, bytes(data))

    async def _read(self, data: bytes) -> Any:
        return self._parse(data)


class Json:
    """Long requests hold `turn` while they are read, and as long again, which leaves the loop to moves."""

    def __init__(self, method: MethodDescriptor, turn: asyncio.Lock) -> None:
        self._response, self._turn = getattr(pb, method.output_type.name), turn

    def name(self) -> str:
        return "json"

    def encode(self, message: Any) -> bytes:
        if type(message) is bytes:
            message = self._response.FromString(message)
        return json.dumps(json_format.MessageToDict(message), separators=(",", ":")).encode()

    def decode(self, data: bytes | bytearray, message_class: type) -> Unread:
        return partial(self._read, bytes(data), message_class)

    async def _read(self, data: bytes, kind: type) -> Any:
        values = data.count(b",") + data.count(b"{")
        if values <= _FEW_VALUES and len(data) <= _FEW_BYTES:
            return _from_json(data, kind)
        if values > _MOST_VALUES:
            raise Refused(
                CallReason.TOO_LARGE, f"A request in JSON may hold at most {_MOST_VALUES:,} values."
            )
        await self._turn.acquire()
        started = time.monotonic()
        try:
            return _from_json(data, kind)
        finally:
            asyncio.get_running_loop().call_later(time.monotonic() - started, self._turn.release)


def _from_json(data: bytes, kind: type) -> Any:
    """An unknown field is refused: in JSON it is most often a slip, which would give a game with other terms."""
    try:
        text = data.decode("utf-8-sig").strip() or "{}"
        if not text.startswith("{"):
            raise ValueError("it is not an object")
        return json_format.Parse(text, kind())
    except (json_format.ParseError, ValueError, RecursionError) as error:
        cause = ascii(str(error).partition("\n")[0][:_MOST_CAUSE_CHARS].rstrip("."))[1:-1]
        raise Malformed(f"The request is not a {kind.__name__} in JSON: {cause}.") from None
