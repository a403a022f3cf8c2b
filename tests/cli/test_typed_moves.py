"""What `referee play` makes of a player's words, and how it puts its questions."""

import pytest

from referee import Card, Game, Malformed, Phase, Rules
from referee.cli.table.typed_moves import question, read

CARDS = tuple(map(Card, ("BJ", "KS", "TH", "4H", "4D")))


def after(*moves, **options):
    game = Game(Rules(**options), dealer="W", seed=1)
    for move in moves:
        game.move(game.turn, move)
    return game


def declaring(bid, **options):
    return after(bid, "pass", "pass", "pass", declare="before-kitty", **options)


@pytest.mark.parametrize(
    ("typed", "card"),
    [
        *[(text, "KS") for text in ("ks", " K♠ ", "k", "King", "s", "spades", "play ks")],
        *[(text, "TH") for text in ("10", "t", "ten of hearts", "h10")],
        *[(text, "4D") for text in ("4d", "d", "♦")],
        *[(text, "BJ") for text in ("joker", "big", "bj")],
        ("as", "AS"),  # not held: the server is to say so
    ],
)
def test_cards(typed, card):
    assert read(typed, Phase.PLAYING, CARDS) == card


@pytest.mark.parametrize(("typed", "words"), [("4", "4H or 4D"), ("h", "TH or 4H"), ("xyz", "not a card")])
def test_a_card_is_never_guessed(typed, words):
    with pytest.raises(Malformed, match=words):
        read(typed, Phase.PLAYING, CARDS)


@pytest.mark.parametrize(
    ("typed", "bid"),
    [
        ("P", "pass"),
        ("bid 4 up", "4 uptown"),
        ("five low", "5 downtown"),
        ("4d", "4 downtown"),
        ("3nt", "3 no trump"),
        ("3 up", "3 uptown"),
    ],
)
def test_bids(typed, bid):
    assert str(read(typed, Phase.BIDDING, after("3 downtown").legal_moves())) == bid


def test_a_bid_is_never_guessed():
    with pytest.raises(Malformed, match="could be 3 no trump"):
        read("3", Phase.BIDDING, after("3 downtown").legal_moves())
    assert str(read("4", Phase.BIDDING, after(bidding="level-or-no-trump").legal_moves())) == "4"


def test_a_contract_needs_only_what_the_bid_left_open():
    for bid, typed, contract in (
        ("4 uptown", "hearts", "uptown hearts"),
        ("4 uptown", "4 uptown in clubs", "uptown clubs"),
        ("4 uptown", "d", "uptown diamonds"),
        ("4 downtown", "d", "downtown diamonds"),
        ("4 no trump", "d", "downtown no trump"),
        ("4 no trump", "low", "downtown no trump"),
        ("4 uptown", "downtown hearts", "downtown hearts"),
    ):
        assert str(read(typed, Phase.DECLARING, declaring(bid).legal_moves())) == contract
    with pytest.raises(Malformed, match="aces high or downtown hearts aces low"):
        read("hearts", Phase.DECLARING, declaring("4 downtown", downtown_ace="bidder-chooses").legal_moves())


@pytest.mark.parametrize(
    ("game", "asked"),
    [
        (after("4 uptown"), "Your bid: pass, 4-7 downtown, 4-7 no trump or 5-7 uptown."),
        (after("pass", "pass", "pass", bidding="level-only"), "Your bid: 1-7."),
        (after("7 no trump"), "Your bid: pass."),
        (
            after("6 uptown", bidding="level-and-direction"),
            "Your bid: pass, 7 uptown or 7 downtown; you may add a suit or no trump.",
        ),
        (declaring("4 no trump"), "Name the contract: uptown or downtown, in no trump."),
        (after("4 uptown", "pass", "pass", "pass"), "Discard 6 cards. Type them with spaces between."),
    ],
)
def test_questions(game, asked):
    assert question(game.legal_moves()) == asked
