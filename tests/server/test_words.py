"""The referee's words, for a caller that asks for them."""

import pytest

from referee import CLAIM, PASS, Card, Rules
from referee.engine.notation import parse_move
from referee.protocol import RESIGN, Setup
from referee.v1 import game_pb2
from referee.v1 import referee_pb2 as pb
from tests.pages.visitors import SPADES_FOR_SOUTH
from tests.server.tables import Table


@pytest.fixture
def table(server):
    """South is to lead, and holds nothing but winners."""
    table = Table(server, Setup(Rules(claims=True), dealer="S", deals=[SPADES_FOR_SOUTH]))
    for seat in "WNE":
        table.move(seat, PASS)
    for move in ("4 uptown", "2H 2D 4D 3D 3C 2C", "uptown spades"):
        table.move("S", parse_move(move, table.view().phase))
    return table


def watched(table, who, **asked):
    return next(table.call("WatchGame", who, pb.WatchGameRequest(views=True, **asked)))


def test_words_are_all_that_asking_adds(table):
    plain, worded = watched(table, "S"), watched(table, "S", words=True)
    assert worded.view.words == table.call("GetGame", "S", pb.GetGameRequest(words=True)).view.words
    assert not table.call("GetGame", "S", pb.GetGameRequest()).view.HasField("words")
    for event in worded.events:
        event.ClearField("words")
    worded.view.ClearField("words")
    worded.view.server_time.CopyFrom(plain.view.server_time)
    assert worded == plain


def test_each_viewer_is_told_what_it_may_see(table):
    south, west = ([event.words for event in watched(table, who, words=True).events] for who in "SW")
    assert {"West passes.", "You bid 4 uptown.", "You play 4 uptown spades, and need 10 books."} < set(south)
    assert any(said.startswith("You discard: the ") for said in south)
    assert {"You pass.", "South takes the kitty.", "South discards."} < set(west)


def test_a_play_stream_that_resumes_has_words_too(table):
    start = {"after_seq": table.view().prompt.seq, "words": True}
    table.move("S", CLAIM)
    events = next(table.call("Play", "S", iter([pb.PlayRequest(start=start)]))).events
    assert events[0].words == "You claim the rest."


def test_a_view_explains_the_contract_the_score_and_the_end(table):
    words = watched(table, "W", words=True).view.words
    assert (words.goal, words.uptown, words.downtown) == ("Game to 7", "high cards win", "low cards win")
    assert (words.books_needed[4], words.books_to_set, words.kitty_book) == (10, 4, game_pb2.TEAM_NS)
    assert not words.results and not words.end

    table.move("S", CLAIM)
    south, host = (watched(table, who, words=True).view.words for who in ("S", "host"))
    assert south.results[1] == "You and North made your bid: 13 books − 6 = 7 points."
    assert south.end == "The game is to 7 points, and you and North have 7."
    assert host.results[1] == "North and South made their bid: 13 books − 6 = 7 points."


def test_whoever_resigns_is_named(table):
    table.move("E", RESIGN)
    ends = [watched(table, who, words=True).view.words.end for who in "EN"]
    assert ends == ["You resigned.", "East resigned."]


def test_a_hint_mentions_a_sure_claim(table):
    assert table.call("GetHint", "S", pb.GetHintRequest()).reason.endswith("you can also claim the rest.")
    table.move("S", Card("BJ"))
    assert "claim" not in table.call("GetHint", "W", pb.GetHintRequest()).reason
