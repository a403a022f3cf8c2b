"""Every RPC, from both clients, against a real server."""

import asyncio
import inspect
import json
import pickle
import subprocess
import sys
import textwrap
from uuid import uuid4

import pytest

from referee import Bid, Malformed, Refused, Rules
from referee.audit import audit
from referee.client import AsyncClient, AsyncWatch, Client, Hosted, Unreachable, Watch
from referee.engine.rules import PRESETS
from referee.protocol import READY, Player, Setup, TurnClock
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
from tests.servers import Server, certificate


def public(kind):
    return {name for name in dir(kind) if not name.startswith("_")}


def test_both_clients_have_every_rpc_with_the_same_arguments():
    rpcs = pb.DESCRIPTOR.services_by_name["RefereeService"].methods_by_name
    assert {name.title().replace("_", "") for name in public(Client)} == {*rpcs, "Close"}
    assert public(Client) == public(AsyncClient) and public(Watch) == public(AsyncWatch)
    for name in ("__init__", *public(Client)):
        blocking, other = getattr(Client, name), getattr(AsyncClient, name)
        assert inspect.signature(blocking).parameters == inspect.signature(other).parameters
        assert not inspect.iscoroutinefunction(blocking)


@pytest.mark.slow
def test_the_client_loads_neither_service_nor_store():
    code = "import sys, referee.client; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert "referee.client" in loaded
    assert not [name for name in loaded if name.startswith(("referee.service", "referee.store"))]


@both_clients
async def test_presets_and_server_info(server, make_client):
    async with make_client(server.address) as client:
        assert await client.list_presets() == PRESETS
        info = await client.get_server_info()
    assert info.public_keys == tuple(server.keys.public_keys) and info.open
    assert info.limits["name_chars"] == 128


@pytest.mark.parametrize(("make_client", "stream"), [(blocking, "watch_game"), (AsyncClient, "play")])
async def test_a_game_with_pauses_is_played_checked_and_exported(server, make_client, stream):
    key = server.keys.public_keys[0]
    async with make_client(server.address, public_key=key) as client:
        _, tickets = await seated(client, Setup(Rules(max_hands=2, target=0), pause=True, bots="EW"))
        watches = await asyncio.gather(*(play_out(getattr(client, stream)(t)) for t in tickets.values()))
        log = await client.export_log(tickets["N"])
        view = await client.get_game(tickets["S"].token)
    for watch in watches:
        assert watch.end == view.end and watch.cursor == view.prompt.seq == watch.receipt.seq
        assert watch.hands_checked == view.hand_number >= 2 and watch.entropy_counted
    assert audit(log, public_key=key, receipts=[watches[0].receipt]).verdict == "clean"


@both_clients
@both_streams
async def test_a_refusal_has_its_reason_and_the_turn_comes_again(server, make_client, stream):
    async with make_client(server.address) as client:
        _, tickets = await seated(client, Setup(Rules(min_bid=3), dealer="W"))
        async with getattr(client, stream)(tickets["N"]) as watch:
            turns = watch.turns()
            first = await anext(turns)
            with pytest.raises(Refused) as refused:
                await watch.move("1 uptown")
            assert (refused.value.reason, refused.value.rule[:4]) == ("BID_TOO_LOW", "BID-")
            assert await anext(turns) == first
            with pytest.raises(Malformed, match="banana"):
                await watch.move("banana")
            assert await anext(turns) == first
            await watch.move("4d")
            assert (await anext(watch)).entries[0].event.bid == Bid(4, "downtown")


@both_clients
@both_streams
async def test_a_move_that_the_clock_has_overtaken_is_refused(server, make_client, stream):
    async with make_client(server.address) as client:
        created, tickets = await seated(client, Setup(dealer="W", clock=TurnClock(100), bots="ESW"))
        async with getattr(client, stream)(tickets["N"]) as watch:
            view = await anext(watch.turns())
            while (await client.get_game(created.host_token)).prompt.seq == view.prompt.seq:
                await asyncio.sleep(0.05)
            with pytest.raises(Refused) as refused:
                await watch.move(bot_move(view))
        await client.abandon_game(created.host_token)
    assert refused.value.reason == "STALE_SEQ"


@both_clients
async def test_a_prompt_that_was_answered_is_not_offered_again(server, make_client):
    async with make_client(server.address) as client:
        created, tickets = await seated(client, Setup(dealer="W"))
        async with client.watch_game(tickets["N"], views=True) as watch:
            assert (await anext(watch)).prompt.legal_moves
            await client.replace_seat(created.host_token, "S")  # news, with North still on turn
            await watch.move("pass")
            update = await anext(watch)
    assert not update.prompt.legal_moves and not update.view.prompt.legal_moves


@both_clients
async def test_moves_as_text_with_an_id_of_ones_own(server, make_client):
    async with make_client(server.address) as client:
        _, tickets = await seated(client, Setup(dealer="W"))
        made = await client.make_move(tickets["N"], "4D", request_id="first")
        again = await client.make_move(tickets["N"], Bid(4, "downtown"), request_id="first")
        assert made.entries == again.entries and made.view.turn == "E"
        assert (await client.get_game(tickets["N"], at_seq=made.entries[0].seq - 1)).turn == "N"
        for move, seq, reason in (("pass", 1, "STALE_SEQ"), (READY, None, "WRONG_PHASE")):
            with pytest.raises(Refused) as refused:
                await client.make_move(tickets["E"], move, expected_seq=seq)
            assert refused.value.reason == reason


@both_clients
async def test_text_that_is_repeated_in_a_later_phase_gets_the_first_answer(server, make_client):
    async with make_client(server.address) as client:
        _, tickets = await seated(client, Setup(dealer="W"))
        made = await client.make_move(tickets["N"], "4D", request_id="first")
        while (view := await client.get_game(tickets["N"])).phase != "playing":
            seat = tickets[view.turn]
            await client.make_move(seat, (await client.get_game(seat)).prompt.legal_moves[0])
        assert (await client.make_move(tickets["N"], "4D", request_id="first")).entries == made.entries
        with pytest.raises(Refused, check=lambda error: error.reason == "REQUEST_ID_REUSED"):
            await client.make_move(tickets["N"], "5D", request_id="first")


@both_clients
async def test_a_seat_that_is_ready_by_another_route_is_not_asked_again(server, make_client):
    async with make_client(server.address) as client:
        created, tickets = await seated(client, Setup(Rules(all_pass="redeal"), dealer="W", pause=True))
        for seat in "NESW":
            await client.make_move(tickets[seat], "pass")
        async with client.play(tickets["E"]) as watch:
            turns = watch.turns()
            assert list((await anext(turns)).prompt.legal_moves) == [READY]
            await client.make_move(tickets["E"], READY)
            with pytest.raises(Refused, match="ready already"):
                await watch.move(READY)
            await client.abandon_game(created.host_token)
            assert await anext(turns, None) is None


@both_clients
@pytest.mark.parametrize("verify", [True, False])
async def test_a_watch_starts_after_its_cursor(server, make_client, verify):
    async with make_client(server.address) as client:
        _, tickets = await seated(client, Setup(dealer="W"))
        ticket = pickle.loads(pickle.dumps(tickets["N"]))
        last = (await client.make_move(ticket, "resign")).entries[-1].seq

        async def seqs(after):
            watch = client.watch_game(ticket, after=after, verify=verify)
            found = [entry.seq async for update in watch for entry in update.entries]
            assert watch.cursor == last and watch.hands_checked == verify
            return found

        assert await seqs(3) == list(range(4, last + 1))
        assert await seqs(last) == []
        with pytest.raises(Refused) as refused:
            await seqs(last + 1)
    assert refused.value.reason == "CURSOR_PAST_HEAD"


@both_clients
@both_streams
async def test_a_replaced_player_is_told_and_the_next_plays_on(server, make_client, stream):
    async with make_client(server.address) as client:
        created, tickets = await seated(client, Setup(ONE_HAND, dealer="W", bots="ESW"))
        watch = getattr(client, stream)(tickets["N"])
        await anext(watch)
        invite = await client.replace_seat(created.host_token, "north")
        with pytest.raises(Refused) as refused:
            await anext(watch)
        assert refused.value.reason == "SEAT_REPLACED"
        watch = await play_out(getattr(client, stream)(await client.join_game(invite)))
    assert watch.hands_checked == 1 and not watch.entropy_counted


@both_clients
async def test_closing_ends_an_iteration_that_waits(server, make_client):
    async with make_client(server.address) as client:
        created = await client.create_game()
        for closed in ("watch", "client"):
            watch = client.watch_game(created.spectator_token)
            await anext(watch)
            waiting = asyncio.ensure_future(anext(watch, "ended"))
            await asyncio.sleep(0.05)
            await (watch if closed == "watch" else client).close()
            assert await waiting == "ended" and watch.end is None
        with pytest.raises(RuntimeError, match="closed"):
            await client.get_server_info()


async def test_a_cancelled_read_loses_nothing(server):
    async with AsyncClient(server.address) as client:
        created = await client.create_game()
        watch = client.watch_game(created.spectator_token)
        await anext(watch)
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(anext(watch), 0.05)
        await client.join_game(created.invites["N"])
        assert [entry.seq for entry in (await anext(watch)).entries] == [2]


@both_clients
@both_streams
async def test_a_platform_runs_a_hosted_game_with_its_key(server, make_client, stream):
    labels = {"match": str(uuid4())}
    setup = Setup(ONE_HAND, bots="ESW", players={"N": Player("u1")}, labels=labels)
    async with make_client(server.address, operator_key=server.keys.operator_key) as client:
        game = (await client.create_game(setup)).game_id
        assert await client.replace_seat(Hosted(game), "N", player=Player("u2", "Bo")) == ""
        assert (await client.get_game(Hosted(game, "north"))).players["N"].name == "Bo"
        watch = getattr(client, stream)(Hosted(game, "N"))
        view = await anext(watch.turns())
        assert (await client.get_hint(Hosted(game, "N"))).move in view.prompt.legal_moves
        await watch.move(bot_move(view))
        await play_out(watch)
        assert '"seal"' in await client.export_log(Hosted(game, "N"))
        (listed,) = (await client.list_games(labels=labels, state="ended", unacknowledged=True)).games
        assert (listed.game_id, listed.end) == (game, watch.end)
        await client.acknowledge_game(game)
        assert not (await client.list_games(labels=labels, unacknowledged=True)).games
        await client.delete_game(game)
        with pytest.raises(Refused) as refused:
            await client.delete_game(game)
    assert refused.value.reason == "GAME_NOT_FOUND"


@pytest.mark.slow
@both_clients
async def test_audits(server, make_client):
    async with make_client(server.address) as client:
        _, tickets = await seated(client, Setup(Rules(max_hands=3, target=0), bots="ESW"))
        watch = await play_out(client.play(tickets["N"]))
        log = await client.export_log(tickets["N"])
        assert (await client.audit_game(tickets["N"])).verdict == "clean"
        kept = await client.audit_record(log, public_key=watch.receipt.key, receipts=[watch.receipt])
        assert kept.verdict == kept.report["verdict"] == "clean" and "Receipt" in kept.text
        assert (await client.audit_record(log, public_key="ab" * 32)).verdict != "clean"
        record = "Dealer: W\nBids: N 3 uptown, E pass, S pass, W pass\n"
        assert (
            await client.audit_record(record, rules=Rules(), options={"min_bid": 4})
        ).verdict == "irregular"
        assert (await client.audit_record(record, rules=Rules(min_bid=3))).verdict != "irregular"
        filed = await client.audit_file(record, options={"min_bid": 4}, name="board-7.txt", page=True)
        assert filed.verdict == "irregular" and "board-7.txt" in filed.page and not filed.replay
        assert json.loads((await client.audit_game(tickets["N"], replay=True)).replay)


def test_rules_are_described(server):
    with Client(server.address) as client:
        described = client.describe_rules(Rules(min_bid=4))
    assert described["books"] == 13 and described["sheet"][0]["text"]
    assert {each["option"]: each["value"] for each in described["questions"]}["min_bid"] == "4"


def test_bad_arguments_get_a_sentence(server, tmp_path):
    (tmp_path / "ca.pem").write_text("not a certificate")
    for arguments in (
        {"server": ""},
        {"server": []},
        {"heartbeat": 0},
        {"timeout": 0},
        {"ca": tmp_path / "ca.pem"},
    ):
        with pytest.raises(Malformed):
            Client(**{"server": server.address, **arguments})
    with Client(server.address) as client:
        created = client.create_game()
        assert client.get_game(f" {created.host_token}\r\n").game_id == created.game_id
        for who in ("", "host_é_secret", Hosted(created.game_id)):
            with pytest.raises(Malformed) as error:
                client.get_game(who)
            assert "secret" not in str(error.value)
        with pytest.raises(Malformed):
            client.watch_game(created.host_token, after=-1)
        for who, reason in (("made-up", "BAD_TOKEN"), (created.host_token, "NOT_ALLOWED")):
            with pytest.raises(Refused) as refused:
                next(client.play(who))
            assert refused.value.reason == reason
        with pytest.raises(Refused) as refused:
            client.join_game(created.invites["N"], Player(name="x" * 2_000_000))
        assert refused.value.reason == "TOO_LARGE"
        ticket = client.join_game(created.invites["N"])
    assert ticket.token not in repr(ticket) and repr(ticket.entropy) not in repr(ticket)


@pytest.mark.slow
@both_clients
async def test_tls_and_a_closed_server(server, make_client, tmp_path):
    (ours, key), (other, _) = certificate(tmp_path, "ours"), certificate(tmp_path, "other")
    saved = tmp_path / "as-windows-saves-it.pem"
    saved.write_text(
        "# Café’s own\n" + textwrap.indent(ours.read_text(), "  "), encoding="utf-16", newline="\r\n"
    )
    with Server(tmp_path, "--tls-cert", ours, "--tls-key", key, "--closed") as secure:
        async with make_client(secure.address, ca=saved, operator_key=secure.keys.operator_key) as client:
            assert (await client.create_game()).invites
        async with make_client(secure.address, ca=ours.read_bytes()) as client:
            with pytest.raises(Refused):
                await client.create_game()
        for address, arguments, cause in (
            (secure.address, {"ca": other}, "certificate is not trusted"),
            (secure.address.replace("127.0.0.1", "localhost"), {"ca": ours}, "for another name"),
            (secure.address, {}, "need TLS"),
            (server.address, {"tls": True}, "TLS"),
        ):
            async with make_client(address, first_patience=0, **arguments) as client:
                with pytest.raises(Unreachable, match=cause):
                    await client.get_server_info()
