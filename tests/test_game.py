import copy
import pickle
import random
import subprocess
import sys

import pytest

from referee import PASS, Bid, Card, Deal, Declaration, Discard, Game, Refused, Rules, Seat, Tally
from referee.engine.events import GameEnded
from referee.engine.rules import PRESETS
from tests.engine.table import (
    KITTY,
    ONE_SUIT_EACH,
    SUITS,
    complaint,
    given,
    names,
    refused,
    when,
    won_by_north,
)
from tests.needs import ROOT
from tests.spec.test_log import VECTORS
from tests.strategies import play_randomly

PLAYING = (*won_by_north("4 uptown"), KITTY, "uptown spades")


def in_mid_game(preset="standard", moves=70):
    return play_randomly(Game(Rules.preset(preset, target=20), seed=7), random.Random(1), moves)


def finished(game):
    return play_randomly(game, random.Random(2)).events


@pytest.mark.parametrize(
    ("seed", "dealer", "north", "north_next"),
    [
        (7, "E", "AS QS 9S 7S 4S AD 8D 7D AC 5C 3C 2C", "8S 6S 2S JH TH 3H 2H TD 9D QC 5C 3C"),
        ("whist", "E", "KS TS 2S 8H 7H AD 9D 8D JC 8C 4C 3C", "LJ TS 4S 3S 2S JH 8H 3D AC QC 8C 3C"),
        (b"\xff", "N", "QS 8S 5S AH TH 9H 8D 7D 2D KC JC 8C", "LJ JS 9S 7S 9H 8H 3H QD 8D KC 8C 6C"),
    ],
)
def test_a_seed_gives_the_same_deals_in_every_release(seed, dealer, north, north_next):
    game = Game(Rules(all_pass="redeal"), seed=seed)
    assert (game.view().dealer, " ".join(game.view("N").hand)) == (dealer, north)
    when(game, *[PASS] * 4)
    assert " ".join(game.view("N").hand) == north_next


def test_a_number_seeds_as_its_text_does():
    assert Game(seed=0.25).events == Game(seed="0.25").events != Game(seed=0).events == Game(seed="0").events


def test_without_a_seed_every_game_differs():
    assert len({Game().view("N").hand for _ in range(5)}) == 5


def test_given_deals_come_first_and_leave_the_later_shuffles_alone():
    rules = Rules(all_pass="redeal")
    game = Game(rules, seed=7, dealer="W", score={"NS": 3, "EW": -4}, deals=iter([ONE_SUIT_EACH]))
    plain = Game(rules, seed=7, dealer="W")
    assert (game.turn, game.score["EW"], " ".join(game.view("E").hand)) == ("N", -4, SUITS["E"])
    assert when(game, *[PASS] * 4)[-1] == when(plain, *[PASS] * 4)[-1]


def test_text_and_typed_values_make_the_same_game():
    text, typed = given(), given()
    text.bid("north", "4 Downtown")
    typed.bid(Seat.N, Bid(4, "downtown"))
    for seat in "ESW":
        text.bid(seat, "pass")
        typed.bid(Seat(seat), PASS)
    text.discard("N", KITTY.split())
    typed.discard(Seat.N, Discard(KITTY))
    text.declare("N", "downtown spades")
    typed.declare(Seat.N, Declaration("downtown", "spades"))
    text.play("N", "10♠")
    typed.play(Seat.N, Card("TS"))
    assert text.events == typed.events
    assert (text.phase, text.turn, text.over, text.winner) == ("playing", "E", False, None)


def test_each_list_of_legal_moves_is_empty_outside_its_phase():
    def counts(game):
        return [
            len(each())
            for each in (game.legal_bids, game.legal_declarations, game.legal_cards, game.legal_moves)
        ]

    assert counts(given()) == [22, 0, 0, 22]
    assert counts(given(*PLAYING[:4])) == [0, 0, 18, 18_564]
    assert counts(given(*PLAYING[:5])) == [0, 4, 0, 4]
    game = given(*PLAYING)
    assert (counts(game), names(game.legal_cards())) == ([0, 0, 12, 12], SUITS["N"].split())
    game.resign("N")
    assert counts(game) == [0, 0, 0, 0]


def test_a_bid_that_was_listed_is_good_only_for_that_seat_and_that_turn():
    game = given()
    bid = game.legal_bids()[5]
    assert refused(game, bid, "E")[0] == "NOT_YOUR_TURN"
    game.bid("N", bid)
    with pytest.raises(Refused, match="does not outbid"):
        game.bid("E", bid)


def test_a_card_that_was_listed_is_good_only_for_that_seat_and_that_turn():
    game = given(*PLAYING)
    ace = game.legal_cards()[0]
    assert refused(game, ace, "E")[0] == "NOT_YOUR_TURN"
    game.play("N", ace)
    with pytest.raises(Refused, match="do not hold"):
        game.play("E", ace)
    heart = game.legal_cards()[0]
    game.resign("S")
    with pytest.raises(Refused, match="game is over"):
        game.play("E", heart)


@pytest.mark.parametrize(
    ("call", "seat", "move"),
    [
        ("move", "X", "pass"),
        ("move", None, "pass"),
        ("move", ["N"], "pass"),
        ("move", "N", "banana"),
        ("move", "N", ""),
        ("move", "N", 4),
        ("move", "N", None),
        ("bid", "N", "AS"),
        ("declare", "N", "spades"),
        ("discard", "N", ["AS", "1S"]),
        ("play", "N", "AS KS"),
    ],
)
def test_what_is_no_move_is_malformed_and_changes_nothing(call, seat, move):
    game = given()
    complaint(getattr(game, call), seat, move)
    assert game.events == given().events


@pytest.mark.parametrize(
    ("arguments", "start"),
    [
        ({"rules": "classic"}, "Expected Rules"),
        ({"seed": random.Random(1)}, "A seed is a number, text or bytes, not Random."),
        ({"dealer": "X"}, "'X' is not a seat."),
    ],
)
def test_bad_arguments(arguments, start):
    assert complaint(Game, **arguments).startswith(start)


def test_any_seat_may_resign_at_any_time_but_once():
    game = given(*PLAYING[:4], score={"NS": -2, "EW": 6})
    game.resign("W")
    assert game.events[-1] == GameEnded("resigned", "NS", Tally(-2, 6), "W")
    assert (game.over, game.phase, game.turn, game.winner) == (True, "over", None, "NS")
    for late in (
        lambda: game.resign("N"),
        lambda: game.move(game.turn, "pass"),
        lambda: game.bid("N", "pass"),
    ):
        with pytest.raises(Refused, match="the game is over") as caught:
            late()
        assert (caught.value.reason, caught.value.rule) == ("WRONG_PHASE", "END-6")


def test_events_for_counts_as_the_log_does():
    game = given(*PLAYING)
    seen = game.events_for("E")
    assert len(seen) == len(game.events)
    assert [game.events_for("E", after=n) for n in (3, len(seen), 99)] == [seen[3:], (), ()]
    assert "negative" in complaint(game.events_for, "E", after=-1)


@pytest.mark.parametrize(
    "duplicate", [Game.copy, copy.copy, copy.deepcopy, lambda game: pickle.loads(pickle.dumps(game))]
)
def test_a_copy_is_independent_and_has_the_same_deals_to_come(duplicate):
    deals = [ONE_SUIT_EACH, Deal({**SUITS, "N": SUITS["E"], "E": SUITS["N"]}, KITTY)]
    game = play_randomly(Game(Rules(target=20), deals=deals), random.Random(1), 10)
    before = game.events, game.view("N")
    twin = duplicate(game)
    assert (twin.events, twin.view("N")) == before
    ending = finished(twin)
    assert twin.view("N").hand_number > 2
    assert (game.events, game.view("N")) == before
    assert finished(game) == ending


def test_replay_gives_the_same_game_and_deals_on_from_its_arguments():
    game = in_mid_game()
    again = Game.replay(game.events, seed=7)
    assert again.view(game.turn) == game.view(game.turn)
    assert finished(again) == finished(game)
    assert " ".join(Game.replay(game.events[:1], deals=[ONE_SUIT_EACH]).view("S").hand) == SUITS["S"]


def test_replay_takes_only_a_games_events():
    events = given().events
    assert (
        complaint(Game.replay, [])
        == complaint(Game.replay, events[1:])
        == "A game's events start with GameCreated."
    )
    assert complaint(Game.replay, [*events, "pass"]) == "Expected an event of a game, not str."
    assert complaint(Game.replay, events * 2) == "A game is created only once."


@pytest.mark.parametrize("preset", PRESETS)
def test_a_game_is_saved_and_loaded_in_mid_hand_and_at_its_end(preset, tmp_path):
    game, path = in_mid_game(preset), tmp_path / "game.jsonl"
    game.save(path)
    loaded = Game.load(str(path), seed=7)
    assert (loaded.events, loaded.rules) == (game.events, game.rules)
    assert finished(loaded) == finished(game)
    loaded.save(path)
    assert Game.load(path).view("N") == game.view("N")


def test_a_servers_export_loads(tmp_path):
    path = tmp_path / "export.jsonl"
    path.write_text(VECTORS["log"], encoding="utf-8")
    game = Game.load(path)
    assert (game.winner, game.view().hand_number, game.rules.all_pass) == ("EW", 2, "redeal")


def test_a_changed_or_empty_file_does_not_load(tmp_path):
    path = tmp_path / "game.jsonl"
    given(*PLAYING).save(path)
    path.write_text(path.read_text().replace("uptown spades", "uptown hearts"))
    assert complaint(Game.load, path).startswith("Entry 10: its hash does not match")
    path.write_text("\n")
    assert complaint(Game.load, path) == "The log is empty."


def test_the_repr():
    assert repr(given(target=9, score={"NS": 3})) == "<Game: standard, target=9; hand 1, bidding; NS 3, EW 0>"


def test_importing_loads_neither_grpc_nor_protobuf_and_starts_nothing():
    script = """
import logging, sys, threading, referee
print([name for name in sys.modules if name.split(".")[0] in ("grpc", "google")])
print(threading.active_count(), logging.root.handlers)"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True, cwd=ROOT) == "[]\n1 []\n"


PLAIN_STRINGS = """
import random
from referee import Deal, Game, Refused, Rules

deal = Deal(hands={"N": ["AS"], "E": ["KS"]}, kitty=["2C"])
game = Game(Rules.preset("classic", target=9), seed=7, dealer="W", score={"NS": 3}, deals=[deal])
game.bid("N", "4 downtown")
game.declare("N", "downtown spades")
game.discard("N", ["AS", "KS"])
game.discard(game.turn, game.legal_cards()[:6])
game.move(game.turn, random.choice(game.legal_moves()))
if game.phase == "playing" and game.turn == "N" and game.winner != "NS" and "AS" in game.view("N").hand:
    try:
        game.play("N", "AS")
    except Refused as refusal:
        print(refusal.reason == "MUST_FOLLOW_SUIT", refusal.rule)
total: int = game.score["NS"] + game.results[-1].books["NS"] + game.view("N").card_counts["E"]
print(game.results[-1].trick_winners[0] == "N", game.events_for("N", after=0))
Game.replay(game.events, seed=None, deals=()).save("game.jsonl")
Game.load("game.jsonl").play("N", 7)  # type: ignore[arg-type]
"""


@pytest.mark.slow
def test_plain_strings_pass_strict_mypy(tmp_path):
    """The last line shows that the types are seen: strict mypy fails on an `ignore` that is not needed."""
    (tmp_path / "use.py").write_text(PLAIN_STRINGS)
    mypy = [sys.executable, "-m", "mypy", "--strict", f"--cache-dir={tmp_path}", tmp_path / "use.py"]
    done = subprocess.run(mypy, capture_output=True, text=True, cwd=ROOT)
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("seat", ["N", None])
def test_a_replay_of_what_one_viewer_saw_can_only_be_looked_at(seat, tmp_path):
    game = given(*PLAYING, "AS")
    seen = Game.replay(game.events_for(seat))
    for each in (seen, seen.copy(), pickle.loads(pickle.dumps(seen))):
        each.legal_moves()
        for call in ((each.play, "E", "AD"), (each.resign, "N"), (each.save, tmp_path / "log")):
            assert "events that hide cards" in complaint(*call)
        assert each.view(seat) == game.view(seat)
    assert not (tmp_path / "log").exists()


def test_a_replay_of_what_one_viewer_saw_invents_no_deal():
    events = given("pass", "pass", "pass", "pass", all_pass="redeal").events_for("N")[:-1]
    assert Game.replay(events).events == events


def test_a_logs_text_is_no_path(tmp_path):
    given().save(tmp_path / "log")
    for text in ((tmp_path / "log").read_text(), (tmp_path / "log").read_bytes()):
        assert "this is a log's text" in complaint(Game.load, text)


@pytest.mark.parametrize("kind", [list, tuple, set])
def test_a_discard_may_be_a_list_of_cards(kind):
    game = given(*won_by_north("4 uptown"))
    cards = game.legal_moves().cards[:6]
    assert refused(game, kind(cards[:5]))[0] == "WRONG_DISCARD_COUNT"
    game.move("N", kind(map(str, cards)))
    assert set(game.view("N").discards) == set(cards)


def test_a_mistyped_option_names_the_nearest():
    assert complaint(Rules, minbid=4) == "'minbid' is not an option. Did you mean min_bid?"
    with pytest.raises(TypeError, match="Options: jokers, "):
        Rules(zzz=1)
