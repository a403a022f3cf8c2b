"""What only the web transport has. The suites on access, secrecy, refusals and conformance run over it too."""

import gzip
import json
import socket
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from referee import Deal, Game, Rules
from referee.protocol import Setup
from referee.v1 import referee_pb2 as pb
from tests.needs import ROOT
from tests.operations.probes import METRICS, complaints, metrics, outcome, until
from tests.server.tables import Table, refused
from tests.servers import WEB, Server, bearer
from tests.web_channel import Stream, envelope, fetch, post


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    limits = ("--limit", "streams_per_token=2", "--limit", "audits=2")
    with Server(tmp_path_factory.mktemp("site"), *WEB, *METRICS, *limits) as server:
        yield server
        assert complaints(server) == []


def error_of(response):
    return json.loads(response.body)


def begun(server, rpc, body, **headers):
    """A connection with a request that has `body` so far, and is not finished."""
    connection = HTTPConnection(urlsplit(server.url).netloc, timeout=60)
    headers = {"transfer-encoding": "chunked", **{name.replace("_", "-"): v for name, v in headers.items()}}
    connection.request("POST", f"/referee.v1.RefereeService/{rpc}", headers=headers)
    if body:
        connection.send(chunk(body))
    return connection


def chunk(data):
    return b"%x\r\n%s\r\n" % (len(data), data)


def test_a_refusal_in_json_spells_out_its_reason_and_rule(site):
    table = Table(site)
    waiting = table.view().turn.left
    response = post(
        site.url,
        "MakeMove",
        '{"move": {"bid": {"isPass": true}}}',
        authorization=f"Bearer {table.tokens[waiting]}",
    )
    [detail] = error_of(response)["details"]
    assert (response.status, error_of(response)["code"]) == (400, "failed_precondition")
    assert (detail["type"], detail["debug"]["reason"]) == ("google.rpc.ErrorInfo", "NOT_YOUR_TURN")
    assert detail["debug"]["metadata"]["rule"]


@pytest.mark.parametrize(
    ("body", "headers"),
    [
        (b"", {}),
        (b'\xef\xbb\xbf\r\n{"preset": "standard"}\r\n', {"content_type": "Application/JSON; charset=UTF-8"}),
        (gzip.compress(b'{"request_id": ""}', mtime=0), {"content_encoding": "gzip"}),
        (b"{}", {"cookie": b"caf\xe9"}),
    ],
)
def test_a_request_is_read_as_tools_really_send_it(site, body, headers):
    assert json.loads(post(site.url, "CreateGame", body, **headers).body)["hostToken"]


@pytest.mark.parametrize(
    ("body", "reason", "said"),
    [
        (b'{"presett": "classic"}', "MALFORMED", 'no field named "presett"'),
        (b'{"dealer": "NORTH"}', "MALFORMED", "Invalid enum value NORTH"),
        (b"{preset: classic}", "MALFORMED", "line 1 column 2"),
        (b'{"preset": "\\ud800"}', "MALFORMED", "surrogate"),
        (b'{"\\ud800": 1}', "MALFORMED", "is not a CreateGameRequest"),
        (b'{"preset": "caf\xe9"}', "MALFORMED", "utf-8"),
        (b"[]", "MALFORMED", "not an object"),
        (b'{"deals":' + b"[" * 100_000, "MALFORMED", "is not a CreateGameRequest"),
        (b'{"deals":[' + b"{}," * 100_000 + b"{}]}", "TOO_LARGE", "at most 50,000 values"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_bad_json_is_refused_with_its_cause(site, body, reason, said):
    error = error_of(post(site.url, "CreateGame", body))
    assert (error["details"][0]["debug"]["reason"], said in error["message"]) == (reason, True), error


@pytest.mark.parametrize(
    ("rpc", "headers", "status", "said"),
    [
        ("CreateGame", {"content_type": "application/x-www-form-urlencoded"}, 415, "application/json"),
        ("CreateGame", {"content_type": "text/plain"}, 415, "application/json"),
        ("CreateGame", {"content_type": "application/grpc"}, 415, "application/grpc-web"),
        ("CreateGame", {"content_type": "application/grpc-web-text"}, 415, "application/grpc-web"),
        ("CreateGame", {"content_type": "application/proto"}, 400, "not a protobuf message"),
        ("CreateGame", {"connection": "upgrade", "upgrade": "h2c"}, 400, "Use HTTP/1.1"),
        ("WatchGame", {}, 415, "application/connect+json"),
        ("GetGame", {"authorization": b"Bearer caf\xe9"}, 401, "not known here"),
        ("Shuffle", {}, 404, "no such page or RPC"),
    ],
)
def test_a_call_that_is_made_wrongly_is_told_how(site, rpc, headers, status, said):
    response = post(site.url, rpc, **headers)
    assert (response.status, said in error_of(response)["message"]) == (status, True), response.body


def test_no_rpc_is_served_by_get_which_would_put_a_request_in_a_query(site):
    response = fetch(f"{site.url}referee.v1.RefereeService/ListPresets")
    assert (response.status, response.headers["allow"]) == (405, "POST")


def test_endless_headers_are_cut_off(site):
    url = urlsplit(site.url)
    with socket.create_connection((url.hostname, url.port), 60) as line, pytest.raises(ConnectionError):
        line.sendall(b"GET / HTTP/1.1\r\nX-Long: ")
        for _ in range(1000):
            line.sendall(b"x" * 65536)


@pytest.mark.parametrize("transport", ["grpc", "connect", "json", "grpc-web"])
def test_a_message_over_the_limit_is_refused_alike(site, transport):
    request = pb.CreateGameRequest(preset="x" * (1 << 20))
    assert outcome(lambda: site.over(transport).stub.CreateGame(request)) == "RESOURCE_EXHAUSTED"


def test_a_game_with_the_most_given_deals_fits_in_json(site):
    dealt = Game(seed=1).events[1]
    setup = Setup(Rules(max_hands=500), deals=[Deal(dealt.hands, dealt.kitty)] * 500)
    assert Table(site.over("json"), setup).view().given_deals == 500


def test_a_file_may_be_larger_than_any_other_request(site, transport):
    log = (ROOT / "tests/promises/v1/straight.jsonl").read_bytes() + b" " * (2 << 20)
    answer = site.over(transport).stub.AuditFile(pb.AuditFileRequest(file=log))
    assert answer.report.verdict == "clean"


def test_a_file_is_not_waited_for_without_a_right_to_send_it_and_strangers_leave_the_operator_room(site):
    def outcome_of(**headers):
        with closing(
            begun(site, "AuditFile", b"{", content_type="application/json", **headers)
        ) as connection:
            return json.load(connection.getresponse())["details"][0]["debug"]["reason"]

    def audited(key=None):
        return outcome(lambda: site.stub.AuditFile(pb.AuditFileRequest(), metadata=key and bearer(key)))

    assert outcome_of(authorization="Bearer nonsense") == "BAD_TOKEN"
    idle = [begun(site, "AuditFile", b"{", content_type="application/json") for _ in range(2)]
    assert post(site.url, "ListPresets").status == 200  # so those two have been seen
    assert (outcome_of(), audited(), audited(site.keys.operator_key)) == (
        "RATE_LIMITED",
        "RATE_LIMITED",
        "OK",
    )
    for connection in idle:
        connection.close()
    until(lambda: audited() == "OK")


def test_streams_are_limited_and_counted_together_and_a_closed_tab_frees_its_own(site):
    table, request = Table(site), pb.WatchGameRequest(heartbeat_millis=60_000)
    closed = 'referee_calls_total{outcome="CANCELLED",rpc="WatchGame"}'
    before = metrics(site).get(closed, 0)
    next(native := table.call("WatchGame", "N", request))
    table.server = site.over("connect")
    next(tab := table.call("WatchGame", "N", request))
    with refused("TOO_MANY_STREAMS"):
        next(table.call("WatchGame", "N", request))
    tab.cancel()
    until(lambda: metrics(site).get(closed) == before + 1, seconds=30)
    assert metrics(site)["referee_streams"] == 1
    native.cancel()
    until(lambda: metrics(site)["referee_streams"] == 0)


@pytest.mark.parametrize("end", ["hangs up", "resigns", "garbles"])
def test_play_works_for_a_client_that_can_stream_a_request(site, end):
    table = Table(site)
    start = envelope(pb.PlayRequest(start={}).SerializeToString())
    headers = {"content_type": "application/connect+proto", "authorization": f"Bearer {table.tokens['N']}"}
    with closing(begun(site, "Play", start, **headers)) as connection:
        stream = Stream(connection, pb.PlayResponse.FromString)
        assert next(stream).events
        if end == "resigns":
            connection.send(
                chunk(envelope(pb.PlayRequest(move={"move": {"resign": {}}}).SerializeToString()))
            )
            assert list(stream)[-1].events[-1].HasField("game_ended")
        elif end == "garbles":
            connection.send(chunk(b"\xff" * 5))
            with refused("MALFORMED"):
                list(stream)
        stream.cancel()
    until(lambda: metrics(site)["referee_streams"] == 0)


@pytest.mark.slow
def test_a_stop_ends_the_streams_and_waits_for_no_caller_for_long(tmp_path):
    with Server(tmp_path, *WEB) as server:
        stream = Table(server.over("connect")).call("WatchGame", "N", pb.WatchGameRequest())
        with closing(begun(server, "CreateGame", b"{", content_type="application/json")):
            assert next(stream).events and post(server.url, "ListPresets").status == 200
            assert server.stop() == 0
        with refused("SHUTTING_DOWN"):
            list(stream)
        assert complaints(server) == []
