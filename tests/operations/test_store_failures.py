"""The store fails under a real server."""

from uuid import uuid4

import pytest

from referee import PASS
from referee.engine.outcome import move_in
from referee.protocol import Setup
from referee.v1 import referee_pb2 as pb
from referee.wire.values import move_to_wire
from tests.operations.faults import DatabaseProxy, disk_full, stopped
from tests.operations.probes import METRICS, clean_entries, is_serving, metrics, until
from tests.postgres import execute
from tests.server.tables import Table, refused
from tests.servers import Server

POSTGRES = pytest.param("postgres", marks=pytest.mark.slow)


def check_the_retry_counts_once(table, stream):
    first, second = (table.move("N", PASS, request_id="pass") for _ in range(2))
    assert first.events == second.events
    entries = clean_entries(table)
    assert [move_in(entry.event) for entry in entries if move_in(entry.event)] == [("N", PASS)]
    assert [event.hash for each in stream for event in each.events] == [entry.hash for entry in entries]


def watched_table(server):
    table = Table(server, Setup(dealer="W"))
    return table, table.call("WatchGame", "E", pb.WatchGameRequest())


@pytest.mark.parametrize("database", ["sqlite", POSTGRES], indirect=True)
def test_a_full_disk_gives_unavailable_and_the_retry_counts_once(tmp_path, database):
    with Server(tmp_path, *database, *METRICS) as server:
        table, stream = watched_table(server)
        with disk_full(server, *database[1:]):
            with refused("STORE_UNAVAILABLE"):
                table.move("N", PASS, request_id="pass")
            with refused("STORE_UNAVAILABLE"):
                Table(server)
            move = pb.MakeMoveRequest(move=move_to_wire(PASS), request_id="pass")
            play = table.call("Play", "N", iter([pb.PlayRequest(start={}), pb.PlayRequest(move=move)]))
            answer = next(response.answers[0] for response in play if response.answers)
            assert answer.refusal.reason == "STORE_UNAVAILABLE"
            assert table.view().auction == ()
            if not database:  # only there does the pulse fail too, with no caller
                until(lambda: not is_serving(server))
        check_the_retry_counts_once(table, stream)
        until(lambda: is_serving(server))
        assert metrics(server)["referee_store_failures_total"] >= 3
        until(lambda: "the store answers again" in server.log)


@pytest.mark.slow
def test_no_move_is_acknowledged_while_the_sqlite_file_is_gone(tmp_path):
    with Server(tmp_path) as server:
        table, stream = watched_table(server)
        assert table.view().turn == "N"
        aside = (tmp_path / "referee.db").rename(tmp_path / "aside")
        for _ in range(2):
            with refused("STORE_UNAVAILABLE"):
                table.move("N", PASS, request_id="pass")
        until(lambda: not is_serving(server))
        assert "referee.db was deleted, moved or replaced" in server.log
        aside.rename(tmp_path / "referee.db")
        check_the_retry_counts_once(table, stream)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("lost", "then", "committed"), [("request", "cut", 0), ("reply", "cut", 1), ("reply", "stall", 1)]
)
def test_a_lost_commit_or_reply_gives_unavailable_and_the_retry_counts_once(
    tmp_path, postgres_url, lost, then, committed
):
    with DatabaseProxy(postgres_url) as proxy, Server(tmp_path, "--database", proxy.url) as server:
        table, stream = watched_table(server)
        head = table.view().prompt.seq
        getattr(proxy, f"lose_{lost}")(then)
        with refused("STORE_UNAVAILABLE"):
            table.move("N", PASS, request_id="pass")
        assert execute(postgres_url, "SELECT head FROM referee.games") == [(head + committed,)]
        assert table.view().prompt.seq == head + committed
        check_the_retry_counts_once(table, stream)

        create = pb.CreateGameRequest(request_id=str(uuid4()))
        getattr(proxy, f"lose_{lost}")()
        with refused("STORE_UNAVAILABLE"):
            server.stub.CreateGame(create)
        assert server.stub.CreateGame(create) == server.stub.CreateGame(create)
        assert execute(postgres_url, "SELECT count(*) FROM referee.games") == [(2,)]


@pytest.mark.slow
def test_health_follows_postgres_down_and_up(tmp_path, postgres_cluster, postgres_url):
    with Server(tmp_path, "--database", postgres_url, *METRICS) as server:
        table = Table(server, Setup(dealer="W"))
        until(lambda: is_serving(server))
        with stopped(postgres_cluster):
            for call in (lambda: table.move("N", PASS, request_id="pass"), table.view, table.export):
                with refused("STORE_UNAVAILABLE"):
                    call()
            until(lambda: not (is_serving(server) or is_serving(server, "referee.v1.RefereeService")))
            assert metrics(server)["referee_healthy"] == 0
        until(lambda: is_serving(server) and is_serving(server, "referee.v1.RefereeService"))
        check_the_retry_counts_once(table, table.call("WatchGame", "E", pb.WatchGameRequest()))
