"""Where the reader of some cursors sleeps, until there is news or a heartbeat is due."""

import asyncio
import time

from referee.engine.refusals import Malformed


class Wakeup:
    __slots__ = ("_sleeper", "heard_at", "interval")

    def __init__(self, interval: float | None) -> None:
        if interval is not None and not (isinstance(interval, int | float) and interval > 0):
            raise Malformed("A heartbeat needs a number of seconds above zero.")
        self.interval, self.heard_at = interval, time.monotonic()
        self._sleeper: asyncio.Future[None] | None = None

    def wait(self) -> asyncio.Future[None]:
        self.heard_at = time.monotonic()
        self._sleeper = asyncio.get_running_loop().create_future()
        return self._sleeper

    def notify(self, _cause: object = None) -> None:
        if self._sleeper is not None and not self._sleeper.done():
            self._sleeper.set_result(None)


class Heartbeats:
    """Wakeups that are due at about the same time share a timer, and a message costs none."""

    def __init__(self) -> None:
        self._slots: dict[float, list[Wakeup]] = {}

    def keep(self, wakeup: Wakeup) -> None:
        """Wakes it after each silence, until its interval is None."""
        if wakeup.interval is None:
            return
        now, grain = time.monotonic(), wakeup.interval / 16
        if now - wakeup.heard_at >= wakeup.interval - 2 * grain:
            wakeup.heard_at = now
            wakeup.notify()
        slot = (wakeup.heard_at + wakeup.interval) // grain * grain
        if slot not in self._slots:
            asyncio.get_running_loop().call_later(slot - now, self._beat, slot)
        self._slots.setdefault(slot, []).append(wakeup)

    def _beat(self, slot: float) -> None:
        for wakeup in self._slots.pop(slot):
            self.keep(wakeup)
