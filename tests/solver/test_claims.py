"""The engine offers a claim from what one seat knows. The solver, which sees all four hands, must agree."""

import random
from collections import Counter

from referee import CLAIM
from referee.solver import solve
from tests.engine.test_claims import first_hand
from tests.solver.positions import position_of
from tests.strategies import random_rules


def test_every_claim_on_offer_is_good_against_best_defence():
    offers = Counter()
    for seed in range(200):  # not by Hypothesis, whose examples may hold too few claims
        for game in first_hand(random_rules(random.Random(seed)), seed):
            if CLAIM in game.optional_moves():
                position = position_of(game)
                assert solve(position).least == position.tricks_left
                offers[game.view().contract.no_trump] += 1
    assert offers[True] > 5 and offers[False] > 20, offers
