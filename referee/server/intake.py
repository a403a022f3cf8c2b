"""Who may keep the server waiting for a request, with how many at once, and for how long."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Hashable
from contextlib import asynccontextmanager

from referee.engine.refusals import Malformed, Refused
from referee.protocol import CallReason
from referee.service import Role

REQUEST_SECONDS: float = 30
UPLOAD_SECONDS: float = 60
_READ_AT_ONCE = 4
"""gRPC has one limit on size for all RPCs, that of a file, and tells a request's size only once it has it all."""
_MOST_WITHOUT_A_TOKEN = 64


class TooSlow(Malformed):
    def __init__(self, what: str, seconds: float) -> None:
        super().__init__(f"The {what} did not end within {seconds:g} seconds.")


@asynccontextmanager
async def in_time(*, upload: bool = False) -> AsyncIterator[None]:
    seconds = UPLOAD_SECONDS if upload else REQUEST_SECONDS
    try:
        async with asyncio.timeout(seconds):
            yield
    except TimeoutError:
        raise TooSlow("upload" if upload else "request", seconds) from None


class Intake:
    def __init__(self, most_uploads: int) -> None:
        self._most_uploads = most_uploads
        self._uploads: Counter[Role] = Counter()
        self._requests: Counter[Hashable] = Counter()
        self._turns: dict[Hashable, asyncio.Semaphore] = {}

    @asynccontextmanager
    async def upload(self, role: Role) -> AsyncIterator[None]:
        """The operator has room of its own."""
        if self._uploads[role] >= self._most_uploads:
            raise Refused(CallReason.RATE_LIMITED, "Too many files are on their way. Try again shortly.")
        self._uploads[role] += 1
        try:
            yield
        finally:
            self._uploads[role] -= 1

    @asynccontextmanager
    async def turn(self, sender: Hashable, *, has_token: bool) -> AsyncIterator[None]:
        """A few of one sender's requests are read at once. Flow control holds the others back meanwhile."""
        if not has_token and self._requests[sender] >= _MOST_WITHOUT_A_TOKEN:
            raise Refused(CallReason.RATE_LIMITED, "Too many requests are on their way. Try again shortly.")
        self._requests[sender] += 1
        try:
            async with self._turns.setdefault(sender, asyncio.Semaphore(_READ_AT_ONCE)):
                yield
        finally:
            self._requests[sender] -= 1
            if not self._requests[sender]:
                del self._requests[sender], self._turns[sender]
