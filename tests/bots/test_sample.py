import random
from collections import Counter
from itertools import islice

import attrs
import pytest

from referee import Game, Malformed, Rules, Seat
from referee.bots import choose, sample
from referee.bots.unseen import deals
from tests.bots.tables import table
from tests.strategies import play_randomly, random_move, random_rules

VIEWERS = [*Seat, None]
WON = ["3 no trump", "pass", "pass", "pass"]


def check_every_few_moves(game, rng, hands):
    while not game.over and len(game.results) < hands:
        if rng.random() < (0.1 if game.phase == "playing" else 0.5):
            viewer = rng.choice(VIEWERS)
            assert sample(game.view(viewer), rng).view(viewer) == game.view(viewer)
        optional = game.optional_moves() if rng.random() < 0.1 else ()
        game.move(game.turn, rng.choice(optional) if optional else random_move(game, rng))


@pytest.mark.parametrize("games", [15, pytest.param(300, marks=pytest.mark.slow)])
def test_the_viewer_cannot_tell_a_sample_from_the_game(games):
    """A sample's moves are made again through the engine, so one that broke a duty would be refused."""
    rng = random.Random(games)
    for seed in range(games):
        check_every_few_moves(Game(random_rules(rng), seed=seed, score={"NS": 0, "EW": seed % 2}), rng, 3)


@pytest.mark.parametrize("exchange", [True, False])
@pytest.mark.parametrize("sport", ["never", "always"])
@pytest.mark.parametrize("jokers", ["must-shed", "set-aside"])
def test_nor_with_jokers_in_no_trump(jokers, sport, exchange):
    rng = random.Random(1)
    rules = Rules(no_trump_jokers=jokers, no_trump_joker_lead="last-resort", sport=sport, exchange=exchange)
    for seed in range(4):
        game = Game(rules, seed=seed)
        for bid in WON:
            game.bid(game.turn, bid)
        check_every_few_moves(game, rng, 1)


def test_each_way_that_fits_is_about_as_likely():
    game = play_randomly(Game(Rules.preset("straight"), seed=3), random.Random(3), moves=5 + 44)
    ways = islice(deals(game.view(game.turn), random.Random(0)), 2000)
    seen = Counter(tuple(map(frozenset, piles[:4])) for piles in ways)
    truth = tuple(frozenset(() if seat is game.turn else game.view(seat).hand) for seat in Seat)
    assert truth in seen
    assert 5 < len(seen) < 90, "voids should rule out some of the 90 ways to deal six cards"
    expected = 2000 / len(seen)
    assert sum((count - expected) ** 2 / expected for count in seen.values()) < 2 * len(seen)


def test_a_sample_depends_on_the_view_and_the_generator_alone():
    one, other = table(N="AS KS", E="BJ", S="2C"), table(N="AS KS", E="2C", S="BJ")
    assert one.view("N") == other.view("N")
    first, same, another = (
        sample(game.view("N"), random.Random(seed)).events for game, seed in ((one, 1), (other, 1), (one, 2))
    )
    assert first == same != another


def test_a_sample_plays_on_to_the_end_of_the_game():
    game = sample(play_randomly(Game(seed=2), random.Random(2), moves=20).view("S"), random)
    while not game.over:
        game.move(game.turn, choose(game.view(game.turn), game.legal_moves()))
    assert game.winner is not None


def test_there_must_be_a_move_to_make():
    game = Game(seed=1)
    game.resign("N")
    with pytest.raises(Malformed, match="on turn"):
        sample(game.view("N"), random.Random())


def test_a_view_that_no_deal_fits_is_refused():
    view = attrs.evolve(Game(seed=1).view("N"), card_counts={"N": 12, "E": 30, "S": 12, "W": 12})
    with pytest.raises(Malformed, match="No deal fits"):
        sample(view, random.Random())


def test_a_seed_is_no_generator():
    with pytest.raises(Malformed, match=r"random\.Random"):
        sample(Game(seed=1).view("N"), 1)
