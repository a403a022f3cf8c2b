"""The streams of events: opening a watch, and `Play`, which also reads moves."""

import asyncio
from typing import Any

import grpc

from referee.engine.refusals import Malformed
from referee.engine.seats import Seat
from referee.protocol.tokens import Role
from referee.server.gate import Context, Gate
from referee.server.refusing import UNREADABLE, refusal_for, unreadable
from referee.service import Caller, Referee, Watch
from referee.service.access import SEATED, naming, require
from referee.service.limits import MAX_REQUEST_ID_CHARS
from referee.v1 import referee_pb2 as pb
from referee.wire.encoder import stream_bytes
from referee.wire.errors import refusal_to_wire
from referee.wire.values import move_from_wire, optional_member

_START_SECONDS = 10
_MOST_UNSENT_ANSWERS = 16


async def read(context: Context) -> Any:
    """The next message of the caller's stream, or None at its end."""
    request = await context.read()
    if request is UNREADABLE:
        raise unreadable()
    return None if request is grpc.aio.EOF else request


def open_watch(referee: Referee, caller: Caller, request: pb.WatchGameRequest) -> Watch:
    heartbeat = request.heartbeat_millis or 10_000
    if not 100 <= heartbeat <= 60_000:
        raise Malformed("heartbeat_millis is 100 to 60,000, or 0 for 10,000.")
    return referee.watch_game(
        caller, after=request.after_seq, views=request.views, heartbeat=heartbeat / 1000
    )


async def play(referee: Referee, gate: Gate, context: Context) -> None:
    bearer = await gate.caller(context)
    if bearer.role is not Role.OPERATOR:
        require(bearer, SEATED)
    try:
        async with asyncio.timeout(_START_SECONDS):
            first = await read(context)
    except TimeoutError:
        first = None
    if first is None or not first.HasField("start"):
        raise Malformed(f"Send `start` first on a Play stream, within {_START_SECONDS} seconds.")
    caller = naming(bearer, first.start.game_id, optional_member(Seat, first.start.seat))
    require(caller, SEATED)
    async with open_watch(referee, caller, first.start) as watch:
        await _Player(referee, gate, bearer, watch, context).run()


class _Player:
    """One task reads moves and one writes. An answer goes out in the same message as its move's events."""

    def __init__(self, referee: Referee, gate: Gate, bearer: Caller, watch: Watch, context: Context) -> None:
        self._referee, self._gate, self._bearer, self._watch, self._context = (
            referee,
            gate,
            bearer,
            watch,
            context,
        )
        self._answers: list[pb.Answer] = []
        self._sent = asyncio.Event()

    async def run(self) -> None:
        reader = asyncio.create_task(self._read_moves())
        try:
            async for update in self._watch:
                data = stream_bytes(update)
                if self._answers and update.prompt is not None:
                    data += pb.PlayResponse(answers=self._answers).SerializeToString()
                    self._answers.clear()
                    self._sent.set()
                await self._context.write(data)
        finally:
            reader.cancel()

    async def _read_moves(self) -> None:
        try:
            while (request := await read(self._context)) is not None:
                answer = await self._answer(request)
                self._answers.append(answer)
                self._watch._wake()
                # A caller that does not read is not listened to.
                if len(self._answers) >= _MOST_UNSENT_ANSWERS:
                    self._sent.clear()
                    await self._sent.wait()
        except Exception as error:
            if not self._context.done():
                self._watch._end(refusal_for(error, "Play"))

    async def _answer(self, request: pb.PlayRequest) -> pb.Answer:
        move = request.move
        try:
            self._gate.spend(self._bearer)
            if not request.HasField("move"):
                raise Malformed("After `start`, every message on a Play stream is a `move`.")
            if move.game_id or move.seat:
                naming(self._watch._caller, move.game_id, optional_member(Seat, move.seat))
            expected_seq = move.expected_seq if move.HasField("expected_seq") else None
            made = move_from_wire(move.move)
            _, span = await self._referee._submit(self._watch._caller, made, move.request_id, expected_seq)
        except Exception as error:
            refusal = refusal_to_wire(refusal_for(error, "Play"))
            return pb.Answer(request_id=move.request_id[:MAX_REQUEST_ID_CHARS], refusal=refusal)
        return pb.Answer(request_id=move.request_id, seq=span.last)
