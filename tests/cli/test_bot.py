import subprocess

import pytest

from referee import Rules
from referee.audit import audit
from referee.client import Client
from referee.protocol import Setup, TimedOut, TurnClock
from tests.cli.commands import REFEREE, complaint, environment, run
from tests.engine.table import KITTY, ONE_SUIT_EACH, won_by_north
from tests.servers import Server

ONE_HAND = Rules(max_hands=1)


def test_it_plays_a_game_with_pauses_from_an_invite_as_mail_breaks_it(server, client):
    created = client.create_game(Setup(Rules(max_hands=2, target=0), bots="NEW", pause=True))
    invite = created.invites["S"]
    result = run("bot", "--server", server.address, REFEREE_TOKEN=f"“{invite[:70]}\r\n {invite[70:]}”.")
    view = client.get_game(created.host_token)
    assert (result.returncode, result.stderr, view.players["S"].name) == (0, "", "Bot")
    assert f"{view.winner} win. Final score: {view.score}." in result.stdout and len(view.results) >= 2
    receipt = result.stdout.split()[-1]
    assert audit(client.export_log(created.host_token), receipts=[receipt]).verdict == "clean"
    assert "has been used" in complaint(run("bot", invite, "--server", server.address))


def test_it_takes_a_seats_token_and_shrugs_off_a_clock_that_beats_it(server, client):
    created = client.create_game(Setup(dealer="W", bots="ESW", clock=TurnClock(100, "forfeit")))
    token = client.join_game(created.invites["N"]).token
    result = run("bot", token, "--delay", 1.5, "--server", server.address)
    assert result.returncode == 0 and "North ran out of time. EW win." in result.stdout
    assert TimedOut("N") in [entry.event for update in client.watch_game(token) for entry in update.entries]


def test_with_a_state_folder_it_can_be_started_again(server, client, tmp_path):
    invite = client.create_game(Setup(ONE_HAND, bots="ESW")).invites["N"]
    first, second = (run("bot", invite, "--state", tmp_path, "--server", server.address) for _ in range(2))
    assert (first.returncode, second.returncode, first.stdout) == (0, 0, second.stdout)


def test_the_wrong_kind_of_token_is_named(server, client):
    created = client.create_game()
    for token, words in (
        (created.host_token, "a host's token"),
        (created.invites["N"][:-5], "not a whole token"),
        (server.keys.operator_key, "--operator-key"),
    ):
        said = complaint(run("bot", token, "--server", server.address), 2)
        assert words in said and token[-20:] not in said


@pytest.mark.slow
def test_it_rides_out_a_crash_of_the_server(tmp_path):
    with Server(tmp_path) as server, Client(server.address) as client:
        created = client.create_game(Setup(ONE_HAND, bots="ESW"))
        command = [*REFEREE, "bot", created.invites["N"], "--delay", "0.3", "--server", server.address]
        with subprocess.Popen(command, env=environment(), stdout=subprocess.DEVNULL) as bot:
            try:
                updates = client.watch_game(created.host_token, views=True)
                next(update for update in updates if update.view and update.view.tricks)
                server.restart()
                assert bot.wait(240) == 0
            finally:
                bot.kill()
        assert audit(client.export_log(created.host_token)).verdict == "clean"
        assert client.get_game(created.host_token).winner


def test_it_comes_back_to_a_seat_that_is_away_and_claims_when_it_can(server, client):
    rules = Rules(max_hands=1, claims=True)
    created = client.create_game(Setup(rules, dealer="W", deals=[ONE_SUIT_EACH]))
    north, *others = (client.join_game(created.invites[seat]) for seat in "NESW")
    for ticket, move in zip(
        (north, *others, north, north), (*won_by_north("4 up"), KITTY, "up spades"), strict=True
    ):
        client.make_move(ticket, move)
    for ticket in (*others, north):
        client.set_away(ticket)
    assert run("bot", north.token, "--server", server.address).returncode == 0
    view = client.get_game(north)
    assert view.results[0].claimed_by == "N" and "N" not in view.away


def test_a_name_in_another_encoding_is_refused_and_leaves_the_invite_good(server, client, tmp_path):
    invite = client.create_game(Setup(ONE_HAND, bots="ESW")).invites["N"]
    command = ("bot", invite, "--state", tmp_path, "--server", server.address, "--name")
    assert "not valid Unicode" in complaint(run(*command, "Jos\udce9"), 2)
    assert run(*command, "José").returncode == 0
