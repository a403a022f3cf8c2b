"""Claims, cover, banks and timed rounds: what a server writes, and what its operator might forge and seal."""

import pytest

from referee import CLAIM, Rules
from referee.audit import audit
from referee.engine.check import optional_moves
from referee.engine.events import Claimed, Conceded, Ending, GameEnded
from referee.engine.seats import Seat, Tally, Team
from referee.log.events import (
    BankSpent,
    LastHandCalled,
    PlayerAway,
    PlayerBack,
    PlayerJoined,
    SeatReplaced,
    TurnClock,
)
from tests.audit.log.test_order import late
from tests.audit.served import KEY, Server

N, E, S, W = Seat
BANK = TurnClock(1000, bank_millis=500)
TIME, HOST = LastHandCalled(by_host=False), LastHandCalled(by_host=True)


def table(seed=0, **opening):
    """North is to bid."""
    return Server(Rules(target=99, claims=True), seed, dealer=W, **opening)


def after(millis, server):
    server.wait(millis)
    return server


def away(server, seats):
    for seat in seats:
        server.act(PlayerAway(Seat(seat), by_host=False))
    return server


def leading():
    return table().play(lambda game: game.phase == "playing")


def by_the_leader(server, kind):
    return server.act(kind(server.game.turn))


def claimable():
    def is_sure(game):
        return CLAIM in optional_moves(game) and len(game.tricks) < 10

    return next(server for seed in range(9) if is_sure((server := table(seed).play(is_sure)).game))


def one_hand(server):
    return server.play(lambda game: game.sheet.results)


def stopped(server):
    return server if server.game.phase == "over" else server.end(Ending.ABANDONED)


@pytest.mark.parametrize(
    ("story", "words"),
    [
        (lambda: by_the_leader(claimable(), Claimed), "claimed the rest"),
        (lambda: by_the_leader(leading(), Conceded), "conceded the rest"),
        (
            lambda: away(table(), "N").move().act(PlayerBack(N)),
            "North was away. Moves that a bot made meanwhile: 1.",
        ),
        (lambda: away(table(), "NESW").act(PlayerBack(S)).move(), "West was away"),
        (lambda: away(table(), "N").act(SeatReplaced(N)).act(PlayerJoined(N)).move(), "meanwhile: 0."),
        (lambda: one_hand(away(table(pause=True), "NES")).move().move(), "Deals: 2 of 2"),
        (lambda: after(1200, table(clock=BANK)).act(BankSpent(N, 200)).move(), "are legal"),
        (lambda: late(table(clock=BANK), millis=1500).move(), "North ran out of time"),
        (
            lambda: late(away(after(900, table(clock=BANK)), "N").act(PlayerBack(N)), millis=600).move(),
            "ran out",
        ),
        (lambda: table().act(HOST).play(), "the last hand was called"),
        (lambda: after(5000, table(time_limit_millis=5000)).act(TIME).play(), "the last hand was called"),
        (lambda: one_hand(table(pause=True)).act(HOST), "the last hand was called"),
    ],
)
def test_an_honest_log_is_clean(story, words):
    server = stopped(story())
    report = audit(server.export(), public_key=KEY)
    assert report.verdict == "clean" and words in report.text(), report.text()
    assert (report.score, report.winner) == (server.game.sheet.score, server.game.sheet.end.winner)
    for hand, result in zip(report.hands, server.game.sheet.results, strict=False):
        assert (hand.trick_winners, hand.books) == (result.trick_winners, result.books)


def with_300_left():
    server = after(1200, table(clock=BANK)).act(BankSpent(N, 200)).move()
    return server.play(lambda game: game.turn is N)


@pytest.mark.parametrize(
    ("story", "rule", "words"),
    [
        (lambda: by_the_leader(leading(), Claimed), "CLAIM-4", "is still out"),
        (lambda: by_the_leader(leading().move(), Conceded), "CLAIM-2", "Only the bidder"),
        (
            lambda: by_the_leader(away(server := leading(), server.game.turn), Conceded),
            "LOG-8",
            "A bot concedes",
        ),
        (lambda: away(table(), "NESW").move(), "LOG-8", "every player is away"),
        (lambda: away(table(), "NN"), "LOG-7", "no player is at that seat"),
        (lambda: table().act(PlayerBack(N)), "LOG-7", "was not away"),
        (lambda: late(away(table(clock=BANK), "N"), millis=9000), "LOG-7", "while away"),
        (lambda: late(table(clock=BANK), millis=1499), "LOG-7", "after 1,499 ms of an allowance of 1,500"),
        (lambda: late(with_300_left(), millis=1299), "LOG-7", "of an allowance of 1,300"),
        (
            lambda: late(after(2000, away(table(clock=BANK), "NESW")).act(PlayerBack(N))),
            "LOG-7",
            "after 1,000",
        ),
        (lambda: late(after(2000, table(clock=BANK)).act(SeatReplaced(N)), millis=5), "LOG-7", "after 5 ms"),
        (lambda: after(1200, table(clock=BANK)).act(BankSpent(N, 201)), "LOG-9", "ran over by 200 ms"),
        (lambda: after(1400, with_300_left()).act(BankSpent(N, 301)), "LOG-9", "held 300 ms"),
        (lambda: after(1200, table(clock=BANK)).act(BankSpent(N, -5)), "LOG-9", "charged -5 ms"),
        (lambda: after(1200, table(clock=BANK)).act(BankSpent(E, 100)), "LOG-9", "only a player on turn"),
        (
            lambda: after(1200, table(clock=BANK)).act(BankSpent(N, 200)).act(BankSpent(N, 200)),
            "LOG-7",
            "followed",
        ),
        (lambda: after(4999, table(time_limit_millis=5000)).act(TIME), "LOG-10", "after 4,999 ms of 5,000"),
        (lambda: table().act(TIME), "LOG-10", "no limit"),
        (lambda: table().act(HOST).act(HOST), "LOG-10", "called once"),
        (lambda: table(seated=False).act(HOST), "LOG-10", "after the first deal"),
        (
            lambda: one_hand(after(5000, table(time_limit_millis=5000))),
            "LOG-10",
            "dealt after the time limit",
        ),
        (lambda: table().act(HOST).end(Ending.LAST_HAND), "LOG-7", "cannot end by 'last-hand'"),
    ],
)
def test_a_forgery_is_caught_though_the_servers_key_seals_it(story, rule, words):
    report = audit(stopped(story()).export(), public_key=KEY)
    (finding,) = report.findings
    assert report.verdict == "irregular" and (finding.rule, words in finding.message) == (rule, True), finding


def test_the_round_cannot_be_given_to_the_team_that_is_behind():
    def forge(event, _):
        return GameEnded(event.reason, Team.EW, event.score) if isinstance(event, GameEnded) else None

    report = audit(table(forge=forge, score=Tally(50, 0)).act(HOST).play().export(), public_key=KEY)
    assert ([each.reason for each in report.findings], report.winner) == (["WRONG_OUTCOME"], "NS")
