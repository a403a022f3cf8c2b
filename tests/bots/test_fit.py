"""The fitter. Whether its weights play well is for `make fit-bot` to show."""

from pathlib import Path

import pytest

from referee import Game, Phase, Rules, Team
from referee.bots import choose, weights
from referee.bots.advice import Choice
from tests.bots import playouts

pytest.importorskip("scipy")
from tests.bots import fit


def throws(column, *lengths_and_gains):
    choices = [Choice("2S", "", "throw", {"length": length, "out": 5}) for length, _ in lengths_and_gains]
    return playouts.Decision(column, choices, [gain for _, gain in lengths_and_gains])


def test_it_writes_weights_as_they_are_committed():
    assert fit.module_text(weights.WEIGHTS) == Path(weights.__file__).read_text()


def test_it_weighs_only_the_facts_that_tell_cards_apart_in_the_column_where_they_did():
    longer_is_better = [throws(2, (1, luck), (4, luck + 3)) for luck in range(-50, 50)]
    shorter_is_better = [throws(5, (1, luck + 3), (4, luck)) for luck in range(-50, 50)]
    throw = fit.weights_from(longer_is_better + shorter_is_better)["throw"]
    worth = throw["length"][2]
    assert worth > 0 and throw["length"] == (0, 0, worth, 0, 0, -worth)
    assert throw["out"] == (0,) * 6


def test_it_prefers_the_best_card_to_a_good_estimate_of_the_worst():
    # A line through these gains falls with the length, but the longest suit is the best.
    decisions = [throws(0, (1, 0), (3, -40), (4, 10))] * 1000 + [throws(0, (1, 0), (4, 6))] * 1000
    assert fit.weights_from(decisions)["throw"]["length"][0] > 0


def test_a_playout_ends_as_the_bots_own_hand_does():
    game = Game(Rules.preset("classic"), seed=3)
    while game.phase is not Phase.PLAYING:
        game.move(game.turn, choose(game.view(game.turn), game.legal_moves()))
    view = game.view(game.turn)
    books = playouts.books_after(game, choose(view, game.legal_moves()), weights.WEIGHTS, {})
    while not game.results:
        game.move(game.turn, choose(game.view(game.turn), game.legal_moves()))
    result = game.results[0]
    assert books == result.books
    lead = result.points.ew - result.points.ns
    assert playouts.gain(view, Team.EW, books) == lead + 3 * books.ew


def test_it_owes_nothing_to_the_committed_weights(monkeypatch):
    fitted = fit.fit(5, seed=0)
    for facts in weights.WEIGHTS.values():
        for fact, row in facts.items():
            monkeypatch.setitem(facts, fact, tuple(-weight for weight in row))
    assert fit.fit(5, seed=0) == fitted
    assert any(any(row) for facts in fitted.values() for row in facts.values())
