import random

import pytest

from referee import Deal, Game, Rules
from referee.audit import audit
from referee.engine.events import Ending
from referee.engine.seats import Seat
from referee.standings import Standings
from referee.standings.accounts import Account
from tests.audit.served import Server
from tests.standings.evenings import ONE_HAND, named, ranking, reasons, result, sheet, tally, teams, workbook
from tests.strategies import play_randomly

ADAS, BOS = "Ada, Bo, Cy, Di", "bo, CY, Di, Ada"
ROWS = ("Ada, 4, 11", "Bo, 3, 9", "Cy, 3, 9")
BOSTON = "Ada, 4, 13"
REPEAT, CONFLICT = [("file2", "repeat")], [("file1", "conflict"), ("file2", "conflict")]


def is_unsure(found):
    return any("may be one game" in note for note in found["notes"])


@pytest.mark.parametrize("rows", [ROWS, [BOSTON]])
@pytest.mark.parametrize(("title", "other"), [("", ""), ("Ada's copy", "Copy 2"), ("March 3", "3/3/26")])
def test_both_teams_copies_count_once(rows, title, other):
    found = tally(sheet(ADAS, *rows, title=title), sheet(BOS, *rows, title=other))
    assert reasons(found) == REPEAT and found["complete"]
    assert ranking(found) == ranking(tally(sheet(ADAS, *rows)))
    assert ("If they are two games" in found["left_out"][0]["message"]) == (len(rows) == 1)


@pytest.mark.parametrize("wrong", range(3))
def test_copies_that_disagree_name_the_row_and_neither_counts(wrong):
    rows = [*ROWS[:wrong], "Di, 3, 8", *ROWS[wrong + 1 :]]
    found = tally(sheet(ADAS, *ROWS), sheet(BOS, *rows))
    assert (reasons(found), found["games"], found["complete"]) == (CONFLICT, 0, False)
    assert f"hand {wrong + 1} (line {wrong + 4}) of file2" in found["left_out"][0]["message"]


def test_a_copy_whose_wrong_row_ends_the_game_early_is_asked_about_and_then_a_conflict():
    right, wrong = sheet(ADAS, *ROWS), sheet(BOS, "Di, 4, 13", *ROWS[1:])
    asked = tally(right, wrong)
    assert (reasons(asked), asked["complete"]) == ([("file2", "question")], False)
    answered = tally(right, audit(wrong, answers=["Rules: target=7"]))
    assert reasons(answered) == CONFLICT and "hand 1 (line 4) of file2" in answered["left_out"][0]["message"]


def test_a_copy_that_lacks_a_row_is_a_conflict_unless_it_only_stops_early():
    assert reasons(tally(sheet(ADAS, *ROWS), sheet(BOS, ROWS[0], ROWS[2]))) == CONFLICT
    assert reasons(tally(sheet(ADAS, *ROWS), sheet(BOS, *ROWS[:2]))) == REPEAT


def test_a_third_copy_does_not_outvote():
    found = tally(sheet(ADAS, *ROWS), sheet(BOS, *ROWS), sheet(BOS, "Ada, 4, 12", *ROWS[1:]))
    assert [reason for _, reason in reasons(found)] == ["conflict"] * 3


def test_in_one_round_any_difference_is_a_conflict():
    found = tally(sheet(ADAS, BOSTON, title="Round 1"), sheet(BOS, "Bo, 4, 13", title="Round 01"))
    assert reasons(found) == CONFLICT


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (("Round 1", ""), ("Round 2", "")),
        (("Table 1", ""), ("Table 2", "")),
        (("First game", ""), ("Game 2", "")),
        (("Semi-final", ""), ("Final", "")),
        (("March 3\nRound 1", ""), ("March 10\nRound 1", "")),
        (("March 3, round 1", ""), ("March 10, round 1", "")),
        (("Round 1", "week1/a.txt"), ("Round 1", "week_2/a.txt")),
        (("", "r1.txt"), ("", "r2.txt")),
    ],
)
@pytest.mark.parametrize("rows", [ROWS, [BOSTON]])
def test_games_of_different_occasions_both_count_though_they_went_alike(one, other, rows):
    found = tally(*(audit(sheet(ADAS, *rows, title=title), name=path) for title, path in (one, other)))
    assert teams(found)["Ada & Cy"] == 2 and len(found["notes"]) == is_unsure(found) == (rows is ROWS)


@pytest.mark.parametrize(
    ("first", "second", "unsure"),
    [
        (sheet(ADAS, *ROWS), sheet(BOS, "Di, 5, 11", "Bo, 3, 9"), True),
        (sheet(ADAS, *ROWS), sheet(BOS, "Di, 5, 11", "Di, 4, 10"), False),
        (sheet(ADAS, BOSTON), sheet(ADAS, "Cy, 4, 13"), False),
        (sheet(ADAS, BOSTON), sheet(ADAS, BOSTON, title="Rematch"), True),
        (sheet(ADAS, BOSTON), result("Ada & Cy", "Bo & Di", 7, 2), True),
    ],
)
def test_a_rematch_counts_and_one_that_may_be_a_copy_is_pointed_out(first, second, unsure):
    found = tally(first, second)
    assert (found["games"], is_unsure(found)) == (2, unsure)


def test_a_slip_is_a_copy_of_its_sheet_and_may_say_how_it_ended():
    found = tally(sheet(ADAS, *ROWS[:2]), result("Di and Bo", "Cy/Ada", 3, 5))
    assert (reasons(found), found["unchecked"], found["undecided"]) == (REPEAT, 0, [])
    assert teams(found) == {"Ada & Cy": 1, "Bo & Di": 0}


def test_a_slip_with_another_score_is_a_conflict():
    found = tally(sheet(ADAS, *ROWS, title="Round 1"), result("Bo & Di", "Ada & Cy", 8, 3, title="Round 1"))
    assert reasons(found) == CONFLICT and "8 to 3 in file1 and 3 to 8" in found["left_out"][0]["message"]


@pytest.mark.parametrize(("rounds", "games"), [(("", ""), 2), (("1", "2"), 2), (("1", "1"), 1)])
def test_like_rows_of_one_file_are_one_game_only_in_one_round(rounds, games):
    rows = "".join(f"{each},Owls,Foxes,7,2\n" for each in rounds)
    assert tally(f"Round,Team A,Team B,Score A,Score B\n{rows}")["games"] == games


def test_a_workbook_may_hold_both_copies():
    assert reasons(tally(workbook(sheet(ADAS, *ROWS), sheet(BOS, *ROWS)))) == [("file1, game 2", "repeat")]


def test_sheets_with_no_names_are_copies_only_if_alike_in_everything():
    def unnamed(*rows):
        return sheet("", *rows).replace("Players: \n", "")

    ours, theirs = (
        unnamed("Us, 4, 11", "Them, 3, 9", "Us, 3, 9"),
        unnamed("Them, 4, 11", "Us, 3, 9", "Them, 3, 9"),
    )
    assert tally(ours, theirs)["games"] == 1
    assert tally(ours, ours.replace("11", "10"))["games"] == 2
    assert tally(unnamed("Us, 4, 13"), unnamed("Them, 4, 13"))["games"] == 2


@pytest.mark.slow
def test_a_season_of_two_teams_costs_the_same_for_each_file(monkeypatch):
    compared = []
    difference = Account.difference
    monkeypatch.setattr(Account, "difference", lambda *both: compared.append(1) or difference(*both))
    rows = "".join(f"{number},Owls,Foxes,7,0\n" for number in range(1, 1001))
    season = audit(f"Round,Team A,Team B,Score A,Score B\n{rows}")
    assert Standings([season, season]).to_json()["games"] == 1000
    assert len(compared) < 2000 * 20


def test_a_log_counts_once_by_its_fullest_export():
    server = Server(Rules(max_hands=3, target=0))
    early = server.play(lambda game: game.hand.number == 2).export()
    whole = server.play().export()
    found = tally(early, whole, whole.replace("\n", "\r\n"))
    assert reasons(found) == [("file1", "repeat"), ("file3", "repeat")]
    assert ranking(found) == ranking(tally(whole))


def test_two_histories_of_one_game_are_a_conflict():
    logs = (Server(ONE_HAND).end(Ending.RESIGNED, seat).export() for seat in (Seat.N, Seat.E))
    assert reasons(tally(*logs)) == CONFLICT


def test_a_game_that_was_saved_twice_counts_once_and_its_copy_is_another(tmp_path):
    game = Game(ONE_HAND, seed=1)
    game.save(tmp_path / "1")
    twin = game.copy()
    play_randomly(game, random.Random(1)).save(tmp_path / "2")
    play_randomly(twin, random.Random(2)).save(tmp_path / "3")
    found = tally(*((tmp_path / name).read_text() for name in "123"))
    assert reasons(found) == [("file1", "repeat")] and found["games"] == 2


@pytest.mark.parametrize("deals", [(), [Deal.shuffled(ONE_HAND, seed=1)]])
def test_a_log_that_was_loaded_and_saved_again_counts_once(tmp_path, deals):
    served = Server(ONE_HAND, deals=deals).play().export()
    (tmp_path / "served").write_text(served)
    Game.load(tmp_path / "served").save(tmp_path / "saved")
    found = tally((tmp_path / "saved").read_text(), served)
    assert reasons(found) == [("file1", "repeat")] and ranking(found) == ranking(tally(served))


def test_two_tables_that_played_the_same_board_alike_are_two_games():
    deals = [Deal.shuffled(ONE_HAND, seed=1)]
    logs = (Server(ONE_HAND, 0, named("", "", "", ""), deals, game_id=it).play().export() for it in "ab")
    assert tally(*logs)["games"] == 2


def test_a_log_and_its_sheet_count_once():
    log = audit(Server(ONE_HAND, forge=named("Ada", "Bo", "Cy", "Di")).play().export())
    (hand,) = log.hands
    row = f"{hand.bid.bidder}, {hand.bid}, {hand.books[hand.bid.team]}"
    assert reasons(tally(log, audit(sheet(ADAS, row), rules=ONE_HAND))) == REPEAT


@pytest.mark.parametrize(
    ("names", "games"),
    [
        (("table 3 Janet.txt", "table 3 Marcus.txt"), 1),
        (("Mary 2.txt", "Julie 2.txt"), 1),
        (("3 January.txt", "3 March.txt"), 2),
        (("June 2.txt", "July 2.txt"), 2),
        (("Sept. 2.txt", "february2.txt"), 2),
    ],
)
def test_a_name_that_starts_like_a_month_is_no_date(names, games):
    assert tally(*(audit(sheet(ADAS, *ROWS), name=name) for name in names))["games"] == games


@pytest.mark.parametrize("names", [("game1.txt", "game2.txt"), ("Match 1/a.txt", "match_2/a.txt")])
@pytest.mark.parametrize(
    ("text", "games"),
    [
        (result("Owls", "Bees", 7, 2), 2),
        (sheet(ADAS, BOSTON), 2),
        (result("Owls", "Bees", 7, 2, title="Round 1"), 1),
        (sheet(ADAS, *ROWS), 1),
    ],
)
def test_numbered_files_are_two_games_unless_their_round_or_their_hands_say_otherwise(names, text, games):
    found = tally(*(audit(text, name=name) for name in names))
    assert (found["games"], is_unsure(found)) == (games, games == 2)


def by_teams(*rows, title=""):
    text = sheet("Jets vs Owls", *rows, title=title).replace("Players", "Teams")
    return text.replace("Ada,", "Owls,").replace("Cy,", "Owls,").replace("Bo,", "Jets,")


@pytest.mark.parametrize(
    ("title", "other"),
    [
        ("", by_teams(*ROWS)),
        ("Round 1", by_teams(*ROWS, title="Round 1, table 2")),
        ("Round 1, table 2", result("Jets", "Owls", 3, 8, title="Round 1, table 2")),
    ],
)
def test_a_game_by_its_players_and_by_its_teams_is_a_question(title, other):
    first, links = sheet(ADAS, *ROWS, title=title), "Jets: Bo & Di\nOwls: Ada & Cy"
    found = tally(first, other)
    assert (reasons(found), found["complete"]) == ([("file1", "question"), ("file2", "question")], False)
    assert 'add "Jets: Bo & Di" and "Owls: Ada & Cy" to file2' in found["left_out"][0]["message"]
    for settled in (tally(first, other + links), tally(first, other, roster=links)):
        assert (settled["games"], teams(settled)) == (1, {"Owls": 1, "Jets": 0})


@pytest.mark.parametrize(
    ("title", "other", "unsure"),
    [
        ("", result("Jets", "Owls", 3, 8), True),
        ("", result("Jets", "Owls", 3, 7), False),
        ("Round 1", by_teams(*ROWS, title="Round 2"), False),
        ("Round 1, table 1", by_teams(*ROWS, title="Round 1, table 2"), False),
        ("", sheet("Eve, Flo, Gus, Hal", "Eve, 4, 11", "Flo, 3, 9", "Gus, 3, 9"), False),
    ],
)
def test_games_under_other_names_that_both_count(title, other, unsure):
    found = tally(sheet(ADAS, *ROWS, title=title), other)
    assert (found["games"], is_unsure(found)) == (2, unsure)
