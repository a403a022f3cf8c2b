"""Variants of the bot, as sides for `referee match`: python:tests.bots.sides:NAME."""

import random
import runpy
from functools import cache
from pathlib import Path

from referee import PASS, Phase
from referee.bots import advise_card, choose
from referee.bots.memory import Memory

FITTED = Path(__file__).parents[2] / "build" / "weights.py"


def random_cards(view, legal):
    """It bids, declares and discards as the bot does, but plays any legal card."""
    return random.choice(legal) if view.phase is Phase.PLAYING else choose(view, legal)


def always_passes(view, legal):
    return PASS if view.phase is Phase.BIDDING and PASS in legal else choose(view, legal)


@cache
def _fitted_weights():
    return runpy.run_path(FITTED)["WEIGHTS"]


def fitted(view, legal):
    """The bot with the weights that `make fit-bot` last wrote."""
    if view.phase is not Phase.PLAYING or len(legal) == 1:
        return choose(view, legal)
    return advise_card(Memory(view, view.seat, _fitted_weights()), legal).move
