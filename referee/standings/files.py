"""The tally of some files, as the command and the server both make it."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from referee.audit import Report, Verdict
from referee.engine.refusals import Malformed, quoted
from referee.engine.rules import Rules
from referee.records.files import pages
from referee.standings.answers import Answers
from referee.standings.roster import RosterItem, is_roster, read_roster
from referee.standings.spreadsheet import is_spreadsheet
from referee.standings.standings import Standings

_WHY_PASSED_OVER = {
    "other": "If it holds a game, save that as text, CSV or .xlsx.",
    "hidden": "It is hidden. If it holds a game, unhide it.",
    "tally": "It is an earlier tally.",
    "roster": "It looks like a roster, which only --roster reads.",
}


class Source(NamedTuple):
    """A file that may hold games."""

    name: str
    audit: Callable[..., Report]
    """Takes `rules`, `options` and `answers`."""
    read: Callable[[], bytes] | None
    """None if it cannot be read a second time."""


def roster_in(name: object, data: bytes) -> tuple[list[RosterItem], bool]:
    """Its entries, and whether it is a workbook whose other tabs may hold games."""
    try:
        tabs = pages(data)
        return read_roster(tabs), len(tabs) > 1
    except Malformed as error:
        raise Malformed(f"{name}: {error}") from None


def tally_of(
    sources: Iterable[Source],
    other_files: Iterable[str],
    *,
    rules: Rules | None,
    options: Mapping[str, object],
    answers: Iterable[str],
    roster: Sequence[RosterItem],
    rank_by: Sequence[str],
) -> dict[str, Any]:
    """What `referee tally --json` prints. `other_files` are of kinds that hold no game, and are only listed."""
    given, passed_over = Answers(answers), dict.fromkeys(other_files, "other")

    def reports() -> Iterator[Report]:
        for source in sources:
            report = given.audit(partial(_judge, source, rules, options))
            passed_over.update((f"{source.name}, sheet {tab}", "hidden") for tab in report.hidden_tabs)
            if reason := _why_no_record(source, report):
                passed_over[source.name] = reason
            else:
                yield report

    found = Standings(reports(), roster=roster, rank_by=rank_by).to_json()
    found["passed_over"] = [
        {"file": file, "reason": reason, "message": _WHY_PASSED_OVER[reason]}
        for file, reason in sorted(passed_over.items())
    ]
    found["notes"] += [f"No file used the answer {quoted(line, 200)}." for line in given.unused]
    return found


def _judge(
    source: Source, rules: Rules | None, options: Mapping[str, object], answers: Sequence[str]
) -> Report:
    """The rules are for a record, and a log keeps its own."""
    report = source.audit(rules=rules, options=options, answers=answers)
    if report.verdict is Verdict.UNREADABLE and not report.questions and (rules or options):
        own = source.audit()
        return own if own.kind == "log" else report
    return report


def _why_no_record(source: Source, report: Report) -> str:
    """A director's other papers lie in the same folder, and neither count nor leave a gap."""
    if report.kind == "log" or source.read is None:
        return ""
    with suppress(Malformed, OSError):
        if report.verdict is not Verdict.UNREADABLE:  # a tally may pass for a list of results
            return "tally" if is_spreadsheet(source.read()[:100].decode(errors="ignore")) else ""
        tabs = pages(source.read())
        if is_spreadsheet(tabs[0].text):
            return "tally"
        if all(is_roster(source.name, tab.text) for tab in tabs):
            return "roster"
    return ""
