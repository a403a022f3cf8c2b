"""One audit in a process of its own, for the service.

In come a line of settings and the file. Out go a line with the report, a line with the replay, and the page. The last
two are left as they are, so that the server need not parse megabytes.
"""

import json
import sys
from collections.abc import Mapping, Sequence

from referee.audit import audit
from referee.audit.log.auditor import is_log
from referee.engine.refusals import Malformed
from referee.engine.rules import Rules
from referee.records.files import pages
from referee.records.record import MAX_RECORD_CHARS
from referee.replay import html
from referee.replay.case import case

_MOST_NODES = 600_000
"""Of the solver, for a whole file, so that it ends well within the time that an audit is given."""
_MOST_NAME_CHARS = 255
_MOST_FINDINGS = 1000
_MOST_TEXT_CHARS = 500_000
"""With these a report fits in one message of gRPC's default size."""


def answer(
    data: bytes,
    *,
    name: str = "",
    preset: str = "",
    options: Mapping[str, str] | None = None,
    answers: Sequence[str] = (),
    public_key: str = "",
    receipts: Sequence[str] = (),
    solve: bool = False,
    replay: bool = False,
    page: bool = False,
) -> tuple[str, str, str]:
    try:
        report = audit(
            data,
            name=name[:_MOST_NAME_CHARS],
            rules=Rules.preset(preset) if preset else None,
            options=options,
            answers=answers,
            public_key=public_key or None,
            receipts=receipts,
            solve=solve,
            budget=_MOST_NODES,
        )
    except Malformed as error:
        return json.dumps({"malformed": str(error)}), "", ""
    fields, text = report.to_json(), report.text()
    if (extra := len(fields["findings"]) - _MOST_FINDINGS) > 0:
        fields |= {"findings": fields["findings"][:_MOST_FINDINGS], "findings_left_out": extra}
    if len(text) > _MOST_TEXT_CHARS:
        text = text[:_MOST_TEXT_CHARS] + "\nThe report is cut here. `referee audit` prints all of it."
    shown = case(report) if replay or page else {}
    return (
        json.dumps({"report": fields, "text": text}),
        json.dumps(shown | _source(data), separators=(",", ":")) if replay else "",
        html.page_of([(shown, text)]) if page else "",
    )


def _source(data: bytes) -> dict[str, str]:
    """A record's text, for the desk to fix. A workbook of several sheets has no one text."""
    try:
        (_, text), *others = pages(data)
    except Malformed:
        return {}
    return {} if others or is_log(text) or len(text) > MAX_RECORD_CHARS else {"source": text}


if __name__ == "__main__":
    settings = json.loads(sys.stdin.buffer.readline())
    sys.stdout.buffer.write("\n".join(answer(sys.stdin.buffer.read(), **settings)).encode())
