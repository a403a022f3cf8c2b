"""A director's list of teams and players, typed or saved from a spreadsheet. See docs/tally.md."""

import csv
import re
from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import NamedTuple, TypeVar

from referee.engine.refusals import Malformed, quoted
from referee.records.files import Page
from referee.standings.names import folded, parts

T = TypeVar("T")
Spellings = tuple[str, ...]
"""A name as the standings show it, and then the other ways in which it is written."""

_MAX_LINE_CHARS = 1000
_ROSTER = re.compile(r"roster|^(teams|players|entries)$")
"""The name of a file or a tab."""
_HEADINGS = {
    "team": re.compile(r"teams?( ?names?)?"),
    "player": re.compile(r"(player|partner|member|captain|sub|substitute)s?( ?#?\w)?( names?)?( ?\w)?"),
    "name": re.compile(r"(full )?names?( ?\d)?"),
    "also": re.compile(r"(also|aka|a\.k\.a|alias|nickname|(other |alternat\w+ )?spelling|other name).*"),
}
_ALSO = re.compile(r"\((?:also|aka|a\.k\.a\.|or)[ :]([^()]*)\)", re.IGNORECASE)
_OR = "\x1f"
"""Stands before each other spelling while a line is cut at its commas."""
_NO_ENTRY = re.compile(r"#(?![,;\t])|sep=.$|```|totals?[,;:\t]", re.IGNORECASE)
"""A remark, a spreadsheet's hint, a code fence or a row of sums."""
_BULLET = re.compile(r"^ *(?:\d+[.)]|[-*•]) +")
_TEAM_AND_PLAYERS = re.compile(r"(.+?)(?:[:=]| [-–—] )(.*)|(.+)\((.+[&/,].+|.+ and .+)\)")


class RosterItem(NamedTuple):
    team: Spellings
    """Empty for players with no team's name."""
    players: tuple[Spellings, ...]


def read_roster(tabs: Sequence[Page]) -> list[RosterItem]:
    """One entry for each team, also where it has a row for each player. Raises `Malformed`."""
    teams: dict[str, RosterItem] = {}
    others = []
    tabs = [tab for tab in tabs if _ROSTER.search(folded(tab.name))] or tabs
    for entry in (entry for tab in tabs for entry in _entries(tab.text)):
        if not entry.team:
            others.append(entry)
            continue
        key = folded(entry.team[0])
        known = teams.get(key, RosterItem((), ()))
        teams[key] = RosterItem(_joined(known.team, entry.team), _joined(known.players, entry.players))
    roster = [*teams.values(), *(entry for entry in others if entry.players)]
    if not roster:
        raise Malformed("The roster lists nobody. Write one team a line, like Owls: Ada, Cy.")
    _check_spellings([entry.team for entry in roster])
    _check_spellings([player for entry in roster for player in entry.players])
    return roster


def is_roster(name: str, text: str) -> bool:
    """Whether a file that holds no game is a roster: by its name, its headings or its lines."""
    if _ROSTER.search(folded(PurePath(name).stem)):
        return True
    rows = _rows(text)
    # A list of results that cannot be read has teams and players too.
    if re.search(r"\b(score|points|total|books|bid|winner|won)", text, re.IGNORECASE):
        return False
    return any({"team", "player"} <= set(map(_column, row)) for row in rows) or (
        len(rows) > 2
        and not re.search(r"\d", text)
        and all(len(_as_typed(row).players) > 1 for row in rows[1:])
    )


def _entries(text: str) -> Iterator[RosterItem]:
    rows = _rows(text)
    for at, row in enumerate(rows):
        columns = [_column(cell) for cell in row]
        if sum(map(bool, row)) > 1 and {"team", "player", "name"} & set(columns):
            return (_under_headings(columns, each) for each in rows[at + 1 :] if each != row)
    return (_as_typed(row) for row in rows if not _is_title(row))


def _rows(text: str) -> list[list[str]]:
    lines = [line for line in text.replace("\xa0", " ").split("\n") if not _NO_ENTRY.match(line)]
    if any(len(line) > _MAX_LINE_CHARS for line in lines):
        raise Malformed(f"A roster's line has at most {_MAX_LINE_CHARS:,} characters.")
    lines = [_ALSO.sub(lambda also: _OR + also[1].replace(",", _OR), _BULLET.sub("", line)) for line in lines]
    delimiter = max("\t;,|", key="".join(lines).count)
    if delimiter not in text:
        lines = [re.sub("  +", delimiter, line.strip()) for line in lines]
    try:
        cells = csv.reader((line + "\n" for line in lines), delimiter=delimiter, skipinitialspace=True)
        rows = [[cell.strip().replace("\n", " ") for cell in row] for row in cells]
    except csv.Error:
        raise Malformed("The roster has a quotation mark that is never closed.") from None
    return [row for row in rows if any(cell.strip("-=: ") for cell in row)]


def _column(heading: str) -> str:
    text = folded(heading.replace("_", " ")).rstrip(":")
    return next((kind for kind, pattern in _HEADINGS.items() if pattern.fullmatch(text)), "")


def _is_title(row: list[str]) -> bool:
    """Such as `Teams:` or `Friday's roster`."""
    return bool(_column(row[0]) or _ROSTER.search(folded(row[0])))


def _under_headings(columns: list[str], row: list[str]) -> RosterItem:
    """Columns with other headings, such as telephone numbers, are passed over."""
    if "player" in columns and "team" not in columns and columns.count("name") == 1:
        columns = ["team" if kind == "name" else kind for kind in columns]

    def under(*kinds: str) -> list[str]:
        return [cell for kind, cell in zip(columns, row, strict=False) if kind in kinds and cell]

    team = _spellings(_OR.join(under("team")))
    players = _players(under("player", "name"))
    also = _spellings(re.sub("[,;]", _OR, _OR.join(under("also"))))
    if len(players) == 1:
        return RosterItem(team, (players[0] + also,))
    return RosterItem(team + also if team else (), players)


def _as_typed(row: list[str]) -> RosterItem:
    cells = [cell for cell in row if cell]
    if len(cells) > 3 and cells[0].isdigit():
        cells = cells[1:]
    if found := _TEAM_AND_PLAYERS.fullmatch(", ".join(cells)):
        return RosterItem(_spellings(found[1] or found[3]), _players([found[2] or found[4] or ""]))
    if len(cells) == 2 and len(players := _players(cells)) == 2:
        return RosterItem((), players)
    return RosterItem(_spellings(cells[0]), _players(cells[1:]))


def _players(cells: Sequence[str]) -> tuple[Spellings, ...]:
    names = (name for cell in cells for listed in re.split("[,;]", cell) for name in parts(listed))
    return tuple(filter(None, map(_spellings, names)))


def _spellings(text: str) -> Spellings:
    return tuple(name.strip() for name in text.split(_OR) if name.strip())


def _joined(first: tuple[T, ...], second: tuple[T, ...]) -> tuple[T, ...]:
    return tuple(dict.fromkeys(first + second))


def _check_spellings(names: Sequence[Spellings]) -> None:
    owners: dict[str, str] = {}
    for spellings in names:
        for spelling in spellings:
            owner = owners.setdefault(folded(spelling), spellings[0])
            if folded(owner) != folded(spellings[0]):
                both = f"{quoted(owner)} and {quoted(spellings[0])}"
                raise Malformed(f"In the roster, {quoted(spelling)} stands for both {both}.")
