"""Moves come first, and no caller can start work without a bound. Speeds are for `make bench ONLY=fairness`."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack
from functools import partial

import pytest

from referee import Refused, Rules
from referee.protocol import Setup, TimedOut, TurnClock
from referee.service import Caller, Limits, Role
from referee.service.runtime.scheduler import Scheduler
from referee.store import MemoryStore
from referee.wire.games import summary_to_wire
from tests.service.hosting import OPERATOR, Faulty, events, hosted, play_until, referee_on, view
from tests.simulation.world import LATENCY, Link, World


def test_slices_take_half_of_an_idle_loop_and_a_crowd_counts_as_one():
    world, done = World(0), []

    async def work(scheduler, owner):
        await scheduler.wait_for_slice(owner)
        world.now += 0.002
        done.append(owner)

    async def run():
        scheduler, began = Scheduler(), world.now
        await asyncio.gather(*(work(scheduler, owner) for owner in ["crowd"] * 500 + ["other"]))
        return world.now - began

    assert 1.9 < world.run(run()) < 2.3
    assert done.index("other") < 6


def test_slices_take_a_tenth_of_a_busy_loop(monkeypatch):
    world = World(0)

    async def run():
        monkeypatch.setattr(time, "thread_time", time.monotonic)
        scheduler, began = Scheduler(), world.now
        for _ in range(100):
            await scheduler.wait_for_slice("work")
            world.now += 0.001
        monkeypatch.undo()
        return world.now - began

    assert 0.8 < world.run(run()) < 1.2


@pytest.mark.parametrize("load", ["catching up", "exports", "cold loads"])
async def test_a_move_does_not_wait_for_a_crowd(load):
    store = MemoryStore()
    async with referee_on(store) as referee:
        long = await hosted(referee, rules=Rules(target=0, max_hands=4))
        await play_until(referee, long)
        copies = [long]
    async with referee_on(store) as referee:
        if load != "cold loads":
            await view(referee, long)
        table, served = await hosted(referee, dealer="W"), []

        async def one_of_the_crowd(game):
            if load == "catching up":
                async with referee.watch_game(Caller.spectator(game)) as watch:
                    served.append([update async for update in watch])
            else:
                served.append(await referee.export_log(Caller.spectator(game)))

        crowd = [asyncio.create_task(one_of_the_crowd(game)) for game in copies * 900]
        for _ in range(5):  # the rounds of the loop that a call takes to arrive
            await asyncio.sleep(0)
        await referee.make_move(Caller.player(table, "N"), "pass")
        assert len(served) < len(crowd) / 2
        await asyncio.gather(*crowd)


async def test_a_made_up_token_costs_one_look_and_no_replay():
    store = Faulty()
    async with referee_on(store) as referee:
        token = (await referee.create_game(OPERATOR, Setup(bots="NES"))).host_token
    rows = []

    async def read(game_id, after):
        stored = await store.store.read(game_id, after)
        rows.append(len(stored.rows))
        return stored

    store.read = read
    async with referee_on(store) as referee:
        with pytest.raises(Refused, match="not known"):
            await referee.authenticate(token[:-32] + "0" * 32)
        assert rows == [0]
        assert (await referee.authenticate(token)).role is Role.HOST


async def test_a_page_of_games_is_bounded_in_bytes_and_the_pages_hold_every_game():
    labels = {f"{number:02}".ljust(256, "\U0001f0a1"): "\U0001f0a1" * 256 for number in range(16)}
    async with referee_on(MemoryStore()) as referee:
        made = [(await referee.create_game(OPERATOR, Setup(labels=labels))).game_id for _ in range(130)]
        listed, token = [], None
        while token != "":
            page = await referee.list_games(OPERATOR, page_size=1000, page_token=token or "")
            assert sum(summary_to_wire(game).ByteSize() for game in page.games) < 1.1 * 2**20
            listed, token = listed + [game.game_id for game in page.games], page.next_page_token
    assert sorted(listed) == sorted(made)


def test_games_of_four_bots_share_one_pace():
    world = World(0)

    async def run():
        async with referee_on(world.store, tick=0.5) as referee:
            for _ in range(20):
                game = await hosted(referee, "NES", rules=Rules(target=1000))
                await referee.replace_seat(Caller.host(game), "W", bot=True)
            await asyncio.sleep(0.5)
            before = referee.statistics["commands"]
            await asyncio.sleep(3)
            return referee.statistics["commands"] - before

    assert 200 < world.run(run()) <= 300


async def test_strangers_idle_uploads_block_nobody_elses_audit():
    async def idle():
        await asyncio.Event().wait()
        yield b""

    async with referee_on(MemoryStore()) as referee, AsyncExitStack() as stack:
        stranger = Caller(Role.CREATOR)
        for _ in range(referee.limits.audits):
            stack.callback(asyncio.create_task(referee.audit_record(stranger, idle())).cancel)
        await asyncio.sleep(0)
        with pytest.raises(Refused, match="Too many audits"):
            await referee.audit_record(stranger, b"")
        assert (await referee.audit_record(OPERATOR, b"")).verdict == "unreadable"


@pytest.mark.parametrize("spell", ["standing still", "without rest"])
def test_a_spell_in_which_no_move_could_be_heard_is_an_outage(spell, monkeypatch):
    world = World(0)

    async def run():
        async with referee_on(Link(world, shared=False), tick=0.5) as referee:
            game = await hosted(referee, dealer="W", clock=TurnClock(3000, "forfeit"))
            await asyncio.sleep(1.8)
            if spell == "standing still":
                world.now += 1.3  # shorter than the gap between pulses that the store takes for an outage
            else:
                for name in ("thread_time", "process_time"):
                    monkeypatch.setattr(time, name, time.monotonic)
                await asyncio.sleep(3)
                monkeypatch.undo()
            await asyncio.sleep(2)
            early = await events(referee, game)
            await asyncio.sleep(3)
            return early, await events(referee, game)

    assert [any(isinstance(event, TimedOut) for event in log) for log in world.run(run())] == [False, True]


def test_a_move_does_not_wait_while_a_crowd_at_its_table_asks_a_shared_store():
    world = World(0)

    async def run():
        async with referee_on(Link(world, shared=True), tick=0.5) as referee:
            game = await hosted(referee, dealer="W")
            crowd = asyncio.gather(*(referee.get_game(Caller.spectator(game)) for _ in range(300)))
            await asyncio.sleep(0)
            began = world.now
            await referee.make_move(Caller.player(game, "N"), "pass")
            moved = world.now
            await crowd
            return moved - began, world.now - began

    move, crowd = world.run(run())
    assert move < 5 * LATENCY and crowd < 10 * LATENCY


async def test_a_look_that_began_before_a_call_does_not_answer_it():
    store, gate, looked = MemoryStore(), asyncio.Event(), asyncio.Event()
    slow = Faulty(store, shared=True)

    async def read(game_id, after):
        stored = await store.read(game_id, after)
        looked.set()
        await gate.wait()
        return stored

    async with referee_on(slow) as here, referee_on(Faulty(store, shared=True)) as there:
        game = await hosted(here, dealer="W")
        slow.read = read
        first = asyncio.create_task(view(here, game))
        await looked.wait()
        await there.make_move(Caller.player(game, "N"), "pass")
        second = asyncio.create_task(view(here, game))
        await asyncio.sleep(0)
        gate.set()
        assert [(await first).turn, (await second).turn] == ["N", "E"]


def test_the_wait_for_a_game_to_load_costs_no_bank():
    world = World(0)
    store = Faulty(world.store)

    async def read(game_id, after):
        await asyncio.sleep(5)
        return await world.store.read(game_id, after)

    async def run():
        async with referee_on(store, tick=0.5, limits=Limits(cached_entries=1)) as referee:
            game = await hosted(referee, dealer="W", clock=TurnClock(1000, bank_millis=60_000))
            await hosted(referee)  # which takes its place in memory
            store.read = read
            return (await referee.make_move(Caller.player(game, "N"), "pass")).view.banks["N"]

    assert world.run(run()) == 60_000


@pytest.mark.parametrize("work", ["hints", "past views"])
async def test_hints_and_past_views_wait_for_a_slice(work):
    async with referee_on(MemoryStore()) as referee:
        north = Caller.player(await hosted(referee, dealer="W"), "N")
        ask = referee.get_hint if work == "hints" else partial(referee.get_game, at_seq=6)
        crowd = [asyncio.create_task(ask(north)) for _ in range(1000)]
        await asyncio.sleep(0)
        assert not all(call.done() for call in crowd)
        await asyncio.gather(*crowd)


async def test_an_audit_takes_no_thread_that_the_loop_needs_to_look_up_a_host():
    class Taken(ThreadPoolExecutor):
        def submit(self, *work):
            raise AssertionError("it used the loop's own threads")

    async with referee_on(MemoryStore()) as referee:
        asyncio.get_running_loop().set_default_executor(Taken())
        try:
            assert (await referee.audit_record(OPERATOR, b"")).verdict == "unreadable"
        finally:
            asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor())
