"""The sheets of one workbook share its rules, and no game on them is lost or counted twice."""

import io

import openpyxl
import pytest

from referee.audit import audit
from referee.standings import Standings
from tests.standings.evenings import workbook

SHEET = "Hand,Bidder,Bid,Books,Sharks,Jets\n1,Sharks,4,13,7,0"
RESULT = "Team A,Team B,Score A,Score B\nSharks,Jets,7,0"


def tallied(tabs):
    book, file = openpyxl.load_workbook(io.BytesIO(workbook(*tabs.values()))), io.BytesIO()
    for tab, name in zip(book, tabs, strict=True):
        tab.title = name
    book.save(file)
    return Standings([audit(file.getvalue(), name="night.xlsx")]).to_json()


@pytest.mark.parametrize(
    ("tabs", "games"),
    [
        ({"Table 1": SHEET, "Results": RESULT}, 1),
        ({"Sharks copy": SHEET, "Jets copy": SHEET}, 1),
        ({"Game 1": SHEET, "Game 2": SHEET}, 2),
        ({"Round 1": RESULT, "Round 2": RESULT}, 2),
        ({"Mar 4": RESULT, "Mar 11": RESULT}, 2),
        ({"Teams": "Team,Player 1,Player 2\nSharks,Ann,Cy\nJets,Bo,Di", "Results": RESULT}, 1),
        ({"Read me": "Games are to 7 points and there are 13 books", "Results": RESULT}, 1),
    ],
)
def test_each_game_counts_once(tabs, games):
    found = tallied(tabs)
    assert (found["games"], found["complete"]) == (games, True), found["left_out"]


@pytest.mark.parametrize("text", ["Owls,Sharks,7,2", "Winner,Loser\nOwls,Sharks", "Round,Bye\n1,Owls"])
def test_a_sheet_that_may_hold_a_game_is_not_passed_over(text):
    found = tallied({"First": RESULT, "Second": text})
    assert not found["complete"]
    assert "Second" in found["left_out"][0]["message"]


def test_rules_on_a_sheet_of_their_own():
    game = "Teams: Owls vs Bees\nHand,Bidder,Bid,Books\n1,Owls,3 no,9\n2,Bees,4,10\nEnded: time"
    first = tallied({"Table": game, "Rules": "Rules: classic"})["teams"][0]
    assert (first["name"], first["wins"], first["points"]) == ("Owls", 1, 6)
