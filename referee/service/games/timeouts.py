"""Firing deadlines: a turn clock or a time limit has run out, a bot is late, or nobody has come."""

from functools import partial

from referee.engine.events import Ending
from referee.log.events import TimedOut
from referee.log.order import time_is_up
from referee.service.games.bot_seats import BotSeats
from referee.service.games.history import History
from referee.service.games.repository import GameRepository
from referee.service.games.transaction import Transaction, begin
from referee.service.runtime.runtime import Runtime
from referee.service.time import deadlines
from referee.store import Pulse

_MOST_DUE = 500


class Timeouts:
    def __init__(self, runtime: Runtime, games: GameRepository, bots: BotSeats) -> None:
        self._runtime, self._games, self._bots = runtime, games, bots

    async def fire_due(self, pulse: Pulse) -> None:
        """Starts a task for each game whose stored alarm is due."""
        runtime, tasks = self._runtime, self._runtime.tasks
        with runtime.guard:
            due = await runtime.store.due(pulse, _MOST_DUE + len(tasks.quarantined) + len(tasks))
        for game_id, head in due.items():
            if game_id not in tasks.quarantined and not self._bots.are_playing(game_id):
                tasks.start("alarm", game_id, partial(self._fire, game_id, head, pulse))

    async def _fire(self, game_id: str, head: int, pulse: Pulse) -> None:
        def decide(history: History) -> tuple[Transaction, None] | None:
            transaction = begin(history)
            if len(history.entries) == head:  # or else somebody has moved since
                self._rule(transaction, pulse)
            return (transaction, None) if transaction.events else None

        await self._runtime.scheduler.wait_for_slice(game_id)
        history, span = await self._games.command(game_id, decide)
        if span.first and any(
            isinstance(each.event, TimedOut) for each in history.entries[span.first - 1 : span.last]
        ):
            self._runtime.counts["timeouts"] += 1

    def _rule(self, transaction: Transaction, pulse: Pulse) -> None:
        history, table, outages = transaction.history, transaction.table, self._games.outages
        entries, now = history.entries, history.time(self._games.clock)
        if time_is_up(table, deadlines.time_played(table, entries, now)):
            transaction.call_last_hand(by_host=False)
            return
        wait, _ = deadlines.next_deadline(table, (), entries, history.secrets.bot_millis, self._games.limits)
        match wait:
            case "round":  # the store's clock is a little ahead of this node's
                pass
            case "bot":
                self._bots.start(history)
            case _ if outages.unrecorded:  # it may have cost this very player a move
                pass
            case "turn":
                if deadlines.turn_end(table, entries, len(entries), outages.recovered) <= min(pulse.now, now):
                    transaction.time_out()
            case "empty seat":
                for seat in deadlines.overdue(table, entries, outages.recovered, now):
                    transaction.send_away(seat)
            case "idle":
                transaction.end(Ending.EXPIRED, "expire")
