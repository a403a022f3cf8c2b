"""Callers that do not read, hang up, vanish, or ask for much work. Nobody else may pay for them."""

import asyncio
import itertools
import os
import random
import signal
from contextlib import suppress
from uuid import uuid4

import grpc
import pytest

from referee import PASS, Rules
from referee.audit import audit
from referee.bots import choose
from referee.client import Client
from referee.protocol import Setup
from referee.v1 import referee_pb2 as pb
from referee.v1.referee_pb2_grpc import RefereeServiceStub
from referee.wire.values import move_to_wire
from tests.cli.moving import MovingTable, as_operator
from tests.operations.prepared import finished_game
from tests.operations.probes import (
    METRICS,
    children,
    clean_entries,
    complaints,
    metrics,
    outcome,
    until,
    waiting_child,
)
from tests.proxy import Proxy
from tests.server.tables import Table, refused
from tests.servers import Server, bearer

START = pb.PlayRequest(start={"views": True, "heartbeat_millis": 60_000})


def narrow_channel(server):
    """With a fixed, small window, so that a stream which is not read soon stops the server's writes."""
    options = {
        "grpc.http2.bdp_probe": 0,
        "grpc.http2.lookahead_bytes": 4096,
        "grpc.use_local_subchannel_pool": 1,
    }
    return grpc.insecure_channel(server.address, list(options.items()))


def play_west(table):
    """To the game's end, against three bots."""
    with Client(table.server.address, first_patience=60) as client:
        watch = client.play(table.tokens["W"], verify=False)
        for view in watch.turns():
            watch.move(choose(view, view.prompt.legal_moves))


def test_a_watcher_that_never_reads_has_no_queue_and_delays_nobody(observed):
    table = Table(observed, Setup(Rules.preset("standard", target=0, max_hands=6), bots="NES"))
    offered = itertools.count()
    flood = (pb.PlayRequest(move={"request_id": f"{next(offered):0128}"}) for _ in range(1_000_000))
    with narrow_channel(observed) as channel:
        deaf, token = RefereeServiceStub(channel), bearer(table.tokens["W"])
        streams = [
            deaf.WatchGame(START.start, metadata=token),
            deaf.Play(iter([START]), metadata=token),
            deaf.Play(itertools.chain([START], flood), metadata=token),
        ]
        until(lambda: metrics(observed)["referee_streams"] == len(streams))
        play_west(table)
        hashes = [entry.hash for entry in clean_entries(table)]
        assert next(offered) < 50_000, "the server went on taking moves whose answers it could not send"

        for stream in streams:
            responses = list(stream)
            assert [event.hash for response in responses for event in response.events] == hashes
            # The server did not make a message for each move and keep it: it went on from its cursor.
            assert max(len(response.events) for response in responses) == 256


@pytest.mark.slow
def test_an_export_above_4_mib_arrives_whole_and_unread_ones_are_limited(tmp_path):
    request = pb.ExportLogRequest(game_id=finished_game(tmp_path, hands=350))
    with Server(tmp_path, "--limit", "streams_per_token=2") as server, narrow_channel(server) as channel:

        def export():
            return b"".join(
                piece.chunk for piece in server.stub.ExportLog(request, metadata=as_operator(server))
            )

        log = export()
        assert len(log) > 4 << 20
        assert audit(log, public_key=server.keys.public_keys[0]).verdict == "clean"
        report = server.stub.AuditGame(
            pb.AuditGameRequest(game_id=request.game_id), metadata=as_operator(server)
        )
        assert report.report.verdict == "clean"

        unread = [
            RefereeServiceStub(channel).ExportLog(request, metadata=as_operator(server)) for _ in range(2)
        ]
        assert all(next(stream).chunk for stream in unread)
        with refused("TOO_MANY_STREAMS"):
            export()
        unread[0].cancel()
        until(lambda: outcome(export) == "OK")


@pytest.mark.slow
def test_a_game_is_played_to_its_end_while_an_audit_stands_still(observed):
    table = MovingTable(observed, bots="NES")
    observed.stub.AuditGame(pb.AuditGameRequest(), metadata=bearer(table.tokens["host"]))
    [worker] = map(waiting_child, children(observed.process.pid))
    assert os.getpriority(os.PRIO_PROCESS, worker) == min(os.getpriority(os.PRIO_PROCESS, 0) + 10, 19)
    os.kill(worker, signal.SIGSTOP)
    audited = observed.stub.AuditGame.future(pb.AuditGameRequest(), metadata=bearer(table.tokens["host"]))
    try:
        play_west(table)
        assert table.verdict() == "clean" and not audited.done()
    finally:
        os.kill(worker, signal.SIGCONT)
    assert audited.result().report.verdict


async def hang_up_on_every_call(address, table, rounds):
    """Each call is cancelled, or runs out of time, somewhere between its first byte and its last."""

    async def one(stub, rpc, who, request):
        moment, by_deadline = random.expovariate(200), random.random() < 0.5
        metadata = bearer(table.tokens[who]) if who else None
        call = getattr(stub, rpc)(request, metadata=metadata, timeout=moment if by_deadline else None)
        if request is None:
            # `done_writing` raises InternalError, in this process, if the deadline passes as it is sent.
            with suppress(grpc.RpcError, grpc.aio.InternalError, asyncio.InvalidStateError, TimeoutError):
                async with asyncio.timeout(moment):
                    for message in [pb.AuditRecordRequest(chunk=b"x")] if who is None else [START, *moves]:
                        await call.write(message)
                    if random.random() < 0.3:
                        await call.done_writing()
        await asyncio.sleep(moment)
        call.cancel()

    moves = [pb.PlayRequest(move={"move": move_to_wire(PASS)})] * 3
    for _ in range(rounds):
        calls = [
            ("CreateGame", None, pb.CreateGameRequest(request_id=str(uuid4()))),
            ("AuditRecord", None, None),
            ("AuditGame", "host", pb.AuditGameRequest()),
            ("ExportLog", "host", pb.ExportLogRequest()),
            *[("MakeMove", seat, moves[0].move) for seat in "NESW"],
            *[("GetGame", seat, pb.GetGameRequest()) for seat in "NS"],
            *[("WatchGame", seat, START.start) for seat in "NS"],
            *[("Play", seat, None) for seat in "NESW"],
        ]
        async with grpc.aio.insecure_channel(address, [("grpc.use_local_subchannel_pool", 1)]) as channel:
            await channel.channel_ready()
            some = random.sample(calls, random.randint(1, len(calls)))
            await asyncio.gather(*(one(RefereeServiceStub(channel), *call) for call in some))


def check_hang_ups(server, rounds):
    tables = [Table(server) for _ in range(rounds // 5)]

    async def hang_up():
        for table in tables:
            await hang_up_on_every_call(server.address, table, 5)

    asyncio.run(hang_up())
    # The cache keeps one game that nobody holds.
    until(lambda: metrics(server)["referee_streams"] == 0 and metrics(server)["referee_cached_games"] == 1)
    # Only the two warm workers may stay, and neither is at work.
    until(lambda: len(children(server.process.pid)) <= 2)
    assert all(map(waiting_child, children(server.process.pid)))
    assert any("CANCELLED" in name for name in metrics(server))
    for table in tables:
        table.move(*table.next_move())
        clean_entries(table)
    assert complaints(server) == []


@pytest.mark.slow
def test_callers_that_hang_up_leave_nothing_behind(tmp_path, database):
    with Server(tmp_path, *database, *METRICS, "--limit", "cached_entries=1") as server:
        check_hang_ups(server, 100)


@pytest.mark.slow
def test_keepalive_frees_the_streams_of_a_caller_that_has_vanished(tmp_path):
    with Server(tmp_path, *METRICS, "--keepalive", 2) as server, Proxy(server.address) as proxy:
        token = bearer(Table(server).tokens["N"])
        with grpc.insecure_channel(proxy.address) as channel:
            stub = RefereeServiceStub(channel)
            streams = [stub.WatchGame(START.start, metadata=token), stub.Play(iter([START]), metadata=token)]
            assert all(next(stream).events for stream in streams)
            assert metrics(server)["referee_streams"] == 2
            proxy.stall()
            until(lambda: metrics(server)["referee_streams"] == 0)
        assert complaints(server) == []
