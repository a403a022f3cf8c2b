"""LOG-8, LOG-11: cover for seats that stall, drop or stay empty, as a server writes it and as it might be forged."""

import pytest

from referee import Rules
from referee.audit import audit
from referee.engine.events import Ending
from referee.engine.seats import Seat
from referee.engine.state import BETWEEN_HANDS
from referee.log.events import PlayerAway, PlayerBack, PlayerJoined, SeatReplaced, TurnClock
from referee.log.order import OVERDUE_MILLIS
from referee.service import Caller
from tests.audit.log.test_live_table import after, away, one_hand, stopped
from tests.audit.log.test_order import BOT, FORFEIT, late, paused, table
from tests.audit.served import KEY
from tests.service.hosting import SteadyStore, hosted, play_until, referee_on, verdict

N, E, S, W = Seat
TERMS = {"clock": BOT, "no_stalling": True}


def by_clock(seat=N):
    return PlayerAway(seat, False, by_clock=True)


def asked_by(asker, seat=N):
    return PlayerAway(seat, False, by_seat=asker)


def to_north(server):
    return server.play(lambda game: game.turn is N)


def late_twice(**terms):
    return late(to_north(late(table(**TERMS | terms)).move()))


def empty(millis, **terms):
    """North's seat, which is on turn."""
    return after(millis, table(**terms).act(SeatReplaced(N)))


def with_a_bot(seat, **terms):
    return table(**terms).act(SeatReplaced(seat)).act(PlayerJoined(seat, bot=True))


def west_replaced_in_a_pause(successor, **terms):
    """West was the last that the pause waited for. The server writes both entries before it deals."""
    server = paused(**TERMS, **terms).move().move().move()
    server.write(SeatReplaced(W))
    return server.act(successor)


@pytest.mark.parametrize(
    ("story", "words"),
    [
        (lambda: late_twice().act(by_clock()).move(), "The clock had a bot cover for North"),
        (lambda: late(to_north(to_north(late(table(**TERMS)).move()).move())).move(), "out of time 2 times"),
        (lambda: late(to_north(late_twice().act(by_clock()).move().act(PlayerBack(N)))).move(), "3 times"),
        (lambda: table().act(asked_by(E)).move(), "East had a bot cover for North."),
        (lambda: one_hand(away(table(pause=True, **TERMS), "NESW")), "Deals: 2 of 2"),
        (lambda: empty(OVERDUE_MILLIS, **TERMS).act(by_clock()).move().act(PlayerJoined(N)), "The clock had"),
        (lambda: empty(OVERDUE_MILLIS).act(asked_by(S)).move(), "South had a bot cover"),
        (lambda: empty(OVERDUE_MILLIS).act(PlayerAway(N, True)).move(), "meanwhile: 1."),
        (lambda: paused(**TERMS).move().move().move().act(SeatReplaced(W)), "Deals: 2 of 2"),
        (lambda: west_replaced_in_a_pause(PlayerJoined(W, bot=True)), "Deals: 2 of 2"),
        (lambda: west_replaced_in_a_pause(PlayerJoined(W, "new"), hosted=True).move(), "Deals: 2 of 2"),
    ],
)
def test_an_honest_log_is_clean(story, words):
    report = audit(stopped(story()).export(), public_key=KEY)
    assert report.verdict == "clean" and words in report.text(), report.text()


@pytest.mark.parametrize(
    ("story", "rule", "words"),
    [
        (lambda: after(9000, table(**TERMS)).act(by_clock()), "LOG-7", "not after two timeouts"),
        (lambda: late(table(**TERMS)).act(by_clock()), "LOG-7", "that seat's move"),
        (lambda: late_twice().move(), "LOG-7", "that seat's player_away"),
        (lambda: late_twice().act(by_clock(E)), "LOG-7", "that seat's player_away"),
        (lambda: late_twice(no_stalling=False).act(by_clock()), "LOG-7", "that seat's move"),
        (lambda: late_twice().act(by_clock()).act(PlayerBack(N)), "LOG-7", "that seat's move"),
        (lambda: table().act(asked_by(N)), "LOG-7", "Only another player"),
        (lambda: with_a_bot(E).act(asked_by(E)), "LOG-7", "Only another player"),
        (lambda: table().act(SeatReplaced(E)).act(asked_by(E)), "LOG-7", "Only another player"),
        (lambda: with_a_bot(N).act(asked_by(E)), "LOG-7", "no player is at that seat"),
        (lambda: table().act(PlayerAway(N, True, by_seat=E)), "LOG-7", "more than one cause"),
        (lambda: late(empty(0, clock=FORFEIT, no_stalling=True)), "LOG-7", "no clock runs on an empty seat"),
        (lambda: late(with_a_bot(N, clock=FORFEIT, no_stalling=True)), "LOG-7", "own bot plays"),
        (lambda: empty(OVERDUE_MILLIS - 1, **TERMS).act(by_clock()), "LOG-8", "for two minutes"),
        (lambda: empty(OVERDUE_MILLIS - 1).act(asked_by(S)), "LOG-8", "for two minutes"),
        (lambda: empty(OVERDUE_MILLIS - 1).act(PlayerAway(N, True)), "LOG-8", "for two minutes"),
        (
            lambda: after(OVERDUE_MILLIS, table().act(SeatReplaced(E))).act(asked_by(S, E)),
            "LOG-8",
            "two minutes",
        ),
        (lambda: empty(OVERDUE_MILLIS, clock=BOT).act(by_clock()), "LOG-8", "terms do not allow"),
        (lambda: empty(OVERDUE_MILLIS).act(asked_by(S)).end(Ending.RESIGNED, N), "LOG-7", "seat is empty"),
    ],
)
def test_a_forgery_is_caught_though_the_servers_key_seals_it(story, rule, words):
    report = audit(stopped(story()).export(), public_key=KEY)
    (finding,) = report.findings
    assert report.verdict == "irregular" and (finding.rule, words in finding.message) == (rule, True), finding


async def test_a_real_server_that_gives_the_last_awaited_seat_to_a_bot_is_not_accused():
    async with referee_on(SteadyStore()) as referee:
        game_id = await hosted(referee, rules=Rules(target=99), clock=TurnClock(60_000), pause=True)
        await play_until(referee, game_id, BETWEEN_HANDS)
        for seat in "NES":
            await referee.make_move(Caller.player(game_id, seat), "ready")
        await referee.replace_seat(Caller.host(game_id), "W", bot=True)
        await referee.abandon_game(Caller.host(game_id))
        assert await verdict(referee, game_id) == "clean"
