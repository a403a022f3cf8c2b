"""What could give a sheet the wrong winner is read rightly, asked about or refused."""

import pytest

from referee.audit import audit
from tests.audit.written import answered, offered, refused
from tests.records.test_evenings import games, scored

SHEET = "Hand,Bidder,Bid,Books,Sharks,Jets\n1,Sharks,4,10,4,0\n2,Jets,3,9,0,3\n"
PLAYERS = "Players: Ann, Bo, Cy, Di\n"


@pytest.mark.parametrize(
    ("text", "answer", "score"),
    [
        ("Hand,Bidder,Bid,Made\n1,Us,4,5\n2,Them,4,8", "Count: over six", (5, -4)),
        ("1. Them bid 3, took 9\n2. Us bid 4, made 5", "Count: over six", (5, 3)),
        (f"{SHEET}Ended: time\nForfeit", "Forfeit: Sharks", (4, 3)),
        ("1. Us bid 4, made 5\n2. Them bid 4, took 8", "Count: over six", (5, -4)),
        ("Sharks 7, Jets 6\nPenalty: Sharks 2", "Totals: before the penalty", (5, 6)),
        ("Sharks 7, Jets 6\nPenalty: Sharks 2", "Totals: after the penalty", (7, 6)),
        (f"{SHEET},penalty,,,2,\nColumns: points", "Penalty rows: taken off", (2, 3)),
        (f"{SHEET},penalty,,,2,\nColumns: points", "Penalty rows: added", (6, 3)),
        (f"{SHEET}Penalty: Jets 1\nSharks docked 3 for talking", "Penalty: Sharks 3 (hand 2)", (1, 2)),
        (f"{SHEET}Sharks lose 2 points for table talk", "Penalty: Sharks 2 (hand 2)", (2, 3)),
        ("Team A,Team B,Score A,Score B,Status\nOwls,Foxes,3,1,Owls forfeited", "Forfeit: Owls", (3, 1)),
        (f"{SHEET}Sharks disqualified for cheating", "Forfeit: Sharks", (4, 3)),
        (f"{SHEET}Hand 1 was thrown out", "Ruling: thrown in (hand 1)", (0, 3)),
        ("Hand,Bidder,Bid,Books,Notes\n1,Us,4,10,void\n2,Them,3,9,", "Ruling: thrown in (hand 1)", (0, 3)),
        *(
            (
                f"Rules: classic\nHand,Bidder,Bid,Books,{heading}\n1,Us,3,9,{cell}",
                "Trump: no trump (hand 1)",
                (6, 0),
            )
            for heading, cell in [
                ("Notes", "no"),
                ("Notes", "notrump"),
                ("Notes", "no trumps"),
                ("No", "x"),
                ("x2", "x"),
            ]
        ),
        (
            "Players: Ann, Cy, Bo, Di\nHand,Bidder,Bid,Books,Us,Them\n1,Ann,3,9,3,0\n2,Bo,4,10,0,4\n3,Cy,3,9,3,0",
            "Clockwise: Ann, Bo, Cy, Di",
            (6, 4),
        ),
    ],
)
def test_asked(text, answer, score):
    report = answered(text, answer)
    assert not report.findings, report.text()
    assert (report.score["NS"], report.score["EW"]) == score


def test_a_remark_on_a_penalty_is_asked_about_beside_a_result_alone():
    text = "Sharks 7, Jets 6\nSharks docked 2 for talking"
    assert "Penalty: Sharks 2" in offered(text)
    assert scored(text, answers=["Penalty: Sharks 2", "Totals: before the penalty"]) == (5, 6, "EW")


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ("Hand,Bidder,Bid,Books\n1,Us,4,10\n2,Them,4,7", (4, -4, None)),
        ("Rules: classic\nHand,Bidder,Bid,Type,Books\n1,Us,3,N,9\n2,Them,4,U,10", (6, 4, None)),
        ("Hand,Bidder,Bid,Us,Them\n1,Us,4,10,3\n2,Them,3,4,9\nEnded: time", (4, 3, "NS")),
        (f"{SHEET}Forfeit:\nPenalty:\nBye: none\nForfeit: none\nWinner:\nEnded: time", (4, 3, "NS")),
        (f"{SHEET}Forfeit: Sharks\nForfeit: Jets", (4, 3, None)),
        ("Rules: straight\nHand,Bidder,Bid,Result\n1,Us,3 uptown,-5\n2,Them,2 downtown,-4", (0, 1, None)),
        (
            "Hand,Bidder,Bid,Books,Us total,Them total\n1,Us,3,7,-3,0\n,Bonus,,,0,0\n2,Them,3,9,0,3",
            (0, 3, None),
        ),
        (
            "Rules: min_bid=1\n"
            ",Jets,,,Owls,,\nHand,Bid,Books,Points,Bid,Books,Points\n1,2 up,9,3,,4,0\n2,,4,0,3 up,9,3",
            (3, 3, None),
        ),
        (
            "# Exported: 2018-11-20\n# Source: Club\nTeam A,Team B,Score A,Score B\nOwls,Foxes,7,2",
            (7, 2, "NS"),
        ),
        ("Hand Us Them\n1 4 0\n2 0 5\nColumns: points", (4, 5, None)),
        (f"{SHEET}Renege: Sharks (first hand)", (-4, 3, None)),
        ("Hand,Bidder,Bid,Books,Us,Them\n1,Them,3,9,0,3\n2,Us,4,10,2,0\nPenalty: Us 2", (2, 3, None)),
        ("Hand,Bidder,Bid,Books,Us,Them\n1,Us,4,10,2,0\nPenalty: Us 2\n2,Them,3,9,2,3", (2, 3, None)),
        (",Team 8,,,Us Two,,\nHand,Bid,Books,Points,Bid,Books,Points\n1,,4,0,3 up,9,3", (0, 3, None)),
        ("Spring Classic\nHand,Bidder,Bid,Books\n1,Us,4 no,10", (4, 0, None)),
        ('Hand,Bidder,Bid,Books,Notes\n1,Us,4,10,"nice\n2,Them,5,11,\n3,Them,3,8,wow"', (4, 2, None)),
        ("Round 1\nHand,Bidder,Bid,Books\n1,Us,4 no,10\nRound 2\nRules: classic", (4, 0, None)),
        ("Hand,Bidder,Bid,Books,Team #1,Team #2\n1,Team #1,4,10,4,0", (4, 0, None)),
    ],
)
def test_read(text, result):
    assert scored(text) == result


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1. Us bid 4, took 10\n2. Them bid 5, took 11, nice hand", "Write a hand like"),
        (f"{PLAYERS}1. Ann bid 4, took 10\n2. Bo ran a Boston", "Write a hand like"),
        ("Teams: Sharks vs Jets\nHand,Bidder,Bid,W/L\n1,Sharks,4,W\n2,Jets,3,L\nEnded: time", "No column"),
        ("Hand,Bidder,Bid,Defenders\n1,Us,4,3\n2,Them,3,8\nEnded: time", "No column"),
        (f"{PLAYERS}Hand,Bidder,Bid,Result,Us,Them\n1,Ann,4,made,4,0\nRenege: Ann", "A renege costs books"),
        ("Round 1\nSharks 7, Jets 3\nRound 2\nOwls 7, Jets 2\nFinal\nOwls 3, Jets 7", "Round 2"),
        ("Round 1\nSharks 7, Jets 3\nOwls bye\nRound 2\nSharks 2, Owls 7", "Bye: Owls"),
        ("Round 1\nSharks 7, Jets 3\nRound 2\nOwls beat Jets\nRound 3\nOwls 7, Sharks 1", "as a result"),
        ("Bye: Owls, Bees", "each bye"),
        ("Teams: Sharks vs Jets\nEnded: time", "no hand"),
        ("Sharks 7, Jets 6\nRenege: Sharks", "no books to move"),
        (
            "Players: Ann, Kitty, Cy, Di\nContract: Ann 4 up spades\nKitty: KH 9C\n1. Ann: AH 5S 2H 3H",
            "East:",
        ),
        ("Players: Mr. West, Bo, Cy, Di\nContract: Bo 4 up spades\n1. West: AH 5S 2H 3H", "name in full"),
        (f"{PLAYERS}Contract: Ann 4 up spades\n1. Ann: AH 5S 2H 3H\n#2 Bo: KH 4H 5H 6H", "starts a comment"),
        ("a remark\n" * 200 + "Hand,Bidder,Bid,Books\n" + "1,Us,4,10\n2,Us,4,10\n" * 200, "Too many lines"),
    ],
    ids=lambda value: value[:30],
)
def test_refused(text, cause):
    assert cause in refused(text)[1]


@pytest.mark.parametrize(
    ("text", "winners"),
    [
        (f"{PLAYERS}Rise & Fly: Ann & Cy\nOwls: Bo & Di\nForfeit: Owls", ["Rise & Fly"]),
        (
            "Hand,Bidder,Bid,Books,Team 8,Owls\n1,Owls,4,13,0,7\nHand,Bidder,Bid,Books,Jets,Owls\n1,Jets,4,13,7,0",
            ["Owls", "Jets"],
        ),
        (
            "Round 1\nHand,Bidder,Bid,Books,Sharks,Jets\n1,Sharks,4,13,7,0\nRound 2\nSharks 2, Jets 7",
            ["Sharks", "Jets"],
        ),
        (
            "Teams: Sharks vs Jets\nRound,Opponent,Hand,Bidder,Bid,Books\n1,Jets,1,Us,4,13\n2,Owls,1,Them,4,13",
            ["Sharks", "Them"],
        ),
        ("Round 1\nSharks 7, Jets 3\nOwls 7, Bye 0", ["Sharks", "Owls"]),
        ("Team A,Team B,Score A,Score B,Bye\nSharks,Jets,7,3,Owls\nBees,(bye),,", ["Sharks", "Owls", "Bees"]),
        ("Round 1\nBye: Owls\nBye: Bees\nRound 2\nBye: Ants", ["Owls", "Bees", "Ants"]),
        ("Bidder,Bid,Books\nFirst game\nUs,4,13\nSecond game\nThem,4,13", ["Us", "Them"]),
        (
            f"{PLAYERS}Hand Bidder Bid Books\n1 Ann 4 13\nGame 2: Ann & Bo vs Cy & Di\n1 Ann 4 13",
            ["Ann & Cy", "Ann & Bo"],
        ),
    ],
)
def test_each_game_goes_to_its_own_winner(text, winners):
    assert [winner for _, winner in games(text)] == winners


@pytest.mark.slow
def test_a_long_record_gets_its_first_questions_without_trying_every_remark():
    remarks = "".join(f"we play to {points} points\n" for points in range(8, 900))
    report = audit(f"Hand,Bidder,Bid,Books\n1,Us,4,13\n{remarks}")
    assert 0 < len(report.questions) < 5
