"""Functions with a fault or a habit, as sides. Those that take notes write them in the folder NOTES."""

import os
import time
from pathlib import Path

from referee.bots import choose


def first(view, legal):
    """As clients/python/player.py."""
    return legal[0]


def opens_board_2(view):
    """True once in that board, for North and South: East deals it, so South bids first."""
    return view.dealer == "E" and view.seat == "S" and not view.auction


def faulty(fault):
    return lambda view, legal: fault() if opens_board_2(view) else choose(view, legal)


def think_for_ever():
    print("thinking")
    time.sleep(600)


def die():
    print("dying")
    os._exit(9)


hangs, dies, raises, cheats = map(faulty, (think_for_ever, die, lambda: 1 / 0, lambda: "AS"))


def remembers(view, legal):
    if view.phase == "bidding":
        with open(Path(os.environ["NOTES"], str(os.getpid())), "a") as notes:
            print(view.dealer, view.seat, file=notes)
        assert not list(Path(os.environ["NOTES"], "logs").iterdir())
    return legal[0]
