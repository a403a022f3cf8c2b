"""Turn clocks and idle games, on a store whose time the test moves."""

import asyncio

import pytest

from referee import PASS, Refused, Rules
from referee.protocol import Player, PlayerReady, TimedOut, TurnClock
from referee.service import Caller, Limits
from referee.service.time.clock import millis
from tests.service.hosting import (
    OPERATOR,
    SteadyStore,
    events,
    hosted,
    play_until,
    referee_on,
    ticks,
    verdict,
    view,
)

MINUTE, HOUR = 60_000, 3_600_000


async def timeouts(referee, game_id):
    return [event.seat for event in await events(referee, game_id) if isinstance(event, TimedOut)]


async def to_the_deadline(store, referee, game_id, less=0):
    await store.after(millis((await view(referee, game_id)).prompt.deadline) - store.time.millis - less)


async def test_a_clock_moves_for_the_player_once_and_not_a_moment_early(store):
    async with referee_on(store) as referee:
        game_id = await hosted(referee, dealer="W", clock=TurnClock(MINUTE))
        await to_the_deadline(store, referee, game_id, less=1)
        assert await timeouts(referee, game_id) == []
        await store.after(1)
        assert (await timeouts(referee, game_id), (await view(referee, game_id)).turn) == (["N"], "E")
        await store.after(MINUTE // 2)
        assert await timeouts(referee, game_id) == ["N"]
        await referee.abandon_game(Caller.host(game_id))
        assert await verdict(referee, game_id) == "clean"


async def test_a_forfeit_is_one_append_and_one_of_two_nodes_makes_it(store):
    one, two = (SteadyStore(store.store, store.time, shared=True) for _ in range(2))
    async with referee_on(one) as referee, referee_on(two):
        game_id = await hosted(referee, dealer="W", clock=TurnClock(MINUTE, "forfeit"))
        await to_the_deadline(one, referee, game_id)
        end = (await view(referee, game_id)).end
        assert (end.reason, end.seat, end.winner, await timeouts(referee, game_id)) == (
            "forfeit",
            "N",
            "EW",
            ["N"],
        )
        assert await verdict(referee, game_id) == "clean"


@pytest.mark.parametrize("outage", ["restart", "frozen", "store down", "failed move"])
async def test_an_outage_forfeits_nobody_and_gives_a_whole_new_allowance(store, outage):
    async with referee_on(store) as referee:
        game_id = await hosted(referee, dealer="W", clock=TurnClock(MINUTE, "forfeit"))
    store.time.millis += HOUR if outage == "restart" else 0
    async with referee_on(store) as referee:
        if outage == "frozen":
            store.down = True
            await store.after(HOUR)
            store.down = False
        elif outage == "store down":
            store.time.millis += HOUR
            store.fail_once("pulse", "before")
        elif outage == "failed move":
            store.time.millis += HOUR
            store.fail_once("append", "before")
            with pytest.raises(Refused):
                await referee.make_move(Caller.player(game_id, "N"), PASS)
        await ticks(store)
        assert millis((await view(referee, game_id)).prompt.deadline) == store.time.millis + MINUTE
        await store.after(MINUTE - 1)
        assert await timeouts(referee, game_id) == []
        await store.after(1)
        assert await timeouts(referee, game_id) == ["N"]


async def test_only_a_change_of_the_seat_on_turn_restarts_its_clock(store):
    async with referee_on(store) as referee:
        game_id = await hosted(referee, dealer="W", clock=TurnClock(MINUTE))
        host, deadline = Caller.host(game_id), (await view(referee, game_id)).prompt.deadline
        await store.after(MINUTE // 2)
        await referee.replace_seat(host, "S", player=Player("other"))
        assert (await view(referee, game_id)).prompt.deadline == deadline
        await referee.replace_seat(host, "N", player=Player("new"))
        await store.after(MINUTE * 3 // 4)
        assert await timeouts(referee, game_id) == []
        await to_the_deadline(store, referee, game_id)
        assert await timeouts(referee, game_id) == ["N"]


async def test_a_pause_runs_out_with_no_penalty(store):
    async with referee_on(store) as referee:
        game_id = await hosted(
            referee, rules=Rules(target=1000), pause=True, clock=TurnClock(MINUTE, "forfeit")
        )
        await play_until(referee, game_id, "between-hands")
        await store.after(MINUTE // 2)
        await referee.make_move(Caller.player(game_id, "E"), "ready")
        await to_the_deadline(store, referee, game_id)
        ready = [event.seat for event in await events(referee, game_id) if isinstance(event, PlayerReady)]
        assert (await timeouts(referee, game_id), ready) == (["N", "S", "W"], ["E", "N", "S", "W"])
        assert (await view(referee, game_id)).hand_number == 2
        assert await verdict(referee, game_id) == "clean"


async def test_games_that_never_start_or_stand_idle_expire(store):
    async with referee_on(store, limits=Limits(unstarted_seconds=3600, idle_seconds=7200)) as referee:
        games = [(await referee.create_game(OPERATOR)).game_id, await hosted(referee)]
        for wait, phases in ((59, ["waiting", "bidding"]), (2, ["over", "bidding"]), (60, ["over", "over"])):
            await store.after(wait * MINUTE)
            assert [(await view(referee, game_id)).phase for game_id in games] == phases
        for game_id in games:
            end = (await view(referee, game_id)).end
            assert (end.reason, end.winner, await verdict(referee, game_id)) == ("expired", None, "clean")


async def test_a_referee_stops_at_the_very_moment_that_its_clock_steps_back(store):
    pulsed = asyncio.Event()
    async with asyncio.timeout(60), referee_on(store):
        await store.after(-HOUR)
        store.time.millis -= HOUR
        store.fault = lambda call: pulsed.set() if call == "pulse" else None
        await pulsed.wait()
    assert asyncio.all_tasks() == {asyncio.current_task()}
