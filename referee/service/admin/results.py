"""The games that have ended and are not acknowledged, as a feed."""

import asyncio
from collections.abc import AsyncIterator, Sequence

import attrs

from referee.engine.refusals import Refused
from referee.protocol import GameSummary
from referee.service.admin.catalogue import Catalogue
from referee.service.admin.listings import page_start
from referee.service.runtime.runtime import Runtime
from referee.service.time.clock import Clock
from referee.store import Query

_Page = tuple[Sequence[GameSummary], tuple[int, str] | None]
"""Some games, and where the next page starts."""

_POLL_SECONDS = 1
_BACKLOG = Query(limit=100, unacknowledged=True)
_COMMIT_MILLIS = 3000
"""A game's end is stamped before it is committed. One that takes longer still comes with the rest of the backlog."""


class Results:
    """The store is asked, so a feed also has the games that ended on other nodes."""

    def __init__(self, runtime: Runtime, catalogue: Catalogue, clock: Clock) -> None:
        self._runtime, self._catalogue, self._clock = runtime, catalogue, clock

    async def each_until_acknowledged(self, poll: float) -> AsyncIterator[GameSummary]:
        async for games, _ in self._pages(poll):
            for game in games:
                yield game

    async def each_once(self) -> AsyncIterator[list[GameSummary]]:
        sent, listed = set[object](), set[object]()
        async for games, ends_the_backlog in self._pages(_POLL_SECONDS):
            found = {(game.game_id, game.created): game for game in games}
            yield [game for key, game in found.items() if key not in sent]
            sent.update(found)
            listed.update(found)
            if ends_the_backlog:
                sent, listed = listed, set()  # the others have been acknowledged

    async def _pages(self, poll: float) -> AsyncIterator[tuple[Sequence[GameSummary], bool]]:
        """Each page, and whether it is the backlog's last.

        The whole backlog comes first. After that each poll reads only the backlog's next page, so that a long one
        costs little. New results must not wait their turn in it, so the poll also asks for what has just ended.
        """
        last_poll = self._store_time()
        async for games, after in self._read(_BACKLOG, poll):
            yield games, after is None
        start = None
        while not self._runtime.stopping:
            await asyncio.sleep(poll)
            this_poll = self._store_time()
            games, after = await self._page(attrs.evolve(_BACKLOG, after=start), poll)
            yield games, after is None
            was_the_only_page = start is None and after is None
            if not was_the_only_page:
                just_ended = attrs.evolve(_BACKLOG, ended_since=min(last_poll, this_poll) - _COMMIT_MILLIS)
                async for games, _ in self._read(just_ended, poll):
                    yield games, False
            last_poll, start = this_poll, after

    async def _read(self, query: Query, poll: float) -> AsyncIterator[_Page]:
        while True:
            games, after = await self._page(query, poll)
            yield games, after
            if after is None:
                return
            query = attrs.evolve(query, after=after)

    async def _page(self, query: Query, poll: float) -> _Page:
        while not self._runtime.stopping:
            try:
                page = await self._catalogue.search(query)
            except Refused:  # the store is down, and the results will keep
                await asyncio.sleep(poll)
            else:
                return page.games, page_start(page.next_page_token)
        return (), None

    def _store_time(self) -> int:
        return self._clock.without_offset(self._clock.now())
