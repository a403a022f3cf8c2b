"""Made or set, and who won the hand, on a line or in a score sheet's column."""

import pytest

from referee.audit import audit
from tests.audit.written import RENEGE, WHOLE, found, refused

START = "Contract: N 4 uptown spades\n1. N: BJ 2S 3S 4S\n"


def sheet(heading, made, was_set, gap=","):
    """We make the first hand, and they are set in the second."""
    rows = f"Hand,Bidder,Bid,Books,{heading},Us,Them\n1,Us,4,10,{made},4,0\n2,Them,5,10,{was_set},0,-5\n"
    return rows.replace(",", gap)


@pytest.mark.parametrize("gap", [",", "\t", "   "])
@pytest.mark.parametrize(
    ("heading", "made", "was_set"),
    [
        ("Result", "made", "Set"),
        ("Made/Set", "MADE", "SET"),
        ("Made", "yes", "no"),
        ("Made?", "Y", "N"),
        ("Set?", "no", "yes"),
        ("Notes", "made", "set"),
    ],
)
def test_a_column_that_says_made_or_set_is_checked(heading, made, was_set, gap):
    report = audit(sheet(heading, made, was_set, gap))
    assert (report.verdict, report.unread) == ("clean", ())
    assert found(sheet(heading, made, made, gap)) == [("WRONG_OUTCOME", "SCORE-2")]
    (finding,) = audit(sheet(heading, was_set, made, gap)).findings
    assert (finding.rule, finding.hand, "also at hand 2" in finding.message) == ("SCORE-1", 1, True)


@pytest.mark.parametrize("heading", ["Winner", "Won by", "Won", "Result"])
def test_a_column_of_winners_is_checked(heading):
    report = audit(sheet(heading, "Us", "North"))
    assert (report.verdict, report.unread) == ("clean", ())
    # The column may mean who won the bid, so nobody is accused.
    assert audit(sheet(heading, "Us", "Them")).verdict == "unproved"


def test_only_the_last_rows_winner_may_be_the_games():
    rows = "Hand,Bidder,Bid,Books,Owls,Hawks,Winner\n1,Owls,3,13,7,0,{}\n2,Hawks,3,9,0,3,{}\n"
    verdicts = [
        audit("Rules: target=21\n" + rows.format(*cells)).verdict
        for cells in (("Owls", "Hawks"), ("", "Owls"), ("Hawks", "Hawks"))
    ]
    assert verdicts == ["clean", "clean", "unproved"]
    assert audit(sheet("Winner", "Us", "Us") + "3,Us,3,9,Us,3,0").verdict == "clean"
    assert audit(sheet("Winner", "Them", "Us") + "3,Them,7,13,Them,0,7").verdict == "unproved"


def test_a_result_in_other_words_is_quoted():
    report = audit(sheet("Result", "W", "lost"))
    assert report.verdict == "clean"
    assert [each.value for each in report.unread] == ["W in the column Result", "lost in the column Result"]


def test_a_result_among_single_spaces():
    assert found(sheet("Result", "made", "made", " ")) == [("WRONG_OUTCOME", "SCORE-2")]


def test_set_in_place_of_the_books_scores_the_hand():
    report = audit("Hand,Bidder,Bid,Books,Us,Them\n1,Us,4,set,-4,0")
    assert (report.verdict, report.score, report.hands[0].made) == ("clean", {"NS": -4, "EW": 0}, False)


def test_a_result_is_given_once():
    assert "given already" in refused(f"{sheet('Result', 'made', 'set')}Result: made")[1]
    assert "both made and set" in refused(sheet("Result", "made", "set").replace(",-5", ",-5,made"))[1]


@pytest.mark.parametrize(
    ("made", "was_set"), [("Result: made", "Result: set"), ("Outcome,Made it", "Made: no")]
)
def test_a_line_that_says_made_or_set_is_checked(made, was_set):
    assert audit(WHOLE + made).verdict == "clean" and audit(WHOLE + made).unread == audit(WHOLE).unread
    assert found(WHOLE + was_set) == [("WRONG_OUTCOME", "SCORE-1")]
    assert found(f"Bid: N 4\nBooks: 9\n{made}") == [("WRONG_OUTCOME", "SCORE-2")]
    assert audit(START + made).verdict == audit(START + was_set).verdict == "unproved"
    # Made as played, and set by the ruling.
    assert found(RENEGE + made) == found(RENEGE + was_set) == found(RENEGE)


def test_wrong_points_for_a_set_cite_the_rule_for_a_set():
    assert found(f"{START}Concede: N\nPoints: NS 4") == [("WRONG_POINTS", "SCORE-2")]
    assert found(f"{START}Concede: E\nPoints: NS 4") == [("WRONG_POINTS", "SCORE-1")]
