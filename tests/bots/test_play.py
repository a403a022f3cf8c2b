import pytest

from referee import Rules, Seat, Suit
from referee.bots.memory import Memory
from tests.bots.tables import advice, move, table

HANDS = {
    "N": "BJ LJ AS KS 5S 4S AH 4H KD 3D 3C 2C",
    "E": "QS 7S QH 9H 5H 2H AD 9D 5D 9C 8C 4C",
    "S": "8S 3S 2S KH JH 3H QD 8D 7D 6D 4D 2D",
    "W": "JS 6S TH 8H 7H 6H JD TD AC QC JC 5C",
}


def after(cards="", contract="uptown spades", hands=HANDS, **options):
    """North holds the contract and leads."""
    rules = Rules(bidding="level-only", exchange=False, **options)
    return table(rules, **hands, moves=["3", "pass", "pass", "pass", contract, *cards.split()])


def swapped(*pairs):
    swap = {a: b for pair in pairs for a, b in (pair.split(), pair.split()[::-1])}
    return {seat: " ".join(swap.get(card, card) for card in hand.split()) for seat, hand in HANDS.items()}


def test_the_bidder_draws_trumps_from_the_top():
    given = advice(after())
    assert (given.move, given.reason) == ("BJ", "Draw their trumps with the best one left.")


def test_it_stops_drawing_once_the_other_team_has_shown_out():
    assert move(after("BJ 7S 2S 6S  LJ QS 3S JS")) == "AS"
    given = advice(after("BJ 7S 2S 6S  LJ QS 3S JS  AS 4C 8S 5C"))
    assert given.move.suit is not Suit.SPADES
    assert {choice.card for choice in given.weighed} == {"AH", "3D", "2C"}


def test_the_bidders_partner_leads_trumps_back():
    assert move(after("4H 2H KH 6H")) == "8S"


def test_a_defender_cashes_a_winner_and_leaves_trumps_alone():
    assert move(after("3D AD 2D TD", hands=swapped("AC 4C"))) == "AC"


def test_it_does_not_overtake_partner():
    assert move(after("4H QH 3H", hands=swapped("AH 6H"))) == "7H"


def test_it_does_not_overtake_partners_good_card_in_third_seat():
    assert move(after("KH 2H", hands=swapped("AH KH"))) == "3H"


def test_it_does_not_cut_partners_winner():
    assert advice(after("AC 4C", hands=swapped("AC 3C"))).move.suit != "spades"


def test_it_cuts_with_its_smallest_trump():
    assert move(after("2C 9C")) == "2S"


def test_it_overcuts():
    hands = HANDS | {"E": "QS 7S QH 9H 5H 2H AC QC JC 9C 8C 4C", "W": "JS TS 6S TH 8H 7H 6H AD JD TD 9D 5D"}
    assert move(after("2C 4C 8S", hands=hands)) == "TS"


def test_second_seat_plays_low_and_third_seat_high():
    assert move(after("4H")) == "2H"
    assert move(after("4H 9H")) == "KH"


def test_last_seat_wins_as_cheaply_as_it_can():
    assert move(after("TC 4C 2D", hands=swapped("3C TC"))) == "JC"


def test_it_knows_that_a_king_is_good_once_the_ace_has_gone():
    given = advice(after("3D AD 2D TD  2H 3H 6H AH  BJ 7S 2S 6S  LJ QS 3S JS  AS 4C 8S 5C"))
    assert (given.move, given.reason) == ("KD", "It is the best of the diamonds still out.")


def test_it_leads_a_suit_that_partner_can_cut():
    game = after("2C 9C 2S 5C  3H 6H AH 2H", hands=swapped("BJ TS", "LJ 9S", "AS 5D", "KS 9D", "5S 5H"))
    assert move(game) == "3C"


@pytest.mark.parametrize(("ace", "card"), [("high", "KH"), ("low", "3H")])
def test_downtown_it_knows_where_the_ace_ranks(ace, card):
    assert move(after("AH 9H", "downtown spades", downtown_ace=ace)) == card


def test_in_no_trump_it_throws_a_joker_first():
    assert move(after("2C 9C", "uptown no trump", swapped("BJ 2D"))) == "BJ"


def test_in_no_trump_it_sets_up_its_long_suit_before_cashing_aces():
    hand = "KS QS JS 9S 5S 4S AH 4H AD 3D AC 2C"
    assert move(after("", "uptown no trump", {"N": hand})) == "KS"


def test_after_a_joker_lead_it_sets_the_suit_with_a_winner():
    assert move(after("BJ", "uptown no trump")) == "AD"


def test_it_remembers_voids_but_reads_none_into_a_joker_lead():
    game = after("BJ 9C 2D 5C", "uptown no trump")
    assert Memory(game.view("E"), Seat.E).voids == {("S", "clubs")}


@pytest.mark.parametrize(("sport", "out"), [("never", 9), ("always", 7)])
def test_it_counts_a_sported_kitty_as_dead(sport, out):
    assert Memory(after(sport=sport).view("N"), Seat.N).out[Suit.SPADES] == out
