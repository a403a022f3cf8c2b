"""Functions with a fault or a habit, as sides. Those that take notes write them in the folder NOTES."""

import os
import random
import sys
import time
from pathlib import Path

from referee import Bid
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


def search(depth=20):
    return search(depth - 1) if depth else think_for_ever()


def die():
    print("dying")
    if not os.fork():  # a helper that outlives the worker, for as long as the match lasts
        os.setsid()
        give_up = time.monotonic() + 300
        while not os.listdir(Path(os.environ["NOTES"], "logs")) and time.monotonic() < give_up:
            time.sleep(0.05)
    os._exit(9)


hangs, dies, raises, cheats = map(faulty, (search, die, lambda: 1 / 0, lambda: "AS"))
exits, returns_nothing = map(faulty, (sys.exit, lambda: None))


class OwnBid(Bid):
    pass


class Unreadable(list):
    def __iter__(self):
        raise TypeError


returns_a_subclass, returns_an_odd_list = map(faulty, (lambda: OwnBid(0), Unreadable))


def seeds(view, legal):
    random.seed(0)
    return legal[0]


def tosses_a_coin(view, legal):
    """Its cards depend on `random`, and on the order of a set."""
    return random.choice(list(set(legal))) if view.phase == "playing" else legal[0]


def chatters(view, legal):
    print("chatter")
    assert not sys.argv[1:]
    return legal[0]


def fails_at_the_end(view, legal):
    assert len(view.hand) > 1
    return legal[0]


def leaves_a_trap(view, legal):
    """It ends the process during the next move of the referee's bot, as a thread of its own might."""
    if opens_board_2(view):
        print("trap set")
        sys.setprofile(lambda frame, *_: frame.f_code is choose.__code__ and os._exit(9))
    return legal[0]


def remembers(view, legal):
    if view.phase == "bidding":
        with open(Path(os.environ["NOTES"], str(os.getpid())), "a") as notes:
            print(view.dealer, view.seat, file=notes)
        assert not list(Path(os.environ["NOTES"], "logs").iterdir())
    return legal[0]
