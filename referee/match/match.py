"""Running a match: its jobs take batches from the schedule, and each pair plays until it is finished."""

import asyncio
import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import AsyncExitStack, ExitStack, closing, contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from referee.match.logs import Logs
from referee.match.outcomes import Fault, Outcome, Seating, forfeited
from referee.match.results import PairResult, Result
from referee.match.schedule import Batch, Schedule
from referee.match.sides import Side
from referee.match.terms import Terms
from referee.match.workers import WorkerLost, Workers

if TYPE_CHECKING:
    from referee.match.server import MatchReferee

Listener = Callable[[Result, Seating, Outcome], None]
"""Told of each board at each table."""

_FALSE_STARTS = 3
"""A side that stops so many tables in a row at their first board forfeits the rest of the batch."""


class CannotLoad(Exception):
    """A side's function cannot be imported, which is a mistake to fix before any board is played."""

    def __init__(self, side: Side, fault: Fault) -> None:
        self.side, self.fault = side, fault


def play_match(
    terms: Terms, sides: Sequence[Side], *, out: Path | None = None, listener: Listener | None = None
) -> Result:
    """After Ctrl-C, or a signal to end, it gives the result so far. Call it on the main thread."""
    with closing(Logs(out)) as logs:
        match = _Match(terms, sides, logs, listener)
        asyncio.run(match.run())
    return match.result


@contextmanager
def _on_signals(stop: Callable[[], None]) -> Iterator[None]:
    loop = asyncio.get_running_loop()
    with ExitStack() as stack:
        for number in (getattr(signal, name, None) for name in ("SIGINT", "SIGTERM", "SIGHUP")):
            if number and signal.getsignal(number) is not signal.SIG_IGN:  # as under nohup
                before = signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop))
                stack.callback(signal.signal, number, before)
        yield


class _Match:
    def __init__(self, terms: Terms, sides: Sequence[Side], logs: Logs, listener: Listener | None) -> None:
        self._terms, self._sides, self._logs, self._listener = terms, sides, logs, listener
        self.result = Result(terms, sides)
        self._server: tuple[MatchReferee, str] | None = None

    async def run(self) -> None:
        async with AsyncExitStack() as stack:
            stopped = asyncio.Event()
            stack.enter_context(_on_signals(stopped.set))
            if any(side.command for side in self._sides):
                from referee.match.server import match_server  # gRPC is slow to load

                self._server = await stack.enter_async_context(match_server())
            playing = asyncio.create_task(self._play())
            playing.add_done_callback(lambda _: stopped.set())
            await stopped.wait()
            playing.cancel()  # once, however often Ctrl-C is pressed, so that the tables are cleared away
            await asyncio.wait([playing])
            if not playing.cancelled():
                playing.result()

    async def _play(self) -> None:
        for side in self._sides:
            if side.function and not side.is_our_own:
                await self._try_to_load(side)
        for pair in self.result.pairs:
            with closing(Workers(self._terms)) as workers:
                await self._play_pair(pair, workers)

    async def _try_to_load(self, side: Side) -> None:
        try:
            with closing(Workers(self._terms)) as workers:
                async with workers.borrow(Seating(side, side)):
                    pass
        except WorkerLost as lost:
            raise CannotLoad(side, lost.fault) from None

    async def _play_pair(self, pair: PairResult, workers: Workers) -> None:
        schedule = Schedule(self._terms, pair.first, pair.second)
        decided = asyncio.Event()

        def report(seating: Seating, outcome: Outcome) -> None:
            pair.add(seating, outcome)
            if self._listener:
                self._listener(self.result, seating, outcome)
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

    async def _play_batch(
        self, batch: Batch, workers: Workers, report: Callable[[Seating, Outcome], None]
    ) -> None:
        """After a table stops at a fault, new processes go on from the next board."""
        seating, boards = batch
        outcomes: list[Outcome] = []

        def note(outcome: Outcome) -> None:
            outcomes.append(outcome)
            report(seating, outcome)

        false_starts = 0
        while left := boards[len(outcomes) :]:
            try:
                await self._play_table(Batch(seating, left), workers, note)
            except WorkerLost as lost:
                note(forfeited(self._terms, boards[len(outcomes)], lost.fault))
            if fault := outcomes[-1].fault:
                false_starts = false_starts + 1 if outcomes[-1].board == left[0] else 0
                if fault.kind == "absent" or false_starts == _FALSE_STARTS:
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
