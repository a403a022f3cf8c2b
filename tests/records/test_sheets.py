"""Score sheets, and hands that give a result and no play."""

import pytest

from referee.audit import audit
from tests.audit.written import STOPPED, answered, edited, found, refused

POINTS = "Hand,Bidder,Bid,Books,NS,EW\n1,N,4,11,5,0\n2,W,3 no,8,0,-6\n3,E,4 low,10,0,4\n4,S,5,10,-5,0\n"
TOTALS = "Hand,Bidder,Bid,Books,NS,EW\n1,N,4,11,5,0\n2,W,3 no,8,5,-6\n3,E,4 low,10,5,-2\n4,S,5,10,0,-2\n"
SCORE = {"NS": 0, "EW": -2}


def sheet(text):
    return audit(f"Rules: classic\n{text}")


def named(text):
    return edited(text, ",N,", ",Ann,", ",W,", ",Di,", ",E,", ",Bo,", ",S,", ",Cy,")


@pytest.mark.parametrize("text", [POINTS, TOTALS], ids=["points", "totals"])
@pytest.mark.parametrize(
    "save",
    [
        lambda text: text,
        lambda text: text.replace(",", ";").replace("3 no", "3N"),
        lambda text: text.replace(",", "\t"),
        lambda text: text.replace(",", " "),
        lambda text: text.replace(",", "   ").replace("Hand", "#"),
        lambda text: "".join(
            "".join(f"{cell:9}" for cell in row.split(",")) + "\n"
            for row in text.replace(",0\n", "\n").splitlines()
        ),
        lambda text: "Porch league,,,,,\n,,,,,\n" + text.replace("\n", ",,\n,,,,,\n") + "5,,,,,\n6\n",
        lambda text: text.replace("-6", "(6)").replace("-5", "−5").replace(",5,0", ",+5,-"),
        lambda text: "".join(row.partition(",")[2] for row in text.splitlines(True)),
        lambda text: edited(text, "NS,EW", "We,They", ",N,", ",us,", ",W,", ",Them,"),
        lambda text: edited(text, "Bidder,Bid,Books", "Who bid,Contract,Books won"),
        lambda text: "Players: Ann, Bo, Cy, Di\n" + named(text),
        lambda text: "Us: Ann & Cy\nThem: Bo & Di\n" + named(text),
        lambda text: edited(named(text), "NS,EW", "Ann & Cy,Bo/Di"),
        lambda text: edited(
            text, "NS,EW", "Owls,Hawks", ",N,", ",Owls,", ",W,", ",Hawks,", ",E,", ",Hawks,", ",S,", ",Owls,"
        ),
        lambda text: edited(text, "Bidder,", "", "N,4", "N 4", "W,3", "W 3", "E,4", "E 4", "S,5", "S 5"),
        lambda text: edited(text, "EW\n", "EW,Notes\n", "-6\n", "-6,2 bad leads\n"),
        lambda text: text + "Total,,,,0,-2",
        lambda text: text + "Final score: NS 0, EW -2",
        lambda text: text + "Score: us 0, them -2\nKept by Ann on 12/25",
    ],
)
def test_however_a_sheet_is_kept(save, text):
    report = sheet(save(text))
    assert (report.verdict, report.score) == ("clean", SCORE), report.text()
    assert [(hand.bid.team, hand.made) for hand in report.hands] == [
        ("NS", True),
        ("EW", False),
        ("EW", True),
        ("NS", False),
    ]
    assert "no play was judged" in report.summary


@pytest.mark.parametrize(
    "text",
    [
        "Hand,Bidder,Bid,Books,Us,Them,Us total,Them total\n1,Us,4,10,4,0,4,0\n2,Them,3 no,9,0,6,4,6",
        "Date,Bidder,Bid,NT?,Books,Us,Total,Them,Total\n12/25,Us,4,no,10,4,4,0,0\n12/25,Them,3,yes,9,0,4,6,6",
        "Bidder Bid Books Score\nUs 4 10 4\nThem 3 no 9 6",
    ],
)
def test_other_columns_are_checked_too(text):
    assert (sheet(text).verdict, sheet(text).score) == ("clean", {"NS": 4, "EW": 6})
    assert [each.hand for each in sheet(text[:-1] + "5").findings] == [2]


def test_a_sheet_kept_by_other_rules_is_told_which():
    assert answered(POINTS, "Rules: no_trump_multiplier=2").verdict == "clean"
    assert answered(POINTS, "Rules: no_trump_multiplier=1").findings[0].hand == 2
    note = 'With the line "Rules: no_trump_multiplier=2" every row is right.'
    assert audit(f"Rules: standard\n{POINTS}").notes[-1] == note


def test_a_sheet_may_give_each_teams_books_points_and_total():
    text = (
        "Bidder,Bid,Trump,NS books,EW books,NS points,NS total,EW points,EW total\nN,4,hearts,11,2,5,5,0,0\n"
    )
    text += "W,3,none,5,8,0,5,-6,-6"
    assert sheet(text).verdict == "clean"
    assert [each.reason for each in sheet(edited(text, "5,8", "4,8")).findings] == ["WRONG_BOOKS"]


@pytest.mark.parametrize(
    ("text", "hand", "others"),
    [
        (edited(POINTS, "-6", "-3"), 2, ""),
        (edited(POINTS, "-6", "-3") + "Total,,,,0,1", 2, ""),
        (edited(POINTS, "-6", "-3", "-5", "5"), 2, "hand 4"),
        (edited(TOTALS, "-6", "-3", "-2", "1", "-2", "1"), 2, ""),
        (edited(TOTALS, "5,-2", "5,2"), 3, ""),
        (edited(TOTALS, "0,-2", "1,-2"), 4, ""),
        (POINTS + "Total,,,,0,2", 4, ""),
    ],
)
def test_the_first_wrong_row_is_named_with_the_right_score(text, hand, others):
    report = sheet(text)
    (finding,) = report.findings
    assert (finding.reason, finding.hand, report.score) == ("WRONG_POINTS", hand, SCORE)
    assert "NS 0, EW -2." in finding.message
    assert finding.message.partition("look also at ")[2].partition(".")[0] == others


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (named(POINTS), "Players:"),
        (edited(POINTS, ",11,", ",eleven,"), "'eleven'"),
        (edited(POINTS, "2,W", "#REF!,W"), "'#REF!'"),
        (edited(POINTS, "N,4", "N,10"), "from 1 to 7"),
        (edited(POINTS, "1,N,4", "1,,4"), "who bid"),
        (edited(POINTS, "3,E", "1,E"), "cannot follow hand 2"),
        (edited(TOTALS, "10,5,-2", "10,0,4", "4,S,5,10,0,-2", ""), "points or running totals"),
        (edited(POINTS, "8,0,-6", "8,-6").replace(",", " "), "is not a number"),
    ],
)
def test_a_sheet_that_cannot_be_told_accuses_nobody(text, cause):
    assert cause in refused(f"Rules: classic\n{text}")[1]


def test_a_hand_may_follow_the_rows_on_lines_of_its_own():
    assert sheet(f"{TOTALS}Hand 5\nBid: N 3\nBooks: 9").score == {"NS": 3, "EW": -2}
    assert found(f"Rules: classic\n{TOTALS}Hand 5\nBid: N 3\nBooks: 9") == []


def test_a_row_without_its_books_is_not_scored():
    report = sheet(f"{POINTS}5,Us,4,,,")
    assert (report.verdict, report.score, report.hands[-1].complete) == ("unproved", SCORE, False)


def test_a_hand_that_all_passed_scores_nothing():
    report = audit("Rules: all_pass=redeal\nHand Bidder Bid Books NS EW\n1 all passed\n2 N 4 10 4 0")
    assert (report.verdict, report.hands[0].thrown_in, report.score) == ("clean", True, {"NS": 4, "EW": 0})


@pytest.mark.parametrize(
    ("lines", "verdict", "reasons"),
    [
        ("Books: NS 10, EW 3\nPoints: NS 4, EW 0", "clean", []),
        ("Books: 10\nTotal: us 4, them 0", "clean", []),
        ("They took 3 books\nPoints: NS 4", "clean", []),
        ("Books: NS 9, EW 4\nPoints: NS 4, EW 0", "irregular", ["WRONG_POINTS"]),
        ("Books: NS 9, EW 3", "irregular", ["WRONG_BOOKS"]),
        ("Books: NS 14", "irregular", ["WRONG_BOOKS"]),
        ("Points: NS 4, EW 0", "unproved", []),
        ("Points: NS 3, EW 0", "irregular", ["WRONG_POINTS"]),
    ],
)
@pytest.mark.parametrize("bid", ["Contract: N 4 uptown spades", "Bid: N 4", "Us: 4 low"])
def test_with_no_play_the_books_are_taken_as_written(bid, lines, verdict, reasons):
    report = audit(f"{bid}\n{lines}")
    assert (report.verdict, [each.reason for each in report.findings]) == (verdict, reasons)


def test_a_score_below_the_books_may_include_them():
    assert answered("Bid: N 4\nBooks: NS 10\nScore: NS 4, EW 0", "Score below: totals").verdict == "clean"


def test_a_count_that_the_cards_do_not_settle_is_unproved():
    start = "Contract: N 4 uptown spades\n1. N: BJ 2S 3S 4S\n"
    assert audit(start).verdict == audit(f"{start}Books: NS 2, EW 0").verdict == "clean"
    assert audit(f"{start}Books: NS 10, EW 3").verdict == audit(f"{start}Points: NS 4").verdict == "unproved"
    assert found(f"{start}Books: NS 9, EW 4\nPoints: NS 4") == [("WRONG_POINTS", "SCORE-2")]
    assert "kitty counts as a book" in audit(f"{STOPPED}Books: NS 5, EW 8").summary


@pytest.mark.parametrize(
    "text",
    [
        "Jets,Sharks,Books,Bid,Bidder,Hand\n0,4,10,4,Sharks,1",
        "Date,Jets,Sharks,Bidder,Bid,Books,Table\n5/1,0,4,Sharks,4,10,2",
        "Bidder,Bid,Books,Jets,Sharks,Winner\nSharks,4,10,0,4,Sharks",
        "Date,Table,Bidder,Bid,Books\n5/1,Table 2,Them,4,10",
    ],
)
def test_the_teams_own_columns_may_stand_anywhere(text):
    assert (sheet(text).verdict, sheet(text).score) == ("clean", {"NS": 0, "EW": 4})


def test_a_misspelt_team_is_named_beside_the_right_ones():
    message = refused("Bidder,Bid,Books,Jets,Sharks\nShraks,4,10,0,4")[1]
    assert "'Shraks'" in message and "Jets or Sharks" in message


def test_a_column_for_reneges_counts_as_a_note():
    rows = "Bidder,Bid,Books,Us,Them,Renege\nUs,4,10,-4,0,"
    assert answered(f"{rows}yes", "Renege: Us (hand 1)").verdict == "clean"
    assert found(rows) == found(f"{rows}no") == [("WRONG_POINTS", "SCORE-1")]


@pytest.mark.parametrize(
    ("lines", "books"),
    [("E", 7), ("E\nRenege: E", 7), ("East twice", 10), ("EW, 3 times", 13), ("E two times (hand 1)", 10)],
)
def test_a_renege_may_say_how_many_times(lines, books):
    [hand] = sheet(f"Count: all books\nHand,Bidder,Bid,Books\n1,N,4,4\nRenege: {lines}").hands
    assert hand.ruling.books.ns == books


@pytest.mark.parametrize("times", [0, 11])
def test_an_impossible_number_of_reneges_is_asked_about(times):
    assert sheet(f"Hand,Bidder,Bid,Books\n1,N,4,10\nRenege: E, {times} times").questions


def test_hands_after_the_end_are_marked_even_if_only_a_ruling_ended_the_game():
    report = sheet("Hand,Bidder,Bid,Books\n1,N,4,10\nRenege: E\n2,N,4,10\n3,E,4,10")
    assert [hand.late for hand in report.hands] == [False, True, True]
