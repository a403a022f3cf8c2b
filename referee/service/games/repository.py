"""Load, decide, append, publish: the one way in which a game is read or changed.

The cache is only a shortcut. An append is conditional on the head, so a move that is accepted needs no other
check. Any other answer that could rest on a stale cache is given only once the stored head is confirmed.
"""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable
from typing import cast

from referee.engine.refusals import Refused
from referee.engine.state import OVER
from referee.faults import log, log_fault
from referee.log.codec import NewerFormat
from referee.log.entries import chain
from referee.log.table import Table
from referee.protocol import CallReason
from referee.service.access.limits import Limits
from referee.service.games.cache import Cache, LiveGame, not_found
from referee.service.games.forgetting import erasure_of, without_player
from referee.service.games.history import History
from referee.service.games.requests import Request, Span
from referee.service.games.summary import new_player_ids, result_of, state_of
from referee.service.games.transaction import Transaction
from referee.service.runtime.runtime import Runtime
from referee.service.time.clock import Clock, moment
from referee.service.time.deadlines import is_on_the_clock, next_deadline
from referee.service.time.outages import Outages
from referee.store import Append, Conflict, Damaged, ErasingStore, Row, StoredGame

_MOST_ATTEMPTS = 20
_LOADS_AT_ONCE, _LONG_GAME_ENTRIES, _SECONDS_A_ROW = 2, 2000, 1e-5


def damaged() -> Refused:
    return Refused(CallReason.GAME_DAMAGED, "The stored game is damaged. Tell the operator.")


def keeps_changing() -> Refused:
    return Refused(CallReason.STORE_UNAVAILABLE, "The game keeps changing. Repeat the call.")


class NewerGame(Refused):
    """A later release wrote this game, and another node may be serving it."""


class GameRepository:
    """`on_change` is called when this node has loaded a game or appended to it."""

    def __init__(
        self,
        runtime: Runtime,
        clock: Clock,
        outages: Outages,
        limits: Limits,
        on_change: Callable[[History], None],
    ) -> None:
        self._runtime, self._on_change = runtime, on_change
        self.clock, self.outages, self.limits = clock, outages, limits
        self.cache = Cache(limits.cached_entries)
        self._loading = asyncio.Semaphore(_LOADS_AT_ONCE)
        self._shared = runtime.store.shared

    def may_be_stale(self, game: LiveGame) -> bool:
        return self._shared or game.doubtful

    async def confirm(self, game: LiveGame) -> History:
        """The history of a held game, as of now."""
        if not game.history.entries or self.may_be_stale(game):
            asked = time.monotonic()
            async with game.confirming:
                # One look in the store serves all who asked before it began.
                if game.confirmed_at <= asked or not game.history.entries:
                    async with game.lock:
                        began = time.monotonic()
                        await self.confirm_locked(game)
                        game.confirmed_at = began
        return game.history

    async def confirm_locked(self, game: LiveGame) -> History:
        """`confirm`, for a caller that has the game's lock."""
        if not game.history.entries or self.may_be_stale(game):
            await self._catch_up(game)
        if not game.history.entries:
            raise not_found()
        return game.history

    async def read(self, game_id: str) -> History:
        with self.cache.holding(game_id) as game:
            return await self.confirm(game)

    async def read_header(self, game_id: str) -> StoredGame | None:
        """What is stored beside a game's log, without the log."""
        stored = await self._fetch(game_id, 2**31 - 1)
        if isinstance(stored, Damaged):
            raise self._unreadable(game_id, stored)
        return stored

    async def _fetch(self, game_id: str, after: int) -> StoredGame | Damaged | None:
        with self._runtime.guard:
            try:
                return await self._runtime.store.read(game_id, after)
            except Damaged as error:  # no outage, which would hold every other game's clock
                return error

    async def _fetch_whole(self, game_id: str) -> StoredGame | Damaged | None:
        """A store reads a log in one piece, so long ones are spaced out."""
        async with self._loading:
            stored = await self._fetch(game_id, 0)
            if isinstance(stored, StoredGame) and len(stored.rows) > _LONG_GAME_ENTRIES:
                await asyncio.sleep(len(stored.rows) * _SECONDS_A_ROW)
            return stored

    def _unreadable(self, game_id: str, error: Exception) -> Refused:
        if isinstance(error, NewerFormat):
            log_fault("a stored game needs a newer release", error, game=game_id)
            return NewerGame(CallReason.GAME_DAMAGED, f"The stored game needs a newer release: {error}.")
        log_fault("a stored game is damaged", error, game=game_id)
        self._runtime.counts["damaged_reads"] += 1
        return damaged()

    def _publish(self, game: LiveGame, began: float) -> None:
        """The game has new entries, from a store call that began at that monotonic time."""
        # An ended game may be from before the offset was dropped.
        if game.history.table.game.phase is not OVER:
            self.clock.observe(game.history.latest)
        if is_on_the_clock(game.history.table):
            self.outages.note_wait(time.monotonic() - began)
        for cursor in game.cursors:
            cursor.wake()

    async def _catch_up(self, game: LiveGame) -> None:
        """With the game's lock held."""
        known, began = len(game.history.entries), time.monotonic()
        stored = await (self._fetch(game.id, known - 1) if known else self._fetch_whole(game.id))
        if stored is None:
            game.forget(not_found())
            return
        try:
            if isinstance(stored, Damaged):
                raise stored
            if not await game.history.read_on(stored, self._runtime.scheduler):
                return
        except Exception as error:
            if known:  # the stored log may be whole, and only no longer the one that is cached
                game.forget(
                    Refused(CallReason.STORE_UNAVAILABLE, "The stored game has changed. Watch again.")
                )
                await self._catch_up(game)
                return
            raise self._unreadable(game.id, error) from None
        self._publish(game, began)
        if not known:
            self._on_change(game.history)

    async def command(
        self, game_id: str, decide: Callable[[History], tuple[Transaction, Request | None] | Span | None]
    ) -> tuple[History, Span]:
        """Commits the transaction that `decide` returns. A span is the answer to a repeat, and None changes nothing.

        `decide` runs again whenever the cache turns out to be stale.
        """
        with self.cache.holding(game_id) as game:
            async with game.lock:
                # After a failed append, read first: the cause may be damage that only a read shows.
                fresh = not game.history.entries or game.doubtful
                if fresh:
                    await self._catch_up(game)
                for _ in range(_MOST_ATTEMPTS):
                    trusted = fresh or not self.may_be_stale(game)
                    history = game.history
                    try:
                        decision = decide(history)
                    except Refused:
                        if trusted:
                            raise
                    else:
                        if decision is None or isinstance(decision, Span):
                            if trusted:
                                return history, decision or Span(0, 0)
                        elif span := await self._commit(game, *decision):
                            return history, span
                    await self._catch_up(game)
                    fresh = True
                raise keeps_changing()

    async def erase(self, game_id: str, player_id: str) -> bool:
        """Takes a player's data out of one game, on an `ErasingStore`. Says whether there was any."""
        with self.cache.holding(game_id) as game:
            async with game.lock:
                for _ in range(_MOST_ATTEMPTS):
                    history = await self.confirm_locked(game)
                    secrets = without_player(history, player_id)
                    if secrets == history.secrets:
                        return False
                    stored = await self.read_header(game_id)
                    erasure = erasure_of(
                        history, player_id, secrets, stored.listing.result if stored else None
                    )
                    try:
                        with self._runtime.guard:
                            await cast("ErasingStore", self._runtime.store).erase(erasure)
                    except Conflict:
                        await self._catch_up(game)
                        continue
                    except BaseException:
                        game.doubt()
                        raise
                    history.secrets, history.revision = secrets, erasure.revision + 1
                    return True
                raise keeps_changing()

    async def _commit(self, game: LiveGame, transaction: Transaction, request: Request | None) -> Span | None:
        """None if another append came first."""
        history = game.history
        now, began = history.time(self.clock), time.monotonic()
        if transaction.table.banks and not self.outages.suspected:
            transaction.charge(self.outages.recovered, now)
        transaction.carry_on(now)
        old, after, table, secrets = (
            history.entries,
            len(history.entries),
            transaction.table,
            transaction.secrets,
        )
        entries = chain(old[-1] if old else None, transaction.events, moment(now))
        if not old:
            history.created = self.clock.without_offset(now)
        span = Span(after + 1, after + len(entries))
        rows = [Row(entry.line) for entry in entries]
        if request is not None:
            rows[-1] = Row(entries[-1].line, request.record(span.first))
        result = result_of(table, secrets, self.clock.without_offset(now))
        alarm = None
        if result is None:
            _, alarm = next_deadline(table, old, entries, secrets.bot_millis, self.limits)
        before = history.secrets if old else None
        change = Append(
            game.id,
            after,
            rows,
            state_of(table),
            alarm,
            None if secrets is before else secrets.to_json(),
            result,
            history.created,
            transaction.labels,
            () if secrets is before else new_player_ids(transaction.events, secrets, before),
            history.revision,
        )
        try:
            with self._runtime.guard:
                await self._runtime.store.append(change)
        except Conflict:
            self._runtime.counts["conflicts"] += 1
            return None
        except BaseException:  # also when the caller hangs up
            game.doubt()
            raise
        game.doubtful = False
        history.extend(entries, transaction.deals, table, secrets)
        if request is not None:
            history.remember(request, span)
        self._count(game.id, span, table)
        self._publish(game, began)
        self._on_change(history)
        return span

    def _count(self, game_id: str, span: Span, table: Table) -> None:
        counts = self._runtime.counts
        counts["commands"] += 1
        if span.first == 1:
            counts["games_created"] += 1
            log.info("game created", extra={"fields": {"game": game_id}})
        if (end := table.game.sheet.end) is not None:
            counts["games_ended"] += 1
            log.info("game ended", extra={"fields": {"game": game_id, "reason": str(end.reason)}})
