"""When a game next needs the referee: the end of a turn, of a bot's pause, of a time limit or of an idle spell."""

from collections.abc import Iterable, Sequence
from itertools import chain

from referee.engine.events import Dealt
from referee.engine.seats import Seat
from referee.engine.state import OVER, WAITING
from referee.log.entries import Entry
from referee.log.events import PlayerAway, PlayerBack, PlayerJoined, SeatReplaced, TableEvent
from referee.log.order import OVERDUE_MILLIS, awaited, is_overdue, may_call_last_hand, starts_the_turn
from referee.log.table import Table
from referee.service.access.limits import Limits
from referee.service.time.clock import millis
from referee.store import Alarm

_BOT_MILLIS = 1000
"""A bot is moved by the node that put it on turn. Once it is this late any node may."""
_IDLE_GRACE_MILLIS = 3_600_000
_ARRIVALS = (PlayerBack, PlayerJoined, SeatReplaced)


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
    game = table.game
    return (
        table.opening.clock is not None
        and game.phase is not WAITING
        and game.phase is not OVER
        and table.clock_runs_for(game.turn)
    )


def waits_for_an_empty_seat(table: Table) -> bool:
    """LOG-11. With its clock stopped."""
    return table.opening.clock is not None and not table.clock_runs_for(table.game.turn)


def overdue(table: Table, entries: Sequence[Entry], recovered: int, now: int) -> tuple[Seat, ...]:
    """LOG-8. The seats for which any player may have a bot cover, because the table has waited so long."""
    tail = _since_play(entries, len(entries))

    def waited(seat: Seat) -> int:
        arrivals = [each for each in tail if isinstance(each.event, _ARRIVALS) and each.event.seat is seat]
        return now - max(recovered, millis([tail[0], *arrivals][-1].time))

    return tuple(seat for seat in awaited(table) if is_overdue(table, seat, waited(seat)))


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
    if waits_for_an_empty_seat(table):
        # A round has to end in its time. Any other game waits as long as it would have for its first players.
        wait = max(OVERDUE_MILLIS, table.time_for(table.game.turn))
        if not (table.opening.time_limit_millis or table.last_hand):
            wait = max(wait, int(1000 * limits.unstarted_seconds))
        return Alarm(turn_start(table, entries, len(entries)) + wait, min(wait, _IDLE_GRACE_MILLIS))
    idle = int(1000 * (limits.unstarted_seconds if table.game.phase is WAITING else limits.idle_seconds))
    return Alarm(millis(entries[-1].time) + idle, min(idle, _IDLE_GRACE_MILLIS))
