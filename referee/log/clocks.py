"""LOG-9, LOG-10. What the clocks count from. The service goes by this and the audit checks it."""

from referee.log.events import LogEvent, PlayerBack, PlayerJoined, SeatReplaced, TableEvent
from referee.log.table import Table


def starts_the_turn(table: Table, event: LogEvent, waited: int) -> bool:
    """Whether the turn clock starts afresh at an event that comes `waited` milliseconds into a turn or a pause."""
    turn = table.game.turn
    if isinstance(event, PlayerJoined | SeatReplaced):
        return event.seat is turn
    if isinstance(event, PlayerBack):
        # The time ran out while the bots waited. Coming back must not cost the turn, or the game.
        return (
            table.opening.clock is not None and turn in (event.seat, None) and waited >= table.time_for(turn)
        )
    return not isinstance(event, TableEvent)


def time_is_up(table: Table, played: int) -> bool:
    """Whether the last hand is to be called, `played` milliseconds after the first deal."""
    return 0 < table.opening.time_limit_millis <= played and not table.last_hand
