"""Moments too narrow to hit from outside a process, so these run a referee inside this one."""

import asyncio

import pytest

from referee import PASS, Refused
from referee.service import Caller, Limits
from tests.service.hosting import OPERATOR, Faulty, hosted, referee_on, until, view


async def test_an_append_that_lands_after_its_game_left_the_cache_is_seen():
    store, landing = Faulty(), []
    async with referee_on(store, limits=Limits(cached_entries=1)) as referee:
        game_id, other = [await hosted(referee, dealer="W") for _ in range(2)]
        store.append = lambda change: landing.append(change) or asyncio.Future()
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(referee.make_move(Caller.player(game_id, "N"), PASS), 0.02)
        await view(referee, other)
        assert (await view(referee, game_id)).turn == "N"
        await store.store.append(*landing)
        assert (await view(referee, game_id)).turn == "E"


async def test_a_store_that_never_answers_is_not_healthy(monkeypatch):
    monkeypatch.setattr("referee.service.time.ticker._STALLED_SECONDS", 0.2)
    store, answer = Faulty(), asyncio.Event()
    async with referee_on(store) as referee:

        async def stalled(gap):
            await answer.wait()
            return await store.store.pulse(gap)

        store.pulse = stalled
        await until(lambda: asyncio.sleep(0, not referee.healthy))
        answer.set()
        await until(lambda: asyncio.sleep(0, referee.healthy))


async def test_a_full_server_does_not_count_its_games_for_each_refusal(monkeypatch):
    monkeypatch.setattr("referee.service.games.capacity._RECOUNT_SECONDS", 10**6)
    store, calls = Faulty(), []
    async with referee_on(store, limits=Limits(open_games=1)) as referee:
        await hosted(referee)
        store.fault = calls.append
        for _ in range(20):
            with pytest.raises(Refused, match="its limit of 1 open games"):
                await referee.create_game(OPERATOR)
        assert calls.count("count_open") == 1
