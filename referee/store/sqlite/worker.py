"""A thread that runs blocking calls, one at a time, for an event loop."""

import asyncio
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from queue import SimpleQueue
from typing import Any, TypeVar

T = TypeVar("T")


class Worker:
    """An executor would do, but it takes several locks and a further turn of the loop for each call."""

    def __init__(self, name: str) -> None:
        self._loop = asyncio.get_running_loop()
        self._jobs: SimpleQueue[tuple[Callable[[], Any], Callable[[Any], None]] | None] = SimpleQueue()
        threading.Thread(target=self._run, name=name, daemon=True).start()

    def start(self, work: Callable[[], T], done: Callable[[T], None]) -> None:
        """`work` must not raise. `done` gets its result on the loop."""
        self._jobs.put((work, done))

    def call(self, work: Callable[[], T]) -> asyncio.Future[T]:
        future: asyncio.Future[T] = self._loop.create_future()

        def attempt() -> Callable[[], None]:
            try:
                return partial(future.set_result, work())
            except Exception as error:
                return partial(future.set_exception, error)

        self.start(attempt, lambda settle: None if future.done() else settle())
        return future

    def stop(self) -> None:
        """The thread ends after the work that it already has."""
        self._jobs.put(None)

    def _run(self) -> None:
        while job := self._jobs.get():
            work, done = job
            result = work()
            with suppress(RuntimeError):  # the loop has closed, so nobody waits
                self._loop.call_soon_threadsafe(done, result)
            del job, work, done, result
