"""Prints, as JSON, the flags of each command and one of each reply. Every release can run it."""

import json

import typer

from referee import Game
from referee.bots import choose
from referee.protocol import Player, Setup, TurnClock, to_json
from referee.service import BlockingReferee, Caller, Keys
from referee.store import MemoryStore

try:
    from referee.cli.parser import app
except ImportError:  # before 1.2.0
    from referee.cli import app


def flags():
    group = typer.main.get_command(app)
    return {
        name: {
            flag: {
                "switch": getattr(each, "is_flag", False),
                "required": each.required,
                "variable": each.envvar,
            }
            for each in group.get_command(None, name).params
            for flag in each.opts
        }
        for name in group.list_commands(None)
    }


def replies():
    game = Game(seed=1)
    while not (game.results and game.view().tricks and game.view().trick):
        game.move(game.turn, choose(game.view(game.turn), game.legal_moves()))
    found = {"view in play": game.view("N")}
    setup = Setup(dealer="W", players=dict.fromkeys("NESW", Player()), clock=TurnClock(3_600_000, "forfeit"))
    with BlockingReferee(MemoryStore(), Keys()) as referee:
        north = Caller.player(referee.create_game(Caller.operator(), setup).game_id, "N")
        found["view"] = referee.get_game(north)
        found["bid"] = referee.make_move(north, "7 uptown")
        found["resignation"] = referee.make_move(north, "resign")
        found["view at the end"] = referee.get_game(north)
        found["listing"] = referee.list_games(Caller.operator())
    return to_json(found)


print(json.dumps({"flags": flags(), "replies": replies()}))
