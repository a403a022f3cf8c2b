"""Where a page has its headers and its hands, as far as that can be told before the names are known."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from referee.records.columns import COUNTS, Column, ColumnRole, Header, cells_of, read_header
from referee.records.grammar import heading
from referee.records.lines import Line, is_a_title
from referee.records.names import side_in
from referee.records.new_teams import names_in
from referee.records.players import LISTS
from referee.records.results import is_results
from referee.records.seating import NOBODY
from referee.records.slips import totals_in
from referee.records.tokens import Words, texts

Headers = Mapping[Line, Header]


class Entry(NamedTuple):
    """A line that shows a game to be under way: a sheet's row, `Hand 2`, a contract, a slip, a forfeit or a bye."""

    at: int
    """Its index among the page's lines."""
    number: int | None
    game: tuple[str, ...]
    """The latest cells under such headings as Game and Round."""
    header: Header | None = None
    """The one that a sheet's row stands under."""

    @property
    def is_loose(self) -> bool:
        """Neither a number nor a header places it in a series of hands."""
        return self.number is None and self.header is None


def headers_in(lines: Sequence[Line]) -> Headers:
    """Those of score sheets and of tables of results."""
    found = ((line, read_header(line, NOBODY)) for line in lines if line.tokens)
    return {line: header for line, header in found if header and _heads_games(header)}


def sets_up_a_game(line: Line) -> bool:
    """A title, the rules, or a line that says who plays."""
    return is_a_title(line) or (line.field is not None and line.field.key in ("rules", "new team", *LISTS))


def entries_in(lines: Sequence[Line], headers: Headers) -> Iterator[Entry]:
    header: Header | None = None
    game, is_headed = dict[int, str](), False
    titles, is_below_a_title = set[tuple[str, ...]](), False
    for at, line in enumerate(lines):
        # Below a new title, a game may be written in another way than the one above it.
        in_force = None if is_below_a_title else header
        cells = _cells_of_a_hand(line, header) if header and line not in headers else {}
        is_a_heading = not cells and (line.is_a_place or (is_a_title(line) and bool(names_in(line))))
        is_below_a_title = is_a_heading and texts(line.written) not in titles
        if is_below_a_title:
            titles.add(texts(line.written))
        if line in headers:
            header = headers[line]
        elif start := heading(line.words()):
            is_headed = True
            yield Entry(at, start.number, tuple(game.values()))
        elif _is_a_loose_entry(line, in_force):
            if not is_headed:  # `Hand 2` and its contract are one entry
                yield Entry(at, None, tuple(game.values()))
            is_headed = False
        elif header and cells:
            game |= {column.place: cells[column] for column in header.of(ColumnRole.GAME) if column in cells}
            numbers = (Words(cells.get(column, "")).number() for column in header.of(ColumnRole.NUMBER))
            yield Entry(at, next(numbers, None), tuple(game.values()), header)


def _heads_games(header: Header) -> bool:
    words = header.line.words().texts
    if _is_a_name_of_the_occasion(header):
        return False
    numbers = (int(word) for before, word in pairwise(words) if word.isdecimal() and before != "team")
    has_a_count = any(number > 6 for number in numbers)  # a heading may be `Over 6`
    if has_a_count and not (header.of(ColumnRole.BID) and header.of(ColumnRole.BIDDER)):
        return False
    is_numbered = header.columns[0].role in (ColumnRole.NUMBER, ColumnRole.GAME)
    is_of_totals = is_numbered and len(header.of(ColumnRole.OTHER)) == 2
    is_of_hands = bool(header.of(ColumnRole.BID)) or len(header.of(*COUNTS)) > 1
    return is_of_totals or is_of_hands or (is_results(header) and len(totals_in(header.line)) != 2)


def _is_a_name_of_the_occasion(header: Header) -> bool:
    """`Elks Bid Whist` or `Total Chaos vs Jets`, though some of their words could head columns."""
    words = header.line.words().texts
    if ("bid", "whist") in pairwise(words):
        return not header.of(ColumnRole.BIDDER, *COUNTS)
    is_a_match = not {"vs", "v", "versus"}.isdisjoint(words[1:-1]) and bool(header.of(ColumnRole.OTHER))
    return is_a_match and not (header.line.is_in_cells or header.of(ColumnRole.BID) or "team" in words)


def _is_a_loose_entry(line: Line, header: Header | None) -> bool:
    """A contract, a forfeit, a bye, a slip's totals, or a sheet's row with no header."""
    if line.field and line.field.marked and line.field.key in ("contract", "forfeit", "bye"):
        return not line.field.is_blank
    if header or (line.field and line.field.key == "rules"):
        return False
    said = line.words().texts
    is_a_row = "bid" in said and "whist" not in said and (said[0].isdigit() or {"made", "took"} & set(said))
    return bool(is_a_row) or len(totals_in(line)) == 2


def _cells_of_a_hand(line: Line, header: Header) -> dict[Column, str]:
    """None for any other line, or for a row that was not filled in."""
    is_a_row = _starts_with_its_game(line, header) if is_a_title(line) else _may_be_a_row(line)
    cells = dict(cells_of(line, header)) if is_a_row else {}
    said = [cell for column, cell in cells.items() if column.role not in (ColumnRole.NUMBER, ColumnRole.GAME)]
    return cells if len(said) > 1 and any(map(str.isdigit, "".join(said))) else {}


def _starts_with_its_game(line: Line, header: Header) -> bool:
    """`Game 2` is no title where it is a row's first cell."""
    cells = cells_of(line, header) if header.columns[0].role is ColumnRole.GAME else ()
    numbers = (cell for column, cell in cells if column in header.of(ColumnRole.BID, *COUNTS))
    return any(map(str.isdigit, "".join(numbers)))


def _may_be_a_row(line: Line) -> bool:
    """The Kitty Kats may start one, but `Team 8: Ann & Cy` is none."""
    if line.words().peek().isdigit():
        return True
    side = side_in(line.words())
    return not ((line.field and line.field.key != "kitty") or (side and side.partners))
