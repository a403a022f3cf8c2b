"""The processes in which a match calls its sides' functions.

A worker serves one seating of one pair, so no function meets a board again with what it remembers of it.
"""

import asyncio
import os
import pickle
import subprocess
import sys
import time
from collections.abc import AsyncIterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, asynccontextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, cast

from referee.client_command import ProcessGroup, exit_text
from referee.engine.events import Event
from referee.engine.moves import Move
from referee.engine.seats import Seat, Team
from referee.match.monitor import Monitor
from referee.match.outcomes import Fault, Outcome, Seating, timeout
from referee.match.terms import Terms

_LOOK_SECONDS = 0.2
_SECONDS_TO_EXIT = 2


class WorkerLost(Exception):
    """A side's code hung, or ended the process."""

    def __init__(self, fault: Fault) -> None:
        self.fault = fault


class Worker:
    def __init__(self, terms: Terms, seating: Seating) -> None:
        self._terms, self._seating = terms, seating
        self._owed = 0
        """How many replies are still to come."""
        self._hung = False
        with ExitStack() as stack:
            folder = stack.enter_context(TemporaryDirectory(prefix="referee-match-"))
            self._monitor = Monitor(Path(folder))
            stack.callback(self._monitor.close)
            self._group = ProcessGroup(
                [sys.executable, "-P", "-u", "-m", "referee.match.worker_main", folder],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._monitor.outputs[Team.NS],
                env={"PYTHONHASHSEED": "0", **os.environ},  # or a set of cards has another order in each run
            )
            assert self._group.process.stdin and self._group.process.stdout
            self._requests = self._group.process.stdin
            self._replies = stack.enter_context(self._group.process.stdout)
            self._thread = stack.enter_context(ThreadPoolExecutor(1))  # it ends before the pipe that it reads
            self._resources = stack.pop_all()

    @property
    def is_idle(self) -> bool:
        return not self._owed and not self._group.exited.done()

    async def load(self) -> None:
        self._send((self._terms, self._seating), 1)
        try:
            await self._receive()
        except WorkerLost as lost:
            late = f" within {self._terms.startup:g} s" if lost.fault.kind == "timeout" else ""
            raise WorkerLost(
                Fault(lost.fault.team, "absent", f"did not load{late}", lost.fault.output)
            ) from None

    async def play(self, boards: range) -> AsyncIterator[tuple[Outcome, str]]:
        self._send(("play", boards), len(boards))
        while self._owed:
            for reply in await self._receive():
                yield reply

    async def answer(self, board: int, seat: Seat, news: Sequence[Event]) -> Move | Fault:
        self._send(("answer", board, seat, news), 1)
        return cast("Move | Fault", (await self._receive())[0])

    async def last_words(self, team: Team) -> str:
        """Ends it if it is still thinking, which makes it print where."""
        if self._owed:
            await asyncio.to_thread(self._group.stop)
        return self._monitor.output(team)

    def _send(self, request: object, replies: int) -> None:
        self._owed += replies
        with suppress(OSError):  # if it has died, no reply comes
            pickle.dump(request, self._requests)
            self._requests.flush()

    def _read(self, most: int) -> list[Any]:
        """The replies of a short while, since waking the event loop for each would slow the other jobs."""
        replies: list[Any] = []
        until = time.monotonic() + _LOOK_SECONDS
        with suppress(EOFError, pickle.UnpicklingError):
            while not replies or (len(replies) < most and time.monotonic() < until):
                replies.append(pickle.load(self._replies))
        return replies

    async def _receive(self) -> list[Any]:
        """One reply or more."""
        reading = asyncio.wrap_future(self._thread.submit(self._read, self._owed))
        while not (await asyncio.wait([reading], timeout=_LOOK_SECONDS))[0]:
            self._monitor.limit_output()
            if self._monitor.is_hung:
                self._hung = True
                await asyncio.to_thread(self._group.stop)
        if replies := reading.result():
            self._owed -= len(replies)
            return replies
        await asyncio.to_thread(self._group.stop, _SECONDS_TO_EXIT)
        raise WorkerLost(self._fault())

    def _fault(self) -> Fault:
        team = self._monitor.team
        if self._hung:
            return timeout(self._terms, team, self._monitor.output(team))
        # Our own bots end no process, but a thread of their opponent's may do so during their move.
        if self._seating.side(team).is_our_own and self._seating.side(team.other).is_users_function:
            team = team.other
        return Fault(team, "crash", exit_text(self._group.exited.result()), self._monitor.output(team))

    def dismiss(self) -> None:
        """An idle worker then exits as a program should, so that a side can save its files."""
        with suppress(OSError):
            self._requests.close()

    def close(self) -> None:
        with self._resources:
            self.dismiss()
            self._group.stop(0 if self._owed else _SECONDS_TO_EXIT)


class Workers:
    """Those of one pair of sides. They are started as they are needed, and used again."""

    def __init__(self, terms: Terms) -> None:
        self._terms = terms
        self._idle: dict[Seating, list[Worker]] = {}

    @asynccontextmanager
    async def borrow(self, seating: Seating) -> AsyncIterator[Worker]:
        """Raises `WorkerLost` if a side does not load."""
        idle = self._idle.setdefault(seating, [])
        is_new = not idle
        worker = Worker(self._terms, seating) if is_new else idle.pop()
        try:
            if is_new:
                await worker.load()
            yield worker
        finally:
            if worker.is_idle:
                idle.append(worker)
            else:
                worker.close()

    def close(self) -> None:
        with ExitStack() as stack:
            for worker in (worker for idle in self._idle.values() for worker in idle):
                worker.dismiss()
                stack.callback(worker.close)
