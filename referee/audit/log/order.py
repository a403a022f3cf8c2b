"""LOG-7. What may stand in a log where the table waits, other than a move."""

from referee.dealing import MAX_ENTROPY_BYTES
from referee.engine.events import Conceded, Ending, GameEnded
from referee.engine.outcome import move_in
from referee.engine.scoring import early_end, forfeit_by_host
from referee.engine.seats import SEATS, Seat
from referee.log.codec import TYPE_NAMES
from referee.log.events import (
    BankSpent,
    LastHandCalled,
    LogEvent,
    PlayerAway,
    PlayerBack,
    PlayerJoined,
    PlayerReady,
    SeatReplaced,
    SecretRevealed,
    TimedOut,
)
from referee.log.order import may_add_entropy, may_go_away, may_join, ready_refusal, timeout_result
from referee.log.table import Table

Late = TimedOut | BankSpent | PlayerAway
_BY_A_SEAT = (Ending.RESIGNED, Ending.FORFEIT)
EARLY = (*_BY_A_SEAT, Ending.ABANDONED, Ending.EXPIRED, Ending.RESTORED)


def out_of_place(table: Table, event: LogEvent, timed_out: bool) -> str | None:
    """Why the event may not stand here. Whether it is in time is for the `ClockJudge`."""
    name = TYPE_NAMES[type(event)]
    if isinstance(event, GameEnded):
        return _false_end(table, event, timed_out)
    if table.opening.commitment is None:
        return f"{name} has no place here in a game that no server kept."
    if isinstance(event, PlayerJoined):
        return _false_join(table, event)
    if isinstance(event, PlayerReady):
        return (
            f"{event.seat.word} is not awaited for the next deal."
            if ready_refusal(table, event.seat)
            else None
        )
    if isinstance(event, PlayerAway | PlayerBack):
        return _false_absence(table, event, timed_out)
    if isinstance(event, SeatReplaced | TimedOut | BankSpent | LastHandCalled):
        return None
    if isinstance(event, SecretRevealed) and table.secret_due:
        return None
    return f"{name} has no place here: the table waits for a player."


def _false_end(table: Table, end: GameEnded, timed_out: bool) -> str | None:
    if end.reason not in EARLY:
        return f"The game cannot end by '{end.reason}' here."
    score = table.game.sheet.score
    if end.by_host:
        is_served = table.opening.commitment is not None
        fits = is_served and end.winner is not None and end == forfeit_by_host(score, end.winner.other)
    elif end.reason is Ending.FORFEIT and not timed_out:
        return "A forfeit needs a timeout before it."
    else:
        fits = (end.seat is not None) == (end.reason in _BY_A_SEAT) and end == early_end(
            score, end.reason, end.seat
        )
    return None if fits else f"The seat, winner or score does not fit a game that ended as '{end.reason}'."


def _false_join(table: Table, joined: PlayerJoined) -> str | None:
    if not may_join(table, joined.seat):
        return f"{joined.seat.word}'s seat is taken already."
    if joined.entropy and (joined.bot or not may_add_entropy(table, joined.seat)):
        return "Neither a bot nor a replacement adds entropy."
    if joined.entropy and table.opening.hosted:
        return "Nobody adds entropy to a hosted game."
    if len(joined.entropy) > MAX_ENTROPY_BYTES:
        return f"A player adds at most {MAX_ENTROPY_BYTES} bytes of entropy."
    return None


def _false_absence(table: Table, event: PlayerAway | PlayerBack, timed_out: bool) -> str | None:
    seat = event.seat
    if isinstance(event, PlayerBack):
        return None if seat in table.away else f"{seat.word} is back, but was not away."
    if event.by_host + event.by_clock + (event.by_seat is not None) > 1:
        return f"{seat.word} is sent away for more than one cause."
    if event.by_seat and (
        event.by_seat is seat or event.by_seat not in table.players or table.is_bot(event.by_seat)
    ):
        return f"Only another player can ask for a bot to cover for {seat.word}."
    if table.is_vacant(seat) and (event.by_host or event.by_seat or event.by_clock):
        return None  # the `ClockJudge` checks how long it had kept the table waiting
    if event.by_clock and not timed_out:
        return f"The clock sends {seat.word} away, but not after two timeouts in a row."
    if not may_go_away(table, seat):
        return f"{seat.word} goes away, but no player is at that seat."
    return None


def false_cover(table: Table, event: LogEvent, seat: Seat, timed_out: bool) -> str | None:
    """LOG-8. Why this seat's move is not one that a bot would have been let make."""
    if table.deserted:
        return f"A move is logged for {seat.word} while every player is away."
    if isinstance(event, Conceded) and (timed_out or table.is_played_by_a_bot(seat)):
        return f"A bot concedes for {seat.word}, which only a player may do."
    return None


def by_an_empty_seat(table: Table, event: LogEvent) -> Seat | None:
    """The seat that acts here though nobody sits in it. Only a hosting platform may act for such a seat."""
    if len(table.players) == len(SEATS) or table.opening.commitment is None or table.opening.hosted:
        return None
    if isinstance(event, GameEnded) and event.reason is Ending.RESIGNED:  # which no covering bot does
        return None if event.seat in table.players else event.seat
    if isinstance(event, PlayerReady):
        seat: Seat | None = event.seat
    else:
        seat = move[0] if (move := move_in(event)) else None
    return seat if seat and table.is_vacant(seat) else None


def needing_a_sequel(table: Table, event: LogEvent) -> Late | None:
    """A timeout and its result are one append. So are a charge to a bank, or the clock's cover, and the move."""
    if isinstance(event, PlayerAway):
        return event if event.by_clock and event.seat is table.game.turn else None
    return event if isinstance(event, TimedOut | BankSpent) else None


def not_the_sequel(table: Table, event: LogEvent, late: Late) -> str | None:
    seat = late.seat
    due = timeout_result(table, seat) if isinstance(late, TimedOut) else "move"
    match due:
        case "player_ready":
            fits = event == PlayerReady(seat)
        case "player_away":
            fits = event == PlayerAway(seat, False, by_clock=True)
        case "forfeit":
            forfeits = isinstance(event, GameEnded) and (event.reason, event.seat) == (Ending.FORFEIT, seat)
            fits = forfeits or isinstance(event, SecretRevealed)
        case "move":
            fits = (move := move_in(event)) is not None and move[0] is seat
    noun = "timeout" if isinstance(late, TimedOut) else TYPE_NAMES[type(late)]
    return None if fits else f"{seat.word}'s {noun} must be followed by that seat's {due}."
