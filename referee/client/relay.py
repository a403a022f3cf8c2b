"""Any number of seats and spectators on one stream, over as many connections as it takes."""

from __future__ import annotations

import threading
from typing import Self

from referee.client.connections import Connection, Metadata, Stream
from referee.client.reconnecting_stream import ReconnectingStream
from referee.client.subscriptions import Subscriptions, Viewer
from referee.client.transport import Transport
from referee.client.values import entry_number, request_id_or_fresh
from referee.engine.notation import parse_seat
from referee.engine.refusals import Malformed
from referee.protocol import Relayed
from referee.protocol.arguments import expect_flags, expect_text
from referee.protocol.setup import GivenMove, read_move
from referee.v1 import game_pb2
from referee.v1 import referee_pb2 as pb
from referee.wire.values import move_to_wire, to_wire

_MOST_ID_CHARS = 128
_TICK_SECONDS = 1
"""The longest heartbeat asked for. A request that met a transient refusal is repeated when a message comes."""


class AsyncRelay:
    """Each viewer's entries once and in order, and one answer for each move. Get one from `relay`.

    Its methods only send, and any task may call them. One task must keep iterating: that is what reconnects.
    """

    def __init__(self, transport: Transport, heartbeat: float) -> None:
        self._stream = ReconnectingStream(transport, transport.operator_key, heartbeat, self._start)
        self._hello = pb.RelayRequest(heartbeat_millis=round(min(heartbeat, _TICK_SECONDS) * 1000))
        self._subscriptions, self._lock = Subscriptions(transport.patience), threading.Lock()
        self._resumed: Stream | None = None

    async def __aenter__(self) -> Self:
        if self._resumed is None:
            await self._receive()  # nothing has been asked for yet, so it holds no update
        return self

    async def __aexit__(self, *error: object) -> None:
        await self.close()

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Relayed:
        relayed = await self._next()
        if relayed is None:
            raise StopAsyncIteration
        return relayed

    async def subscribe(
        self, game_id: str, seat: str | None = None, *, after: int = 0, views: bool = False
    ) -> None:
        """A seat of a hosted game, or with no seat any game as a spectator sees it. Again, it moves the cursor."""
        viewer = self._viewer(game_id, seat)
        expect_flags(views=views)
        with self._lock:
            self._subscriptions.subscribe(viewer, entry_number(after) or 0, views)

    async def drop(self, game_id: str, seat: str | None = None) -> None:
        """No more of its entries come. Its moves under way are still answered."""
        viewer = self._viewer(game_id, seat)
        with self._lock:
            self._subscriptions.drop(viewer)

    async def make_move(
        self,
        game_id: str,
        seat: str,
        move: GivenMove,
        *,
        request_id: str = "",
        expected_seq: int | None = None,
    ) -> str:
        """Returns the request id, by which to know its answer. Text is read in the phase of the seat's last prompt."""
        viewer = self._viewer(game_id, parse_seat(seat))
        request_id = _short("request_id", request_id_or_fresh(request_id))
        with self._lock:
            request = pb.MakeMoveRequest(
                move=move_to_wire(read_move(move, self._subscriptions.phase(viewer))),
                request_id=request_id,
                expected_seq=entry_number(expected_seq),
                game_id=game_id,
                seat=viewer[1],
            )
            self._subscriptions.move(request)
        return request_id

    async def follow_finished_games(self) -> None:
        """From now on, each ended game that is not acknowledged comes once."""
        with self._lock:
            self._subscriptions.follow_finished_games()

    async def close(self) -> None:
        """Ends the iteration, also one under way elsewhere. A move with no answer yet may or may not count."""
        await self._stream.close()

    def _viewer(self, game_id: str, seat: str | None) -> Viewer:
        if self._stream.closed:
            raise RuntimeError("The relay is closed.")
        named = game_pb2.SEAT_UNSPECIFIED if seat is None else to_wire(parse_seat(seat))
        return _short("game_id", game_id), named

    def _start(self, connection: Connection, metadata: Metadata) -> Stream:
        return connection.open("Relay", self._hello, metadata)

    async def _next(self) -> Relayed | None:
        while (relayed := await self._receive()) is not None:
            if relayed.updates or relayed.finished:
                break
        return relayed

    async def _receive(self) -> Relayed | None:
        message, stream = await self._stream.read(), self._stream.current
        if stream is None:
            return None
        with self._lock:
            # Not before the first response: grpc.aio can lose a refusal of the stream that meets a write.
            if stream is not self._resumed:
                self._resumed = stream
                self._subscriptions.resume(stream.send)
            return self._subscriptions.take(message)


def _short(name: str, text: str) -> str:
    """One request that is too large, or cannot be written, would end the stream, and each new one."""
    expect_text(**{name: text})
    if len(text) > _MOST_ID_CHARS:
        raise Malformed(f"{name} has at most {_MOST_ID_CHARS} characters.")
    return text
