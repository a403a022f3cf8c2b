"""LOG-7. The order of a log: what the referee writes next, which seats it waits for, and who may come or go.

The service follows this and the audit checks it.
"""

from enum import Enum, auto
from typing import Literal

from referee.engine.check import wrong_phase
from referee.engine.events import Ending, Event, GameEnded
from referee.engine.outcome import consequence
from referee.engine.refusals import Reason, Refused
from referee.engine.scoring import is_settled
from referee.engine.seats import SEATS, Seat
from referee.engine.state import BETWEEN_HANDS, OVER, WAITING
from referee.log.table import Table

OVERDUE_MILLIS = 120_000
"""LOG-8. How long a seat may keep the table waiting where no clock runs, before a bot may cover for it."""
_TIMEOUTS_IN_A_ROW = 2


class Due(Enum):
    """The two events that only the holder of the secrets can write."""

    SECRET = auto()
    DEAL = auto()


def next_step(table: Table) -> Event | Due | None:
    """None when the table waits for a player, or the game is over."""
    game = table.game
    if game.turn is not None or game.phase is OVER:
        return None
    if game.phase is WAITING:
        # A log saved from a `Game` has no commitment and no players.
        seated = len(table.players) == len(SEATS) or table.opening.commitment is None
        return Due.DEAL if seated else None
    if game.phase is BETWEEN_HANDS and table.secret_due:
        return Due.SECRET
    return consequence(game) or _round_end(table) or (None if awaited(table) else Due.DEAL)


def _round_end(table: Table) -> GameEnded | None:
    """LOG-10. Between hands, where the rules have not ended the game."""
    score = table.game.sheet.score
    if table.last_hand and is_settled(table.game.rules, score):
        return GameEnded(Ending.LAST_HAND, score.leader, score)
    return None


def may_call_last_hand(table: Table) -> bool:
    """LOG-10. Once, between the first deal and the end."""
    return not table.last_hand and table.game.phase not in (WAITING, OVER)


def time_is_up(table: Table, played: int) -> bool:
    """LOG-10. Whether the time limit calls for the last hand, `played` milliseconds after the first deal."""
    return 0 < table.opening.time_limit_millis <= played and may_call_last_hand(table)


def awaited(table: Table) -> tuple[Seat, ...]:
    """The seat on turn, or in a pause those not yet ready. Bots are always ready, also for a seat that is away."""
    game = table.game
    if game.turn is not None:
        return (game.turn,)
    if game.phase is BETWEEN_HANDS and table.opening.pause:
        spoken_for = table.is_bot if table.deserted else table.is_played_by_a_bot
        seats = [seat for seat in SEATS if seat in table.players] if table.opening.no_stalling else SEATS
        return tuple(seat for seat in seats if seat not in table.ready and not spoken_for(seat))
    return ()


def timeout_result(table: Table, seat: Seat) -> Literal["forfeit", "player_away", "player_ready", "move"]:
    """LOG-7, LOG-11. What follows a seat's timeout. `table` is the one after it."""
    clock, in_a_pause = table.opening.clock, table.game.turn is None
    if clock and clock.on_timeout == "forfeit" and not in_a_pause:
        return "forfeit"
    if table.opening.no_stalling and table.timeouts[seat] >= _TIMEOUTS_IN_A_ROW:
        return "player_away"
    return "player_ready" if in_a_pause else "move"


def is_overdue(table: Table, seat: Seat, waited: int) -> bool:
    """LOG-8. Whether the table has waited too long for a seat on which no clock runs."""
    if waited < OVERDUE_MILLIS or table.is_played_by_a_bot(seat):
        return False
    return seat in awaited(table) and not table.clock_runs_for(table.game.turn)


def ready_refusal(table: Table, seat: Seat) -> Refused | None:
    if table.game.phase is not BETWEEN_HANDS:
        return wrong_phase(table.game, "call for the next deal")
    if seat not in awaited(table):
        return Refused(Reason.WRONG_PHASE, f"{seat.word} is ready already.", "TURN-2")
    return None


def may_join(table: Table, seat: Seat) -> bool:
    """LOG-7. Only an empty seat can be taken."""
    return seat not in table.players


def may_add_entropy(table: Table, seat: Seat) -> bool:
    """LOG-6. Only a seat's first player does, so that replacing a player cannot change the deals."""
    return seat not in table.entropy


def may_go_away(table: Table, seat: Seat) -> bool:
    """LOG-8. Only a person who is at the table can leave it."""
    return seat in table.players and not table.is_played_by_a_bot(seat)
