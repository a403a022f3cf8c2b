import json
import random
from itertools import count, islice

import pytest

from referee import Deal, Rules
from referee.audit import audit
from referee.engine.events import Ending
from referee.engine.seats import Seat
from referee.log.events import PlayerJoined, SeatReplaced
from tests.audit.served import Server
from tests.audit.test_fuzz import damaged
from tests.audit.written import EXPORT, RENEGE
from tests.standings.evenings import ONE_HAND, named, ranking, reasons, result, sheet, tally, teams


def test_teams_are_ranked_by_wins_and_then_points_wherever_they_sit():
    found = tally(
        sheet("Ada, Bo, Cy, Di", "Ada, 4, 13"),
        sheet("di, CY, bo, ada", "Ada, 4, 10", "Di, 4, 9", "Cy, 3, 9"),
        sheet("Eve, Bo, Flo, Di", "Eve, 5, 12", "Bo, 3, 9", "Flo, 6, 12"),
    )
    assert ranking(found) == [
        (1, ["Ada", "Cy"], 2, 14, 2, 1),
        (2, ["Eve", "Flo"], 1, 12, 1, 0),
        (3, ["Bo", "Di"], 0, -1, 3, 0),
    ]
    bids = {it["name"]: (it["bids_won"], it["bids_made"]) for it in found["players"]}
    assert bids == {"Ada": (2, 2), "Bo": (1, 1), "Cy": (1, 1), "Di": (1, 0), "Eve": (1, 1), "Flo": (1, 1)}
    assert "no shuffled deal" in found["deals"]["message"] and found["notes"] == []


def test_level_teams_share_a_rank():
    found = tally(sheet("Ada, Bo, Cy, Di", "N, 7, 13"), sheet("Eve, Flo, Gus, Hal", "N, 7, 13"))
    assert [team["rank"] for team in found["teams"]] == [1, 1, 3, 3]


def test_ids_are_exact_and_a_written_name_finds_its_id():
    log = Server(ONE_HAND, forge=named("ada", "Ada", "Bo", "")).play().export()
    found = tally(sheet("Eve, Flo, BO, Gus", "N, 4, 10"), log)
    games = {it["name"]: it["games"] for it in found["players"]}
    assert games == {"Ada": 1, "ada": 1, "Bo": 2, "Eve": 1, "Flo": 1, "Gus": 1, "West": 1}
    assert found["notes"] == [
        "Not finished, so nobody has the win: file1.",
        "A team with an unnamed seat is ranked on that game alone: file2.",
    ]


def test_what_cannot_be_trusted_is_listed_and_changes_nothing():
    log, other = (Server(ONE_HAND, seed).play().export() for seed in (1, 2))
    forged = other.replace("player-N", "player-X")
    found = tally(forged, "Dear all, what a night.", Server(seed=3, seated=False).export(), log)
    assert reasons(found) == [("file1", "tampered"), ("file2", "unreadable"), ("file3", "empty")]
    assert not found["complete"] and found | {"left_out": [], "complete": True} == tally(log)


def test_a_renege_counts_as_the_audit_rules():
    report, found = audit(RENEGE), tally(RENEGE)
    assert {team["players"][0]: team["points"] for team in found["teams"]} == {
        "North": report.score["NS"],
        "East": report.score["EW"],
    }
    assert report.score != report.hands[0].points and "Irregular" in found["notes"][1]
    assert [(it["bids_won"], it["bids_made"]) for it in found["players"] if it["name"] == "North"] == [(1, 0)]


@pytest.fixture(scope="module")
def picked():
    """An operator who tries secrets until North has both jokers. Each log audits clean."""
    servers = (Server(ONE_HAND, seed) for seed in count())
    return list(islice((it for it in servers if {"BJ", "LJ"} <= set(it.game.holdings["N"])), 6))


def test_a_season_of_picked_shuffles_is_flagged(picked):
    found = tally(*(server.play().export() for server in picked))
    assert found["left_out"] == [] and found["deals"]["surprising"]
    assert "player-N was dealt 12 jokers where chance gives 2.7" in found["deals"]["message"]


def test_fair_deals_are_counted_as_dealt_and_laid_out_ones_not_at_all():
    rules = Rules(max_hands=2, target=0)
    first = Server(rules, 1).game
    server = Server(rules, 2, deals=[Deal(first.holdings, first.hand.kitty)])
    held = server.play(lambda game: game.hand.number == 2).game.holdings["E"]
    found = tally(server.end(Ending.ABANDONED).export())
    east = found["players"][0]
    assert (east["deals"], east["jokers_expected"], east["aces_expected"]) == (1, 0.4, 0.9)
    assert (east["aces"], east["jokers"]) == (
        sum(c[0] == "A" for c in held),
        sum(c in ("BJ", "LJ") for c in held),
    )
    assert not found["deals"]["surprising"]


def fuzz(rng, rounds):
    samples = [
        RENEGE,
        EXPORT,
        Server(ONE_HAND).play().export(),
        sheet("A, B, C, D", "N, 4, 10", "Us, 3 no, 8"),
    ]
    for _ in range(rounds):
        texts = [damaged(text, rng) for text in rng.choices(samples, k=4)]
        found = json.loads(json.dumps(tally(*texts), allow_nan=False))
        # Damage may start a second game in a file.
        assert found["games"] + len(found["left_out"]) == sum(len(audit(it).each_game()) for it in texts)
        assert sum(team["games"] for team in found["teams"]) == 2 * found["games"]
        assert ranking(tally(*texts, *texts)) == ranking(found)


def test_damaged_files_are_each_counted_or_listed():
    fuzz(random.Random(1), 15)


@pytest.mark.long
def test_many_damaged_files():
    fuzz(random.Random(2), 2000)


def test_a_team_with_a_name_of_its_own_goes_by_it_on_either_side():
    head = "Hand,Bidder,Bid,Books,"
    found = tally(
        f"{head}Sharks,Jets\n1,Sharks,4,13,7,0",
        f"{head}Owls,Jets\n1,Owls,4,13,7,0",
        f"{head}Owls,SHARKS\n1,Sharks,5,13,0,7",
    )
    wins = [(team["players"], team["wins"]) for team in found["teams"]]
    assert (wins, found["players"], found["notes"]) == (
        [(["Sharks"], 2), (["Owls"], 1), (["Jets"], 0)],
        [],
        [],
    )


def test_a_hand_that_cannot_be_scored_is_noted():
    found = tally(sheet("Ada, Bo, Cy, Di", "Ada, 4, 10", "Bo, 4, made"))
    assert "A hand with no count of books adds no points: file1." in found["notes"]
    assert [team["points"] for team in found["teams"]] == [4, 0]


def test_points_that_the_rules_allow_count_without_the_books():
    found = tally("Hand,Bidder,Bid,Books,Us,Them\n1,Us,4,,4,0")
    assert [team["points"] for team in found["teams"]] == [4, 0]
    assert not any("no count of books" in note for note in found["notes"])


@pytest.mark.parametrize("known", ["", "North: AS AH AD AC BJ LJ 2S 3S 4S 5S 6S 7S\n"])
def test_a_deal_whose_cards_are_not_all_written_is_nobodys_luck(known):
    hands = (
        f"Hand {n + 1}\nDealer: {'NESW'[n % 4]}\n{known}Bids: pass, pass, pass, pass\n" for n in range(8)
    )
    found = tally("Rules: standard, all_pass=redeal\n" + "".join(hands))
    assert [it["deals"] for it in found["players"]] == [0] * 4 and not found["deals"]["surprising"]


def test_hands_after_the_end_of_the_game_are_a_question_unless_the_target_is_set():
    text = sheet("Ada, Bo, Cy, Di", "Ada, 4, 13", "Bo, 4, 13")
    assert reasons(tally(text)) == [("file1", "question")]
    found = tally(f"Rules: target=7{text}")
    assert found | {"notes": []} == tally(sheet("Ada, Bo, Cy, Di", "Ada, 4, 13"))
    assert found["notes"][0] == "Hands after the game's end are not counted: file1."


def test_every_game_without_a_result_is_named():
    def stopped(seed, ending):
        server = Server(Rules(max_hands=3, target=0), seed)
        return server.play(lambda game: game.hand.number == 2).end(ending).export()

    open_sheets = [sheet(f"A{n}, B{n}, C{n}, D{n}", "N, 4, 10") for n in range(5)]
    found = tally(*open_sheets, stopped(1, Ending.EXPIRED), stopped(3, Ending.ABANDONED))
    assert found["notes"] == [
        "Abandoned, so nobody has the win: file7.",
        "Expired, so nobody has the win: file6.",
        "Not finished, so nobody has the win: file1, file2, file3, file4 and file5.",
    ]
    assert [it["ending"] for it in found["undecided"]] == [None] * 5 + ["expired", "abandoned"]


@pytest.mark.parametrize(("seated", "wins"), [("N", {}), ("NE", {}), ("NEW", {"E1 & W1": 1})])
def test_empty_seats_have_no_win_and_make_no_team(seated, wins):
    server = Server(seated=False)
    for seat in seated:
        server.act(PlayerJoined(Seat(seat), f"{seat}1", b"entropy"))
    found = tally(server.end(Ending.RESIGNED, Seat.N).export())
    assert teams(found) == wins and reasons(found) == ([] if wins else [("file1", "empty")])


def test_a_file_with_a_question_is_left_out_and_the_standings_are_incomplete():
    found = tally(
        sheet("Ada, Bo, Cy, Di", "N, 4, 13"), sheet("Eve, Flo, Gus, Hal", "N, 4, 10") + "Time called"
    )
    assert (found["games"], found["complete"], reasons(found)) == (1, False, [("file2", "question")])
    (question,) = found["left_out"][0]["questions"]
    assert [answer["line"] for answer in question["answers"]] == ["Ended: time", "Ignore: Time called"]


def test_each_game_of_a_file_counts_and_is_named():
    found = tally(sheet("Ada, Bo, Cy, Di", "N, 4, 13") + "Game 2\n1, N, 4, 13\nGame 3\n1, E, 4, 10\n")
    assert (found["games"], teams(found)) == (3, {"Ada & Cy": 2, "Bo & Di": 0})
    assert found["undecided"] == [{"file": "file1, game 3", "ending": None}]


def test_results_a_tie_a_forfeit_and_a_bye():
    forfeit, bye = "Teams: Hawks vs Owls\nForfeit: Hawks", "Bye: Bees"
    found = tally(result("Owls", "Foxes", 7, 2), result("Foxes", "Bees", 3, 3), forfeit, bye)
    assert teams(found) == {"Owls": 2, "Bees": 1, "Foxes": 0, "Hawks": 0}
    assert (found["games"], found["unchecked"], found["players"]) == (4, 2, [])
    assert found["notes"] == ["2 games were counted as written and not checked: file1 and file2."]


def test_players_are_ranked_where_partners_change():
    found = tally(
        sheet("Ada, Bo, Cy, Di", "Ada, 4, 13"),
        sheet("Ada, Cy, Bo, Di", "Di, 3, 9", "Ada, 4, 13"),
    )
    assert [(it["rank"], it["name"], it["wins"], it["points"]) for it in found["players"]] == [
        (1, "Ada", 2, 14),
        (3, "Bo", 1, 7),
        (2, "Cy", 1, 10),
        (4, "Di", 0, 3),
    ]


def test_a_substitute_has_their_own_hands_and_the_team_stays():
    text = sheet("Ada, Bo, Cy, Di", "Cy, 4, 10") + "Bonus: Ada 2\nSubstitute: Eve for Cy\n2, Eve, 3, 9\n"
    found = tally(text)
    credit = {it["name"]: (it["hands_played"], it["bids_won"], it["points"]) for it in found["players"]}
    assert teams(found) == {"Ada & Cy": 1, "Bo & Di": 0}
    assert [credit[name] for name in ("Ada", "Cy", "Eve")] == [(2, 0, 9), (1, 1, 6), (1, 1, 3)]


def with_south_replaced(until, newcomer):
    """A game of three hands, and its log."""
    server = Server(Rules(target=0, max_hands=3, ties="stand"), 1, named("Ada", "Bo", "Cy", "Di")).play(until)
    server.forge = None
    server.act(SeatReplaced(Seat.S)).act(PlayerJoined(Seat.S, newcomer))
    return server.play().game, server.export()


@pytest.mark.parametrize(("tricks", "cys_hands"), [(0, 1), (2, 1), (10, 2)])
def test_in_a_log_a_hand_goes_to_whoever_made_most_of_the_seats_moves(tricks, cys_hands):
    game, log = with_south_replaced(lambda game: (game.hand.number, len(game.tricks)) == (2, tricks), "Eve")
    found = tally(log)
    players = {player["name"]: player for player in found["players"]}
    results = game.sheet.results
    for name, own in {"Ada": results, "Cy": results[:cys_hands], "Eve": results[cys_hands:]}.items():
        assert players[name]["hands_played"] == players[name]["deals"] == len(own)
        assert players[name]["points"] == sum(hand.points["NS"] for hand in own)
        assert (players[name]["games"], players[name]["wins"]) == (1, game.sheet.end.winner == "NS")
    assert set(teams(found)) == {"Ada & Cy", "Bo & Di"}


def test_a_player_who_left_before_their_first_move_is_in_no_team():
    found = tally(with_south_replaced(lambda game: True, "Eve")[1])
    assert set(teams(found)) == {"Ada & Eve", "Bo & Di"} and len(found["players"]) == 4


def test_the_hands_of_a_newcomer_with_no_id_are_not_the_starters():
    found = tally(with_south_replaced(lambda game: game.hand.number == 2, "")[1])
    played = {player["name"]: player["hands_played"] for player in found["players"]}
    assert played == {"Ada": 3, "Bo": 3, "Cy": 1, "Di": 3, "South": 2}


def test_a_deal_that_was_thrown_in_is_no_hand_played():
    found = tally(sheet("Ada, Bo, Cy, Di", "misdeal", "Ada, 4, 13"))
    assert {player["hands_played"] for player in found["players"]} == {1}


def test_a_renege_that_loses_the_game_needs_no_count_of_books():
    found = tally(
        "Rules: renege=game" + sheet("Ada, Bo, Cy, Di", "Ada, 4, 10", "Ada, 4, made") + "Renege: Cy"
    )
    assert teams(found) == {"Bo & Di": 1, "Ada & Cy": 0}
    assert not any("no count of books" in note for note in found["notes"])
