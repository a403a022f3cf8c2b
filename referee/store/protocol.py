"""What the referee needs from a database. `referee.testing.StoreContract` checks a store against it.

A store judges nothing: to it, lines, request records and private data are text. Times are milliseconds
since 1970, on the store's clock.
"""

from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from typing import NamedTuple, Protocol

from attrs import field, frozen

from referee.protocol.replies import GameState as GameState


class StoreError(Exception):
    """The store failed, and a write may or may not have been committed.

    The message is logged, so it names the cause and never quotes stored data or a password.
    """


class Damaged(StoreError):
    """`read` found that the database's own pages of this one game are corrupt. The store itself works."""


class Conflict(Exception):
    """The game or its head is not the one that an append expects. Nothing of that append was written."""


class Row(NamedTuple):
    line: str
    """One entry of the log."""
    request: str | None = None
    """The record of the command that ended with this entry, if it carried a request id."""

    def __repr__(self) -> str:
        return "<Row>"


class Alarm(NamedTuple):
    """When a game needs the referee though nobody calls: for a turn clock, a bot, or to end it as idle."""

    at: int
    grace: int
    """After an outage the alarm holds off for this long."""


@frozen
class Append:
    """One command's changes. They are committed together or not at all."""

    game_id: str
    after: int
    """The head that these rows follow. 0 creates the game."""
    rows: Sequence[Row]
    """At least one."""
    state: GameState
    alarm: Alarm | None
    """Replaces the game's alarm."""
    private: str | None = field(default=None, repr=False)
    """Replaces what is kept beside the log, unless None. Always given when the game is created."""
    result: str | None = None
    """A JSON object, given with the append that ends the game."""
    created: int = 0
    """When the game was created. It tells this game from a deleted one that had the same id."""
    labels: Mapping[str, str] | None = None
    """Read only when the game is created."""
    player_ids: Collection[str] = ()
    """Of those who sit down or get a reservation with this append. A store may index them for `Query.player_id`."""
    revision: int = 0
    """The `StoredGame.revision` on which this change was decided. Only an `ErasingStore` need look at it."""


@frozen(kw_only=True)
class Erasure:
    """One game without a player's data. Its log, state and alarm stay as they are."""

    game_id: str
    created: int
    head: int
    revision: int
    player_id: str
    """The game leaves any index of this player's games."""
    private: str = field(repr=False)
    result: str | None = field(repr=False)
    requests: Mapping[int, str] = field(repr=False)
    """New values for `Row.request`, by sequence number."""


@frozen(kw_only=True)
class Listing:
    game_id: str
    head: int
    """The sequence number of the last entry."""
    state: GameState
    created: int
    labels: Mapping[str, str]
    result: str | None
    acknowledged: bool


@frozen(kw_only=True)
class StoredGame:
    listing: Listing
    alarm: Alarm | None
    private: str = field(repr=False)
    rows: Sequence[Row] = field(repr=False)
    revision: int = field(default=0, eq=False)
    """How often `ErasingStore.erase` has changed the game. A copy in another database starts again from 0."""


@frozen(kw_only=True)
class Query:
    """The games that match all that is given, in order of (created, game_id)."""

    limit: int
    state: GameState | None = None
    unacknowledged: bool = False
    """Only ended games that have not been acknowledged."""
    labels: Mapping[str, str] = field(factory=dict)
    after: tuple[int, str] | None = None
    player_id: str = ""
    """A store may leave out the games that never had this among their `player_ids`. The referee sifts the rest."""
    ended_since: int = 0
    """A store may leave out the games whose `result` has an earlier time under its key "ended", or is None."""


class Pulse(NamedTuple):
    now: int
    recovered: int
    """When the last outage ended."""


class Store(Protocol):
    """Every method may raise `StoreError`, and must work again once the cause is gone."""

    @property
    def shared(self) -> bool:
        """Whether other referees write to it too, so that this one must check its caches."""

    async def open(self, on_change: Callable[[str], None]) -> None:
        """Connects, and creates or migrates the schema.

        A shared store may call `on_change(game_id)`, on the event loop, when another referee has appended.
        It is only a hint: the referee also polls.
        """

    async def close(self) -> None: ...

    def append(self, change: Append) -> Awaitable[None]:
        """Done only when the change is durable.

        Raises `Conflict` unless the head is `change.after` and, if that is not 0, `change.created` is the game's.
        """

    async def read(self, game_id: str, after: int = 0) -> StoredGame | None:
        """The game as of one moment, with the rows after entry `after`."""

    async def heads(self, game_ids: Collection[str]) -> Mapping[str, int]:
        """The head of each of these games that exists."""

    async def due(self, pulse: Pulse, limit: int) -> Mapping[str, int]:
        """The heads of the games with `max(at, pulse.recovered + grace) <= pulse.now`, earliest `at` first."""

    async def pulse(self, gap: int) -> Pulse:
        """Durably notes that a referee is serving now.

        If no pulse was noted before, or the last is at least `gap` old, there was an outage, and it ends now.
        After a step of the clock `gap` is far below zero, since the last pulse may then lie in the future.
        """

    async def list_games(self, query: Query) -> Sequence[Listing]: ...

    async def count_open(self) -> int:
        """How many games have not ended."""

    async def acknowledge(self, game_id: str) -> None:
        """Marks an ended game. Any other is left alone."""

    async def delete(self, game_id: str, created: int | None = None) -> None:
        """Removes all of a game, if it exists and `created` is None or the game's."""

    async def swap(self, name: str, old: str | None, new: str) -> str | None:
        """Sets a setting to `new` if it is `old` (None: not set), in one step. Returns its value afterwards."""


class ErasingStore(Store, Protocol):
    """What `forget_player` needs besides. Every other call works on a plain `Store`.

    Here `append` also raises `Conflict` unless `change.revision` is the game's, which is 0 at first. That keeps
    a referee from writing back a name that it read before the erasure.
    """

    async def erase(self, erasure: Erasure) -> None:
        """Makes all its changes and adds 1 to the game's revision, in one durable step.

        Raises `Conflict` unless the game has that `created`, `head` and `revision`.
        """

    async def purge(self) -> None:
        """Destroys the copies of erased text that a new backup could still pick up, if the database keeps any."""
