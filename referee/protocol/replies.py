"""What a caller gets back, in process and from the Python client alike."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, Literal

from attrs import field, frozen

from referee.engine.events import GameEnded
from referee.engine.fields import later
from referee.engine.refusals import Refused
from referee.engine.rules import Rules
from referee.engine.seats import Seat, Tally
from referee.engine.state import Phase
from referee.engine.view import View
from referee.log.entries import Entry
from referee.log.events import TurnClock
from referee.log.seal import Receipt
from referee.protocol.setup import Player, TableMove

GameState = Literal["waiting", "playing", "ended"]


@frozen
class Created:
    """A hosted game has only its id."""

    game_id: str
    host_token: str = field(default="", repr=False)
    spectator_token: str = field(default="", repr=False)
    invites: Mapping[str, str] = field(factory=dict, repr=False)
    table_invite: str = field(default="", repr=False)


@frozen(kw_only=True)
class Invitation:
    """What one needs to know before sitting down."""

    game_id: str
    state: GameState
    free_seats: tuple[Seat, ...]
    """Those that this invite can take now."""
    players: Mapping[str, Player]
    host_seat: Seat | None
    rules: Rules
    clock: TurnClock | None
    time_limit_millis: int
    no_hints: bool


@frozen
class Joined:
    game_id: str
    seat: Seat
    token: str = field(repr=False)


@frozen
class Rejoined(Joined):
    """The same seat in a rematch."""

    first_hash: str
    entropy_counted: bool = field(eq=False)


@frozen
class Rematch:
    """How far a game's rematch has come. All is empty until a player has opened it."""

    game_id: str = ""
    accepted: tuple[Seat, ...] = ()
    token: str = field(default="", repr=False)
    """For the host or a spectator: the same role's token in the rematch."""


@frozen(repr=False, weakref_slot=False)
class Prompt:
    """Who is to move after entry `seq`, and what the viewer may do."""

    seq: int
    phase: Phase
    turn: Seat | None
    deadline: datetime | None
    legal_moves: Sequence[TableMove]
    """Empty unless the table waits for the viewer. Resigning is always allowed and never listed."""
    optional_moves: Sequence[TableMove] = later(())
    """What the viewer may do instead, but never has to: claim or concede."""

    def __repr__(self) -> str:
        return f"<Prompt at {self.seq}: {self.phase}, turn {self.turn}>"


@frozen
class Hint:
    """The bot's answer to the prompt at `seq`, and one sentence on why. Both tell of the seat's cards."""

    move: TableMove = field(repr=False)
    reason: str = field(repr=False)
    seq: int


@frozen(kw_only=True)
class GameView(View):
    """A `View`, with what only a served game has."""

    game_id: str
    prompt: Prompt
    server_time: datetime = field(eq=False)
    players: Mapping[str, Player]
    clock: TurnClock | None
    pause: bool
    hosted: bool
    given_deals: int
    replaced: tuple[Seat, ...]
    away: tuple[Seat, ...] = later(())
    banks: Mapping[Seat, int] = later({})
    """The milliseconds in each seat's time bank, as of its last move."""
    time_limit_millis: int = later(0)
    round_ends: datetime | None = later(None)
    last_hand: bool = later(False)
    offline: tuple[Seat, ...] = later(())
    """The seats that have had a stream, and have had none for about 10 seconds."""
    overdue: tuple[Seat, ...] = later(())
    """The seats that have kept the table waiting for two minutes with no clock running."""
    no_hints: bool = later(False)
    host_seat: Seat | None = later(None)
    games_won: Tally | None = later(None)
    """So far, with this game once it is over. None unless the game allows rematches."""


@frozen(weakref_slot=False)
class Answer:
    """What became of a move that was made on a stream."""

    request_id: str
    seq: int
    """The last entry that the move wrote; 0 if it was refused."""
    refusal: Refused | None = None


@frozen(weakref_slot=False)
class Update:
    """News of a game for one viewer. A heartbeat has no entries."""

    entries: Sequence[Entry]
    receipts: Sequence[Receipt]
    """One for each of these entries that ends a hand or the game."""
    prompt: Prompt | None
    """None while a stream is still catching up."""
    view: GameView | None
    answers: Sequence[Answer] = ()
    """To the moves made on this stream, in order."""


@frozen(kw_only=True)
class GameSummary:
    game_id: str
    state: GameState
    created: datetime
    seq: int
    labels: Mapping[str, str]
    end: GameEnded | None
    players: Mapping[str, Player]
    """Who sits at the game now, or sat there when it ended."""
    acknowledged: bool
    ended: datetime | None = later(None)
    timeouts: Mapping[Seat, int] = later({})
    """How often each seat's clock has run out, whoever sat there. A seat with none is left out."""
    absences: Mapping[Seat, int] = later({})
    """How often each seat has gone away, likewise."""


@frozen(weakref_slot=False)
class Addressed:
    """News for one viewer of one game. It is safe to forward to that viewer."""

    game_id: str
    seat: Seat | None
    """None for spectators."""
    update: Update
    ended: Refused | None = None
    """Why this subscription was refused, or has been ended."""


@frozen
class Relayed:
    """All that was ready on a relay. A heartbeat has nothing."""

    updates: Sequence[Addressed]
    finished: Sequence[GameSummary]


@frozen
class GamePage:
    games: Sequence[GameSummary]
    next_page_token: str
    """Empty on the last page."""


@frozen
class Audited:
    report: Mapping[str, Any]
    """As `referee audit --json` prints it."""
    text: str
    replay: str = field(default="", repr=False)
    """If asked for, the JSON that the pages draw from."""
    page: str = field(default="", repr=False)
    """If asked for, the page that `referee audit --html` writes."""

    @property
    def verdict(self) -> str:
        return str(self.report["verdict"])
