"""Who is offline, in simulated time, on one node and two."""

import asyncio
from contextlib import AsyncExitStack, suppress

import pytest

from referee import Refused
from referee.protocol import Player, TurnClock
from referee.service import Caller
from referee.store import StoreError
from tests.service.hosting import events, hosted, referee_on, view
from tests.simulation.world import Link, World


class Site:
    def __init__(self, world, shared):
        self.world, self._shared, self._running = world, shared, AsyncExitStack()

    async def node(self):
        link = Link(self.world, self._shared)
        referee = await self._running.enter_async_context(referee_on(link, tick=0.5))
        referee.link = link
        return referee

    async def connect(self, referee, caller, told=None):
        async def follow():
            with suppress(Refused):
                async with referee.watch_game(caller, views=True) as watch:
                    async for update in watch:
                        if told is not None and told[-1:] != [update.view.offline]:
                            told.append(update.view.offline)

        stream = asyncio.create_task(follow())
        self._running.callback(stream.cancel)
        await asyncio.sleep(0.2)
        return stream

    async def kill(self, referee):
        referee.link.dead = True
        await referee.__aexit__()
        referee.link.close = lambda: asyncio.sleep(0)


def on_a_site(shared, work):
    world = World(0)

    async def run():
        site = Site(world, shared)
        async with site._running:
            await work(site)

    world.run(run())


async def offline(referee, game_id):
    return (await view(referee, game_id)).offline


@pytest.mark.parametrize("nodes", [1, 2])
def test_a_seat_is_offline_ten_seconds_after_its_last_stream_and_takes_the_seat_back_by_returning(nodes):
    async def work(site):
        here = await site.node()
        there = await site.node() if nodes == 2 else here
        game_id, told = await hosted(here, dealer="W"), []
        east, south = Caller.player(game_id, "E"), Caller.player(game_id, "S")
        await site.connect(here, east, told)
        streams = [await site.connect(each, south) for each in (here, there)]
        before = await events(here, game_id)
        streams[0].cancel()
        await asyncio.sleep(30)
        streams[1].cancel()
        await asyncio.sleep(9)
        with pytest.raises(Refused, match="only once that seat is offline"):
            await here.set_away(east, True, "S")
        assert told == [()]
        await asyncio.sleep(3)
        assert (told, await offline(there, game_id), await events(here, game_id)) == (
            [(), ("S",)],
            ("S",),
            before,
        )
        await here.set_away(east, True, "S")
        await site.connect(there, south)
        seen = await view(here, game_id)
        assert (seen.away, seen.offline) == ((), ())
        await asyncio.sleep(2.5)
        assert told == [(), ("S",), ()]

    on_a_site(nodes == 2, work)


def test_a_player_who_stepped_away_stays_away_on_reconnecting():
    async def work(site):
        referee = await site.node()
        south = Caller.player(await hosted(referee, dealer="W"), "S")
        (await site.connect(referee, south)).cancel()
        await referee.set_away(south)
        await asyncio.sleep(15)
        await site.connect(referee, south)
        assert (await referee.get_game(south)).away == ("S",)

    on_a_site(False, work)


@pytest.mark.parametrize("loss", ["restart", "lost node"])
def test_after_a_restart_or_a_lost_node_only_those_who_do_not_reconnect_are_offline(loss):
    async def work(site):
        lost = await site.node()
        other = await site.node() if loss == "lost node" else None
        game_id, told = await hosted(lost), []
        for seat in "ES":
            await site.connect(lost, Caller.player(game_id, seat))
        await asyncio.sleep(20)
        await site.kill(lost)
        await asyncio.sleep(0 if other else 60)
        other = other or await site.node()
        await site.connect(other, Caller.spectator(game_id), told)
        await asyncio.sleep(7)
        await site.connect(other, Caller.player(game_id, "E"))
        await asyncio.sleep(6)
        assert told == [(), ("S",)]

    on_a_site(loss == "lost node", work)


def test_an_outage_of_the_store_marks_nobody():
    async def work(site):
        nodes = [await site.node() for _ in range(2)]
        game_id = await hosted(nodes[0])
        await site.connect(nodes[1], south := Caller.player(game_id, "S"))
        await asyncio.sleep(20)
        for node in nodes:
            node.link.dead = True
        await asyncio.sleep(60)
        for node in nodes:
            node.link.dead = False
        await site.connect(nodes[0], Caller.spectator(game_id), told := [])
        await asyncio.sleep(5)
        await site.connect(nodes[1], south)
        await asyncio.sleep(20)
        assert told == [()]

    on_a_site(True, work)


def test_a_seats_next_player_is_not_offline_for_the_last_ones_sake():
    async def work(site):
        referee = await site.node()
        game_id = await hosted(referee)
        (await site.connect(referee, Caller.player(game_id, "S"))).cancel()
        await asyncio.sleep(15)
        assert await offline(referee, game_id) == ("S",)
        await referee.replace_seat(Caller.host(game_id), "S", player=Player("next"))
        assert await offline(referee, game_id) == ()

    on_a_site(False, work)


def test_watchers_are_told_when_a_seat_becomes_overdue():
    async def work(site):
        referee = await site.node()
        game_id, began = await hosted(referee, dealer="W"), site.world.now
        async with referee.watch_game(Caller.player(game_id, "E"), views=True) as watch:
            assert [(await anext(watch)).view.overdue for _ in range(2)] == [(), ("N",)]
        assert site.world.now - began == pytest.approx(121, abs=1.1)

    on_a_site(False, work)


def test_a_cover_that_crosses_with_a_return_on_another_node_is_undone():
    async def work(site):
        here, there = [await site.node() for _ in range(2)]
        game_id = await hosted(here, dealer="W")
        south = Caller.player(game_id, "S")
        (await site.connect(there, south)).cancel()
        await asyncio.sleep(15)
        async with there.watch_game(south):
            await here.set_away(Caller.player(game_id, "E"), True, "S")
            await asyncio.sleep(5)
            assert (await view(here, game_id)).away == ()

    on_a_site(True, work)


@pytest.mark.parametrize("why", ["polls", "plays by the day"])
def test_nobody_covers_for_a_player_who_needs_no_stream(why):
    async def work(site):
        referee = await site.node()
        game_id = await hosted(
            referee, dealer="W", clock=TurnClock(3_600_000 * (1 if why == "polls" else 72))
        )
        north = Caller.player(game_id, "N")
        (await site.connect(referee, north)).cancel()
        await asyncio.sleep(15)
        if why == "polls":
            await referee.make_move(north, "pass")
        with pytest.raises(Refused, match="only once"):
            await referee.set_away(Caller.player(game_id, "E"), True, "N")

    on_a_site(False, work)


def test_a_store_that_refuses_presence_stops_no_clock():
    async def work(site):
        referee, swap = await site.node(), site.world.store.swap

        async def too_long(name, old, new):
            if name.startswith("presence "):
                raise StoreError("The value is too long.")
            return await swap(name, old, new)

        site.world.store.swap = too_long
        game_id = await hosted(referee, clock=TurnClock(5000, "forfeit"))
        await site.connect(referee, Caller.player(game_id, "N"))
        await asyncio.sleep(7)
        assert (await view(referee, game_id)).end.reason == "forfeit"

    on_a_site(False, work)
