"""Keeping this node's clock with the store's, and telling the store when no clock should have been running."""

import asyncio
import time
from contextlib import suppress

from referee.engine.refusals import Refused
from referee.faults import log
from referee.protocol import CallReason
from referee.service.games.repository import GameRepository
from referee.service.time.deadlines import IDLE_GRACE_MILLIS, millis
from referee.store import Pulse

_STEP_SECONDS = 0.25
"""A smaller change of the store's clock is drift."""
_FAR_MILLIS = 2**50
_SETTLING_SECONDS = 2


class Timekeeper:
    def __init__(self, games: GameRepository) -> None:
        self._games = games
        self._stepped_back = asyncio.Event()

    async def pulse(self, gap: int, starting: bool = False) -> Pulse:
        """As `Store.pulse`. A step of the clock is an outage too, and so is a spell in which this node was too busy."""
        games = self._games
        pulse, step = await self._ask(gap)
        step = 0 if starting else step
        # The store shows a step back that came while this node was down, or that only another node saw.
        if step < 0 or pulse.recovered > pulse.now or (not gap and pulse.recovered != pulse.now):
            self._stepped_back.set()
            log.warning(
                "the clock stepped", extra={"fields": {"direction": "back", "seconds": -step or None}}
            )
        elif step:
            log.warning("the clock stepped", extra={"fields": {"direction": "forward", "seconds": step}})
        elif not starting and games.watchdog.look():
            games.counts["busy_spells"] += 1
            log.warning("too busy to hear moves, which counts as an outage")
        else:
            return pulse
        with games.watchdog.telling():
            return await self._end_outage()

    async def _end_outage(self) -> Pulse:
        pulse, step = await self._ask(-_FAR_MILLIS)  # after a step back, the last pulse lies in the future
        if step < 0:
            self._stepped_back.set()
        return pulse

    async def _ask(self, gap: int) -> tuple[Pulse, float]:
        asked = time.monotonic()
        pulse = await self._games.store.pulse(gap)
        step = self._games.clock.set(pulse, asked)
        return pulse, round(step, 3) if abs(step) > _STEP_SECONDS else 0

    async def keep_freeing_games(self) -> None:
        """Loads the games whose alarms were set before a step back, and so lie too far ahead. At the start too.

        One with a clock of an hour or more is taken up when somebody next looks at it.
        """
        sweeps = 1
        while True:
            if self._stepped_back.is_set():
                self._stepped_back.clear()
                sweeps = 2  # again a little later, for the appends that were under way
            try:
                await self._sweep()
                sweeps -= 1
            except Refused:  # the store is down
                pass
            # Not `wait_for`, which on Python 3.11 loses a cancellation that comes with the event.
            with suppress(TimeoutError):
                async with asyncio.timeout(_SETTLING_SECONDS if sweeps else None):
                    await self._stepped_back.wait()

    async def _sweep(self) -> None:
        games = self._games
        with games.guard:
            ever = Pulse(_FAR_MILLIS, _FAR_MILLIS - IDLE_GRACE_MILLIS + 1)
            timed = await games.store.due(ever, games.limits.open_games)
        for game_id in reversed(list(timed)):
            await games.scheduler.wait_for_slice(self)
            try:
                await self._free(game_id)
            except Refused as refusal:
                if refusal.reason == CallReason.STORE_UNAVAILABLE:
                    raise

    async def _free(self, game_id: str) -> None:
        games = self._games
        stored = await games.look(game_id)
        if (
            stored
            and stored.alarm
            and stored.alarm.at - stored.alarm.grace > millis(games.clock.now()) + 1000
        ):
            game = games.hold(game_id)
            try:
                await games.confirm(game)
                games.on_fresh(game)
            finally:
                games.release(game)
