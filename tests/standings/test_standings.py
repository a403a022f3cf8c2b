import json
import random
from itertools import count, islice

import attrs
import pytest

from referee import Deal, Game, Rules
from referee.audit import audit
from referee.engine.events import Ending
from referee.engine.seats import Seat
from referee.log.events import PlayerJoined
from referee.standings.standings import Standings
from tests.audit.served import Server
from tests.audit.test_fuzz import damaged
from tests.audit.written import EXPORT, RENEGE
from tests.strategies import play_randomly

ONE_HAND = Rules(max_hands=1)


def sheet(players, *rows, title=""):
    """Each row is a bidder, a bid and the bidders' books."""
    lines = (f"{number}, {row}\n" for number, row in enumerate(rows, 1))
    return f"{title}\nPlayers: {players}\nHand, Bidder, Bid, Books\n{''.join(lines)}"


def tally(*texts):
    return Standings(audit(text, name=f"file{number}") for number, text in enumerate(texts, 1)).to_json()


def named(*ids):
    """A `forge` that gives the seats these ids, from North."""
    by_seat = dict(zip(Seat, ids, strict=True))
    return lambda event, _: (
        isinstance(event, PlayerJoined) and attrs.evolve(event, player_id=by_seat[event.seat])
    )


def ranking(found):
    return [tuple(team.values()) for team in found["teams"]]


def reasons(found):
    return [(each["file"], each["reason"]) for each in found["left_out"]]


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
        "A player with no name goes by the seat: file2.",
    ]


def test_a_game_counts_once_by_its_fullest_export():
    server = Server(Rules(max_hands=3, target=0))
    early = server.play(lambda game: game.hand.number == 2).export()
    whole = server.play().export()
    written = sheet("Ada, Bo, Cy, Di", "N, 7, 13")
    found = tally(
        early, whole, whole.replace("\n", "\r\n"), written, written.replace(",", ";"), "Game 2" + written
    )
    assert reasons(found) == [("file1", "repeat"), ("file3", "repeat"), ("file5", "repeat")]
    assert ranking(found) == ranking(tally(whole, written, "Game 2" + written)) and found["games"] == 3


def test_two_histories_of_one_game_are_not_called_the_same():
    logs = (Server(ONE_HAND).end(Ending.RESIGNED, seat).export() for seat in (Seat.N, Seat.E))
    assert reasons(tally(*logs)) == [("file2", "conflict")]


def test_what_cannot_be_trusted_is_listed_and_changes_nothing():
    log, other = (Server(ONE_HAND, seed).play().export() for seed in (1, 2))
    forged = other.replace("player-N", "player-X")
    found = tally(forged, "Dear all, what a night.", Server(seed=3, seated=False).export(), log)
    assert reasons(found) == [("file1", "tampered"), ("file2", "unreadable"), ("file3", "empty")]
    assert found | {"left_out": []} == tally(log)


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
        assert found["games"] + len(found["left_out"]) == 4
        assert sum(team["games"] for team in found["teams"]) == 2 * found["games"]
        assert tally(*texts, *texts)["teams"] == found["teams"]


def test_damaged_files_are_each_counted_or_listed():
    fuzz(random.Random(1), 15)


@pytest.mark.long
def test_many_damaged_files():
    fuzz(random.Random(), 2000)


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
    found = tally("Hand,Bidder,Bid,Books,Us,Them\n1,Us,4,,4,0")
    assert "A hand with no count of books adds no points: file1." in found["notes"]


@pytest.mark.parametrize("known", ["", "North: AS AH AD AC BJ LJ 2S 3S 4S 5S 6S 7S\n"])
def test_a_deal_whose_cards_are_not_all_written_is_nobodys_luck(known):
    hands = (
        f"Hand {n + 1}\nDealer: {'NESW'[n % 4]}\n{known}Bids: pass, pass, pass, pass\n" for n in range(8)
    )
    found = tally("Rules: standard, all_pass=redeal\n" + "".join(hands))
    assert [it["deals"] for it in found["players"]] == [0] * 4 and not found["deals"]["surprising"]


def test_hands_after_the_end_of_the_game_count_for_nothing_and_are_noted():
    found = tally(sheet("Ada, Bo, Cy, Di", "Ada, 4, 13", "Bo, 4, 13"))
    assert found | {"notes": []} == tally(sheet("Ada, Bo, Cy, Di", "Ada, 4, 13"))
    assert found["notes"][0].endswith("not counted, so give each game its own file: file1.")


def test_a_sheet_is_a_repeat_however_its_names_are_capitalised():
    found = tally(sheet("Ada, Bo, Cy, Di", "N, 4, 13"), sheet("ADA, bo, Cy, Di", "N, 4, 13"))
    assert reasons(found) == [("file2", "repeat")]


def test_a_game_that_was_saved_twice_counts_once_and_its_copy_is_another(tmp_path):
    game = Game(ONE_HAND, seed=1)
    game.save(tmp_path / "1")
    twin = game.copy()
    play_randomly(game, random.Random(1)).save(tmp_path / "2")
    play_randomly(twin, random.Random(2)).save(tmp_path / "3")
    found = tally(*((tmp_path / name).read_text() for name in "123"))
    assert reasons(found) == [("file1", "repeat")] and found["games"] == 2


@pytest.mark.parametrize(("count", "end"), [(4, "file3 and file4."), (5, "file3 and 2 more.")])
def test_a_note_names_only_the_first_files(count, end):
    found = tally(*(sheet("Ada, Bo, Cy, Di", f"N, {level}, 12") for level in range(1, count + 1)))
    assert found["notes"] == [f"Not finished, so nobody has the win: file1, file2, {end}"]
