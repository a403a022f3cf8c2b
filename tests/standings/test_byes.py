"""A bye whose name may be that of two teams."""

import pytest

from tests.standings.evenings import reasons, result, tally, teams

PLAYED = result("Owls", "Bees", 7, 2, title="Round 1"), result("Rise & Fly", "Jets", 7, 2, title="Round 1")
WINS = {"Owls": 1, "Bees": 0, "Rise & Fly": 1, "Jets": 0}


@pytest.mark.parametrize(
    ("names", "winners"),
    [
        ("Owls and Bees", ["Owls", "Bees"]),
        ("owls / bees", ["Owls", "Bees"]),
        ("Rise & Fly and Jets & Bees", ["Rise & Fly", "Jets", "Bees"]),
        ("Rise & Fly", ["Rise & Fly"]),
        ("Rise and Fly", ["Rise & Fly"]),
    ],
)
@pytest.mark.parametrize("above", ["", "Team A,Team B,Score A,Score B\n"])
def test_the_other_games_tell_which_teams_have_a_bye(above, names, winners):
    found = tally(*PLAYED, f"Round 2\n{above}Bye: {names}")
    assert teams(found) == {name: wins + (name in winners) for name, wins in WINS.items()}
    assert (found["games"], found["complete"]) == (2 + len(winners), True)
    assert not any("bye" in note for note in found["notes"])


def test_a_bye_of_which_one_half_is_a_team_is_a_question_that_a_roster_answers():
    files = PLAYED[0], "Round 2\nBye: Owls and Ants"
    assert (reasons(found := tally(*files)), found["complete"]) == ([("file2", "question")], False)
    assert teams(tally(*files, roster="Owls\nBees\nAnts")) == {"Owls": 2, "Ants": 1, "Bees": 0}
    assert teams(tally(*files, roster="Owls\nBees\nOwls and Ants"))["Owls and Ants"] == 1


def test_a_bye_of_which_nothing_is_known_is_pointed_out():
    found = tally(PLAYED[0], "Round 1\nBye: Ants and Moths")
    assert teams(found)["Ants and Moths"] == 1 and "If it names two" in found["notes"][-1]
