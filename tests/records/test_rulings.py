"""A director's word, a table's count after a renege, and reports in the table's own words."""

import pytest

from referee.audit import audit
from tests.audit.written import EXPORT, RENEGE, WHOLE, edited

TWO_BOOKS = "Contract: N 4 uptown spades\n4. N: AH 5S 2H 3H\n9. W: 5H 6H KH 4H\n"
NAMED = "Players: Ann, Bo, Cy, Di\n"


@pytest.mark.parametrize(
    ("ruling", "penalty", "score", "winner"),
    [
        ("none", "none", 4, None),
        ("no penalty", "none", 4, None),
        ("0 books", "none", 4, None),
        ("1 book", "books", -4, None),
        ("two books to EW", "books", -4, None),
        ("2 books against North", "books", -4, None),
        ("2 books against East", "books", 6, None),
        ("thrown in", "thrown-in", 0, None),
        ("the hand is thrown in", "thrown-in", 0, None),
        ("game", "game", 0, "EW"),
        ("North loses the game", "game", 0, "EW"),
    ],
)
def test_a_ruling_replaces_the_rule_books_penalty(ruling, penalty, score, winner):
    report = audit(f"{RENEGE}Ruling: {ruling}")
    assert (report.verdict, report.score["NS"], report.winner) == ("irregular", score, winner)
    assert report.to_json()["hands"][0]["ruling"].items() >= {"penalty": penalty, "director": True}.items()
    assert "Ruling: by the director's word" in report.text()


def test_the_rule_books_penalty_is_no_directors():
    assert "director" not in audit(RENEGE).to_json()["hands"][0]["ruling"]


@pytest.mark.parametrize("line", ["Ruling: she let it go", "Ruling: replay the hand", "Penalty: 2 books"])
def test_a_ruling_in_other_words_is_asked_about(line):
    assert audit(RENEGE + line).questions[0].answers[0].line == "Ruling: none (hand 1)"
    assert audit(f"{RENEGE}We need a ruling").score == audit(RENEGE).score


def test_a_ruling_needs_its_team_where_no_renege_is_shown():
    report = audit(f"{WHOLE}Ruling: 3 books")
    assert (report.verdict, report.score) == ("unproved", {"NS": 4, "EW": 0})
    assert audit(f"{WHOLE}Ruling: 3 books against North").score == {"NS": -4, "EW": 0}
    assert audit(f"{WHOLE}Ruling: thrown in").score == {"NS": 0, "EW": 0}


def test_a_ruling_may_stand_below_an_export():
    assert audit(f"{EXPORT}\nRuling: thrown in").hands[0].ruling.penalty == "thrown-in"


@pytest.mark.parametrize(("more", "books", "points"), [("", 11, 5), ("Ruling: 1 book", 9, -4)])
def test_two_books_and_the_tables_count_give_the_score_after_the_penalty(more, books, points):
    report = audit(f"{TWO_BOOKS}Books: NS 8, EW 5\n{more}")
    (hand,) = report.hands
    assert (hand.books["NS"], hand.ruling.books["NS"], report.score) == (8, books, {"NS": points, "EW": 0})
    assert report.summary.endswith(f"the hand scores NS {points}, EW 0.")


@pytest.mark.parametrize("count", ["NS 1, EW 2", "NS 13, EW 0", "NS 5, EW 3"])
def test_a_count_that_cannot_be_the_whole_hands_scores_nothing(count):
    assert not audit(f"{TWO_BOOKS}Books: {count}").hands[0].complete


def test_solving_says_under_the_verdict_what_the_renege_cost():
    assert audit(RENEGE, solve=True).text().splitlines()[3].endswith("in trick 6 cost nobody a book.")
    assert "cannot be told" in audit(TWO_BOOKS, solve=True).text().splitlines()[2]
    cut = edited(WHOLE, "5H KH 6H 7H", "5H KH 6H 7H").partition("6. E")[0] + "6. E: AD 2D 3D KS"
    assert "cost" in audit(cut, solve=True).summary


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (f"{NAMED}{RENEGE}Points: us 3", "Ann & Cy -4, Bo & Di 0"),
        (f"{NAMED}{TWO_BOOKS}", "1 renege by Bo & Di"),
        ("Hand,Bidder,Bid,Books,We,They\n1,We,4,13,6,0", "Us 7, Them 0"),
        ("Hand,Bidder,Bid,Books,Jets,Owls\n1,Owls,4,13,0,7\nWinner: Jets", "but Owls won, at Jets 0, Owls 7"),
    ],
)
def test_a_report_uses_the_tables_own_words(text, words):
    shown = audit(text).text()
    assert words in shown and "NS" not in shown and "EW" not in shown


def test_a_complete_hands_verdict_gives_its_score():
    assert audit(WHOLE).summary == "No rule was broken. The contract is made, and the hand scores NS 4, EW 0."
