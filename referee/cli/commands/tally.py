"""`referee tally`: an evening or a season, from its logs and score sheets."""

import csv
import io
import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.text import Text

from referee.cli.evidence import Evidence, Files, PublicKeys
from referee.cli.flags import RecordRules, RuleSettings
from referee.cli.outputs import TALLY, writer
from referee.cli.story import show
from referee.cli.terminal import columns
from referee.narration import printable
from referee.standings.standings import Standings

_TEAM = {
    "rank": "",
    "team": "Team",
    "wins": "Wins",
    "points": "Points",
    "games": "Games",
    "bostons": "Bostons",
}
_PLAYER = {"name": "Player", "games": "Games", "bids_won": "Bids won", "bids_made": "Made"}
_LUCK = {
    "deals": "Deals",
    "jokers": "Jokers",
    "jokers_expected": "Chance",
    "aces": "Aces",
    "aces_expected": "Chance",
}
_COLUMNS = [
    "kind",
    "rank",
    "name",
    "wins",
    "points",
    "games",
    "bostons",
    "bids_won",
    "bids_made",
    *_LUCK,
    "note",
]
# Where a spreadsheet splits at another mark than ours, a cell may start in the middle of a name.
_FORMULA = re.compile(r'(^|[,;])(?=[\s"]*[-=+@－＝＋＠])')


def tally(
    files: Files,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    sheet: Annotated[
        Path | None, typer.Option("--csv", metavar="FILE", help="Also write it for a spreadsheet.")
    ] = None,
    rules: RecordRules = None,
    settings: RuleSettings = None,
    public_keys: PublicKeys = None,
) -> None:
    """Rank the teams of an evening or a season, count the bids, and test the deals against chance.

    A file that cannot be counted is listed and left out. The exit status is 2 if that leaves no game.
    """
    write = writer(sheet, TALLY) if sheet else None
    evidence = Evidence(files, rules, settings, public_keys)
    found = Standings(evidence.reports(mixed=True)).to_json()
    if as_json:
        print(json.dumps(found))
    else:
        show(*_lines(found))
    if not found["games"]:
        raise typer.Exit(2)
    if write:
        write(_spreadsheet(found))


def _lines(found: dict[str, Any]) -> Iterator[Text | str]:
    count = found["games"]
    yield f"{count:,} game{'s' * (count > 1)}." if count else "No game could be counted."
    if count:
        teams = [{"team": " & ".join(it["players"]), **it} for it in found["teams"]]
        yield from _table(teams, _TEAM)
        dealt = any(it["deals"] for it in found["players"])
        if found["players"]:
            yield from _table(found["players"], _PLAYER | _LUCK if dealt else _PLAYER)
        yield ""
        yield Text(printable(found["deals"]["message"]), "bold red" if found["deals"]["surprising"] else "")
        yield from map(printable, found["notes"])
    if found["left_out"]:
        yield from ("", "Left out:")
        yield from (printable("  {file}: {reason}. {message}".format(**it)) for it in found["left_out"])


def _table(rows: Sequence[dict[str, Any]], titles: dict[str, str]) -> list[Text]:
    cells = [[printable(str(row[key])) for key in titles] for row in rows]
    sides = "".join("<" if key in ("team", "name") else ">" for key in titles)
    return [Text(), *columns([list(titles.values()), *cells], sides)]


def _spreadsheet(found: dict[str, Any]) -> str:
    rows = [
        *({"kind": "team", "name": " & ".join(it["players"]), **it} for it in found["teams"]),
        *({"kind": "player", **it} for it in found["players"]),
        *({"kind": "note", "note": it} for it in (found["deals"]["message"], *found["notes"])),
        *({"kind": "left out", "name": it["file"], "note": it["message"]} for it in found["left_out"]),
    ]
    text = io.StringIO()
    text.write("\ufeff")  # without it Excel does not read UTF-8
    sheet = csv.DictWriter(text, _COLUMNS, extrasaction="ignore")
    sheet.writeheader()
    sheet.writerows({key: _cell(value) for key, value in row.items()} for row in rows)
    return text.getvalue()


def _cell(value: object) -> object:
    return _FORMULA.sub(r"\1'", printable(value)) if isinstance(value, str) else value
