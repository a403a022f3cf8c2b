"""When a game next needs the referee: the end of a turn, of a bot's pause, of a time limit or of an idle spell."""

from collections.abc import Iterable, Sequence
from itertools import chain

from referee.engine.events import Dealt
from referee.engine.state import OVER, WAITING
from referee.log.entries import Entry
from referee.log.events import PlayerAway, PlayerBack, TableEvent
from referee.log.order import starts_the_turn
from referee.log.table import Table
from referee.service.access.limits import Limits
from referee.service.time.clock import millis
from referee.store import Alarm

_BOT_MILLIS = 1000
"""A bot is moved by the node that put it on turn. Once it is this late any node may."""
_IDLE_GRACE_MILLIS = 3_600_000


def _since_play(entries: Sequence[Entry], seq: int) -> Sequence[Entry]:
    """From the game's own last event to entry `seq`."""
    at = seq - 1
    while at and isinstance(entries[at].event, TableEvent):
        at -= 1
    return entries[at:seq]


def turn_start(table: Table, entries: Sequence[Entry], seq: int) -> int:
    """LOG-9. `table` is that after entry `seq`."""
    first, *later = _since_play(entries, seq)
    start = millis(first.time)
    for entry in later:
        if starts_the_turn(table, entry.event, millis(entry.time) - start):
            start = millis(entry.time)
    return start


def has_a_deadline(table: Table) -> bool:
    return (
        table.opening.clock is not None and table.game.phase is not WAITING and table.game.phase is not OVER
    )


def is_on_the_clock(table: Table) -> bool:
    return has_a_deadline(table) and not table.deserted


def bot_is_on_turn(table: Table) -> bool:
    """And may move, which it may not while every player is away."""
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
    seat, clock, start = table.game.turn, table.opening.clock, turn_start(table, entries, len(entries))
    assert seat is not None and clock is not None
    if returning and starts_the_turn(table, PlayerBack(seat), now - start):
        return 0
    if (
        seat in table.away and not returning
    ):  # the player pays for the time until it left, and not for the bot's
        tail = _since_play(entries, len(entries))
        left = (each for each in tail if isinstance(each.event, PlayerAway) and each.event.seat is seat)
        now = min(now, max((millis(each.time) for each in left), default=start))
    return max(0, min(now - max(start, recovered) - clock.millis, table.banks[seat]))


def round_end(table: Table, entries: Iterable[Entry]) -> int | None:
    """LOG-10. None with no time limit, and before the first deal."""
    limit = table.opening.time_limit_millis
    if not (limit and table.game.hand.number):
        return None
    return next((millis(each.time) + limit for each in entries if type(each.event) is Dealt), None)


def pending_round_end(table: Table, entries: Iterable[Entry]) -> int | None:
    return None if table.last_hand or table.game.phase is OVER else round_end(table, entries)


def time_is_up(table: Table, entries: Iterable[Entry], now: int) -> bool:
    """Whether the time limit calls for the last hand."""
    ends = pending_round_end(table, entries)
    return ends is not None and ends <= now


def alarm(
    table: Table, old: Sequence[Entry], new: Sequence[Entry], bot_millis: int, limits: Limits
) -> Alarm | None:
    """For a game whose log is `old` and then `new`."""
    if table.game.phase is OVER:
        return None
    # Joining the two lists would cost more with every hand, and a new game event settles it alone.
    play = _play_alarm(
        table, [*old, *new] if isinstance(new[-1].event, TableEvent) else new[-1:], bot_millis, limits
    )
    ends = pending_round_end(table, chain(old, new))
    return Alarm(ends, 0) if ends is not None and ends <= play.at else play


def _play_alarm(table: Table, entries: Sequence[Entry], bot_millis: int, limits: Limits) -> Alarm:
    if bot_is_on_turn(table):
        return Alarm(bot_time(table, entries, bot_millis) + _BOT_MILLIS, 0)
    if is_on_the_clock(table):
        allowance = table.time_for(table.game.turn)
        return Alarm(turn_start(table, entries, len(entries)) + allowance, allowance)
    idle = int(1000 * (limits.unstarted_seconds if table.game.phase is WAITING else limits.idle_seconds))
    return Alarm(millis(entries[-1].time) + idle, min(idle, _IDLE_GRACE_MILLIS))
