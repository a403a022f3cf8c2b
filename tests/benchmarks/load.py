"""Servers as processes, the load on them, and what it cost."""

import asyncio
import gc
import os
import random
import statistics
import subprocess
import sys
import time
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path
from typing import NamedTuple

import psutil
import uvloop

from tests.benchmarks.browser import Browser
from tests.benchmarks.relay import Platform, RelayedTable
from tests.benchmarks.sockets import Grpc, SocketIo
from tests.benchmarks.tables import BoardgameTable, RefereeTable

TABLES = 50
IDLE_TABLES, _IDLE_CONNECTIONS = 2500, 100
_PATIENCE_SECONDS = 120


class Peer(NamedTuple):
    """Has what the load needs of `tests.servers.Server`."""

    address: str
    process: subprocess.Popen


@contextmanager
def _peer(*command, **env):
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=os.environ | env) as process:
        try:
            line = process.stdout.readline()
            if not line.startswith("Listening on "):
                raise RuntimeError(f"{command} did not start")
            yield Peer(line.split()[-1], process)
        finally:
            process.kill()


def boardgame(*folder):
    return _peer("node", Path(__file__).parent / "boardgame" / "server.js", *folder, NODE_ENV="production")


def floor(database):
    return _peer(sys.executable, "-m", "tests.benchmarks.floor", database)


def run(work):
    """As a server does, the generator keeps the collector out of the latencies."""
    gc.collect()
    gc.freeze()
    with asyncio.Runner(loop_factory=uvloop.new_event_loop) as runner:
        return runner.run(work)


async def together(jobs):
    """A move that is refused or lost is never done, so it ends the run here."""
    async with asyncio.timeout(_PATIENCE_SECONDS):
        return await asyncio.gather(*jobs)


@asynccontextmanager
async def connected(kind, servers, count):
    """Connections to each of the servers in turn."""
    connections = [await kind.to(servers[at % len(servers)].address) for at in range(count)]
    try:
        yield connections
    finally:
        for connection in connections:
            connection.close()


@asynccontextmanager
async def referee_tables(*servers, kind=Grpc):
    async with connected(kind, servers, 4 * TABLES) as connections:
        yield [RefereeTable(connections[at : at + 4]) for at in range(0, 4 * TABLES, 4)]


@asynccontextmanager
async def relayed_tables(server, count=TABLES):
    async with connected(Grpc, [server], 1) as (connection,):
        platform = Platform(connection, server.keys.operator_key)
        yield [RelayedTable(platform) for _ in range(count)]


def web_port(server):
    return Peer(server.url.split("/")[2], server.process)


def browser_tables(server):
    return referee_tables(web_port(server), kind=Browser)


@asynccontextmanager
async def idle_tables(server):
    """Dealt games, each with four open streams, at which nobody moves."""
    async with connected(Grpc, [server], _IDLE_CONNECTIONS) as connections:

        async def fill(four):
            for _ in range(IDLE_TABLES * 4 // _IDLE_CONNECTIONS):
                await RefereeTable(four).seat()

        await together(fill(connections[at : at + 4]) for at in range(0, _IDLE_CONNECTIONS, 4))
        yield


@asynccontextmanager
async def boardgame_tables(server):
    async with connected(SocketIo, [server], 4 * TABLES) as connections:
        yield [BoardgameTable(connections[at : at + 4], server.address) for at in range(0, 4 * TABLES, 4)]


def cpu_seconds(pid):
    """User and system time, of all threads and all children."""
    process = psutil.Process(pid)
    return sum(sum(each.cpu_times()[:4]) for each in (process, *process.children()))


def resident_kb(server):
    return psutil.Process(server.process.pid).memory_info().rss / 1024


class Tally:
    """What the hands that are played through it cost these processes."""

    def __init__(self, *pids):
        self._pids, self._cpu, self._seconds = pids, [0] * len(pids), 0
        self._latencies = []

    async def hand(self, tables, pace=None):
        """Each table plays one. Flat out, or at `pace` moves a second in all."""
        before, start = [cpu_seconds(pid) for pid in self._pids], time.perf_counter()
        period, phases = len(tables) / pace if pace else 0, random.Random(0)
        await together(self._play(table, start + period * phases.random(), period) for table in tables)
        self._seconds += time.perf_counter() - start
        for at, pid in enumerate(self._pids):
            self._cpu[at] += cpu_seconds(pid) - before[at]
        return self

    async def new_games(self, tables, sets=1, pace=None, **terms):
        """So many times, all the tables sit down to a new game, which is not timed, and play its first hand."""
        for _ in range(sets):
            await together(table.seat(**terms) for table in tables)
            await asyncio.sleep(0.1)  # the server may still be busy with the seating
            await self.hand(tables, pace)
        return self

    async def _play(self, table, due, period):
        table.hand_over = False
        while not table.hand_over:
            early = due - time.perf_counter()
            if early > 0:
                await asyncio.sleep(early)
            # A move that the one before it has held up counts from when it was due.
            start = due if period and early <= 0 else time.perf_counter()
            await table.move()
            self._latencies.append(time.perf_counter() - start)
            due += period

    @property
    def moves(self):
        return len(self._latencies)

    @property
    def per_second(self):
        return self.moves / self._seconds

    def cpu_us(self, which=slice(None)):
        """A move."""
        return 1e6 * sum(self._cpu[which]) / self.moves

    def millis(self, percentile):
        return 1000 * statistics.quantiles(self._latencies, n=100)[percentile - 1]


def medians(rounds):
    """Of each figure, to three digits. A ratio is taken within each round, so the machine's drift cancels."""
    figures = {name: float(f"{statistics.median(each[name] for each in rounds):.3g}") for name in rounds[0]}
    return {name: int(value) if value >= 100 else value for name, value in figures.items()}


def progress(what, figures):
    print(what, *(f"{name}={value}" for name, value in medians([figures]).items()), file=sys.stderr)
    return figures
