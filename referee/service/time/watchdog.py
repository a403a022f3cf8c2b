"""Noticing that this node was too busy to hear a move. The ticker counts that as an outage."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager

STALL_SECONDS = 0.5
"""An outage gives every seat on turn a whole new allowance, so a shorter hitch must not be one."""
_LOOK_SECONDS, _WINDOW_SECONDS = 0.05, 1


class Watchdog:
    def __init__(self) -> None:
        self.stalled = False
        self._telling = False
        self._begin_window()

    def _begin_window(self) -> None:
        self._began = self._looked = time.monotonic()
        self._cpu, self._lost = (time.thread_time(), time.process_time()), 0.0

    async def keep_looking(self) -> None:
        self._begin_window()
        while True:
            await asyncio.sleep(_LOOK_SECONDS)
            self.look()

    def look(self) -> bool:
        """Whether the loop has stood still or had no rest. Calls queue where it cannot see them, so both count."""
        now = time.monotonic()
        late, self._looked = now - self._looked - _LOOK_SECONDS, now
        if late > _LOOK_SECONDS:
            self._lost += late
        if self._lost >= STALL_SECONDS:
            self.stalled = True
            self._begin_window()
        elif (seconds := now - self._began) >= _WINDOW_SECONDS:
            # The transport's threads take their part of the interpreter, so the loop's alone never has it all.
            loop, process = time.thread_time() - self._cpu[0], time.process_time() - self._cpu[1]
            self.stalled |= loop > 0.7 * seconds and process > 0.95 * seconds
            self._begin_window()
        return self.stalled or self._telling

    @contextmanager
    def telling(self) -> Iterator[None]:
        """While the store is told of an outage. A stall meanwhile is a new one."""
        self.stalled, self._telling = False, True
        try:
            yield
        finally:
            self._telling = False
