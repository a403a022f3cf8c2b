"""Each limit that `--limit` sets, met over gRPC."""

import threading

import attrs
import grpc
import pytest

from referee.protocol import Setup, TurnClock
from referee.service import Limits
from referee.v1 import referee_pb2 as pb
from tests.cli.moving import as_operator
from tests.operations.probes import clean_entries, complaints, ending, listed, outcome, until
from tests.server.tables import Table, refused
from tests.servers import Server, bearer

TIGHT = {
    "message_bytes": 2000,
    "name_chars": 8,
    "labels": 2,
    "label_chars": 5,
    "streams_per_token": 2,
    "spectator_streams": 3,
    "open_games": 4,
    "replacements": 1,
    "absences": 1,
    "audits": 1,
    "cached_entries": 1,
}
BRIEF = {"requests_per_second": 5, "unstarted_seconds": 3, "idle_seconds": 4}


def limited(folder, limits):
    return Server(folder, *(part for name, most in limits.items() for part in ("--limit", f"{name}={most}")))


@pytest.fixture(scope="module")
def tight_server(tmp_path_factory):
    with limited(tmp_path_factory.mktemp("tight"), TIGHT) as server:
        yield server
        assert complaints(server) == []


@pytest.fixture
def tight(tight_server):
    yield tight_server
    stub, key = tight_server.stub, as_operator(tight_server)
    for game in stub.ListGames(pb.ListGamesRequest(), metadata=key).games:
        if not game.HasField("end"):
            stub.AbandonGame(pb.AbandonGameRequest(game_id=game.game_id), metadata=key)


@pytest.fixture(scope="module")
def brief(tmp_path_factory):
    with limited(tmp_path_factory.mktemp("brief"), BRIEF) as server:
        yield server


def test_every_limit_is_tried_here_and_told_to_clients(tight):
    assert TIGHT.keys() | BRIEF.keys() == attrs.fields_dict(Limits).keys()
    assert TIGHT.items() <= dict(tight.stub.GetServerInfo(pb.GetServerInfoRequest()).limits).items()


def test_a_message_past_the_limit_is_refused(tight):
    assert outcome(lambda: tight.stub.CreateGame(pb.CreateGameRequest(preset="x" * 1900))) == "MALFORMED"
    with pytest.raises(grpc.RpcError, match="2000") as caught:
        tight.stub.CreateGame(pb.CreateGameRequest(preset="x" * 2000))
    assert caught.value.code() is grpc.StatusCode.RESOURCE_EXHAUSTED
    large = pb.PlayRequest(move={"request_id": "x" * 2000})
    play = Table(tight).call("Play", "N", iter([pb.PlayRequest(start={}), large]))
    assert outcome(lambda: list(play)) == "RESOURCE_EXHAUSTED"


def test_names_and_labels_past_their_limits_are_refused(tight):
    for labels in ({"a": "", "b": "", "c": ""}, {"sixsix": ""}, {"a": "sixsix"}):
        with refused("TOO_LARGE"):
            Table(tight, Setup(labels=labels))
    invite = bearer(Table(tight, Setup(labels={"fives": "fives", "b": ""}), join=False).created.invites["N"])
    for field in ("name", "player_id"):
        with refused("TOO_LARGE"):
            tight.stub.JoinGame(pb.JoinGameRequest(**{field: "é" * 9}), metadata=invite)
    assert tight.stub.JoinGame(pb.JoinGameRequest(name="é" * 8, player_id="é" * 8), metadata=invite).token


@pytest.mark.parametrize(("who", "most"), [("N", 2), ("host", 2), ("spectator", 3)])
def test_a_stream_past_the_limit_is_refused_until_one_closes(tight, who, most):
    table = Table(tight)

    def watch(who):
        stream = table.call("WatchGame", who, pb.WatchGameRequest())
        next(stream)
        return stream

    streams = [watch(who) for _ in range(most)]
    with refused("TOO_MANY_STREAMS"):
        watch(who)
    with refused("TOO_MANY_STREAMS" if who == "N" else "NOT_ALLOWED"):
        next(table.call("Play", who, iter([pb.PlayRequest(start={})])))
    watch("E")
    streams[0].cancel()
    until(lambda: outcome(lambda: watch(who)) == "OK")


def test_a_game_past_the_limit_is_refused_until_one_ends(tight):
    tables = [Table(tight, join=False) for _ in range(TIGHT["open_games"])]
    for _ in range(2):
        with refused("TOO_MANY_GAMES"):
            Table(tight, join=False)
    clean_entries(tables[0])
    Table(tight, join=False)


def test_an_absence_past_the_limit_is_refused(tight):
    table = Table(tight)
    for away in (True, False):
        table.call("SetAway", "N", pb.SetAwayRequest(away=away))
    with refused("TOO_LARGE"):
        table.call("SetAway", "N", pb.SetAwayRequest(away=True))


def test_a_replacement_past_the_limit_is_refused(tight):
    table, request = Table(tight), pb.ReplaceSeatRequest(seat="SEAT_NORTH")
    table.call("ReplaceSeat", "host", request)
    with refused("TOO_LARGE"):
        table.call("ReplaceSeat", "host", request)


def test_an_audit_past_the_limit_is_refused_until_one_ends(tight):
    def audit():
        return tight.stub.AuditRecord(iter([pb.AuditRecordRequest(preset="no such preset")]))

    def endless():
        yield pb.AuditRecordRequest(chunk=b"x")
        done.wait()

    done = threading.Event()
    uploads = [tight.stub.AuditRecord.future(endless()) for _ in range(2)]
    try:
        [turned_away] = until(lambda: [upload for upload in uploads if upload.done()])
        assert outcome(turned_away.result) == outcome(audit) == "RATE_LIMITED"
    finally:
        for upload in uploads:
            upload.cancel()
        done.set()
    until(lambda: outcome(audit) == "MALFORMED")


@pytest.mark.slow
def test_a_server_ends_games_that_never_start_or_stand_idle(brief):
    waiting, idle = Table(brief, join=False), Table(brief, Setup(bots="NES", dealer="S"))
    timed = Table(brief, Setup(bots="NES", dealer="S", clock=TurnClock(3_600_000)))
    for table, seconds in ((waiting, 3), (idle, 4)):
        ending(brief, table.created.game_id)
        entries = clean_entries(table)
        assert (entries[-1].event.reason, entries[-1].event.winner) == ("expired", None)
        assert (entries[-1].time - entries[0].time).total_seconds() >= seconds - 0.002
    assert not listed(brief, timed.created.game_id).HasField("end")


@pytest.mark.slow
def test_a_flood_is_refused_and_shuts_out_no_other_token(brief):
    table = Table(brief, Setup(bots="NES", clock=TurnClock(3_600_000)))
    made_up = bearer(table.tokens["W"][:-32] + "0" * 32)

    def flood(call):
        return [outcome(call) for _ in range(200)]

    assert set(flood(lambda: table.view("W"))) == {"OK", "RATE_LIMITED"}
    assert set(flood(lambda: brief.stub.GetGame(pb.GetGameRequest(), metadata=made_up))) == {
        "BAD_TOKEN",
        "RATE_LIMITED",
    }
    assert "RATE_LIMITED" in flood(lambda: brief.stub.ListPresets(pb.ListPresetsRequest()))
    assert table.view("host").game_id == table.created.game_id
    assert set(flood(lambda: listed(brief, table.created.game_id))) == {"OK"}

    def play():
        stream = table.call("Play", "W", iter([pb.PlayRequest(start={}), *[pb.PlayRequest(move={})] * 200]))
        answers = (answer.refusal.reason for response in stream for answer in response.answers)
        assert "RATE_LIMITED" in [next(answers) for _ in range(200)]

    until(lambda: outcome(play) == "OK")
    until(lambda: outcome(lambda: Table(brief, join=False)) == "OK")
