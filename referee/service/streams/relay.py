"""Any number of cursors on one stream, with their moves and the games that have ended."""

from __future__ import annotations

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Coroutine
from functools import partial
from itertools import islice

from referee.engine.notation import parse_seat
from referee.engine.refusals import Refused
from referee.engine.seats import Seat
from referee.faults import refusal_for
from referee.protocol import Addressed, Answer, CallReason, GameSummary, Relayed, Update
from referee.protocol.arguments import expect_numbers
from referee.protocol.setup import GivenMove
from referee.protocol.tokens import Role
from referee.service.access.callers import Caller, an_id
from referee.service.admin.results import Results
from referee.service.runtime.store_guard import shutting_down
from referee.service.streams.answers import answer_to, refused
from referee.service.streams.backpressure import Backpressure
from referee.service.streams.cursor import Cursor
from referee.service.streams.streams import Streams
from referee.service.streams.wakeup import Wakeup

Viewer = tuple[str, Seat | None]
Job = Callable[[], Awaitable[None]]

_MOST_UPDATES = 256
"""Of live play, in one batch."""
_CATCHING_UP_ENTRIES = 256
"""In one batch. An update counts as a few more."""
_MOST_UNREAD = 4096
"""Moves under way, and answers and endings not yet read. Past that, the caller is not listened to."""
_MOST_WAITING_IN_A_GAME = 64
_NOTHING = Update((), (), None, None)


class Relay:
    """`async with` it, then `async for` its batches. The first comes at once, and an empty one is a heartbeat.

    Its methods return before their work is done. Each game's is done in order, and holds up no other game's.
    """

    def __init__(self, streams: Streams, results: Results, heartbeat: float | None) -> None:
        self._streams, self._runtime, self._results = streams, streams.runtime, results
        self._wakeup, self._backpressure = Wakeup(heartbeat), Backpressure()
        self._cursors: dict[Viewer, Cursor] = {}
        self._jobs: dict[str, deque[Job]] = {}
        self._tasks: dict[object, asyncio.Task[None]] = {}
        # Who has news. Those catching up wait for a slice; so do new ones, which may come by the thousand.
        self._live: dict[Viewer, None] = {}
        self._behind: dict[Viewer, None] = {}
        self._answers: dict[Viewer, list[Answer]] = {}
        self._endings: list[Addressed] = []
        self._finished: list[GameSummary] = []
        self._unread = self._orders = 0
        self._open, self._has_slice, self._due = False, False, True
        self._ended: Refused | None = None

    async def __aenter__(self) -> Relay:
        if self._runtime.stopping:
            raise shutting_down()
        self._open = True
        self._backpressure.note()
        self._streams.relays.add(self.end)
        self._streams.heartbeats.keep(self._wakeup)
        return self

    async def __aexit__(self, *error: object) -> None:
        self._open, self._wakeup.interval = False, None
        self._streams.relays.discard(self.end)
        for task in self._tasks.values():
            task.cancel()
        while self._cursors:
            self._cursors.popitem()[1].close()
        self._wakeup.notify()
        self._backpressure.note()

    def end(self, why: Refused) -> None:
        """Its reader gets this raised."""
        self._ended = Refused(why.reason, why.message)
        self._wake()

    async def subscribe(
        self, game_id: str, seat: str | None = None, *, after: int = 0, views: bool = False
    ) -> None:
        """A seat of a hosted game, or with no seat any game as a spectator sees it. Again, it moves the cursor."""
        expect_numbers(after=after)
        await self._order(game_id, partial(self._subscribe, _viewer(game_id, seat), after, views))

    async def drop(self, game_id: str, seat: str | None = None) -> None:
        viewer = _viewer(game_id, seat)

        async def drop() -> None:
            self._close(viewer)

        await self._order(game_id, drop)

    async def make_move(
        self,
        game_id: str,
        seat: str,
        move: GivenMove,
        *,
        request_id: str = "",
        expected_seq: int | None = None,
    ) -> None:
        """The answer, also a refusal, is in an update for that seat, and never before the move's entries."""
        viewer = an_id(game_id), seat if type(seat) is Seat else parse_seat(seat)
        if self._unread >= _MOST_UNREAD or not self._open:
            await self._room()
        self._unread += 1
        if len(self._jobs.get(game_id, ())) < _MOST_WAITING_IN_A_GAME:
            self._queue(game_id, partial(self._move, viewer, move, request_id, expected_seq))
        else:  # a game that is slow to load must not use up the room of the others
            crowded = Refused(
                CallReason.RATE_LIMITED, "Too many moves wait for this game. Repeat this one shortly."
            )
            self._answer(viewer, refused(request_id, crowded))

    async def refuse(self, game_id: str, seat: str | None, request_id: str, refusal: Refused) -> None:
        """Answers, in its turn, a move that did not get as far as `make_move`."""
        viewer = _viewer(game_id, seat)

        async def refuse() -> None:
            self._answer(viewer, refused(request_id, refusal))

        await self._room()
        self._unread += 1
        self._queue(game_id, refuse)

    async def follow_finished_games(self) -> None:
        """From now on, each ended game that is not acknowledged comes once."""
        await self._room()
        self._start("finished", self._follow_finished_games)

    async def _order(self, game_id: str, job: Job) -> None:
        """Orders other than moves may come by the thousand, so they are taken in slices."""
        await self._room()
        self._queue(game_id, job)
        self._orders += 1
        if not self._orders % 64:
            await self._runtime.scheduler.wait_for_slice(self)

    async def _room(self) -> None:
        while self._open and self._unread >= _MOST_UNREAD and not self._backpressure.is_calling:
            await self._backpressure.next_read()
        if not self._open:
            raise RuntimeError("Use a relay inside its `async with`.")

    def _start(self, name: object, work: Callable[[], Coroutine[None, None, None]]) -> None:
        if name not in self._tasks:
            self._tasks[name] = asyncio.create_task(work())

    def _queue(self, game_id: str, job: Job) -> None:
        if game_id not in self._jobs:
            jobs = self._jobs[game_id] = deque()
            self._start(("game", game_id), partial(self._work, game_id, jobs))
        self._jobs[game_id].append(job)

    async def _work(self, game_id: str, jobs: deque[Job]) -> None:
        while jobs:
            await jobs.popleft()()
        del self._jobs[game_id], self._tasks["game", game_id]

    async def _subscribe(self, viewer: Viewer, after: int, views: bool) -> None:
        game_id, seat = viewer
        answers = self._answers.pop(viewer, ())  # or they would go out meanwhile, ahead of their entries
        self._close(viewer)
        caller = Caller(Role.SEAT if seat else Role.SPECTATOR, game_id, seat)
        cursor = Cursor(self._streams, caller, after, views, self._on_news)
        try:
            await cursor.open()
        except Exception as error:
            self._end_one(viewer, error)
        else:
            self._cursors[viewer] = cursor
            self._fall_behind(viewer)
        for answer in answers:
            self._answer(viewer, answer)

    async def _move(self, viewer: Viewer, move: GivenMove, request_id: str, expected_seq: int | None) -> None:
        cursor = self._cursors.get(viewer)
        caller = cursor.caller if cursor else Caller(Role.SEAT, *viewer)
        self._answer(
            viewer, await answer_to(self._streams.games, caller, move, request_id, expected_seq, "Relay")
        )

    def _answer(self, viewer: Viewer, answer: Answer) -> None:
        self._answers.setdefault(viewer, []).append(answer)
        if (cursor := self._cursors.get(viewer)) is not None:
            cursor.wake()
        else:
            self._live[viewer] = None
            self._wake()

    def _close(self, viewer: Viewer) -> None:
        if (cursor := self._cursors.pop(viewer, None)) is not None:
            cursor.close()
        self._behind.pop(viewer, None)
        if viewer in self._answers:
            self._live[viewer] = None
            self._wake()

    def _end_one(self, viewer: Viewer, error: Exception) -> None:
        self._close(viewer)
        self._endings.append(Addressed(*viewer, _NOTHING, refusal_for(error, "Relay")))
        self._unread += 1
        self._wake()

    def _on_news(self, cursor: Cursor) -> None:
        self._live[cursor.caller.game_id, cursor.caller.seat] = None
        self._wake()

    def _wake(self) -> None:
        if not self._due:
            self._due = True
            self._wakeup.notify()

    def _fall_behind(self, viewer: Viewer) -> None:
        self._behind[viewer] = None
        self._start("slice", self._get_slice)

    async def _get_slice(self) -> None:
        await self._runtime.scheduler.wait_for_slice(self)
        del self._tasks["slice"]
        self._has_slice = True
        self._wake()

    async def _follow_finished_games(self) -> None:
        async for games in self._results.each_once():
            self._finished = games
            while self._finished:
                self._wake()
                await self._backpressure.next_read()

    def __aiter__(self) -> Relay:
        return self

    async def __anext__(self) -> Relayed:
        if self._open and not self._due:
            await self._wakeup.wait()
        if not self._open:
            raise StopAsyncIteration
        if self._ended is not None:
            raise self._ended
        taken, self._endings = self._endings, []
        self._unread -= len(taken)
        for viewer in list(islice(self._live, _MOST_UPDATES)):
            del self._live[viewer]
            cursor = self._cursors.get(viewer)
            if cursor is not None and (cursor.behind or viewer in self._behind):
                self._fall_behind(viewer)
            elif cursor is not None or viewer in self._answers:
                self._take(viewer, taken)
        if self._has_slice:
            self._catch_up(taken)
        finished, self._finished = self._finished, []
        self._due = bool(self._live or self._endings)
        self._backpressure.note()
        return Relayed(taken, finished)

    def _catch_up(self, taken: list[Addressed]) -> None:
        self._has_slice, room = False, _CATCHING_UP_ENTRIES
        for viewer in list(islice(self._behind, _CATCHING_UP_ENTRIES)):
            if room > 0:
                del self._behind[viewer]
                room -= 4 + self._take(viewer, taken)
        if self._behind:
            self._start("slice", self._get_slice)

    def _take(self, viewer: Viewer, taken: list[Addressed]) -> int:
        """Says how many entries it took."""
        cursor, update = self._cursors.get(viewer), _NOTHING
        if cursor is not None:
            try:
                update = cursor.take()
            except Exception as error:
                self._end_one(viewer, error)
                return 0
        if viewer in self._answers and (cursor is None or update.prompt is not None):
            answers = self._answers.pop(viewer)
            self._unread -= len(answers)
            update = Update(update.entries, update.receipts, update.prompt, update.view, answers)
        taken.append(Addressed(viewer[0], viewer[1], update))
        if cursor is not None and cursor.done:
            self._close(viewer)
        elif cursor is not None and cursor.due:
            self._fall_behind(viewer)
        return len(update.entries)


def _viewer(game_id: str, seat: str | None) -> Viewer:
    return an_id(game_id), None if seat is None else parse_seat(seat)
