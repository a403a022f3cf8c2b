"""The worker processes of one referee. They start when first needed, and a few are kept warm until it stops.

`multiprocessing` would not do: it imports an embedder's main module again, and its fork server outlives the referee.
"""

import asyncio
import os
from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress

from referee.service.runtime.store_guard import shutting_down
from referee.worker.messages import receive, send
from referee.worker.priority import start_in_background

_CAN_FORK = hasattr(os, "fork")
_MOST_IDLE = 2


class _Worker:
    """A process that runs `referee.worker`, and the thread that talks to it."""

    def __init__(self) -> None:
        self._process = start_in_background("referee.worker", "fork" if _CAN_FORK else "once")
        self._thread = ThreadPoolExecutor(1)  # the loop's own are few, and look up the store's host

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def ask(self, request: Sequence[bytes]) -> Future[list[bytes]]:
        return self._thread.submit(self._exchange, request)

    def stop(self) -> Future[None]:
        self._process.terminate()
        reaped = self._thread.submit(self._reap)
        self._thread.shutdown(wait=False)
        return reaped

    def _exchange(self, request: Sequence[bytes]) -> list[bytes]:
        process = self._process
        assert process.stdin is not None and process.stdout is not None
        try:
            send(process.stdin, request)
            return receive(process.stdout)
        except (OSError, EOFError):
            raise ChildProcessError(process.wait()) from None

    def _reap(self) -> None:
        with suppress(OSError), self._process:  # closing a pipe fails if part of a request is still in it
            pass


class WorkerPool:
    def __init__(self) -> None:
        self._idle: deque[_Worker] = deque()
        self._busy: set[_Worker] = set()
        self._stopping: list[Future[None]] = []
        self._closed = False

    async def ask(self, request: Sequence[bytes]) -> list[bytes]:
        """Cancelling this ends the work. Raises `ChildProcessError` if the worker dies."""
        worker = self._take()
        try:
            reply = await asyncio.wrap_future(worker.ask(request))
        except BaseException as error:
            self._release(worker, reusable=False)
            if self._closed and isinstance(error, ChildProcessError):
                raise shutting_down() from None
            raise
        self._release(worker, reusable=_CAN_FORK)
        return reply

    async def close(self) -> None:
        """Ends every worker, with any audit that is under way."""
        self._closed = True
        while self._idle or self._busy:
            self._stop((self._idle or self._busy).pop())
        await asyncio.shield(asyncio.gather(*map(asyncio.wrap_future, self._stopping)))

    def _take(self) -> _Worker:
        if self._closed:
            raise shutting_down()
        while self._idle and not self._idle[0].alive:
            self._stop(self._idle.popleft())
        worker = self._idle.popleft() if self._idle else _Worker()
        self._busy.add(worker)
        return worker

    def _release(self, worker: _Worker, *, reusable: bool) -> None:
        if self._closed:
            return
        self._busy.remove(worker)
        has_room = len(self._idle) < _MOST_IDLE
        if reusable and has_room:
            self._idle.append(worker)
            return
        self._stop(worker)
        if has_room and not _CAN_FORK:
            with suppress(OSError):  # the next audit tries again, and reports it
                self._idle.append(_Worker())

    def _stop(self, worker: _Worker) -> None:
        self._stopping = [*(each for each in self._stopping if not each.done()), worker.stop()]
