"""A table's columns: what its header says that each holds, and which cell of a row stands in each."""

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from enum import Enum
from functools import cache, lru_cache
from typing import NamedTuple

from referee.engine.notation import plain
from referee.records.lines import Entry, classify
from referee.records.words import SEAT, TEAM, cards_named

MAX_COLUMNS = 24
_MOST_WORDS = 80
_WORDS_IN_A_CELL = 8
_OWN = rf"(?:{TEAM}|our|their|{SEAT})(?:['’]s)?"


class Role(Enum):
    """Each with the headings that mean it."""

    NUMBER = r"(?:book|trick|hand|deal|round)(?: ?(?:#|no\.?|number))?|#|no\.?|num(?:ber)?"
    LEADER = r"leader|leads?|led(?: by)?|(?:who|on) le(?:d|ad|ads)"
    WINNER = r"winner|won(?: by)?|who won|taken by|(?:book|trick) to"
    SEAT = SEAT
    PLACE = (
        r"(?:1st|2nd|3rd|4th|first|second|third|fourth|last)(?: (?:card|play|hand))?|(?:card|play) ?[1-4]"
        r"|(?:led |lead )?card(?: led)?|[1-4]"
    )
    CARDS = r"cards(?: played)?(?: in order)?"
    DEALER = r"dealer|dealt by"
    BIDDER = r"bidders?|declarer|who(?: bid)?|(?:bid )?by|(?:bidding )?team|bid winner|player"
    BID = r"(?:winning )?bid|contract|level|direction|(?:up|high|uptown) ?/ ?(?:down|low|downtown)"
    TRUMP = r"trumps?(?: suit)?|suit"
    NO_TRUMP = r"(?:nt|no[ -]?trump|no)\??"
    BOOKS = rf"(?:(?:{_OWN}|bidders?['’]?s?) )?(?:books|tricks)(?: won| made| taken)?|made|took|taken"
    TOTAL = rf"(?:{_OWN} )?(?:running )?(?:total|running score)"
    POINTS = rf"{_OWN} (?:points|pts)|points|pts"
    SCORE = rf"(?:{TEAM})(?: score)?|(?:{_OWN} )?score"
    """A team's points or its totals."""
    NOTE = r"notes?|comments?|remarks?"
    OTHER = r".*"


class Cell(NamedTuple):
    text: str
    start: int = 0
    end: int = 0


class Column(NamedTuple):
    role: Role
    heading: str
    """With seats for names."""
    cell: Cell
    place: int = -1
    """From the left. A number or a note that the header does not announce has none."""


class Header(NamedTuple):
    columns: tuple[Column, ...]
    delimiter: str
    """Empty where spaces set the columns apart."""

    def of(self, *roles: Role) -> list[Column]:
        return [column for column in self.columns if column.role in roles]


def read_header(written: str, say: Callable[[str], str]) -> Header | None:
    """A line of three cells or more, with no cards. Whether it heads a table is for the table to say."""
    if len(re.findall(r"[^\s,;|]+", written)) > 3 * MAX_COLUMNS:
        return None
    text = say(written)
    start = classify(text)
    if len(cards_named(text)) > 1 or (isinstance(start, Entry) and start.marked and len(start.key) > 1):
        return None
    delimiter = max("\t|;,", key=written.count)
    if written.count(delimiter) > 1:
        cells = [Cell(text) for text in _split(written, delimiter)]
    else:
        delimiter, cells = "", _spaced(written)
        if sum(_role(_heading(cell.text, say)) is not Role.OTHER for cell in cells) < 3 and len(cells) < 4:
            cells = list(_headings(written, say))
    while cells and not cells[-1].text:
        cells.pop()
    if not 3 <= len(cells) <= MAX_COLUMNS:
        return None
    columns = [
        Column(_role(heading := _heading(cell.text, say)), heading, cell, at) for at, cell in enumerate(cells)
    ]
    for at, column in enumerate(columns):  # the numbers' column often has no heading
        if column.cell.text:
            break
        columns[at] = column._replace(role=Role.NUMBER)
    columns = [
        each if each.cell.text or each.role is Role.NUMBER else each._replace(role=Role.NOTE)
        for each in columns
    ]
    return Header(tuple(columns), delimiter)


def _heading(text: str, say: Callable[[str], str]) -> str:
    heading = say(text).strip(" :")
    heading = re.sub(rf"^(books|tricks|points|pts|total|score)[ :(-]+({_OWN})\)?$", r"\2 \1", heading)
    heading = re.sub(rf"^({_OWN}) \((books|points|total|score)\)$", r"\1 \2", heading)
    return re.sub(r"(?<=\w) ?\(.*\)$", "", re.sub(rf"^({SEAT}) ?[:=-] ?\1$", r"\1", heading))


@lru_cache(maxsize=1024)
def _role(heading: str) -> Role:
    return next(role for role in Role if re.fullmatch(role.value, heading))


def _headings(written: str, say: Callable[[str], str]) -> Iterator[Cell]:
    """Among single spaces, the longest that are known. `N S` is two seats, and `Books NS` two columns."""
    words = [Cell(word[0], *word.span()) for word in re.finditer(r"[^\s>]+(?: \([^()]*\))?", written)]
    while words:
        for count in (3, 2, 1):
            start, end = words[0].start, words[:count][-1].end
            heading = say(written[start:end])
            apart = re.match(rf"(?:{SEAT}) (?:{SEAT})\b", heading)
            if count == 1 or (_role(heading) is not Role.OTHER and not apart):
                yield Cell(written[start:end], start, end)
                del words[:count]
                break


def _split(written: str, delimiter: str) -> list[str]:
    return [
        cell.strip() for cell in next(csv.reader([written], delimiter=delimiter, skipinitialspace=True), [])
    ]


def _spaced(written: str) -> list[Cell]:
    written = re.sub(r"^[\s>]*", lambda indent: indent[0].replace(">", " "), written).expandtabs()
    return [Cell(cell[0], *cell.span()) for cell in re.finditer(r"\S+(?:\s\S+)*", written)]


Fits = Callable[[Column, str], bool]


def cells_in(written: str, header: Header, fits: Fits) -> list[tuple[Column, str]] | None:
    """Each cell that is not empty, with its column. None if nothing tells which column a word stands in.

    A row may have a number before the header's columns and a note after them. Cells that do not fit their
    columns are still returned where their places are plain, so that the error can name them.
    """
    number = Column(Role.NUMBER, "", Cell(""))
    columns = [*header.columns, Column(Role.NOTE, "", Cell(""))]
    if header.delimiter and header.delimiter in written:
        cells = _split(written, header.delimiter)
        if not header.of(Role.NUMBER) and fits(number, cells[0]) and not fits(columns[0], cells[0]):
            columns.insert(0, number)
        cells[len(columns) - 1 :] = [", ".join(filter(None, cells[len(columns) - 1 :]))]
        placed = [(column, cell) for column, cell in zip(columns, cells, strict=False) if cell]
    else:
        placed = _under_headings(_spaced(written), header, number)
    if placed and all(fits(column, cell) for column, cell in placed):
        return placed
    gaps = rf"[^\s{re.escape(header.delimiter)}]+" if header.delimiter.strip() else r"\S+"
    words = [word for word in re.findall(gaps, written.lstrip(" >•")) if plain(word).strip('"')]
    if len(words) > _MOST_WORDS:
        return placed or None
    in_turn = _in_turn(
        words, [number] * (number not in columns and not header.of(Role.NUMBER)) + columns, fits
    )
    return in_turn or (placed if len(placed) > 1 else None)


def _under_headings(cells: Sequence[Cell], header: Header, number: Column) -> list[tuple[Column, str]]:
    """By where they stand, which alone tells an empty cell among spaces. Empty unless all line up."""
    placed: dict[Column, str] = {}
    for cell in cells:
        above = [each for each in header.columns if each.cell.start < cell.end and cell.start < each.cell.end]
        if cell.end <= header.columns[0].cell.start:
            above = [number]
        if len(above) != 1 or above[0] in placed:
            return []
        placed[above[0]] = cell.text
    return list(placed.items())


def _in_turn(words: Sequence[str], columns: Sequence[Column], fits: Fits) -> list[tuple[Column, str]] | None:
    """Some words for each column in turn. A column may go without only if an empty cell fits it."""

    @cache
    def rest(at: int, index: int) -> tuple[tuple[Column, str], ...] | None:
        if index == len(columns):
            return () if at == len(words) else None
        column = columns[index]
        most = len(words) if column.role is Role.NOTE else min(at + _WORDS_IN_A_CELL, len(words))
        for end in range(most, at - 1, -1):
            if (later := rest(end, index + 1)) is not None and fits(column, cell := " ".join(words[at:end])):
                return ((column, cell), *later) if cell else later
        return None

    found = rest(0, 0)
    return None if found is None else list(found)
