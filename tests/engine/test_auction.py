import pytest

from referee import PASS, Bid, Cards, Rules
from referee.engine.auction import bid_refusal
from referee.engine.events import AuctionWon, BidMade, HandThrownIn
from tests.engine.table import KITTY, NO_KITTY, given, names, refused, when

PASSES = ("pass", "pass", "pass")


@pytest.mark.parametrize(
    ("bidding", "standing", "legal"),
    [
        ("low-beats-high", "6 uptown", "6 downtown, 6 no trump, 7 uptown, 7 downtown, 7 no trump"),
        ("low-beats-high", "7 downtown", "7 no trump"),
        ("low-equals-high", "6 downtown", "6 no trump, 7 uptown, 7 downtown, 7 no trump"),
        ("low-equals-high", "7 uptown", "7 no trump"),
        ("level-or-no-trump", "6", "6 no trump, 7, 7 no trump"),
        ("level-or-no-trump", "6 no trump", "7, 7 no trump"),
        ("level-only", "5", "6, 7"),
    ],
)
def test_what_outbids(bidding, standing, legal):
    assert names(given(standing, bidding=bidding).legal_bids()) == ["pass", *legal.split(", ")]


def test_with_level_and_direction_only_a_higher_level_outbids():
    legal = names(given("5 uptown", preset="every-trick").legal_bids())
    additions = ["", " spades", " hearts", " diamonds", " clubs", " no trump"]
    assert legal == ["pass", *(f"6 {way}{more}" for way in ("uptown", "downtown") for more in additions)]


@pytest.mark.parametrize(
    ("game", "lowest", "top"),
    [
        (given(), 1, 7),
        (given(min_bid=3), 3, 7),
        (given(kitty_book="nobody"), 1, 6),
        (given(kitty_book="first-trick"), 1, 7),
        (given(preset="straight", kitty_book="nobody", deal=NO_KITTY), 1, 7),
    ],
)
def test_the_levels_on_offer(game, lowest, top):
    assert {bid.level for bid in game.legal_bids()[1:]} == set(range(lowest, top + 1))


@pytest.mark.parametrize(
    ("before", "options", "bid", "refusal"),
    [
        (PASSES, {}, "pass", ("DEALER_MUST_BID", "BID-5", "The other three passed, so the dealer must bid.")),
        (["3 uptown"], {}, "3 uptown", ("BID_TOO_LOW", "BID-4", "'3 uptown' does not outbid '3 uptown'.")),
        (
            ["3 no trump", "pass"],
            {},
            "2 downtown",
            ("BID_TOO_LOW", "BID-4", "'2 downtown' does not outbid '3 no trump'."),
        ),
        ([], {"min_bid": 3}, "2 no trump", ("BID_TOO_LOW", "BID-3", "The lowest bid at this table is 3.")),
        ([], {"min_bid": 3}, "8 uptown", ("BID_NOT_ALLOWED", "BID-3", "Bids run from 3 to 7.")),
        ([], {"kitty_book": "nobody"}, "7 uptown", ("BID_NOT_ALLOWED", "BID-3", "Bids run from 1 to 6.")),
        ([], {}, Bid(0, "uptown"), ("BID_NOT_ALLOWED", "BID-3", "Bids run from 1 to 7.")),
        ([], {}, Bid(0, None, "no trump"), ("BID_NOT_ALLOWED", "BID-3", "Bids run from 1 to 7.")),
        ([], {}, Bid(-1, "uptown"), ("BID_NOT_ALLOWED", "BID-3", "Bids run from 1 to 7.")),
    ],
)
def test_refusals(before, options, bid, refusal):
    assert refused(given(*before, **options), bid) == refusal


@pytest.mark.parametrize(
    ("bidding", "bid", "examples"),
    [
        ("low-beats-high", "4", "2 uptown, 2 downtown, 2 no trump"),
        ("low-equals-high", "4 uptown spades", "2 uptown, 2 downtown, 2 no trump"),
        ("level-or-no-trump", "4 uptown", "2, 2 no trump"),
        ("level-only", "4 no trump", "2"),
        ("level-and-direction", "4 no trump", "2 uptown, 2 uptown spades, 2 uptown hearts"),
    ],
)
def test_a_bid_of_another_form_is_refused_with_examples(bidding, bid, examples):
    sentence = f"'{bid}' is no bid at this table. Bid like this: {examples}."
    assert refused(given(bidding=bidding, min_bid=2), bid) == ("BID_NOT_ALLOWED", "BID-2", sentence)


def test_in_a_record_a_standing_bid_of_another_form_ranks_lowest_in_its_level():
    assert bid_refusal(Rules(), Bid(4), False, Bid(4, "uptown")).reason == "BID_TOO_LOW"
    assert bid_refusal(Rules(), Bid(4), False, Bid(4, "downtown")) is None


def test_only_the_dealer_may_match_and_only_where_the_rules_say():
    assert refused(given("4 downtown", "pass", "pass"), "4 downtown")[0] == "BID_TOO_LOW"
    assert refused(given("4 downtown", "pass", dealer_may_match=True), "4 downtown")[0] == "BID_TOO_LOW"
    game = given("4 downtown", "pass", "pass", dealer_may_match=True)
    assert refused(game, "4 uptown")[0] == "BID_TOO_LOW"
    assert when(game, "4 downtown")[1] == AuctionWon("W", Bid(4, "downtown"))


def test_each_seat_speaks_once_from_the_dealers_left_and_may_outbid_its_partner():
    assert when(given(dealer="N"), "2 uptown", "pass", "3 uptown", "pass")[:5] == [
        BidMade("E", Bid(2, "uptown")),
        BidMade("S", PASS),
        BidMade("W", Bid(3, "uptown")),
        BidMade("N", PASS),
        AuctionWon("W", Bid(3, "uptown")),
    ]


def test_a_dealer_who_must_bid_may_make_any_bid():
    assert given(*PASSES).legal_bids() == given().legal_bids()[1:]


def test_four_passes_throw_the_hand_in_and_the_deal_moves_left():
    game = given(*PASSES, all_pass="redeal")
    _, thrown_in, dealt = when(game, "pass")
    assert thrown_in == HandThrownIn(1, Cards.of(KITTY))
    assert (dealt.hand, dealt.dealer, game.turn, game.results) == (2, "N", "E", ())


def test_where_no_trump_starts_higher_refusals_say_so():
    game = given(min_no_trump_bid=4)
    assert refused(game, "3 no trump") == (
        "BID_TOO_LOW",
        "BID-3",
        "The lowest no trump bid at this table is 4.",
    )
    assert refused(game, "3 uptown spades")[2].endswith("Bid like this: 1 uptown, 1 downtown, 4 no trump.")
