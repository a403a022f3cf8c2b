"""What the referee does when nobody calls: bots' moves, clocks, idle games, and news from other nodes."""

import asyncio
import time
from collections.abc import Callable, Coroutine
from contextlib import suppress
from functools import partial

from referee.engine.events import Ending
from referee.engine.refusals import Refused
from referee.faults import log, log_fault
from referee.protocol import CallReason
from referee.service.bot_seats import BotSeats
from referee.service.clocks import alarm, bot_is_on_turn, is_on_the_clock, millis, pending_round_end
from referee.service.draft import Draft
from referee.service.games import Games, LiveGame, draft_on
from referee.service.history import History
from referee.service.store_guard import store_unavailable
from referee.service.timekeeper import Timekeeper
from referee.store import Alarm, Pulse

_OUTAGE_TICKS = 4
"""So many ticks with no pulse from any node are an outage."""
_STALLED_SECONDS = 10
"""A store that leaves a pulse unanswered for this long is not healthy, though it has not failed."""
_MOST_DUE = 500
_MOST_POLLED = 1000
_SHUNNED_TICKS = 1200


class Caretaker:
    def __init__(self, games: Games, tick: float) -> None:
        self._games, self._tick = games, tick
        self._outage_seconds = tick * _OUTAGE_TICKS
        self._tasks: dict[tuple[str, str], asyncio.Task[None]] = {}
        # Store failures before the last pulse. Starting counts as one: nobody could move while this node was down.
        self._failures = -1
        self._behind: set[str] = set()
        # Games that cannot be read or moved. They stay due, and must not crowd out the others.
        self._shunned: set[str] = set()
        # Games whose stored alarm is not their deadline. They stay in memory, and are rung from there.
        self._kept: dict[str, LiveGame] = {}
        self._bots, self._timekeeper = BotSeats(games), Timekeeper(games)
        self._quiet = False
        self._ticked_at = time.monotonic()
        self._pulsed = 0
        games.on_fresh, games.served_until = self._take_up, self._served_until

    @property
    def healthy(self) -> bool:
        return self._quiet and time.monotonic() - self._ticked_at < self._tick + _STALLED_SECONDS

    def _served_until(self, now: int) -> int:
        """An outage is known only at the next pulse, and a move that was waiting for its end comes sooner."""
        games = self._games
        in_doubt = games.guard.failures != self._failures or now - self._pulsed >= 1000 * self._outage_seconds
        return min(now, self._pulsed) if in_doubt or games.watchdog.look() else now

    async def start(self) -> None:
        self._pulsed = (await self._timekeeper.pulse(0, starting=True)).now
        self._spawn("stuck games", "", self._timekeeper.keep_freeing_games)
        self._spawn("watchdog", "", self._games.watchdog.keep_looking)
        self._failures, self._quiet, self._ticked_at = self._games.guard.failures, True, time.monotonic()
        self._spawn("ticks", "", self._keep_ticking)

    async def stop(self) -> None:
        self._quiet = False
        tasks = list(self._tasks.values())
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    def _spawn(self, job: str, game_id: str, work: Callable[[], Coroutine[None, None, None]]) -> None:
        """At most one task for each job and game."""
        if (job, game_id) not in self._tasks and not self._games.stopping:
            self._tasks[job, game_id] = asyncio.create_task(self._run(job, game_id, work))

    async def _run(self, job: str, game_id: str, work: Callable[[], Coroutine[None, None, None]]) -> None:
        try:
            await work()
        except Refused as refusal:  # if the store failed, the game's alarm or the next poll tries again
            if refusal.reason not in (CallReason.STORE_UNAVAILABLE, CallReason.GAME_NOT_FOUND):
                fields = {"game": game_id, "reason": str(refusal.reason)}
                log.warning("a game's bots and clock are set aside", extra={"fields": fields})
                self._shunned.add(game_id)
        except Exception as error:
            log_fault(f"the referee's own work failed: {job}", error, game=game_id)
            self._shunned.add(game_id)
        finally:
            del self._tasks[job, game_id]

    async def _keep_ticking(self) -> None:
        while True:
            for _ in range(_SHUNNED_TICKS):
                await asyncio.sleep(self._tick)
                try:
                    await self._ring_alarms(await self._pulse())
                    await self._poll()
                    self._ticked_at = time.monotonic()
                except Exception as error:
                    self._tick_failed(error)
            self._shunned.clear()  # the operator may have mended them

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

    async def _ring_alarms(self, pulse: Pulse) -> None:
        games = self._games
        with games.guard:
            due = dict(await games.store.due(pulse, _MOST_DUE + len(self._shunned) + len(self._tasks)))
        for game in list(self._kept.values()):
            if (deadline := self._deadline(game.history)) is None:
                games.release(self._kept.pop(game.id))
            elif deadline <= pulse.now:
                due.setdefault(game.id, len(game.history.entries))
        for game_id, head in due.items():
            if game_id not in self._shunned and ("bots", game_id) not in self._tasks:
                self._spawn("alarm", game_id, partial(self._ring, game_id, head, pulse, self._failures))

    def _deadline(self, history: History) -> int | None:
        head = len(history.entries)
        due = (
            history.deadline(self._games.clock, history.table, head)
            if head and is_on_the_clock(history.table)
            else None
        )
        return None if due is None else millis(due)

    async def _ring(self, game_id: str, head: int, pulse: Pulse, failures: int) -> None:
        games, timed_out = self._games, False

        def decide(history: History) -> tuple[Draft, None] | None:
            nonlocal timed_out
            draft, timed_out = draft_on(history), False
            # A failure since the pulse may have been this very player's move.
            if len(history.entries) != head or games.guard.failures != failures:
                return None
            if history.time_is_up(games.clock):
                draft.call_last_hand(by_host=False)
                return draft, None
            if self._is_set_for_the_round(history):  # the store's clock is a little ahead of this node's
                return None
            if bot_is_on_turn(draft.table):
                self._spawn("bots", game_id, partial(self._bots.play, game_id))
                return None
            if (deadline := self._deadline(history)) is None:
                draft.end(Ending.EXPIRED, "expire")
            elif games.watchdog.look() or deadline > min(pulse.now, millis(games.clock.now())):
                self._keep(game_id)
                return None
            else:
                draft.time_out()
                timed_out = True
            return draft, None

        await games.slices.turn(game_id)
        await games.command(game_id, decide)
        games.counts["timeouts"] += timed_out

    def _is_set_for_the_round(self, history: History) -> bool:
        table, entries = history.table, history.entries
        ends = pending_round_end(table, entries)
        return ends is not None and Alarm(ends, 0) == alarm(
            table, (), entries, history.private.bot_millis, self._games.limits
        )

    def _keep(self, game_id: str) -> None:
        if game_id not in self._kept:
            self._kept[game_id] = self._games.hold(game_id)

    def _take_up(self, game: LiveGame) -> None:
        self._shunned.discard(game.id)  # it has been mended, or is a new game under the same id
        history = game.history
        if is_on_the_clock(history.table):
            history.now(self._games.clock)
            if history.lead:
                self._keep(game.id)
            elif game.id in self._kept:
                self._games.release(self._kept.pop(game.id))
        if bot_is_on_turn(history.table):
            self._spawn("bots", game.id, partial(self._bots.play, game.id))

    def hint(self, game_id: str) -> None:
        """The store may be ahead of the cache."""
        if self._games.watched(game_id) is not None:
            self._behind.add(game_id)
            self._spawn("follow", game_id, partial(self._follow, game_id))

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
