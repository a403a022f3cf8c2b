"""Each release beside today's code: either's client on the other's server, its auditor, and its databases."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from referee import Deal, Rules
from referee.audit import audit
from referee.client import Client
from referee.protocol import Player, Setup, TurnClock
from referee.v1 import referee_pb2 as pb
from tests.client.both_clients import bot_move
from tests.clients.programs import run
from tests.engine.table import KITTY, SUITS
from tests.release import only, since
from tests.servers import Server

pytestmark = pytest.mark.slow
PLAYER = Path(__file__).with_name("player.py")


def test_its_client_plays_here_and_its_auditor_finds_the_log_clean(release, server, tmp_path):
    log = tmp_path / "game.jsonl"
    log.write_text(run(*release.python, PLAYER, server.address))
    report = run(*release.referee, "audit", log, "--json", "--public-key", server.keys.public_keys[0])
    assert json.loads(report)["verdict"] == "clean"


def play_where_bots_claim(release, server, log):
    """The release's client finishes the game. Returns what its auditor says of the log."""
    rules, deal = Rules(claims=True, target=0, max_hands=4, ties="stand"), Deal(SUITS, KITTY)
    with Client(server.address) as client:
        created = client.create_game(Setup(rules, bots="NEW", dealer="W", deals=[deal], bot_millis=1))
        said = run(*release.python, PLAYER.with_name("thin_player.py"), server.address, created.invites["S"])
        results = client.get_game(created.host_token).results
        log.write_text(client.export_log(created.host_token))
    assert said.split() == ["max-hands", "3"] and results[0].claimed_by
    assert not any("S" in (result.claimed_by, result.conceded_by) for result in results)
    return subprocess.run([*release.referee, "audit", log], capture_output=True, text=True)


@only("1.0.0")
def test_its_client_plays_past_claims_and_its_auditor_asks_for_a_newer_release(release, server, tmp_path):
    audited = play_where_bots_claim(release, server, tmp_path / "game.jsonl")
    assert "needs a newer release" in audited.stdout + audited.stderr


@since("1.1.0")
def test_its_client_plays_past_claims_and_its_auditor_finds_them_clean(release, server, tmp_path):
    audited = play_where_bots_claim(release, server, tmp_path / "game.jsonl")
    assert audited.returncode == 0 and "game.jsonl: clean" in audited.stdout


@since("1.1.0")
@pytest.mark.parametrize(
    "clock", [None, TurnClock(600_000, "forfeit", bank_millis=60_000)], ids=["untimed", "clock"]
)
def test_its_client_checks_the_deals_of_a_game_that_asks_for_nothing_new(release, server, clock):
    """With a clock, entry 1 has `no_stalling`, which the release does not know."""
    rules = Rules(target=0, max_hands=2, ties="stand")
    with Client(server.address) as client:
        created = client.create_game(Setup(rules, bots="NEW", clock=clock, pause=True))
        said = run(*release.python, PLAYER.with_name("thin_player.py"), server.address, created.invites["S"])
        log = client.export_log(created.host_token)
    report = audit(log, public_key=server.keys.public_keys[0])
    assert said.split() == ["max-hands", str(len(report.hands))] and report.verdict == "clean"
    assert ("no_stalling" in log) == (clock is not None)


def test_todays_client_plays_on_its_server_which_sends_the_same_rules(release, server, tmp_path):
    with release.server(tmp_path) as old:
        log = run(sys.executable, PLAYER, old.address)
        assert audit(log, public_key=old.keys.public_keys[0]).verdict == "clean"
        assert old.stub.ListPresets(pb.ListPresetsRequest()) == server.stub.ListPresets(
            pb.ListPresetsRequest()
        )


@pytest.mark.parametrize("store", ["sqlite", "postgresql"])
def test_its_database_goes_on_from_mid_hand(store, release, tmp_path, request):
    flags = ["--database", request.getfixturevalue("postgres_url")] if store == "postgresql" else []
    run(*release.referee, "keys", "--new", "--data", tmp_path)
    lead = {"NS": 100}  # a level score would bring a third hand
    setup = Setup(Rules(max_hands=2, target=0), score=lead, bots="ESW", clock=TurnClock(3_600_000, "forfeit"))
    with release.server(tmp_path, *flags) as old, Client(old.address) as client:
        waiting = client.create_game(Setup(bots="ESW"))
        created = client.create_game(setup, request_id="r" * 32)
        ticket = client.join_game(created.invites["N"], Player("id-N", "North"))
        with client.play(ticket) as table:
            for before in table.turns():
                if len(before.tricks) == 5:
                    break
                table.move(bot_move(before))

    with Server(tmp_path, *flags) as new, Client(new.address) as client:
        assert client.create_game(setup, request_id="r" * 32) == created
        after = client.get_game(ticket)
        assert (after.hand, after.tricks, after.players) == (before.hand, before.tricks, before.players)
        assert (after.prompt.seq, after.prompt.legal_moves) == (before.prompt.seq, before.prompt.legal_moves)
        with client.play(ticket, after=table.cursor) as table:
            for view in table.turns():
                table.move(bot_move(view))
        assert table.hands_checked == 2
        assert audit(client.export_log(ticket), public_key=old.keys.public_keys[0]).verdict == "clean"
        assert client.join_game(waiting.invites["N"]).seat == "N"
