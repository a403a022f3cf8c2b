"""The standings in the terminal."""

import re
import shlex
from collections.abc import Iterator, Sequence
from typing import Any

from rich.text import Text

from referee.cli.terminal import columns
from referee.narration import printable
from referee.standings.spreadsheet import INCOMPLETE, player_rows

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
}
_BIDS = {"bids_won": "Bids won", "bids_made": "Made"}
_LUCK = {
    "deals": "Deals",
    "jokers": "Jokers",
    "jokers_expected": "Chance",
    "aces": "Aces",
    "aces_expected": "Chance",
}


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
        yield games if found["complete"] else Text(f"{games} {INCOMPLETE}", "bold red")
        yield from _tables(found)
        yield ""
        yield Text(printable(found["deals"]["message"]), "bold red" if found["deals"]["surprising"] else "")
    yield from map(printable, found["notes"])
    if any(game["ending"] is None for game in found["undecided"]):
        yield 'If time was called, --answer "Ended: time" gives each unfinished sheet to its leader.'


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
    if players := player_rows(found["players"]):
        is_unknown = not any(it["bids_won"] for it in players) and not all(it["bids_known"] for it in players)
        luck = _LUCK if any(player["deals"] for player in players) else {}
        yield from _table(players, _PLAYER | ({} if is_unknown else _BIDS) | luck)


def _table(rows: Sequence[Json], titles: dict[str, str]) -> list[Text]:
    cells = [["" if row[key] is None else printable(str(row[key])) for key in titles] for row in rows]
    sides = "".join("<" if key == "name" else ">" for key in titles)
    return [Text(), *columns([list(titles.values()), *cells], sides)]
