"""docs/json.md says what `to_json` gives."""

import json
import re

import attrs

from referee.engine.state import HandResult, Phase
from referee.protocol import (
    Answer,
    GamePage,
    GameSummary,
    GameView,
    Hint,
    Player,
    Prompt,
    Receipt,
    Setup,
    TurnClock,
    Update,
    to_json,
)
from referee.service import BlockingReferee, Caller
from referee.store import MemoryStore
from tests.needs import ROOT
from tests.service.hosting import KEYS, OPERATOR

PAGE = (ROOT / "docs/json.md").read_text(encoding="utf-8")


def test_every_key_and_phase_is_named():
    kinds = (
        Update,
        Answer,
        Receipt,
        Hint,
        Prompt,
        GameView,
        Player,
        TurnClock,
        HandResult,
        GamePage,
        GameSummary,
    )
    names = {name for kind in kinds for name in attrs.fields_dict(kind)} | set(map(to_json, Phase))
    assert names - set(re.findall(r"`([\w-]+)`", PAGE)) == set()


def test_the_example_is_a_real_update():
    with BlockingReferee(MemoryStore(), KEYS) as referee:
        game_id = referee.create_game(
            OPERATOR, Setup(dealer="W", players=dict.fromkeys("NESW", Player()))
        ).game_id
        referee.make_move(Caller.player(game_id, "N"), "7 uptown")
        with referee.watch_game(Caller.player(game_id, "E"), after=6) as watch:
            real = to_json(next(iter(watch)))
    shown = json.loads(re.search(r"```json\n(.*?)```", PAGE, re.DOTALL)[1])
    real["entries"][0] |= {name: shown["entries"][0][name] for name in ("time", "hash")}
    assert real == shown
