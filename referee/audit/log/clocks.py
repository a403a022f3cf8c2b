"""LOG-9, LOG-10. Whether the clocks were kept: no timeout, charge or call comes before its time.

An outage only ever gives a player more time, so what comes late proves nothing.
"""

from datetime import timedelta

from referee.engine.events import Dealt
from referee.log.entries import Entry
from referee.log.events import BankSpent, LastHandCalled, PlayerAway, TimedOut
from referee.log.order import awaited, is_overdue, may_call_last_hand, time_is_up
from referee.log.table import Table
from referee.log.turn_timer import TurnTimer

_MILLI = timedelta(milliseconds=1)


class ClockJudge:
    """Times are in milliseconds since the first entry."""

    def __init__(self, first: Entry) -> None:
        self._created, self._turn = first.time, TurnTimer(0)
        self._first_deal: int | None = None

    def take(self, table: Table, entry: Entry) -> None:
        self._turn.take(table, entry.event, self._time(entry))
        if self._first_deal is None and isinstance(entry.event, Dealt):
            self._first_deal = self._time(entry)

    def _time(self, entry: Entry) -> int:
        return (entry.time - self._created) // _MILLI

    def _waited(self, entry: Entry) -> int:
        return self._time(entry) - self._turn.start

    def fault(self, table: Table, entry: Entry) -> tuple[str, str] | None:
        """The rule that the entry breaks at this time, and how. `table` is the one before it."""
        match entry.event:
            case TimedOut() as timeout:
                rule, fault = "LOG-7", _false_timeout(table, timeout, self._waited(entry))
            case BankSpent() as spent:
                rule, fault = "LOG-9", _false_charge(table, spent, self._waited(entry))
            case PlayerAway() as away if table.is_vacant(away.seat):
                rule, fault = "LOG-8", _false_vacancy(table, away, self._waited(entry))
            case LastHandCalled() as call:
                rule, fault = "LOG-10", self._false_call(table, call, entry)
            case Dealt() if self._first_deal is not None and time_is_up(
                table, self._time(entry) - self._first_deal
            ):
                rule, fault = "LOG-10", "A hand is dealt after the time limit, but no last hand was called."
            case _:
                return None
        return (rule, fault) if fault else None

    def _false_call(self, table: Table, call: LastHandCalled, entry: Entry) -> str | None:
        if self._first_deal is None or not may_call_last_hand(table):
            return "The last hand is called once, after the first deal."
        played, limit = self._time(entry) - self._first_deal, table.opening.time_limit_millis
        if call.by_host or time_is_up(table, played):
            return None
        return f"Time is called after {played:,} ms " + (
            f"of {limit:,} ms." if limit else "in a game with no limit."
        )


def _false_timeout(table: Table, timeout: TimedOut, waited: int) -> str | None:
    seat = timeout.seat
    if table.opening.clock is None:
        return f"{seat.word} is timed out in a game with no clock."
    if seat not in awaited(table):
        return f"{seat.word} is timed out, but the table was not waiting for that seat."
    if not table.clock_runs_for(table.game.turn):
        return f"{seat.word} is timed out, but no clock runs on an empty seat."
    if table.opening.no_stalling and table.is_bot(seat):
        return f"{seat.word} is timed out, but the server's own bot plays that seat."
    if seat in table.away or table.deserted:
        return f"{seat.word} is timed out while {'away' if seat in table.away else 'the table is deserted'}."
    if waited < (allowed := table.time_for(table.game.turn)):
        return f"{seat.word} is timed out after {waited:,} ms of an allowance of {allowed:,} ms."
    return None


def _false_vacancy(table: Table, away: PlayerAway, waited: int) -> str | None:
    if away.by_clock and not table.opening.no_stalling:
        return f"The clock has a bot cover for {away.seat.word} in a game whose terms do not allow it."
    if not is_overdue(table, away.seat, waited):
        return f"A bot covers for {away.seat.word}, but that empty seat had not kept the table waiting for two minutes."
    return None


def _false_charge(table: Table, spent: BankSpent, waited: int) -> str | None:
    clock, seat = table.opening.clock, spent.seat
    if clock is None or seat not in table.banks or seat is not table.game.turn or table.is_bot(seat):
        return f"{seat.word}'s bank is charged, but only a player on turn who has a bank can spend it."
    over = max(waited - clock.millis, 0)
    if not 0 < spent.millis <= min(over, table.banks[seat]):
        return (
            f"{seat.word}'s bank is charged {spent.millis:,} ms, but the turn ran over by {over:,} ms "
            f"and the bank held {table.banks[seat]:,} ms."
        )
    return None
