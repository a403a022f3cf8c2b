"""Records with tricks that nobody recalls."""

import pickle

from referee.audit import audit
from referee.engine.events import CardPlayed
from referee.replay.steps import OPEN, replays
from referee.replay.terminal import table_lines
from tests.audit.written import RENEGE, edited, found
from tests.replay.replayed import TWO_BOOKS

FAULT = [("MUST_FOLLOW_SUIT", "PLAY-3")]


def test_judging_resumes_at_the_next_trick_that_names_its_leader():
    report = audit(TWO_BOOKS)
    (finding,), (hand,) = report.findings, report.hands
    assert (finding.trick, finding.seat, finding.card, finding.proof.card) == (3, "E", "5S", "KH")
    assert (hand.trick_winners, hand.books, hand.ruling.offenders, hand.ruling.books) == (
        (),
        None,
        "EW",
        None,
    )
    assert report.proved == (
        "Following suit: 7 of 16 cards played are legal, 1 is not, and 8 cannot be checked.",
    )
    assert report.unchecked == (
        "Hand 1: No card of tricks 1 and 2 is known. Enter any that are recalled.",
        "Hand 1: Nothing tells who won trick 1. Enter the missing cards, or name the leader of trick 2.",
    )
    assert "Not scored; tricks went to ? N E E." in report.text()
    assert pickle.loads(pickle.dumps(report)) == report


def test_the_first_leader_may_be_forgotten_too():
    assert found(f"Rules: blind-kitty\n{TWO_BOOKS}") == FAULT


def test_a_lead_out_of_turn_is_found_after_the_gap():
    text = edited(TWO_BOOKS, "AH 5S", "AH 7H", "E: KH", "S: KH")
    assert [(each.reason, each.trick, each.seat) for each in audit(text).findings] == [
        ("NOT_YOUR_TURN", 4, "S")
    ]


def test_a_whole_hand_with_an_unknown_winner_is_not_scored():
    text = edited(RENEGE, "LJ 5S 6S 7S", "? ? ? ?", "3. N: AS 8S 9S 2C", "3. ? ? ? ?")
    report = audit(f"{text}Books: NS 8, EW 5\nPoints: NS 2, EW 0")
    assert [(each.trick, each.seat) for each in report.findings] == [(6, "N")]
    assert (report.hands[0].complete, report.hands[0].trick_winners) == (False, ("N",))
    assert report.score == {"NS": 0, "EW": 0}


def test_a_card_in_a_trick_with_no_leader_proves_nothing():
    report = audit("Contract: N 4 up spades\n1. N: AH 5S 2H 3H\n2. E: ? ? ? ?\n3. KH 4H 5H 6H")
    assert report.verdict == "unproved"
    assert "Hand 1: Nothing tells who led trick 3, so the cards there are not judged." in report.unchecked


def test_no_card_cleared_is_not_listed_as_proved():
    assert audit("Contract: N 4 up spades\n1. ? ? ? ?").proved == ()


def test_every_unknown_card_of_a_trick_is_named():
    assert audit("Contract: N 4 up spades\n1. N: ? ? BJ ?").unchecked == (
        "Hand 1: North's, East's and West's cards in trick 1 are unknown. Enter each in place of its ?.",
    )


def test_the_table_is_drawn_past_the_gap_and_invents_no_leader_winner_or_books():
    report = audit(TWO_BOOKS)
    [replayed] = replays(report)
    assert replayed.hand.events[replayed.step_of(report.findings[0])] == CardPlayed("E", "5S")
    assert [state.turn for _, state in replayed.moments(OPEN)[5:11]] == [None] * 5 + ["N"]
    lines = list(table_lines(replayed, len(replayed.seqs) - 1, None, report.findings))
    assert lines[lines.index("Trick  Events       Cards") + 1 :][:6] == [
        "    1  2-6          N=?   E=?   S=?   W=?   winner unknown",
        "    2  7-11         N=?   E=?   S=?   W=?   won by North  (leader unknown)",
        "    3  12-16        N=AH  E=5S  S=2H  W=3H  won by East",
        "    4  17-21        E=KH  S=4H  W=5H  N=6H  won by East",
        "",
        "Score     NS 0, EW 0",
    ]
