"""Whole games against a real server."""

import json
import queue

import attrs
import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import ProtoReflectionDescriptorDatabase

from referee import PASS, Card, Game, Rules, View
from referee.audit import audit
from referee.engine.rules import PRESETS
from referee.log.entries import read_entries
from referee.log.events import shown
from referee.protocol import RESIGN, Setup, TurnClock
from referee.v1 import referee_pb2 as pb
from referee.wire.decoder import update_from_wire
from referee.wire.values import from_wire, move_to_wire
from tests.server.tables import Table, refused
from tests.servers import Server, bearer

SHORT = Rules(max_hands=1)


@pytest.mark.parametrize(
    "rules",
    [
        *(rules.amended({"max_hands": 2}) for rules in PRESETS.values()),
        Rules(max_hands=2, sport="always", downtown_ace="bidder-chooses", bidding="level-only"),
    ],
    ids=str,
)
def test_a_served_game_shows_what_the_engine_does_and_audits_clean(server, rules, tmp_path):
    table = Table(server, Setup(rules, clock=TurnClock(600_000, "forfeit")))
    table.play_until()
    log = table.export()
    assert audit(log, public_key=server.keys.public_keys[0]).verdict == "clean"

    (tmp_path / "log").write_text(log)
    game, entries = Game.load(tmp_path / "log"), read_entries(log.splitlines()[:-1])
    for seat in ("N", "E", "S", "W", None):
        served = table.view(seat or "host")
        assert View(**{f.name: getattr(served, f.name) for f in attrs.fields(View)}) == game.view(seat)
        updates = [
            update_from_wire(each) for each in table.call("WatchGame", seat or "host", pb.WatchGameRequest())
        ]
        assert [entry for update in updates for entry in update.entries] == [
            attrs.evolve(entry, event=shown(entry.event, served.seat)) for entry in entries
        ]


def test_a_server_killed_in_mid_hand_goes_on_with_the_same_tokens(tmp_path):
    with Server(tmp_path) as server:
        table = Table(server, Setup(SHORT))
        table.play_until(lambda view: len(view.tricks) == 5 and len(view.trick) == 1)
        seat, move = table.next_move()
        answer = table.move(seat, move, request_id="last")
        views = {who: table.view(who) for who in table.tokens}

        server.restart()

        assert {who: table.view(who) for who in table.tokens} == views
        assert table.move(seat, move, request_id="last").events == answer.events
        table.play_until()
        assert audit(table.export(), public_key=server.keys.public_keys[0]).verdict == "clean"


def test_an_export_stops_before_the_open_hand_and_its_seal_names_the_head(server):
    table = Table(server, Setup(Rules(target=1000)))
    table.play_until(lambda view: view.hand_number == 2 and view.phase == "playing")
    *entries, seal = map(json.loads, table.export("N").splitlines())
    assert entries[-1]["event"]["type"] == "secret_revealed"
    assert (seal["seal"]["seq"], seal["seal"]["over"]) == (len(entries), False)
    assert seal["seal"]["head_seq"] == table.view().prompt.seq > len(entries)


def test_play_answers_each_move_with_its_events_and_outlives_a_refusal(server):
    table, outbox = Table(server, Setup(dealer="W")), queue.Queue()
    outbox.put(pb.PlayRequest(start=pb.WatchGameRequest(views=True)))
    stream = table.call("Play", "N", iter(outbox.get, None))

    def send(move, request_id):
        outbox.put(pb.PlayRequest(move=pb.MakeMoveRequest(move=move_to_wire(move), request_id=request_id)))
        return next(stream)

    first = update_from_wire(next(stream))
    assert PASS in first.prompt.legal_moves and len(first.view.hand) == 12

    refusal = send(Card("AS"), "1").answers[0].refusal
    assert (refusal.reason, refusal.rule) == ("WRONG_PHASE", "TURN-2")
    assert refusal.code == grpc.StatusCode.FAILED_PRECONDITION.value[0]
    outbox.put(pb.PlayRequest())
    assert next(stream).answers[0].refusal.reason == "MALFORMED"

    outbox.put(pb.PlayRequest(move=pb.MakeMoveRequest(move={"resign": {}}, seat=2)))
    assert next(stream).answers[0].refusal.reason == "NOT_ALLOWED"

    accepted = send(PASS, "1")
    assert [event.WhichOneof("kind") for event in accepted.events] == ["bid_made"]
    assert list(accepted.answers) == [pb.Answer(request_id="1", seq=accepted.events[0].seq)]
    repeated = send(PASS, "1")
    assert (repeated.answers, list(repeated.events)) == (accepted.answers, [])

    last = send(RESIGN, "2")
    assert last.events[-1].game_ended.reason and last.answers[0].seq == last.receipts[0].seq
    assert list(stream) == []
    outbox.put(None)


def test_play_must_open_with_start(server):
    table = Table(server)
    for messages in ([], [pb.PlayRequest(move=pb.MakeMoveRequest())]):
        with refused("MALFORMED"):
            next(table.call("Play", "N", iter(messages)))


def test_a_quiet_stream_has_heartbeats_and_a_cursor_past_the_head_is_refused(server):
    table = Table(server)
    head = table.view().prompt.seq
    stream = table.call("WatchGame", "E", pb.WatchGameRequest(after_seq=head, heartbeat_millis=100))
    beats = [next(stream) for _ in range(3)]
    stream.cancel()
    assert [(len(beat.events), beat.prompt.seq) for beat in beats] == [(0, head)] * 3
    with refused("CURSOR_PAST_HEAD"):
        next(table.call("WatchGame", "E", pb.WatchGameRequest(after_seq=head + 1)))
    with refused("CURSOR_PAST_HEAD"):
        table.view("E", at_seq=head + 1)


def test_the_responses_that_carry_events_share_their_field_numbers():
    def numbers(message):
        return {field.name: field.number for field in message.DESCRIPTOR.fields}

    watch = numbers(pb.WatchGameResponse)
    assert watch.items() <= numbers(pb.PlayResponse).items()
    assert all(numbers(pb.MakeMoveResponse)[name] == watch[name] for name in ("events", "receipts"))


def test_presets_info_health_and_reflection_are_for_anyone(server):
    presets = server.stub.ListPresets(pb.ListPresetsRequest()).presets
    assert [(each.preset, from_wire(Rules, each)) for each in presets] == list(PRESETS.items())
    info = server.stub.GetServerInfo(pb.GetServerInfoRequest())
    assert (tuple(info.public_keys), info.open, info.limits["labels"]) == (server.keys.public_keys, True, 16)
    health = health_pb2_grpc.HealthStub(server.channel).Check(health_pb2.HealthCheckRequest())
    assert health.status == health_pb2.HealthCheckResponse.SERVING
    assert "referee.v1.RefereeService" in ProtoReflectionDescriptorDatabase(server.channel).get_services()


def test_the_audit_rpcs_judge_a_served_game_and_an_upload(server):
    table = Table(server, Setup(SHORT))
    table.play_until()
    assert table.call("AuditGame", "W", pb.AuditGameRequest()).report.verdict == "clean"

    lines = table.export().encode().splitlines(keepends=True)
    far = pb.AuditRecordRequest(chunk=b"".join(lines), receipts=["9999999999:" + "0" * 64])
    assert "9999999999" in server.stub.AuditRecord(iter([far])).report.findings[0].message
    del lines[20]
    report = server.stub.AuditRecord(pb.AuditRecordRequest(chunk=line) for line in lines).report
    assert (report.verdict, report.findings[0].seq, report.findings[0].rule) == ("tampered", 21, "LOG-2")
    assert json.loads(report.json)["verdict"] == "tampered" and report.findings[0].message in report.text


def test_an_uploaded_record_is_judged_under_the_rules_sent_with_it(server):
    record = b"Contract: N 3 uptown no trump\n1. N: AH 2H 3C 4H\nLeft S: BJ\n"
    upload = pb.AuditRecordRequest(chunk=record, preset="classic", options={"no_trump_jokers": "must-shed"})
    (finding,) = server.stub.AuditRecord(iter([upload])).report.findings
    assert (finding.rule, finding.trick, finding.seat) == ("JOKER-4", 1, 3)
    assert server.stub.AuditRecord(iter([])).report.verdict == "unreadable"
    with refused("MALFORMED"):
        server.stub.AuditRecord(iter([pb.AuditRecordRequest(chunk=record, preset="clasic")]))
    with refused("TOO_LARGE"):
        server.stub.AuditRecord(pb.AuditRecordRequest(chunk=b" " * 1_000_000) for _ in range(40))


def test_the_operator_key_plays_a_hosted_game_and_takes_its_result(server):
    key, stub = bearer(server.keys.operator_key), server.stub
    create = pb.CreateGameRequest(
        request_id="match-1",
        dealer=4,
        bots=[2, 3, 4],
        players=[{"seat": 1, "player_id": "u1"}],
        labels={"a": "hosted"},
    )
    created = stub.CreateGame(create, metadata=key)
    game = {"game_id": created.game_id}
    assert created == pb.CreateGameResponse(**game) == stub.CreateGame(create, metadata=key)
    view = stub.GetGame(pb.GetGameRequest(**game, seat=1), metadata=key).view
    assert view.hosted and len(view.hand) == 12
    assert not stub.GetGame(pb.GetGameRequest(**game), metadata=key).view.hand
    with refused("GAME_NOT_OVER"):
        stub.DeleteGame(pb.DeleteGameRequest(**game), metadata=key)
    stub.MakeMove(pb.MakeMoveRequest(**game, seat=1, move={"resign": {}}), metadata=key)

    results = pb.ListGamesRequest(unacknowledged=True, labels={"a": "hosted"})
    (listed,) = stub.ListGames(results, metadata=key).games
    assert (listed.game_id, listed.end.winner, listed.players[0].player_id) == (created.game_id, 2, "u1")
    stub.AcknowledgeGame(pb.AcknowledgeGameRequest(**game), metadata=key)
    assert not stub.ListGames(results, metadata=key).games
    stub.DeleteGame(pb.DeleteGameRequest(**game), metadata=key)
    with refused("GAME_NOT_FOUND"):
        stub.GetGame(pb.GetGameRequest(**game), metadata=key)
