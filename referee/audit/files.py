"""Telling the kinds of file apart, and auditing each in its way."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePath

import attrs

from referee.audit.best_play import Progress, with_best_play
from referee.audit.budgeted_solver import NODES_FOR_CLAIMS, BudgetedSolver
from referee.audit.finding import Fault, Finding, Verdict
from referee.audit.record.games import audit_texts
from referee.audit.report import Report
from referee.engine.refusals import Malformed, quoted
from referee.engine.rules import Rules
from referee.log.files import MAX_FILE_BYTES, StrPath, is_log
from referee.log.notation import Receipted, parse_keys, parse_receipt
from referee.records.files import Page, contents
from referee.records.reader import texts_in
from referee.records.record import Unreadable

SUFFIXES = (
    "",
    ".txt",
    ".text",
    ".csv",
    ".tsv",
    ".pbn",
    ".ptn",
    ".jsonl",
    ".ndjson",
    ".log",
    ".xlsx",
    ".xls",
    ".ods",
)


def may_hold_games(name: str) -> bool:
    """Whether a file that lies among others is worth auditing, going by its ending."""
    return PurePath(name).suffix.lower() in SUFFIXES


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
    `answers` are lines that are added to a record, to settle its `questions`.
    `solve` adds best play to each hand whose cards are known, and tells `progress` how far it is. `budget`
    bounds the solver's nodes for the whole file.
    """
    keys = [] if public_key is None else parse_keys(public_key)
    kept = [parse_receipt(str(each)) for each in ([receipts] if isinstance(receipts, str) else receipts)]
    solver = BudgetedSolver(NODES_FOR_CLAIMS if budget is None else budget)
    try:
        found, hidden = contents(data.encode(errors="replace") if isinstance(data, str) else data)
        added = [answers] if isinstance(answers, str) else list(answers)
        report = _audit_pages(found, rules, options or {}, added, keys, kept, solver)
        if hidden:
            notes = (f"The sheet {quoted(tab)} is hidden, and was not read." for tab in hidden)
            report = attrs.evolve(report, hidden_tabs=hidden, notes=(*report.notes, *notes))
        if solve:
            report = with_best_play(report, None if budget is None else solver.left, progress)
    except Malformed as error:
        report = _unreadable(str(error), error.line if isinstance(error, Unreadable) else None)
    return attrs.evolve(
        report, file=name, games=tuple(attrs.evolve(game, file=name) for game in report.games)
    )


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


def _audit_pages(
    found: Sequence[Page],
    rules: Rules | None,
    options: Mapping[str, object],
    answers: Sequence[str],
    keys: Sequence[str],
    receipts: Sequence[Receipted],
    solver: BudgetedSolver,
) -> Report:
    if is_log(found[0].text):
        if rules is not None or options:
            raise Malformed("A log carries its own rules, so --rules and --set cannot be used with it.")
        from referee.audit.log.auditor import audit_log  # a record needs neither the codec nor cryptography

        return audit_log(found[0].text, keys, receipts)
    lines = [line for answer in answers for line in answer.splitlines() if line.strip()]
    report = audit_texts(texts_in(found, rules, options, lines), solver)
    if keys or receipts:
        unchecked = "Origin: a hand record has no seal or chain, so the key and receipts do not apply to it."
        return attrs.evolve(report, unchecked=(*report.unchecked, unchecked))
    return report


def _unreadable(message: str, line: int | None) -> Report:
    return Report(verdict=Verdict.UNREADABLE, findings=(Finding(Fault.UNREADABLE, "", message, line=line),))
