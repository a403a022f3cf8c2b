"""A store that lasts as long as its object. It is also the shortest statement of what a store does."""

import heapq
import json
import time
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress

from attrs import define, evolve, field

from referee.store.protocol import Alarm, Append, Conflict, Erasure, Listing, Pulse, Query, Row, StoredGame


def now() -> int:
    return time.time_ns() // 1_000_000


@define(repr=False)
class _Game:
    listing: Listing
    private: str = ""
    rows: list[Row] = field(factory=list)
    player_ids: set[str] = field(factory=set)
    ended: int = 0
    revision: int = 0


class MemoryStore:
    """For tests and passing games. It keeps its data when closed, so another referee can start on it.

    `clock` gives the time in milliseconds since 1970.
    """

    def __init__(self, *, clock: Callable[[], int] = now) -> None:
        self._clock = clock
        self._games: dict[str, _Game] = {}
        self._open_games: set[str] = set()
        self._alarms: dict[str, Alarm] = {}
        self._settings: dict[str, str] = {}
        self._pulse: Pulse | None = None

    @property
    def shared(self) -> bool:
        return False

    async def open(self, on_change: Callable[[str], None]) -> None:
        pass

    async def close(self) -> None:
        pass

    async def append(self, change: Append) -> None:
        game_id = change.game_id
        game = self._games.get(game_id)
        found = (game.listing.head, game.listing.created, game.revision) if game else (0, change.created, 0)
        if found != (change.after, change.created, change.revision):
            raise Conflict
        if game is None:
            game = self._games[game_id] = _Game(_first_listing(change))
        game.rows += change.rows
        game.player_ids.update(change.player_ids)
        result = game.listing.result if change.result is None else change.result
        game.listing = evolve(game.listing, head=len(game.rows), state=change.state, result=result)
        if change.result is not None:
            with suppress(ValueError, KeyError, TypeError):  # a store judges nothing
                game.ended = int(json.loads(change.result)["ended"])
        if change.private is not None:
            game.private = change.private
        self._unindex(game_id)
        if change.alarm:
            self._alarms[game_id] = change.alarm
        if change.state != "ended":
            self._open_games.add(game_id)

    async def read(self, game_id: str, after: int = 0) -> StoredGame | None:
        if (game := self._games.get(game_id)) is None:
            return None
        return StoredGame(
            listing=game.listing,
            alarm=self._alarms.get(game_id),
            private=game.private,
            rows=game.rows[after:],
            revision=game.revision,
        )

    async def heads(self, game_ids: Collection[str]) -> Mapping[str, int]:
        return {game_id: game.listing.head for game_id in game_ids if (game := self._games.get(game_id))}

    async def due(self, pulse: Pulse, limit: int) -> Mapping[str, int]:
        ringing = (
            (alarm.at, game_id)
            for game_id, alarm in self._alarms.items()
            if max(alarm.at, pulse.recovered + alarm.grace) <= pulse.now
        )
        return await self.heads([game_id for _, game_id in heapq.nsmallest(limit, ringing)])

    async def pulse(self, gap: int) -> Pulse:
        moment, last = self._clock(), self._pulse
        self._pulse = Pulse(moment, last.recovered if last and moment - last.now < gap else moment)
        return self._pulse

    async def list_games(self, query: Query) -> Sequence[Listing]:
        found = (game.listing for game in self._games.values() if _matches(game, query))
        return heapq.nsmallest(query.limit, found, key=lambda listing: (listing.created, listing.game_id))

    async def count_open(self) -> int:
        return len(self._open_games)

    async def acknowledge(self, game_id: str) -> None:
        if (game := self._games.get(game_id)) and game.listing.state == "ended":
            game.listing = evolve(game.listing, acknowledged=True)

    async def delete(self, game_id: str, created: int | None = None) -> None:
        if (game := self._games.get(game_id)) and created in (None, game.listing.created):
            del self._games[game_id]
            self._unindex(game_id)

    async def erase(self, erasure: Erasure) -> None:
        game, expected = self._games.get(erasure.game_id), (erasure.head, erasure.created, erasure.revision)
        if game is None or (game.listing.head, game.listing.created, game.revision) != expected:
            raise Conflict
        game.revision += 1
        game.private, game.listing = erasure.private, evolve(game.listing, result=erasure.result)
        game.player_ids.discard(erasure.player_id)
        for seq, request in erasure.requests.items():
            game.rows[seq - 1] = Row(game.rows[seq - 1].line, request)

    async def purge(self) -> None:
        pass

    async def swap(self, name: str, old: str | None, new: str) -> str | None:
        if self._settings.get(name) == old:
            self._settings[name] = new
        return self._settings.get(name)

    def _unindex(self, game_id: str) -> None:
        self._alarms.pop(game_id, None)
        self._open_games.discard(game_id)


def _first_listing(change: Append) -> Listing:
    return Listing(
        game_id=change.game_id,
        head=0,
        state=change.state,
        created=change.created,
        labels=dict(change.labels or {}),
        result=None,
        acknowledged=False,
    )


def _matches(game: _Game, query: Query) -> bool:
    listing = game.listing
    return (
        query.state in (None, listing.state)
        and (not query.unacknowledged or (listing.state == "ended" and not listing.acknowledged))
        and query.labels.items() <= listing.labels.items()
        and (not query.player_id or query.player_id in game.player_ids)
        and game.ended >= query.ended_since
        and (query.after is None or (listing.created, listing.game_id) > query.after)
    )
