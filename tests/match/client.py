"""A client with a fault or a habit. Usage: client.py HABIT INVITE SERVER. It takes notes in the folder NOTES."""

import json
import os
import sys
import time
from contextlib import suppress
from pathlib import Path

from referee import Refused
from referee.client import Client
from tests.match.sides import opens_board_2


def pry(client, seat, watch, view):
    """Notes all that the server will tell this seat, asks for the bot's help, and makes a wrong move in two ways."""
    notes = {"dealer": view.dealer, "seat": view.seat, "hand": view.hand_number}
    notes["export"] = client.export_log(seat)
    notes["logs"] = os.listdir(Path(os.environ["NOTES"], "logs"))
    with open(Path(os.environ["NOTES"], f"{os.getpid()}.json"), "a") as file:
        print(json.dumps(notes), file=file)
    with suppress(Refused):
        client.set_away(seat, True)
        raise AssertionError("The referee's bot would play for this seat.")
    with suppress(Refused):
        client.make_move(seat, "AS")
    with suppress(Refused):
        watch.move("AS")


def main(habit, invite, server):
    Path(os.environ["NOTES"], f"{os.getpid()}.pid").touch()
    with Client(server) as client:
        seat = client.join_game(invite)
        with client.play(seat) as watch:
            for view in (update.view for update in watch):
                if not (view and view.prompt.legal_moves):
                    continue
                if habit == "pries" and view.phase == "bidding":
                    pry(client, seat, watch, view)
                elif habit in ("crashes", "hangs") and opens_board_2(view):
                    print("my last words")
                    Path(os.environ["NOTES"], "stuck").touch()
                    os._exit(3) if habit == "crashes" else time.sleep(600)
                watch.move(view.prompt.legal_moves[0])


if __name__ == "__main__":
    main(*sys.argv[1:])
