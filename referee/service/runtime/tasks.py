"""The referee's own tasks: at most one for each job and game."""

import asyncio
from collections.abc import Callable, Coroutine

from referee.engine.refusals import Refused
from referee.faults import log, log_fault
from referee.protocol import CallReason
from referee.service.games.repository import GameRepository
from referee.store.tasks import stop_tasks


class BackgroundTasks:
    def __init__(self, games: GameRepository) -> None:
        self._games = games
        self.tasks: dict[tuple[str, str], asyncio.Task[None]] = {}
        self.quarantined: set[str] = set()
        """Games that cannot be read or moved. They stay due, and must not crowd out the others."""

    async def stop(self) -> None:
        await stop_tasks(self.tasks.values())

    def start(self, job: str, game_id: str, work: Callable[[], Coroutine[None, None, None]]) -> None:
        if (job, game_id) not in self.tasks and not self._games.stopping:
            self.tasks[job, game_id] = asyncio.create_task(self._run(job, game_id, work))

    async def _run(self, job: str, game_id: str, work: Callable[[], Coroutine[None, None, None]]) -> None:
        try:
            await work()
        except Refused as refusal:  # if the store failed, the game's alarm or the next poll tries again
            if refusal.reason not in (CallReason.STORE_UNAVAILABLE, CallReason.GAME_NOT_FOUND):
                fields = {"game": game_id, "reason": str(refusal.reason)}
                log.warning("a game's bots and clock are set aside", extra={"fields": fields})
                self.quarantined.add(game_id)
        except Exception as error:
            log_fault(f"the referee's own work failed: {job}", error, game=game_id)
            self.quarantined.add(game_id)
        finally:
            del self.tasks[job, game_id]
