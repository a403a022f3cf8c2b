import json
import shlex
import socket
from uuid import uuid4

import pytest

from referee import Rules
from referee.client import Client
from referee.protocol import TurnClock
from tests.cli.commands import complaint, run, run_apart

GAME, SECRET = "0" * 24, "0" * 32
INVITE = f"invite_{GAME}_N_{'0' * 64}_{SECRET}"


def test_every_flag_reaches_the_game(server, tmp_path):
    house, match = tmp_path / "house.toml", str(uuid4())
    house.write_text('preset = "classic"\ntarget = 9\n', encoding="utf-8-sig", newline="\r\n")
    flags = shlex.split(
        "--set min_bid=4 --bots EW --dealer west --clock 90.5 --on-timeout forfeit --pause --json"
    )
    result = run("create", "--rules", house, *flags, "--label", f"match={match}", "--server", server.address)
    created = json.loads(result.stdout)
    assert list(created) == ["game_id", "host_token", "spectator_token", "invites"]
    assert list(created["invites"]) == ["N", "S"]
    with Client(server.address, operator_key=server.keys.operator_key) as client:
        view = client.get_game(created["host_token"])
        assert [game.game_id for game in client.list_games(labels={"match": match}).games] == [view.game_id]
    assert view.rules == Rules.preset("classic", target=9, min_bid=4)
    assert (view.dealer, view.clock, view.pause) == ("W", TurnClock(90_500, "forfeit"), True)


@pytest.mark.parametrize("bots", ["ESW", "esw", "E,S,W", "east, South west"])
def test_for_a_person_it_says_what_to_do_next(server, bots):
    said = run("create", "--bots", bots, REFEREE_SERVER=server.address).stdout
    assert said.count("invite_") == 1 and "North  invite_" in said
    assert f"referee play --server {server.address} INVITE" in said


@pytest.mark.parametrize(
    ("flags", "status", "words"),
    [
        ("--bots NESW", 1, "At most three"),
        ("--bots EE", 2, "twice"),
        ("--bots X", 2, "not a seat"),
        ("--clock nan", 2, "--clock"),
        ("--clock 0", 2, "--clock"),
        ("--on-timeout bot", 2, "needs --clock"),
        ("--bank 60", 2, "--bank needs --clock"),
        ("--time-limit 0", 2, "--time-limit"),
        ("--bot-delay 61", 2, "from 0 to 60"),
        ("--label match", 2, "NAME=VALUE"),
        ("--label a=1 --label a=2", 2, "twice"),
        ("--rules clasic", 2, "classic"),
        ("--operator-key operator_wrong", 1, "not the server's operator key"),
        ("--ca no-such-file.pem", 2, "no-such-file.pem"),
    ],
)
def test_a_mistake_gets_one_line(server, flags, status, words):
    assert words in complaint(run("create", *flags.split(), "--server", server.address), status)


@pytest.mark.parametrize(
    ("runner", "command"),
    [
        (run, "create"),
        *(
            pytest.param(run_apart, command, marks=pytest.mark.slow)
            for command in (
                "create",
                f"bot {INVITE}",
                f"play {INVITE}",
                f"watch host_{GAME}_{SECRET}",
                f"export host_{GAME}_{SECRET}",
            )
        ),
    ],
)
def test_a_client_command_with_no_server_says_so_in_one_line(runner, command, tmp_path):
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{held.getsockname()[1]}"
        result = runner(*command.split(), "--server", address, REFEREE_STATE=tmp_path)
    assert complaint(result) == f"referee: Cannot reach a referee at {address}: connection refused.\n"
    assert not result.stdout


def test_a_timed_round_with_banks_and_slow_bots(server):
    flags = shlex.split(
        "--bots ESW --dealer N --clock 30 --bank 90.5 --time-limit 1500 --bot-delay 60 --json"
    )
    created = json.loads(run("create", *flags, "--server", server.address).stdout)
    with Client(server.address) as client:
        view = client.get_game(client.join_game(created["invites"]["N"]))
        client.abandon_game(created["host_token"])
    assert (view.clock, view.time_limit_millis) == (TurnClock(30_000, bank_millis=90_500), 1_500_000)
    assert (view.turn, view.auction) == ("E", ())
    told = run("watch", created["spectator_token"], "--server", server.address).stdout
    assert (
        "30 seconds, and each seat has a bank of 90.5 seconds. The last hand is called after 25 minutes."
        in told
    )
