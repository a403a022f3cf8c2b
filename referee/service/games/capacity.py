"""The limit on open games."""

import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from referee.engine.refusals import Refused
from referee.protocol import CallReason
from referee.service.runtime.runtime import Runtime

_RECOUNT_SECONDS = 5


class Capacity:
    def __init__(self, runtime: Runtime, most: int) -> None:
        self._runtime, self._most = runtime, most
        self._open_games, self._counted_at = 0, float("-inf")
        self._started = self._under_way = 0  # creates that a count may have missed
        self._counted_after: object = None

    @asynccontextmanager
    async def room(self) -> AsyncIterator[Refused | None]:
        """Held while a game is created. It gives the refusal if there is no room, which a repeat ignores."""
        most = self._most
        await self._recount(most)
        if self._open_games >= most:
            yield Refused(CallReason.TOO_MANY_GAMES, f"This referee has its limit of {most} open games.")
            return
        self._open_games += 1
        self._started += 1
        self._under_way += 1
        try:
            yield None
        finally:
            self._under_way -= 1

    async def _recount(self, most: int) -> None:
        """Counting is not free, so between counts every create is taken to add a game."""
        runtime, started, under_way = self._runtime, self._started, self._under_way
        news = started, under_way, runtime.counts["games_ended"]
        # A full server is asked again and again. Its count can only be too high if something has happened here.
        doubted = self._open_games >= most and news != self._counted_after
        if doubted or time.monotonic() - self._counted_at > _RECOUNT_SECONDS:
            with runtime.guard:
                counted = await runtime.store.count_open()
            self._open_games = counted + under_way + self._started - started
            self._counted_at, self._counted_after = time.monotonic(), news
