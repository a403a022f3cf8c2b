"""The logs and records that a command is given, and the terms on which they are audited."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from referee.audit import Report, audit, audit_file
from referee.audit.files import SUFFIXES, may_hold_games
from referee.cli.progress import progress_bar, with_progress
from referee.engine.refusals import Malformed
from referee.log.files import MAX_FILE_BYTES, read_text
from referee.log.notation import parse_keys
from referee.options.house_rules import parse_settings, read_rules
from referee.records.settings import rules_for_records

_KEY_VARIABLE = "REFEREE_PUBLIC_KEY"
_ENDINGS = ", ".join(SUFFIXES[1:])


class Evidence:
    """Mistakes in the options are found before the first file is read."""

    def __init__(
        self,
        names: Sequence[str],
        rules: str | None,
        settings: list[str] | None,
        keys: list[str] | None,
        answers: list[str] | None = None,
    ) -> None:
        self.options = parse_settings(settings or [])
        self.rules = None if rules is None else rules_for_records(*read_rules(rules, settings or []))
        from_environment = os.environ.get(_KEY_VARIABLE, "").strip()
        # Typer cuts the variable at spaces, which a path may hold.
        if from_environment and keys in (None, from_environment.split()):
            keys = [from_environment]
        self._keys = [key for given in keys or [] for key in _read_keys(given)] or None
        self._answers = answers or []
        self.paths: list[str] = []
        self.passed_over: list[str] = []
        """The files in the folders whose endings are not a log's or a record's."""
        for name in names:
            self._add(name)

    def solved(self, **terms: Any) -> Iterator[Report]:
        """With best play, which takes long enough for each file to have its own bar."""
        self._say_what_was_passed_over()
        for number, path in enumerate(self.paths, 1):
            with progress_bar(f"Solving file {number} of {len(self.paths)}") as progress:
                report = self.report(path, solve=True, progress=progress, **terms)
            yield report

    def reports(self, **terms: Any) -> Iterator[Report]:
        """`terms` go to `audit`, and so do all the answers."""
        self._say_what_was_passed_over()
        for path in with_progress(self.paths, "Auditing"):
            yield self.report(path, **terms)

    def report(self, path: str, answers: Sequence[str] = (), **terms: Any) -> Report:
        """`answers` are added to those that were given at the start."""
        answers = [*self._answers, *answers]
        return self.auditor(path)(rules=self.rules, options=self.options, answers=answers, **terms)

    def auditor(self, path: str) -> Callable[..., Report]:
        if path == "-":
            return partial(audit, sys.stdin.buffer.read(MAX_FILE_BYTES + 1), name="-", public_key=self._keys)
        return partial(audit_file, path, public_key=self._keys)

    def _add(self, name: str) -> None:
        """A file that is named is always audited. In a folder, only what may be a log or a record is."""
        if name == "-" or not os.path.isdir(name):
            self.paths.append(name)
            return
        before = len(self.paths)
        for path in _files_in(name):
            (self.paths if may_hold_games(path) else self.passed_over).append(path)
        if len(self.paths) == before:
            raise Malformed(f"The folder {name} holds no file to audit ({_ENDINGS}).")

    def _say_what_was_passed_over(self) -> None:
        if count := len(self.passed_over):
            files = "1 file" if count == 1 else f"{count} files"
            print(f"Passed over {files} whose ending is none of {_ENDINGS}.", file=sys.stderr)


def _read_keys(given: str) -> list[str]:
    is_file = os.path.isfile(given)
    try:
        return parse_keys(read_text(given) if is_file else given)
    except Malformed:
        cause = "That file holds something else" if is_file else "That is no key, and no file has that name"
        raise Malformed(
            f"--public-key takes keys of 64 hex digits, or a file that lists them. {cause}."
        ) from None


def _files_in(name: str) -> Iterator[str]:
    """All but hidden files, and the lock files that Office keeps beside an open document."""
    for folder, folders, names in os.walk(name, onerror=_raise):
        folders[:] = sorted(each for each in folders if not each.startswith("."))
        paths = (os.path.join(folder, each) for each in sorted(names) if not each.startswith((".", "~$")))
        yield from filter(os.path.isfile, paths)


def _raise(error: OSError) -> None:
    raise error
