"""Whether a header is a score sheet's, and what its columns hold. Under a strange heading, the cells tell."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import pairwise

from referee.engine.refusals import Malformed
from referee.records.cells import LABELS
from referee.records.columns import COUNTS, RESULTS, Column, ColumnRole, Header, cells_of, split
from referee.records.counts import is_a_number, read_number
from referee.records.lines import DELIMITERS, Line
from referee.records.names import side_in
from referee.records.seating import Seating
from referee.records.tokens import Words, texts
from referee.records.words import MADE_OR_SET, terms_in

_COUNTED = ("points", "pts", "score", "total", "books", "bid", "made")
_COUNT_SOMETHING_ELSE = {
    *("renege", "reneges", "penalty", "penalties", "bonus", "boston", "bostons"),
    *("defenders", "defence", "defense", "opponents", "against", "lost", "needed"),
}
"""A column of numbers under one of these is neither a team's nor the bidders' books."""


def teams_above(header: Header, rows: Sequence[Line]) -> list[str]:
    """The headings that name a sheet's two teams: a pair of which one bids, or else the last two of numbers."""
    if _has_values(header) or not (header.of(ColumnRole.BID) or _has_a_row(header, rows)):
        return []
    if owned := [column.heading for column in header.of(*COUNTS) if column.owner]:
        return [heading for heading in owned if (side := side_in(Words(heading))) and side.partners]
    others = _strange(header)
    blocks = list(
        dict.fromkeys(_label(each.heading) for each in others if each.heading.lower().endswith(" bid"))
    )
    if len(blocks) == 2:
        return blocks
    if len(others) < 2 or not (header.of(ColumnRole.BID, ColumnRole.BIDDER) or _are_totals(header, rows)):
        return []
    cells = _cells(header, rows)
    numeric = [
        column for column in others if not cells[column.place] or _mostly(cells[column.place], is_a_number)
    ]
    pairs = list(pairwise(dict.fromkeys(_label(column.heading) for column in numeric)))
    bidders = {
        cell.lower()
        for column in header.of(ColumnRole.BIDDER, ColumnRole.OTHER)
        for cell in cells[column.place]
    }

    def bidding(pair: tuple[str, str]) -> int:
        return sum(label.lower() in bidders for label in pair)

    best = max(reversed(pairs), key=bidding, default=None)
    return (
        list(best)
        if best and (bidding(best) or not rows or any(cells[column.place] for column in numeric[-2:]))
        else []
    )


def sheet_header(header: Header, rows: Sequence[Line], seating: Seating) -> Header | None:
    """With the roles that its columns have on a sheet."""
    if (
        _has_values(header)
        or len(header.of(ColumnRole.PLAYER)) > 2
        or any(len(row.cards) > 2 for row in rows[:1])
    ):
        return None
    header = header.recast(ColumnRole.SCORE, *header.of(ColumnRole.PLAYER))
    header = header.recast(
        ColumnRole.OTHER, *header.of(ColumnRole.LEADER, ColumnRole.PLACE, ColumnRole.CARDS)
    )
    header = header.recast(ColumnRole.OTHER, *header.of(ColumnRole.NUMBER)[1:])
    won = [column for column in header.of(ColumnRole.WINNER) if column.heading.lower() == "won"]
    header = header if header.of(ColumnRole.BOOKS) else header.recast(ColumnRole.BOOKS, *won)
    if (unowned := [column for column in header.of(ColumnRole.SCORE) if not column.owner]) and rows:
        cells = _cells(header, rows)  # both totals in one cell do not tell which is whose
        header = header.recast(
            ColumnRole.OTHER, *(each for each in unowned if "/" in "".join(cells[each.place]))
        )
    if len(header.columns) - len(header.of(ColumnRole.OTHER, ColumnRole.NOTE)) < 2:
        return None
    if (
        _strange(header)
        and not any(len(row.cards) > 2 for row in rows)
        and header.of(ColumnRole.NUMBER, ColumnRole.BIDDER, ColumnRole.BID)
    ):
        cells = _cells(header, rows)
        for column in _strange(header):
            header = header.recast(_role_of(cells[column.place], header, seating), column)
    if header.of(ColumnRole.BID) and not header.of(*RESULTS) and _are_books(header, rows):
        header = header.recast(ColumnRole.BOOKS, *header.of(ColumnRole.SCORE))
    if header.of(ColumnRole.BID):
        is_a_sheet = bool(header.of(*RESULTS, *COUNTS)) and 2 * len(header.of(ColumnRole.OTHER)) < len(
            header.columns
        )
    else:
        teams = {column.owner for column in header.of(*COUNTS)} - {None}
        is_a_sheet = (
            len(teams) == 2 and not header.of(ColumnRole.BIDDER, *RESULTS) and _are_totals(header, rows)
        )
    return header if is_a_sheet else None


def check_heads_no_sheet(header: Header, rows: Sequence[Line]) -> None:
    """Taken for a remark, it would leave its rows to be read as if they had no header."""
    is_of_hands = header.of(ColumnRole.BIDDER) and header.of(ColumnRole.BID) and not _has_values(header)
    if is_of_hands and header.line.is_in_cells and _has_a_row(header, rows) and not rows[0].cards:
        raise Malformed(
            "No column of this sheet gives a hand's result. Head one Books, for the bidders' books, "
            "or Result, for made or set."
        )


def _are_books(header: Header, rows: Sequence[Line]) -> bool:
    """The teams' columns hold their books if they come to 13 in row after row, as points and totals do not."""
    teams = [_cells(header, rows)[column.place] for column in header.of(ColumnRole.SCORE) if column.owner]
    hands = [cells for cells in zip(*teams, strict=False) if all(map(str.isdecimal, cells))]
    thirteens = sum(sum(map(read_number, cells)) == 13 and "0" not in cells for cells in hands)
    return len(teams) == 2 and 2 * thirteens > len(teams[0])


def _role_of(cells: Sequence[str], header: Header, seating: Seating) -> ColumnRole:
    def is_only(take: Callable[[Words], object]) -> Callable[[str], bool]:
        return lambda cell: take(words := Words(cell)) is not None and not words

    if _mostly(cells, is_a_number):
        if header.of(ColumnRole.BID):
            return ColumnRole.OTHER if header.of(*RESULTS) else ColumnRole.BOOKS
        return ColumnRole.BID if header.of(ColumnRole.BIDDER) else ColumnRole.OTHER
    if _mostly(cells, is_only(seating.who)) and not header.of(ColumnRole.BIDDER):
        return ColumnRole.BIDDER
    if _mostly(cells, is_only(lambda words: words.take(MADE_OR_SET))):
        return ColumnRole.RESULT
    # A lone `no` may answer the heading, and a lone letter may be a seat.
    is_of_bids = any(len(cell) > 1 and cell.lower() != "no" and any(terms_in(cell) or ()) for cell in cells)
    return ColumnRole.BID if is_of_bids else ColumnRole.OTHER


def likelier_columns(header: Header, rows: Sequence[Line]) -> str:
    """Which reading to try first. Both teams seldom score in one hand, but soon both have a total."""
    scores = (
        [cell for column, cell in cells_of(row, header) if column.role is ColumnRole.SCORE] for row in rows
    )
    both_score = sum(len(cells) == 2 and not {"0", "-"} & set(cells) for cells in scores)
    return "totals" if both_score > 1 else "points"


def with_blocks_joined(lines: Sequence[Line]) -> list[Line]:
    """A spreadsheet may name each team once, above its own block of columns. The two rows become one header."""
    joined = list(lines)
    for at, (above, line) in enumerate(pairwise(lines)):
        delimiter = max(DELIMITERS, key=above.written.count)
        if delimiter * 2 not in above.written or any(map(str.isdigit, line.written)):
            continue
        headings = list(split(line.written, delimiter))
        teams = {place: name for place, name in enumerate(split(above.written, delimiter)) if name}
        if len(teams) != 2 or max(teams) >= len(headings) or len({headings[place] for place in teams}) > 1:
            continue
        first, second = teams
        for start, name in teams.items():
            for place in range(start, min(start + second - first, len(headings))):
                headings[place] = f"{name} {headings[place]}"
        joined[at + 1] = Line(line.number, delimiter.join(f'"{heading}"' for heading in headings))
        joined[at] = joined[at + 1]
    return list(dict.fromkeys(joined))


def _has_a_row(header: Header, rows: Sequence[Line]) -> bool:
    return bool(rows) and sum(is_a_number(cell) for _, cell in cells_of(rows[0], header)) > 0


def _has_values(header: Header) -> bool:
    """As `Contract - N 4 uptown spades` has."""
    return any(is_a_number(column.heading) or texts(column.heading) == ("-",) for column in header.columns)


def _strange(header: Header) -> list[Column]:
    return [
        column
        for column in header.of(ColumnRole.OTHER)
        if _COUNT_SOMETHING_ELSE.isdisjoint(texts(column.heading)[-1:])
    ]


def _cells(header: Header, rows: Sequence[Line]) -> dict[int, list[str]]:
    under = defaultdict(list)
    names = {column.heading for column in header.of(ColumnRole.OTHER)}  # a team may be called Total Chaos
    # Among rows with delimiters, a line with none is a remark.
    for row in [row for row in rows if header.delimiter in row.written] or rows:
        cells = cells_of(row, header) if any(map(str.isdigit, row.written)) else []
        is_a_hand = len(cells) > 1 and not any(
            Words(cell).take(LABELS) for _, cell in cells[:3] if cell not in names
        )
        for column, cell in cells:
            if is_a_hand and cell.strip("-–—"):
                under[column.place].append(cell)
    return under


def _mostly(cells: Sequence[str], test: Callable[[str], bool]) -> bool:
    """A slip in one cell must not hide what a column is."""
    return 2 * sum(map(test, cells)) > len(cells)


def _are_totals(header: Header, rows: Sequence[Line]) -> bool:
    """With no bids, only a row of nothing but numbers shows that a line is a header."""
    cells = [
        cell
        for row in rows[:1]
        for column, cell in cells_of(row, header)
        if column.role is not ColumnRole.NOTE
    ]
    return (
        len(header.of(ColumnRole.OTHER)) < 3
        and any(map(is_a_number, cells))
        and all(is_a_number(cell) or cell == "-" for cell in cells)
    )


def _label(heading: str) -> str:
    """The Sharks of `Sharks points`."""
    name, _, last = heading.rpartition(" ")
    return name if name and last.lower() in _COUNTED else heading
