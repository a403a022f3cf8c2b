"""The games that are in memory: all that somebody holds, and the most recently used of the rest."""

from __future__ import annotations

import asyncio
import math
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol

from referee.engine.refusals import Refused
from referee.protocol import CallReason
from referee.protocol.tokens import GAME_ID
from referee.service.access.callers import Caller
from referee.service.games.history import History

_DOUBT_SECONDS = 60
"""How long an append whose caller has gone may be taken to need."""


def not_found() -> Refused:
    return Refused(CallReason.GAME_NOT_FOUND, "There is no such game here. It may have been deleted.")


class Subscriber(Protocol):
    def wake(self) -> None:
        """The game has new entries."""

    def end(self, why: Refused) -> None: ...


class LiveGame:
    __slots__ = (
        "absences",
        "confirmed_at",
        "confirming",
        "cursors",
        "doubted_at",
        "doubtful",
        "history",
        "holds",
        "id",
        "lock",
        "streams",
    )

    def __init__(self, game_id: str) -> None:
        self.id = game_id
        self.history = History()
        """Empty until it is loaded, and for a game that does not exist."""
        self.lock = asyncio.Lock()
        self.confirming = asyncio.Lock()
        """Readers queue here, so that a move waits for at most one of them."""
        self.confirmed_at = -math.inf
        self.cursors: dict[Subscriber, None] = {}
        self.streams: dict[Caller, int] = {}
        self.absences: object = (), ()
        """Who was offline and overdue when its streams were last told."""
        self.holds = 0
        self.doubtful = False
        """A write's outcome is unknown. It may yet commit, so the head is confirmed until another does."""
        self.doubted_at = -math.inf

    def doubt(self) -> None:
        self.doubtful, self.doubted_at = True, time.monotonic()

    def forget(self, why: Refused) -> None:
        self.history = History()
        for cursor in self.cursors:
            cursor.end(why)


class Cache:
    def __init__(self, most_entries: int) -> None:
        self._most_entries = most_entries
        self._held: dict[str, LiveGame] = {}
        self._idle: dict[str, LiveGame] = {}  # least recently used first
        self._idle_entries = 0
        self._doubt_until = 0.0

    def __len__(self) -> int:
        return len(self._held) + len(self._idle)

    def held(self) -> Iterator[LiveGame]:
        return iter(self._held.values())

    def watched(self, game_id: str) -> LiveGame | None:
        game = self._held.get(game_id)
        return game if game is not None and game.cursors else None

    @contextmanager
    def holding(self, game_id: str) -> Iterator[LiveGame]:
        game = self.hold(game_id)
        try:
            yield game
        finally:
            self.release(game)

    def hold(self, game_id: str) -> LiveGame:
        """Keeps the game in the cache until `release`."""
        game = self._held.get(game_id)
        if game is None:
            game = self._idle.pop(game_id, None)
            if game is None:
                if not (isinstance(game_id, str) and re.fullmatch(GAME_ID, game_id)):
                    raise not_found()
                game = LiveGame(game_id)
                game.doubtful = time.monotonic() < self._doubt_until
            self._idle_entries -= game.history.weight
            self._held[game_id] = game
        game.holds += 1
        return game

    def release(self, game: LiveGame) -> None:
        game.holds -= 1
        if game.holds:
            return
        del self._held[game.id]
        self._idle[game.id] = game
        self._idle_entries += game.history.weight
        if not game.history.entries:
            self._evict(game.id)
        while self._idle_entries > self._most_entries and len(self._idle) > 1:
            self._evict(next(iter(self._idle)))

    def _evict(self, game_id: str) -> None:
        game = self._idle.pop(game_id)
        self._idle_entries -= game.history.weight
        # Its write may land after it has been loaded again, and nothing else would tell the cache.
        self._doubt_until = max(self._doubt_until, game.doubted_at + _DOUBT_SECONDS)
