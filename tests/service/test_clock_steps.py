"""The referee's clock when the store's steps back, in simulated time."""

import asyncio
import time
from contextlib import AsyncExitStack

import pytest

from referee import PASS
from referee.log.entries import read_entries
from referee.protocol import TurnClock
from referee.service import Caller, Limits
from referee.store import Query
from tests.service.hosting import OPERATOR, hosted, referee_on, verdict, view
from tests.simulation.world import Link, World

HOUR, DAY = 3600, 86_400
TICK = 5


def node(world, shared=False, **settings):
    return referee_on(Link(world, shared), tick=TICK, **settings)


@pytest.fixture
def world(monkeypatch):
    # Hours pass here, and the watchdog's twenty samples a second would be most of the work.
    monkeypatch.setattr("referee.service.time.watchdog._SAMPLE_SECONDS", TICK)
    return World(0)


async def ended(world):
    """Asked of the store, so that nobody looks at a game."""
    return len(await world.store.list_games(Query(limit=9, state="ended")))


async def first_entry_is_ahead_by(referee):
    game = await hosted(referee)
    await referee.abandon_game(Caller.host(game))
    first = read_entries((await referee.export_log(Caller.host(game))).splitlines()[:1])[0]
    return first.time.timestamp() - time.time()


@pytest.mark.parametrize("when", ["running", "down", "running, then restarted"])
def test_a_long_clock_and_an_idle_game_run_on_after_a_step_back_though_nobody_looks(world, when):
    limits = Limits(unstarted_seconds=HOUR, cached_entries=1)

    async def run():
        async with AsyncExitStack() as running:
            referee = await running.enter_async_context(node(world, limits=limits))
            game = await hosted(referee, clock=TurnClock(1000 * HOUR, "forfeit"))
            await referee.create_game(OPERATOR)
            if when == "down":
                await running.aclose()
            world.error -= 30 * DAY
            await asyncio.sleep(2 * TICK)
            if when != "running":
                await running.aclose()
                referee = await running.enter_async_context(node(world, limits=limits))
            await asyncio.sleep(HOUR - 3 * TICK)
            early = await ended(world)
            await asyncio.sleep(6 * TICK)
            return early, await ended(world), await verdict(referee, game)

    assert world.run(run()) == (0, 2, "clean")


def test_a_node_that_joins_after_the_step_goes_by_the_same_clock(world):
    async def run():
        async with node(world, shared=True) as first:
            game = await hosted(first, dealer="W", clock=TurnClock(60_000))
            world.error -= HOUR
            await asyncio.sleep(2 * TICK)
            async with node(world, shared=True) as second:
                await asyncio.sleep(2 * TICK)
                await second.make_move(Caller.player(game, "N"), PASS)
                views = [await view(each, game) for each in (first, second)]
                left = [seen.prompt.deadline.timestamp() - time.time() for seen in views]
                return left, [seen.server_time.timestamp() - time.time() for seen in views]

    left, errors = world.run(run())
    assert (left, errors) == (pytest.approx([60, 60], abs=0.1), pytest.approx([0, 0], abs=0.1))


@pytest.mark.parametrize("shared", [False, True])
def test_the_offset_is_dropped_at_a_start_once_no_open_game_needs_it(world, shared):
    async def run():
        ahead = []
        async with node(world, shared) as referee:
            game = await hosted(referee)
            world.error -= DAY
            await asyncio.sleep(2 * TICK)
        await asyncio.sleep(HOUR)
        async with node(world, shared) as referee:
            ahead.append(await first_entry_is_ahead_by(referee))
            await referee.abandon_game(Caller.host(game))
        await asyncio.sleep(15)
        async with node(world, shared) as referee:
            await view(referee, game)  # which is stamped ahead, but has ended
            await asyncio.sleep(2 * TICK)
            return [*ahead, await first_entry_is_ahead_by(referee)]

    assert world.run(run()) == [pytest.approx(DAY - HOUR, abs=3 * TICK), pytest.approx(0, abs=1)]


def test_a_game_that_an_earlier_release_left_ahead_of_the_clock_runs_on_once_it_is_loaded(world):
    async def run():
        async with node(world) as referee:
            game = await hosted(referee, clock=TurnClock(60_000, "forfeit"))
        del world.store._settings["clock"]
        world.error -= HOUR
        async with node(world) as referee:
            await view(referee, game)
            await asyncio.sleep(55)
            early = await ended(world)
            await asyncio.sleep(4 * TICK)
            return early, await ended(world), await verdict(referee, game)

    assert world.run(run()) == (0, 1, "clean")
