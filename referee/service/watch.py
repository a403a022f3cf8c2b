"""Following a game. A watcher is a cursor on the log, so one that never reads costs nothing more."""

from __future__ import annotations

import asyncio

from referee.engine.refusals import Refused
from referee.engine.state import OVER
from referee.protocol import CallReason, Update
from referee.service.access import Caller
from referee.service.games import Games, LiveGame
from referee.service.limits import check_streams
from referee.service.updates import Updates

_MOST_ENTRIES = 256
"""In one update, so that catching up on a long game takes little memory and holds up nobody."""


def shutting_down() -> Refused:
    return Refused(CallReason.SHUTTING_DOWN, "The referee is stopping. Connect again.")


class Watch:
    """`async with` it, then `async for` its updates. The first comes at once, and the last ends the game."""

    _game: LiveGame

    def __init__(
        self, games: Games, updates: Updates, caller: Caller, after: int, views: bool, heartbeat: float | None
    ) -> None:
        self._games, self._updates, self._caller = games, updates, caller
        self._cursor, self._views, self._heartbeat = after, views, heartbeat
        self._loop = asyncio.get_running_loop()
        self._waiter: asyncio.Future[None] | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._sent_at = self._loop.time()
        self._due = True
        self._only_a_beat = self._done = False
        self._ended: Refused | None = None

    async def __aenter__(self) -> Watch:
        game = self._game = self._games.hold(self._caller.game_id)
        try:
            history = await self._games.confirm(game)
            history.admit(self._caller)
            history.check_cursor(self._cursor)
            if self._games.stopping:
                raise shutting_down()
            # So that a platform's stream also ends with its player's tenure.
            self._caller = history.bearer(self._caller.role, self._caller.seat)
            mine = sum(other._caller == self._caller for other in game.watches)
            check_streams(self._games.limits, self._caller.role, mine)
        except BaseException:
            self._games.release(game)
            raise
        game.watches[self] = None
        self._games.counts["streams"] += 1
        if self._heartbeat is not None:
            self._beat(self._heartbeat)
        return self

    async def __aexit__(self, *error: object) -> None:
        if self._timer is not None:
            self._timer.cancel()
        self._done = True
        del self._game.watches[self]
        self._games.counts["streams"] -= 1
        self._games.release(self._game)

    def _beat(self, interval: float) -> None:
        # One timer an interval, not one a message: most messages come long before it is due.
        silence = self._loop.time() - self._sent_at
        if silence > interval - 0.002:
            self._wake(heartbeat=True)
            silence = 0
        self._timer = self._loop.call_later(interval - silence, self._beat, interval)

    def _wake(self, heartbeat: bool = False) -> None:
        """Makes the next update come now, even if it has no entries."""
        self._only_a_beat = heartbeat and (self._only_a_beat or not self._due)
        self._due = True
        if self._waiter is not None and not self._waiter.done():
            self._waiter.set_result(None)

    def _end(self, why: Refused) -> None:
        self._ended = Refused(why.reason, why.message)  # a copy: an exception gathers its tracebacks
        self._wake()

    def __aiter__(self) -> Watch:
        return self

    async def __anext__(self) -> Update:
        if self._done:
            raise StopAsyncIteration
        if not hasattr(self, "_game"):
            raise RuntimeError("Enter the watch with `async with` before reading it.")
        if not self._due:
            self._waiter = self._loop.create_future()
            await self._waiter
        if self._ended is not None:
            raise self._ended
        history = self._game.history
        history.admit(self._caller)
        head = len(history.entries)
        after, until = self._cursor, min(head, self._cursor + _MOST_ENTRIES)
        self._cursor, self._due, self._sent_at = until, until < head, self._loop.time()
        self._done = until == head and history.table.game.phase is OVER
        view = self._views and until == head and not self._only_a_beat
        return self._updates.update(history, self._caller.seat, after, until, view)
