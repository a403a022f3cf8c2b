"""`Relay` over gRPC: what each addressee is sent, and how much at a time."""

import itertools
import queue
import random

import pytest
from google.protobuf.json_format import MessageToDict

from referee import PASS, Seat
from referee.engine.cards import ALL_CARDS
from referee.protocol import Addressed, Player, Relayed, Setup, Update
from referee.protocol.replies import Answer
from referee.v1 import referee_pb2 as pb
from referee.wire.encoder import relay_bytes
from referee.wire.games import setup_to_wire
from referee.wire.values import move_to_wire, to_wire
from tests.server.test_secrecy import CASES, blurred, random_hand, twins
from tests.servers import bearer

PLAYERS = {seat: Player(seat.word) for seat in Seat}


def forwarded(server, rules, deal, moves, probes, viewer):
    """All that a platform would forward to this viewer, with every seat on the same relay."""
    key, requests = bearer(server.keys.operator_key), queue.SimpleQueue()
    setup = Setup(rules, dealer="W", deals=[deal], players=PLAYERS)
    game_id = server.stub.CreateGame(setup_to_wire(setup), metadata=key).game_id
    stream = server.stub.Relay(iter(requests.get, None), metadata=key)
    updates, seen = (news for response in stream for news in response.updates), []

    def send(count, **request):
        requests.put(pb.RelayRequest(**request))
        batch = list(itertools.islice(updates, count))
        seen.extend(MessageToDict(news) for news in batch if news.seat == (to_wire(viewer) or 0))

    everyone = [{"game_id": game_id, "seat": to_wire(seat), "views": True} for seat in (*Seat, None)]
    send(5, subscribe=everyone)
    for count, some in ((5, moves), (1, probes)):
        for seat, move in some:
            send(count, moves=[{"game_id": game_id, "seat": to_wire(seat), "move": move_to_wire(move)}])
    stream.cancel()
    requests.put(None)
    return blurred(seen)


@pytest.mark.parametrize(("rules", "viewer", "length"), CASES[1::2], ids=str)
def test_hidden_cards_change_nothing_that_an_addressee_is_sent(server, rules, viewer, length):
    rng = random.Random(f"{rules} {viewer} {length}")
    game, moves = random_hand(rules, length, rng)
    who = None if viewer in ("host", "spectator") else game.turn
    probes = [(who, move) for move in (*ALL_CARDS[::5], PASS) if who and move not in game.legal_moves()]
    first, second = twins(game, moves, who, rng)
    assert forwarded(server, rules, *first, probes, who) == forwarded(server, rules, *second, probes, who)
    other = next(seat for seat in Seat if set(first[0].hands[seat]) != set(second[0].hands[seat]))
    assert forwarded(server, rules, first[0], [], [], other) != forwarded(
        server, rules, second[0], [], [], other
    )


def test_a_move_that_makes_no_sense_is_answered_and_the_relay_goes_on(server):
    key = bearer(server.keys.operator_key)
    game_id = server.stub.CreateGame(setup_to_wire(Setup(dealer="W", players=PLAYERS)), metadata=key).game_id
    good = {"game_id": game_id, "seat": 1, "move": move_to_wire(PASS)}
    moves = [good | {"seat": 0}, good | {"move": {"card": "XX"}}, good | {"game_id": "?"}, good]
    request = pb.RelayRequest(moves=[move | {"request_id": str(at)} for at, move in enumerate(moves)])
    stream = server.stub.Relay(iter([request]), metadata=key)
    answers = (answer for response in stream for news in response.updates for answer in news.update.answers)
    told = {answer.request_id: answer.refusal.reason for answer in itertools.islice(answers, 4)}
    stream.cancel()
    assert told == {"0": "MALFORMED", "1": "MALFORMED", "2": "GAME_NOT_FOUND", "3": ""}


def test_a_large_batch_is_cut_into_messages_that_any_client_takes():
    large = Update((), (), None, None, [Answer("x" * 128, seq) for seq in range(1, 2000)])
    updates = [Addressed(f"{number:024}", Seat.N, large) for number in range(20)]
    messages = list(relay_bytes(Relayed(updates, ())))
    assert len(messages) > 4 and max(map(len, messages)) <= 1 << 20
    read = [news.game_id for data in messages for news in pb.RelayResponse.FromString(data).updates]
    assert read == [news.game_id for news in updates]
