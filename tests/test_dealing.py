import hmac
from collections import Counter
from itertools import islice, permutations

import pytest

from referee import Cards, Deal, Game, Rules, Seat
from referee.dealing import NO_ENTROPY, _random_bytes, mix_entropy, shuffled
from referee.engine.cards import deck
from tests.engine.table import KITTY, ONE_SUIT_EACH, SUITS, complaint

SECRET = bytes(32)


def chi_square(counts, cells):
    expected = sum(counts.values()) / cells
    return (
        sum((count - expected) ** 2 / expected for count in counts.values())
        + (cells - len(counts)) * expected
    )


@pytest.mark.parametrize("size", range(2, 55))
def test_of_all_256_bytes_each_card_gets_the_same_number(size, monkeypatch):
    """Exact, where a statistical test would need millions of deals to see the bias of a plain remainder."""
    picks = Counter()
    for byte in range(256):
        monkeypatch.setattr("referee.dealing._random_bytes", lambda *_, byte=byte: iter([byte]))
        picks[shuffled(range(size), SECRET, b"", b"")[-1]] += 1
    # A byte that is skipped moves nothing, and so leaves the last card last.
    picks[size - 1] -= 256 % size
    assert picks == dict.fromkeys(range(size), 256 // size)


@pytest.mark.parametrize("size", [0, 1, 32, 64, 65, 200])
def test_the_bytes_are_hmac_sha256_under_a_key_of_any_size(size):
    key = bytes(range(size))
    blocks = (hmac.digest(key, b"deal\0mixed" + block.to_bytes(4, "big"), "sha256") for block in range(3))
    assert bytes(islice(_random_bytes(key, b"deal", b"mixed"), 96)) == b"".join(blocks)


def test_every_order_of_four_seats_is_as_likely():
    orders = Counter(tuple(shuffled("NESW", n.to_bytes(32), b"dealer", NO_ENTROPY)) for n in range(6000))
    assert orders.keys() == set(permutations("NESW"))
    assert chi_square(orders, 24) < 49.7  # exceeded once in 1,000 with 23 degrees of freedom


def test_every_card_is_as_likely_in_every_place():
    deals = (shuffled(deck(2), n.to_bytes(32), b"deal", NO_ENTROPY) for n in range(3000))
    places = Counter(pair for cards in deals for pair in enumerate(cards))
    # The mean is 54 * 53 and the standard deviation about 76.
    assert abs(chi_square(places, 54 * 54) - 54 * 53) < 300


def test_the_secret_the_label_and_each_seats_entropy_all_change_the_draw():
    entropies = [{}, *({seat: b"x"} for seat in Seat), {Seat.N: b"xy"}, {Seat.N: b"x", Seat.E: b"y"}]
    draws = [shuffled(deck(2), SECRET, b"deal", mix_entropy(entropy)) for entropy in entropies]
    draws += [
        shuffled(deck(2), b"\1" * 32, b"deal", NO_ENTROPY),
        shuffled(deck(2), SECRET, b"dealer", NO_ENTROPY),
    ]
    assert len(set(map(tuple, draws))) == len(draws)


def test_a_given_draw_order_comes_first_and_the_rest_is_shuffled():
    deal = Deal(SUITS, KITTY, draw_order="2C AS")
    one, other = (
        Game(Rules.preset("every-trick"), seed=n, deals=[deal]).events[1].draw_order for n in (1, 2)
    )
    assert one[:2] == other[:2] == ("2C", "AS")
    assert one != other
    assert sorted(one) == sorted(deck(2))
    assert Game(deals=[deal]).events[1].draw_order == ()


def test_a_deal_is_read_as_people_write_it_and_hides_its_cards():
    typed = Deal(
        {"north": "as ks qs js 10s 9♠ 8s 7s 6s 5s 4s 3s", **{s: SUITS[s].split() for s in "ESW"}}, KITTY
    )
    assert (typed, repr(typed)) == (ONE_SUIT_EACH, "<Deal>")
    assert Game(deals=[typed]).events[1].hands["N"] == Cards.of(SUITS["N"])


@pytest.mark.parametrize(
    ("deal", "sentence"),
    [
        (Deal({**SUITS, "E": "AH"}, KITTY), "Deal 2: East has 1 cards, not 12."),
        (Deal({"N": SUITS["N"]}, KITTY), "Deal 2: East has 0 cards, not 12."),
        (Deal(SUITS), "Deal 2: the kitty has 0 cards, not 6."),
        (Deal(SUITS, "BJ LJ 2S 2H 2D AS"), "Deal 2: AS is dealt twice."),
        (Deal(SUITS, KITTY, "2S 2S"), "Deal 2: 2S is in the draw order twice."),
        (SUITS, "Deal 2 must be a Deal, not dict."),
    ],
)
def test_a_bad_deal_is_refused_before_the_game_starts(deal, sentence):
    assert complaint(Game, deals=[ONE_SUIT_EACH, deal]) == sentence


def test_other_faults_in_deals():
    one_joker = [Deal(SUITS, "LJ 2S 2H 2D 2C")]
    assert complaint(Game, Rules(jokers=1), deals=one_joker) == "Deal 1: LJ is not in this game's deck."
    assert complaint(Game, deals=ONE_SUIT_EACH) == "deals must be a list of Deals, not Deal."
    assert complaint(Game, deals=[ONE_SUIT_EACH] * 501) == "A game has at most 500 deals."
    assert complaint(Deal, {**SUITS, "north": "2S"}) == "A deal gives one seat two hands."
    assert complaint(Deal, list(SUITS.values())).startswith("A deal's hands are given by seat")


@pytest.mark.parametrize(
    ("score", "start"),
    [
        ({"N": 1}, "'N' is not a team"),
        ({"NS": "1"}, "A starting score must be an int, not str."),
        ({"EW": -10_001}, "A starting"),
        ((1, 2), "A starting"),
    ],
)
def test_a_bad_starting_score(score, start):
    assert complaint(Game, score=score).startswith(start)
