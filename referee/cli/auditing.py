"""What `referee audit` does, apart from its flags: audit the files, ask any questions, and print the reports."""

import json
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from rich.prompt import Prompt
from rich.text import Text

from referee.audit import Report, Verdict
from referee.audit.text import unread_lines
from referee.cli.evidence import Evidence
from referee.cli.outputs import PAGE, writer
from referee.cli.terminal import console
from referee.log.notation import parse_receipt
from referee.narration import printable

_STATUS = {Verdict.UNREADABLE: 2, Verdict.TAMPERED: 1, Verdict.IRREGULAR: 1, Verdict.UNPROVED: 3}
_COLOUR = {Verdict.CLEAN: "green", Verdict.UNPROVED: "yellow"}

_Again = Callable[[str, list[str]], Report]
"""Audits a file with these answers."""


def audit_files(
    files: list[str],
    *,
    as_json: bool = False,
    solve: bool = False,
    html: Path | None = None,
    rules: str | None = None,
    settings: list[str] | None = None,
    answers: list[str] | None = None,
    public_keys: list[str] | None = None,
    receipts: list[str] | None = None,
) -> int:
    """Gives the exit status."""
    for receipt in receipts or []:
        parse_receipt(receipt)
    write = writer(html, PAGE) if html else None
    evidence = Evidence(files, rules, settings, public_keys, answers)
    paths = evidence.paths
    verdicts: Counter[Verdict] = Counter()
    reports = []
    judged = (evidence.solved if solve else evidence.reports)(receipts=receipts or [])
    if not as_json and sys.stdin.isatty() and sys.stdout.isatty():
        judged = _asking(judged, partial(evidence.report, solve=solve, receipts=receipts or []))
    for report in judged:
        verdicts[report.verdict] += 1
        if as_json:
            print(json.dumps(report.to_json()), flush=True)
        else:
            _show(report, among_many=len(paths) > 1, in_full=solve)
        if html:
            reports.append(report)
    if len(paths) > 1:
        counts = ", ".join(f"{verdicts[verdict]} {verdict}" for verdict in Verdict if verdicts[verdict])
        print(f"{len(paths)} files: {counts}.", file=sys.stderr if as_json else sys.stdout)
    if write:
        from referee.replay.html import render  # it loads Jinja2

        write(render(reports))
    return next((status for verdict, status in _STATUS.items() if verdicts[verdict]), 0)


def _asking(reports: Iterable[Report], again: _Again) -> Iterator[Report]:
    """Files with questions come last, since the progress bar would draw over a prompt."""
    ambiguous = []
    for report in reports:
        if report.questions:
            ambiguous.append(report)
        else:
            yield report
    yield from (_with_answers(report, again) for report in ambiguous)


def _with_answers(report: Report, again: _Again) -> Report:
    """Puts each question to the person at the terminal, until none is left or one is skipped."""
    screen, lines = console(), list[str]()
    while report.questions and report.file != "-":
        line, message, answers = report.questions[0]
        screen.print(printable(f"{report.file}{f', line {line}' if line else ''}: {message}"), style="bold")
        for number, answer in enumerate(answers, 1):
            screen.print(f"  {number}. {printable(answer.label)}")
        choices = [str(number) for number in range(1, len(answers) + 1)]
        try:
            choice = Prompt.ask(
                "Answer, or Enter to skip", console=screen, choices=choices, default="", show_default=False
            )
        except EOFError:
            screen.print()  # Ctrl-D leaves the cursor after the prompt
            break
        if not choice:
            break
        lines.append(answers[int(choice) - 1].line)
        keep = printable(f'To keep this answer, add the line "{lines[-1]}" to the file.')
        screen.print(f"{keep}\n", soft_wrap=True)  # so that the line can be copied whole
        report = again(report.file, lines)
    return report


def _show(report: Report, *, among_many: bool, in_full: bool) -> None:
    head, _, rest = report.text().partition("\n")
    text = Text(head, style=f"bold {_COLOUR.get(report.verdict, 'red')}")
    screen = console()
    screen.print(text, soft_wrap=True)
    if among_many and report.verdict is Verdict.CLEAN and not in_full:
        for caveat in (*unread_lines(report), *report.unchecked, *report.notes):
            screen.print(f"  {printable(caveat)}", soft_wrap=True)
    elif rest:
        screen.print(rest + "\n" * among_many, soft_wrap=True)
