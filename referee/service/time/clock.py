"""The referee's clock: the store's time, plus an offset that keeps it from going back.

Log entries, alarms and deadlines are all in this time, in milliseconds since 1970. The offset is 0 until the
store's clock steps back. It is kept in one of the store's settings, so all nodes share it and a restart finds it.
"""

import re
import time
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from referee.service.runtime.settings import get_setting
from referee.store import Pulse, Store

_EPOCH, _MILLI = datetime.fromtimestamp(0, UTC), timedelta(milliseconds=1)
_SETTING = "clock"
_SKEW_MILLIS = 1000
"""Nodes read the store's clock at different moments, so their times may differ by this much."""
_STEP_SECONDS = 0.25
"""A smaller change of the store's clock is drift."""
_ALONE_MILLIS = 10_000
"""With no pulse for so long, no other node is running."""


def millis(moment: datetime) -> int:
    return (moment - _EPOCH) // _MILLI


def moment(millis: int) -> datetime:
    return _EPOCH + millis * _MILLI


class Reading(NamedTuple):
    pulse: Pulse
    """In the referee's time."""
    step: float
    """The seconds by which the store's clock has stepped since the last reading."""
    offset_change: int


class _Saved(NamedTuple):
    offset: int = 0
    latest: int = 0
    """The referee's time when this was saved. It shows a step back that came while every node was down."""

    @classmethod
    def parse(cls, text: str | None) -> "_Saved":
        found = re.fullmatch(r"([0-9]{1,14}) ([0-9]{1,14})", text or "")
        return cls(int(found[1]), int(found[2])) if found else cls()

    def __str__(self) -> str:
        return f"{self.offset} {self.latest}"


class Clock:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._base = time.time() - time.monotonic()
        """Added to the monotonic clock, it gives the store's time between pulses."""
        self.offset = 0
        self._latest = 0
        """The latest time that this node has seen, in a log or in the setting."""
        self._setting: str | None = None
        self._saved_offset = 0

    def now(self) -> int:
        return int(1000 * (time.monotonic() + self._base)) + self.offset

    def store_time(self) -> datetime:
        return datetime.fromtimestamp(time.monotonic() + self._base, UTC)

    def without_offset(self, millis: int) -> int:
        return millis - self.offset

    def in_store_time(self, millis: int) -> datetime:
        """For callers, who compare a time with their own clocks."""
        return moment(self.without_offset(millis))

    def observe(self, millis: int) -> None:
        """Notes the time of a log entry. If the clock is behind that, the next reading moves it on."""
        if millis > self._latest:
            self._latest = millis

    async def load(self) -> None:
        """A node that starts alone drops as much of the offset as no open game needs."""
        pulse = await self._store.pulse(_ALONE_MILLIS)
        self._setting = await get_setting(self._store, _SETTING)
        saved = _Saved.parse(self._setting)
        if self._store.shared and pulse.recovered != pulse.now:
            self.offset, self._latest = saved
        elif saved.latest > pulse.now and await self._store.count_open():
            self._latest = saved.latest

    async def read(self, gap: int) -> Reading:
        """Calls `Store.pulse`, and sets the clock by it. No new time is used before it is saved."""
        while True:
            offset = max(self.offset, self._saved_offset)  # another node may have saved a greater one
            asked = time.monotonic()
            pulse = await self._store.pulse(gap)
            # The store read its clock somewhere between question and answer, so a slow answer proves no step.
            least, most = pulse.now / 1000 - time.monotonic(), (pulse.now + 1) / 1000 - asked
            base = min(max(self._base, least + 1e-5), most)
            if self._latest > 1000 * (time.monotonic() + base) + offset + _SKEW_MILLIS:
                offset = self._latest - pulse.now
            wanted = _Saved(offset, pulse.now + offset)
            saved = await self._save(wanted)
            if saved.offset == offset and abs(saved.latest - wanted.latest) <= _SKEW_MILLIS:
                break
        step = round(base - self._base, 3) if abs(base - self._base) > _STEP_SECONDS else 0
        reading = Reading(Pulse(pulse.now + offset, pulse.recovered + offset), step, offset - self.offset)
        self._base, self.offset = base, offset
        return reading

    async def _save(self, wanted: _Saved) -> _Saved:
        """Gives what the store then has, which is another node's if that one saved first."""
        self._setting = await self._store.swap(_SETTING, self._setting, str(wanted))
        saved = _Saved.parse(self._setting)
        self._saved_offset = saved.offset
        self.observe(saved.latest)
        return saved
