"""The operator's work on the stored games as a whole: listing, acknowledging and deleting."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import attrs

from referee.engine.refusals import Malformed, Refused
from referee.engine.state import OVER
from referee.faults import log
from referee.protocol import CallReason, GamePage, GameSummary
from referee.protocol.replies import GameState
from referee.service.access.limits import MAX_PAGE, check_labels, check_text
from referee.service.admin.listings import Period, open_summary, page_start, page_token, size_of, summary
from referee.service.games.cache import LiveGame, not_found
from referee.service.games.rematches import before_deleting
from referee.service.games.repository import GameRepository, NewerGame
from referee.service.runtime.runtime import Runtime
from referee.service.time.clock import moment
from referee.store import Listing, Query

_LISTED_AT_A_TIME = 25
_ANY_TIME = Period()
_PAGE_BYTES = 1 << 20
"""A page ends with the game that fills this, which keeps it well under the 4 MiB that gRPC clients take."""


class Catalogue:
    def __init__(self, runtime: Runtime, games: GameRepository) -> None:
        self._runtime, self._games = runtime, games

    async def page(
        self,
        state: GameState | None,
        unacknowledged: bool,
        labels: dict[str, str],
        size: int,
        token: str,
        player_id: str,
        period: Period,
    ) -> GamePage:
        if state not in (None, "waiting", "playing", "ended"):
            raise Malformed("A game's state is waiting, playing or ended.")
        if not 1 <= size <= MAX_PAGE:
            raise Malformed(f"A page has 1 to {MAX_PAGE} games.")
        check_labels(self._games.limits, labels)
        check_text("A player id", player_id, self._games.limits.name_chars)
        after = page_start(token)
        if period.created_since is not None:
            after = max(after or (0, ""), (period.created_since, ""))
        has_ended = period.ended_since is not None or period.ended_before is not None
        query = Query(
            limit=size,
            state=state or ("ended" if has_ended else None),
            unacknowledged=unacknowledged,
            labels=labels,
            after=after,
            player_id=player_id,
            ended_since=max(period.ended_since or 0, 0),
        )
        return await self.search(query, period)

    async def search(self, query: Query, period: Period = _ANY_TIME) -> GamePage:
        """One page, of at most `query.limit` games."""
        size, player_id, token = query.limit, query.player_id, ""
        query = attrs.evolve(query, limit=_LISTED_AT_A_TIME)
        games: list[GameSummary] = []
        room = _PAGE_BYTES
        while True:
            await self._runtime.scheduler.wait_for_slice(self)
            with self._runtime.guard:
                found = await self._runtime.store.list_games(query)
            for listing in found:
                if period.created_before is not None and listing.created >= period.created_before:
                    return GamePage(games, "")
                if len(games) == size or room <= 0:
                    return GamePage(games, token)
                game, token = await self._summary(listing), page_token(listing)
                is_seated = any(each.player_id == player_id for each in game.players.values())
                if (is_seated or not player_id) and period.holds_end_of(game):
                    games.append(game)
                    room -= size_of(game)
            if len(found) < query.limit:
                return GamePage(games, "")
            query = attrs.evolve(query, after=(found[-1].created, found[-1].game_id))

    async def _summary(self, listing: Listing) -> GameSummary:
        game = summary(listing)
        if listing.state == "ended" and (game.ended or not game.end):
            return game
        try:
            if game.end:  # a platform's own store has had no migration, so its older results lack these
                history = await self._games.read(listing.game_id)
                table, ended = history.table, moment(history.latest)
                game = attrs.evolve(game, ended=ended, timeouts=table.all_timeouts, absences=table.absences)
            elif stored := await self._games.read_header(listing.game_id):
                game = open_summary(game, stored.private)
        except Refused as refusal:
            if refusal.reason not in (CallReason.GAME_DAMAGED, CallReason.GAME_NOT_FOUND):
                raise
        await self._runtime.scheduler.wait_for_slice(self)
        return game

    @asynccontextmanager
    async def _ended(self, game_id: str) -> AsyncIterator[tuple[LiveGame, int | None]]:
        """An ended game and when it was created. It is locked, so that no new game takes its id meanwhile."""
        with self._games.cache.holding(game_id) as game:
            async with game.lock:
                yield game, await self._require_ended(game)

    async def _require_ended(self, game: LiveGame) -> int | None:
        try:
            history = await self._games.confirm_locked(game)
        except Refused as refusal:
            # A damaged game can never be played, and must be removable.
            if refusal.reason == CallReason.GAME_DAMAGED and not isinstance(refusal, NewerGame):
                return None
            raise
        if history.table.game.phase is not OVER:
            raise Refused(CallReason.GAME_NOT_OVER, "The game has not ended. Wait for it, or abandon it.")
        return history.created

    async def acknowledge(self, game_id: str) -> None:
        async with self._ended(game_id):
            with self._runtime.guard:
                await self._runtime.store.acknowledge(game_id)

    async def delete(self, game_id: str, listed_as_created: int | None = None) -> None:
        async with self._ended(game_id) as (game, created):
            if listed_as_created is not None:
                if created not in (None, listed_as_created):  # a new game has taken the id
                    raise not_found()
                created = listed_as_created
            try:
                with self._runtime.guard:
                    await before_deleting(self._runtime.store, game.history)
                    await self._runtime.store.delete(game_id, created)
            except BaseException:
                game.doubt()
                raise
            finally:
                game.forget(not_found())
        log.info("game deleted", extra={"fields": {"game": game_id}})
