"""All the open streams of one node: what they share, and keeping them up with what other nodes write."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from referee.engine.refusals import Refused
from referee.service.games.cache import LiveGame
from referee.service.games.repository import GameRepository
from referee.service.runtime.runtime import Runtime
from referee.service.streams.presence import Presence
from referee.service.streams.updates import Updates
from referee.service.streams.wakeup import Heartbeats

_MOST_POLLED = 1000
_SYNC_MILLIS = 900
"""Every second tick."""


class Streams:
    def __init__(self, runtime: Runtime, games: GameRepository, updates: Updates, presence: Presence) -> None:
        self.runtime, self.games, self.updates, self.presence = runtime, games, updates, presence
        self._synced_at = 0
        self.heartbeats = Heartbeats()
        self.relays: set[Callable[[Refused], None]] = set()
        """What ends each of them."""
        self._behind: set[str] = set()

    def end_all(self, why: Refused) -> None:
        for end in self.relays:
            end(why)
        for game in self.games.cache.held():
            for cursor in game.cursors:
                cursor.end(why)

    async def announce_absences(self) -> None:
        now = self.games.clock.now()
        if abs(now - self._synced_at) < _SYNC_MILLIS:
            return
        await self.presence.sync()
        self._synced_at = now
        for game in self.games.cache.held():
            if game.cursors and game.history.entries:
                self.announce(game)

    def announce(self, game: LiveGame) -> None:
        """Tells a game's streams if who is offline or overdue has changed."""
        absences = self.updates.absences(game.history)
        if absences != game.absences:
            game.absences = absences
            for cursor in game.cursors:
                cursor.wake()

    def follow(self, game_id: str) -> None:
        """The store may be ahead of the cache in this game."""
        if self.games.cache.watched(game_id) is not None:
            self._behind.add(game_id)
            self.runtime.tasks.start("follow", game_id, partial(self._catch_up, game_id))

    async def _catch_up(self, game_id: str) -> None:
        while game_id in self._behind:  # more news may come while the last is being read
            self._behind.remove(game_id)
            with suppress(Refused):  # its watchers have been told, or the next poll tries again
                await self.games.read(game_id)

    async def poll(self) -> None:
        """A store's notifications may get lost, so the heads of watched games are also compared."""
        watched = [game for game in self.games.cache.held() if game.cursors and self.games.may_be_stale(game)]
        watched = [game for game in watched if game.history.entries]  # else its streams have been ended
        for start in range(0, len(watched), _MOST_POLLED):
            batch = watched[start : start + _MOST_POLLED]
            with self.runtime.guard:
                heads = await self.runtime.store.heads([game.id for game in batch])
            for game in batch:
                if heads.get(game.id) != len(game.history.entries):
                    self.follow(game.id)
