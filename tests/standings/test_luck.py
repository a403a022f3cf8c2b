import random
from collections import Counter
from fractions import Fraction
from itertools import combinations, product

import pytest

from referee.standings.luck import Draw, Luck, surprises

JOKERS, ACES = Draw(54, 2, 12), Draw(54, 4, 12)


def test_the_chance_is_what_counting_every_deal_gives():
    draws = [Draw(6, 2, 2), Draw(6, 2, 2), Draw(6, 2, 2), Draw(7, 4, 3)]
    hands = [
        [sum(card < it.wanted for card in hand) for hand in combinations(range(it.deck), it.size)]
        for it in draws
    ]
    totals = Counter(map(sum, product(*hands)))
    for got in totals:
        below, above = (
            sum(ways for total, ways in totals.items() if side * total <= side * got) for side in (1, -1)
        )
        luck = Luck(got, Counter(draws))
        assert luck.chance() == pytest.approx(min(1, Fraction(2 * min(below, above), totals.total())))
    assert luck.expected == pytest.approx(
        sum(total * ways for total, ways in totals.items()) / totals.total()
    )


def test_a_long_season_agrees_with_the_bell_curve():
    deals = 5400
    spread = (deals * 12 * 4 / 54 * 50 / 54 * 42 / 53) ** 0.5
    assert Luck(4800 + round(1.96 * spread), Counter({ACES: deals})).chance() == pytest.approx(
        0.05, abs=0.003
    )
    assert Luck(0, Counter({ACES: deals})).chance() == Luck(4 * deals, Counter({ACES: deals})).chance() == 0


def season(rng, players, deals, stacked=0.0):
    """Cards 0 and 1 are the jokers, and 2 to 5 the aces. In a stacked deal the first player has both jokers."""
    jokers, aces = [Luck() for _ in range(players)], [Luck() for _ in range(players)]
    for first, _ in product(range(0, players, 4), range(deals)):
        places = rng.sample(range(54), 6)
        while first == 0 and rng.random() < stacked and max(places[:2]) >= 12:
            places = [0, 1, *rng.sample(range(2, 54), 4)]
        holders = [place // 12 for place in places]
        for seat in range(4):
            jokers[first + seat].add(holders[:2].count(seat), JOKERS)
            aces[first + seat].add(holders[2:].count(seat), ACES)
    kinds = {"jokers": jokers, "aces": aces}
    return surprises([(who, kind, luck) for kind in kinds for who, luck in enumerate(kinds[kind])])


@pytest.mark.parametrize(
    ("players", "deals"), [(4, 5), (4, 60), pytest.param(24, 20, marks=pytest.mark.slow)]
)
def test_at_most_one_fair_season_in_twenty_is_flagged(players, deals):
    rng = random.Random(1)
    assert sum(bool(season(rng, players, deals)) for _ in range(300)) <= 15


def test_both_jokers_in_one_deal_of_three_are_found_in_sixty_deals():
    rng = random.Random(1)
    found = [season(rng, 8, 60, stacked=1 / 3) for _ in range(100)]
    assert sum(bool(each) and each[0][:2] == (0, "jokers") for each in found) >= 95
