"""An audit as a server answers it, cut to fit one message."""

import json
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import Any, TypeVar

import attrs

from referee.audit import Report, audit
from referee.engine.refusals import Malformed
from referee.engine.rules import Rules
from referee.log.files import is_log
from referee.records.files import pages
from referee.records.record import MAX_RECORD_CHARS
from referee.replay import html
from referee.replay.case import ShownGame, shown_games
from referee.replay.generated import as_generated

_MOST_NODES = 600_000
"""Of the solver, for a whole file, so that it ends well within the time that an audit is given."""
_MOST_NAME_CHARS = 255
_MESSAGE_BYTES = 4_100_000
"""A little under what a gRPC client takes by default. The limits below keep a report within it."""
_MOST_FINDINGS = 1000
_MOST_FINDING_BYTES = 500_000
_MOST_QUESTION_BYTES = 100_000
_MOST_GAME_BYTES = 2_000_000
_MOST_TEXT_BYTES = 500_000
_MOST_GAMES_SHOWN = 200

T = TypeVar("T")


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
    generated: bool = False,
) -> tuple[str, str, str]:
    """The report, the replay and the page. The last two stand apart, so that the server need not parse megabytes."""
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
    # The rest are asked once these are answered.
    report = attrs.evolve(report, questions=tuple(_within(report.questions, _MOST_QUESTION_BYTES)))
    fields = _fields(report)
    head = json.dumps({"report": fields, "text": _cut(report.text())})
    if not (replay or page):
        return head, "", ""
    # The message has the findings and the questions twice: as JSON, and as messages of their own.
    room = _MESSAGE_BYTES - len(head) - len(json.dumps([fields["findings"], fields["questions"]]))
    games = shown_games(as_generated(report) if generated else report, _MOST_GAMES_SHOWN)
    source = _source(data) if replay else None
    while True:
        drawn = _replay(games, source) if replay else "", html.page_of(games) if page else ""
        if sum(len(each.encode()) for each in drawn) <= room or not (games[1:] or source is not None):
            return head, *drawn
        if games[1:]:
            games = games[: len(games) // 2]
        else:
            source = None


def _fields(report: Report) -> dict[str, Any]:
    fields = report.to_json()
    kept = {
        "findings": _within(fields["findings"][:_MOST_FINDINGS], _MOST_FINDING_BYTES),
        "games": _within(fields["games"], _MOST_GAME_BYTES),
    }
    left_out = {f"{key}_left_out": count for key in kept if (count := len(fields[key]) - len(kept[key]))}
    return fields | kept | left_out


def _within(items: Sequence[T], most_bytes: int) -> Sequence[T]:
    """The first, and as many more as fit as JSON."""
    ends = list(accumulate(len(json.dumps(each)) for each in items))
    return items[: max(bisect_right(ends, most_bytes), 1)]


def _cut(text: str) -> str:
    encoded = text.encode()
    if len(encoded) <= _MOST_TEXT_BYTES:
        return text
    kept = encoded[:_MOST_TEXT_BYTES].decode(errors="ignore")
    return f"{kept}\nThe report is cut here. `referee audit` prints all of it."


def _replay(games: Sequence[ShownGame], source: str | None) -> str:
    worst = games[0].case.copy()
    if source is not None:
        worst["source"] = source
    if others := [game.case for game in games[1:]]:
        worst["others"] = others
    return json.dumps(worst, separators=(",", ":"))


def _source(data: bytes) -> str | None:
    """A record's text, for the desk to fix. A workbook of several sheets has no one text."""
    try:
        (_, text), *others = pages(data)
    except Malformed:
        return None
    return None if others or is_log(text) or len(text) > MAX_RECORD_CHARS else text
