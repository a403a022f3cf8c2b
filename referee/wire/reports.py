"""An audit's report as its message."""

import json

from referee.engine.seats import Seat
from referee.protocol import Audited
from referee.v1 import referee_pb2 as pb
from referee.wire.values import to_wire


def report_to_wire(audited: Audited) -> pb.AuditReport:
    findings = [
        pb.Finding(
            **{name: found[name] for name in ("reason", "rule", "message")},
            # A file or a receipt may name any number. The JSON and the message still have it.
            **{
                name: found[name]
                for name in ("hand", "trick", "seq", "line")
                if 0 < (found.get(name) or 0) < 2**32
            },
            seat=to_wire(Seat(found["seat"]) if found.get("seat") else None),
        )
        for found in audited.report["findings"]
    ]
    questions = [
        pb.RecordQuestion(
            line=asked["line"],
            message=asked["message"],
            answers=[pb.RecordAnswer(label=each["label"], line=each["line"]) for each in asked["answers"]],
        )
        for asked in audited.report["questions"]
    ]
    return pb.AuditReport(
        verdict=audited.verdict,
        findings=findings,
        questions=questions,
        text=audited.text,
        json=json.dumps(audited.report),
        replay=audited.replay,
        page=audited.page,
    )
