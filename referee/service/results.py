"""The games that have ended and are not acknowledged, as a feed."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress

from referee.engine.refusals import Refused
from referee.protocol import GameSummary
from referee.service.catalogue import Catalogue

_POLL_SECONDS = 1


async def each_result_once(catalogue: Catalogue) -> AsyncIterator[list[GameSummary]]:
    """A page at a time. The store is asked, so it also has the games that ended on other nodes."""
    sent: set[object] = set()
    while True:
        listed, token = set[object](), ""
        with suppress(Refused):  # the store is down, and the results will keep
            while True:
                page = await catalogue.page(None, True, {}, 100, token)
                games = {(game.game_id, game.created): game for game in page.games}
                yield [game for key, game in games.items() if key not in sent]
                listed.update(games)
                sent.update(games)
                if not (token := page.next_page_token):
                    sent = listed  # the others have been acknowledged
                    break
        await asyncio.sleep(_POLL_SECONDS)
