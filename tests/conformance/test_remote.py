"""The same cases over each transport, and `referee conform`."""

import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import grpc
import pytest
from typer.testing import CliRunner

from referee import Malformed
from referee.cli.parser import app
from referee.conformance.remote import RemoteDriver
from referee.conformance.runner import load_cases, run_case
from referee.v1 import referee_pb2 as pb
from tests.servers import Server, bearer, certificate

CASES = {case["name"]: case for case in load_cases()}
# Between them these hold every kind of step and of fact.
SAMPLE = "OPTION-1.1 OPTION-1.5 KITTY-1.1 CONTRACT-3.2 JOKER-5.1 BID-6.1 END-5.1 END-6.1 game.every-trick"


def conform(*flags):
    return CliRunner().invoke(app, ["conform", *flags], env={"REFEREE_SERVER": None})


def command(*flags):
    return subprocess.run(
        [sys.executable, "-m", "referee", "conform", *flags], capture_output=True, text=True
    )


@pytest.mark.parametrize("name", SAMPLE.split())
def test_a_case_passes(server, transport, name):
    assert run_case(RemoteDriver(server.over(transport).channel), CASES[name]) is None


@pytest.mark.long
@pytest.mark.timeout(1200)
def test_every_case_passes_over_connect(server):
    driver = RemoteDriver(server.over("connect").channel)
    assert {name: fault for name, case in CASES.items() if (fault := run_case(driver, case))} == {}


@pytest.mark.slow
@pytest.mark.timeout(1200)  # over 11,000 calls, most of them synced to disk
def test_every_case_passes_and_no_game_stays_open(tmp_path):
    with Server(tmp_path, "--limit", "requests_per_second=500") as server:
        result = command("--server", server.address)
        assert result.stdout == f"{len(CASES)} of {len(CASES)} cases pass on {server.address}.\n"
        assert result.returncode == 0
        request = pb.ListGamesRequest(page_size=1000)
        games = server.stub.ListGames(request, metadata=bearer(server.keys.operator_key)).games
    assert [game.state for game in games] == [pb.GAME_STATE_ENDED] * sum(
        "invalid" not in c for c in CASES.values()
    )


@contextmanager
def relay(server, meddle):
    """Somebody else's server: ours, behind a hook, with only the four calls that the cases may use."""

    def handler(rpc):
        forward = server.channel.unary_unary(f"/referee.v1.RefereeService/{rpc}")

        def handle(request, context):
            metadata = [each for each in context.invocation_metadata() if each[0] == "authorization"]
            request = meddle(rpc, request, context) or request
            try:
                return forward(request, metadata=metadata)
            except grpc.RpcError as error:
                context.set_trailing_metadata(error.trailing_metadata())
                context.abort(error.code(), error.details())

        return grpc.unary_unary_rpc_method_handler(handle)

    handlers = {rpc: handler(rpc) for rpc in ("CreateGame", "JoinGame", "MakeMove", "GetGame")}
    with ThreadPoolExecutor(1) as pool:
        other = grpc.server(
            pool, [grpc.method_handlers_generic_handler("referee.v1.RefereeService", handlers)]
        )
        port = other.add_insecure_port("127.0.0.1:0")
        other.start()
        try:
            yield f"127.0.0.1:{port}"
        finally:
            other.stop(None).wait()


def test_a_faulty_server_has_its_failures_listed_by_rule(server):
    def aces_low(rpc, request, context):
        if rpc == "CreateGame":
            return request + pb.CreateGameRequest(options={"downtown_ace": "low"}).SerializeToString()
        return None

    with relay(server, aces_low) as address:
        result = conform("--server", address, "--only", "rank")
    assert result.stdout.splitlines() == [
        "RANK-2",
        '  RANK-2.1, step 11: As N sees it, trick_winner is "N", not "E".',
        f"5 of 6 cases pass on {address}.",
        "Rules with failures: RANK-2",
    ]
    assert result.exit_code == 1


def test_a_crash_fails_the_case_and_its_text_stays_text(server):
    def crash(rpc, request, context):
        if rpc == "GetGame":
            context.abort(grpc.StatusCode.INTERNAL, "oops \x1b[2J")

    with relay(server, crash) as address:
        result = conform("--server", address, "--only", "DEAL-1.1", "--only", "OPTION-1.1")
    assert "GetGame gave INTERNAL: oops \\x1b[2J (with no ErrorInfo)" in result.stdout
    assert "1 of 2 cases pass" in result.stdout


def test_it_waits_when_rate_limited_and_resigns_at_the_end(server):
    calls = []

    def grudging(rpc, request, context):
        calls.append((rpc, request))
        if len(calls) % 2:
            context.abort(grpc.StatusCode.RESOURCE_EXHAUSTED, "Slow down.")

    with relay(server, grudging) as address:
        assert conform("--server", address, "--only", "DEAL-1.1").exit_code == 0
    assert calls[0::2] == calls[1::2]
    assert pb.MakeMoveRequest.FromString(calls[-1][1]).move.HasField("resign")


def test_a_closed_server_needs_the_operator_key(server):
    key = server.keys.operator_key

    def closed(rpc, request, context):
        if rpc == "CreateGame" and bearer(key)[0] not in context.invocation_metadata():
            context.abort(grpc.StatusCode.UNAUTHENTICATED, "Who?")

    with relay(server, closed) as address:
        assert "--operator-key" in str(conform("--server", address).exception)
        assert conform("--server", address, "--only", "DEAL-1.1", "--operator-key", key).exit_code == 0


def test_no_server_is_one_line():
    with socket.socket() as held:  # bound and not listening, so the port is nobody else's
        held.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{held.getsockname()[1]}"
        result = command("--server", address)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert result.stderr.startswith(f"referee: Cannot use the referee at {address}.")


def test_over_tls_and_the_mistakes_with_it(tmp_path):
    chain, key = certificate(tmp_path, "server")
    with Server(tmp_path / "data", "--tls-cert", chain, "--tls-key", key) as server:

        def attempt(*flags):
            return conform("--server", server.address, "--only", "DEAL-1.1", *map(str, flags))

        assert attempt("--ca", chain).stdout.startswith("1 of 1 cases pass")
        assert "does it need TLS?" in str(attempt().exception)
        assert "its certificate is not trusted" in str(attempt("--tls").exception)
        assert "is not a certificate" in str(attempt("--ca", key).exception)


def test_its_games_are_labelled_as_no_real_ones(server):
    assert run_case(RemoteDriver(server.channel), CASES["DEAL-1.1"]) is None
    request = pb.ListGamesRequest(labels={"conformance": "DEAL-1.1"})
    assert server.stub.ListGames(request, metadata=bearer(server.keys.operator_key)).games


@pytest.mark.parametrize(("only", "count"), [("PLAY-3.1", 1), ("play-1", 2), ("TABLE", 4)])
def test_without_a_server_the_engine_is_tested(only, count):
    result = conform("--only", only)
    assert result.stdout.startswith(f"{count} of {count} cases pass on this package's engine")


def test_an_unknown_rule_is_not_a_pass():
    assert isinstance(conform("--only", "PLAY-99").exception, Malformed)
