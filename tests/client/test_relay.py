"""The relay of both clients: against a real server, and against one that says what a test tells it to."""

import asyncio
import queue
from uuid import uuid4

import pytest

from referee import Malformed, Refused, Seat
from referee.client import AsyncClient, Hosted, Unreachable
from referee.protocol import Player, Setup
from referee.v1 import referee_pb2 as pb
from tests.client.both_clients import ONE_HAND, both_clients
from tests.client.mock import mock_server
from tests.proxy import Proxy

HOSTED = Setup(ONE_HAND, dealer="W", players={seat: Player(f"user-{seat}") for seat in Seat})


async def updates(relay):
    async for relayed in relay:
        for each in relayed.updates:
            yield each


@both_clients
async def test_lost_requests_and_replies_bring_no_gap_no_repeat_and_no_doubled_move(server, make_client):
    key = server.keys.operator_key
    seen, sent, answers = {seat: [] for seat in (*Seat, None)}, [], []
    with Proxy(server.address) as proxy:
        async with make_client(proxy.address, operator_key=key) as client, client.relay() as relay:
            game, over = (await client.create_game(HOSTED)).game_id, set()
            for seat in seen:
                await relay.subscribe(game, seat)
            async for each in updates(relay):
                prompt = each.update.prompt
                seen[each.seat] += [entry.seq for entry in each.update.entries]
                answers += [(answer.request_id, answer.refusal) for answer in each.update.answers]
                if prompt and prompt.legal_moves:
                    if len(sent) % 9 == 0:
                        (proxy.lose_reply if len(sent) % 2 else proxy.lose_request)()
                    sent.append(await relay.make_move(game, each.seat, prompt.legal_moves[0]))
                if prompt and prompt.phase == "over":
                    over.add(each.seat)
                if over == seen.keys() and len(answers) == len(sent):
                    break
            head = (await client.get_game(Hosted(game))).prompt.seq
    assert proxy.faults >= 5 and len(sent) == 4 + 2 + 48
    assert sorted(answers) == sorted((request_id, None) for request_id in sent)
    assert list(seen.values()) == [list(range(1, head + 1))] * 5


@both_clients
async def test_a_refusal_ends_one_subscription_or_answers_one_move(server, make_client):
    async with (
        make_client(server.address, operator_key=server.keys.operator_key) as client,
        client.relay() as relay,
    ):
        game, news = (await client.create_game(HOSTED)).game_id, updates(relay)
        await relay.subscribe("0" * 24)
        assert (await anext(news)).ended.reason == "GAME_NOT_FOUND"
        await relay.subscribe(game, "north", views=True)
        assert len((await anext(news)).update.view.hand) == 12

        await relay.make_move(game, "N", "7 spades", request_id="mine")
        again = (await anext(news)).update
        assert [(each.request_id, each.refusal.reason) for each in again.answers] == [
            ("mine", "BID_NOT_ALLOWED")
        ]
        assert again.prompt.legal_moves and not again.entries

        await relay.drop(game, "N")
        await relay.make_move(game, "N", "pass")
        alone = (await anext(news)).update
        assert (alone.entries, alone.prompt, alone.answers[0].seq) == ((), None, again.prompt.seq + 1)

        for mistake in (
            lambda: relay.subscribe(game, "up"),
            lambda: relay.subscribe(game, after=-1),
            lambda: relay.subscribe("x" * 2_000_000),
            lambda: relay.make_move(game, "E", "pass", request_id="x" * 129),
            lambda: relay.make_move(game, None, "pass"),
        ):
            with pytest.raises(Malformed):
                await mistake()

        waiting = asyncio.ensure_future(anext(news, "closed"))
        await asyncio.sleep(0.05)
        await relay.close()
        assert await waiting == "closed"
        with pytest.raises(RuntimeError, match="closed"):
            await relay.subscribe(game)


async def test_a_result_that_is_not_acknowledged_does_not_come_again_after_a_reconnect(server):
    labels, told = {"run": uuid4().hex}, []
    with Proxy(server.address) as proxy:
        async with (
            AsyncClient(proxy.address, operator_key=server.keys.operator_key) as client,
            client.relay() as relay,
        ):
            games = [(await client.create_game(Setup(labels=labels))).game_id for _ in range(2)]
            await relay.follow_finished_games()
            for game in games:
                await client.abandon_game(Hosted(game))
                while game not in told:
                    told += [each.game_id for each in (await anext(relay)).finished if each.labels == labels]
                proxy.cut()
    assert told == games


@both_clients
async def test_it_needs_the_operator_key_and_a_server_that_has_it(server, make_client):
    for key, said in ((None, "none was given"), ("operator_" + "0" * 64, "not the server's operator key")):
        with pytest.raises((Refused, Malformed), match=said):
            async with make_client(server.address, operator_key=key) as client, client.relay():
                pass
    with mock_server() as address, pytest.raises(Unreachable, match="too old"):
        async with make_client(address, operator_key="key") as client, client.relay():
            pass


def scripted(*script):
    """Each step gives the updates that answer one request. The requests are put in the queue."""
    asked = queue.SimpleQueue()

    def relay(requests, context):
        for step, request in zip([[], *script], requests, strict=False):
            asked.put(request)
            yield pb.RelayResponse(updates=[{"game_id": "g", "seat": "SEAT_NORTH", **each} for each in step])
            if step and ("ended" in step[0] or "answers" in step[0]["update"]):
                yield pb.RelayResponse()  # a heartbeat, at which a repeat that is due goes out

    return asked, mock_server(Relay=relay)


def sent(first, last, **more):
    events = [{"seq": seq, "player_ready": {"seat": "SEAT_EAST"}} for seq in range(first, last + 1)]
    prompt = {"seq": last, "phase": "PHASE_BIDDING", "legal_moves": [{"bid": {"is_pass": True}}]}
    return {"update": {"events": events, "prompt": prompt, **more}}


async def test_updates_from_an_earlier_cursor_are_left_out():
    _, serving = scripted([sent(8, 9), sent(1, 2), sent(3, 5), sent(5, 5), sent(5, 9)])
    with serving as address:
        async with AsyncClient(address, operator_key="key") as client, client.relay() as relay:
            await relay.subscribe("g", "N", after=4)
            told = (await anext(relay)).updates
    assert [[entry.seq for entry in each.update.entries] for each in told] == [[5], [6, 7, 8, 9]]


@pytest.mark.parametrize("patience", [60, 0])
async def test_a_transient_refusal_is_repeated_until_the_retry_time_runs_out(patience, monkeypatch):
    monkeypatch.setattr("referee.client.subscriptions._REPEAT_SECONDS", 0)
    busy = {"reason": "STORE_UNAVAILABLE", "message": "The store failed."}
    refused = sent(2, 1, answers=[{"request_id": "m", "refusal": busy}])
    asked, serving = scripted(
        [{"ended": busy}],
        [sent(1, 1)],
        [refused],
        [refused],
        [sent(2, 2, answers=[{"request_id": "m", "seq": 2}])],
    )
    with serving as address:
        async with (
            AsyncClient(address, operator_key="key", patience=patience) as client,
            client.relay() as relay,
        ):
            await relay.subscribe("g", "N")
            news = updates(relay)
            assert (await anext(news)).update.prompt.legal_moves
            await relay.make_move("g", "N", "pass", request_id="m")
            while not (update := (await anext(news)).update).answers:
                assert not update.prompt.legal_moves
    (answer,) = update.answers
    assert (answer.seq, answer.refusal and answer.refusal.reason) == (
        (2, None) if patience else (0, busy["reason"])
    )
    _, subscribe, resubscribe, move, repeat = (asked.get() for _ in range(5))
    assert subscribe == resubscribe and move == repeat and move.moves
