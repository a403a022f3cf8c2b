"""LOG-9. When the current turn or pause started. The service sets its deadlines by this, and the audit checks them."""

from referee.engine.seats import Seat
from referee.log.events import LogEvent, PlayerAway, PlayerBack, PlayerJoined, SeatReplaced, TableEvent
from referee.log.order import OVERDUE_MILLIS
from referee.log.table import Table


class TurnTimer:
    """Times are in milliseconds."""

    def __init__(self, start: int) -> None:
        self.start = start
        self.left: dict[Seat, int] = {}
        """When each seat last went away, if that was since the last event of play."""

    def take(self, table: Table, event: LogEvent, now: int) -> None:
        if not isinstance(event, TableEvent):
            self.start, self.left = now, {}
        elif isinstance(event, PlayerAway):
            self.left[event.seat] = now
        elif isinstance(event, PlayerJoined | SeatReplaced | PlayerBack) and self._restarts(
            table, event, now
        ):
            self.start = now

    def _restarts(self, table: Table, event: PlayerJoined | SeatReplaced | PlayerBack, now: int) -> bool:
        turn, opening = table.game.turn, table.opening
        is_awaited = event.seat is turn or (turn is None and opening.clock is None)
        if not isinstance(event, PlayerBack):
            return is_awaited
        if opening.clock is not None and not opening.no_stalling:
            # The time ran out while the bots waited. Coming back must not cost the turn, or the game.
            return turn in (event.seat, None) and now - self.start >= table.time_for(turn)
        # Leaving and coming straight back must not buy time.
        return is_awaited and (event.seat not in self.left or now - self.left[event.seat] >= OVERDUE_MILLIS)
