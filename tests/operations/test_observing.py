"""Logs and metrics: what they tell, and what they never do."""

import json
import re
import sys
from datetime import datetime

import grpc
import pytest

from referee import PASS
from referee.protocol import Setup, TurnClock
from referee.v1 import referee_pb2 as pb
from referee.wire.errors import refusal_in
from referee.wire.values import move_to_wire
from tests.cli.moving import refusal
from tests.needs import ROOT
from tests.operations.faults import stopped
from tests.operations.probes import METRICS, clean_entries, ending, metrics, metrics_page, until
from tests.server.tables import Table, refused
from tests.servers import Server, bearer

ANY_CARD = re.compile(r"\b([2-9TJQKA][CDHS]|[BL]J)\b")


def test_the_log_is_json_lines_and_the_metrics_count_what_happened(observed):
    before = metrics(observed)
    table = Table(observed, Setup(dealer="W"))
    table.move("N", PASS)
    with refused("NOT_YOUR_TURN"):
        table.move("N", PASS)
    clean_entries(table)
    grown = {name: value - before.get(name, 0) for name, value in metrics(observed).items()}
    assert grown["referee_games_created_total"] == grown["referee_games_ended_total"] == 1
    assert grown["referee_commands_total"] == 7
    assert grown['referee_calls_total{outcome="OK",rpc="MakeMove"}'] == 1
    assert grown['referee_calls_total{outcome="NOT_YOUR_TURN",rpc="MakeMove"}'] == 1
    assert grown['referee_call_seconds_count{rpc="JoinGame"}'] == 4

    lines = [json.loads(line) for line in observed.log.splitlines()]
    assert all(datetime.fromisoformat(line["time"]).tzinfo and line["level"] for line in lines)
    assert (lines[0]["message"], lines[0]["address"]) == ("serving", observed.address)
    ours = [
        (line["message"], line.get("reason")) for line in lines if line.get("game") == table.created.game_id
    ]
    assert ours == [("game created", None), ("game ended", "abandoned")]


def test_the_guide_lists_every_metric(observed):
    Table(observed, join=False)
    served = set(re.findall(r"^# TYPE (referee_\w+)", metrics_page(observed), re.MULTILINE))
    guide = (ROOT / "docs/deploying.md").read_text()
    assert set(re.findall(r"`(referee_\w+)", guide)) == {
        name for name in served if not name.endswith("_created")
    }


def secrets_of(server, table):
    keys = server.keys
    tokens = [*table.tokens.values(), *table.created.invites.values()]
    return [keys.signing_key, keys.token_key, keys.operator_key[-64:], *(token[-32:] for token in tokens)]


def error_of(call):
    """The reason, and all that the caller is told."""
    with pytest.raises(grpc.RpcError) as caught:
        call()
    return refusal_in(caught.value).reason, f"{caught.value.details()} {caught.value.trailing_metadata()}"


def test_no_card_token_or_key_shows_in_logs_metrics_or_errors_when_the_server_throws(tmp_path):
    fault = tmp_path / "fault"
    fault.write_text("")
    program = (sys.executable, str(ROOT / "tests/operations/planted.py"))
    with Server(tmp_path, *METRICS, program=program, env={"PLANTED_IN": str(tmp_path)}) as server:
        table = Table(server, Setup(dealer="W", bots="E", labels={"player's": "own text"}))
        secrets = [*secrets_of(server, table), "own text", "id-N"]
        (tmp_path / "secrets").write_text(" ".join([*secrets, *table.view("S").hand]))
        passing = pb.PlayRequest(move={"move": move_to_wire(PASS)})
        told = []
        for name, reason, call in [
            ("move", "INTERNAL", lambda: table.move("N", PASS)),
            ("append", "STORE_UNAVAILABLE", lambda: table.move("N", PASS)),
            ("update", "INTERNAL", lambda: list(table.call("WatchGame", "N", pb.WatchGameRequest()))),
            ("update", "INTERNAL", lambda: list(table.call("Play", "N", iter([pb.PlayRequest(start={})])))),
            ("export", "INTERNAL", table.export),
            ("", "BAD_TOKEN", lambda: server.stub.GetGame(pb.GetGameRequest(), metadata=bearer(secrets[0]))),
        ]:
            fault.write_text(name)
            given, said = error_of(call)
            assert given == reason
            told.append(said)

        fault.write_text("move")
        play = table.call("Play", "N", iter([pb.PlayRequest(start={}), passing]))
        answer = next(response.answers[0] for response in play if response.answers)
        assert answer.refusal.reason == "INTERNAL"
        for name, job in (("bot_move", "bots"), ("poll", "ticks")):
            fault.write_text(name)
            if job == "bots":
                table.move("N", PASS)
            until(lambda job=job: f"the referee's own work failed: {job} (RuntimeError)" in server.log)
        fault.write_text("stop")
        assert ending(server, Table(server, Setup(clock=TurnClock(100, "forfeit"))).created.game_id).winner

        page = metrics_page(server)
        assert server.stop() == 1
        everything = "\n".join([*told, answer.refusal.message, page, server.log])
        assert [secret for secret in secrets if secret in everything] == []
        assert ANY_CARD.findall(everything) == [] != ANY_CARD.findall((tmp_path / "secrets").read_text())
        assert all(json.loads(line) for line in server.log.splitlines())
        assert "planted.py" in server.logged("a call failed (RuntimeError)")[0]["where"][-1]


@pytest.mark.slow
def test_the_databases_password_shows_nowhere(tmp_path, postgres_cluster, postgres_url):
    url = postgres_url.replace("referee@", "referee:open-sesame@")
    with Server(tmp_path, *METRICS, env={"REFEREE_DATABASE": url}) as server:
        table = Table(server)
        with stopped(postgres_cluster):
            told = [*error_of(table.view), metrics_page(server)]
            for given in (url, url.replace("sesame", "sesame@"), url.replace("://", ":/"), f"{url}?port=x"):
                told.append(
                    refusal("serve", "--listen", "127.0.0.1:0", "--data", tmp_path, "--database", given)
                )
        assert "the store failed" in server.log
        assert "sesame" not in "\n".join([*told, server.log])
