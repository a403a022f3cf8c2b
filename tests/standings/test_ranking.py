import pytest

from tests.standings.evenings import result, sheet, tally

TEAMS = {"A": "Aces", "B": "Bees", "C": "Cats", "D": "Doves"}


def order(rank_by, *games):
    """The teams go by their initials."""
    slips = (result(TEAMS[first], TEAMS[second], *score) for first, second, *score in games)
    found = tally(*slips, rank_by=rank_by)
    return " ".join(f"{team['rank']}{team['name'][0]}" for team in found["teams"])


@pytest.mark.parametrize(
    ("rank_by", "expected"),
    [
        ("", "1B 2A 3C 4D"),
        ("wins", "1A 1B 3C 3D"),
        ("wins,margin", "1A 2B 3D 4C"),
        ("points", "1B 2C 3A 4D"),
        ("Wins, head to head, points", "1A 2B 3C 4D"),
    ],
)
def test_each_key_parts_the_teams_that_the_ones_before_leave_level(rank_by, expected):
    games = [("A", "B", 7, -7), ("A", "C", 7, -9), ("B", "C", 30, 29), ("B", "D", 7, 6), ("C", "D", 1, 0)]
    assert order(rank_by, *games, ("D", "A", 7, 6)) == expected


def test_head_to_head_decides_nothing_unless_all_have_met():
    assert order("wins,head-to-head", ("A", "B", 7, 0), ("B", "D", 7, 0), ("C", "D", 7, 0)) == "1A 1B 1C 4D"


def test_head_to_head_is_tried_again_for_those_that_it_leaves_level():
    games = [(*pair, 7, 0) for pair in ("BA", "BC", "AC", "AD", "DB", "CD")]
    assert order("head-to-head", *games) == "1B 2A 3C 4D"


@pytest.mark.parametrize(("key", "first", "count"), [("hands", "Bo & Di", 2), ("bostons", "Ada & Cy", 1)])
def test_hands_won_and_bostons(key, first, count):
    found = tally(sheet("Ada, Bo, Cy, Di", "Bo, 3, 9", "Ada, 3, 8", "Ada, 4 no, 13"), rank_by=key)
    assert [(team["name"], team[key]) for team in found["teams"] if team["rank"] == 1] == [(first, count)]
