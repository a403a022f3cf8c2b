"""Claims of the rest, and counts of books for a hand that stopped."""

import random

import pytest

from referee import Rules
from referee.audit import audit
from referee.engine.events import CardsShown, Claimed, Conceded, HandScored
from referee.engine.seats import SEATS
from tests.audit.written import WHOLE, PlayedHand, edited, found, refused, without

GOOD = """Contract: N 4 uptown hearts
1. N: BJ 2H 3H 4H
2. N: LJ 5H 6H 7H
3. N: AH 8H 9H 2D
4. N: AC 2C 3C 4C
Left N: KH QH JH TH KC QC AS KS
Left E: 5C 6C 7C 2S 3S 4S 3D 4D
Left S: 8C 9C TC 5S 6S 7S 5D 6D
Left W: JC 8S 9S TS JS 7D 8D 9D
"""
BAD = edited(GOOD, "TH KC", "TH 5C", "E: 5C", "E: KC")
BOSTON = {"NS": 13, "EW": 0}


@pytest.mark.parametrize(
    "claim", ["Claim: N", "North claims the rest", "South claimed.", "Claim: N, all the rest"]
)
def test_a_good_claim_completes_the_hand(claim):
    report = audit(f"{GOOD}{claim}\nBooks: NS 13\nPoints: NS 7")
    assert (report.verdict, report.hands[0].books, report.winner) == ("clean", BOSTON, "NS")


def test_a_false_claim_is_shown_its_defence_and_scored_at_best_play():
    report = audit(f"{BAD}Claim: N\nBooks: NS 13")
    (finding,), (hand,) = report.findings, report.to_json()["hands"]
    assert (finding.reason, finding.seat, finding.trick, finding.line) == ("FALSE_CLAIM", "N", 5, 10)
    assert "East keeps the KC" in finding.message
    assert hand["books"] == hand["ruling"]["books"] == {"NS": 12, "EW": 1}
    assert report.score == {"NS": 6, "EW": 0} and "which no player has" in report.text()


def test_a_claim_in_mid_trick_or_by_a_defender():
    started = edited(GOOD, "Left N: KH", "5. N: KH 3D\nLeft N:", " 3D 4D", " 4D")
    assert audit(f"{started}Claim: N").hands[0].books == BOSTON
    assert found(f"{started}Claim: E") == [("FALSE_CLAIM", "PLAY-5")]


@pytest.mark.parametrize(
    ("text", "unlisted", "good"),
    [
        (GOOD, "ESW", True),
        (GOOD, "NS", None),
        (BAD, "SW", False),
        (BAD, "ESW", None),
        (edited(GOOD, "N: KH", "N: 3D", "4S 3D", "4S KH"), "NSW", False),
    ],
)
def test_with_cards_missing_only_the_known_ones_settle_a_claim(text, unlisted, good):
    report = audit(without(text, *(f"Left {seat}" for seat in unlisted)) + "Claim: N")
    assert report.hands[0].claim.good is good
    assert (report.verdict == "irregular", report.hands[0].complete) == (good is False, good is True)
    assert good is not None or report.verdict == "unproved"


@pytest.mark.parametrize(
    ("line", "stop", "books"), [("Claim: N", Claimed, 13), ("North concedes", Conceded, 5)]
)
def test_a_hand_that_ends_early_is_drawn_as_a_log_has_it(line, stop, books):
    (hand,) = audit(f"Dealer: W\n{GOOD}{line}").hands
    assert [type(event) for event in hand.events[-3:]] == [stop, CardsShown, HandScored]
    assert hand.events[-1].books == hand.books and hand.books.ns == books


def test_a_claim_is_to_all_the_rest_and_ends_the_play():
    assert "Play stops at a claim" in refused(f"{WHOLE}Claim: N")[1]
    assert "Books:" in refused(f"{GOOD}Claim: N 5")[1]
    assert "Play stops at a claim" in refused(edited(GOOD, "4. N", "Claim: N\n4. N"))[1]


def test_a_count_is_wrong_only_if_no_legal_play_reaches_it():
    helped = audit(f"{BAD}Books: NS 13, EW 0")
    assert (helped.verdict, "Best play gives NS 12, EW 1" in helped.unchecked[0]) == ("unproved", True)
    assert found(without(GOOD, "Left E", "Left S") + "Books: NS 8, EW 5") == [("WRONG_BOOKS", "PLAY-5")]
    assert found(f"{GOOD}Books: NS 12, EW 1") == [("WRONG_BOOKS", "PLAY-5")]
    assert audit(f"{GOOD}Books: NS 13, EW 0").hands[0].books == BOSTON


def test_the_budget_bounds_a_file_of_many_claims():
    text = "Rules: target=1000\n" + "".join(f"Hand {at}\n{BAD}Claim: N\n" for at in range(1, 21))
    claims = [hand.claim.good for hand in audit(text, budget=100).hands]
    assert claims[0] is False and not audit(text, budget=100).hands[-1].complete


def check_a_stopped_hand(rules, rng):
    """What really happened is never called impossible, and hiding cards never changes what a claim is worth."""
    hand = PlayedHand(rules, rng)
    cut, seat = len(hand.plays) - rng.randrange(1, 17), rng.choice(SEATS)
    shown = rng.sample(SEATS, rng.randrange(5))
    whole, part = (hand.record(cut, left=left) for left in (SEATS, shown))
    for text in (whole, part):
        assert found(f"{text}Books: {hand.result.books}\nPoints: {hand.result.points}") == []
    sure, unsure = (audit(f"{text}Claim: {seat}", budget=3000).hands[0] for text in (whole, part))
    assert sure.claim.good is not None and unsure.claim.good in (None, sure.claim.good)
    assert unsure.books in (None, sure.books)


@pytest.mark.parametrize("preset", ["standard", "every-trick", "straight"])
def test_random_hands_that_stop(preset):
    for seed in range(8):
        check_a_stopped_hand(Rules.preset(preset), random.Random(seed))
