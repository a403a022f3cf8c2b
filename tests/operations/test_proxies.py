"""Two nodes behind each proxy, as docs/deploying.md sets them up."""

import json
import os
import re
import signal
import time
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from functools import partial
from http.client import HTTPSConnection
from types import SimpleNamespace

import grpc
import pytest

from referee import Rules
from referee.bots import choose
from referee.client import Client
from referee.log.files import MAX_FILE_BYTES
from referee.protocol import Setup
from referee.server.files import PAGES
from referee.v1 import referee_pb2 as pb
from referee.v1.referee_pb2_grpc import RefereeServiceStub
from referee.wire.values import move_to_wire
from tests.front import PROXIES, front
from tests.needs import ROOT
from tests.operations.probes import METRICS, children, complaints, metrics, outcome, until, waiting_child
from tests.server.tables import Table
from tests.servers import WEB, Server, bearer
from tests.web_channel import WebChannel, fetch, post

pytestmark = pytest.mark.slow
LOG = (ROOT / "tests/promises/v1/straight.jsonl").read_bytes()


@pytest.fixture(scope="module")
def pair(tmp_path_factory, postgres_cluster):
    flags = ("--database", postgres_cluster.new_database(), "--trusted-proxy", "127.0.0.1", *WEB, *METRICS)
    folder = tmp_path_factory.mktemp("pair")
    with Server(folder, *flags) as first, Server(folder, *flags) as second:
        yield first, second
        assert complaints(first) == complaints(second) == []


@pytest.fixture(scope="module", params=PROXIES)
def site(request, pair, tmp_path_factory):
    """`ways` stand in for a server, one for gRPC and one for Connect."""
    urls, addresses = zip(*((node.url, node.address) for node in pair), strict=True)
    with ExitStack() as stack:
        proxy = stack.enter_context(front(request.param, tmp_path_factory.mktemp("front"), urls, addresses))
        native = stack.enter_context(
            grpc.secure_channel(proxy.address, grpc.ssl_channel_credentials(proxy.ca))
        )
        channels = native, WebChannel(proxy.url, "connect", proxy.context)
        ways = [SimpleNamespace(stub=RefereeServiceStub(channel)) for channel in channels]
        yield SimpleNamespace(proxy=proxy, ways=ways, key=pair[0].keys.operator_key)


def counted(pair, name):
    return [metrics(node).get(name, 0) for node in pair]


def test_the_pages_load_and_may_call_but_strangers_create_no_games(site):
    url, context = site.proxy.url, site.proxy.context
    assert fetch(url, context=context).body == (PAGES / "index.html").read_bytes()
    assert fetch(f"{url}readyz", context=context).status == 200
    assert post(url, "ListPresets", context=context, origin=url.rstrip("/")).status == 200
    assert post(url, "ListPresets", context=context, origin="https://other.example").status == 403
    assert [outcome(partial(Table, way)) for way in site.ways] == ["BAD_TOKEN"] * 2


def test_a_stranger_who_breaks_off_uploads_takes_no_node_out_of_use(site):
    for _ in range(4):
        with closing(HTTPSConnection(site.proxy.url.split("/")[2], context=site.proxy.context)) as line:
            headers = {"content-type": "application/json", "transfer-encoding": "chunked"}
            line.request("POST", "/referee.v1.RefereeService/DescribeRules", headers=headers)
            line.send(b"1\r\n{\r\nno chunk\r\n")
            with suppress(OSError):
                assert line.getresponse().status != 503
    assert fetch(site.proxy.url, context=site.proxy.context).status == 200


def test_a_game_stays_on_one_node_and_its_events_are_not_held_back(site, pair):
    used, moves = set(), 'referee_calls_total{outcome="OK",rpc="MakeMove"}'
    while len(used) < 2:
        table = Table(site.ways[0], key=site.key)
        used.add(node := site.proxy.node_of(table.created.game_id))
        expected = counted(pair, moves)
        for table.server in site.ways:
            watch = table.call("WatchGame", "spectator", pb.WatchGameRequest(heartbeat_millis=60_000))
            assert next(watch).events and counted(pair, "referee_streams")[node] == 1
            made = table.move(*table.next_move()).events[-1]
            assert any(event.seq == made.seq for response in watch for event in response.events)
            watch.cancel()
            until(lambda: counted(pair, "referee_streams") == [0, 0], 25)
        expected[node] += 2
        assert counted(pair, moves) == expected


@pytest.mark.parametrize("size", [1_200_000, pytest.param(MAX_FILE_BYTES, marks=pytest.mark.long)])
def test_a_large_file_arrives(site, size):
    log = LOG.ljust(size)
    request = pb.AuditFileRequest(file=log)
    assert site.ways[0].stub.AuditFile(request, metadata=bearer(site.key)).report.verdict == "clean"
    body, context = b'{"file": "%s"}' % b64encode(log), site.proxy.context
    answer = post(site.proxy.url, "AuditFile", body, context=context, authorization=f"Bearer {site.key}")
    assert json.loads(answer.body)["report"]["verdict"] == "clean"


@pytest.mark.long
def test_an_audit_and_a_player_may_take_longer_than_a_proxys_usual_minute(site, pair):
    table = Table(site.ways[0], key=site.key)
    node = pair[site.proxy.node_of(table.created.game_id)]

    def audited(way):
        return way.stub.AuditGame(pb.AuditGameRequest(), metadata=bearer(table.tokens["host"])).report.verdict

    def thinking(last, move):
        yield pb.PlayRequest(start={"after_seq": last})
        time.sleep(70)
        yield pb.PlayRequest(move={"move": move_to_wire(move)})

    with ThreadPoolExecutor() as pool:
        until(lambda: list(pool.map(audited, site.ways)) and len(children(node.process.pid)) == 2)
        workers = list(map(waiting_child, children(node.process.pid)))
        try:
            for worker in workers:
                os.kill(worker, signal.SIGSTOP)
            audits = [pool.submit(audited, way) for way in site.ways]
            seat, move = table.next_move()
            last = next(table.call("WatchGame", seat, pb.WatchGameRequest())).events[-1].seq
            play = table.call("Play", seat, thinking(last, move))
            assert any(response.events for response in play) and not any(each.done() for each in audits)
            play.cancel()
        finally:
            for worker in workers:
                os.kill(worker, signal.SIGCONT)
        assert all(each.result() for each in audits)


def test_a_grpc_player_goes_on_when_the_games_node_is_lost(site, pair):
    table = Table(site.ways[0], Setup(Rules(max_hands=1), bots="NES"), key=site.key)
    node = pair[site.proxy.node_of(table.created.game_id)]
    try:
        with Client(site.proxy.address, ca=site.proxy.ca) as client:
            watch = client.play(table.tokens["W"], verify=False)
            for view in watch.turns():
                node.kill()
                watch.move(choose(view, view.prompt.legal_moves))
        assert table.view().phase == "over"
    finally:
        node.restart()


def test_the_manual_starts_the_nodes_where_both_configurations_look_for_them():
    def nodes(path):
        return set(re.findall(r"127\.0\.0\.1:(?:808[12]|5006[12])\b", (ROOT / path).read_text()))

    assert len(nodes("docs/deploying.md")) == 4
    assert nodes("docs/deploying.md") == nodes("deploy/nginx.conf") == nodes("deploy/Caddyfile")
