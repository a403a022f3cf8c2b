import pytest

from tests.engine.table import given, names, refused, won_by_north

SUITS = ["spades", "hearts", "diamonds", "clubs"]


def declaring(bid, **options):
    return given(*won_by_north(bid), declare="before-kitty", **options)


def every(directions, trumps):
    return [f"{direction} {trump}" for direction in directions.split() for trump in trumps]


@pytest.mark.parametrize(
    ("bidding", "bid", "legal"),
    [
        ("low-beats-high", "4 uptown", every("uptown", SUITS)),
        ("low-equals-high", "4 downtown", every("downtown", SUITS)),
        ("low-beats-high", "4 no trump", every("uptown downtown", ["no trump"])),
        ("level-or-no-trump", "4", every("uptown downtown", SUITS)),
        ("level-only", "4", every("uptown downtown", [*SUITS, "no trump"])),
        ("level-and-direction", "4 uptown", every("uptown", [*SUITS, "no trump"])),
        ("level-and-direction", "4 downtown no trump", ["downtown no trump"]),
        ("level-and-direction", "3 uptown spades", ["uptown spades"]),
    ],
)
def test_whatever_the_bid_named_binds(bidding, bid, legal):
    assert names(declaring(bid, bidding=bidding).legal_declarations()) == legal


def test_the_bidder_chooses_the_aces_only_downtown():
    assert names(declaring("4 no trump", downtown_ace="bidder-chooses").legal_declarations()) == [
        "uptown no trump",
        "downtown no trump aces high",
        "downtown no trump aces low",
    ]


@pytest.mark.parametrize(
    ("bid", "declaration", "sentence"),
    [
        ("4 uptown", "downtown spades", "The bid was '4 uptown', so the contract must be uptown."),
        ("4 no trump", "uptown clubs", "The bid was '4 no trump', so the contract must be in no trump."),
        ("4 uptown", "uptown no trump", "The bid was '4 uptown', which promises a trump suit."),
    ],
)
def test_a_declaration_against_the_bid_is_refused(bid, declaration, sentence):
    assert refused(declaring(bid), declaration) == ("DECLARATION_NOT_ALLOWED", "CONTRACT-2", sentence)


@pytest.mark.parametrize(
    ("ace", "aces", "sentence"),
    [
        ("bidder-chooses", "", "Downtown at this table, the bidder says 'aces high' or 'aces low'."),
        ("high", " aces high", "The rules settle where aces rank in this contract; leave that out."),
    ],
)
def test_aces_are_named_exactly_where_the_bidder_chooses(ace, aces, sentence):
    game = declaring("4 downtown", downtown_ace=ace)
    assert refused(game, "downtown clubs" + aces) == ("DECLARATION_NOT_ALLOWED", "CONTRACT-3", sentence)


def test_no_trump_below_its_least_level_is_refused_with_that_level():
    game = declaring("3", bidding="level-only", min_no_trump_bid=4)
    sentence = "No trump needs a bid of 4 or more at this table."
    assert refused(game, "uptown no trump") == ("DECLARATION_NOT_ALLOWED", "BID-3", sentence)
