"""Time, chance and a store that a seed controls, so that a run repeats exactly and minutes pass in milliseconds."""

import asyncio
import os
import random
import selectors
import time
from contextlib import contextmanager
from unittest.mock import patch

from referee.store import MemoryStore, StoreError

LATENCY = 0.01
"""The most that a store call takes, each way."""


class World:
    """`now` is true time. The wall clock is that plus `error`."""

    def __init__(self, seed):
        self.rng, self.now, self.error = random.Random(seed), 1000.0, 1_800_000_000.0
        self.store = MemoryStore(clock=lambda: int(1000 * (self.now + self.error)))
        self.seed, self.written = seed, {}
        """When each (game, entry) was decided, in true time."""
        self.links = []

    @contextmanager
    def installed(self):
        """Meanwhile work takes no time, and an event loop that would sleep skips ahead instead."""

        def skip(selector, timeout):
            self.now += timeout + 1e-6
            return []

        clocks = {"monotonic": lambda: self.now, "time": lambda: self.now + self.error}
        with (
            patch.multiple(time, **clocks, thread_time=float, process_time=float),
            patch.object(os, "urandom", self.rng.randbytes),
            patch.object(selectors.DefaultSelector, "select", skip),
        ):
            yield

    def run(self, work):
        with self.installed(), asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            return runner.run(work)


class Link:
    """One node's way to the store. Calls take time, and while it is `failing` they fail before or after their work."""

    def __init__(self, world, shared):
        self._world, self.shared = world, shared
        self.failing = self.dead = False

    async def open(self, on_change):
        self.on_change = on_change
        self._world.links.append(self)

    async def close(self):
        self._world.links.remove(self)

    async def _travel(self):
        rng = self._world.rng
        await asyncio.sleep(rng.uniform(0, LATENCY))
        if self.dead or (self.failing and rng.random() < 0.5):
            raise StoreError("planted")

    def __getattr__(self, name):
        async def call(*args):
            world, asked = self._world, self._world.now
            await self._travel()
            answer = await getattr(world.store, name)(*args)
            if name == "append":
                self._note(*args, asked)
            await self._travel()
            return answer

        return call

    def _note(self, change, asked):
        world = self._world
        for at in range(len(change.rows)):
            world.written[change.game_id, change.after + at + 1] = asked
        for other in world.links:
            if other is not self and world.rng.random() < 0.8:  # notifications get lost
                other.on_change(change.game_id)
