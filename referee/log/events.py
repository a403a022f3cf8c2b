"""Table events, which stand in the log among the game's own."""

from typing import Literal

from attrs import field, frozen

from referee.engine.events import Event, GameCreated
from referee.engine.fields import later
from referee.engine.rules import Rules
from referee.engine.seats import Seat, Tally
from referee.engine.visibility import visible

FORMAT = 1
RULES_VERSION = 1
OnTimeout = Literal["bot", "forfeit"]


@frozen
class TurnClock:
    millis: int
    on_timeout: OnTimeout = "bot"
    bank_millis: int = later(0)
    """Each seat's reserve for the game, spent when a turn runs over."""


class TableEvent:
    """A base class, since every entry is tested for it several times, and a union is tested member by member."""

    __slots__ = ()


@frozen(kw_only=True)
class Opening(TableEvent):
    """Entry 1."""

    format: int = FORMAT
    rules_version: int = RULES_VERSION
    game_id: str
    preset: str
    rules: Rules
    dealer: Seat | None
    score: Tally
    commitment: bytes | None = None
    """The hash of the first deal's secret. None in a log saved from a `Game`, whose deals have no proof."""
    given_deals: int = 0
    """So many deals, from the first, are the host's and not shuffles."""
    hosted: bool = False
    clock: TurnClock | None = None
    pause: bool = False
    time_limit_millis: int = later(0)
    """So long after the first deal, the last hand is called. 0 is no limit."""
    no_stalling: bool = later(False)
    """LOG-11. Set in each game with a clock. Those from before 1.2.0 lack it, and keep the terms that they had."""
    no_hints: bool = later(False)
    host_seat: Seat | None = later(None)
    """Its first player is the host."""
    rematch_of: str = later("")

    @property
    def created(self) -> GameCreated:
        return GameCreated(self.rules, self.dealer, self.score)


@frozen
class PlayerJoined(TableEvent):
    seat: Seat
    player_id: str = ""
    entropy: bytes = field(default=b"", repr=False)
    bot: bool = False


@frozen
class SeatReplaced(TableEvent):
    """The host emptied a seat, or withdrew its invite."""

    seat: Seat


@frozen
class PlayerReady(TableEvent):
    seat: Seat


@frozen
class TimedOut(TableEvent):
    seat: Seat


@frozen
class PlayerAway(TableEvent):
    """Until `PlayerBack`, the seat's moves are a bot's."""

    seat: Seat
    by_host: bool
    by_seat: Seat | None = later(None)
    """The other player who asked for it."""
    by_clock: bool = later(False)
    """After two timeouts in a row, or for an empty seat that nobody came to take."""


@frozen
class PlayerBack(TableEvent):
    seat: Seat


@frozen
class BankSpent(TableEvent):
    """The seat's move, which follows, came so long after its allowance."""

    seat: Seat
    millis: int


@frozen
class LastHandCalled(TableEvent):
    by_host: bool
    """Else the round's time ran out."""


@frozen
class SecretRevealed(TableEvent):
    hand: int
    secret: bytes = field(repr=False)


LogEvent = (
    Event
    | Opening
    | PlayerJoined
    | SeatReplaced
    | PlayerReady
    | TimedOut
    | PlayerAway
    | PlayerBack
    | BankSpent
    | LastHandCalled
    | SecretRevealed
)


def shown(event: LogEvent, viewer: Seat | None) -> LogEvent:
    """`visible` for any event of the log. Table events are public."""
    return event if isinstance(event, TableEvent) else visible(event, viewer)


def hides_something(event: LogEvent) -> bool:
    return shown(event, None) is not event
