"""Slips and tables of results: each total goes to its team, and no game or line is lost."""

import pytest

from referee.audit import audit
from referee.standings import Standings
from tests.audit.written import refused
from tests.standings.evenings import workbook

BY_GAME = "Team A,Team B,Score A,Score B"
CARD = "Team: Owls / Round,Opponent"


def read(text):
    """Lines are written with ` / ` between them."""
    report = audit(text if isinstance(text, bytes) else text.replace(" / ", "\n"))
    assert not report.findings, report.text()
    return report


def games(text):
    """Each with its winner first."""
    found = []
    for game in read(text).each_game():
        sides = sorted(game.team_names, key=lambda side: side != game.winner)
        found.append(", ".join(f"{game.team_names[side]} {game.score[side]}" for side in sides))
    return found


def winners(text):
    return [game.winner and game.team_names[game.winner] for game in read(text).each_game()]


def quoted(text):
    return [each.value for game in read(text).each_game() for each in game.unread]


def tally(text):
    return Standings([read(text)]).to_json()


@pytest.mark.parametrize(
    "text",
    [
        f"{CARD},Them,Us / 1,Foxes,7,2",
        f"{CARD},Points against,Points for / 1,Foxes,7,2",
        f"{CARD},Their score,Our score / 1,Foxes,7,2",
        f"{CARD},Score,Opp score,Total / 1,Foxes,2,7,12",
        f"{CARD},Us,Them,Bostons for / 1,Foxes,2,7,1",
        f"{CARD},Home/Away,Us,Them / 1,Foxes,Away,2,7",
        f"{CARD},W/L,Score / 1,Foxes,L,7-2",
        f"{CARD},W/L,Score / 1,Foxes,L,2-7",
        f"{CARD},Result / 1,Foxes,L 7-2",
        f"{CARD},Score (them-us) / 1,Foxes,7-2",
        "Team: Owls / Home,Away,Us,Them / Foxes,Owls,2,7",
        "Team A,Team B,Score B,Score A / Owls,Foxes,7,2",
        "Team 2,Team 1,Score 1,Score 2 / Owls,Foxes,7,2",
        "Visitor,Home,Home score,Away score / Owls,Foxes,7,2",
        "N/S,E/W,E/W score,N/S score / Owls,Foxes,7,2",
        "Round,Opponent,Opp score,Team,Score / 1,Foxes,7,Owls,2",
        "Red team,Blue team,Blue score,Red score / Owls,Foxes,7,2",
        "Your team,Other team,Other team score,Your score / Owls,Foxes,7,2 / Foxes,Owls,2,7",
        f"Spring league, 12 teams, 4 rounds / {BY_GAME} / Owls,Foxes,2,7 / Bye: n/a",
        f"{BY_GAME} / Owls,Foxes,2,7,overtime",
        f"{BY_GAME} / Owls,Foxes,2,7,we play to 21 or 11 / Ignore: we play to 21 or 11",
        "Opponent,Score,Team,Score / Foxes,7,Owls,2",
        "Round,Team A,Team B,Winner,Winning score,Losing score / 1,Owls,Foxes,Foxes,7,2",
        "Team A,Team B,Winner,Loser,Score / Owls,Foxes,Foxes,Owls,7-2",
        "Team 1,Team 2,Winner,Score / Owls,Foxes,Foxes,7-2",
        "Team 1,Team 2,Result / Owls,Foxes,2-7",
        "Loser,Winner,Score / Owls,Foxes,7-2",
        "Loser,Score,Winner,Score / Owls,2,Foxes,7",
        "Round,Team,Opponent,Score,Total / 2,Owls,Foxes,2,19 / 2,Foxes,Owls,7,7",
        "Round,Team,Opponent,Points,Score / 1,Owls,Foxes,0,2 / 1,Foxes,Owls,3,7",
        "Round,Table,Team,Players,Score / 1,1,Owls,Ann & Cy,2 / 1,1,Foxes,Bo & Di,7",
        "Round,Table,Team,Score,Winner / 1,1,Owls,2, / 1,1,Foxes,7,x",
        "Team,Opponent,For,Against / Owls,Foxes,2,7 / Foxes,Owls,7,2",
        f"{CARD},Us,Them / 1,Foxes,2,7 / Team: Foxes / Round,Opponent,Us,Them / 1,Owls,7,2",
        f"{BY_GAME} / Owls,Foxes,2,7 / Total,,2,7",
        f"{BY_GAME} / Owls,Foxes,2,7 / Bye: none",
        f"{BY_GAME} / Owls,Foxes,2,7 / Team,Wins,Points / Foxes,1,7 / Owls,0,2",
        f"Team,W,L,Points / Foxes,1,0,7 / Owls,0,1,2 / {BY_GAME} / Owls,Foxes,2,7",
        f"{BY_GAME},Penalty A,Forfeit / Owls,Foxes,2,7,0,no",
    ],
)
def test_a_total_goes_to_the_team_that_its_heading_names(text):
    assert games(text) == ["Foxes 7, Owls 2"]


@pytest.mark.parametrize("name", ["Total Chaos", "#1 Stunnas", "Bees #2", "Game Changers", "Home Team"])
def test_any_name_may_stand_in_a_row(name):
    assert winners(f"Team A,Score,Team B,Score / {name},7,Foxes,2 / Owls,7,Bees,1") == [name, "Owls"]
    assert winners(f"Score,Team A,Score,Team B / 2,Foxes,7,{name}") == [name]


def test_a_row_may_line_up_with_one_space_between_its_cells():
    rows = "Team A      Score  Team B     Score / Owls        7      Foxes      2 / Night Hawks 7      Bees       3"
    assert games(rows) == ["Owls 7, Foxes 2", "Night Hawks 7, Bees 3"]


def test_each_card_and_each_header_holds_for_its_own_rows():
    text = f"{CARD},Us,Them / 1,Foxes,7,2 /  / Team: Bees / Round,Opponent,Them,Us / 1,Ants,4,7"
    assert games(text) == ["Owls 7, Foxes 2", "Bees 7, Ants 4"]


def test_what_is_not_read_is_quoted():
    assert quoted(f"{BY_GAME},Room / Owls,Foxes,7,2,Annex") == ["Annex in the column Room"]
    assert quoted("Team,Score / Owls,7 / Foxes,2 / Good game, everyone") == ["Good game, everyone"]
    assert quoted(f"{BY_GAME} / Round 2 - the big one / Owls,Foxes,7,2") == ["Round 2 - the big one"]


def test_forfeits():
    assert winners(f"{BY_GAME},Forfeit / Owls,Foxes,3,1,Owls") == ["Foxes"]
    assert winners("Team A,Team B,Score B,Score A / Owls,Foxes,forfeit,") == ["Owls"]
    assert winners(f"{BY_GAME} / Owls,Foxes,forfeit,forfeit") == [None]
    assert winners("Team,Score / Owls,forfeit / Foxes,forfeit") == [None]


def test_byes_on_a_line():
    text = f"{BY_GAME} / Ants,Foxes,7,2 / Bye: Owls, Bees (round 2)"
    assert winners(text) == ["Ants", "Owls", "Bees"]
    assert [game.round for game in read(text).games] == ["", "2", "2"]


@pytest.mark.parametrize(
    "text",
    [
        f"Date,Round,{BY_GAME} / 3/4/2025,1,Owls,Foxes,7,2 / 3/11/2025,1,Owls,Foxes,7,2",
        f"Week,Round,{BY_GAME} / 1,1,Owls,Foxes,7,2 / 2,1,Owls,Foxes,7,3",
        f"Week 1 / Round,{BY_GAME} / 1,Owls,Foxes,7,2 / Week 2 / 1,Owls,Foxes,7,3",
        "Week,Team,Opponent,Score / 1,Owls,Foxes,7 / 1,Foxes,Owls,2 / 2,Owls,Foxes,7 / 2,Foxes,Owls,2",
        "Round 1: Owls 7, Foxes 2 / Round 2: Owls 7, Foxes 2",
    ],
)
def test_the_same_teams_on_another_occasion_play_another_game(text):
    assert (tally(text)["games"], tally(text)["left_out"]) == (2, [])


@pytest.mark.parametrize("cell", ["1", "R1", "Rd. 1", "Round 1"])
def test_a_round_is_its_number(cell):
    assert read(f"Round,{BY_GAME} / {cell},Owls,Foxes,7,2").round == "1"


@pytest.mark.parametrize("more", ["", "\nBees,0,0\nAnts,0,0"])
def test_a_tab_of_standings_holds_no_game(more):
    book = workbook(f"{BY_GAME}\nOwls,Foxes,7,2", f"Team,Wins,Points\nOwls,1,7\nFoxes,0,2{more}")
    assert games(book) == ["Owls 7, Foxes 2"]


@pytest.mark.parametrize(
    "text",
    [
        "Sharks 5, Jets minus 7",
        "SHARKS 5 AND JETS MINUS 7",
        "Sharks 5 and Jets -7",
        "Sharks 5 beat Jets -7",
        "Sharks 5 over Jets -7",
        "Jets -7 lost to Sharks 5",
        "Sharks won 5, Jets got -7",
        "Home: Sharks 5 / Away: Jets -7",
        "Team A: Sharks 5 / Team B: Jets -7",
        "Sharks: 5 / Jets - -7",
        "Round 1 table 2: Sharks 5, Jets -7",
        "Spring 2025 / Room 12 / Sharks 5, Jets -7",
    ],
)
def test_the_words_around_a_name_are_no_part_of_it(text):
    assert [game.title() for game in games(text)] == ["Sharks 5, Jets -7"]


@pytest.mark.parametrize(
    "name",
    [
        "49ers",
        "Game Changers",
        "Table Talkers",
        "Over Easy",
        "Big Deal",
        "Kitty Kats",
        "Team 3",
        "Card sharks",
    ],
)
def test_any_name_may_stand_on_a_slip(name):
    assert winners(f"Owls 7, Bees 1 / {name} 7, Jets 3") == ["Owls", name]
    assert games(f"{name} 7, Jets 3") == games(f"Jets 3, {name} 7") == [f"{name} 7, Jets 3"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"{CARD},Score,Total / 1,Foxes,7,7 / 2,Bees,3,10", "'Foxes' has no total"),
        (f"{CARD},Us,Them / 1,Foxes,7,2 / Bees / Round,Opponent,Us,Them / 1,Ants,7,4", "whose card this is"),
        (f"{BY_GAME},Penalty A / Owls,Foxes,7,6,2", "'2' under 'Penalty A'"),
        (f"{BY_GAME},Forfeit / Owls,Foxes,7,6,yes", "'yes' under 'Forfeit'"),
        (f"{BY_GAME} / Owls,Foxes,7,", "'Foxes' has no total"),
        (f"{BY_GAME} / Owls,Foxes,7,2 / Bees 7 Red Ants 3", "does not fit the columns"),
        (f"{BY_GAME} / Owls,Foxes,7,2 / Round 2: Bees beat Ants 7-3", "does not fit the columns"),
        (f"Bees,Ants,7,3 / {BY_GAME} / Owls,Foxes,7,2", "does not fit the columns"),
        (f"Round,{BY_GAME} / #1,Owls,Foxes,7,2", "Remove the #"),
        ("Team,Opponent,Against / Owls,Foxes,7 / Foxes,Owls,2", "'Owls' has no total"),
        ("Home,Away,Us,Them / Owls,Foxes,7,2", 'is "us"'),
        ("Team A,Team B,Winning score,Losing score / Owls,Foxes,7,2", "who has the higher total"),
        ("Team A,Team B,Winner,Score / Owls,Foxes,Foxs,7-2", "who has the higher total"),
        ("Team,Opponent,For,Against / Owls,Foxes,7,2 / Foxes,Owls,7,3", "may be one game"),
        ("Team,Opponent,Won?,Score / Owls,Foxes,No,7-2", "who has the higher total"),
        ("Team,Opponent,Points lost,Points won / Owls,Foxes,7,2", "whose each total is"),
        (f"{BY_GAME},Winner / Owls,Foxes,,,Foxes", "'Owls' has no total"),
        (f"{BY_GAME} / Owls,Foxes,7,2 / Bees 7, Ants 3", "does not fit the columns"),
        ("Sharks 7, Jets 3 / Owls 7, Bees forfeit", "cannot be read as a result"),
        ("Sharks 7, Jets 3 / Bees #2 4, Owls 7", "no # in a name"),
        ("Sharks 2, Jets 3-", "may or may not be a minus"),
        ("Sharks - 7 / Jets - -3", "may or may not be a minus"),
        ("Sharks - 7 / Jets 3", "may or may not be a minus"),
        ("Sharks 5, Jets (7)", "may or may not be a minus"),
        ("Sharks 5, Jets in the hole 7", "cannot be read as a result"),
        ("Sharks (W) 7 / Jets 3", "here 1 can be read"),
        ("Room 12 / Seats 40", "holds no hand"),
        ("Sharks 7 edged Jets 3", "cannot be read as a result"),
        ("Sharks beat Jets 7-3", "cannot be read as a result"),
        ("Sharks 7 - 3 Jets", "cannot be read as a result"),
        ("Sharks 7, Jets 3 / Owls beat Bees 7-3", "cannot be read as a result"),
        ("Sharks 7 / Jets 3 / Owls 2 / Bees 7", "each game on one line"),
    ],
)
def test_what_has_two_readings_is_refused(text, cause):
    assert cause in refused(text.replace(" / ", "\n"))[1]
