"""What a first-timer puts into a value, and takes out as JSON."""

import json
from contextlib import ExitStack

import pytest

from referee import Game, Malformed, Refused
from referee.client import Client, Hosted
from referee.protocol import Player, Setup, TurnClock, to_json
from referee.service import BlockingReferee, Caller, Keys
from referee.store import MemoryStore


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ({"rules": "classic"}, r"rules must be Rules, such as Rules.preset\('classic'\), not str"),
        ({"clock": 30}, "clock must be a TurnClock"),
        ({"clock": TurnClock(500.0)}, "millis must be a whole number, not float"),
        ({"pause": "no"}, "pause must be True or False"),
        ({"bots": 3}, "bots must be seats"),
        ({"deals": None}, "deals must be a list"),
        ({"deals": [{"hands": {}}]}, "must be a Deal, not dict"),
        ({"players": ["Ada"]}, "players must be a mapping"),
        ({"players": {"S": "user-17"}}, "must be a Player"),
        ({"labels": ["match"]}, "labels must be a mapping"),
        ({"labels": {"match": 1}}, "value must be text, not int"),
    ],
)
def test_a_setup_names_the_argument_of_the_wrong_type(arguments, said):
    with pytest.raises(Malformed, match=said):
        Setup(**arguments)


def test_a_player_is_named_by_text():
    with pytest.raises(Malformed, match="player_id must be text, not int"):
        Player(17)
    with pytest.raises(Malformed, match="name must be text"):
        Player("user-17", None)


def test_a_games_events_keep_their_types_and_their_secrets_as_json():
    game = Game(seed=7, dealer="W")
    game.bid("N", "pass")
    _, dealt, bid = json.loads(json.dumps(to_json(game.events_for("N"))))
    assert (dealt["type"], bid["type"]) == ("dealt", "bid_made")
    assert sorted(dealt["hands"]["N"]) == sorted(game.view("N").hand) and not any(dealt["hands"]["E"])
    with pytest.raises(Malformed, match="not Game"):
        to_json(game)


def test_a_refusal_as_json():
    game = Game(dealer="W")
    with pytest.raises(Refused) as refusal:
        game.move("E", "pass")
    said = {"reason": "NOT_YOUR_TURN", "rule": refusal.value.rule, "message": str(refusal.value)}
    assert json.loads(json.dumps(to_json(refusal.value))) == said and said["rule"]
    assert to_json(Malformed("No card.")) == {"reason": "MALFORMED", "rule": "", "message": "No card."}


@pytest.mark.parametrize("where", ["embedded", "client"])
def test_a_discard_goes_back_as_the_list_that_the_prompt_gave(where, request):
    setup = Setup(dealer="W", bots="ESW", players={"N": Player("ada")})
    with ExitStack() as stack:
        if where == "client":
            server = request.getfixturevalue("server")
            table = stack.enter_context(Client(server.address, operator_key=server.keys.operator_key))
            north = Hosted(table.create_game(setup).game_id, "N")
        else:
            table = stack.enter_context(BlockingReferee(MemoryStore(), Keys()))
            north = Caller.player(table.create_game(Caller.operator(), setup).game_id, "N")
        table.make_move(north, "7 no trump")
        with table.watch_game(north) as watch:
            asked = next(
                it for update in watch if update.prompt and (it := to_json(update.prompt)["discard"])
            )
        cards = asked["cards"][: asked["count"]]
        with pytest.raises((Malformed, Refused), match="not dict"):
            table.make_move(north, asked)
        assert set(table.make_move(north, cards).view.discards) == set(cards)
