"""The logs and records that a command is given, and the terms on which they are audited."""

import os
import sys
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from referee.audit import Report, Verdict, audit, audit_file
from referee.audit.log.origin import parse_keys
from referee.cli.progress import progress_bar, with_progress
from referee.engine.refusals import Malformed
from referee.house import load_rules, parse_settings
from referee.log.files import MAX_FILE_BYTES, read_text

_KEY_VARIABLE = "REFEREE_PUBLIC_KEY"
_SUFFIXES = ("", ".txt", ".text", ".csv", ".tsv", ".pbn", ".ptn", ".jsonl", ".ndjson", ".log")

Files = Annotated[list[str], typer.Argument(metavar="FILE...", help="Files or folders; - is standard input.")]
PublicKeys = Annotated[
    list[str] | None,
    typer.Option(
        "--public-key", metavar="KEY", envvar=_KEY_VARIABLE, help="The server's keys, in hex or in a file."
    ),
]


class Evidence:
    """Mistakes in the options are found before the first file is read."""

    def __init__(
        self, names: Sequence[str], rules: str | None, settings: list[str] | None, keys: list[str] | None
    ) -> None:
        self._options = parse_settings(settings or [])
        self._rules = None if rules is None else load_rules(rules, settings or [])
        if keys and keys == os.environ.get(_KEY_VARIABLE, "").split():
            keys = [os.environ[_KEY_VARIABLE].strip()]  # Typer cut it at spaces, which a path may hold
        self._keys = [key for given in keys or [] for key in _read_keys(given)] or None
        self.paths = [path for name in names for path in _files_in(name)]

    def solved(self, **terms: Any) -> Iterator[Report]:
        """With best play, which takes long enough for each file to have its own bar."""
        for number, path in enumerate(self.paths, 1):
            with progress_bar(f"Solving file {number} of {len(self.paths)}") as progress:
                report = self._report(path, solve=True, progress=progress, **terms)
            yield report

    def reports(self, *, mixed: bool = False, **terms: Any) -> Iterator[Report]:
        """`terms` go to `audit`. If `mixed`, the rules are for the records, and logs keep their own."""
        for path in with_progress(self.paths, "Auditing"):
            yield self._report(path, mixed=mixed, **terms)

    def _report(self, path: str, *, mixed: bool = False, **terms: Any) -> Report:
        judge = partial(audit_file, path)
        if path == "-":
            judge = partial(audit, sys.stdin.buffer.read(MAX_FILE_BYTES + 1), name="-")
        report = judge(rules=self._rules, options=self._options, public_key=self._keys, **terms)
        if mixed and report.verdict is Verdict.UNREADABLE and (self._rules or self._options):
            own = judge(public_key=self._keys, **terms)
            return own if own.kind == "log" else report
        return report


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
