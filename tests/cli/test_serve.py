import os
import socket
import sys

import grpc
import pytest
from cryptography.hazmat.primitives import serialization
from typer.testing import CliRunner

from referee.cli.parser import app
from referee.cli.terminal import Failed
from referee.client import Client
from referee.engine.refusals import Malformed
from referee.server.addresses import Address
from referee.service import Keys
from referee.v1 import referee_pb2 as pb
from tests.cli.moving import refusal
from tests.needs import ROOT
from tests.operations.probes import complaints, news, outcome
from tests.server.tables import Table, refused
from tests.servers import WEB, Server, certificate

ANY_PORT = ("--listen", "127.0.0.1:0")


@pytest.fixture
def turned_down(tmp_path, monkeypatch):
    """What `referee serve` says to flags that it refuses before it opens a store or a port."""
    monkeypatch.setattr(
        "referee.cli.commands.serve.log_as_json", lambda level: pytest.fail("it went on to start")
    )
    for name in [name for name in os.environ if name.startswith("REFEREE_") and "TESTS" not in name]:
        monkeypatch.delenv(name)

    def run(*flags, **env):
        arguments = ["serve", *ANY_PORT, "--data", tmp_path / "data", *flags]
        error = CliRunner().invoke(app, list(map(str, arguments)), env=env).exception
        assert isinstance(error, Failed | Malformed | FileNotFoundError), error
        assert not (tmp_path / "data").exists()
        return str(error)

    return run


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["--listen", "50051"], "Write HOST:PORT"),
        (["--listen", "localhost:65536"], "Write HOST:PORT"),
        (["--metrics", "9090"], "Write HOST:PORT"),
        (["--web", "8080"], "Write HOST:PORT"),
        (["--allow-origin", "https://club.example"], "needs --web"),
        ([*WEB, "--allow-origin", "*"], "is not an origin"),
        (["--trusted-proxy", "nginx"], "is not a proxy's address"),
        (["--open", "--closed"], "not both"),
        (["--keepalive", "0"], "1 to 86,400"),
        (["--keepalive", "nan"], "1 to 86,400"),
        (["--limit", "games=5"], "Limits: message_bytes, name_chars"),
        (["--limit", "open_games"], "is a whole number"),
        (["--limit", "Open-Games=1.5"], "open_games is a whole number"),
        (["--limit", "open_games=0"], "above 0"),
        (["--limit", "idle_seconds=inf"], "above 0"),
        (["--tls-key", "only.key"], "both --tls-cert and --tls-key"),
    ],
)
def test_a_bad_flag_is_explained(turned_down, flags, said):
    assert said in turned_down(*flags)


def test_an_address_that_is_not_loopback_needs_tls(turned_down):
    # This address is reserved for documentation, so it could not be bound even if the check failed.
    for flags in ((), ("--open",), ("--closed",)):
        assert "needs --tls-cert and --tls-key, or --insecure" in turned_down(
            "--listen", "192.0.2.1:0", *flags
        )
    assert "192.0.2.1:0 can be reached from other machines" in turned_down("--web", "192.0.2.1:0")
    local = {"127.0.0.1": True, "[::1]": True, "localhost": True, "0.0.0.0": False, "[::]": False, "0": False}
    assert {host: Address.parse(f"{host}:1").is_loopback for host in local} == local


def test_web_without_its_extra_says_what_to_install(turned_down, monkeypatch):
    monkeypatch.delitem(sys.modules, "referee.server.listener", raising=False)
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    assert "pip install 'bid-whist-referee[web]'" in turned_down(*WEB)


def test_a_certificate_that_cannot_serve_is_refused(turned_down, tmp_path):
    (cert, key), (_, other_key) = certificate(tmp_path, "one"), certificate(tmp_path, "other")
    locked = certificate(tmp_path, "locked", serialization.BestAvailableEncryption(b"password"))
    for pair in ((cert, other_key), (key, cert), locked):
        assert "not a PEM certificate and its unencrypted key" in turned_down(
            "--tls-cert", pair[0], "--tls-key", pair[1]
        )
    assert "absent.key" in turned_down("--tls-cert", cert, "--tls-key", tmp_path / "absent.key")


def test_bad_keys_in_the_environment_are_refused_and_not_quoted(turned_down):
    keys = Keys()
    for text in (keys.to_json()[:-5], "/etc/referee/keys.json"):
        said = turned_down(REFEREE_KEYS=text)
        assert said.startswith("REFEREE_KEYS: ") and keys.signing_key not in said


def test_a_server_set_up_by_variables_speaks_only_tls(tmp_path):
    keys, (cert, key) = Keys(), certificate(tmp_path, "referee")
    env = {
        "REFEREE_TLS_CERT": str(cert),
        "REFEREE_TLS_KEY": str(key),
        "REFEREE_CLOSED": "true",
        "REFEREE_KEYS": keys.to_json(),
        "REFEREE_LOG_LEVEL": "warning",
    }
    with Server(tmp_path, env=env) as server:
        with Client(server.address, ca=cert, operator_key=keys.operator_key, first_patience=60) as client:
            info = client.get_server_info()
            assert (info.open, info.public_keys) == (False, keys.public_keys)
            assert client.get_game(client.create_game().host_token).phase == "waiting"
        assert outcome(lambda: Table(server)) == "UNAVAILABLE"
        distrust = grpc.ssl_channel_credentials(certificate(tmp_path, "other")[0].read_bytes())
        with grpc.secure_channel(server.address, distrust) as channel:
            call = channel.unary_unary("/referee.v1.RefereeService/ListPresets")
            assert outcome(lambda: call(b"")) == "UNAVAILABLE"
        assert news(server.log) == [] and not (tmp_path / "keys.json").exists()


def test_a_wrong_operator_key_is_called_that(server):
    with pytest.raises(grpc.RpcError, match="This operator key is not known here"):
        Table(server, key=Keys().operator_key)


def test_several_limits_fit_in_one_variable(turned_down):
    assert "labels is a whole number" in turned_down(REFEREE_LIMIT="open_games=5 labels=many")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("flags", "open"),
    [((), True), (("--closed",), False), (("--insecure",), False), (("--insecure", "--open"), True)],
)
def test_who_may_create_a_game(tmp_path, flags, open):
    with Server(tmp_path, *flags) as server:
        assert server.stub.GetServerInfo(pb.GetServerInfoRequest()).open is open
        assert outcome(lambda: Table(server)) == ("OK" if open else "BAD_TOKEN")
        assert Table(server, key=server.keys.operator_key).view().phase == "bidding"
        with refused("BAD_TOKEN"):
            server.stub.ListGames(pb.ListGamesRequest())


def test_a_second_server_on_the_same_port_or_file_says_why_it_stops(server, turned_down):
    table, port = Table(server), server.address.rpartition(":")[2]
    for address in (server.address, f"localhost:{port}"):
        assert "the port is in use" in turned_down("--listen", address)
        assert "the port is in use" in turned_down("--web", address)
    assert "Another server holds" in refusal("serve", *ANY_PORT, "--data", server.data)
    table.move(*table.next_move())


@pytest.mark.slow
def test_a_taken_metrics_port_is_explained_and_leaves_the_store_free(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        address = f"127.0.0.1:{taken.getsockname()[1]}"
        said = refusal("serve", *ANY_PORT, "--data", tmp_path, "--metrics", address)
    assert f"Cannot serve metrics on {address}" in said
    with Server(tmp_path) as server:
        assert complaints(server) == []


@pytest.mark.slow
def test_a_node_with_the_wrong_keys_refuses_to_start(tmp_path, postgres_url):
    with Server(tmp_path / "first", "--database", postgres_url) as first:
        command = ("serve", *ANY_PORT, "--data", tmp_path / "second", "--database", postgres_url)
        for source in ("are missing:", "are from"):
            said = refusal(*command)
            assert f"belongs to other keys (public key {first.keys.public_keys[0]})" in said
            assert f"{source} {tmp_path / 'second' / 'keys.json'}" in said
            Keys.load(tmp_path / "second" / "keys.json", create=True)
        table, env = Table(first), {"REFEREE_KEYS": first.keys.to_json()}
        with Server(tmp_path / "second", "--database", postgres_url, env=env) as table.server:
            table.move(*table.next_move())


def test_the_guide_lists_every_flag():
    guide = (ROOT / "docs/deploying.md").read_text()
    words = CliRunner().invoke(app, ["serve", "--help"]).output.partition("Options:")[2].splitlines()
    flags = {line.split()[0] for line in words if line.startswith("  --")} - {"--help"}
    assert flags == {line.split("`")[1].split()[0] for line in guide.splitlines() if line.startswith("| `--")}
