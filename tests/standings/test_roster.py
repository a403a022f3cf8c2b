import pytest

from referee.engine.refusals import Malformed
from referee.records.files import Page
from referee.standings import read_roster
from referee.standings.roster import RosterItem
from tests.standings.evenings import as_teams, reasons, result, sheet, tally, teams

WIN = "N, 4, 13"
ROSTER = "Kitty Kats (also Kitty Cats, KK): Ada, Cy (also Cyrus)\nRise & Fly: Bo, Di, Eve\nOwls"


def read(text):
    return read_roster([Page("", text)])


@pytest.mark.parametrize(
    "text",
    [
        "Owls: Ada, Cy\nRise & Fly: Bo and Di",
        "Friday's roster\n\n1. Owls - Ada & Cy\n2. Rise & Fly – Bo/Di\n",
        "Teams:\n- Owls (Ada & Cy)\n# paid\n- Rise & Fly (Bo, Di)",
        "Owls,Ada,Cy\nRise & Fly,Bo,Di\nTotal,2,2",
        "```\nOwls\xa0-\xa0Ada, Cy\nRise\xa0& Fly: Bo, Di\n```",
        "1\tOwls\tAda\tCy\n2\tRise & Fly\tBo\tDi",
        "Spring open;;;\n#;Team name;Player 1;Player 2;Phone\n1;Owls;Ada;Cy;555\n;;;\n2;Rise & Fly;Bo;Di;",
        'Players,Team\n"Ada, Cy",Owls\nBo & Di,Rise & Fly',
        "Name,Team\nAda,Owls\nBo,Rise & Fly\nCy,Owls\nDi,Rise & Fly",
        "Name,Captain,Partner\nOwls,Ada,Cy\nRise & Fly,Bo,Di",
        "Team        Players\nOwls        Ada & Cy\nRise & Fly  Bo & Di",
        "| Team | Players |\n|---|---|\n| Owls | Ada, Cy |\n| Rise & Fly | Bo, Di |",
    ],
)
def test_the_ways_to_write_one(text):
    assert read(text) == [
        RosterItem(("Owls",), (("Ada",), ("Cy",))),
        RosterItem(("Rise & Fly",), (("Bo",), ("Di",))),
    ]


def test_of_a_workbook_only_the_rosters_tab_is_read():
    assert read_roster([Page("Round 1", "Owls,7"), Page("Teams", "Bees")]) == [RosterItem(("Bees",), ())]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Team,Players\n", "lists nobody"),
        ("Owls (also Birds)\nHawks (also birds)", "stands for both 'Owls' and 'Hawks'"),
        ("x" * 2000, "at most 1,000 characters"),
    ],
)
def test_what_is_refused(text, words):
    with pytest.raises(Malformed, match=words):
        read(text)


def test_every_spelling_and_any_two_players_are_the_team():
    found = tally(
        sheet("Ada, Bo, Cyrus, Di", WIN),
        sheet("Cy, Eve, Ada, Di", "N, 5 no, 13"),
        result("kitty cats", "Owls", 7, 0, title="Round 3"),
        result("Cyrus & Ada", "Owls", 7, 1, title="Round 4"),
        as_teams(sheet("Gus, Ada, Hal, Cy", WIN), "Owls", "KK"),
        roster=ROSTER,
    )
    assert teams(found) == {"Kitty Kats": 4, "Owls": 1, "Rise & Fly": 0} and found["complete"]
    assert [it["games"] for it in found["players"] if it["name"].startswith("Cy")] == [5]


def test_a_name_outside_it_is_a_question():
    found = tally(result("Kitty Katz", "Owls", 7, 0), sheet("Ada, Bo, Cy, Zed", WIN), roster=ROSTER)
    assert reasons(found) == [("file1", "question"), ("file2", "question")] and not found["complete"]
    assert [it["message"].partition(". ")[0] for it in found["left_out"]] == [
        "The roster lacks Kitty Katz (is it Kitty Kats?)",
        "The roster lacks Zed",
    ]


@pytest.mark.parametrize("roster", ["Ada\nBo\nCy\nDi", "Ada & Cy\nDi and Bo", "Ada, Cy\nBo, Di"])
def test_it_may_list_only_players_or_pairs(roster):
    found = tally(sheet("Ada, Bo, Cy, Di", WIN), result("Cy & Ada", "Bo & Di", 7, 0), roster=roster)
    assert (reasons(found), found["notes"], teams(found)["Ada & Cy"]) == ([("file2", "repeat")], [], 1)


def test_a_team_with_no_game_and_a_name_in_two_teams_are_pointed_out():
    found = tally(sheet("Ada, Bo, Dee, Di", WIN), roster="Owls: Ada, Dee\nFoxes: Bo, Di\nBees: Dee, Eve")
    assert found["notes"] == [
        "On the roster, but in no game that was counted: Bees.",
        "The roster has Dee in Owls and Bees, and one row adds up their games.",
    ]
