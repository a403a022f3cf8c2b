"""`referee audit`: rule on logs, typed records and Trickster Cards exports."""

import json
import os
import sys
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer
from rich.text import Text

from referee.audit import Report, Verdict, audit_file
from referee.audit import audit as audit_data
from referee.audit.log.origin import parse_keys, parse_receipt
from referee.cli.flags import RecordRules, RuleSettings
from referee.cli.progress import with_progress
from referee.cli.terminal import console
from referee.engine.refusals import Malformed
from referee.house import load_rules, parse_settings
from referee.log.files import MAX_FILE_BYTES, read_text, write_text
from referee.narration import printable

_STATUS = {Verdict.UNREADABLE: 2, Verdict.TAMPERED: 1, Verdict.IRREGULAR: 1, Verdict.UNPROVED: 3}
_COLOUR = {Verdict.CLEAN: "green", Verdict.UNPROVED: "yellow"}
_KEY_VARIABLE = "REFEREE_PUBLIC_KEY"
_SUFFIXES = ("", ".txt", ".text", ".pbn", ".ptn", ".jsonl", ".ndjson", ".log")


def audit(
    files: Annotated[
        list[str], typer.Argument(metavar="FILE...", help="Files or folders; - is standard input.")
    ],
    as_json: Annotated[
        bool, typer.Option("--json", help="One JSON object for each file, one a line.")
    ] = False,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write a page that steps through the hands.")
    ] = None,
    rules: RecordRules = None,
    settings: RuleSettings = None,
    public_keys: Annotated[
        list[str] | None,
        typer.Option(
            "--public-key",
            metavar="KEY",
            envvar=_KEY_VARIABLE,
            help="The server's keys, in hex or in a file.",
        ),
    ] = None,
    receipts: Annotated[
        list[str] | None, typer.Option("--receipt", metavar="SEQ:HASH", help="A hash that a player was sent.")
    ] = None,
) -> None:
    """Rule on a game's log, a typed record or a Trickster Cards export.

    The worst verdict sets the exit status: unreadable 2, tampered or irregular 1, unproved 3, clean 0.
    """
    # Mistakes in the options are found before the first file is read.
    options = parse_settings(settings or [])
    house = None if rules is None else load_rules(rules, settings or [])
    if public_keys and public_keys == os.environ.get(_KEY_VARIABLE, "").split():
        public_keys = [os.environ[_KEY_VARIABLE].strip()]  # Typer cut it at spaces, which a path may hold
    keys = [key for given in public_keys or [] for key in _read_keys(given)] or None
    kept = receipts or []
    for receipt in kept:
        parse_receipt(receipt)
    paths = [path for name in files for path in _files_in(name)]
    if html and html.exists() and any(os.path.exists(path) and html.samefile(path) for path in paths):
        raise Malformed(f"--html would overwrite {html}, which is to be audited.")

    verdicts: Counter[Verdict] = Counter()
    reports = []
    for path in with_progress(paths, "Auditing"):
        if path == "-":
            data = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
            report = audit_data(data, name="-", rules=house, options=options, public_key=keys, receipts=kept)
        else:
            report = audit_file(path, rules=house, options=options, public_key=keys, receipts=kept)
        verdicts[report.verdict] += 1
        if as_json:
            print(json.dumps(report.to_json()), flush=True)
        else:
            _show(report, among_many=len(paths) > 1)
        if html:
            reports.append(report)
    if len(paths) > 1:
        counts = ", ".join(f"{verdicts[verdict]} {verdict}" for verdict in Verdict if verdicts[verdict])
        print(f"{len(paths)} files: {counts}.", file=sys.stderr if as_json else sys.stdout)
    if html:
        from referee.replay.html import render  # it loads Jinja2

        write_text(html, render(reports))
    raise typer.Exit(next((status for verdict, status in _STATUS.items() if verdicts[verdict]), 0))


def _read_keys(given: str) -> list[str]:
    is_file = os.path.isfile(given)
    try:
        return parse_keys(read_text(given) if is_file else given)
    except Malformed:
        cause = "That file holds something else" if is_file else "That is no key, and no file has that name"
        raise Malformed(
            f"--public-key takes keys of 64 hex digits, or a file that lists them. {cause}."
        ) from None


def _files_in(name: str) -> list[str]:
    """A file that is named is always audited. In a folder, only what may be a log or a record is."""
    if name == "-" or not os.path.isdir(name):
        return [name]
    found, passed_over = [], 0
    for folder, folders, names in os.walk(name, onerror=_raise):
        folders[:] = sorted(each for each in folders if not each.startswith("."))
        for each in sorted(names):
            path = os.path.join(folder, each)
            if each.startswith(".") or not os.path.isfile(path):
                continue
            if Path(each).suffix.lower() in _SUFFIXES:
                found.append(path)
            else:
                passed_over += 1
    endings = ", ".join(_SUFFIXES[1:])
    if not found:
        raise Malformed(f"The folder {name} holds no file to audit ({endings}).")
    if passed_over:
        files = "1 file" if passed_over == 1 else f"{passed_over} files"
        print(f"Passed over {files} whose ending is none of {endings}.", file=sys.stderr)
    return found


def _raise(error: OSError) -> None:
    raise error


def _show(report: Report, *, among_many: bool) -> None:
    head, _, rest = report.text().partition("\n")
    text = Text(head, style=f"bold {_COLOUR.get(report.verdict, 'red')}")
    screen = console()
    screen.print(text, soft_wrap=True)
    if among_many and report.verdict is Verdict.CLEAN:
        for caveat in (*report.unchecked, *report.notes):
            screen.print(f"  {printable(caveat)}", soft_wrap=True)
    elif rest:
        screen.print(rest + "\n" * among_many, soft_wrap=True)
