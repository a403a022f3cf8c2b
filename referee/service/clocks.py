"""Time: the store's clock as this node reads it, turn deadlines, and when a game next needs the referee."""

import time
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

from referee.engine.state import OVER, WAITING
from referee.log.entries import Entry
from referee.log.events import PlayerJoined, SeatReplaced, TableEvent
from referee.log.table import Table
from referee.service.limits import Limits
from referee.store import Alarm, Pulse

_EPOCH, _MILLI = datetime.fromtimestamp(0, UTC), timedelta(milliseconds=1)
_BOT_MILLIS = 1000
"""A bot is moved by the node that put it on turn. After this long any node may."""
IDLE_GRACE_MILLIS = 3_600_000


def millis(moment: datetime) -> int:
    return (moment - _EPOCH) // _MILLI


def moment(millis: int) -> datetime:
    return _EPOCH + millis * _MILLI


class Clock:
    """The store's time, carried forward between pulses, so that all nodes go by one clock."""

    def __init__(self) -> None:
        self._offset = time.time() - time.monotonic()
        self.recovered = 0

    def set(self, pulse: Pulse, asked: float) -> float:
        """Takes in a pulse that was asked for at this monotonic time. Gives the seconds by which the clock stepped."""
        # The store read its clock somewhere between question and answer, so a slow answer proves no step.
        least, most = pulse.now / 1000 - time.monotonic(), (pulse.now + 1) / 1000 - asked
        before, self._offset = self._offset, min(max(self._offset, least + 1e-5), most)
        self.recovered = pulse.recovered
        return self._offset - before

    def now(self) -> datetime:
        return datetime.fromtimestamp(time.monotonic() + self._offset, UTC)


def turn_start(table: Table, entries: Sequence[Entry], seq: int) -> int:
    """When play last moved on, or the seat on turn last changed hands. `table` is that after entry `seq`."""
    for at in range(seq - 1, 0, -1):
        event = entries[at].event
        if not isinstance(event, TableEvent):
            return millis(entries[at].time)
        if isinstance(event, PlayerJoined | SeatReplaced) and event.seat is table.game.turn:
            return millis(entries[at].time)
    return millis(entries[0].time)


def is_on_the_clock(table: Table) -> bool:
    return (
        table.opening.clock is not None and table.game.phase is not WAITING and table.game.phase is not OVER
    )


def bot_is_on_turn(table: Table) -> bool:
    return table.game.turn is not None and table.is_bot(table.game.turn)


def deadline(table: Table, entries: Sequence[Entry], seq: int, recovered: int) -> datetime | None:
    if table.opening.clock is None or not is_on_the_clock(table):
        return None
    return moment(max(turn_start(table, entries, seq), recovered) + table.opening.clock.millis)


def alarm(table: Table, old: Sequence[Entry], new: Sequence[Entry], limits: Limits) -> Alarm | None:
    """For a game whose log is `old` and then `new`."""
    if table.game.phase is OVER:
        return None
    if bot_is_on_turn(table):
        return Alarm(millis(new[-1].time) + _BOT_MILLIS, 0)
    if table.opening.clock is not None and is_on_the_clock(table):
        # Joining the two lists would cost more with every hand, and a new game event settles it alone.
        entries = [*old, *new] if isinstance(new[-1].event, TableEvent) else new[-1:]
        allowance = table.opening.clock.millis
        return Alarm(turn_start(table, entries, len(entries)) + allowance, allowance)
    idle = int(1000 * (limits.unstarted_seconds if table.game.phase is WAITING else limits.idle_seconds))
    return Alarm(millis(new[-1].time) + idle, min(idle, IDLE_GRACE_MILLIS))
