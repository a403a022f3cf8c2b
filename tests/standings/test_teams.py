import pytest

from referee.standings.names import lookalikes
from tests.standings.evenings import as_teams, result, sheet, tally, teams

WIN = "N, 4, 13"


def wins(found):
    return {player["name"]: player["wins"] for player in found["players"]}


def noted(found, words):
    return [note for note in found["notes"] if words in note]


def test_a_teams_name_is_one_name_whatever_it_holds():
    found = tally(result("Rise & Fly", "Smith/Jones", 7, 0), result("Us Two", "rise and fly", 0, 7))
    assert [team["players"] for team in found["teams"]] == [["Rise & Fly"], ["Smith/Jones"], ["Us Two"]]
    assert (teams(found)["Rise & Fly"], found["players"]) == (2, [])


@pytest.mark.parametrize("name", ["Ada & Cy", "cy & ada", "Ada and Cy", "Cy/Ada", "Ada+Cy"])
def test_a_name_made_of_two_players_is_their_team(name):
    found = tally(sheet("Ada, Bo, Cy, Di", WIN), result(name, "Owls", 7, 0))
    assert (found["teams"][0]["players"], teams(found)["Ada & Cy"], wins(found)["Cy"]) == (
        ["Ada", "Cy"],
        2,
        2,
    )
    assert noted(found, "No player is credited where a team's two players are not known: file2.")


def test_results_alone_show_that_partners_change():
    found = tally(result("Ada & Cy", "Bo & Di", 7, 0), result("Ada & Bo", "Cy & Di", 7, 0))
    assert wins(found) == {"Ada": 2, "Bo": 1, "Cy": 1, "Di": 0}
    assert wins(tally(result("Rise & Fly", "Rise & Shine", 7, 0))) == {}


def test_a_sheet_with_a_name_and_its_players_joins_those_with_either():
    found = tally(
        as_teams(sheet("Ada, Bo, Cy, Di", WIN), "Owls", "Foxes"),
        sheet("Cy, Eve, Ada, Flo", WIN),
        result("Bees", "OWLS", 0, 7),
        result("Hawks", "Ada and Cy", 0, 7),
    )
    assert teams(found) == {"Owls": 4, "Bees": 0, "Eve & Flo": 0, "Foxes": 0, "Hawks": 0}
    assert (found["teams"][0]["players"], wins(found)["Ada"]) == (["Ada", "Cy"], 4)


def test_names_and_players_that_do_not_go_together_are_pointed_out():
    found = tally(
        as_teams(sheet("Ada, Bo, Cy, Di", WIN), "Owls", "Foxes"),
        as_teams(sheet("Ada, Bo, Eve, Di", WIN), "Owls", "Bees"),
    )
    assert found["notes"] == [
        "Owls is counted as one team, though it was Ada & Cy and Ada & Eve.",
        "Bo & Di played as Bees and Foxes, which are counted as different teams.",
    ]


def test_apostrophes_of_either_kind_are_the_same():
    found = tally(sheet("D'Andre, Bo, Cy, Di", WIN), sheet("D’Andre, Eve, Cy, Flo", WIN))
    assert teams(found)["Cy & D'Andre"] == 2


def test_two_players_with_one_name_are_pointed_out_and_not_ranked():
    found = tally(sheet("Dee, Bo, Cy, Dee", WIN), sheet("Eve, Dee, Flo, Cy", "Cy, 5, 13"))
    assert teams(found) == {"Cy & Dee": 2, "Bo & Dee": 0, "Eve & Flo": 0}
    assert [it["name"] for it in found["players"] if it["rank"] is None] == ["Dee"]
    assert noted(found, "Two players are called Dee in file1.")


def test_a_name_at_two_tables_of_one_round_is_pointed_out():
    tables = ("Dee, Bo, Cy, Di", "Dee, Eve, Flo, Gus", "Bo, Hal, Di, Ivy")
    assert tally(*(sheet(players, WIN, title="Round 1") for players in tables))["notes"] == [
        "Bo & Di has 2 games in round 1, and all count: file1 and file3.",
        "Dee is in several teams in round 1, and may be two players: file1 and file2.",
    ]


def test_names_that_differ_by_a_letter_are_pointed_out_unless_they_met():
    apart = tally(result("Kitty Kats", "Owls", 7, 0), result("Kitty Cats", "Bees", 7, 0))
    assert noted(apart, "Kitty Cats and Kitty Kats are spelt nearly alike") and len(apart["teams"]) == 4
    assert not noted(tally(result("Kitty Kats", "Kitty Cats", 7, 0)), "alike")
    players = tally(sheet("Ann, Bo, Cy, Di", WIN), sheet("Anne, Eve, Cy, Flo", WIN))
    assert players["notes"] == ["Ann and Anne are spelt nearly alike, and are counted as different players."]


@pytest.mark.parametrize(
    ("one", "other", "alike"),
    [
        ("Hawks", "Hakws", True),
        ("Hawks", "The Hawks", True),
        ("Zoë B.", "Zoe B", True),
        ("Team 11", "Team 12", False),
        ("Team A", "Team B", False),
        ("Bo", "Jo", False),
    ],
)
def test_which_names_look_alike(one, other, alike):
    assert bool(lookalikes([one, other])) == alike


def test_unnamed_seats_of_different_games_are_different_teams():
    found = tally(*(f"Hand,Bidder,Bid,Books\n1,N,{level},13" for level in (4, 5)))
    assert [team["games"] for team in found["teams"]] == [1] * 4
    assert teams(found)["North & South (file2)"] == 1
    assert {player["rank"] for player in found["players"]} == {None}
