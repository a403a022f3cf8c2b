"""When a game next needs the referee: the end of a turn, of a bot's pause, of a time limit or of an idle spell."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Literal

from referee.engine.events import Dealt
from referee.engine.seats import Seat
from referee.engine.state import OVER, WAITING
from referee.log.entries import Entry
from referee.log.events import PlayerBack, PlayerJoined, TableEvent
from referee.log.order import OVERDUE_MILLIS, awaited, is_overdue, may_call_last_hand
from referee.log.table import Table
from referee.log.turn_timer import TurnTimer
from referee.service.access.limits import Limits
from referee.service.time.clock import millis
from referee.store import Alarm

_BOT_MILLIS = 1000
"""A bot is moved by the node that put it on turn. Once it is this late any node may."""
_IDLE_GRACE_MILLIS = 3_600_000

Deadline = tuple[Literal["round", "bot", "turn", "empty seat", "idle"], Alarm]
"""What the game is waiting for, and until when."""


def _since_play(entries: Sequence[Entry], seq: int) -> Sequence[Entry]:
    """From the game's own last event to entry `seq`."""
    at = seq - 1
    while at and isinstance(entries[at].event, TableEvent):
        at -= 1
    return entries[at:seq]


def _timer(table: Table, entries: Sequence[Entry], seq: int) -> TurnTimer:
    """`table` is that after entry `seq`."""
    first, *later = _since_play(entries, seq)
    timer = TurnTimer(millis(first.time))
    for entry in later:
        timer.take(table, entry.event, millis(entry.time))
    return timer


def turn_start(table: Table, entries: Sequence[Entry], seq: int) -> int:
    return _timer(table, entries, seq).start


def late_arrivals(entries: Sequence[Entry]) -> set[Seat]:
    """The seats whose players have sat down or come back since the last event of play."""
    events = (entry.event for entry in _since_play(entries, len(entries)))
    return {event.seat for event in events if isinstance(event, PlayerJoined | PlayerBack)}


def has_a_deadline(table: Table) -> bool:
    game = table.game
    return (
        table.opening.clock is not None
        and game.phase is not WAITING
        and game.phase is not OVER
        and table.clock_runs_for(game.turn)
    )


def overdue(table: Table, entries: Sequence[Entry], recovered: int, now: int) -> tuple[Seat, ...]:
    """LOG-8. The seats for which any player may have a bot cover, because the table has waited so long."""
    waited = now - max(recovered, turn_start(table, entries, len(entries)))
    return tuple(seat for seat in awaited(table) if is_overdue(table, seat, waited))


def is_on_the_clock(table: Table) -> bool:
    return has_a_deadline(table) and not table.deserted


def bot_is_on_turn(table: Table) -> bool:
    """And may move, which it may not at a deserted table."""
    return table.game.turn is not None and table.is_played_by_a_bot(table.game.turn) and not table.deserted


def bot_time(table: Table, entries: Sequence[Entry], pause: int) -> int:
    """When the bot on turn moves. Its pause never outlasts the turn clock."""
    clock = table.opening.clock
    return turn_start(table, entries, len(entries)) + (min(pause, clock.millis) if clock else pause)


def turn_end(table: Table, entries: Sequence[Entry], seq: int, recovered: int) -> int:
    """The deadline after entry `seq`. An outage, which ended at `recovered`, starts the turn again."""
    return max(turn_start(table, entries, seq), recovered) + table.time_for(table.game.turn)


def overrun(table: Table, entries: Sequence[Entry], recovered: int, now: int, *, returning: bool) -> int:
    """LOG-9. What a move now takes from the bank of the seat on turn. `returning` says that it brings the seat back."""
    seat, clock, timer = table.game.turn, table.opening.clock, _timer(table, entries, len(entries))
    assert seat is not None and clock is not None
    if returning:
        timer.take(table, PlayerBack(seat), now)
    elif seat in table.away:  # the player pays for the time until it left, and not for the bot's
        now = min(now, timer.left.get(seat, timer.start))
    return max(0, min(now - max(timer.start, recovered) - clock.millis, table.banks[seat]))


def _round_start(table: Table, entries: Iterable[Entry]) -> int | None:
    """LOG-10. None with no time limit, and before the first deal."""
    if not (table.opening.time_limit_millis and table.game.hand.number):
        return None
    return next((millis(each.time) for each in entries if type(each.event) is Dealt), None)


def round_end(table: Table, entries: Iterable[Entry]) -> int | None:
    start = _round_start(table, entries)
    return None if start is None else start + table.opening.time_limit_millis


def pending_round_end(table: Table, entries: Iterable[Entry]) -> int | None:
    return round_end(table, entries) if may_call_last_hand(table) else None


def time_played(table: Table, entries: Iterable[Entry], now: int) -> int:
    """The milliseconds that a timed round has run. 0 in any other game."""
    start = _round_start(table, entries)
    return 0 if start is None else now - start


def next_deadline(
    table: Table, old: Sequence[Entry], new: Sequence[Entry], bot_millis: int, limits: Limits
) -> Deadline:
    """For a game that is not over, and whose log is `old` and then `new`."""
    # Joining the two lists would cost more with every hand, and a new game event settles it alone.
    entries = [*old, *new] if isinstance(new[-1].event, TableEvent) else new[-1:]
    wait, alarm = _deadline_of_play(table, entries, bot_millis, limits)
    ends = pending_round_end(table, chain(old, new))
    return ("round", Alarm(ends, 0)) if ends is not None and ends <= alarm.at else (wait, alarm)


def _deadline_of_play(table: Table, entries: Sequence[Entry], bot_millis: int, limits: Limits) -> Deadline:
    if bot_is_on_turn(table):
        return "bot", Alarm(bot_time(table, entries, bot_millis) + _BOT_MILLIS, 0)
    if is_on_the_clock(table):
        allowance = table.time_for(table.game.turn)
        return "turn", Alarm(turn_start(table, entries, len(entries)) + allowance, allowance)
    if table.opening.clock is not None and not table.clock_runs_for(table.game.turn):
        # A round has to end in its time. Any other game waits as long as it would have for its first players.
        wait = max(OVERDUE_MILLIS, table.time_for(table.game.turn))
        if not (table.opening.time_limit_millis or table.last_hand):
            wait = max(wait, int(1000 * limits.unstarted_seconds))
        return "empty seat", Alarm(
            turn_start(table, entries, len(entries)) + wait, min(wait, _IDLE_GRACE_MILLIS)
        )
    idle = int(1000 * (limits.unstarted_seconds if table.game.phase is WAITING else limits.idle_seconds))
    return "idle", Alarm(millis(entries[-1].time) + idle, min(idle, _IDLE_GRACE_MILLIS))
