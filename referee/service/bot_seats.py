"""The moves of the seats that the server plays."""

import asyncio

from referee.engine.seats import SEATS
from referee.service.clocks import bot_is_on_turn
from referee.service.draft import Draft
from referee.service.games import Games, draft_on
from referee.service.history import History

_UNATTENDED_SECONDS = 0.01
"""Between the moves of all games of four bots together. Nobody waits for them, and they would take the whole CPU."""


class BotSeats:
    def __init__(self, games: Games) -> None:
        self._games = games
        self._unattended = asyncio.Lock()

    async def play(self, game_id: str) -> None:
        """Until no bot is on turn."""
        games = self._games
        while True:
            await games.slices.turn(game_id)
            history, _ = await games.command(game_id, _bot_move)
            if games.stopping or not bot_is_on_turn(history.table):
                return
            if all(map(history.table.is_bot, SEATS)):
                async with self._unattended:
                    await asyncio.sleep(_UNATTENDED_SECONDS)
            await asyncio.sleep(0)  # lets others run, which a store in memory would not


def _bot_move(history: History) -> tuple[Draft, None] | None:
    draft = draft_on(history)
    if draft.table.game.turn is None or not bot_is_on_turn(draft.table):
        return None
    draft.bot_move(draft.table.game.turn)
    return draft, None
