"""The ticker: at each tick it notes a pulse in the store, and then runs the referee's periodic work."""

import asyncio
import time
from collections.abc import Awaitable, Callable

from referee.engine.refusals import Refused
from referee.faults import log_fault
from referee.service.runtime.tasks import BackgroundTasks
from referee.service.time.outages import Outages
from referee.store import Pulse

_STALLED_SECONDS = 10
"""A store that leaves a pulse unanswered for this long is not healthy, though it has not failed."""
_QUARANTINE_TICKS = 1200


class Ticker:
    def __init__(
        self,
        tasks: BackgroundTasks,
        outages: Outages,
        tick: float,
        *,
        on_tick: Callable[[Pulse], Awaitable[None]],
        on_cut_off: Callable[[], None],
    ) -> None:
        self._tasks, self._outages, self._tick = tasks, outages, tick
        self._on_tick, self._on_cut_off = on_tick, on_cut_off
        self._ticked_at, self._failed = time.monotonic(), False

    @property
    def healthy(self) -> bool:
        on_time = time.monotonic() - self._ticked_at < self._tick + _STALLED_SECONDS
        return on_time and self._outages.store_is_well and not self._failed

    async def start(self) -> None:
        await self._outages.start()
        self._ticked_at = time.monotonic()
        self._tasks.start("ticks", "", self._run)

    async def _run(self) -> None:
        while True:
            for _ in range(_QUARANTINE_TICKS):
                await asyncio.sleep(self._tick)
                await self._tick_once()
            self._tasks.quarantined.clear()  # the operator may have fixed them

    async def _tick_once(self) -> None:
        try:
            await self._on_tick(await self._outages.pulse())
        except Exception as error:
            self._failed = True
            if not isinstance(error, Refused):
                log_fault("the referee's own work failed: ticks", error)
            if self._outages.is_cut_off(self._ticked_at):
                self._on_cut_off()
        else:
            self._ticked_at, self._failed = time.monotonic(), False
