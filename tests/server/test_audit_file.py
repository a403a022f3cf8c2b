"""`AuditFile`, and what the audits give the pages."""

import json

import pytest

from referee import Rules
from referee.audit import audit
from referee.log.files import MAX_FILE_BYTES
from referee.protocol import Setup
from referee.replay.html import render
from referee.v1 import referee_pb2 as pb
from tests.audit.served import KEY, STRANGER, Server
from tests.replay.replayed import RENEGE
from tests.server.tables import Table, refused
from tests.servers import Server as Process


def audited(server, **request):
    return server.stub.AuditFile(pb.AuditFileRequest(**request)).report


def test_a_file_as_it_was_saved_gives_the_commands_report_and_page(server, transport):
    saved = RENEGE.replace("\n", "\r\n").encode("utf-16")
    report = audited(server.over(transport), file=saved, name="té.txt", replay=True, page=True)
    local = audit(RENEGE, name="té.txt")
    assert (json.loads(report.json), report.text, report.page) == (
        local.to_json(),
        local.text(),
        render([local]),
    )
    replay = json.loads(report.replay)
    assert replay["source"] == RENEGE
    assert [trick["winner"] for trick in replay["hands"][0]["tricks"]] == list(local.hands[0].trick_winners)


@pytest.mark.slow
def test_both_uploads_solve_when_asked(server):
    streamed = server.stub.AuditRecord(
        iter([pb.AuditRecordRequest(chunk=RENEGE.encode(), solve=True)])
    ).report
    assert streamed == audited(server, file=RENEGE.encode(), solve=True)
    assert (
        json.loads(streamed.json)["hands"][0]["best_play"]
        == audit(RENEGE, solve=True).hands[0].best_play.to_json()
    )


@pytest.mark.slow
def test_it_takes_rules_and_keys_and_draws_nothing_unasked(server):
    report = audited(server, file=RENEGE.encode(), preset="standard", options={"renege": "game"})
    assert (json.loads(report.json)["winner"], report.replay, report.page) == ("NS", "", "")
    log = Server().play().export().encode()
    report = audited(server, file=log, public_key=KEY, replay=True)
    assert (report.verdict, "source" in json.loads(report.replay)) == ("clean", False)
    assert audited(server, file=log, public_key=STRANGER.public_key).verdict == "tampered"
    assert audited(server, file=bytes(range(256)), replay=True, page=True).verdict == "unreadable"
    with refused("MALFORMED"):
        audited(server, file=RENEGE.encode(), preset="clasic")
    with refused("TOO_LARGE"):
        audited(server, file=b" " * (MAX_FILE_BYTES + 1))


@pytest.mark.slow
def test_a_seat_at_a_closed_server_gets_the_replay_of_its_finished_hands_alone(tmp_path):
    with Process(tmp_path, "--closed") as closed:
        table = Table(closed, Setup(Rules(target=99)), key=closed.keys.operator_key)
        table.play_until(lambda view: view.results)
        assert table.view().phase == "bidding"
        report = table.call("AuditGame", "N", pb.AuditGameRequest(replay=True, page=True, solve=True)).report
    [hand] = json.loads(report.replay)["hands"]
    assert (hand["number"], bool(hand["bestPlay"])) == (1, True)
    assert json.loads(report.page.partition('id="cases">')[2].partition("</script>")[0]) == [
        json.loads(report.replay)
    ]
