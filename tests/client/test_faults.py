"""Connections that are cut or stall, and requests and replies that are lost, through a real proxy."""

import asyncio
import json
import queue
import socket
import threading
import time
from contextlib import AsyncExitStack
from itertools import islice
from uuid import uuid4

import grpc
import pytest

from referee import Refused
from referee.audit import audit
from referee.client import AsyncClient, Client, Hosted, Unreachable
from referee.protocol import CallReason, Setup
from referee.v1 import referee_pb2 as pb
from tests.client.both_clients import (
    ONE_HAND,
    blocking,
    bot_move,
    both_clients,
    both_streams,
    play_out,
    seated,
)
from tests.client.mock import mock_server, refuse
from tests.proxy import Proxy
from tests.servers import Server

MOVES = ("bid_made", "discarded", "declared", "card_played")
MOVES_IN_A_HAND = 4 + 2 + 48
SHORT_TIMEOUTS = {"heartbeat": 0.1, "timeout": 0.5, "first_patience": 120, "patience": 120}
FAULTS = {
    "cut": lambda own, every: [proxy.cut() for proxy in every],
    "stall": lambda own, every: [proxy.stall() for proxy in every],
    "request lost, cut": lambda own, every: own.lose_request("cut"),
    "reply lost, cut": lambda own, every: own.lose_reply("cut"),
    "request lost, stall": lambda own, every: own.lose_request("stall"),
    "reply lost, stall": lambda own, every: own.lose_reply("stall"),
}


async def play_a_hand(server, make_client, stream, fault, strikes=lambda move: True):
    """Four clients, each behind a proxy of its own. The fault strikes just before a move is sent."""
    sent, struck, settings = [], [], SHORT_TIMEOUTS if "stall" in fault else {"first_patience": 120}

    async def play(client, ticket):
        seen = []
        async with getattr(client, stream)(ticket, views=True) as watch:
            async for update in watch:
                seen += update.entries
                if update.prompt and update.prompt.legal_moves:
                    if strikes(len(sent)):
                        FAULTS[fault](proxies[ticket.seat], proxies.values())
                        struck.append(len(sent))
                    sent.append(ticket.seat)
                    await watch.move(bot_move(update.view))
        assert watch.hands_checked == 1
        return seen

    async with AsyncExitStack() as stack:
        direct = await stack.enter_async_context(make_client(server.address))
        created, tickets = await seated(direct, Setup(ONE_HAND))
        proxies = {seat: stack.enter_context(Proxy(server.address)) for seat in tickets}
        clients = [
            await stack.enter_async_context(make_client(p.address, **settings)) for p in proxies.values()
        ]
        seen = await asyncio.gather(*map(play, clients, tickets.values()))
        log = await direct.export_log(created.host_token)

    entries = [json.loads(line) for line in log.splitlines()[:-1]]
    for each in seen:  # no gap, and no repeated event
        assert [(entry.seq, entry.hash) for entry in each] == [(e["seq"], e["hash"]) for e in entries]
    assert [e["event"]["seat"] for e in entries if e["event"]["type"] in MOVES] == sent  # no doubled move
    assert len(sent) == MOVES_IN_A_HAND and audit(log).verdict == "clean"
    assert sum(proxy.accepted for proxy in proxies.values()) >= len(proxies) + len(struck) > len(proxies)
    if "lost" in fault:
        assert sum(proxy.faults for proxy in proxies.values()) == len(struck)


@pytest.mark.parametrize(
    ("make_client", "stream", "fault"),
    [
        (blocking, "play", "reply lost, cut"),
        (AsyncClient, "watch_game", "reply lost, cut"),
        (blocking, "watch_game", "stall"),
        (AsyncClient, "play", "stall"),
    ],
)
async def test_a_fault_in_each_phase_of_a_hand(server, make_client, stream, fault):
    await play_a_hand(server, make_client, stream, fault, strikes=lambda move: move in (0, 4, 5, 9, 53))


@pytest.mark.slow
@both_clients
@both_streams
@pytest.mark.parametrize(
    "fault", [pytest.param(name, marks=[pytest.mark.long] * ("stall" in name)) for name in FAULTS]
)
async def test_every_fault_at_every_point_of_a_hand(server, make_client, stream, fault):
    await play_a_hand(server, make_client, stream, fault)


@both_clients
async def test_other_commands_count_once_when_their_replies_are_lost(server, make_client):
    labels = {"match": str(uuid4())}
    with Proxy(server.address) as proxy:
        async with make_client(
            proxy.address, operator_key=server.keys.operator_key, first_patience=120
        ) as client:

            async def lost(call, *args, **kwargs):
                before = proxy.faults
                proxy.lose_reply()
                answer = await call(*args, **kwargs)
                assert proxy.faults == before + 1
                return answer

            created = await lost(client.create_game, Setup(labels=labels))
            assert len((await client.list_games(labels=labels)).games) == 1
            invite = await lost(client.replace_seat, created.host_token, "N")
            ticket = await lost(client.join_game, invite)
            await lost(client.abandon_game, created.host_token)
            log = await lost(client.export_log, ticket)
            kinds = [json.loads(line)["event"]["type"] for line in log.splitlines()[:-1]]
            assert kinds == ["game_created", "seat_replaced", "player_joined", "game_ended"]
            await lost(client.delete_game, created.game_id)
            with pytest.raises(Refused):
                await client.get_game(Hosted(created.game_id))


def test_another_channel_to_the_same_address_does_not_keep_a_stalled_connection_in_use(server):
    with (
        Proxy(server.address) as proxy,
        Client(proxy.address, **SHORT_TIMEOUTS) as first,
        Client(proxy.address, **SHORT_TIMEOUTS) as second,
    ):
        assert first.get_server_info() == second.get_server_info()
        proxy.stall()
        assert first.get_server_info().open


@pytest.fixture
def nobody():
    """An address that is ours, where nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{held.getsockname()[1]}"


@both_clients
async def test_a_server_that_was_never_reached_is_not_waited_for(make_client, nobody):
    async with make_client(nobody, patience=3600, first_patience=0.1) as client:
        for call in (client.get_server_info, lambda: anext(client.watch_game("token"))):
            with pytest.raises(
                Unreachable, match=f"^Cannot reach a referee at {nobody}: connection refused.$"
            ):
                await call()


@both_clients
async def test_the_retry_time_runs_out_and_the_watch_can_go_on_later(server, make_client):
    with Proxy(server.address) as proxy:
        async with make_client(proxy.address, patience=0.2) as client:
            created = await client.create_game()
            watch = client.watch_game(created.host_token)
            await anext(watch)
            proxy.down = True
            proxy.cut()
            with pytest.raises(Unreachable, match="Gave up"):
                await anext(watch)
            assert watch.end is None and watch.reconnecting and proxy.accepted > 1
            proxy.down = False
            await client.abandon_game(created.host_token)
            assert [entry.seq async for update in watch for entry in update.entries] == [2]
            assert watch.end.reason == "abandoned" and not watch.reconnecting


@both_clients
@both_streams
async def test_it_fails_over_to_another_node(server, make_client, stream, nobody):
    with Proxy(server.address) as first, Proxy(server.address) as second:
        async with make_client(f"{nobody}, {first.address},{second.address}") as client:
            _, tickets = await seated(client, Setup(ONE_HAND, bots="ESW"))
            watch = getattr(client, stream)(tickets["N"])
            view = await anext(watch.turns())
            assert (first.accepted, second.accepted) == (1, 0)
            first.down = True
            first.cut()
            await watch.move(bot_move(view))
            assert (await play_out(watch)).end and second.accepted == 1


@pytest.mark.slow
@both_clients
@both_streams
@pytest.mark.parametrize("how", ["kill", "stop"])
async def test_a_server_that_restarts_in_mid_hand(tmp_path, make_client, stream, how):
    with Server(tmp_path) as server:
        async with make_client(server.address, patience=240) as client:
            _, tickets = await seated(client, Setup(ONE_HAND, bots="ESW"))
            watch, restart = getattr(client, stream)(tickets["N"]), None
            async for view in watch.turns():
                if len(view.tricks) == 5 and restart is None:
                    getattr(server, how)()
                    restart = asyncio.create_task(asyncio.to_thread(server.start))
                await watch.move(bot_move(view))
            await restart
            assert audit(await client.export_log(tickets["N"]), receipts=[watch.receipt]).verdict == "clean"


@pytest.mark.parametrize(
    ("reason", "repeated"),
    [("RATE_LIMITED", True), ("STORE_UNAVAILABLE", True), ("SHUTTING_DOWN", True), ("TOO_MANY_GAMES", False)],
)
def test_transient_refusals_are_repeated_with_one_id_and_a_deadline(reason, repeated):
    calls = []

    def create(request, context):
        calls.append((request.request_id, context.time_remaining() < 100))
        if len(calls) < 3:
            refuse(context, Refused(reason, "Not now."))
        return pb.CreateGameResponse(game_id="g")

    with mock_server(CreateGame=create) as address, Client(address) as client:
        if repeated:
            assert client.create_game().game_id == "g"
        else:
            with pytest.raises(Refused, match="Not now"):
                client.create_game()
    assert calls == [(calls[0][0], True)] * (3 if repeated else 1) and len(calls[0][0]) >= 32


def test_a_failing_store_is_no_refusal_since_the_command_may_have_counted():
    def create(request, context):
        refuse(context, Refused("STORE_UNAVAILABLE", "The store failed."))

    with mock_server(CreateGame=create) as address, Client(address, patience=0) as client:
        with pytest.raises(Unreachable, match="The store failed"):
            client.create_game()
        with pytest.raises(Unreachable, match="no referee"):
            client.get_server_info()


@both_clients
async def test_a_refusal_in_mid_upload_is_raised_and_nothing_is_sent_again(make_client):
    uploads = []

    def audit_record(requests, context):
        uploads.append(list(islice(requests, 20)))
        refuse(context, Refused(CallReason.TOO_LARGE, "The file is too large."))

    with mock_server(AuditRecord=audit_record) as address:
        async with make_client(address) as client:
            for _ in range(30):  # the refusal races the next write, and on grpc.aio loses one time in five
                with pytest.raises(Refused, match="The file is too large"):
                    await client.audit_record(bytes(4 << 20))
    assert len(uploads) == 30


async def test_an_upload_ends_with_its_task_and_with_its_client():
    arrived, ended = queue.SimpleQueue(), queue.SimpleQueue()

    def audit_record(requests, context):
        hung_up = threading.Event()
        context.add_callback(hung_up.set)
        arrived.put(list(requests))
        ended.put(hung_up.wait(60))
        return pb.AuditRecordResponse()

    with mock_server(AuditRecord=audit_record) as address:
        async with AsyncClient(address) as client:
            cancelled, closed = (asyncio.create_task(client.audit_record("Dealer: W")) for _ in range(2))
            for _ in range(2):
                await asyncio.to_thread(arrived.get, timeout=60)
            cancelled.cancel()
            assert await asyncio.to_thread(ended.get) and not closed.done()
        with pytest.raises(RuntimeError, match="closed"):
            await closed
        assert ended.get()


def test_a_proxy_that_turns_the_call_away():
    def deny(request, context):
        context.abort(grpc.StatusCode.PERMISSION_DENIED, "not from here")

    with (
        mock_server(GetServerInfo=deny) as address,
        Client(address) as client,
        pytest.raises(Refused) as refused,
    ):
        client.get_server_info()
    assert refused.value.reason == "PERMISSION_DENIED" and "not from here" in refused.value.message


def test_a_loopback_server_is_reached_past_the_machines_web_proxy(server, nobody, monkeypatch):
    for name in ("no_proxy", "no_grpc_proxy"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("grpc_proxy", f"http://{nobody}")
    with Client(server.address) as client:
        assert client.get_server_info().open


def test_a_move_that_a_live_stream_never_answers_is_settled_by_a_call():
    ids = []

    def play(requests, context):
        yield pb.PlayResponse(prompt={"seq": 7, "phase": "PHASE_BIDDING"})
        ids.append(next(request.move.request_id for request in requests if request.HasField("move")))
        while context.is_active():
            yield pb.PlayResponse()
            time.sleep(0.05)

    def make_move(request, context):
        ids.append(request.request_id)
        return pb.MakeMoveResponse(events=[{"seq": 8}])

    with mock_server(Play=play, MakeMove=make_move) as address, Client(address, timeout=1) as client:
        watch = client.play("token", after=7, verify=False)
        next(watch)
        watch.move("pass")
    assert len(ids) >= 2 and len(set(ids)) == 1
