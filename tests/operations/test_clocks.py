"""Clocks and bots on real servers, with no client connected."""

import time
from datetime import UTC, datetime, timedelta

import pytest

from referee import Rules
from referee.engine.outcome import move_in
from referee.log.events import TimedOut
from referee.protocol import PlayerAway, Setup, TurnClock
from referee.v1 import referee_pb2 as pb
from tests.operations import faults
from tests.operations.prepared import game_with_a_bot_on_turn
from tests.operations.probes import clean_entries, ending, listed, metrics, until
from tests.server.tables import Table
from tests.servers import Server, bearer

ALLOWANCE = timedelta(seconds=3)


def timeouts(entries):
    return [entry for entry in entries if isinstance(entry.event, TimedOut)]


def test_a_clock_fires_once_with_no_client_connected(server):
    table = Table(server, Setup(dealer="W", clock=TurnClock(200, "forfeit")))
    ending(server, table.created.game_id)
    entries = clean_entries(table)
    [late] = timeouts(entries)
    assert (late.event.seat, entries[-1].event.reason, entries[-1].event.winner) == ("N", "forfeit", "EW")
    assert late.time - entries[late.seq - 2].time >= timedelta(milliseconds=199)


@pytest.mark.slow
def test_a_bot_on_turn_moves_after_a_restart_with_no_client_connected(tmp_path):
    game_id = game_with_a_bot_on_turn(tmp_path)
    with Server(tmp_path) as server:
        until(lambda: listed(server, game_id).seq >= 9)  # the opening, four seats, the deal and three bids
        view = server.stub.GetGame(
            pb.GetGameRequest(game_id=game_id), metadata=bearer(server.keys.operator_key)
        )
        assert len(view.view.auction) == 3


def check_outage(server, outage):
    """A deadline passes during the outage. The player must then get a whole allowance, and time out once."""
    millis = ALLOWANCE // timedelta(milliseconds=1)
    patient = Table(server, Setup(clock=TurnClock(3_600_000)))
    table = Table(server, Setup(clock=TurnClock(millis, "forfeit")))
    with outage:
        time.sleep(ALLOWANCE.total_seconds() + 0.5)
        back = datetime.now(UTC) - timedelta(milliseconds=2)  # the log's times are rounded
    until(lambda: patient.view().prompt.deadline >= back + timedelta(hours=1))
    ending(server, table.created.game_id)
    [late] = timeouts(clean_entries(table))
    assert late.time >= back + ALLOWANCE


@pytest.mark.slow
def test_a_restart_forfeits_nobody_and_the_clock_then_fires_once(tmp_path, database):
    with Server(tmp_path, *database) as server:
        check_outage(server, faults.killed(server))


@pytest.mark.slow
@pytest.mark.parametrize("fault", [faults.frozen, faults.disk_full])
def test_a_frozen_server_or_a_full_disk_forfeits_nobody(tmp_path, fault):
    with Server(tmp_path) as server:
        check_outage(server, fault(server))


@pytest.mark.slow
@pytest.mark.parametrize(
    "fault", [faults.stopped, lambda cluster: cluster.stalled()], ids=["down", "stalled"]
)
def test_an_outage_of_postgres_forfeits_nobody(nodes, postgres_cluster, fault):
    check_outage(nodes[0], fault(postgres_cluster))


@pytest.mark.slow
def test_clocks_fire_once_across_nodes_and_outlive_the_node_that_set_them(nodes):
    first, second = nodes
    # Once all four are away the bots play on at full speed, so one hand is enough.
    tables = [Table(first, Setup(Rules(max_hands=1), clock=TurnClock(100))) for _ in range(8)]
    until(lambda: all(listed(second, table.created.game_id).HasField("end") for table in tables))
    logs = [clean_entries(table) for table in tables]
    for entries in logs:
        for late in timeouts(entries):
            sequel = [each.event for each in entries[late.seq :] if not isinstance(each.event, PlayerAway)]
            assert move_in(sequel[0])[0] == late.event.seat
            assert late.time - entries[late.seq - 2].time >= timedelta(milliseconds=90)
    fired = sum(len(timeouts(entries)) for entries in logs)
    assert fired >= 3 * len(tables)
    assert sum(metrics(node)["referee_timeouts_total"] for node in nodes) == fired

    orphan = Table(first, Setup(clock=TurnClock(1000, "forfeit")))
    first.kill()
    orphan.server = second
    ending(second, orphan.created.game_id)
    assert len(timeouts(clean_entries(orphan))) == 1
