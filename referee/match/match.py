"""Running a match: its jobs take batches from the schedule, and each pair plays until it is finished."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack, closing, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from referee.engine.seats import Team
from referee.match.logs import Logs
from referee.match.outcomes import Fault, Outcome, Seating, forfeited
from referee.match.results import PairResult, Result
from referee.match.schedule import Batch, Schedule
from referee.match.sides import Side
from referee.match.terms import Terms
from referee.match.workers import WorkerLost, Workers

if TYPE_CHECKING:
    from referee.match.server import MatchReferee

Listener = Callable[[Seating, Outcome], None]
"""Told of each board at each table."""

_FALSE_STARTS = 3
"""A side that stops so many tables in a row at their first board forfeits the rest of the batch."""
_LOOK_SECONDS = 0.05


class CannotLoad(Exception):
    """A side's function cannot be imported, which is a mistake to fix before any board is played."""

    def __init__(self, side: Side, fault: Fault) -> None:
        self.side, self.fault = side, fault


def _first_error(error: Exception) -> Exception:
    return _first_error(error.exceptions[0]) if isinstance(error, ExceptionGroup) else error


class Match:
    def __init__(self, terms: Terms, sides: Sequence[Side], out: Path | None) -> None:
        self._terms, self._sides, self._logs = terms, sides, Logs(out)
        self.result = Result(terms, sides)
        self._server: tuple[MatchReferee, str] | None = None
        self._stopping = False

    def play(self, listener: Listener) -> None:
        """Plays, and then writes the logs. After an `OSError`, such as a full disk, `result` is the result so far."""
        try:
            with closing(self._logs):
                asyncio.run(self._run(listener))
        except ExceptionGroup as group:
            raise _first_error(group) from None

    def stop(self) -> None:
        """Makes `play` end its processes and return. A signal handler may call it, any number of times."""
        self._stopping = True

    async def _run(self, listener: Listener) -> None:
        async with AsyncExitStack() as stack:
            if any(side.command for side in self._sides):
                from referee.match.server import match_server  # gRPC is slow to load

                self._server = await stack.enter_async_context(match_server())
            playing = asyncio.create_task(self._play(listener))
            while not (playing.done() or self._stopping):
                await asyncio.wait([playing], timeout=_LOOK_SECONDS)
            playing.cancel()
            await asyncio.wait([playing])
            if not playing.cancelled():
                playing.result()

    async def _play(self, listener: Listener) -> None:
        for side in self._sides:
            if side.is_users_function:
                await self._try_to_load(side)
        for pair in self.result.pairs:
            with closing(Workers(self._terms)) as workers:
                await self._play_pair(pair, workers, listener)

    async def _try_to_load(self, side: Side) -> None:
        try:
            with closing(Workers(self._terms)) as workers:
                async with workers.borrow(Seating(side, side)):
                    pass
        except WorkerLost as lost:
            raise CannotLoad(side, lost.fault) from None

    async def _play_pair(self, pair: PairResult, workers: Workers, listener: Listener) -> None:
        schedule = Schedule(self._terms, pair.first, pair.second)
        decided = asyncio.Event()

        def report(seating: Seating, outcome: Outcome) -> None:
            pair.add(seating, outcome)
            listener(seating, outcome)
            if pair.is_finished:
                decided.set()

        async def job() -> None:
            for batch in schedule.batches():
                await self._play_batch(batch, workers, report)

        async with asyncio.TaskGroup() as tasks:
            jobs = [tasks.create_task(job()) for _ in range(self._terms.jobs)]
            await decided.wait()
            if pair.decision:
                for each in jobs:
                    each.cancel()

    async def _play_batch(self, batch: Batch, workers: Workers, report: Listener) -> None:
        """After a table stops at a fault, new processes go on from the next board."""
        seating, boards = batch
        outcomes: list[Outcome] = []

        def note(outcome: Outcome) -> None:
            outcomes.append(outcome)
            report(seating, outcome)

        false_starts: list[Team] = []
        while left := boards[len(outcomes) :]:
            try:
                await self._play_table(Batch(seating, left), workers, note)
            except WorkerLost as lost:
                note(forfeited(self._terms, boards[len(outcomes)], lost.fault))
            if fault := outcomes[-1].fault:
                false_starts = [*false_starts, fault.team] if outcomes[-1].board == left[0] else []
                if fault.kind == "absent" or false_starts[-_FALSE_STARTS:] == [fault.team] * _FALSE_STARTS:
                    for board in boards[len(outcomes) :]:
                        note(forfeited(self._terms, board, fault))

    async def _play_table(self, batch: Batch, workers: Workers, note: Callable[[Outcome], None]) -> None:
        seating, boards = batch
        async with (
            workers.borrow(seating) if any(side.function for side in seating) else nullcontext() as worker
        ):
            if worker and all(side.function for side in seating):
                async for outcome, log in worker.play(boards):
                    self._logs.add(seating.log_name(outcome.board), log)
                    note(outcome)
            else:
                from referee.match.served_table import ServedTable  # as `match_server`

                assert self._server is not None
                await ServedTable(self._terms, seating, boards, self._server, worker, self._logs).play(note)
