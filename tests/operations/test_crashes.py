"""`kill -9` under load. `make crashes` runs the long form."""

import asyncio
import random

import pytest

from tests.operations.load import load_on
from tests.servers import Server

TABLES = 8


@pytest.mark.parametrize(
    "kills",
    [
        pytest.param(4, marks=pytest.mark.slow),
        pytest.param(100, marks=[pytest.mark.long, pytest.mark.timeout(3600)]),
    ],
)
async def test_kill_9_loses_nothing_and_doubles_nothing(tmp_path, database, eager_clients, kills):
    with Server(tmp_path, *database) as server:
        async with load_on(server, tables=TABLES) as load:
            for _ in range(kills):
                await load.plays_on(random.randint(1, 60))
                await asyncio.sleep(random.uniform(0, 0.02))  # so that it is not always just after a commit
                server.restart()  # it blocks the clients too, whose retries would only slow the start
            entries = await load.finish(server.keys)
        assert load.has_covered_a_live_table()
        assert len(server.logged("serving")) == kills + 1
        assert '"level": "error"' not in server.log
    print(
        f"\n{'PostgreSQL' if database else 'SQLite'}: {kills} kills, {TABLES} tables at once, "
        f"{len(load.games)} games, {load.moves} acknowledged moves, {entries} entries; all logs as witnessed"
    )
