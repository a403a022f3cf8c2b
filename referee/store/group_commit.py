"""Group commit with no timer: each commit writes whatever queued during the one before."""

import asyncio
from collections.abc import Callable, Sequence

from referee.store.protocol import Append, StoreError

Outcomes = Sequence[Exception | None]
"""For each change of a batch: None if it was committed, else what its caller gets raised."""
Write = Callable[[Sequence[Append], Callable[[Outcomes], None]], None]
"""Starts to write a batch. The callback is called once, later, on the event loop."""

MOST_ROWS = 2000
"""In one batch, unless a single append has more."""


def failures(error: Exception, changes: Sequence[Append]) -> Outcomes:
    # One exception each: a shared one would gather the tracebacks of all who await it.
    return [type(error)(*error.args) for _ in changes]


class GroupCommit:
    """Callbacks, not tasks: this runs for every move."""

    def __init__(self, write: Write) -> None:
        self._loop = asyncio.get_running_loop()
        self._write = write
        self._changes: list[Append] = []
        self._futures: list[asyncio.Future[None]] = []
        self._writing: list[asyncio.Future[None]] = []
        self._busy = False
        self._idle = asyncio.Event()

    def add(self, change: Append) -> asyncio.Future[None]:
        future: asyncio.Future[None] = self._loop.create_future()
        self._changes.append(change)
        self._futures.append(future)
        if not self._busy:
            self._busy = True
            self._loop.call_soon(self._start)  # so that the moves of this turn of the loop go together
        return future

    def fail_waiting(self, error: StoreError) -> None:
        """Fails what has not been started, so that nobody waits out one timeout after another."""
        _settle(self._futures, failures(error, self._changes))
        self._changes, self._futures = [], []

    async def drain(self) -> None:
        while self._busy:
            self._idle.clear()
            await self._idle.wait()

    def _start(self) -> None:
        count = rows = 0
        for change in self._changes:
            rows += len(change.rows)
            if count and rows > MOST_ROWS:
                break
            count += 1
        if not count:
            self._busy = False
            self._idle.set()
            return
        batch, self._changes = self._changes[:count], self._changes[count:]
        self._writing, self._futures = self._futures[:count], self._futures[count:]
        self._write(batch, self._finish)

    def _finish(self, outcomes: Outcomes) -> None:
        _settle(self._writing, outcomes)
        self._writing = []
        self._start()


def _settle(futures: Sequence[asyncio.Future[None]], outcomes: Outcomes) -> None:
    for future, error in zip(futures, outcomes, strict=True):
        if future.done():
            continue  # its caller was cancelled
        if error is None:
            future.set_result(None)
        else:
            future.set_exception(error)


def closed() -> StoreError:
    return StoreError("The store is not open.")


def refused(error: Exception) -> asyncio.Future[None]:
    future: asyncio.Future[None] = asyncio.get_running_loop().create_future()
    future.set_exception(error)
    return future
