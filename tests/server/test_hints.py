"""`GetHint`, from both clients and in process."""

import pytest

from referee import Refused
from referee.bots import advise
from referee.protocol import Hint, Player, Setup, to_json
from referee.service import BlockingReferee, Caller
from referee.store import MemoryStore
from tests.client.both_clients import ONE_HAND, both_clients, seated
from tests.service.hosting import KEYS, OPERATOR


@both_clients
async def test_hints_are_the_bots_advice_and_play_a_whole_hand(server, make_client):
    async with make_client(server.address) as client:
        created, tickets = await seated(client, Setup(ONE_HAND))
        while turn := (await client.get_game(created.spectator_token)).turn:
            view, hint = await client.get_game(tickets[turn]), await client.get_hint(tickets[turn])
            advice = advise(view, view.prompt.legal_moves)
            assert hint == Hint(advice.move, advice.reason, view.prompt.seq)
            await client.make_move(tickets[turn], hint.move, expected_seq=hint.seq)


@both_clients
async def test_only_the_seat_on_turn_gets_a_hint(server, make_client):
    async def reason(who):
        with pytest.raises(Refused) as caught:
            await client.get_hint(who)
        return caught.value.reason, caught.value.rule

    async with make_client(server.address) as client:
        created, tickets = await seated(client, Setup(dealer="W"))
        assert await reason(tickets["S"]) == ("NOT_YOUR_TURN", "TURN-1")
        assert await reason(created.host_token) == ("NOT_ALLOWED", "")
        await client.abandon_game(created.host_token)
        assert await reason(tickets["N"]) == ("WRONG_PHASE", "END-6")


def test_a_platform_gets_a_hint_as_json_whose_move_it_can_send_back():
    with BlockingReferee(MemoryStore(), KEYS) as referee:
        game_id = referee.create_game(
            OPERATOR, Setup(dealer="W", players=dict.fromkeys("NESW", Player()))
        ).game_id
        north = Caller.player(game_id, "N")
        hint = to_json(referee.get_hint(north))
        assert hint["reason"].endswith(".")
        assert referee.make_move(north, hint["move"], expected_seq=hint["seq"]).view.turn == "E"
