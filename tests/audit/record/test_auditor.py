"""What a record proves, what it leaves open, and the ruling on it."""

import pickle

import pytest

from referee.audit import audit
from referee.engine.events import Dealt, PlayStarted
from tests.audit.served import KEY
from tests.audit.written import RENEGE, STOPPED, WHOLE, answered, edited, found, refused, without

BOOKS = without(WHOLE, "Thursday", "North", "East", "South", "West", "Kitty", "Discards", "Books", "Points")
PLAY = without(BOOKS, "Rules", "Dealer", "Bids")
BIDS = "4 uptown, pass, pass, pass"
NOT_AS_BID = [("DECLARATION_NOT_ALLOWED", "CONTRACT-2")]


def test_the_text_gives_the_verdict_the_proof_and_both_results():
    assert audit(RENEGE, name="a.txt").text().splitlines()[:8] == [
        "a.txt: irregular",
        "  Hand 1, trick 6, line 8: North played KS to a diamond lead in trick 6, and the 4D in trick 7. "
        "So North reneged. [PLAY-3 MUST_FOLLOW_SUIT]",
        "  After the ruling, the contract is set, and the hand scores NS -4, EW 0.",
        "",
        "Rules: standard",
        "Hand 1: North, 4 uptown spades, made as played. Books NS 10, EW 3. Points NS 4, EW 0.",
        "  Ruling: 1 renege by NS, who give 3 books to EW. The contract is set. Books NS 7, EW 6. "
        "Points NS -4, EW 0. [RENEGE-3]",
        "Score: NS -4, EW 0. The game is not over.",
    ]


def test_a_title_or_name_cannot_drive_the_terminal():
    text = audit(f"\x1b[2J\u202eclub\n{RENEGE}", name="a\nb: clean").text()
    assert text.startswith("a\\nb: clean: irregular\n") and "\\x1b[2J\\u202eclub" in text


def test_a_stopped_hand_says_what_to_enter():
    report = audit(STOPPED)
    assert report.unchecked[-1].endswith('Enter "Left N:" with the 6 cards still held.')
    assert audit(f"{STOPPED}Left N: QS JS").verdict == "unproved"
    cleared = f"{STOPPED}Left N: QS JS 9H JH 7C 3C\nLeft W: QH QD 6D TC 6C 5C"
    assert audit(cleared).verdict == "clean"


def test_a_seat_is_cleared_once_the_suit_is_all_accounted_for():
    elsewhere = f"{STOPPED}Left E: QS JS TS KD QD JD\nLeft S: TD 9D 8D 7D 6D 5D\nDiscards: "
    assert audit(f"{elsewhere}4D").verdict == "clean"
    assert "if North held the 4D" in audit(elsewhere).unchecked[0]


def test_a_renege_is_proved_by_counting_when_the_bidder_cannot_have_buried_the_suit():
    text = "Contract: N 4 up spades\nNorth: 2S 2C 3C 4C 5C 6C 7C 2D 3D 4D 5D 6D\nKitty: 7D 8D 2H 3H 4H {}\n"
    text += "1. N: 2H AH KH QH\n2. E: AD KD QD 2S"
    (finding,) = audit(text.format("5H")).findings
    assert (finding.reason, finding.seat, finding.proof) == ("MUST_FOLLOW_SUIT", "N", None)
    assert audit(edited(text, "8D", "6H").format("5H")).verdict == "unproved"


@pytest.mark.parametrize(("dealt", "verdict"), [("4D 5D", "irregular"), ("4D 5H", "unproved")])
def test_one_unknown_card_accounts_for_only_one_dealt_card(dealt, verdict):
    text = f"Contract: N 4 up spades\nEast: {dealt}\n1. N: AS ? 3S 4S\n2. N: AD 2C 2D 3D"
    assert audit(text).verdict == verdict


def test_an_unknown_card_is_worked_out_where_only_one_fits():
    report = audit(edited(WHOLE, "5H KH 6H", "5H ? 6H", "6. E:", "6."))
    assert (report.verdict, report.notes) == ("clean", ("Hand 1: East's ? in trick 5 can only be the KH.",))


def test_an_unknown_card_is_never_guessed():
    text = edited(BOOKS, "8H QH 9H", "8H ? 9H")
    named, unnamed = audit(text), audit(edited(text, "11. W:", "11."))
    assert (named.verdict, named.hands[0].books) == ("unproved", {"NS": 10, "EW": 3})
    assert "West is taken to have won trick 10" in named.notes[0]
    assert (unnamed.verdict, unnamed.hands[0].complete, len(unnamed.hands[0].trick_winners)) == (
        "unproved",
        False,
        9,
    )
    assert "name the leader of trick 11" in unnamed.text()
    assert found(edited(text, "11. W: QD QS 7D 8D", "11. N: QS 7D 8D QD"))[0] == ("NOT_YOUR_TURN", "TURN-1")
    assert pickle.loads(pickle.dumps(named)) == named


def test_a_renege_is_still_found_beside_an_unknown_card():
    assert found(edited(RENEGE, "AH 2H 3H", "AH ? 3H")) == [("MUST_FOLLOW_SUIT", "PLAY-3")]


def test_a_lead_out_of_turn_carries_no_penalty():
    report = audit(edited(BOOKS, "2. N: LJ 5S 6S 7S", "2. E: 5S 6S 7S LJ"))
    (finding,) = report.findings
    assert (finding.reason, finding.trick, finding.seat) == ("NOT_YOUR_TURN", 2, "E")
    assert (report.hands[0].ruling, report.score) == (None, {"NS": 4, "EW": 0})


def test_who_leads_first():
    blind = f"Rules: blind-kitty\n{PLAY}"
    assert "the first lead" in audit(blind).unchecked[0]
    assert found(f"Dealer: N\n{blind}") == [("NOT_YOUR_TURN", "TURN-1")]
    assert 'Add "Dealer"' in refused(edited(blind, "1. N:", "1."))[1]
    assert found(f"Bids: {BIDS}\n" + edited(blind, "1. N:", "1.")) == []


@pytest.mark.parametrize(
    ("old", "new", "findings"),
    [
        (BIDS, "4 up, 3 down, pass, pass", [("BID_TOO_LOW", "BID-4")]),
        (BIDS, "4 down, pass, pass, pass", [("DECLARATION_NOT_ALLOWED", "CONTRACT-2")]),
        (BIDS, "4 up spades, pass, pass, pass", []),
        (BIDS, "4 spades, pass, pass, pass", []),
        (BIDS, "4 up hearts, pass, pass, pass", [("BID_NOT_ALLOWED", "BID-2"), *NOT_AS_BID]),
        (f"W\nBids: {BIDS}", "S\nBids: 3 up hearts, 4 up spades, pass, pass", [("BID_NOT_ALLOWED", "BID-2")]),
        (f"W\nBids: {BIDS}", "N\nBids: 4 up", []),
        (f"W\nBids: {BIDS}", "E\nBids: 3 up, 4, pass", []),
        (BIDS, "E pass, N 4 up, S pass, W pass", [("NOT_YOUR_TURN", "TURN-1")]),
        (BIDS, "3 up, 3 down, pass, pass, 4 up", [("WRONG_PHASE", "BID-1")]),
        (f"W\nBids: {BIDS}", "N\nBids: pass, pass, pass, pass", [("DEALER_MUST_BID", "BID-5")]),
        (f"W\nBids: {BIDS}", "S\nBids: 5 up, 4 up, pass, pass", [("BID_TOO_LOW", "BID-4")]),
        (f"W\nBids: {BIDS}", "N\nBids: S 3 up, N 4 up", []),
        (f"W\nBids: {BIDS}", "N\nBids: 3 up", []),
        (f"W\nBids: {BIDS}", "N\nBids: 4 down", [("BID_TOO_LOW", "BID-4")]),
        (f"standard\nDealer: W\nBids: {BIDS}", "min_bid=5", [("BID_TOO_LOW", "BID-3")]),
        ("uptown spades", "uptown spades aces low", [("DECLARATION_NOT_ALLOWED", "CONTRACT-3")]),
    ],
)
def test_the_auction_is_judged_and_play_goes_on(old, new, findings):
    text = edited(BOOKS, old, new)
    assert found(text) == findings
    assert audit(text).score == {"NS": 4, "EW": 0}


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        (("Bids: 4 uptown", "Bids: 5 uptown"), "does not fit the bids on line 9"),
        (("Bids: 4 uptown", "Bids: " + "4 " * 38), "four calls, not 41"),
        (("Dealer: W", "Dealer: N"), "the last is 4 uptown, by East"),
        (
            ("standard", "downtown_ace=bidder-chooses", "uptown spades", "low spades"),
            '"aces high" or "aces low"',
        ),
        (("North: BJ", "North: 8S"), "8S is in two places: in North's hand (line 4) and in East's hand"),
        (("North: BJ", "North: TS BJ"), "North has 13 cards"),
        (("AH 2H 3H 4H", "AH 3H 2H 4H"), "in South's hand (line 6) and played by East in trick 4"),
        (("12. N: JS", "12. N: TS"), "among the discards (line 11) and played by North in trick 12"),
        (
            ("Kitty: JS TS JH QC 7C 3C\n", "", "Discards: TS", "Discards:", "9C TC", "9C TS"),
            "13 cards in West's hand",
        ),
    ],
)
def test_a_record_that_cannot_be_true_accuses_nobody(changes, cause):
    assert cause in refused(edited(WHOLE, *changes))[1]


def test_a_short_auction_may_end_before_the_bid_that_won():
    assert found("Dealer: W\nBids: 4 up\nContract: S 4 up no trump") == []


def test_a_lone_d_is_not_taken_for_downtown_against_the_bid():
    text = (
        "Rules: every-trick\nDealer: W\nBids: 4 up diamonds, pass, pass, pass\nContract: 4D\n1. AS 2S 3S 4S"
    )
    assert "downtown or diamonds" in refused(text)[1]


def test_a_record_may_stop_before_the_bidder_has_chosen_the_aces():
    text = (
        "Rules: every-trick, downtown_ace=bidder-chooses\nBids: E 6 downtown spades, S pass, W pass, N pass"
    )
    report = audit(text)
    assert (report.verdict, report.hands[0].contract) == ("clean", None)
    assert audit(edited(text, "downtown spades", "uptown spades")).hands[0].contract.bidder == "E"


def test_a_card_seen_twice_names_both_places_and_the_cards_never_seen():
    assert refused(edited(RENEGE, "KC 6C", "KC 5C"))[1] == (
        "Line 11: 5C is in two places: in trick 8 (line 10) and in trick 9. "
        "One card may be a slip for one that is never seen: TS JH JD TD QC JC 6C."
    )


def test_a_joker_played_where_jokers_are_set_aside():
    assert found("Rules: every-trick\nContract: N 4 up NT\n1. BJ 2S 3S 4S") == [("CARD_NOT_HELD", "JOKER-5")]


@pytest.mark.parametrize(
    ("claim", "wrong"),
    [
        ("Books: NS 10, EW 3\nPoints: NS 4, EW 0", []),
        ("Books: NS 7, EW 6\nPoints: NS -4, EW 0", []),
        ("Books: NS 8, EW 5\nPoints: NS -4, EW 1", ["WRONG_BOOKS", "WRONG_POINTS"]),
        ("Books: EW 4", ["WRONG_BOOKS"]),
    ],
)
def test_a_claim_must_fit_the_hand_as_played_or_as_ruled(claim, wrong):
    assert [reason for reason, _ in found(RENEGE + claim)[1:]] == wrong


def test_a_claim_on_a_stopped_hand_is_wrong_only_if_it_cannot_come_true():
    assert found(f"{STOPPED}Books: NS 10, EW 3\nPoints: NS 4") == []
    assert found(f"{STOPPED}Books: NS 4, EW 9") == [("WRONG_BOOKS", "PLAY-5")]


def test_rules_score_and_dealer_carry_on():
    text = f"Rules: all_pass=redeal, target=9\nScore: NS 1, EW 2\nHand 1\nDealer: W\n{PLAY}"
    text += f"Hand 2\nBids: all pass\nHand 3\nScore: NS 5, EW 2\n{PLAY}"
    report = audit(text)
    assert (report.verdict, report.score, report.winner) == ("clean", {"NS": 9, "EW": 2}, "NS")
    assert [(hand.dealer, hand.thrown_in) for hand in report.hands] == [
        ("W", False),
        ("N", True),
        ("E", False),
    ]
    assert found(edited(text, "NS 5", "NS 6")) == [("WRONG_POINTS", "SCORE-1")]
    assert found(edited(text, "Hand 3", "Hand 3\nDealer: S")) == [("NOT_YOUR_TURN", "DEAL-2")]
    assert found(f"{text}Hand 4\n{PLAY}") == [("WRONG_PHASE", "END-6")]


@pytest.mark.parametrize("score", ["NS 4, EW 0", "NS -4, EW 0"])
def test_a_table_that_missed_a_renege_is_not_faulted_for_its_score(score):
    report = audit(f"{RENEGE}Hand 2\nScore: {score}\n{PLAY}")
    assert (len(report.findings), report.score, report.winner) == (1, {"NS": 0, "EW": 0}, None)


def test_a_table_may_have_applied_one_ruling_and_missed_another():
    text = f"{RENEGE}Hand 2\n{RENEGE}Hand 3\nScore: NS 0, EW 0\n{PLAY}"
    assert [each.hand for each in audit(text, options={"target": 20}).findings] == [1, 2]


@pytest.mark.parametrize("more", ["", f"Hand 2\n{PLAY}"], ids=["last", "between"])
def test_a_score_below_the_tricks_may_include_them(more):
    text = f"{PLAY}Score: NS 4, EW 0\n{more}"
    scores = [
        answered(text, f"Score below: {each}").hands[0].score["NS"]
        for each in ("totals", "points", "before the hand")
    ]
    assert scores == [4, 4, 8]
    assert found(text.replace("NS 4", "NS 5"), answers=["Score below: points"]) == [
        ("WRONG_POINTS", "SCORE-1")
    ]


def test_a_record_that_starts_in_mid_game_does_not_start_from_nothing():
    report = audit(f"Hand 3\n{PLAY}Hand 4\nScore: NS 5, EW 2\n{PLAY}")
    assert (report.verdict, report.score, report.winner) == ("clean", {"NS": 9, "EW": 2}, "NS")
    report = audit(f"Hand 3\n{PLAY}Hand 4\n{PLAY}Hand 5\n{PLAY}")
    assert (report.verdict, report.winner) == ("clean", None)
    assert report.unchecked[0].startswith("Hand 3: an earlier hand's points are unknown")
    assert audit(f"Hand 3\nScore: NS 3, EW 0\n{PLAY}").winner == "NS"


def test_totals_that_lack_a_hand_end_no_game():
    gap = f"Score: NS 5, EW 0\n{STOPPED}Hand 2\n"
    assert audit(gap + PLAY).winner is None
    assert audit(f"{gap}Score: NS 3, EW 0\n{PLAY}").winner == "NS"


def test_the_game_penalty_and_a_renege_by_both_teams():
    lost = audit(f"{RENEGE}Hand 2\n{PLAY}", options={"renege": "game"})
    assert (len(lost.findings), lost.winner, lost.ending, lost.score) == (
        1,
        "EW",
        "renege",
        {"NS": 0, "EW": 0},
    )
    both = audit(edited(RENEGE, "2H 3H 4H", "2H 3H TC", "9C TC", "9C 4H"))
    assert (both.hands[0].ruling.penalty, both.score) == ("thrown-in", {"NS": 0, "EW": 0})
    assert [(each.trick, each.seat) for each in both.findings] == [(4, "W"), (6, "N")]


def test_a_hand_is_drawn_from_its_deal_or_else_from_its_books():
    whole, books = audit(WHOLE).hands[0], audit(RENEGE).hands[0]
    assert isinstance(whole.events[0], Dealt) and whole.states()[-1].sheet.score == {"NS": 4, "EW": 0}
    assert books.events[0] == PlayStarted("N")
    assert str(books.before.holdings["N"]) == "BJ LJ AS KS QS JS AH 9H 5H 4D 7C 3C"


def test_a_key_says_nothing_of_a_record():
    assert "no seal" in audit(WHOLE, public_key=KEY).unchecked[0]


def test_a_penalty_that_moves_no_book():
    text = audit("Hand Bidder Bid Books\n1 N 4 13\nRenege: EW").text()
    assert "1 renege by EW, who have no book to give." in text
