"""What the report says of a host's forfeit, a host who plays, and the other terms of a table."""

import attrs
import pytest

from referee import Rules
from referee.audit import audit
from referee.engine.events import Ending, GameEnded
from referee.engine.seats import Seat, Tally, Team
from referee.log.events import PlayerJoined, SeatReplaced
from tests.audit.log.test_order import FORFEIT, after_the_secret, late, table
from tests.audit.served import KEY, Server
from tests.engine.table import ONE_SUIT_EACH

N, E, S, W = Seat
BEHIND = Tally(-4, 5)


def judged(server):
    report = audit(server.export(), public_key=KEY)
    assert report.verdict == "clean", report.text()
    return report


@pytest.mark.parametrize("seated", [True, False])
def test_a_hosts_forfeit_is_no_timeout(seated):
    report = judged(table(seated=seated).forfeit(Team.EW))
    assert "NS win (the host gave the game against the other team)." in report.text()
    assert "ran out" not in report.text() and report.to_json()["forfeit_by_host"] is True


def test_a_game_that_uses_nothing_new_has_no_new_key():
    keys = judged(late(table(clock=FORFEIT)).end(Ending.FORFEIT, N)).to_json()
    assert not {"forfeit_by_host", "ended_by_playing_host", "rematch_of"} & keys.keys()


@pytest.mark.parametrize(
    ("end", "ending", "deed"),
    [
        (lambda server: server.end(Ending.ABANDONED), "abandoned", "abandoned the game"),
        (lambda server: server.forfeit(Team.EW), "forfeit", "gave the game against EW"),
        (
            lambda server: server.act(SeatReplaced(S)).act(PlayerJoined(S, "other")).end(Ending.ABANDONED),
            "abandoned",
            "abandoned the game",
        ),
    ],
)
def test_a_host_who_plays_and_ends_the_game_is_named(end, ending, deed):
    report = judged(end(table(host_seat=S, score=BEHIND)))
    said = f"The host, 'player-S', played South and {deed} with the score at NS -4, EW 5."
    assert said in report.text() and said in report.summary
    named = {"seat": "S", "player_id": "player-S", "ending": ending, "score": {"NS": -4, "EW": 5}}
    assert report.to_json()["ended_by_playing_host"] == named


@pytest.mark.parametrize(
    "story",
    [
        lambda: table(host_seat=S).forfeit(Team.NS),
        lambda: table(host_seat=S).end(Ending.RESIGNED, E),
        lambda: table(host_seat=S).end(Ending.EXPIRED),
        lambda: table().end(Ending.ABANDONED),
        lambda: (
            table(host_seat=S, seated=False).act(SeatReplaced(S)).act(PlayerJoined(S)).end(Ending.ABANDONED)
        ),
    ],
)
def test_nobody_else_is_named(story):
    assert "ended_by_playing_host" not in judged(story()).to_json()


@pytest.mark.parametrize(
    "changes",
    [{"winner": None}, {"seat": E}, {"score": Tally(7, 0)}, {"reason": Ending.RESIGNED}, {"by_host": False}],
)
def test_a_false_hosts_forfeit_is_caught(changes):
    end = attrs.evolve(GameEnded(Ending.FORFEIT, Team.NS, Tally(), by_host=True), **changes)
    report = audit(after_the_secret(table()).act(end).export(), public_key=KEY)
    assert (report.verdict, [each.rule for each in report.findings], report.winner) == (
        "irregular",
        ["LOG-7"],
        None,
    )


def test_a_timeout_cannot_pass_for_the_hosts_forfeit():
    (finding,) = audit(late(table(clock=FORFEIT)).forfeit(Team.NS).export()).findings
    assert "that seat's forfeit" in finding.message


def test_an_end_by_the_rules_cannot_be_put_down_to_the_host():
    def forge(event, _):
        return isinstance(event, GameEnded) and attrs.evolve(event, by_host=True)

    report = audit(Server(Rules(max_hands=1), forge=forge).play().export())
    assert "as yes, but the rules give none" in report.findings[0].message and not report.forfeit_by_host


def test_the_notes_give_a_rematch_and_a_game_without_hints():
    report = judged(table(no_hints=True, rematch_of="game-before"))
    assert "rematch of game game-before" in report.text() and "gave no hints" in report.text()
    assert report.to_json()["rematch_of"] == "game-before"


def test_an_export_that_stops_before_a_given_deal_says_that_it_may_be_closed():
    assert "only the host's export" in judged(table(deals=[ONE_SUIT_EACH])).text()
    assert "only the host's export" not in judged(table()).text()
