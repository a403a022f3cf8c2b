"""Two nodes on one PostgreSQL database."""

import asyncio
import copy
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from referee import PASS
from referee.engine.outcome import move_in
from referee.protocol import Setup
from referee.v1 import referee_pb2 as pb
from tests.operations.faults import DatabaseProxy, drop_notifications
from tests.operations.load import load_on
from tests.operations.probes import clean_entries, complaints, is_serving, metrics, outcome, until
from tests.postgres import execute
from tests.server.tables import Table, refused
from tests.servers import Server

pytestmark = pytest.mark.slow


def through(node, table):
    twin = copy.copy(table)
    twin.server = node
    return twin


def test_nodes_that_start_together_agree_on_the_schema_and_the_keys(nodes, postgres_url):
    assert len({node.logged("serving")[0]["public_key"] for node in nodes}) == 1
    assert len(execute(postgres_url, "SELECT * FROM referee.version")) == 1
    table = Table(nodes[0])
    assert through(nodes[1], table).view("N") == table.view("N")
    assert [complaints(node) for node in nodes] == [[], []]


async def test_play_goes_on_when_a_node_is_killed_and_postgres_restarts(
    nodes, postgres_cluster, eager_clients
):
    async with load_on(*nodes, tables=4) as load:
        await load.plays_on(40)
        assert all(
            metrics(node)["referee_commands_total"] and metrics(node)["referee_streams"] for node in nodes
        )
        nodes[0].kill()
        await load.plays_on(40)
        await asyncio.to_thread(nodes[0].start)
        for mode in ("fast", "immediate"):
            await asyncio.to_thread(postgres_cluster.restart, mode)
            await load.plays_on(40)
        assert await asyncio.to_thread(nodes[1].stop) == 0
        await load.plays_on(40)
        await load.finish(nodes[0].keys)
    assert load.has_covered_a_live_table()


def test_with_notifications_dropped_a_move_still_reaches_the_other_node(nodes, postgres_url):
    drop_notifications(postgres_url)
    table = Table(nodes[0])
    # Only streams are open on the second node, since any other call there would refresh its cache.
    stream = through(nodes[1], table).call("WatchGame", "spectator", pb.WatchGameRequest())
    seen = [event.hash for event in next(stream).events]
    for _ in range(6):
        answer = table.move(*table.next_move())
        while seen[-1] != answer.events[-1].hash:
            seen += [event.hash for event in next(stream).events]
    entries = clean_entries(table)
    assert seen + [event.hash for rest in stream for event in rest.events] == [
        entry.hash for entry in entries
    ]


def test_of_moves_that_race_across_nodes_exactly_one_is_accepted(nodes):
    table = Table(nodes[0])
    sides, accepted = [table, through(nodes[1], table)] * 3, []
    with ThreadPoolExecutor(len(sides)) as pool:
        for _ in range(30):
            seat = table.view().turn
            prompt = table.view(seat).prompt
            moves = [prompt.legal_moves[-1 - n % len(prompt.legal_moves)] for n in range(len(sides))]
            sends = [
                partial(s.move, seat, m, expected_seq=prompt.seq) for s, m in zip(sides, moves, strict=True)
            ]
            outcomes = list(pool.map(outcome, sends))
            assert Counter(outcomes) == {"OK": 1, "STALE_SEQ": len(sides) - 1}
            accepted.append((seat, moves[outcomes.index("OK")]))
    assert list(filter(None, (move_in(entry.event) for entry in clean_entries(table)))) == accepted
    assert sum(metrics(node)["referee_conflicts_total"] for node in nodes), "the nodes never raced"


def test_a_request_sent_to_both_nodes_at_once_counts_once(nodes):
    table = Table(nodes[0], Setup(dealer="W"))
    sides = [table, through(nodes[1], table)] * 3
    with ThreadPoolExecutor(len(sides)) as pool:
        answers = list(pool.map(lambda side: side.move("N", PASS, request_id="one").events, sides))
    assert answers == answers[:1] * len(sides)
    assert len(table.view().auction) == 1


def test_a_seat_replaced_on_one_node_is_dead_on_the_other(nodes):
    table = Table(nodes[0], Setup(dealer="W"))
    there = through(nodes[1], table)
    stream = there.call("WatchGame", "N", pb.WatchGameRequest())
    next(stream)
    table.call("ReplaceSeat", "host", pb.ReplaceSeatRequest(seat="SEAT_NORTH"))
    assert outcome(lambda: there.view("N")) in ("SEAT_REPLACED", "BAD_TOKEN")
    with refused("SEAT_REPLACED"):
        list(stream)


def test_a_node_cut_off_from_the_database_sends_its_watchers_away(tmp_path, postgres_url):
    with DatabaseProxy(postgres_url) as proxy, Server(tmp_path, "--database", proxy.url) as node:
        stream = Table(node).call("WatchGame", "N", pb.WatchGameRequest())
        next(stream)
        proxy.down = True
        proxy.cut()
        with refused("STORE_UNAVAILABLE"):
            list(stream)
        until(lambda: not is_serving(node))
