"""The engine offers a claim from what one seat knows. The solver, which sees all four hands, must agree."""

from collections import Counter

from referee import CLAIM
from referee.solver import solve
from tests.engine.test_claims import first_hand
from tests.solver.positions import position_of
from tests.strategies import whole_games


def test_every_claim_on_offer_is_good_against_best_defence():
    offers = Counter()

    @whole_games(80)
    def check(rules, seed):
        for game in first_hand(rules, seed):
            if CLAIM in game.optional_moves():
                position = position_of(game)
                assert solve(position).least == position.tricks_left
                offers[game.view().contract.no_trump] += 1

    check()
    assert offers[True] > 5 and offers[False] > 20, offers
