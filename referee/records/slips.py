"""A game of which only the result is known, and the slip that a table hands in for one: `Sharks 7, Jets 3`."""

import calendar
from collections.abc import Sequence
from typing import NamedTuple

from referee.records.lines import Line
from referee.records.record import Unreadable
from referee.records.tokens import SEPARATORS, Words
from referee.records.words import PLACES, numbers_in

_MOST_LINES = 12
_BETWEEN_TOTALS = SEPARATORS | {"vs", "to", "-", "/", ".", "points", "pts"}
_OF_BIDS = {
    "bid",
    "books",
    "contract",
    "took",
    "made",
    "set",
    "up",
    "down",
    "high",
    "low",
    "uptown",
    "downtown",
}
_NO_TEAMS = {*PLACES, "date", "time", "hands", "bostons", "bid", "books", "contract"}
_MONTHS = {name.lower() for name in (*calendar.month_name, *calendar.month_abbr)}


class Slip(NamedTuple):
    line: int
    teams: tuple[str, ...] = ()
    """Only one, if it has a bye."""
    totals: tuple[int, ...] = ()
    winner: str = ""
    """As it is said to be."""
    forfeited: str = ""
    round: str = ""
    table: str = ""
    game: str = ""
    notes: tuple[str, ...] = ()
    lines: frozenset[Line] = frozenset()
    """Those that it takes from a typed record."""


class _Total(NamedTuple):
    team: str
    points: int
    in_doubt: bool
    """A dash before the number may or may not be a minus."""


def slip_in(lines: Sequence[Line]) -> Slip | None:
    """Two teams and their totals, on one line or two, in a record that tells of no hand."""
    if len(lines) > _MOST_LINES or any(line.tokens and line.tokens[0].text == "1" for line in lines):
        return None
    found = {line: totals for line in lines if (totals := totals_in(line))}
    totals = [total for each in found.values() for total in each]
    if len(totals) != 2 or any(_tells_of_a_hand(line) for line in lines if line not in found):
        return None
    (one, other), line = totals, next(iter(found)).number
    if one.in_doubt and other.in_doubt:
        raise Unreadable(
            line, f"The dash may or may not be a minus. Write it like {one.team} 7, {other.team} -4."
        )
    return Slip(line, (one.team, other.team), (one.points, other.points), lines=frozenset(found))


def are_of_two_games(line: Line, below: Line) -> bool:
    """Slips copied one to a line. With the same two teams, they may be one game's running totals."""
    one, other = (
        {total.team.lower() for total in totals_in(each)} if not each.entry else set()
        for each in (line, below)
    )
    return len(one) == len(other) == 2 and one != other


def _tells_of_a_hand(line: Line) -> bool:
    words = line.words()
    numbers, of_bids = len(list(numbers_in(words))), _OF_BIDS.intersection(words.texts)
    return bool(
        line.cards or (numbers and of_bids) or (numbers > 1 and words.peek().isdigit()) or numbers > 2
    )


def totals_in(line: Line) -> list[_Total]:
    entry, words, found = line.entry, line.words(), []
    if entry and (entry.marked or entry.key == "total"):
        words = Words(entry.value if entry.key in ("total", "score", "points", "result") else ())
    if words.texts[:2] == ["team", ":"]:
        words.at = 2
    while words.skip(_BETWEEN_TOTALS):
        start = words.at
        while words and (not words.peek().isdecimal() or words.peek(-1) in ("team", "pair")):  # Team 3: 7
            words.next()
        name, has_dash = Words(words.tokens[start : words.at]), words.peek(-1) == "-"
        is_a_minus = words.touches() and not (words.touches(-1) and words.peek(-2).isalnum())
        team, number = str(name).rstrip(" :=+-–−,;|"), words.number()
        team = team.removesuffix("Score").removesuffix("score").rstrip(" ,;|")
        is_a_name = (
            team[:1].isalpha() and len(team.partition("(")[0].split()) < 6 and team.lower() not in _MONTHS
        )
        is_a_count = name.texts[-1:] in (["made"], ["took"])  # `Jets 4 high, made 9`
        if number is None or not is_a_name or is_a_count or _NO_TEAMS & set(name.texts):
            return []
        found.append(_Total(team, -number if has_dash else number, has_dash and not is_a_minus))
    return found
