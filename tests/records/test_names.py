"""A name with brackets is one name, however the players are listed."""

import pytest

from referee.audit import audit

HAND = "Contract: {0} 4 uptown spades\n4. {0}: AH 5S 2H 3H\n9. W: 5H 6H KH 4H\n"
LINEUPS = [
    "Players: N={}, E={}, S=Cy, W=Di",
    "Players: N={} E={} S=Cy W=Di",
    "Players: {}, {}, Cy, Di",
    "Players: {} (N), {} (E), Cy (S), Di (W)",
    "Players: {} (N) {} (E) Cy (S) Di (W)",
    "Players: {0} & Cy vs {1} & Di\nClockwise: {0}, {1}, Cy, Di",
    "North: {}\nEast: {}\nSouth: Cy\nWest: Di",
]


def check(lineup, north, east):
    report = audit(f"{lineup.format(north, east)}\n{HAND.format(north)}")
    assert list(report.players.values()) == [north, east, "Cy", "Di"]
    assert report.unread == ()
    assert [each.message.endswith(f"So {east} reneged.") for each in report.findings] == [True]


@pytest.mark.parametrize("lineup", LINEUPS)
@pytest.mark.parametrize("names", [("Ann (Sr) Lee", "Bo"), ("Bo (Sr.)", "Bo (Jr)")])
def test_a_name_keeps_its_brackets(lineup, names):
    check(lineup, *names)


@pytest.mark.parametrize("east", ["Bo (2)", "(Big) Bo", "Bo (Sr, retired)", "Bo (W) Lee", "Bo (Sr"])
def test_all_that_follows_a_seats_sign_is_the_name(east):
    check(LINEUPS[0], "Ann", east)


def test_brackets_still_give_a_seat_its_player():
    check("Players: North ({}) East ({}) South (Cy) West (Di)", "Ann", "Bo")
