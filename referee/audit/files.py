"""Telling the kinds of file apart, and auditing each in its way."""

import os
from collections.abc import Iterable, Mapping, Sequence

import attrs

from referee.audit.best_play import Progress, with_best_play
from referee.audit.effort import NODES_FOR_CLAIMS, Effort
from referee.audit.log.auditor import audit_log, is_log
from referee.audit.log.origin import Receipted, parse_keys, parse_receipt
from referee.audit.record.auditor import audit_record
from referee.audit.report import Fault, Finding, Report, Verdict
from referee.engine.refusals import Malformed
from referee.engine.rules import Rules
from referee.log.files import MAX_FILE_BYTES, StrPath, decode
from referee.records.record import Unreadable
from referee.records.tags import is_export
from referee.records.trickster import read_export
from referee.records.typed import read_typed


def audit(
    data: bytes | str,
    *,
    name: str = "",
    rules: Rules | None = None,
    options: Mapping[str, object] | None = None,
    answers: Iterable[str] = (),
    public_key: str | Iterable[str] | None = None,
    receipts: Iterable[str] = (),
    solve: bool = False,
    budget: int | None = None,
    progress: Progress | None = None,
) -> Report:
    """The report on a file's content. A bad file gives the verdict `unreadable`, never an exception.

    `rules` replace a record's own and `options` amend them; a log refuses both. `public_key` (hex, one or
    several) and `receipts` (`SEQ:HASH`) are for logs, and raise `Malformed` if they are not of that form.
    `solve` adds best play to each hand whose cards are known, and tells `progress` how far it is. `budget`
    bounds the solver's nodes for the whole file.
    """
    keys = [] if public_key is None else parse_keys(public_key)
    kept = [parse_receipt(str(each)) for each in ([receipts] if isinstance(receipts, str) else receipts)]
    effort = Effort(NODES_FOR_CLAIMS if budget is None else budget)
    try:
        text = decode(data.encode(errors="replace") if isinstance(data, str) else data)
        if not is_log(text):
            text = "\n".join([text, *([answers] if isinstance(answers, str) else answers)])
        report = _audit_text(text, rules, options or {}, keys, kept, effort)
        if solve:
            report = with_best_play(report, None if budget is None else effort.left, progress)
    except Malformed as error:
        report = _unreadable(str(error), error.line if isinstance(error, Unreadable) else None)
    return attrs.evolve(report, file=name)


def audit_file(
    path: StrPath,
    *,
    name: str | None = None,
    rules: Rules | None = None,
    options: Mapping[str, object] | None = None,
    answers: Iterable[str] = (),
    public_key: str | Iterable[str] | None = None,
    receipts: Iterable[str] = (),
    solve: bool = False,
    budget: int | None = None,
    progress: Progress | None = None,
) -> Report:
    """`audit` for a file. One that cannot be opened is `unreadable` too."""
    name = os.fspath(path) if name is None else name
    try:
        with open(path, "rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        return attrs.evolve(_unreadable(f"The file cannot be opened: {error.strerror}.", None), file=name)
    return audit(
        data,
        name=name,
        rules=rules,
        options=options,
        answers=answers,
        public_key=public_key,
        receipts=receipts,
        solve=solve,
        budget=budget,
        progress=progress,
    )


def _audit_text(
    text: str,
    rules: Rules | None,
    options: Mapping[str, object],
    keys: Sequence[str],
    receipts: Sequence[Receipted],
    effort: Effort,
) -> Report:
    if is_log(text):
        if rules is not None or options:
            raise Malformed("A log carries its own rules, so --rules and --set cannot be used with it.")
        return audit_log(text, keys, receipts)
    if is_export(text):
        report = audit_record(read_export(text, rules, options), "trickster", effort)
    else:
        report = audit_record(read_typed(text, rules, options), "typed", effort)
    if keys or receipts:
        unchecked = "Origin: a hand record has no seal or chain, so the key and receipts do not apply to it."
        return attrs.evolve(report, unchecked=(*report.unchecked, unchecked))
    return report


def _unreadable(message: str, line: int | None) -> Report:
    return Report(verdict=Verdict.UNREADABLE, findings=(Finding(Fault.UNREADABLE, "", message, line=line),))
