"""Outages: the times in which a player may have been unable to move, and so must not lose time.

This is the one place that decides what is an outage:

- a node's start, or a failed store call;
- four ticks in which no node reached the store;
- a step of the store's clock;
- a busy spell, in which this node stood still, had no rest, or kept a table on the clock waiting.

The store keeps the end of the last one, so that every node knows of it.
"""

import time

from referee.faults import log
from referee.service.runtime.runtime import Runtime
from referee.service.time.clock import Clock, Reading
from referee.service.time.watchdog import Watchdog
from referee.store import Pulse

_SILENT_TICKS = 4
_ANY_GAP = -(2**50)
"""Makes any pulse end an outage, though after a step back the last one lies in the future."""


class Outages:
    def __init__(self, runtime: Runtime, clock: Clock, tick: float) -> None:
        self._runtime, self._clock, self._watchdog = runtime, clock, Watchdog()
        self._silence_millis = int(1000 * tick * _SILENT_TICKS)
        self._failures = 0
        """How many store calls had failed before the last pulse."""
        self._pulsed_at = 0
        self._ending = False
        self.recovered = 0
        """When the last outage ended."""
        self.store_is_well = False
        """Whether no store call failed between the last two pulses. A full disk fails appends and not pulses."""

    @property
    def unrecorded(self) -> bool:
        """Whether this node has had an outage that `recovered` does not show yet."""
        return self._runtime.guard.failures != self._failures or self._watchdog.stalled or self._ending

    @property
    def suspected(self) -> bool:
        """As `unrecorded`, or the next pulse may find one. A move that has waited for its end comes before that."""
        return self.unrecorded or self._clock.now() - self._pulsed_at >= self._silence_millis

    def is_cut_off(self, since: float) -> bool:
        """Whether other nodes may have played on, if this one has been without its store since that monotonic time."""
        return self._runtime.store.shared and 1000 * (time.monotonic() - since) > self._silence_millis

    def note_wait(self, seconds: float) -> None:
        """A table on the clock has waited so long for the referee."""
        self._watchdog.note_wait(seconds)

    async def start(self) -> None:
        """Nobody could move while this node was down."""
        await self._clock.load()
        reading = await self._clock.read(0)
        self._note(reading.pulse)
        if reading.offset_change or reading.pulse.recovered != reading.pulse.now:
            self._log_step(0)
            await self._end_outage()
        self.store_is_well = True
        self._runtime.tasks.start("watchdog", "", self._watchdog.run)

    async def pulse(self) -> Pulse:
        """Tells the store that this node is serving, and of any outage since the last pulse."""
        guard = self._runtime.guard
        failures = guard.failures
        failed = failures != self._failures
        with guard:
            reading = await self._clock.read(0 if failed else self._silence_millis)
            if self._stepped(reading, failed):
                self._log_step(reading.step)
                pulse = await self._end_outage()
            elif self._watchdog.stalled:
                self._runtime.counts["busy_spells"] += 1
                log.warning("too busy to hear moves, which counts as an outage")
                pulse = await self._end_outage()
            else:
                pulse = self._note(reading.pulse)
        self._failures, self.store_is_well = failures, not failed
        if not failed:
            guard.recovered()
        return pulse

    def _stepped(self, reading: Reading, failed: bool) -> bool:
        now, recovered = reading.pulse
        # The store also shows a step that only another node saw: what it last noted then lies in the future.
        return bool(reading.step or reading.offset_change) or recovered > now or (failed and recovered != now)

    def _log_step(self, step: float) -> None:
        fields = {
            "direction": "forward" if step > 0 else "back",
            "seconds": abs(step) or None,
            "offset_seconds": self._clock.offset / 1000,
        }
        log.warning("the clock stepped", extra={"fields": fields})

    async def _end_outage(self) -> Pulse:
        self._watchdog.reset()  # a stall from here on is a new one
        self._ending = True
        try:
            return self._note((await self._clock.read(_ANY_GAP)).pulse)
        finally:
            self._ending = False

    def _note(self, pulse: Pulse) -> Pulse:
        self._pulsed_at, self.recovered = pulse
        return pulse
