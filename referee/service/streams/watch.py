"""One viewer's stream: a cursor to read with `async for`, and for a seat to move on."""

from __future__ import annotations

from referee.engine.refusals import Refused
from referee.protocol import Answer, Update
from referee.protocol.setup import GivenMove
from referee.service.access.callers import Caller
from referee.service.streams.answers import answer_to, refused
from referee.service.streams.backpressure import Backpressure
from referee.service.streams.cursor import Cursor
from referee.service.streams.streams import Streams
from referee.service.streams.wakeup import Wakeup

_MOST_UNREAD_ANSWERS = 16
"""A caller that does not read is not listened to."""


class Watch:
    """`async with` it, then `async for` its updates. The first comes at once, and the last ends the game."""

    def __init__(
        self,
        streams: Streams,
        caller: Caller,
        after: int,
        views: bool,
        heartbeat: float | None,
    ) -> None:
        self._streams, self._entered = streams, False
        self._wakeup = Wakeup(heartbeat)
        self._cursor = Cursor(streams, caller, after, views, self._wakeup.notify)
        self._answers: list[Answer] = []
        self._backpressure = Backpressure()

    async def __aenter__(self) -> Watch:
        await self._cursor.open()
        self._entered = True
        self._backpressure.note()
        self._streams.heartbeats.keep(self._wakeup)
        return self

    async def __aexit__(self, *error: object) -> None:
        self._wakeup.interval = None
        self._cursor.close()
        self._wakeup.notify()  # another task may be reading it, or moving on it
        self._backpressure.note()

    def __aiter__(self) -> Watch:
        return self

    async def __anext__(self) -> Update:
        cursor = self._cursor
        if not self._entered:
            raise RuntimeError("Enter the watch with `async with` before reading it.")
        if not (cursor.due or cursor.done):
            await self._wakeup.wait()
        if (cursor.caller.seat is None or cursor.behind) and not cursor.done:  # spectators may be a crowd
            await self._streams.runtime.scheduler.wait_for_slice(cursor.caller)
        if cursor.done:
            raise StopAsyncIteration
        update = cursor.take()
        if self._answers and update.prompt is not None:
            update = Update(update.entries, update.receipts, update.prompt, update.view, self._answers)
            self._answers = []
            self._backpressure.note()
        return update

    def words(self, update: Update) -> list[str]:
        """A sentence for each entry of an update that this watch has given."""
        return self._cursor.words(update.entries)

    async def make_move(
        self, move: GivenMove, *, request_id: str = "", expected_seq: int | None = None
    ) -> None:
        """The answer, also a refusal, is in the `answers` of the update that has the move's entries, or a later one."""
        await self._answer(
            await answer_to(self._streams.games, self._cursor.caller, move, request_id, expected_seq, "Play")
        )

    async def refuse(self, request_id: str, refusal: Refused) -> None:
        """Answers, in its turn, a move that did not get as far as `make_move`."""
        await self._answer(refused(request_id, refusal))

    async def _answer(self, answer: Answer) -> None:
        self._answers.append(answer)
        self._cursor.wake()
        if len(self._answers) >= _MOST_UNREAD_ANSWERS and not (
            self._cursor.done or self._backpressure.is_calling
        ):
            await self._backpressure.next_read()

    def end(self, why: Refused) -> None:
        """Its reader gets this raised."""
        self._cursor.end(why)
