"""Reserved seats, issued tokens, and listing by player, as a platform uses them."""

import json
from uuid import uuid4

import pytest

from referee import Malformed, Refused
from referee.cli.commands.create import create
from referee.client import Client, Hosted
from referee.protocol import Player, Setup
from tests.cli.moving import referee
from tests.client.both_clients import ONE_HAND, both_clients, play_out

ADA, BEN = Player("ada", "Ada"), Player("ben")


@pytest.fixture
def client(server):
    with Client(server.address, operator_key=server.keys.operator_key) as connected:
        yield connected


def reason(call, *arguments, **keywords):
    with pytest.raises(Refused) as caught:
        call(*arguments, **keywords)
    return caught.value.reason


def test_a_reserved_seat_has_its_players_id_whatever_the_joiner_sends(client):
    created = client.create_game(Setup(reserved={"N": ADA, "S": BEN}, bots="W"))
    assert reason(client.join_game, created.invites["E"], Player("ben")) == "NOT_ALLOWED"
    for seat in "NSE":
        client.join_game(created.invites[seat], Player("eve", "Eve"))
    players = client.get_game(created.spectator_token).players
    assert [players[seat] for seat in "NSE"] == [ADA, Player("ben", "Eve"), Player("eve", "Eve")]
    assert '"player_id":"ada","seat":"N"' in client.export_log(created.host_token)


def test_a_new_invite_keeps_the_reservation_unless_the_host_names_another_player(client):
    created = client.create_game(Setup(reserved={"N": ADA, "S": BEN}))
    host = created.host_token

    def joins(**how):
        ticket = client.join_game(client.replace_seat(host, "N", **how), Player("eve"))
        return client.get_game(ticket).players["N"]

    client.join_game(created.invites["E"], Player("dan"))
    assert client.replace_seat(host, "N", bot=True) == ""
    assert [joins(), joins(player=Player("cy")), joins()] == [ADA, Player("cy"), Player("cy")]
    for taken in (BEN, Player("dan"), Player()):
        assert reason(client.replace_seat, host, "N", player=taken) == "MALFORMED"


@pytest.mark.parametrize(
    "terms",
    [
        {"reserved": {"N": ADA, "S": Player("ada")}},
        {"reserved": {"N": Player(name="Ada")}},
        {"reserved": {"N": ADA}, "bots": "N"},
        {"reserved": {"N": ADA}, "players": {"N": ADA}, "bots": "ESW"},
    ],
)
def test_a_reservation_that_cannot_hold_is_refused(client, terms):
    assert reason(client.create_game, Setup(**terms)) == "MALFORMED"


def test_a_repeat_with_other_reservations_is_not_the_same_game(client):
    request_id = str(uuid4())
    client.create_game(Setup(reserved={"N": ADA}), request_id=request_id)
    assert (
        reason(client.create_game, Setup(reserved={"N": BEN}), request_id=request_id) == "REQUEST_ID_REUSED"
    )


def test_the_command_reserves_seats(server, client):
    made = referee(
        "create", "--server", server.address, "--json", "--reserve", "north = a=b", "--reserve", "s=ben"
    )
    ticket = client.join_game(json.loads(made.stdout)["invites"]["N"], Player("eve"))
    assert client.get_game(ticket).players["N"].player_id == "a=b"
    with pytest.raises(Malformed, match="Write SEAT=PLAYER_ID"):
        create(reserve=["ada"])
    with pytest.raises(Malformed, match="North is reserved twice"):
        create(reserve=["N=ada", "north=ben"])


@both_clients
async def test_an_issued_token_plays_its_seat_of_a_hosted_game(server, make_client):
    async with (
        make_client(server.address, operator_key=server.keys.operator_key) as platform,
        make_client(server.address) as user,
    ):
        game_id = (await platform.create_game(Setup(ONE_HAND, players={"S": ADA}, bots="NEW"))).game_id
        token, watching = [await platform.issue_token(Hosted(game_id, seat)) for seat in ("S", None)]
        assert token == await platform.issue_token(Hosted(game_id, "S"))
        assert [(await user.get_game(each)).seat for each in (token, watching)] == ["S", None]
        await play_out(user.play(token))
        assert (await user.get_game(watching)).phase == "over"


def test_an_issued_token_is_for_one_seat_and_dies_with_its_player_or_its_game(client):
    setup, request_id = Setup(players={"N": ADA, "S": BEN}, bots="EW"), str(uuid4())
    game_id = client.create_game(setup, request_id=request_id).game_id
    north, south, watching = (client.issue_token(Hosted(game_id, seat)) for seat in ("N", "S", None))
    client.replace_seat(Hosted(game_id), "N", player=Player("cy"))
    start, _, secret = north.rpartition("_")
    forged = [
        f"{start}_000001{secret[6:]}",
        south.replace("_S_", "_E_"),
        watching.replace("spectator", "host"),
    ]
    assert {reason(client.get_game, token) for token in (north, *forged)} == {"BAD_TOKEN"}
    assert client.get_game(client.issue_token(Hosted(game_id, "N"))).seat == "N"
    assert client.get_game(south).seat == "S"

    client.abandon_game(Hosted(game_id))
    client.delete_game(game_id)
    assert client.create_game(setup, request_id=request_id).game_id == game_id
    assert {reason(client.get_game, token) for token in (north, south, watching)} == {"BAD_TOKEN"}


def test_no_token_is_issued_for_a_bots_seat_or_an_invited_players(client):
    hosted = client.create_game(Setup(players={"N": ADA}, bots="ESW")).game_id
    invited = client.create_game().game_id
    assert reason(client.issue_token, Hosted(hosted, "E")) == "NOT_ALLOWED"
    assert reason(client.issue_token, Hosted(invited, "N")) == "NOT_ALLOWED"
    assert client.get_game(client.issue_token(Hosted(invited))).seat is None


def test_games_are_listed_by_player(client):
    player = Player(str(uuid4()), "Ada")
    game_id = client.create_game(Setup(players={"N": player}, bots="ESW")).game_id
    [game] = client.list_games(player_id=player.player_id).games
    assert (game.game_id, game.state, game.players["N"]) == (game_id, "playing", player)
    assert reason(client.list_games, player_id="\0") == "MALFORMED"
