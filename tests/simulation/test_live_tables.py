"""The same storms at tables with claims, players who step out, time banks and round clocks."""

import asyncio
from collections import Counter

import attrs
import pytest

from referee import Refused, Rules
from referee.engine.events import Dealt
from referee.engine.outcome import move_in
from referee.log.events import BankSpent, LastHandCalled, PlayerAway, PlayerBack, TableEvent, TimedOut
from referee.log.table import advance
from referee.service import Caller
from tests.simulation.scenario import MOST_HANDS, Scenario
from tests.simulation.test_simulation import ROUNDING, TICK, checked_logs, simulated

SEEDS = [([], range(1)), ([pytest.mark.slow], range(1, 6)), ([pytest.mark.long], range(6, 200))]
LATE = 1 + 3 * TICK
"""How long a bot or an alarm may take once the storm has passed, where another node has to step in."""


class LiveScenario(Scenario):
    comes_back = False  # `_step_out` does

    def __init__(self, world, nodes):
        super().__init__(world, nodes)
        if (
            self.rng.random() < 0.5
        ):  # a round goes by the wall clock, so only a steady one can be held to true time
            self.steps = (0,)

    def _terms(self):
        rng, terms = self.rng, super()._terms()
        return terms | {
            "rules": Rules(
                target=1000, max_hands=MOST_HANDS, claims=True, ties=rng.choice(["play-on", "stand"])
            ),
            "clock": attrs.evolve(terms["clock"], bank_millis=rng.choice([1500, 8000, 60_000])),
            "time_limit_millis": rng.choice([20_000, 60_000, 110_000]),
            "bot_millis": rng.choice([0, 300, 1200]),
        }

    async def _play(self, game):
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(super()._play(game))
            tasks.create_task(self._step_out(game))

    async def _step_out(self, game):
        rng, people = self.rng, [seat for seat in "NESW" if seat not in self.terms[game]["bots"]]
        while True:
            await asyncio.sleep(rng.uniform(0, 6))
            seat, away = rng.choice(people), rng.random() < 0.4
            caller = rng.choice([Caller.host(game), Caller.player(game, seat)])
            try:
                await self._call("set_away", caller, away, seat, request_id=str(next(self._ids)))
            except Refused as refusal:
                assert (away, refusal.rule) == (True, "END-6"), refusal.message
                return


def check_table(scenario, game, entries):
    """Holds each entry to true time, which the audit cannot see."""
    terms, table = scenario.terms[game], None
    allowance, pause = terms["clock"].millis / 1000, terms["bot_millis"] / 1000
    began = earlier = changed = round_end = 0
    for entry in entries:
        at, event = scenario.world.written[game, entry.seq], entry.event
        calm = max([0, *(each.ended for each in scenario.troubles if each.began < at)])
        if isinstance(event, BankSpent):
            outages = (each for each in scenario.troubles if each.kind in ("busy", "blackout"))
            lost = sum(max(min(each.ended, at) - max(each.began, began), 0) for each in outages)
            assert event.millis / 1000 <= at - began - lost - allowance + ROUNDING, "an outage cost a bank"
        elif isinstance(event, TimedOut):
            assert at - began >= table.time_for(table.game.turn) / 1000 - ROUNDING, "a clock fired early"
        elif isinstance(event, LastHandCalled) and scenario.steps == (0,):
            assert at >= round_end - ROUNDING, "time was called early"
            # An outage puts off a turn's alarm, and the call then comes with it or with the next move.
            put_off = table.time_for(None) + terms["clock"].bank_millis if calm > earlier else 0
            assert at <= max(round_end, calm + put_off / 1000) + LATE, "time was called late"
        elif (move := move_in(event)) and table.is_played_by_a_bot(move[0]):
            assert at - began >= pause - ROUNDING or scenario.steps != (0,), "a bot took no pause"
            assert at <= max(began + pause, changed, calm + pause) + LATE, "a bot kept the table waiting"
        if not isinstance(event, TableEvent) and at > began:
            earlier, began = began, at
        if isinstance(event, PlayerAway | PlayerBack | Dealt):
            changed = at
        if isinstance(event, Dealt) and not round_end:
            round_end = at + terms["time_limit_millis"] / 1000
        table = advance(table, event)


@pytest.mark.parametrize("nodes", [1, 2], ids=["one-node", "two-nodes"])
@pytest.mark.parametrize(
    "seed", [pytest.param(n, marks=marks, id=f"seed-{n}") for marks, seeds in SEEDS for n in seeds]
)
def test_no_outage_costs_a_bank_and_bots_and_rounds_keep_their_time(seed, nodes):
    scenario, kinds = simulated(seed, nodes, LiveScenario), Counter()
    assert scenario.answers
    for game, entries in checked_logs(scenario):
        check_table(scenario, game, entries)
        kinds.update(type(entry.event) for entry in entries)
    assert seed > 1 or all(kinds[kind] for kind in (PlayerAway, PlayerBack, BankSpent, LastHandCalled))
