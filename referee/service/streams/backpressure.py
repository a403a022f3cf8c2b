"""Whoever moves on a stream that is not being read must wait. Its own reader must not, or nobody would ever read."""

import asyncio

from referee.service.runtime.loop_thread import calling_thread


def _caller() -> int:
    return calling_thread.get() or id(asyncio.current_task())


class Backpressure:
    __slots__ = ("_caller", "_read")

    def __init__(self) -> None:
        self._caller, self._read = 0, asyncio.Event()

    def note(self) -> None:
        """The caller has opened, read or closed the stream."""
        self._caller = _caller()
        self._read.set()

    @property
    def is_calling(self) -> bool:
        return self._caller == _caller()

    async def next_read(self) -> None:
        self._read.clear()
        await self._read.wait()
