"""What must hold in every run. `make simulate ARGS="-k seed-N-"` replays one."""

import logging

import pytest

from referee.audit import audit
from referee.log.entries import read_entries
from referee.log.events import TableEvent, TimedOut
from tests.simulation.scenario import Scenario
from tests.simulation.world import LATENCY, World

SEEDS = [([], range(1)), ([pytest.mark.slow], range(1, 10)), ([pytest.mark.long], range(10, 500))]
ROUNDING = 3 * LATENCY
"""A node knows the store's time only as well as a call to it allows."""
TICK = 0.5


def simulated(seed, nodes, kind=Scenario):
    world = World(seed)

    async def run():
        scenario = kind(world, nodes)
        await scenario.run()
        return scenario

    logging.disable()
    try:
        return world.run(run())
    finally:
        logging.disable(logging.NOTSET)


def turns(scenario, game, entries):
    """Each turn's start and end in true time, and whether the clock ended it."""
    began = None
    for entry in entries:
        at, event = scenario.world.written[game, entry.seq], entry.event
        if (
            began is not None
            and at > began
            and (isinstance(event, TimedOut) or not isinstance(event, TableEvent))
        ):
            yield began, at, isinstance(event, TimedOut)
        if not isinstance(event, TableEvent) or isinstance(event, TimedOut):
            began = at


def check_clock(troubles, allowance, began, ended, timed_out):
    if timed_out:
        assert ended - began >= allowance - ROUNDING, "a clock fired early, or twice"
        for trouble in troubles:
            if trouble.kind in ("busy", "blackout") and began < trouble.began < began + allowance - ROUNDING:
                assert ended - trouble.ended >= allowance - ROUNDING, f"{trouble} cost a player time"
    calm = max([began, *(trouble.ended for trouble in troubles if trouble.began < ended)])
    assert ended - calm <= 2 * allowance + 2 * TICK, "a clock that was due did not fire"


def checked_logs(scenario):
    """Each game and its entries, once they are found whole and clean."""
    assert all(len(seqs) == 1 for seqs in scenario.answers.values()), "a move was doubled"
    for game, text in scenario.logs.items():
        report = audit(text, public_key=scenario.keys.public_keys[0])
        assert report.verdict == "clean", [finding.message for finding in report.findings]
        entries = read_entries(text.splitlines()[:-1])
        for entry in (entry for told_of, entry in scenario.told if told_of == game):
            assert entries[entry.seq - 1].hash == entry.hash, "an acknowledged entry was lost"
        yield game, entries


@pytest.mark.parametrize("nodes", [1, 2], ids=["one-node", "two-nodes"])
@pytest.mark.parametrize(
    "seed", [pytest.param(n, marks=marks, id=f"seed-{n}") for marks, seeds in SEEDS for n in seeds]
)
def test_no_move_is_lost_and_each_clock_fires_once_and_in_time(seed, nodes):
    scenario = simulated(seed, nodes)
    assert scenario.answers
    for game, entries in checked_logs(scenario):
        for turn in turns(scenario, game, entries):
            check_clock(scenario.troubles, scenario.terms[game]["clock"].millis / 1000, *turn)


@pytest.mark.slow
def test_a_run_repeats_from_its_seed():
    first, again, other = (simulated(seed, 2).logs for seed in (1, 1, 2))
    assert first == again != other
