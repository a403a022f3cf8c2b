import random

import pytest

from referee import Game, Malformed, Rules
from referee.bots import advise, choose
from referee.engine.rules import PRESETS
from tests.strategies import random_move, random_rules


@pytest.mark.parametrize("seed", range(45))
def test_every_move_is_legal_under_any_options(seed):
    """Some moves are made at random, so the bot also meets contracts and hands that it would never choose."""
    rng = random.Random(seed)
    game = Game(random_rules(rng), seed=seed)
    while not game.over:
        legal = game.legal_moves()
        given = advise(game.view(game.turn), legal)
        assert given.move in legal
        assert given.reason[0].isupper() and given.reason.endswith(".")
        game.move(game.turn, random_move(game, rng) if rng.random() < seed % 3 / 3 else given.move)


@pytest.mark.parametrize("all_pass", ["dealer-bids", "redeal"])
@pytest.mark.parametrize("preset", PRESETS)
def test_four_bots_finish_a_game_in_a_few_hands(preset, all_pass):
    game = Game(Rules.preset(preset, all_pass=all_pass), seed=preset)
    while not game.over:
        assert game.view().hand_number <= 30
        game.move(game.turn, choose(game.view(game.turn), game.legal_moves()))
    assert game.winner is not None


def test_the_move_depends_on_the_view_alone():
    game, seen = Game(Rules(max_hands=2), seed=1), []
    while not game.over:
        view, legal = game.view(game.turn), game.legal_moves()
        seen.append((view, legal, advise(view, legal).move))
        game.move(game.turn, seen[-1][-1])
    for view, legal, move in reversed(seen):
        assert choose(view, legal) == move


@pytest.mark.parametrize("points", [10_000, -10_000])
def test_it_bids_at_any_score(points):
    game = Game(Rules(target=0, max_hands=3, boston_points=1000), seed=1, score={"NS": points})
    assert choose(game.view(game.turn), game.legal_moves()) in game.legal_moves()


@pytest.mark.parametrize("viewer", [None, "E"])
def test_only_the_seat_on_turn_gets_advice(viewer):
    game = Game(dealer="W", seed=1)
    with pytest.raises(Malformed, match="seat on turn"):
        advise(game.view(viewer), game.legal_moves())


def test_advice_shows_no_card_in_a_log_line():
    game = Game(dealer="W", seed=1)
    assert repr(advise(game.view("N"), game.legal_moves())) == "Advice()"


def test_a_game_is_no_view():
    game = Game(seed=1)
    with pytest.raises(Malformed, match="needs the view"):
        choose(game, game.legal_moves())
