"""Moves come first. All other work that a caller can start runs in slices, which share a bounded part of the loop."""

import asyncio
import time
from collections import deque
from collections.abc import Hashable

_WORK_SECONDS = _REST_SECONDS = 0.005
_LONGEST_REST_SECONDS = 0.045
"""So slices get half of an idle loop, and a tenth of a busy one."""

LIVE_ENTRIES = 32
"""Work on so few entries is part of play, and waits for no turn."""


class Scheduler:
    """Owners take turns, so a crowd at one game counts as one."""

    def __init__(self) -> None:
        self._waiting: dict[Hashable, deque[asyncio.Future[None]]] = {}
        self._until: float | None = None

    async def wait_for_slice(self, owner: Hashable) -> None:
        """Returns when the caller may work for a few milliseconds."""
        if self._until is None:
            self._until = self._begin()
        if self._waiting or time.monotonic() >= self._until:
            future = asyncio.get_running_loop().create_future()
            self._waiting.setdefault(owner, deque()).append(future)
            await future

    def _begin(self) -> float:
        until = time.monotonic() + _WORK_SECONDS
        asyncio.get_running_loop().call_soon(self._give_slice, until)
        return until

    def _give_slice(self, until: float) -> None:
        """One in each round of the loop, so that a move never waits behind two."""
        loop, now = asyncio.get_running_loop(), time.monotonic()
        if now < until and self._waiting:
            queue = self._waiting.pop(owner := next(iter(self._waiting)))
            if not (future := queue.popleft()).done():
                future.set_result(None)
            if queue:
                self._waiting[owner] = queue
            loop.call_soon(self._give_slice, until)
        else:
            pause = min(abs(until - now) + _REST_SECONDS, _LONGEST_REST_SECONDS)  # longer after an overrun
            loop.call_later(pause, self._rested, now, now, time.thread_time())

    def _rested(self, began: float, looked: float, cpu: float) -> None:
        now = time.monotonic()
        busy = time.thread_time() - cpu > (now - looked) / 2
        if self._waiting and busy and now - began < _LONGEST_REST_SECONDS:
            asyncio.get_running_loop().call_later(_REST_SECONDS, self._rested, began, now, time.thread_time())
        else:
            self._until = self._begin() if self._waiting else None
