"""The standings as CSV."""

import csv
import io
import re
from collections.abc import Sequence
from typing import Any

from referee.narration import printable

Json = dict[str, Any]

_COLUMNS = [
    *("kind", "rank", "name", "wins", "points", "games", "bostons", "bids_won", "bids_made"),
    *("deals", "jokers", "jokers_expected", "aces", "aces_expected", "note"),
    *("margin", "hands", "boards", "matchpoints", "percent", "hands_played"),
]
_HEADING = re.compile(r"\W*kind\W+rank\W+name\b")
INCOMPLETE = "The standings are incomplete."
# Where a spreadsheet splits at another mark than ours, a cell may start in the middle of a name.
_FORMULA = re.compile(r'(^|[,;])(?=[\s"]*[-=+@－＝＋＠])')


def spreadsheet(found: Json) -> str:
    notes = (found["deals"]["message"], *found["notes"])
    rows = [
        *([] if found["complete"] else [{"kind": "note", "note": INCOMPLETE}]),
        *({"kind": "team", **it} for it in found["teams"]),
        *({"kind": "player", **it} for it in player_rows(found["players"])),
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


def player_rows(players: Sequence[Json]) -> list[Json]:
    """By rank. Where no bid is known to be a player's but some may be, the counts are left empty."""
    unknown = dict.fromkeys(("bids_won", "bids_made"))
    ranked = sorted(players, key=lambda player: player["rank"] or len(players) + 1)
    return [it if it["bids_known"] or it["bids_won"] else it | unknown for it in ranked]


def _cell(value: object) -> object:
    return _FORMULA.sub(r"\1'", printable(value)) if isinstance(value, str) else value
