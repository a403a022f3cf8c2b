"""`referee audit`: rule on logs, typed records and Trickster Cards exports."""

from pathlib import Path
from typing import Annotated

import typer

from referee.cli.auditing import audit_files
from referee.cli.flags import AnswerLines, Files, PublicKeys, RecordRules, RuleSettings


def audit(
    files: Files,
    as_json: Annotated[
        bool, typer.Option("--json", help="One JSON object for each file, one a line.")
    ] = False,
    solve: Annotated[
        bool,
        typer.Option(
            "--solve", help="Set each hand beside best play: could the bid be made, and what cost a book?"
        ),
    ] = False,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write a page that steps through the hands.")
    ] = None,
    rules: RecordRules = None,
    settings: RuleSettings = None,
    answers: AnswerLines = None,
    public_keys: PublicKeys = None,
    receipts: Annotated[
        list[str] | None, typer.Option("--receipt", metavar="SEQ:HASH", help="A hash that a player was sent.")
    ] = None,
) -> None:
    """Rule on a game's log, a typed record, a score sheet or a Trickster Cards export.

    The worst verdict sets the exit status: unreadable 2, tampered or irregular 1, unproved 3, clean 0.
    """
    status = audit_files(
        files,
        as_json=as_json,
        solve=solve,
        html=html,
        rules=rules,
        settings=settings,
        answers=answers,
        public_keys=public_keys,
        receipts=receipts,
    )
    raise typer.Exit(status)
