"""LOG-7: table events, clocks and early ends, where they belong and where they do not."""

import pytest

from referee import PASS, Rules
from referee.audit import audit
from referee.engine.events import BidMade, Ending, GameEnded
from referee.engine.seats import Seat, Tally, Team
from referee.log.events import PlayerJoined, PlayerReady, SeatReplaced, TimedOut, TurnClock
from referee.log.files import log_text
from tests.audit.served import KEY, Server

N, E, S, W = Seat
BOT, FORFEIT = TurnClock(1000), TurnClock(1000, "forfeit")


def table(**opening):
    """North is to bid."""
    return Server(Rules(target=99), dealer=W, **opening)


def paused(**opening):
    return table(pause=True, **opening).play(lambda game: game.turn is None)


def late(server, seat=N, millis=1000):
    server.wait(millis)
    return server.act(TimedOut(seat))


def after_the_secret(server):
    server.reveal()
    return server


@pytest.mark.parametrize(
    ("story", "words"),
    [
        (lambda: table(seated=False), "The game is not over"),
        (lambda: table(seated=False).end(Ending.EXPIRED), "no winner (it was left idle)"),
        (lambda: table().end(Ending.RESIGNED, E), "NS win (the other team resigned)"),
        (lambda: table().move().end(Ending.RESTORED), "restored from a backup"),
        (lambda: paused().move().end(Ending.ABANDONED), "abandoned"),
        (lambda: paused().move(), "The game is not over"),
        (lambda: late(table(clock=BOT)).move().end(Ending.ABANDONED), "North ran out of time"),
        (lambda: late(table(clock=FORFEIT)).end(Ending.FORFEIT, N), "EW win (the other team ran out"),
        (lambda: late(late(paused(clock=FORFEIT)).move(), E, 0).move(), "East ran out of time"),
        (lambda: paused().act(SeatReplaced(S)).act(PlayerJoined(S, bot=True)), "replaced South"),
        (lambda: late(table(clock=BOT).act(SeatReplaced(N))).move().end(Ending.EXPIRED), "North ran out"),
        (lambda: table().act(SeatReplaced(E)).move().end(Ending.RESIGNED, S), "replaced East"),
        (lambda: table(hosted=True).act(SeatReplaced(N)).move().end(Ending.RESIGNED, N), "hosted game"),
        (lambda: table(seated=False).act(SeatReplaced(S)).act(PlayerJoined(S, "s", b"x")), "replaced South"),
    ],
)
def test_in_order(story, words):
    report = audit(story().export(), public_key=KEY)
    assert report.verdict == "clean" and words in report.text(), report.text()


@pytest.mark.parametrize(
    ("story", "words"),
    [
        (lambda: table().act(PlayerJoined(N)), "taken already"),
        (lambda: table(seated=False).act(PlayerJoined(N, "", b"x", bot=True)), "adds entropy"),
        (lambda: table(seated=False).act(PlayerJoined(N, "", bytes(65))), "at most 64"),
        (lambda: table().act(SeatReplaced(N)).act(PlayerJoined(N, "", b"x")), "adds entropy"),
        (lambda: table(seated=False, hosted=True).act(PlayerJoined(N, "", b"x")), "to a hosted game"),
        (lambda: table().act(SeatReplaced(N)).move(), "bid_made is logged for North, but that seat is empty"),
        (lambda: paused().act(SeatReplaced(N)).move(), "that seat is empty"),
        (lambda: table().act(SeatReplaced(S)).end(Ending.RESIGNED, S), "that seat is empty"),
        (lambda: table().act(PlayerReady(N)), "not awaited"),
        (lambda: paused().move().act(PlayerReady(N)), "not awaited"),
        (lambda: late(table()), "no clock"),
        (lambda: late(table(clock=BOT), E), "not waiting for that seat"),
        (lambda: late(table(clock=BOT), millis=999), "after 999 ms"),
        (lambda: late(late(table(clock=BOT)).move(), E, 5), "after 5 ms"),
        (lambda: late(table(clock=BOT)).act(SeatReplaced(N)), "that seat's move"),
        (lambda: late(table(clock=FORFEIT)).move(), "that seat's forfeit"),
        (lambda: late(table(clock=FORFEIT)).end(Ending.FORFEIT, E), "that seat's forfeit"),
        (lambda: late(paused(clock=FORFEIT)).end(Ending.FORFEIT, N), "that seat's player_ready"),
        (lambda: table(clock=FORFEIT).end(Ending.FORFEIT, N), "needs a timeout"),
        (lambda: table().end(Ending.TARGET), "cannot end by 'target'"),
        (lambda: table().end(Ending.ABANDONED, N), "does not fit"),
        (
            lambda: after_the_secret(table()).act(GameEnded(Ending.RESIGNED, Team.NS, Tally(), N)),
            "does not fit",
        ),
        (lambda: after_the_secret(table()).move(), "must end here"),
        (lambda: table().end(Ending.ABANDONED).act(SeatReplaced(N)), "no entry may follow"),
        (lambda: table().act(BidMade(E, PASS)), "It is North's turn"),
        (lambda: table().act(GameEnded(Ending.ABANDONED, None, Tally())), "without its last deal's secret"),
    ],
)
def test_out_of_order(story, words):
    entries = story().entries
    (finding,) = audit(log_text(entry.line for entry in entries)).findings
    assert (finding.seq, words in finding.message) == (len(entries), True), finding.message
