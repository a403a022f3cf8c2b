"""The referee's background tasks: at most one for each job and game."""

import asyncio
from collections.abc import Callable, Coroutine

from referee.engine.refusals import Refused
from referee.faults import log, log_fault
from referee.protocol import CallReason
from referee.store.tasks import stop_tasks

Work = Callable[[], Coroutine[None, None, None]]


class BackgroundTasks:
    def __init__(self) -> None:
        self._tasks: dict[tuple[str, str], asyncio.Task[None]] = {}
        self.closed = False
        self.quarantined: set[str] = set()
        """Games on which a task has failed. Their alarms stay due, and must not crowd out the others."""

    def __len__(self) -> int:
        return len(self._tasks)

    def is_running(self, job: str, game_id: str) -> bool:
        return (job, game_id) in self._tasks

    def start(self, job: str, game_id: str, work: Work) -> None:
        if not (self.closed or self.is_running(job, game_id)):
            self._tasks[job, game_id] = asyncio.create_task(self._run(job, game_id, work))

    def close(self) -> None:
        """No task starts after this."""
        self.closed = True

    async def stop(self) -> None:
        self.close()
        await stop_tasks(self._tasks.values())

    async def _run(self, job: str, game_id: str, work: Work) -> None:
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
            del self._tasks[job, game_id]
