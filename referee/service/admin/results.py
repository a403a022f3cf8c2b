"""The games that have ended and are not acknowledged, as a feed."""

from collections.abc import AsyncIterator

from referee.protocol import GameSummary
from referee.service.admin.catalogue import Catalogue

_POLL_SECONDS = 1


async def each_result_again(catalogue: Catalogue, poll: float) -> AsyncIterator[GameSummary]:
    async for page in catalogue.unacknowledged(poll):
        for game in page.games:
            yield game


async def each_result_once(catalogue: Catalogue) -> AsyncIterator[list[GameSummary]]:
    """A page at a time."""
    sent, listed = set[object](), set[object]()
    async for page in catalogue.unacknowledged(_POLL_SECONDS):
        games = {(game.game_id, game.created): game for game in page.games}
        yield [game for key, game in games.items() if key not in sent]
        listed.update(games)
        if not page.next_page_token:
            sent, listed = listed, set()  # the others have been acknowledged
