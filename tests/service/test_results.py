"""The feed of ended games, when many are never acknowledged."""

import asyncio

import pytest

from referee.protocol import Setup
from referee.service import Caller, Referee
from referee.store import MemoryStore, PostgresStore, Query, SqliteStore
from tests.service.hosting import KEYS, OPERATOR, Faulty, referee_on
from tests.simulation.world import World

BACKLOG = 500


async def open_game(referee):
    return (await referee.create_game(OPERATOR, Setup())).game_id


async def ended_game(referee):
    await referee.abandon_game(Caller.host(game_id := await open_game(referee)))
    return game_id


@pytest.mark.parametrize("feed", ["finished_games", "relay"])
def test_a_backlog_is_not_read_whole_each_second_and_delays_no_new_result(feed):
    world, listed, got = World(0), [], []
    here, there = (Faulty(world.store, shared=True) for _ in range(2))

    async def list_games(query):
        listed.extend(found := await world.store.list_games(query))
        return found

    async def follow(referee):
        if feed == "finished_games":
            async for game in referee.finished_games(OPERATOR):
                got.append(game.game_id)
        async with referee.relay(OPERATOR) as relay:
            await relay.follow_finished_games()
            async for batch in relay:
                got.extend(game.game_id for game in batch.finished)

    async def run():
        here.list_games = list_games
        async with referee_on(here, tick=0.5) as referee, referee_on(there, tick=0.5) as other:
            backlog = {await ended_game(other) for _ in range(BACKLOG)}
            await asyncio.sleep(10)
            late = [await open_game(other) for _ in range(5)]
            following = asyncio.create_task(follow(referee))
            await asyncio.sleep(0.9)
            assert set(got) == backlog
            listed.clear()
            for game_id in late:
                await other.abandon_game(Caller.host(game_id))
                await asyncio.sleep(1.2)
                assert game_id in got
            assert len(listed) < 2 * BACKLOG
            await asyncio.sleep(12)
            following.cancel()
            return backlog, late

    backlog, late = world.run(run())
    if feed == "relay":
        assert sorted(got) == sorted([*backlog, *late])
    else:
        assert all(got.count(game_id) > 1 for game_id in backlog)


@pytest.mark.parametrize("kind", ["memory", "sqlite", "postgres"])
async def test_our_stores_pass_over_the_games_that_ended_earlier(kind, tmp_path, request):
    if kind == "postgres":
        store = PostgresStore(request.getfixturevalue("postgres_url"))
    else:
        store = MemoryStore() if kind == "memory" else SqliteStore(tmp_path / "games.db")
    async with Referee(store, KEYS) as referee:
        game_id = await ended_game(referee)
        [listing] = await store.list_games(Query(limit=9, unacknowledged=True))
        for since, found in ((listing.created, [game_id]), (listing.created + 86_400_000, [])):
            listings = await store.list_games(Query(limit=9, unacknowledged=True, ended_since=since))
            assert [each.game_id for each in listings] == found
