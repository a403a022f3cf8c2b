import pytest

from referee import PASS, Rules
from tests.bots.tables import advice, move, table

HIGH = "BJ LJ AS KS QS JS 9S AH KH QD 8D 7C"
LOW = "BJ LJ AS 2S 3S 4S 7S AH 2H 3D 8D 9C"
FAIR = "AS KS 9S 8S 6S KH 9H 7H QD 8D 9C 7C"
FLAT = "9S 8S 7S 9H 8H 7H 9D 8D 7D 9C 8C 7C"
EVERY_SUIT_STOPPED = "AS KS QS AH KH QH AD KD QD AC KC QC"


def test_high_cards_bid_uptown_and_low_cards_downtown():
    assert advice(table(N=HIGH)).move.direction == "uptown"
    assert advice(table(N=LOW)).move.direction == "downtown"


def test_a_stronger_hand_bids_higher():
    assert advice(table(N=HIGH)).move.level > advice(table(N=FAIR)).move.level > 0


def test_a_weak_hand_passes():
    assert move(table(Rules.preset("classic"), N=FLAT)) == "pass"


def test_winners_in_every_suit_bid_no_trump():
    assert advice(table(Rules.preset("classic"), N=EVERY_SUIT_STOPPED)).move.trump == "no trump"


def test_it_bids_less_when_the_kitty_stays_face_down():
    assert advice(table(Rules(exchange=False), N=FAIR)).move.level < advice(table(N=FAIR)).move.level


def test_a_dealer_who_must_bid_bids_the_least():
    given = advice(table(Rules.preset("classic"), W=FLAT, moves=["pass"] * 3))
    assert given.move.level == 3
    assert "must bid" in given.reason


def test_the_dealer_bids_no_higher_than_needed():
    assert move(table(W=HIGH, moves=["2 downtown", "pass", "pass"])) == "3 uptown"


def test_the_dealer_matches_where_that_is_allowed():
    assert move(table(Rules(dealer_may_match=True), W=HIGH, moves=["4 uptown", "pass", "pass"])) == "4 uptown"


def test_it_outbids_the_other_team_but_not_partner():
    assert move(table(W=FAIR, moves=["pass", "pass", "3 uptown"])) == "3 downtown"
    assert move(table(W=FAIR, moves=["pass", "3 uptown", "pass"])) == "pass"


def test_it_stretches_only_to_save_the_game():
    auction, hand = ["pass", "pass", "3 downtown"], "KS 9S 8S 6S KH 9H 7H QD 8D 7D 9C 7C"
    assert advice(table(W=hand, moves=auction, score={"NS": -3, "EW": -3})).move == PASS
    assert move(table(W=hand, moves=auction, score={"NS": 6, "EW": 3})) == "4 uptown"


def test_no_trump_takes_two_aces():
    rules, hand = Rules.preset("classic"), "AS KS QS KH QH JH KD QD JD KC QC JC"
    assert advice(table(rules, N=hand)).move.trump is None
    assert advice(table(rules, N=hand.replace("JH", "AH"))).move.trump == "no trump"
    assert "too few" in advice(table(rules, E=hand, moves=["7 uptown"])).reason


def test_it_does_not_name_a_suit_before_it_has_to():
    assert advice(table(Rules.preset("every-trick"), N=HIGH)).move.trump is None


def test_the_dealer_throws_in_two_hands_running_and_no_more():
    game = table(Rules(all_pass="redeal", min_bid=7), W=FLAT)
    calls = []
    while game.phase == "bidding":
        for _ in range(3):
            game.bid(game.turn, PASS)
        calls.append(advice(game).move)
        game.bid(game.turn, calls[-1])
    assert [call.level for call in calls] == [0, 0, 7]


@pytest.mark.parametrize(("kitty_book", "books"), [("bidder", 13), ("nobody", 12)])
def test_a_hint_promises_no_more_books_than_a_hand_has(kitty_book, books):
    game = table(Rules(kitty_book=kitty_book), N="BJ LJ AS KS QS JS TS 9S 8S 7S AH KH")
    assert f"about {books} books" in advice(game).reason
