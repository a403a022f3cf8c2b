"""A page of results cut into its games. Each line is a row, a remark that is quoted, or an error."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from copy import copy
from itertools import pairwise
from typing import NamedTuple

from referee.engine.refusals import Malformed, quoted
from referee.records.columns import Column, Header, cells_of, read_header
from referee.records.counts import is_a_number
from referee.records.grammar import Field
from referee.records.hints import tells_of_a_penalty
from referee.records.lines import CELL_ERROR, Line, is_a_title
from referee.records.record import Unreadable, at_line
from referee.records.result_cells import FORFEITS, PLACES, ResultRow
from referee.records.results import ResultColumns, is_results
from referee.records.seating import NOBODY
from referee.records.slips import Slip, holds_a_result, totals_in
from referee.records.tokens import SEPARATORS, Words, texts
from referee.records.words import NOTHING, YES_OR_NO, place_in

_COMMENT = re.compile(rf"#(?![0-9]|{CELL_ERROR}).*")
"""`Bees #2` is a name, and `#REF!` must not hide the rest of its row."""


class _Row(NamedTuple):
    slip: Slip
    when: str
    """Its week and its date."""
    below: list[Line]
    is_one_sided: bool = False
    """It is told from one team's side, so the opponent may have a row for the same game."""

    @property
    def occasion(self) -> tuple[str, ...]:
        return self.when, self.slip.round, self.slip.table, self.slip.game


def games_of_results(header: Header, lines: Sequence[Line]) -> list[tuple[list[Line], Slip | None]]:
    """A line among the rows belongs to the row above it, unless it names a place, a card's team or a bye."""
    page = _Page(header)
    for line in lines:
        with at_line(line.number):
            page.read(line)
    return [_game(row, page.above) for row in _once(list(_paired(page.rows)))] or [(page.above, None)]


def _game(row: _Row, above: Sequence[Line]) -> tuple[list[Line], Slip]:
    slip, lines = row.slip, [*above, *row.below]
    if row.when:  # a tally tells one week's round 1 from the next week's by the title
        lines.insert(0, Line(slip.line, f"{row.when}, game {slip.game}" if slip.game else row.when))
        slip = slip._replace(game="")
    if slip.is_void:
        lines.append(Line(slip.line, "Ended: abandoned"))
        slip = slip._replace(forfeited="")
    return lines, slip


class _Page:
    def __init__(self, first: Header) -> None:
        self.rows: list[_Row] = []
        self.above: list[Line] = []
        self._columns = ResultColumns(first)
        self._own_team = ""
        self._places: dict[str, str] = {}
        """The last that were given. A spreadsheet gives a merged cell only once."""

    def read(self, line: Line) -> None:
        header, field = self._columns.header, line.field
        is_above = line.number < header.line.number
        cells = {} if is_above else _cells(line, header)
        is_short = len(cells) < 3
        if line is header.line or self._take_header(line):
            return
        if is_short and line.words().texts[:2] in (["team", ":"], ["team", ","]):
            self._own_team = str(Words(line.tokens[2:]))
        elif field and field.key == "bye" and (is_short or field.marked):
            self._take_line_of_byes(line.number, field)
        elif line.is_a_place and (is_short or not header.delimiter) and not holds_a_result(line):
            self._take_places(line)
        elif is_above or _is_labelled(line):
            self._keep(line)
        elif self._columns.are_standings or _is_of_sums(cells):
            self._keep(Line(line.number, f"# {line.whole}"))
        elif self._is_a_row(line, cells):
            self._take_row(line, cells)
        else:
            self._keep(line)

    def _take_header(self, line: Line) -> bool:
        header = read_header(line, NOBODY) if line.number > self._columns.header.line.number else None
        if not (header and is_results(header) and ResultColumns(header).is_plain):
            return False
        if any(is_a_number(column.heading) for column in header.columns):
            return False
        if self.rows and self.rows[-1].below and self.rows[-1].slip.teams[0] == self._own_team:
            self._own_team = ""  # the remark above this header may name another team
        self._columns = ResultColumns(header)
        return True

    def _take_places(self, line: Line) -> None:
        self._places |= {word: place for word in PLACES if (place := place_in(line.words(), word))}

    def _take_line_of_byes(self, line: int, field: Field) -> None:
        """The list ends at an empty cell. What stands beyond is in a column of notes."""
        marks = [token.text in SEPARATORS for token in field.value]
        end = next((at for at, both in enumerate(pairwise(marks)) if all(both)), len(marks))
        if not field._replace(value=field.value[:end]).is_blank:
            self._take_byes(line, Words(field.value[:end]))
        if note := Words(field.value[end:]).skip(SEPARATORS):
            self._keep(Line(line, f"# {note}"))

    def _take_byes(self, line: int, words: Words) -> None:
        round = place_in(words, "round")
        for team in map(str, (words.until("(") if round else words).split(",;")):
            if team.lower() not in NOTHING:
                self._add(Slip(line, (team,), winner=team, round=round), is_one_sided=False)

    def _keep(self, line: Line) -> None:
        """For the reader of the game, which quotes what it does not know."""
        is_a_heading = not self.rows and not line.is_in_cells and len(totals_in(line)) < 2
        if line.tokens and not (is_a_heading or _is_labelled(line)) and holds_a_result(line):
            raise _misfit(line)
        if is_a_title(line):
            self._take_places(line)
        (self.rows[-1].below if self.rows else self.above).append(line)

    def _is_a_row(self, line: Line, cells: dict[Column, str]) -> bool:
        if not line.is_in_cells and tells_of_a_penalty(line.words()):
            return False
        has_a_total = any(word.isdecimal() or word in (*FORFEITS, "bye") for word in line.words().texts)
        if not cells and line.is_in_cells and has_a_total:
            raise _misfit(line)
        is_scored = any(map(cells.get, self._columns.scores)) or not holds_a_result(line)
        return len(cells) > 1 and ((has_a_total and is_scored) or line.is_in_cells)

    def _take_row(self, line: Line, cells: dict[Column, str]) -> None:
        columns = self._columns
        if not line.tokens and next(iter(cells)) not in columns.teams:
            raise Malformed("Remove the # before this row, or put a space after it to leave the row out.")
        for column in columns.of(*PLACES):
            if column in cells:
                self._places[columns.kinds[column]] = _bare(cells[column])
        if any(map(cells.get, columns.teams + columns.scores)):
            slip = ResultRow(columns, cells, self._own_team).slip(line.number)
            self._add(slip, is_one_sided=bool(columns.of("opponent")))
        elif cells.keys() - columns.of(*PLACES, "bye"):
            self._keep(Line(line.number, f"# {line.whole}"))
        for cell in filter(None, map(cells.get, columns.of("bye"))):
            if Words(cell).take(YES_OR_NO) is None and cell.lower() != "bye":
                self._take_byes(line.number, Words(cell))

    def _add(self, slip: Slip, *, is_one_sided: bool) -> None:
        week, date, round, table, game = (self._places.get(kind, "") for kind in PLACES)
        when = ", ".join(filter(None, (week and f"Week {week}", date and f"Date {date}")))
        slip = slip._replace(round=slip.round or round, table=table, game=game)
        self.rows.append(_Row(slip, when, [], is_one_sided))


def _cells(line: Line, header: Header) -> dict[Column, str]:
    line = copy(line)
    line.written = _COMMENT.sub("", line.whole)
    if (cells := dict(cells_of(line, header))) or header.delimiter:
        return cells
    # A long name leaves one space before the next cell, which still starts under its heading.
    text, starts = line.written.expandtabs(), [0, *(column.cell.start for column in header.columns[1:])]
    parts = [text[start:end] for start, end in pairwise([*starts, len(text)])]
    if all(not part.strip() or (before[-1] == " " and part[0] != " ") for before, part in pairwise(parts)):
        return {
            column: part.strip() for column, part in zip(header.columns, parts, strict=True) if part.strip()
        }
    return {}


def _is_labelled(line: Line) -> bool:
    if line.field and (line.field.marked or (line.field.value and line.field.is_blank)):  # also `Forfeit,no`
        return True
    return line.words().texts[:2] in (["ignore", ":"], ["note", ":"])


def _is_of_sums(cells: dict[Column, str]) -> bool:
    return next(iter(cells.values()), "").lower() in ("total", "totals")


def _bare(place: str) -> str:
    """`R1` is round 1."""
    words = Words(place)
    number = words.skip((*PLACES, "r", "rd", "t", "g", "w", "wk", ".")).number()
    return place if number is None or words else str(number)


def _misfit(line: Line) -> Malformed:
    return Malformed(
        f"{quoted(line.shown, 60)} does not fit the columns. Give it a cell under each heading, with commas or two "
        "spaces between the cells. If it is a remark, start it with #."
    )


def _paired(rows: Sequence[_Row]) -> Iterator[_Row]:
    """A row with one team's total goes with the other's: that at the same table, or else that of its opponent."""
    games: dict[object, list[_Row]] = defaultdict(list)
    for at, row in enumerate(rows):
        opponents = frozenset(map(texts, row.slip.teams)) if len(row.slip.teams) == 2 else None
        games[at if _is_whole(row.slip) else (row.occasion, opponents)].append(row)
    for row, *others in games.values():
        one = row.slip
        if _is_whole(one):
            yield row
            continue
        if len(one.teams) == 2 and not others:
            raise Unreadable(
                one.line,
                f"{quoted(one.teams[1])} has no total in this game. Give it a row of its own, "
                'or give each game two columns like "Us" and "Them".',
            )
        if len(others) != 1:
            raise Unreadable(
                one.line,
                f"Nothing tells whom {quoted(one.teams[0])} played in this game. Give each game's two rows "
                'the same round and table, or add a column "Opponent". For a bye, write "bye" as the score.',
            )
        other = others[0].slip
        if len(one.totals + other.totals) == 1 and not (one.forfeited or other.forfeited):
            raise Unreadable(one.line, "Only one team of this game has a total.")
        if one.winner and other.winner and texts(one.winner) != texts(other.winner):
            raise Unreadable(one.line, f"This row and line {other.line} name different winners. Correct one.")
        slip = one._replace(
            teams=(one.teams[0], other.teams[0]),
            totals=one.totals + other.totals,
            winner=one.winner or other.winner,
            forfeited=one.forfeited or other.forfeited,
            notes=one.notes + other.notes,
            is_void=bool(one.forfeited and other.forfeited),
        )
        yield _Row(slip, row.when, row.below + others[0].below)


def _is_whole(row: Slip) -> bool:
    is_a_bye = len(row.teams) == 1 and bool(row.winner) and not row.totals
    return is_a_bye or (len(row.teams) == 2 and len(row.totals) != 1)


def _once(rows: Sequence[_Row]) -> list[_Row]:
    """A game that each of its teams has a row for counts once. Where they disagree, a round tells the tally so."""
    games: list[_Row] = []
    waiting: dict[object, list[int]] = defaultdict(list)
    for row in rows:
        slip, teams = row.slip, tuple(map(texts, row.slip.teams))
        outcome = row.occasion, texts(slip.forfeited), texts(slip.winner)
        if row.is_one_sided and (mirrors := waiting[teams[::-1], slip.totals[::-1], outcome]):
            first = games[at := mirrors.pop(0)]
            both = first.slip._replace(notes=first.slip.notes + slip.notes)
            games[at] = _Row(both, first.when, first.below + row.below)
            continue
        if row.is_one_sided:
            waiting[teams, slip.totals, outcome].append(len(games))
        games.append(row)
    _check_none_disagree(games)
    return games


def _check_none_disagree(games: Sequence[_Row]) -> None:
    unmatched = {(row.occasion, row.slip.teams): row.slip for row in games if row.is_one_sided}
    for (occasion, names), slip in unmatched.items():
        if not slip.round and len(names) == 2 and (other := unmatched.get((occasion, names[::-1]))):
            raise Unreadable(
                slip.line,
                f"This row and line {other.line} may be one game with different results. Correct one, "
                'or tell the games apart in a column "Round".',
            )
