"""Stopping tasks that run other people's code."""

import asyncio
from collections.abc import Iterable

_AGAIN_SECONDS = 0.1


async def stop_tasks(tasks: Iterable[asyncio.Task[None]]) -> None:
    """Once is not enough: on Python 3.11, `wait_for` (as in psycopg) loses a cancellation that comes with a result."""
    running = set(tasks)
    while running:
        for task in running:
            task.cancel()
        _, running = await asyncio.wait(running, timeout=_AGAIN_SECONDS)
