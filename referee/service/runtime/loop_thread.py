"""An event loop in a thread of its own, for callers that block.

anyio's blocking portal would still need the gate and the check for a fork, and costs a call three quarters more CPU.
"""

import asyncio
import os
import threading
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from concurrent.futures import CancelledError
from contextvars import ContextVar
from typing import TypeVar

from referee.service.runtime.store_guard import shutting_down

T = TypeVar("T")

calling_thread = ContextVar("calling_thread", default=0)
"""Set for a blocking caller, each of whose calls is a new task."""


class LoopThread:
    def __init__(self) -> None:
        self._loop: asyncio.AbstractEventLoop | None = None
        self._started, self._process = False, 0
        self._gate = threading.Lock()  # no call may be queued behind the stop, where nothing would answer it

    def start(self) -> None:
        if self._started:  # it would take moves, but its bots and clocks would stand still
            raise RuntimeError("A BlockingReferee starts only once. Make a new one on the same store.")
        self._started, self._process = True, os.getpid()
        loop = self._loop = asyncio.SelectorEventLoop()  # psycopg cannot use Windows' usual one
        self._thread = threading.Thread(target=loop.run_forever, name="referee", daemon=True)
        self._thread.start()

    @property
    def forked(self) -> bool:
        """A fork copies no threads, so nothing would answer a call."""
        return self._started and self._process != os.getpid()

    def run(self, work: Callable[[], Awaitable[T]]) -> T:
        thread = threading.get_ident()

        async def call() -> T:
            calling_thread.set(thread)
            return await work()

        if self.forked:
            raise RuntimeError("This BlockingReferee was started before a fork. Start one in each process.")
        with self._gate:
            if not self._started:
                raise RuntimeError("Start the referee first: `with BlockingReferee(store, keys) as referee`.")
            if self._loop is None:
                raise shutting_down()
            future = asyncio.run_coroutine_threadsafe(call(), self._loop)
        try:
            return future.result()
        except CancelledError:
            raise shutting_down() from None
        finally:
            future.cancel()  # as after Ctrl-C

    def stop(self) -> None:
        async def cancel_calls() -> None:
            calls = asyncio.all_tasks() - {asyncio.current_task()}
            for call in calls:
                call.cancel()
            await asyncio.gather(*calls, return_exceptions=True)
            await asyncio.get_running_loop().shutdown_asyncgens()

        with self._gate:
            loop, self._loop = self._loop, None
        if loop is not None:
            asyncio.run_coroutine_threadsafe(cancel_calls(), loop).result()
            loop.call_soon_threadsafe(loop.stop)
            self._thread.join()
            loop.close()

    def each(self, items: AsyncIterator[T]) -> Iterator[T]:
        while found := self.run(lambda: _next_of(items)):
            yield found[0]


async def _next_of(items: AsyncIterator[T]) -> tuple[T, ...]:
    async for item in items:
        return (item,)
    return ()
