"""What the server makes of a call that came through a proxy. tests/operations/test_proxies.py has real ones."""

import json
import socket
from urllib.parse import urlsplit

import pytest

from referee.server.proxies import Peer, TrustedProxies
from referee.v1 import referee_pb2 as pb
from tests.operations.probes import outcome
from tests.servers import WEB, Server, bearer
from tests.web_channel import fetch, post

CLUB = "https://club.example"
FORWARDED = (("x-forwarded-for", "192.0.2.1"),)


def created(server, metadata):
    return outcome(lambda: server.stub.CreateGame(pb.CreateGameRequest(), metadata=metadata))


@pytest.mark.parametrize("header", ["x-forwarded-for", "x-forwarded-proto", "forwarded", "x-real-ip", "via"])
def test_a_server_that_is_open_by_default_is_closed_through_a_proxy(server, transport, header):
    server, forwarded = server.over(transport), [(header, "192.0.2.1")]
    assert created(server, forwarded) == "BAD_TOKEN"
    assert outcome(lambda: server.stub.AuditFile(pb.AuditFileRequest(), metadata=forwarded)) == "BAD_TOKEN"
    assert not server.stub.GetServerInfo(pb.GetServerInfoRequest(), metadata=forwarded).open
    assert created(server, forwarded + bearer(server.keys.operator_key)) == created(server, None) == "OK"


def test_a_proxy_that_adds_no_header_is_known_by_the_host_the_page_or_its_old_http(server):
    key = f"Bearer {server.keys.operator_key}"
    assert post(server.url, "CreateGame", host="club.example").status == 403
    assert post(server.url, "CreateGame", host="club.example", authorization=key).status == 200
    assert post(server.url, "CreateGame", host="club.example", x_forwarded_for="192.0.2.1").status == 401
    assert fetch(server.url, host="club.example", x_forwarded_for="192.0.2.1").status == 200
    assert post(server.url, "CreateGame", origin=CLUB, sec_fetch_site="same-origin").status == 401
    assert "pass on the Host header" in post(server.url, "CreateGame", origin=CLUB).body.decode()
    with socket.create_connection(("127.0.0.1", urlsplit(server.url).port), 60) as line:
        line.sendall(
            b"POST /referee.v1.RefereeService/CreateGame HTTP/1.0\r\nHost: localhost\r\n"
            b"Content-Type: application/json\r\nContent-Length: 2\r\n\r\n{}"
        )
        assert b" 401 " in line.recv(99)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("flags", "direct", "proxied"),
    [
        (("--allow-origin", CLUB), "BAD_TOKEN", "BAD_TOKEN"),
        (("--trusted-proxy", "127.0.0.1"), "BAD_TOKEN", "BAD_TOKEN"),
        (("--allow-origin", "http://localhost:5173"), "OK", "BAD_TOKEN"),
        (("--allow-origin", CLUB, "--trusted-proxy", "127.0.0.1", "--open"), "OK", "OK"),
    ],
)
def test_a_server_that_names_a_public_origin_or_a_proxy_is_closed_unless_it_is_opened(
    tmp_path, flags, direct, proxied
):
    with Server(tmp_path, *WEB, *flags) as server:
        for each in (server, server.over("connect")):
            assert (created(each, None), created(each, FORWARDED)) == (direct, proxied)


@pytest.mark.parametrize(
    ("ip", "forwarded_for", "address"),
    [
        ("10.0.0.1", "192.0.2.1", "192.0.2.1"),
        ("10.0.0.1", "made up, 192.0.2.9, 192.0.2.1, 10.0.0.2", "192.0.2.1"),
        ("::ffff:10.0.0.1", "192.0.2.1:4711", "192.0.2.1"),
        ("::1", "[2001:DB8::1]:4711", "2001:db8::1"),
        ("10.0.0.1", "192.0.2.1, unknown", "10.0.0.1"),
        ("10.0.0.1", "", "10.0.0.1"),
        ("192.0.2.7", "192.0.2.1", "192.0.2.7"),
        ("", "192.0.2.1", ""),
    ],
)
def test_only_a_trusted_proxy_is_believed(ip, forwarded_for, address):
    assert TrustedProxies(["10.0.0.0/24", "::1"]).address_of(Peer(ip, forwarded_for, True)) == address


@pytest.mark.slow
@pytest.mark.parametrize(("trusted", "other"), [("127.0.0.0/8", "OK"), ("10.0.0.1", "RATE_LIMITED")])
def test_limits_count_the_address_that_a_trusted_proxy_gives(tmp_path, trusted, other):
    def asked(each, address):
        metadata = [("x-forwarded-for", address)]
        return outcome(lambda: each.stub.ListPresets(pb.ListPresetsRequest(), metadata=metadata))

    with Server(tmp_path, *WEB, "--trusted-proxy", trusted, "--limit", "requests_per_second=0.001") as server:
        assert asked(server, "192.0.2.1") == "OK"
        for number, each in enumerate((server, server.over("connect")), 2):
            assert asked(each, "192.0.2.200, 192.0.2.1") == "RATE_LIMITED"
            assert asked(each, f"192.0.2.{number}") == other


def test_probes_are_answered_under_any_name(server):
    for path in ("healthz", "readyz"):
        response = fetch(server.url + path, host="10.0.0.5:8080")
        assert (response.status, response.body, response.headers["cache-control"]) == (
            200,
            b"ok\n",
            "no-store",
        )
    assert json.loads(fetch(server.url + "readyz", "POST").body)["code"] == "unimplemented"
