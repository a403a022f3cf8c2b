"""All the clients together."""

import json
from contextlib import ExitStack

import pytest

from referee import Rules
from referee.bots import choose
from referee.protocol import Setup
from tests.clients.programs import finish, run, started, wait_for
from tests.server.tables import Table
from tests.servers import Server

pytestmark = pytest.mark.slow


def tampered(lines):
    """Forgeries of a log, each with the entry that a verifier must name, if there is one."""
    played = next(n for n, line in enumerate(lines) if '"card_played"' in line)
    entry = json.loads(lines[played])
    entry["event"]["card"] = "3C" if entry["event"]["card"] == "2C" else "2C"
    yield [*lines[:played], json.dumps(entry), *lines[played + 1 :]], f"entry {played + 1}"
    yield [*lines[:played], *lines[played + 1 :]], ""
    yield [*lines[:-2], lines[-1]], ""
    yield lines[:-1], ""
    seal = json.loads(lines[-1])["seal"]
    yield [*lines[:-1], json.dumps({"seal": seal | {"signature": seal["signature"][::-1]}})], ""


def test_four_clients_finish_a_game_and_both_verifiers_agree(
    server, typescript, bare_player, grpcurl_player, tmp_path
):
    settings = {"cwd": tmp_path, "REFEREE_SERVER": server.address, "REFEREE_STATE": str(tmp_path / "state")}
    game = json.loads(run("referee", "create", "--set", "max_hands=1", "--json", **settings))
    players = {"N": typescript("src/bin/bot"), "E": ("referee", "bot"), "S": bare_player, "W": grpcurl_player}
    with ExitStack() as stack:
        processes = {
            seat: stack.enter_context(started(*player, game["invites"][seat], **settings))
            for seat, player in players.items()
        }
        printed = {seat: finish(process) for seat, process in processes.items()}

    log = tmp_path / "game.jsonl"
    run("referee", "export", game["spectator_token"], "--out", log, **settings)
    lines = log.read_text().splitlines()
    events = [json.loads(line)["event"] for line in lines[:-1]]
    joins = [event for event in events if event["type"] == "player_joined"]
    assert [(join["bot"], len(join["entropy"])) for join in joins] == [(False, 64)] * 4
    assert events[-1]["reason"] in ("max-hands", "target")
    for seat in "NSW":
        assert "NS {NS}, EW {EW}".format(**events[-1]["score"]) in printed[seat]

    key = ("--public-key", server.keys.public_keys[0])
    receipt = ("--receipt", printed["N"].split()[-1])
    for verifier in ("referee", "audit"), typescript("src/bin/verify"):
        run(*verifier, log, *key, *receipt)
        run(*verifier, log, "--public-key", "ab" * 32, status=1)
        run(*verifier, log, *key, "--receipt", f"9:{'ab' * 32}", status=1)
        for forgery, place in tampered(lines):
            (tmp_path / "forged.jsonl").write_text("\n".join(forgery))
            assert place in run(*verifier, tmp_path / "forged.jsonl", *key, status=1).lower()


def test_the_clients_ride_out_restarts_and_a_pause(typescript, bare_player, grpcurl_player, tmp_path):
    with Server(tmp_path) as server, ExitStack() as stack:
        table = Table(server, Setup(Rules.preset("standard", max_hands=2, target=0), pause=True), join=False)
        table.join("E")
        players = {"N": typescript("src/bin/bot"), "S": bare_player, "W": grpcurl_player}
        processes = [
            stack.enter_context(started(*player, table.created.invites[seat], REFEREE_SERVER=server.address))
            for seat, player in players.items()
        ]

        def my_turn():
            assert all(process.poll() in (None, 0) for process in processes), "a client gave up"
            view = table.view("E")
            return view if view.prompt.legal_moves or view.phase == "over" else None

        # The test plays East, so each outage strikes in mid-hand, just as the next seat's move is due.
        outages = {3: server.kill, 8: server.stop}
        moves = 0
        while (view := wait_for(my_turn)).phase != "over":
            table.move("E", choose(view, view.prompt.legal_moves))
            moves += 1
            if moves in outages:
                outages.pop(moves)()
                server.start()
        assert not outages
        assert all("Game over" in finish(process) for process in processes)

        log = tmp_path / "game.jsonl"
        log.write_text(table.export())
        assert log.read_text().count('"player_ready"') >= 4
        run("referee", "audit", log, "--public-key", server.keys.public_keys[0])


@pytest.mark.parametrize("name", ["typescript", "bare_player", "go_player", "grpcurl_player"])
def test_a_used_invite_or_a_missing_server_stops_a_client_with_the_cause(name, request, tmp_path):
    player = request.getfixturevalue(name)
    player = player("src/bin/bot") if name == "typescript" else player

    def failure():
        with started(*player, table.created.invites["N"], REFEREE_SERVER=server.address) as process:
            printed, _ = process.communicate(timeout=120)
        assert process.returncode != 0
        return printed

    with Server(tmp_path) as server:
        table = Table(server)
        assert "invite" in failure()
    printed = failure()
    assert server.address in printed and printed.count("\n") == 1
