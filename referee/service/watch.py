"""One viewer's stream: a cursor to read with `async for`, and for a seat to move on."""

from __future__ import annotations

from referee.engine.refusals import Refused
from referee.protocol import Answer, Update
from referee.protocol.setup import GivenMove
from referee.service.access import Caller
from referee.service.answers import answer_to, refused
from referee.service.bell import Bell
from referee.service.cursor import Cursor
from referee.service.games import Games
from referee.service.reader import Reader
from referee.service.updates import Updates

_MOST_UNREAD_ANSWERS = 16
"""A caller that does not read is not listened to."""


class Watch:
    """`async with` it, then `async for` its updates. The first comes at once, and the last ends the game."""

    def __init__(
        self, games: Games, updates: Updates, caller: Caller, after: int, views: bool, heartbeat: float | None
    ) -> None:
        self._games, self._updates, self._entered = games, updates, False
        self._bell = Bell(heartbeat)
        self._cursor = Cursor(games, caller, after, views, self._bell.ring)
        self._answers: list[Answer] = []
        self._reader = Reader()

    async def __aenter__(self) -> Watch:
        await self._cursor.open()
        self._entered = True
        self._reader.note()
        self._games.heartbeats.keep(self._bell)
        return self

    async def __aexit__(self, *error: object) -> None:
        self._bell.interval = None
        self._cursor.close()
        self._bell.ring()  # another task may be reading it, or moving on it
        self._reader.note()

    def __aiter__(self) -> Watch:
        return self

    async def __anext__(self) -> Update:
        cursor = self._cursor
        if not self._entered:
            raise RuntimeError("Enter the watch with `async with` before reading it.")
        if not (cursor.due or cursor.done):
            await self._bell.wait()
        if (cursor.caller.seat is None or cursor.behind) and not cursor.done:  # spectators may be a crowd
            await self._games.slices.turn(cursor.caller)
        if cursor.done:
            raise StopAsyncIteration
        update = cursor.take(self._updates)
        if self._answers and update.prompt is not None:
            update = Update(update.entries, update.receipts, update.prompt, update.view, self._answers)
            self._answers = []
            self._reader.note()
        return update

    async def make_move(
        self, move: GivenMove, *, request_id: str = "", expected_seq: int | None = None
    ) -> None:
        """The answer, also a refusal, is in the `answers` of the update that has the move's entries, or a later one."""
        await self._answer(
            await answer_to(self._games, self._cursor.caller, move, request_id, expected_seq, "Play")
        )

    async def refuse(self, request_id: str, refusal: Refused) -> None:
        """Answers, in its turn, a move that did not get as far as `make_move`."""
        await self._answer(refused(request_id, refusal))

    async def _answer(self, answer: Answer) -> None:
        self._answers.append(answer)
        self._cursor.wake()
        if len(self._answers) >= _MOST_UNREAD_ANSWERS and not (self._cursor.done or self._reader.is_calling):
            await self._reader.next_read()

    def end(self, why: Refused) -> None:
        """Its reader gets this raised."""
        self._cursor.end(why)
