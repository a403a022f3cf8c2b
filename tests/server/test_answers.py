"""Questions about a record, and the answers that settle them."""

import json

import attrs
import pytest

from referee.audit import audit
from referee.client import Client
from referee.engine.refusals import Malformed
from referee.protocol import Audited
from referee.records.record import PossibleAnswer, Question
from referee.v1 import referee_pb2 as pb
from referee.wire.reports import report_to_wire
from referee.worker.audits import answer
from tests.records.test_files import ROWS, TEXT, ods, ods_cell, ods_of, ods_row
from tests.server.tables import refused

RECORD = "Contract: N 4 uptown spades\n1. N: AS 2S 3S 4S\n"
ANSWER = "Rules: classic"


@pytest.fixture(scope="module")
def answered():
    report = audit(RECORD, answers=[ANSWER]).to_json()
    assert report["rules"] != audit(RECORD).to_json()["rules"]
    return report


def test_answers_reach_the_audit_over_each_transport(server, transport, answered):
    request = pb.AuditFileRequest(file=RECORD.encode(), answers=[ANSWER])
    assert json.loads(server.over(transport).stub.AuditFile(request).report.json) == answered


def test_the_client_takes_a_list_or_a_lone_answer(server, answered):
    with Client(server.address) as client:
        assert client.audit_record(RECORD, answers=ANSWER).report == answered
        assert (
            client.audit_file(RECORD, answers=[ANSWER] + ["#" * 4000] * 99).report["rules"]
            == answered["rules"]
        )


@pytest.mark.parametrize("answers", [["a"] * 101, ["a" * 4001]])
def test_the_server_refuses_answers_past_the_limits(server, answers):
    with refused("MALFORMED"):
        server.stub.AuditFile(pb.AuditFileRequest(file=RECORD.encode(), answers=answers))
    with refused("MALFORMED"):
        server.stub.AuditRecord(iter([pb.AuditRecordRequest(chunk=RECORD.encode(), answers=answers)]))


@pytest.mark.parametrize(
    ("answers", "words"),
    [
        (None, "answers must be a list"),
        ([PossibleAnswer("Classic", ANSWER)], "must be text, not PossibleAnswer"),
        (ANSWER.encode(), "must be text"),
        (["\udcff"], "not valid Unicode"),
        (["a"] * 101, "at most 100 answers"),
        ("a" * 4001, "at most 4,000 characters"),
    ],
)
def test_the_client_names_a_wrong_answer(server, answers, words):
    with Client(server.address) as client, pytest.raises(Malformed, match=words):
        client.audit_file(RECORD, answers=answers)


def test_a_reports_questions_are_typed_in_its_message():
    choices = (PossibleAnswer("Classic", ANSWER), PossibleAnswer("Standard", "Rules: standard"))
    questions = (Question(2, "Which rules?", choices), Question(None, "Who dealt?", ()))
    report = attrs.evolve(audit(RECORD), questions=questions)
    first, second = report_to_wire(Audited(report.to_json(), "")).questions
    assert [(it.line, it.message) for it in (first, second)] == [(2, "Which rules?"), (0, "Who dealt?")]
    assert tuple(PossibleAnswer(it.label, it.line) for it in first.answers) == choices


def test_the_desk_gets_the_text_of_a_workbook_with_one_sheet():
    assert json.loads(answer(ods(ROWS), replay=True)[1])["source"] == TEXT
    two_sheets = ods_of(*[ods_row([ods_cell("a")])] * 2)
    assert "source" not in json.loads(answer(two_sheets, replay=True)[1])
