"""A viewer's place in a game's log. It has no queue, task or timer, so anything may drain any number of them."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress

from referee.engine.refusals import Refused
from referee.engine.state import OVER
from referee.log.entries import Entry
from referee.protocol import Update
from referee.service.access.callers import Caller
from referee.service.access.limits import check_streams
from referee.service.games import commands
from referee.service.games.cache import LiveGame
from referee.service.games.history import History
from referee.service.runtime.scheduler import LIVE_ENTRIES
from referee.service.runtime.store_guard import shutting_down
from referee.service.streams.presence import seat_key
from referee.service.streams.streams import Streams
from referee.service.streams.words import event_words

_NEWS_SECONDS = 3
_MOST_ENTRIES = 256
"""In one update, so that catching up on a long game takes little memory and holds up nobody."""


class Cursor:
    """`on_news` is called when it becomes `due`."""

    __slots__ = (
        "_after",
        "_ended",
        "_game",
        "_on_news",
        "_seat_key",
        "_streams",
        "_views",
        "caller",
        "done",
        "due",
    )

    _game: LiveGame

    def __init__(
        self,
        streams: Streams,
        caller: Caller,
        after: int,
        views: bool,
        on_news: Callable[[Cursor], None],
    ) -> None:
        self._streams, self.caller, self._on_news = streams, caller, on_news
        self._after, self._views = after, views
        self.due, self.done, self._seat_key = True, False, ""
        self._ended: Refused | None = None

    async def open(self) -> None:
        games, runtime = self._streams.games, self._streams.runtime
        game = self._game = games.cache.hold(self.caller.game_id)
        try:
            history = await games.confirm(game)
            history.admit(self.caller)
            history.check_cursor(self._after)
            if self._returns(history):
                history, _ = await games.command(game.id, commands.reconnect(self.caller))
            if runtime.stopping:
                raise shutting_down()
            # So that a platform's stream also ends with its player's tenure.
            self.caller = history.bearer(self.caller.role, self.caller.seat)
            check_streams(games.limits, self.caller.role, game.streams.get(self.caller, 0))
        except BaseException:
            games.cache.release(game)
            raise
        game.cursors[self] = None
        game.streams[self.caller] = game.streams.get(self.caller, 0) + 1
        runtime.counts["streams"] += 1
        if self.caller.seat:
            self._seat_key = seat_key(history, self.caller.seat)
            if self._was_gone(history) and runtime.store.shared:
                runtime.tasks.start(f"return of {self.caller.seat}", game.id, self._undo_a_late_cover)
            self._streams.presence.connect(self._seat_key)
            self._streams.announce(game)

    def _was_gone(self, history: History) -> bool:
        seat = self.caller.seat
        return seat is not None and self._streams.presence.is_gone(seat_key(history, seat))

    def _returns(self, history: History) -> bool:
        """One whom the clock sent away has to have been gone, since a staller's tab reconnects too."""
        away = history.table.sent_away.get(self.caller.seat) if self.caller.seat else None
        return away is not None and (away.by_seat is not None or self._was_gone(history))

    async def _undo_a_late_cover(self) -> None:
        """Another node lists the seat as offline for a moment longer, and a player there may act on that."""
        await asyncio.sleep(_NEWS_SECONDS)
        if not self.done:
            with suppress(Refused):  # the seat has been replaced, or the store is down
                await self._streams.games.command(self.caller.game_id, commands.reconnect(self.caller))

    def close(self) -> None:
        if self._seat_key:
            self._streams.presence.disconnect(self._seat_key, self._game.history)
        self.done = True
        del self._game.cursors[self]
        self._game.streams[self.caller] -= 1
        self._streams.runtime.counts["streams"] -= 1
        self._streams.games.cache.release(self._game)

    def wake(self) -> None:
        if not self.due:
            self.due = True
            self._on_news(self)

    def end(self, why: Refused) -> None:
        self._ended = Refused(why.reason, why.message)  # a copy: an exception gathers its tracebacks
        self.wake()

    @property
    def behind(self) -> bool:
        """Whether its next update is catching up, and so work for a slice."""
        return len(self._game.history.entries) - self._after > LIVE_ENTRIES

    def take(self) -> Update:
        """The next update, or if none is due a heartbeat. Raises `Refused` once the cursor has been ended."""
        if self._ended is not None:
            raise self._ended
        history = self._game.history
        history.admit(self.caller)
        head = len(history.entries)
        after, until = self._after, min(head, self._after + _MOST_ENTRIES)
        view = self._views and until == head and self.due
        self._after, self.due = until, until < head
        self.done = until == head and history.table.game.phase is OVER
        return self._streams.updates.update(history, self.caller.seat, after, until, view)

    def words(self, entries: Sequence[Entry]) -> list[str]:
        return event_words(self._game.history, self.caller.seat, entries)
