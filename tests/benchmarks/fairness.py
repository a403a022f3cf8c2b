"""The slowest move at a table with a five-second clock, while a crowd is at work on the same server.

The crowd has a process of its own, so that its cost to the generator is not in the table's times.
"""

import asyncio
import resource
import shutil
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import AsyncExitStack, suppress
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

from referee.v1 import game_pb2
from tests.benchmarks import crowds, load
from tests.benchmarks.browser import Browser
from tests.benchmarks.sockets import Grpc
from tests.benchmarks.tables import RefereeTable
from tests.servers import WEB, Server

SECONDS = 15
"""A load that is not served by then hangs up. Its leaving is timed too."""
_CLOCK = {"millis": 5000, "on_timeout": game_pb2.ON_TIMEOUT_FORFEIT}
_THINKING_SECONDS, _LEAVING_SECONDS, _LOST_SECONDS = 0.01, 0.5, 60


def _crowd(work, kind, address, stored, seconds):
    """How many answers it got."""
    answers = []

    async def run():
        async with AsyncExitStack() as stack:

            def connect(count):
                return stack.enter_async_context(load.connected(kind, [load.Peer(address, None)], count))

            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    await work(connect, stored, lambda: answers.append(None))
        await asyncio.sleep(_LEAVING_SECONDS)

    load.run(run())
    return len(answers)


async def _play_beside(kind, address, start_crowd):
    """A move takes until its answer has come and all four seats have been told of it."""
    async with load.connected(kind, [load.Peer(address, None)], 4) as connections:
        table, worst = RefereeTable(connections), 0
        await table.seat(unary=True, clock=_CLOCK)
        crowd = start_crowd()
        while not crowd.done() and not table.game_over:
            start = time.perf_counter()
            await asyncio.wait([table.move()], timeout=_LOST_SECONDS)  # one that comes too late is never done
            worst = max(worst, time.perf_counter() - start)
            await asyncio.sleep(_THINKING_SECONDS)
        return 1000 * worst, table.game_over, await asyncio.wrap_future(crowd)


def _trial(pool, folder, stored, work, kind, seconds):
    """On a new server, so that every stored game is cold."""
    with TemporaryDirectory() as data, Server(shutil.copytree(folder, f"{data}/copy"), *WEB) as server:
        address = server.address if kind is Grpc else load.web_port(server).address
        return load.run(
            _play_beside(kind, address, lambda: pool.submit(_crowd, work, kind, address, stored, seconds))
        )


def measure(rounds=1, seconds=SECONDS, **sizes):
    """Each load runs once on each transport, whatever `rounds` is: the figure is the worst of all its moves."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, 4096)), hard))
    worst, forfeits = {}, 0
    with TemporaryDirectory() as folder, ProcessPoolExecutor(1, get_context("spawn")) as pool:
        stored = crowds.store_games(Path(folder), **sizes)
        for work in crowds.LOADS:
            for transport, kind in (("grpc", Grpc), ("web", Browser)):
                if kind is Grpc and work in crowds.ONLY_ON_THE_WEB:
                    continue
                name = f"{work.__name__}_{transport}"
                millis, forfeited, answers = _trial(pool, folder, stored, work, kind, seconds)
                load.progress(f"{name}:", {"worst_ms": millis, "forfeits": forfeited, "answers": answers})
                if not answers:
                    raise RuntimeError(f"{name} got no answer, so it was no load")
                worst[f"{name}_ms"], forfeits = round(millis), forfeits + forfeited
    return {"worst_move_ms_in_a_crowd": max(worst.values()), "forfeits_in_a_crowd": forfeits} | worst
