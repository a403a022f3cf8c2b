"""The RPCs that read requests while they write: `Play` and `Relay`."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager
from typing import TypeVar

from referee.engine.refusals import Malformed
from referee.engine.seats import Seat
from referee.faults import refusal_for
from referee.protocol import Update
from referee.server.gate import Credential, Gate
from referee.service import Caller, Referee, Relay, Role, Watch
from referee.v1 import referee_pb2 as pb
from referee.wire.encoder import relay_bytes, stream_bytes
from referee.wire.values import member, move_from_wire, optional_member
from referee.wire.words import worded_stream_bytes

T = TypeVar("T")
Room = Callable[[], Awaitable[AbstractAsyncContextManager[None]]]

_START_SECONDS = 10


def watch(referee: Referee, caller: Caller, request: pb.WatchGameRequest) -> Watch:
    return referee.watch_game(
        caller, after=request.after_seq, views=request.views, heartbeat=_heartbeat(request)
    )


def encoder(updates: Watch, request: pb.WatchGameRequest) -> Callable[[Update], bytes]:
    if request.words:
        return lambda update: worded_stream_bytes(update, updates.words(update))
    return stream_bytes


def _heartbeat(request: pb.WatchGameRequest | pb.RelayRequest) -> float:
    millis = request.heartbeat_millis or 10_000
    if not 100 <= millis <= 60_000:
        raise Malformed("heartbeat_millis is 100 to 60,000, or 0 for 10,000.")
    return millis / 1000


async def _first(requests: AsyncIterator[T]) -> T | None:
    try:
        async with asyncio.timeout(_START_SECONDS):
            return await anext(requests, None)
    except TimeoutError:
        return None


async def play(
    referee: Referee, gate: Gate, credential: Credential, requests: AsyncIterator[pb.PlayRequest], room: Room
) -> AsyncGenerator[bytes]:
    bearer = await gate.caller(credential)
    if bearer.role is not Role.OPERATOR:
        bearer.require(Role.SEAT)
    async with await room():  # until then, the limit on streams does not count this one
        first = await _first(requests)
    if first is None or not first.HasField("start"):
        raise Malformed(f"Send `start` first on a Play stream, within {_START_SECONDS} seconds.")
    caller = bearer.naming(first.start.game_id, optional_member(Seat, first.start.seat))
    async with watch(referee, caller.require(Role.SEAT), first.start) as updates:
        encode = encoder(updates, first.start)
        reader = asyncio.create_task(_read_moves(gate, bearer, caller, updates, requests))
        try:
            async for update in updates:
                yield encode(update)
        finally:
            reader.cancel()


async def _read_moves(
    gate: Gate, bearer: Caller, caller: Caller, watch: Watch, requests: AsyncIterator[pb.PlayRequest]
) -> None:
    try:
        async for request in requests:
            move = request.move
            try:
                gate.spend(bearer)
                if not request.HasField("move"):
                    raise Malformed("After `start`, every message on a Play stream is a `move`.")
                if move.game_id or move.seat:
                    caller.naming(move.game_id, optional_member(Seat, move.seat))
                made = move_from_wire(move.move)
            except Exception as error:
                await watch.refuse(move.request_id, refusal_for(error, "Play"))
            else:
                await watch.make_move(made, request_id=move.request_id, expected_seq=expected_seq(move))
    except Exception as error:
        watch.end(refusal_for(error, "Play"))


def expected_seq(move: pb.MakeMoveRequest) -> int | None:
    return move.expected_seq if move.HasField("expected_seq") else None


async def relay(
    referee: Referee, gate: Gate, credential: Credential, requests: AsyncIterator[pb.RelayRequest]
) -> AsyncGenerator[bytes]:
    caller = (await gate.caller(credential)).require(Role.OPERATOR)
    if (first := await _first(requests)) is None:
        raise Malformed(f"Send a first message on a Relay stream within {_START_SECONDS} seconds.")
    async with referee.relay(caller, heartbeat=_heartbeat(first)) as batches:
        reader = asyncio.create_task(_read_orders(batches, first, requests))
        try:
            async for batch in batches:
                for data in relay_bytes(batch):
                    yield data
        finally:
            reader.cancel()


async def _read_orders(
    relay: Relay, request: pb.RelayRequest | None, requests: AsyncIterator[pb.RelayRequest]
) -> None:
    try:
        while request is not None:
            for viewer in request.drop:
                await relay.drop(viewer.game_id, optional_member(Seat, viewer.seat))
            for each in request.subscribe:
                seat = optional_member(Seat, each.seat)
                await relay.subscribe(each.game_id, seat, after=each.after_seq, views=each.views)
            for move in request.moves:
                await _relay_move(relay, move)
            if request.finished_games:
                await relay.follow_finished_games()
            request = await anext(requests, None)
    except Exception as error:
        relay.end(refusal_for(error, "Relay"))


async def _relay_move(relay: Relay, move: pb.MakeMoveRequest) -> None:
    seat = None
    try:
        seat = member(Seat, move.seat)
        made = move_from_wire(move.move)
    except Malformed as error:
        await relay.refuse(move.game_id, seat, move.request_id, refusal_for(error, "Relay"))
    else:
        await relay.make_move(
            move.game_id, seat, made, request_id=move.request_id, expected_seq=expected_seq(move)
        )
