"""The moves of the seats that the server plays."""

import asyncio

from referee.engine.seats import SEATS
from referee.service.games.history import History
from referee.service.games.repository import GameRepository, begin
from referee.service.games.transaction import Transaction
from referee.service.time.deadlines import bot_is_on_turn, bot_time, millis

_UNATTENDED_SECONDS = 0.01
"""Between the moves of all games of four bots together. Nobody waits for them, and they would take the whole CPU."""
_LOOK_SECONDS = 0.5
"""In a longer pause, a bot looks this often whether the round's time has run out."""


class BotSeats:
    def __init__(self, games: GameRepository) -> None:
        self._games = games
        self._unattended = asyncio.Lock()

    async def play(self, game_id: str) -> None:
        """Until no bot is on turn."""
        games = self._games
        while True:
            await games.scheduler.wait_for_slice(game_id)
            history, _ = await games.command(game_id, self._move)
            if games.stopping or not bot_is_on_turn(history.table):
                return
            if all(map(history.table.is_bot, SEATS)):
                async with self._unattended:
                    await asyncio.sleep(_UNATTENDED_SECONDS)
            # Even 0 lets others run, which a store in memory would not.
            await asyncio.sleep(min(self._pause_left(history), _LOOK_SECONDS))

    def _pause_left(self, history: History) -> float:
        """In seconds, for the bot on turn."""
        if not (pause := history.secrets.bot_millis):
            return 0
        due = bot_time(history.table, history.entries, pause)
        return max(due - millis(history.now(self._games.clock)), 0) / 1000

    def _move(self, history: History) -> tuple[Transaction, None] | None:
        transaction = begin(history)
        if transaction.table.game.turn is None or not bot_is_on_turn(transaction.table):
            return None
        if not self._pause_left(history):
            transaction.bot_move(transaction.table.game.turn)
        elif history.time_is_up(self._games.clock):
            transaction.call_last_hand(by_host=False)
        return (transaction, None) if transaction.events else None
