"""When a game was played, as far as its record, its title and its file's name say."""

import re
from collections.abc import Mapping
from functools import lru_cache

from referee.standings.games import Played
from referee.standings.names import folded

Marks = Mapping[str, str]
"""Such as `{"round": "1", "week": "3"}`."""

_REMEMBERED = 4096
"""A game's marks are asked for twice: to find its copies, and to find who played twice in a round."""
_ORDINALS = {"first": "1", "second": "2", "third": "3", "1st": "1", "2nd": "2", "3rd": "3"}
_MONTH = (
    r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
    r"(?:r?uary|ch|il|(?<=jun)e|(?<=jul)y|ust|t|t?ember|ober)?(?![a-z])\.?"
)
"""Only a month's own spellings, so that "table 3 Janet" holds no date."""
# Each way to write a date is a mark of its own, so that two ways to write one date never clash.
_DATES = {
    "week": r"\b(?:week|wk|night|day)[ #-]*(\d+)",
    "iso date": r"\b(\d{4})-(\d\d)-(\d\d)\b",
    "date": rf"\b{_MONTH}[ -]?(\d\d?)(?!\d)",
    "day and month": rf"\b(\d\d?)(?:st|nd|rd|th)?[ -]?{_MONTH}",
}
_IN_TITLE = {
    **_DATES,
    "numeric date": r"\b(\d\d?)/(\d\d?)\b",
    "game": r"\b(?:game|match)[ #]*(\d+)\b",
    "stage": r"\b(quarter|semi|final|playoff)(?:[ -]?final)?",
    "weekday": r"\b(mon|tues|wednes|thurs|fri|satur|sun)day\b",
}
_IN_PATH = {**_DATES, "round": r"\b(?:round|rd|r)[ -]?(\d+)(?!\d)"}
_SERIAL = {"game": r"(?<![a-z])(?:game|match|gm|g)[ #-]*(\d+)"}


def stated_marks(game: Played) -> Marks:
    if game.from_log:
        return {"log": game.title}
    marks = dict(_in_title(game.title))
    if game.round:
        marks["round"] = _bare(game.round)
    # Two named teams sit at one table in a round, so a table's number adds only the chance of a slip.
    if game.table and not (game.round and all(map(game.is_named, game.sides))):
        marks["table"] = _bare(game.table)
    return marks


def filed_marks(game: Played) -> Marks:
    """From the names of the file and its folders, like `week2/round1.csv`, and of a workbook's sheet."""
    return {**_in_path(game.path), **_in_path(game.tab), **_in_title(game.tab)}


def serial(game: Played) -> Marks:
    """As in `game2.txt`. It is weaker than a mark, since some directors number every paper that comes in."""
    return _found(_SERIAL, folded(game.path).replace("_", " "))


def clash(one: Marks, other: Marks) -> bool:
    return any(other.get(kind, value) != value for kind, value in one.items())


@lru_cache(maxsize=_REMEMBERED)
def _in_title(title: str) -> Marks:
    title = folded(title).replace("rematch", "game 2")
    for word, number in _ORDINALS.items():
        title = title.replace(f"{word} game", f"game {number}")
    return _found(_IN_TITLE, title)


@lru_cache(maxsize=_REMEMBERED)
def _in_path(path: str) -> Marks:
    return _found(_IN_PATH, folded(path).replace("_", " "))


def _found(patterns: Mapping[str, str], text: str) -> dict[str, str]:
    """The last of each kind, since a file's own name says more than its folder's."""
    return {
        kind: " ".join(map(_bare, found.groups()))
        for kind, pattern in patterns.items()
        for found in re.finditer(pattern, text)
    }


def _bare(text: str) -> str:
    return folded(text).lstrip("0") or "0"
