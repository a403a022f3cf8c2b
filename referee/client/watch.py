"""A game followed over as many connections as it takes."""

from __future__ import annotations

import time
from collections.abc import AsyncIterator
from typing import Self
from uuid import uuid4

from referee.client.connections import Connection, Metadata, Stream
from referee.client.cursor import Cursor
from referee.client.errors import CheckFailed
from referee.client.reconnecting_stream import ReconnectingStream
from referee.client.transport import Transport
from referee.client.values import Identity
from referee.engine.events import GameEnded
from referee.engine.refusals import Malformed, Reason, Refused
from referee.engine.state import WAITING
from referee.protocol import READY, GameView, Receipt, Resign, Update
from referee.protocol.setup import GivenMove, read_move
from referee.v1 import referee_pb2 as pb
from referee.wire.decoder import view_from_wire
from referee.wire.errors import refusal_from_wire
from referee.wire.values import move_to_wire

_RULE_BROKEN = frozenset(Reason)


class Progress:
    """How far a watch has come."""

    _cursor: Cursor
    _stream: ReconnectingStream

    @property
    def cursor(self) -> int:
        """The last entry that has been yielded. Pass it as `after` to go on from here."""
        return self._cursor.given

    @property
    def receipt(self) -> Receipt | None:
        """The server's latest signed word on the history."""
        return self._cursor.receipt

    @property
    def end(self) -> GameEnded | None:
        """The final event, once it has come."""
        return self._cursor.end

    @property
    def reconnecting(self) -> bool:
        """Whether the connection is lost, and a new one has not answered yet."""
        return self._stream.reconnecting

    @property
    def hands_checked(self) -> int:
        """The hands whose shuffle has been repeated from their secret, and found true."""
        return self._cursor.check.hands if self._cursor.check else 0

    @property
    def entropy_counted(self) -> bool:
        """Whether this player's own entropy is known to go into the shuffles. A replacement's does not."""
        return self._cursor.check is not None and self._cursor.check.entropy_counted


class AsyncWatch(Progress):
    """Each entry once and in order, until the game's final event. Get one from `watch_game` or `play`."""

    def __init__(
        self,
        transport: Transport,
        identity: Identity,
        cursor: Cursor,
        rpc: str,
        views: bool,
        heartbeat: float,
    ) -> None:
        self._transport, self._identity, self._cursor = transport, identity, cursor
        self._rpc, self._views, self._heartbeat = rpc, views, heartbeat
        self._stream = ReconnectingStream(transport, identity.credential, heartbeat, self._start)
        self._unanswered: pb.MakeMoveRequest | None = None
        self._answer: pb.Answer | None = None
        self._fault: CheckFailed | None = None
        self._choose_again = False

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *error: object) -> None:
        await self.close()

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Update:
        update = await self._next()
        if update is None:
            raise StopAsyncIteration
        return update

    async def turns(self) -> AsyncIterator[GameView]:
        """The view whenever this seat is to move, and again after a move that the rules refuse."""
        view = None
        while view := await self._next_turn(view):
            yield view

    async def move(self, move: GivenMove) -> None:
        """Answers the last prompt, and returns once the move is committed. Its entries come as an update.

        If play has moved on since that prompt, the move is refused with STALE_SEQ.
        """
        prompt, listed = self._cursor.prompt, False
        try:
            made = read_move(move, prompt.phase if prompt else WAITING)
            # Seats get ready in any order, so only a refusal tells that this one has, by another route.
            listed = prompt is not None and made == READY and READY in prompt.legal_moves
            request = pb.MakeMoveRequest(
                move=move_to_wire(made),
                request_id=str(uuid4()),
                expected_seq=None if prompt is None or isinstance(made, Resign) else prompt.seq,
                **self._identity.naming,
            )
            self._choose_again = False
            self._cursor.answered = await self._submit(request)
        except (Refused, Malformed) as error:
            self._choose_again = isinstance(error, Malformed) or (error.reason in _RULE_BROKEN and not listed)
            raise

    async def close(self) -> None:
        """Ends the iteration, also one under way elsewhere. The game goes on."""
        await self._stream.close()

    async def _next(self) -> Update | None:
        while (update := self._cursor.give()) is None and not self._done:
            await self._receive()
        return update

    async def _next_turn(self, last: GameView | None) -> GameView | None:
        if last is not None and self._choose_again and self._cursor.answered <= last.prompt.seq:
            self._choose_again = False
            return last
        while (update := await self._next()) is not None:
            if update.prompt is None or not update.prompt.legal_moves:
                continue
            if update.view is not None:
                return update.view
            request = pb.GetGameRequest(at_seq=update.prompt.seq, **self._identity.naming)
            return view_from_wire(
                (await self._transport.call("GetGame", request, self._identity.credential)).view
            )
        return None

    @property
    def _done(self) -> bool:
        return self._cursor.over or self._stream.closed

    async def _submit(self, request: pb.MakeMoveRequest) -> int:
        """The move's last entry."""
        if self._rpc == "Play" and (stream := self._stream.current) and not self._stream.reading:
            self._unanswered, self._answer = request, None
            try:
                stream.send(pb.PlayRequest(move=request))
                deadline = time.monotonic() + self._transport.timeout
                while self._answer is None and not self._done and time.monotonic() < deadline:
                    await self._receive()
            finally:
                self._unanswered = None
            answer: pb.Answer | None = self._answer
            if answer is not None and not answer.HasField("refusal"):
                return answer.seq
            if answer is not None and answer.refusal.reason in _RULE_BROKEN:
                raise refusal_from_wire(answer.refusal)
            # No answer came, or the refusal may be a transient one. A call with the same id settles either.
        response = await self._transport.call("MakeMove", request, self._identity.credential)
        return int(response.events[-1].seq)

    async def _receive(self) -> None:
        """One message. A watch that has failed a check stays failed."""
        if self._fault is not None:
            raise self._fault
        message = await self._stream.read()
        if message is None:
            return
        try:
            self._cursor.take(message)
        except BaseException as error:
            self._fault = error if isinstance(error, CheckFailed) else None
            await self._stream.disconnect()
            raise
        for answer in getattr(message, "answers", ()):
            if self._unanswered is not None and answer.request_id == self._unanswered.request_id:
                self._answer = answer
        if self._cursor.over:
            await self._stream.disconnect()

    def _start(self, connection: Connection, metadata: Metadata) -> Stream:
        start = pb.WatchGameRequest(
            after_seq=self._cursor.received,
            views=self._views,
            heartbeat_millis=round(self._heartbeat * 1000),
            **self._identity.naming,
        )
        stream = connection.open(
            self._rpc, pb.PlayRequest(start=start) if self._rpc == "Play" else start, metadata
        )
        if self._unanswered is not None:
            stream.send(pb.PlayRequest(move=self._unanswered))
        return stream
