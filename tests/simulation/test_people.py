"""The same storms with people among the faults: they stall, drop, step away, or never come."""

import asyncio
import itertools
from collections import Counter
from contextlib import suppress

import pytest

from referee import Refused, Rules
from referee.engine.events import GameEnded
from referee.log.events import PlayerAway, PlayerBack, PlayerJoined, SeatReplaced, TableEvent, TimedOut
from referee.log.table import advance
from referee.protocol import Player, Setup, TurnClock
from referee.service import Caller
from tests.service.hosting import OPERATOR
from tests.simulation.scenario import UNSTARTED_SECONDS, Scenario
from tests.simulation.test_simulation import ROUNDING, checked_logs, simulated

SEEDS = [([], range(1)), ([pytest.mark.slow], range(1, 7)), ([pytest.mark.long], range(7, 150))]
CLOCKS = [None, *(TurnClock(3000, then, bank) for then in ("bot", "forfeit") for bank in (0, 4000))]
MIXES = list(itertools.product(CLOCKS, (0, 40_000)))
HABITS = ["prompt", "prompt", "stalls", "stalls and returns", "drops", "steps away", "never comes"]
SLACK = 3
"""The seconds that the protocol allows the referee, on top of each wait."""


class PeopleScenario(Scenario):
    steps = (0,)  # a round goes by the wall clock, so only a steady one can be held to true time

    def __init__(self, world, nodes):
        super().__init__(world, nodes)
        self._mixes, self._created = itertools.cycle(MIXES[world.seed % len(MIXES) :] + MIXES), {}

    def _terms(self):
        clock, limit = next(self._mixes)
        rules = Rules(target=0, max_hands=2, ties="stand")
        return {"rules": rules, "clock": clock, "time_limit_millis": limit, "pause": self.rng.random() < 0.5}

    async def _create(self, terms):
        created = await self._call("create_game", OPERATOR, Setup(**terms))
        self._created[created.game_id] = created
        return created.game_id

    async def _after_the_storm(self):
        """Nobody ends a game here, so each one with a clock has to end by itself."""
        for game, terms in self.terms.items():
            async with asyncio.timeout(3600):
                while has_a_clock(terms) and not (await self._call("get_game", Caller.host(game))).end:
                    await asyncio.sleep(5)

    async def _play(self, game):
        habits = ["prompt", *(self.rng.choice(HABITS) for _ in range(3))]
        self.rng.shuffle(habits)
        async with asyncio.TaskGroup() as people:
            for invite, habit in zip(self._created[game].invites.values(), habits, strict=True):
                people.create_task(self._person(invite, habit))
            people.create_task(self._host(Caller.host(game), people))

    async def _host(self, host, people):
        """Seats a bot or forfeits for a no-show, and may later empty a seat."""
        rng = self.rng
        await asyncio.sleep(15)
        with suppress(Refused):  # the game is over
            seated = (await self._call("get_game", host)).players
            for seat in (seat for seat in "NESW" if seat not in seated):
                if rng.random() < 0.2:
                    await self._call("forfeit_game", host, "NS" if seat in "NS" else "EW")
                await self._call("replace_seat", host, seat, bot=True, request_id=self._id())
            await asyncio.sleep(rng.uniform(1, 20))
            if rng.random() < 0.5:
                invite = await self._call("replace_seat", host, rng.choice("NESW"), request_id=self._id())
                await asyncio.sleep(rng.uniform(0, 20))
                people.create_task(self._person(invite, rng.choice(["prompt", "never comes"])))

    def _id(self):
        return f"{next(self._ids):032}"

    async def _person(self, invite, habit):
        if habit == "never comes":
            return
        try:
            invitee = await self._call("authenticate", invite)
            joined = await self._call("join_game", invitee, Player(self._id()), request_id=self._id())
            seat = await self._call("authenticate", joined.token)
            with suppress(TimeoutError):
                async with asyncio.timeout(
                    self.rng.uniform(2, 40) if habit in ("drops", "steps away") else None
                ):
                    await self._sit(seat, habit)
            if habit == "steps away":
                await self._call("set_away", seat)
            elif habit == "drops" and self.rng.random() < 0.5:
                await asyncio.sleep(self.rng.uniform(5, 40))
                await self._sit(seat, habit)
        except Refused as refusal:
            assert refusal.reason in ("SEAT_REPLACED", "BAD_TOKEN", "WRONG_PHASE"), refusal.message

    async def _sit(self, seat, habit):
        """On a stream to any node, again and again until the game is over."""
        cursor = 0
        while True:
            try:
                async with self.rng.choice(self.nodes).watch_game(seat, after=cursor, views=True) as watch:
                    async for update in watch:
                        cursor += len(update.entries)
                        if update.view:
                            await self._react(seat, habit, update.view)
                return
            except Refused as refusal:
                if refusal.reason not in ("STORE_UNAVAILABLE", "SHUTTING_DOWN"):
                    raise
            await asyncio.sleep(self.rng.uniform(0.1, 1))

    async def _react(self, seat, habit, view):
        if habit == "stalls and returns" and seat.seat in view.away:
            await self._call("set_away", seat, False)
        if habit.startswith("stalls"):
            return
        for other in {*view.offline, *view.overdue} - {*view.away, seat.seat} if habit == "prompt" else ():
            with suppress(Refused):  # it is back
                await self._call("set_away", seat, True, other)
        if view.prompt.legal_moves:
            await asyncio.sleep(self.rng.uniform(0.05, 0.5))
            await self._move(seat, self.rng.choice(view.prompt.legal_moves), self._id(), view.prompt.seq)


def has_a_clock(terms):
    return terms["clock"] is not None or terms["time_limit_millis"] > 0


def longest_wait(table):
    """In seconds, as the protocol states it under "No game stalls"."""
    turn = table.game.turn
    wait = table.time_for(turn) / 1000
    if turn is not None and table.is_vacant(turn):
        wait = max(wait, 120, 0 if table.opening.time_limit_millis else UNSTARTED_SECONDS)
    return wait + SLACK


def check_game(scenario, game, entries):
    table, began, left = advance(None, entries[0].event), 0, set()
    for entry in entries[1:]:
        at, event = scenario.world.written[game, entry.seq], entry.event
        if table.game.hand.number and at > scenario.world.written[game, entry.seq - 1]:
            calm = max([began, *(each.ended for each in scenario.troubles if each.began < at)])
            assert at - calm <= longest_wait(table), "the table waited longer than the protocol allows"
        if isinstance(event, TimedOut):
            assert event.seat in table.players and event.seat not in table.away, "nobody could take the turn"
            allowance = table.opening.clock.millis / 1000
            assert at - began >= table.time_for(table.game.turn) / 1000 - ROUNDING, "a clock fired early"
            for each in scenario.troubles:
                if each.kind in ("busy", "blackout") and began < each.began < began + allowance - ROUNDING:
                    assert at - each.ended >= allowance - ROUNDING, f"{each} cost a player time"
        is_new_at_the_seat = isinstance(event, PlayerJoined | SeatReplaced) and event.seat is table.game.turn
        if isinstance(event, PlayerAway):
            left.add(event.seat)
        elif not isinstance(event, TableEvent):
            left.clear()
        is_back = isinstance(event, PlayerBack) and event.seat is table.game.turn and event.seat not in left
        is_covered = isinstance(event, PlayerAway) and table.is_vacant(event.seat)
        if not isinstance(event, TableEvent) or is_new_at_the_seat or is_back or is_covered:
            began = at
        table = advance(table, event)
    end = entries[-1].event
    assert isinstance(end, GameEnded) and end.reason in ("max-hands", "last-hand", "forfeit")
    assert end.winner or end.score.ns == end.score.ew


@pytest.mark.parametrize("nodes", [1, 2], ids=["one-node", "two-nodes"])
@pytest.mark.parametrize(
    "seed", [pytest.param(n, marks=marks, id=f"seed-{n}") for marks, seeds in SEEDS for n in seeds]
)
def test_every_game_with_a_clock_ends_in_time_and_nobody_times_out_unfairly(seed, nodes):
    scenario = simulated(seed, nodes, PeopleScenario)
    for game, entries in checked_logs(scenario):
        if has_a_clock(scenario.terms[game]):
            check_game(scenario, game, entries)


@pytest.mark.long
def test_the_people_try_every_way_of_leaving_a_table():
    causes = Counter()
    for seed in range(len(MIXES)):
        for _, entries in checked_logs(simulated(seed, 2, PeopleScenario)):
            table = None
            for event in (entry.event for entry in entries):
                if isinstance(event, PlayerAway):
                    who = "clock" if event.by_clock else "player" if event.by_seat else "self"
                    causes[who, table.is_vacant(event.seat)] += 1
                table = advance(table, event)
    assert causes.keys() >= {("clock", False), ("clock", True), ("player", False), ("self", False)}
