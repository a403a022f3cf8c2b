"""Deleting acknowledged games once they are old enough."""

import math
from functools import partial

import attrs

from referee.engine.refusals import Malformed, Refused
from referee.protocol import CallReason
from referee.protocol.arguments import expect
from referee.service.admin.catalogue import Catalogue
from referee.service.admin.listings import Period, page_start
from referee.service.runtime.runtime import Runtime
from referee.service.time.clock import Clock, millis
from referee.store import Query

_DAY_MILLIS, _SWEEP_MILLIS = 86_400_000, 3_600_000
_MOST_DAYS = 36_500


def check_keep_days(days: float | None) -> None:
    if days is not None:
        expect("keep_days", days, int | float, "a number of days")
        if isinstance(days, bool) or not 0 < days <= _MOST_DAYS:
            raise Malformed(f"Games are kept for more than 0 days, and for at most {_MOST_DAYS:,}.")


class Retention:
    """With `days` None, every game is kept. Nodes may sweep at the same time."""

    def __init__(self, runtime: Runtime, catalogue: Catalogue, clock: Clock, days: float | None) -> None:
        check_keep_days(days)
        self._runtime, self._catalogue, self._clock, self._days = runtime, catalogue, clock, days
        self._swept_at = -math.inf

    def sweep_if_due(self) -> None:
        now = self._clock.now()
        if self._days is not None and now - self._swept_at >= _SWEEP_MILLIS:
            self._swept_at = now
            cutoff = self._clock.without_offset(now) - round(self._days * _DAY_MILLIS)
            self._runtime.tasks.start("retention", "", partial(self._sweep, cutoff))

    async def _sweep(self, cutoff: int) -> None:
        query, period = Query(limit=100, state="ended"), Period(created_before=cutoff, ended_before=cutoff)
        while True:
            page = await self._catalogue.search(query, period)
            for game in page.games:
                if game.acknowledged:
                    await self._delete(game.game_id, millis(game.created))
            if not page.next_page_token:
                return
            query = attrs.evolve(query, after=page_start(page.next_page_token))

    async def _delete(self, game_id: str, created: int) -> None:
        await self._runtime.scheduler.wait_for_slice(self)
        try:
            await self._catalogue.delete(game_id, created)
        except Refused as refusal:  # one game, which another node may have deleted, must not stop the sweep
            if refusal.reason in (CallReason.STORE_UNAVAILABLE, CallReason.SHUTTING_DOWN):
                raise
