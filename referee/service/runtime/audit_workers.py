"""Audits and tallies for callers. Each runs in its own process, at low priority, so that no live game waits."""

import asyncio
import json
from collections.abc import AsyncIterable, AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from typing import Self

from referee.engine.refusals import Refused
from referee.log.files import MAX_FILE_BYTES
from referee.protocol import Audited, CallReason, NamedFile, Tallied
from referee.protocol.arguments import file_bytes
from referee.service.runtime.worker_pool import WorkerPool

_AT_ONCE = 2
_MOST_SECONDS = 120
_MOST_FILES = 2000
_MOST_ANSWER_BYTES = 4_100_000
"""A little under what a gRPC client takes by default."""


class AuditWorkers:
    """The share of the pool that one group of callers has."""

    def __init__(self, pool: WorkerPool, most: int) -> None:
        self._pool, self._most, self._taken = pool, most, 0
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
        """`settings` go as JSON to `referee.worker.audits.answer`."""
        if len(data) > MAX_FILE_BYTES:
            raise _too_large()
        head, replay, page = await self._ask(b"audit", settings, [data])
        found = json.loads(head)
        return Audited(found["report"], found["text"], replay, page)

    async def tally(self, files: Sequence[NamedFile], **settings: object) -> Tallied:
        """`settings` go as JSON to `referee.worker.tallies.answer`. The files share the limits of one audit."""
        contents = [file_bytes("A file's content", file.content) for file in files]
        if len(files) > _MOST_FILES or sum(map(len, contents)) > MAX_FILE_BYTES:
            limit = f"{_MOST_FILES:,} files, of {MAX_FILE_BYTES >> 20} MiB in all"
            raise Refused(CallReason.TOO_LARGE, f"A tally can have at most {limit}.")
        named = [(file.name, file.answers) for file in files]
        standings, csv = await self._ask(b"tally", {**settings, "files": named}, contents)
        if len(standings) + len(csv.encode()) > _MOST_ANSWER_BYTES:
            raise Refused(
                CallReason.TOO_LARGE, "These standings are too long for one answer. Use `referee tally`."
            )
        return Tallied(json.loads(standings), csv)

    async def _ask(self, job: bytes, settings: Mapping[str, object], files: Sequence[bytes]) -> list[str]:
        try:
            async with self._running, asyncio.timeout(_MOST_SECONDS):
                reply = await self._pool.ask([job, json.dumps(settings).encode(), *files])
        except TimeoutError:
            raise Refused(CallReason.TOO_LARGE, f"The audit took over {_MOST_SECONDS} seconds.") from None
        mistake, *answer = (part.decode() for part in reply)
        if mistake:
            raise Refused(CallReason.MALFORMED, mistake)
        return answer


async def received(pieces: AsyncIterable[bytes]) -> bytes:
    data = bytearray()
    async for piece in pieces:
        data += piece
        if len(data) > MAX_FILE_BYTES:
            raise _too_large()
    return bytes(data)


def _too_large() -> Refused:
    return Refused(CallReason.TOO_LARGE, f"The file is larger than {MAX_FILE_BYTES >> 20} MiB.")
