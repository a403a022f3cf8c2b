"""The referee's tick: it notes a pulse, rings the alarms that are due, and follows what other nodes wrote."""

import asyncio
import time
from contextlib import suppress
from functools import partial

from referee.engine.refusals import Refused
from referee.faults import log_fault
from referee.service.games.repository import GameRepository
from referee.service.games.timeouts import Alarms
from referee.service.runtime.store_guard import store_unavailable
from referee.service.runtime.tasks import BackgroundTasks
from referee.service.time.deadlines import millis
from referee.service.time.outages import Timekeeper
from referee.store import Pulse

_OUTAGE_TICKS = 4
"""So many ticks with no pulse from any node are an outage."""
_STALLED_SECONDS = 10
"""A store that leaves a pulse unanswered for this long is not healthy, though it has not failed."""
_MOST_POLLED = 1000
_QUARANTINE_TICKS = 1200


class Ticker:
    def __init__(self, games: GameRepository, tick: float) -> None:
        self._games, self._tick = games, tick
        self._outage_seconds = tick * _OUTAGE_TICKS
        self._tasks, self._timekeeper = BackgroundTasks(games), Timekeeper(games)
        self._alarms = Alarms(games, self._tasks)
        # Store failures before the last pulse. Starting counts as one: nobody could move while this node was down.
        self._failures = -1
        self._behind: set[str] = set()
        self._quiet = False
        self._ticked_at = time.monotonic()
        self._pulsed = 0
        games.on_fresh, games.in_outage = self._alarms.take_up, self._in_outage

    @property
    def healthy(self) -> bool:
        return self._quiet and time.monotonic() - self._ticked_at < self._tick + _STALLED_SECONDS

    def _in_outage(self) -> bool:
        """An outage is known only at the next pulse, and a move that was waiting for its end comes sooner."""
        games = self._games
        silent = millis(games.clock.now()) - self._pulsed >= 1000 * self._outage_seconds
        return silent or games.guard.failures != self._failures or games.watchdog.look()

    async def start(self) -> None:
        self._pulsed = (await self._timekeeper.pulse(0, starting=True)).now
        self._tasks.start("stuck games", "", self._timekeeper.keep_freeing_games)
        self._tasks.start("watchdog", "", self._games.watchdog.keep_looking)
        self._failures, self._quiet, self._ticked_at = self._games.guard.failures, True, time.monotonic()
        self._tasks.start("ticks", "", self._keep_ticking)

    async def stop(self) -> None:
        self._quiet = False
        await self._tasks.stop()

    async def _keep_ticking(self) -> None:
        while True:
            for _ in range(_QUARANTINE_TICKS):
                await asyncio.sleep(self._tick)
                try:
                    await self._alarms.ring(await self._pulse(), self._failures)
                    await self._poll()
                    self._ticked_at = time.monotonic()
                except Exception as error:
                    self._tick_failed(error)
            self._tasks.quarantined.clear()  # the operator may have fixed them

    def _tick_failed(self, error: Exception) -> None:
        self._quiet = False
        if not isinstance(error, Refused):
            log_fault("the referee's own work failed: ticks", error)
        # Other nodes may be playing on, with clocks running. Heartbeats from here would hide that from a player.
        if self._games.store.shared and time.monotonic() - self._ticked_at > self._outage_seconds:
            self._games.end_watches(store_unavailable())

    async def _pulse(self) -> Pulse:
        games = self._games
        failures = games.guard.failures
        quiet = failures == self._failures
        with games.guard:
            pulse = await self._timekeeper.pulse(int(1000 * self._outage_seconds) if quiet else 0)
        # A full disk fails appends and not pulses, so health also needs a tick with no failure.
        self._failures, self._quiet, self._pulsed = failures, quiet, pulse.now
        if quiet:
            games.guard.recovered()
        return pulse

    def hint(self, game_id: str) -> None:
        """The store may be ahead of the cache."""
        if self._games.watched(game_id) is not None:
            self._behind.add(game_id)
            self._tasks.start("follow", game_id, partial(self._follow, game_id))

    async def _follow(self, game_id: str) -> None:
        while game_id in self._behind:  # a hint may come while the last is being followed
            self._behind.remove(game_id)
            with suppress(Refused):  # its watchers have been told, or the next poll tries again
                await self._games.read(game_id)

    async def _poll(self) -> None:
        games = self._games
        watched = [game for game in games.held() if game.cursors and games.may_be_stale(game)]
        watched = [game for game in watched if game.history.entries]  # else its watches have been ended
        for start in range(0, len(watched), _MOST_POLLED):
            batch = watched[start : start + _MOST_POLLED]
            with games.guard:
                heads = await games.store.heads([game.id for game in batch])
            for game in batch:
                if heads.get(game.id) != len(game.history.entries):
                    self.hint(game.id)
