"""Requests that never end, and requests that are much work to decode."""

import gzip
import json
import socket
import sys
import threading
from base64 import b64encode
from contextlib import ExitStack, closing, suppress
from urllib.parse import urlsplit

import pytest

from referee.server.rpcs import PUBLIC_RPCS, SERVICE
from referee.v1 import referee_pb2 as pb
from referee.wire.errors import refusal_in
from tests.needs import ROOT
from tests.operations.probes import complaints, outcome, until
from tests.server.tables import Table
from tests.server.test_web import begun, error_of
from tests.servers import WEB, Server, bearer
from tests.web_channel import envelope, post

LIMITED = """
from referee.cli import main
from referee.server import intake
intake.REQUEST_SECONDS = intake.UPLOAD_SECONDS = 2
main()
"""
HEAD = "POST /referee.v1.RefereeService/{} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"


@pytest.fixture(scope="module")
def hasty(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("hasty"), *WEB, program=(sys.executable, "-c", LIMITED)) as server:
        yield server
        assert complaints(server) == []


@pytest.fixture(scope="module")
def closed(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("closed"), *WEB, "--closed") as server:
        yield server
        assert complaints(server) == []


@pytest.fixture
def unsent():
    """Starts a gRPC call whose request never comes."""
    over = threading.Event()

    def start(server, path, token=None):
        call = server.channel.stream_unary(path)
        return call.future(iter(over.wait, True), metadata=token and bearer(token), timeout=25)

    yield start
    over.set()


def path_of(rpc):
    return f"/{SERVICE.full_name}/{rpc}"


def sent(address, text):
    host, port = address.split(":")
    line = socket.create_connection((host, port), 25)
    line.sendall(text.encode())
    return line


def read_until_dropped(line):
    data = b""
    with suppress(ConnectionError):
        while more := line.recv(65536):
            data += more
    return data


@pytest.mark.slow
def test_a_request_that_stalls_anywhere_is_dropped(hasty):
    web, whole = urlsplit(hasty.url).netloc, HEAD.format("ListPresets") + "Content-Length: 2\r\n\r\n{}"
    stalls = [
        (hasty.address, "", b""),
        (web, "", b""),
        (web, HEAD.format("CreateGame"), b""),
        (web, HEAD.format("CreateGame") + "Content-Length: 9\r\n\r\n{", b"request did not end within 2 s"),
        (web, HEAD.format("CreateGame") + "Content-Length: 999999\r\n\r\n{", b"request did not end"),
        (web, HEAD.format("AuditFile") + "Content-Length: 9\r\n\r\n{", b"upload did not end"),
        (web, HEAD.format("Shuffle") + "Content-Length: 9\r\n\r\n{", b"no such page"),
    ]
    with ExitStack() as stack:
        lines = [stack.enter_context(sent(address, text)) for address, text, _ in stalls]
        later = [stack.enter_context(sent(web, whole)) for _ in range(2)]
        for line, more in zip(later, (b"POST /", b"\r\n"), strict=True):
            assert b"200 OK" in line.recv(99)
            line.sendall(more)
        for line, (*_, said) in zip(lines, stalls, strict=True):
            assert said in read_until_dropped(line)
        for line in later:
            read_until_dropped(line)


@pytest.mark.slow
def test_a_grpc_call_whose_request_never_comes_is_ended_and_a_quiet_stream_is_not(hasty, unsent):
    table = Table(hasty)
    watches = [
        each.stub.WatchGame(pb.WatchGameRequest(), metadata=bearer(table.tokens["N"]))
        for each in (hasty, hasty.over("connect"))
    ]
    assert all(next(watch).events for watch in watches)
    ours = [unsent(hasty, path_of(rpc)) for rpc in ("CreateGame", "DescribeRules", "AuditFile")]
    ours += [unsent(hasty, path_of(rpc), table.tokens["N"]) for rpc in ("MakeMove", "WatchGame")]
    others = [
        unsent(hasty, "/grpc.health.v1.Health/Check"),
        unsent(hasty, "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo"),
    ]
    assert all("did not end within 2 seconds" in call.exception().details() for call in ours + others)
    table.move(*table.next_move())
    assert all(any(response.events for response in watch) for watch in watches)
    for watch in watches:
        watch.cancel()


@pytest.mark.slow
@pytest.mark.parametrize("token", [None, "nonsense"])
def test_no_grpc_request_is_waited_for_without_a_token(closed, unsent, token):
    for rpc in sorted({*SERVICE.methods_by_name} - {*PUBLIC_RPCS}):
        assert refusal_in(unsent(closed, path_of(rpc), token).exception()).reason == "BAD_TOKEN", rpc


@pytest.mark.slow
def test_no_large_body_is_waited_for_or_inflated_without_a_token(closed):
    with sent(
        urlsplit(closed.url).netloc, HEAD.format("CreateGame") + "Content-Length: 1048576\r\n\r\n"
    ) as line:
        assert b" 401 " in line.recv(99)
    with closing(begun(closed, "MakeMove", b" " * 100_000, content_type="application/json")) as connection:
        assert "needs a seat's token" in json.load(connection.getresponse())["message"]
    packed = gzip.compress(b"[" * 1_000_000)
    assert post(closed.url, "CreateGame", packed, content_encoding="gzip").status == 401


@pytest.mark.slow
def test_a_stranger_can_leave_only_so_many_requests_unfinished(closed, unsent):
    calls = [unsent(closed, path_of("DescribeRules")) for _ in range(65)]
    [refused] = until(lambda: [call for call in calls if call.done()])
    assert refusal_in(refused.exception()).reason == "RATE_LIMITED"
    assert Table(closed, key=closed.keys.operator_key).view().phase == "bidding"
    for call in calls:
        call.cancel()
    until(lambda: outcome(lambda: closed.stub.DescribeRules(pb.DescribeRulesRequest())) == "OK")


@pytest.mark.parametrize(
    ("body", "status", "said"),
    [
        (gzip.compress(b" " * 100_000 + b"{}", mtime=0), 200, "hostToken"),
        (gzip.compress(b" " * (2 << 20) + b"{}", mtime=0), 429, "larger than 1048576 bytes"),
        (gzip.compress(b"{}", mtime=0)[:-3], 400, "not one whole gzip stream"),
        (gzip.compress(b"{}", mtime=0) * 2, 400, "not one whole gzip stream"),
        (b"{}", 400, "not one whole gzip stream"),
    ],
    ids=["large", "too large", "cut short", "twice", "plain"],
)
def test_gzip_is_inflated_within_the_limit(server, body, status, said):
    response = post(server.url, "CreateGame", body, content_encoding="gzip")
    assert (response.status, said in response.body.decode()) == (status, True), response.body


def test_a_message_of_a_stream_may_be_gzipped(server):
    packed = b"\1" + envelope(gzip.compress(b'{"heartbeatMillis": 1}'))[1:]
    headers = {"content_type": "application/connect+json", "connect_content_encoding": "gzip"}
    token = Table(server, join=False).tokens["host"]
    response = post(server.url, "WatchGame", packed, authorization=f"Bearer {token}", **headers)
    assert b"heartbeat_millis is 100" in response.body


@pytest.mark.slow
def test_a_large_file_in_json_is_not_decoded_in_the_servers_process(tmp_path):
    """There, even a thread would keep the interpreter's lock from the event loop."""
    without_json = "from google.protobuf import json_format as j; j.Parse = None\n"
    program = (sys.executable, "-c", f"{without_json}from referee.cli import main; main()")
    log = (ROOT / "tests/promises/v1/straight.jsonl").read_bytes() + b" " * (3 << 20)
    with Server(tmp_path, *WEB, program=program) as server:

        def audited(key):
            body = gzip.compress(b'{"%s": "%s"}' % (key, b64encode(log)))
            return error_of(post(server.url, "AuditFile", body, content_encoding="gzip"))

        assert audited(b"file")["report"]["verdict"] == "clean"
        assert 'no field named "fil"' in audited(b"fil")["message"]
