"""The standings for a person: in the terminal, and as a spreadsheet."""

import csv
import io
import re
import shlex
from collections.abc import Iterator, Sequence
from typing import Any

from rich.text import Text

from referee.cli.terminal import columns
from referee.narration import printable

Json = dict[str, Any]

_TEAM = {
    "rank": "",
    "name": "Team",
    "wins": "Wins",
    "points": "Points",
    "games": "Games",
    "bostons": "Bostons",
}
_TIE_BREAKS = {"margin": "Margin", "hands": "Hands won"}
_DUPLICATE = {"boards": "Boards", "matchpoints": "Matchpoints", "percent": "Percent"}
_PLAYER = {
    "rank": "",
    "name": "Player",
    "wins": "Wins",
    "points": "Points",
    "games": "Games",
    "bids_won": "Bids won",
    "bids_made": "Made",
}
_LUCK = {
    "deals": "Deals",
    "jokers": "Jokers",
    "jokers_expected": "Chance",
    "aces": "Aces",
    "aces_expected": "Chance",
}
_COLUMNS = [
    "kind",
    *_TEAM,
    "bids_won",
    "bids_made",
    *_LUCK,
    "note",
    *_TIE_BREAKS,
    *_DUPLICATE,
    "hands_played",
]
_HEADING = re.compile(r"\W*kind\W+rank\W+name\b")
_INCOMPLETE = "The standings are incomplete."
# Where a spreadsheet splits at another mark than ours, a cell may start in the middle of a name.
_FORMULA = re.compile(r'(^|[,;])(?=[\s"]*[-=+@－＝＋＠])')


def lines(found: Json) -> Iterator[Text | str]:
    """What is missing comes first, so that nobody reads out a winner without having seen it."""
    for title, rows in (("Left out:", _left_out(found)), ("Passed over:", _passed_over(found))):
        if listed := [printable(row) for row in rows]:
            yield from (title, *listed, "")
    count = found["games"]
    if not count:
        yield "No game could be counted."
    else:
        games = f"{count:,} game{'s' * (count > 1)}."
        yield games if found["complete"] else Text(f"{games} {_INCOMPLETE}", "bold red")
        yield from _tables(found)
        yield ""
        yield Text(printable(found["deals"]["message"]), "bold red" if found["deals"]["surprising"] else "")
    yield from map(printable, found["notes"])
    if any(game["ending"] is None for game in found["undecided"]):
        yield 'If time was called, --answer "Ended: time" gives each unfinished sheet to its leader.'


def spreadsheet(found: Json) -> str:
    notes = (found["deals"]["message"], *found["notes"])
    rows = [
        *([] if found["complete"] else [{"kind": "note", "note": _INCOMPLETE}]),
        *({"kind": "team", **it} for it in found["teams"]),
        *({"kind": "player", **it} for it in _by_rank(found["players"])),
        *({"kind": "note", "note": it} for it in notes),
        *({"kind": "left out", "name": it["file"], "note": it["message"]} for it in found["left_out"]),
        *({"kind": "passed over", "name": it["file"], "note": it["message"]} for it in found["passed_over"]),
    ]
    text = io.StringIO()
    text.write("\ufeff")  # without it Excel does not read UTF-8
    sheet = csv.DictWriter(text, _COLUMNS, extrasaction="ignore")
    sheet.writeheader()
    sheet.writerows({key: _cell(value) for key, value in row.items()} for row in rows)
    return text.getvalue()


def is_spreadsheet(start: str) -> bool:
    """Whether a text begins as `spreadsheet` does, even if it was changed and saved since."""
    return _HEADING.match(start) is not None


def _left_out(found: Json) -> Iterator[str]:
    for file in found["left_out"]:
        if not file["questions"]:
            yield "  {file}: {reason}. {message}".format(**file)
        for question in file["questions"]:
            yield f"  {file['file']}: question. {question['message']}"
            yield from (f"    {it['label']}: --answer {_for_shell(it['line'])}" for it in question["answers"])


def _for_shell(line: str) -> str:
    """It will be pasted into a command, and may quote a stranger's text. Windows knows only double quotes."""
    return shlex.quote(line) if re.search(r'["$`\\!]', line) else f'"{line}"'


def _passed_over(found: Json) -> Iterator[str]:
    return ("  {file}: {message}".format(**file) for file in found["passed_over"])


def _tables(found: Json) -> Iterator[Text]:
    titles = _TEAM | {key: title for key, title in _TIE_BREAKS.items() if key in found["rank_by"]}
    is_duplicate = any(team["boards"] for team in found["teams"])
    yield from _table(found["teams"], titles | _DUPLICATE if is_duplicate else titles)
    if players := found["players"]:
        dealt = any(player["deals"] for player in players)
        yield from _table(_by_rank(players), _PLAYER | _LUCK if dealt else _PLAYER)


def _by_rank(players: Sequence[Json]) -> list[Json]:
    return sorted(players, key=lambda player: player["rank"] or len(players) + 1)


def _table(rows: Sequence[Json], titles: dict[str, str]) -> list[Text]:
    cells = [["" if row[key] is None else printable(str(row[key])) for key in titles] for row in rows]
    sides = "".join("<" if key == "name" else ">" for key in titles)
    return [Text(), *columns([list(titles.values()), *cells], sides)]


def _cell(value: object) -> object:
    return _FORMULA.sub(r"\1'", printable(value)) if isinstance(value, str) else value
