"""`referee tally`: an evening or a season, from its logs and score sheets."""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from referee.audit import Report, Verdict
from referee.cli.evidence import Evidence
from referee.cli.flags import AnswerLines, Files, PublicKeys, RecordRules, RuleSettings
from referee.cli.outputs import TALLY, writer
from referee.cli.progress import with_progress
from referee.cli.standings import is_spreadsheet, lines, spreadsheet
from referee.cli.story import show
from referee.engine.refusals import Malformed, quoted
from referee.log.files import MAX_FILE_BYTES
from referee.records.files import pages
from referee.standings import Answers, Standings, parse_order, read_roster
from referee.standings.ranking import KEYS
from referee.standings.roster import RosterItem, is_roster

_OTHER_KIND = "If it holds a game, save that as text, CSV or .xlsx."
_EARLIER_TALLY = "It is an earlier tally."
_ROSTER = "It looks like a roster, which only --roster reads."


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
    order = parse_order(",".join(rank_by)) if rank_by else ()
    entries, has_other_tabs = _roster(roster) if roster else ([], False)
    no_games = (sheet, None if has_other_tabs else roster)
    write = writer(sheet, TALLY) if sheet else None
    evidence = Evidence(files, rules, settings, public_keys)
    answers = Answers(answer_lines or [])
    passed_over = dict.fromkeys(_without(evidence.passed_over, no_games), _OTHER_KIND)

    def reports() -> Iterator[Report]:
        for path in with_progress(_without(evidence.paths, no_games), "Auditing"):
            report = answers.audit(evidence.judge(path))
            if why := _why_no_record(path, report):
                passed_over[path] = why
            else:
                yield report

    found = Standings(reports(), roster=entries, rank_by=order).to_json()
    found["passed_over"] = [{"file": file, "message": why} for file, why in sorted(passed_over.items())]
    found["notes"] += [f"No file used the answer {quoted(line, 200)}." for line in answers.unused]
    if as_json:
        print(json.dumps(found))
    else:
        show(*lines(found))
    if not found["games"]:
        raise typer.Exit(2)
    if write:
        write(spreadsheet(found))


def _roster(path: Path) -> tuple[list[RosterItem], bool]:
    """Its entries, and whether it is a workbook whose other tabs may hold games."""
    try:
        tabs = pages(_read(path))
        return read_roster(tabs), len(tabs) > 1
    except Malformed as error:
        raise Malformed(f"{path}: {error}") from None
    except OSError as error:
        raise Malformed(f"{path}: {error.strerror}.") from None


def _without(paths: list[str], named: Iterable[Path | None]) -> list[str]:
    """The files that flags name may lie among the games."""
    known = {os.path.realpath(path) for path in named if path}
    return [path for path in paths if not known or os.path.realpath(path) not in known]


def _why_no_record(path: str, report: Report) -> str:
    """A director's other papers lie in the same folder, and neither count nor leave a gap."""
    if report.kind == "log" or path == "-" or not os.path.isfile(path):
        return ""
    with suppress(Malformed, OSError):
        if report.verdict is not Verdict.UNREADABLE:  # a tally may pass for a list of results
            return _EARLIER_TALLY if is_spreadsheet(_read(path, 100).decode(errors="ignore")) else ""
        tabs = pages(_read(path))
        if is_spreadsheet(tabs[0].text):
            return _EARLIER_TALLY
        if all(is_roster(path, tab.text) for tab in tabs):
            return _ROSTER
    return ""


def _read(path: Path | str, most: int = MAX_FILE_BYTES + 1) -> bytes:
    with open(path, "rb") as file:
        return file.read(most)
