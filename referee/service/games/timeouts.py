"""Games that need the referee though nobody calls: a clock has run out, a bot is on turn, or the table is idle."""

from functools import partial

from referee.engine.events import Ending
from referee.service.games.bot_seats import BotSeats
from referee.service.games.cache import LiveGame
from referee.service.games.history import History
from referee.service.games.repository import GameRepository, begin
from referee.service.games.transaction import Transaction
from referee.service.runtime.tasks import BackgroundTasks
from referee.service.time.deadlines import alarm, bot_is_on_turn, is_on_the_clock, millis, pending_round_end
from referee.store import Alarm, Pulse

_MOST_DUE = 500


class Alarms:
    def __init__(self, games: GameRepository, tasks: BackgroundTasks) -> None:
        self._games, self._tasks, self._bots = games, tasks, BotSeats(games)
        # Games whose stored alarm is not their deadline. They stay in memory, and are rung from there.
        self._kept: dict[str, LiveGame] = {}

    async def ring(self, pulse: Pulse, failures: int) -> None:
        """`failures` is the count of the store's failures before the pulse."""
        games = self._games
        with games.guard:
            due = dict(
                await games.store.due(
                    pulse, _MOST_DUE + len(self._tasks.quarantined) + len(self._tasks.tasks)
                )
            )
        for game in list(self._kept.values()):
            if (deadline := self._deadline(game.history)) is None:
                games.release(self._kept.pop(game.id))
            elif deadline <= pulse.now:
                due.setdefault(game.id, len(game.history.entries))
        for game_id, head in due.items():
            if game_id not in self._tasks.quarantined and ("bots", game_id) not in self._tasks.tasks:
                self._tasks.start("alarm", game_id, partial(self._ring, game_id, head, pulse, failures))

    def _deadline(self, history: History) -> int | None:
        head = len(history.entries)
        due = (
            history.deadline(self._games.clock, history.table, head)
            if head and is_on_the_clock(history.table)
            else None
        )
        return None if due is None else millis(due)

    async def _ring(self, game_id: str, head: int, pulse: Pulse, failures: int) -> None:
        games, timed_out = self._games, False

        def decide(history: History) -> tuple[Transaction, None] | None:
            nonlocal timed_out
            transaction, timed_out = begin(history), False
            # A failure since the pulse may have been this very player's move.
            if len(history.entries) != head or games.guard.failures != failures:
                return None
            if history.time_is_up(games.clock):
                transaction.call_last_hand(by_host=False)
                return transaction, None
            if self._is_set_for_the_round(history):  # the store's clock is a little ahead of this node's
                return None
            if bot_is_on_turn(transaction.table):
                self._tasks.start("bots", game_id, partial(self._bots.play, game_id))
                return None
            if (deadline := self._deadline(history)) is None:
                transaction.end(Ending.EXPIRED, "expire")
            elif games.watchdog.look() or deadline > min(pulse.now, millis(games.clock.now())):
                self._keep(game_id)
                return None
            else:
                transaction.time_out()
                timed_out = True
            return transaction, None

        await games.scheduler.wait_for_slice(game_id)
        await games.command(game_id, decide)
        games.counts["timeouts"] += timed_out

    def _is_set_for_the_round(self, history: History) -> bool:
        table, entries = history.table, history.entries
        ends = pending_round_end(table, entries)
        return ends is not None and Alarm(ends, 0) == alarm(
            table, (), entries, history.secrets.bot_millis, self._games.limits
        )

    def _keep(self, game_id: str) -> None:
        if game_id not in self._kept:
            self._kept[game_id] = self._games.hold(game_id)

    def take_up(self, game: LiveGame) -> None:
        self._tasks.quarantined.discard(game.id)  # it has been fixed, or is a new game under the same id
        history = game.history
        if is_on_the_clock(history.table):
            history.now(self._games.clock)
            if history.lead:
                self._keep(game.id)
            elif game.id in self._kept:
                self._games.release(self._kept.pop(game.id))
        if bot_is_on_turn(history.table):
            self._tasks.start("bots", game.id, partial(self._bots.play, game.id))
