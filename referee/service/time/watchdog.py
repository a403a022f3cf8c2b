"""Noticing that this node was too busy to hear a move."""

import asyncio
import time

_STALL_SECONDS = 0.5
"""An outage gives every seat on turn a whole new allowance, so a shorter hitch must not be one."""
_SAMPLE_SECONDS, _WINDOW_SECONDS = 0.05, 1


class Watchdog:
    def __init__(self) -> None:
        self.reset()

    @property
    def stalled(self) -> bool:
        """Whether the loop has stood still or had no rest. Calls queue where it cannot see them, so both count."""
        return self._stalled or self._lost + self._lateness() >= _STALL_SECONDS

    def reset(self) -> None:
        self._stalled = False
        self._begin_window()

    def note_wait(self, seconds: float) -> None:
        self._stalled |= seconds > _STALL_SECONDS

    async def run(self) -> None:
        self.reset()
        while True:
            await asyncio.sleep(_SAMPLE_SECONDS)
            self._sample()

    def _begin_window(self) -> None:
        self._began = self._sampled = time.monotonic()
        self._cpu, self._lost = (time.thread_time(), time.process_time()), 0.0

    def _lateness(self) -> float:
        late = time.monotonic() - self._sampled - _SAMPLE_SECONDS
        return late if late > _SAMPLE_SECONDS else 0

    def _sample(self) -> None:
        self._lost += self._lateness()
        self._sampled = time.monotonic()
        if self._lost >= _STALL_SECONDS:
            self._stalled = True
            self._begin_window()
        elif (seconds := self._sampled - self._began) >= _WINDOW_SECONDS:
            # The transport's threads take their part of the interpreter, so the loop's alone never has it all.
            loop, process = time.thread_time() - self._cpu[0], time.process_time() - self._cpu[1]
            self._stalled |= loop > 0.7 * seconds and process > 0.95 * seconds
            self._begin_window()
