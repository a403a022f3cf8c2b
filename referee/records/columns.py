"""A table's columns: what its header says that each holds, and which cell of a row stands in each."""

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from enum import Enum
from functools import cache, lru_cache
from typing import NamedTuple, TypeVar

from referee.engine.refusals import Malformed
from referee.engine.seats import Seat, Team
from referee.records.lines import DELIMITERS, Line
from referee.records.seating import Seating
from referee.records.tokens import Phrases, Words, texts
from referee.records.words import MARKS

T = TypeVar("T")

MAX_COLUMNS = 24
_MOST_WORDS = 80
_WORDS_IN_A_CELL = 8
_SPACED_CELL = re.compile(r"\S+(?:\s\S+)*")
_WORD = re.compile(r"[^\s>]+(?: \([^()]*\))?")


class ColumnRole(Enum):
    """Each with the headings that mean it."""

    NUMBER = "book, trick, hand, deal, no, num, number"
    GAME = "game, match, round, rd, table, tbl"
    LEADER = "leader, lead, leads, led, led by, who led, who leads, on lead"
    WINNER = "winner, won, won by, who won, taken by, book to, trick to"
    PLACE = (
        "1st, 2nd, 3rd, 4th, first, second, third, fourth, last, card, card led, led card, lead card, play"
    )
    CARDS = "cards, cards played, cards in order, cards played in order"
    DEALER = "dealer, dealt by"
    BIDDER = "bidder, bidders, declarer, who, who bid, by, bid by, team, bidding team, bid winner, player"
    BID = "bid, winning bid, contract, call, level, type, bid type, direction, up/down, high/low, uptown/downtown"
    TRUMP = "trump, trumps, trump suit, suit"
    NO_TRUMP = "nt, no trump, no-trump, notrump, no?"
    BOOKS = "books, tricks, made, took, taken, got, bidder books, bidders books, bidder's books"
    OVER_SIX = "over six, over 6, books over six, books over 6, odd books, odd tricks"
    RESULT = (
        "result, results, outcome, set, made it, made?, made/set, made or set, set/made, set or made, +/-"
    )
    TOTAL = "total, totals, running total, running score, running"
    POINTS = "points, pts"
    SCORE = "score"
    """A team's points or its totals."""
    PLAYER = ""
    NOTE = "note, notes, comment, comments, remark, remarks"
    WHEN = "date, time"
    OTHER = "other"


COUNTS = (ColumnRole.POINTS, ColumnRole.TOTAL, ColumnRole.SCORE)
RESULTS = (ColumnRole.BOOKS, ColumnRole.OVER_SIX, ColumnRole.RESULT)
_HEADINGS = Phrases.of({role: role.value for role in ColumnRole})
_SHORT_HEADINGS = {"#": ColumnRole.NUMBER, "": ColumnRole.NOTE, **dict.fromkeys("1234", ColumnRole.PLACE)}
_ADD_NOTHING = MARKS | {"?", "no", "number", "card", "play", "hand", "won", "made", "taken", *"1234"}


class Cell(NamedTuple):
    text: str
    start: int = 0
    end: int = 0


class Column(NamedTuple):
    role: ColumnRole
    cell: Cell
    owner: Seat | Team | None = None
    place: int = -1
    """From the left. A number or a note that the header does not announce has none."""

    @property
    def heading(self) -> str:
        return self.cell.text


class Header(NamedTuple):
    line: Line
    columns: tuple[Column, ...]
    delimiter: str
    """Empty where spaces set the columns apart."""

    def of(self, *roles: ColumnRole) -> list[Column]:
        return [column for column in self.columns if column.role in roles]

    def recast(self, role: ColumnRole, *columns: Column) -> "Header":
        if not columns:
            return self
        changed = (each._replace(role=role) if each in columns else each for each in self.columns)
        return self._replace(columns=tuple(changed))


def read_header(line: Line, seating: Seating) -> Header | None:
    """A line of two cells or more, with no cards. Whether it heads a table is for the table to say."""
    said = texts(line.whole)[:200]
    start = next((at for at, word in enumerate(said) if word not in MARKS), 0)
    if _is_no_header(said[start : start + 5]) or (line.field and line.field.marked) or len(said) == 200:
        return None
    delimiter = max(DELIMITERS, key=line.whole.count)
    if delimiter in line.whole:
        cells = [Cell(text) for text in split(line.whole, delimiter)]
    else:
        delimiter, cells = "", list(_headings(line.whole, seating))
    while cells and not cells[-1].text:
        cells.pop()
    if not 2 <= len(cells) <= MAX_COLUMNS or len(line.cards) > 2:
        return None
    columns = [_column(cell, seating, at) for at, cell in enumerate(cells)]
    first = next(at for at, cell in enumerate(cells) if cell.text)
    if first and ColumnRole.NUMBER not in (
        each.role for each in columns
    ):  # their column often has no heading
        columns[first - 1] = columns[first - 1]._replace(role=ColumnRole.NUMBER)
    return Header(line, tuple(columns), delimiter)


def _is_no_header(start: tuple[str, ...]) -> bool:
    """Most lines are rows, or titles such as `Round 2`. But `1st 2nd` and `1,2,3` may head columns."""
    first, second = (*start, "", "")[:2]
    if first.isdigit():
        return second != "st" and "".join(start) != "1,2,3"
    return first in ("round", "game", "table") and second.isdigit()


def _column(cell: Cell, seating: Seating, place: int = -1) -> Column:
    role, owner = _meaning(cell.text, seating.for_reading(cell.text))
    return Column(role, cell, owner, place)


@lru_cache(maxsize=1024)
def _meaning(heading: str, seating: Seating) -> tuple[ColumnRole, Seat | Team | None]:
    """`NS books`, `Points (us)`, `Ann`, `Card 1`. Other words in brackets add nothing."""
    if heading in _SHORT_HEADINGS:
        return _SHORT_HEADINGS[heading], None
    words = Words(heading)
    owner = seating.who(words)
    role = words.skip(MARKS - {"("}).take(_HEADINGS)
    if owner and not role and words.accept("("):
        role = words.take(_HEADINGS)
    if role in (ColumnRole.BOOKS, *COUNTS) and not owner:
        owner = seating.who(words.skip(_ADD_NOTHING))
    elif owner and not role:
        seating.who(words)  # N: Ann
        role = ColumnRole.PLAYER if isinstance(owner, Seat) else ColumnRole.SCORE
    if role is ColumnRole.BIDDER and words.copy().number():  # Team 1
        return ColumnRole.OTHER, None
    is_in_brackets = "(" in texts(heading)[: words.at]
    is_all_read = is_in_brackets or not words.until("(").skip(_ADD_NOTHING)
    return (role, owner) if role and is_all_read else (ColumnRole.OTHER, None)


def _headings(written: str, seating: Seating) -> Iterator[Cell]:
    """Wide gaps set them apart. Among single spaces, each is the longest that is known."""
    cells = _spaced(written)
    for cell in cells:
        parts = list(_among_single_spaces(cell, seating)) if " " in cell.text else [cell]
        are_known = len(parts) == 1 or all(
            _column(each, seating).role is not ColumnRole.OTHER for each in parts
        )
        yield from parts if are_known or len(cells) == 1 or (len(cells) == 2 and len(parts) > 3) else [cell]


def _among_single_spaces(cell: Cell, seating: Seating) -> Iterator[Cell]:
    spans = [word.span() for word in _WORD.finditer(cell.text)]
    while spans:
        for count in (4, 3, 2, 1):
            start, end = spans[0][0], spans[:count][-1][1]
            part = Cell(cell.text[start:end], cell.start + start, cell.start + end)
            if count == 1 or _is_one_heading(part, seating):
                yield part
                del spans[:count]
                break


def _is_one_heading(cell: Cell, seating: Seating) -> bool:
    """`Us points` is one. `Books Us`, `Bid Made` and `North South` are two."""
    words = Words(cell.text)
    owner = seating.who(words)
    if owner and not words:
        return isinstance(owner, Seat) or cell.text.lower() not in ("north south", "east west")
    role = words.skip(["'s"]).take(_HEADINGS)
    if role is ColumnRole.BOOKS or (role in (ColumnRole.NUMBER, ColumnRole.PLACE) and not owner):
        words.accept(("won", "taken") if role is ColumnRole.BOOKS else ("no", "card", *"1234"))
    return bool(role) and not words.skip("?.") and (not owner or role in (ColumnRole.BOOKS, *COUNTS))


@lru_cache(maxsize=1024)
def split(written: str, delimiter: str) -> tuple[str, ...]:
    cells = next(csv.reader([written], delimiter=delimiter, skipinitialspace=True), [])
    return tuple(cell.strip() for cell in cells)


def _spaced(written: str) -> list[Cell]:
    indent = len(written) - len(written.lstrip(" >"))
    text = (" " * indent + written[indent:]).expandtabs()
    return [Cell(cell[0], *cell.span()) for cell in _SPACED_CELL.finditer(text)]


NUMBER, _NOTE = Column(ColumnRole.NUMBER, Cell("")), Column(ColumnRole.NOTE, Cell(""))


def cells_of(line: Line, header: Header) -> list[tuple[Column, str]]:
    """The cells that are not empty, by where they stand. There are none if that does not tell their columns."""
    if header.delimiter and header.delimiter in line.written:
        cells, columns = [*split(line.written, header.delimiter)], [*header.columns, _NOTE]
        cells[len(header.columns) :] = [", ".join(filter(None, cells[len(header.columns) :]))]
        return [(column, cell) for column, cell in zip(columns, cells, strict=False) if cell]
    spaced, placed = _spaced(line.written), dict[Column, str]()
    if len(spaced) == 1 and len(spaced[0].text.split()) == len(header.columns):  # single spaces throughout
        spaced = [Cell(word) for word in spaced[0].text.split()]
    if len(spaced) == len(header.columns):
        return [(column, cell.text) for column, cell in zip(header.columns, spaced, strict=True)]
    for cell in spaced:
        above = [each for each in header.columns if each.cell.start < cell.end and cell.start < each.cell.end]
        above = [NUMBER] if cell.end <= header.columns[0].cell.start else above
        if len(above) != 1 or above[0] in placed:
            break
        placed[above[0]] = cell.text
    else:
        return list(placed.items())
    words = line.written.split()
    return list(zip(header.columns, words, strict=True)) if len(words) == len(header.columns) else []


def read_row(line: Line, header: Header, read: Callable[[Column, str], T]) -> list[tuple[Column, T]] | None:
    """Each cell's value. Where the cells do not stand under their headings, the words are dealt out in turn.

    `read` raises `Malformed` for a cell that its column cannot hold, be it an empty one. If no way fits, that
    error is raised, or None is returned where nothing tells which column a word stands in.
    """
    cells, error = cells_of(line, header), None
    try:
        if cells:
            return [(column, read(column, cell)) for column, cell in cells]
    except Malformed as raised:
        if header.delimiter and header.of(ColumnRole.NUMBER) and len(cells) > 2:
            raise
        error = raised
    text = line.written.replace(header.delimiter, " ") if header.delimiter else line.written
    words = [word for word in text.lstrip(" >•").split() if Words(word)]
    columns = [*([] if header.of(ColumnRole.NUMBER) else [NUMBER]), *header.columns, _NOTE]
    found = in_turn(words, columns, read)
    if found is None and error and len(cells) > 1:
        raise error
    return found


def in_turn(
    words: Sequence[str], columns: Sequence[Column], read: Callable[[Column, str], T]
) -> list[tuple[Column, T]] | None:
    """Some words for each column in turn. A column may go without only if an empty cell fits it."""

    @cache
    def rest(at: int, index: int) -> tuple[tuple[Column, T], ...] | None:
        if index == len(columns):
            return () if at == len(words) else None
        column = columns[index]
        most = {ColumnRole.NOTE: len(words), ColumnRole.OTHER: 1}.get(column.role, _WORDS_IN_A_CELL)
        for end in range(min(at + most, len(words)), at - 1, -1):
            if (later := rest(end, index + 1)) is None:
                continue
            if end == at and (not column.heading or column.role is ColumnRole.NOTE):
                return later
            with suppress(Malformed):
                return ((column, read(column, " ".join(words[at:end]))), *later)
        return None

    found = rest(0, 0) if len(words) <= _MOST_WORDS else None
    return None if found is None else list(found)
