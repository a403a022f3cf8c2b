"""After a restore. The backup may lack moves that the players saw, so its open games cannot fairly go on."""

from referee.engine.events import Ending
from referee.engine.refusals import Refused
from referee.protocol import CallReason
from referee.service.access.limits import Limits
from referee.service.games.history import History
from referee.service.games.repository import GameRepository
from referee.service.games.transaction import Transaction, begin
from referee.service.runtime.runtime import Runtime
from referee.service.time.clock import Clock
from referee.service.time.outages import Outages
from referee.store import Store, transfer


def _end(history: History) -> tuple[Transaction, None]:
    transaction = begin(history)
    transaction.end(Ending.RESTORED, "end the game")
    return transaction, None


async def end_restored_games(store: Store) -> int:
    """Ends every open game in an opened store, and says how many. A damaged one is left: it cannot be played."""
    runtime, clock, ended = Runtime(store), Clock(store), 0
    games = GameRepository(
        runtime, clock, Outages(runtime, clock, tick=0), Limits(), on_change=lambda history: None
    )
    await clock.load()
    await clock.read(0)
    for state in ("waiting", "playing"):
        async for game_ids in transfer.pages(store, state):
            for game_id in game_ids:
                try:
                    await games.command(game_id, _end)
                    ended += 1
                except Refused as refusal:
                    if refusal.reason != CallReason.GAME_DAMAGED:
                        raise
    return ended
