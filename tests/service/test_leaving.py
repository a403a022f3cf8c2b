"""Whoever is still waiting when a watch or a referee ends is told, and nobody hangs."""

import asyncio
import os
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from referee import Refused
from referee.protocol import Setup
from referee.service import BlockingReferee, Caller
from referee.store import MemoryStore, SqliteStore
from tests.service.hosting import KEYS, OPERATOR, hosted, referee_on


@pytest.mark.parametrize("kind", ["watch", "relay"])
async def test_leaving_the_block_wakes_a_task_that_reads(kind):
    async with referee_on(MemoryStore()) as referee:
        host = Caller.host(await hosted(referee))
        async with referee.watch_game(host) if kind == "watch" else referee.relay(OPERATOR) as stream:
            await anext(stream)
            reading = asyncio.ensure_future(anext(stream, "ended"))
            await asyncio.sleep(0.02)
        assert await asyncio.wait_for(reading, 30) == "ended"


def test_leaving_the_block_wakes_a_thread_that_reads():
    with ThreadPoolExecutor() as pool, BlockingReferee(MemoryStore(), KEYS) as referee:
        with referee.watch_game(Caller.host(referee.create_game(OPERATOR).game_id)) as watch:
            next(watch)
            reading = pool.submit(list, watch)
            threading.Event().wait(0.05)
        assert reading.result(30) == []


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_blocking_referee_raises_after_a_fork_and_goes_on_in_the_parent():
    with BlockingReferee(MemoryStore(), KEYS) as referee:
        if not (child := os.fork()):
            try:
                referee.create_game(OPERATOR)
            except RuntimeError as error:
                os._exit(7 if "fork" in str(error) and not referee.healthy else 1)
            finally:
                os._exit(1)
        assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 7
        assert referee.create_game(OPERATOR).game_id


def test_calls_under_way_when_it_closes_are_told_that_it_is_stopping(tmp_path, caplog):
    def keep_calling():
        try:
            while True:
                referee.create_game(OPERATOR, Setup())
                called.set()
        except Refused as refusal:
            return refusal.reason

    called = threading.Event()
    with ThreadPoolExecutor(8) as pool, BlockingReferee(SqliteStore(tmp_path / "db"), KEYS) as referee:
        callers = [pool.submit(keep_calling) for _ in range(8)]
        assert called.wait(60)
    assert {caller.result() for caller in callers} == {"SHUTTING_DOWN"}
    assert "store failed" not in caplog.text


async def test_it_stops_though_its_store_loses_a_cancellation():
    asked = asyncio.Event()

    class Deaf(MemoryStore):
        async def due(self, pulse, limit):
            if limit < 1000 and not asked.is_set():  # a tick's, not the sweep at the start
                asked.set()
                with suppress(asyncio.CancelledError):
                    await asyncio.Event().wait()
            return await super().due(pulse, limit)

    async with asyncio.timeout(20), referee_on(Deaf()) as referee:
        await asked.wait()
    assert not referee.healthy
