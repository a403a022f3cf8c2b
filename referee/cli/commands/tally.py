"""`referee tally`: an evening or a season, from its logs and score sheets."""

import json
import os
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from referee.cli.evidence import Evidence
from referee.cli.flags import AnswerLines, Files, PublicKeys, RecordRules, RuleSettings
from referee.cli.outputs import TALLY, writer
from referee.cli.progress import with_progress
from referee.cli.standings import lines
from referee.cli.story import show
from referee.engine.refusals import Malformed
from referee.log.files import MAX_FILE_BYTES
from referee.standings import parse_order
from referee.standings.files import Source, roster_in, tally_of
from referee.standings.ranking import KEYS
from referee.standings.roster import RosterItem
from referee.standings.spreadsheet import spreadsheet

_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".numbers")


def tally(
    files: Files,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    sheet: Annotated[
        Path | None, typer.Option("--csv", metavar="FILE", help="Also write it for a spreadsheet.")
    ] = None,
    answer_lines: AnswerLines = None,
    roster: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The teams, their players and other spellings.")
    ] = None,
    rank_by: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY,...", help=f"An order of {', '.join(KEYS)}. [default: wins,points]"),
    ] = None,
    rules: RecordRules = None,
    settings: RuleSettings = None,
    public_keys: PublicKeys = None,
) -> None:
    """Rank the teams and players of an evening or a season, and test the deals against chance.

    A file that cannot be counted is listed and left out. The exit status is 2 if that leaves no game.
    """
    if sheet and sheet.suffix.lower() in _WORKBOOKS:
        raise Malformed(
            f"--csv writes CSV, which a spreadsheet cannot open as {sheet.suffix}. Name it {sheet.with_suffix('.csv')}."
        )
    order = parse_order(",".join(rank_by)) if rank_by else ()
    entries, has_other_tabs = _roster(roster) if roster else ([], False)
    no_games = (sheet, None if has_other_tabs else roster)
    write = writer(sheet, TALLY) if sheet else None
    evidence = Evidence(files, rules, settings, public_keys)
    found = tally_of(
        (_source(evidence, path) for path in with_progress(_without(evidence.paths, no_games), "Auditing")),
        _without(evidence.passed_over, no_games),
        rules=evidence.rules,
        options=evidence.options,
        answers=answer_lines or [],
        roster=entries,
        rank_by=order,
    )
    if as_json:
        print(json.dumps(found))
    else:
        show(*lines(found))
    if not found["games"]:
        raise typer.Exit(2)
    if write:
        write(spreadsheet(found))


def _roster(path: Path) -> tuple[list[RosterItem], bool]:
    try:
        return roster_in(path, _read(path))
    except OSError as error:
        raise Malformed(f"{path}: {error.strerror}.") from None


def _without(paths: list[str], named: Iterable[Path | None]) -> list[str]:
    """The files that flags name may lie among the games."""
    known = {os.path.realpath(path) for path in named if path}
    return [path for path in paths if not known or os.path.realpath(path) not in known]


def _source(evidence: Evidence, path: str) -> Source:
    is_file = path != "-" and os.path.isfile(path)
    return Source(path, evidence.auditor(path), partial(_read, path) if is_file else None)


def _read(path: Path | str) -> bytes:
    with open(path, "rb") as file:
        return file.read(MAX_FILE_BYTES + 1)
