"""The moves of the seats that the server plays."""

import asyncio
from functools import partial

from referee.engine.seats import SEATS
from referee.log.order import time_is_up
from referee.service.games.history import History
from referee.service.games.repository import GameRepository
from referee.service.games.transaction import Transaction, begin
from referee.service.runtime.runtime import Runtime
from referee.service.time.deadlines import bot_is_on_turn, bot_time, time_played

_UNATTENDED_SECONDS = 0.01
"""Between the moves of all the games that only bots are playing. They would take the whole CPU."""
_LOOK_SECONDS = 0.5
"""In a longer pause, a bot looks this often whether the round's time has run out."""


class BotSeats:
    def __init__(self, runtime: Runtime, games: GameRepository) -> None:
        self._runtime, self._games = runtime, games
        self._unattended = asyncio.Lock()

    def start(self, history: History) -> None:
        """If a bot is on turn, a background task plays until none is."""
        if bot_is_on_turn(history.table):
            game_id = history.table.opening.game_id
            self._runtime.tasks.start("bots", game_id, partial(self._play, game_id))

    def are_playing(self, game_id: str) -> bool:
        return self._runtime.tasks.is_running("bots", game_id)

    async def _play(self, game_id: str) -> None:
        with self._games.cache.holding(game_id):  # or a full cache would have it loaded again for each move
            await self._move_while_on_turn(game_id)

    async def _move_while_on_turn(self, game_id: str) -> None:
        while True:
            await self._runtime.scheduler.wait_for_slice(game_id)
            history, _ = await self._games.command(game_id, self._move)
            if self._runtime.stopping or not bot_is_on_turn(history.table):
                return
            if all(map(history.table.is_played_by_a_bot, SEATS)):
                async with self._unattended:
                    await asyncio.sleep(_UNATTENDED_SECONDS)
            # Even 0 lets others run, which a store in memory would not.
            await asyncio.sleep(min(self._pause_left(history), _LOOK_SECONDS))

    def _pause_left(self, history: History) -> float:
        """In seconds, for the bot on turn."""
        if not (pause := history.secrets.bot_millis):
            return 0
        due = bot_time(history.table, history.entries, pause)
        return max(due - history.time(self._games.clock), 0) / 1000

    def _move(self, history: History) -> tuple[Transaction, None] | None:
        transaction = begin(history)
        if transaction.table.game.turn is None or not bot_is_on_turn(transaction.table):
            return None
        if not self._pause_left(history):
            transaction.bot_move(transaction.table.game.turn)
        elif time_is_up(
            history.table, time_played(history.table, history.entries, history.time(self._games.clock))
        ):
            transaction.call_last_hand(by_host=False)
        return (transaction, None) if transaction.events else None
