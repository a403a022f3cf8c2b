"""Audits for callers. Each runs in a process of its own, at low priority, so that no live game waits for one."""

import asyncio
import json
import os
import subprocess
import sys
from collections.abc import AsyncIterable, AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from typing import Self

from referee.engine.refusals import Refused
from referee.log.files import MAX_FILE_BYTES
from referee.protocol import Audited, CallReason

_AT_ONCE = 2
_MOST_SECONDS = 120
_NICENESS = 10
"""At 19, an audit on a busy machine would starve until its time ran out."""


class AuditWorkers:
    def __init__(self, most: int) -> None:
        self._most, self._taken = most, 0
        self._running = asyncio.Semaphore(_AT_ONCE)

    @asynccontextmanager
    async def place(self) -> AsyncIterator[Self]:
        """Taken before a file is received or exported, which bounds the memory that waiting audits hold."""
        if self._taken >= self._most:
            raise Refused(CallReason.RATE_LIMITED, "Too many audits are under way. Try again shortly.")
        self._taken += 1
        try:
            yield self
        finally:
            self._taken -= 1

    async def audit(self, data: bytes, **settings: object) -> Audited:
        """`settings` go as JSON to `referee.replay.worker.answer`."""
        if len(data) > MAX_FILE_BYTES:
            raise _too_large()
        async with self._running:
            worker, loop = _start_worker(), asyncio.get_running_loop()
            thread = ThreadPoolExecutor(1)  # the loop's own are few, and look up the store's host
            asking = loop.run_in_executor(thread, _ask, worker, json.dumps(settings).encode(), data)
            thread.shutdown(wait=False)
            try:
                async with asyncio.timeout(_MOST_SECONDS):
                    answer = await asyncio.shield(asking)  # it also reaps a worker whose caller has gone
            except TimeoutError:
                raise Refused(CallReason.TOO_LARGE, f"The audit took over {_MOST_SECONDS} seconds.") from None
            finally:
                worker.kill()
        if worker.returncode:
            raise ChildProcessError(worker.returncode)
        report, replay, page = answer.decode().split("\n", 2)
        found = json.loads(report)
        if "malformed" in found:
            raise Refused(CallReason.MALFORMED, found["malformed"])
        return Audited(found["report"], found["text"], replay, page)


async def received(pieces: AsyncIterable[bytes]) -> bytes:
    data = bytearray()
    async for piece in pieces:
        data += piece
        if len(data) > MAX_FILE_BYTES:
            raise _too_large()
    return bytes(data)


def _too_large() -> Refused:
    return Refused(CallReason.TOO_LARGE, f"The file is larger than {MAX_FILE_BYTES >> 20} MiB.")


def _start_worker() -> subprocess.Popen[bytes]:
    """Not by the event loop: uvloop forks, which copies the server's page tables and runs gRPC's fork handlers."""
    # -P: a folder named referee in the working directory is not ours to run.
    command = [sys.executable, "-P", "-m", "referee.replay.worker"]
    worker = subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    )
    with suppress(AttributeError, OSError):  # at once, because its imports cost more than most audits
        os.setpriority(os.PRIO_PROCESS, worker.pid, os.getpriority(os.PRIO_PROCESS, 0) + _NICENESS)
    return worker


def _ask(worker: subprocess.Popen[bytes], header: bytes, data: bytes) -> bytes:
    """The worker reads all before it answers. `communicate` would wait for the GIL after every few kilobytes."""
    assert worker.stdin is not None and worker.stdout is not None
    with worker:
        with suppress(OSError), worker.stdin:  # if it has died, its exit status says so
            worker.stdin.writelines((header, b"\n", data))
        return bytes(worker.stdout.read())
