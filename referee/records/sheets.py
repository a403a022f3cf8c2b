"""A score sheet's rows: a hand with its bid, its result and each team's points or total, or a row of another kind."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from attrs import Factory, define

from referee.engine.contract import books_needed
from referee.engine.refusals import Malformed
from referee.engine.rules import Rules
from referee.engine.seats import Seat, Team
from referee.records.cells import LABELS, CellReader, Label, PartOfBid, Taken, Value
from referee.records.columns import (
    COUNTS,
    NUMBER,
    RESULTS,
    Cell,
    Column,
    ColumnRole,
    Header,
    cells_of,
    in_turn,
    read_row,
)
from referee.records.counts import is_a_number, read_number
from referee.records.hands import enter_contract
from referee.records.lines import Line
from referee.records.record import HandRecord, Noted
from referee.records.seating import Seating, seats_of, team_of
from referee.records.tokens import Words
from referee.records.words import MADE_OR_SET, MARKS, YES_OR_NO

_LABEL_IN_A_NOTE = {"misdeal": "misdeal", "penalty": "director", "director": "director", "bonus": "director"}


@define
class SheetRow:
    hand: HandRecord
    """Its bid and its result. The rest is for the game to enter, which knows the rows above."""
    number: int | None = None
    kind: str = ""
    """`hand`, or one of the `LABELS`. It is empty in a row with no bid and no label."""
    points: dict[Team, int] = Factory(dict)
    totals: dict[Team, int] = Factory(dict)
    notes: list[str] = Factory(list)
    others: list[str] = Factory(list)
    """The cells of columns that are not read, each with its heading."""
    places: dict[str, str] = Factory(dict)
    """Such as the round and the table."""
    has_both_books: bool = False
    is_a_penalty: bool = False


def is_not_played(line: Line) -> bool:
    """`2. misdeal`, or `3. all passed`."""
    words = line.words()
    number, kind = words.number(), words.skip(MARKS).take(LABELS)
    return number is not None and kind in ("misdeal", "passed", "redeal") and not words.skip(MARKS)


class SheetReader:
    def __init__(
        self,
        header: Header,
        seating: Seating,
        rules: Rules,
        chosen: Mapping[str, str],
        likelier: str = "points",
    ) -> None:
        """`likelier` is what the teams' columns hold, if neither the header nor an answer says."""
        self.header, self.seating, self.rules = header, seating, rules
        self.has_bids, self.has_no_header = bool(header.of(ColumnRole.BID)), False
        has_points = any(column.owner for column in header.of(ColumnRole.POINTS))
        self.is_labelled = has_points or bool(header.of(ColumnRole.TOTAL)) or not header.of(ColumnRole.SCORE)
        """Whether the header tells points from totals."""
        self.keeps_totals = has_points if self.is_labelled else chosen.get("Columns", likelier) == "totals"
        self._way_to_count = chosen.get("Count")
        self._counted: list[tuple[int, int, int]] = []
        """The level, the number and the sign of each result that the header does not explain."""
        self._says_made = False
        self._minus_may_be_points: set[bool] = set()

    @classmethod
    def without_header(
        cls, line: Line, seating: Seating, rules: Rules, chosen: Mapping[str, str]
    ) -> "SheetReader":
        """Its rows give the bidder, the bid and the result, and may add a number for each team."""
        roles = [
            (ColumnRole.BIDDER, None),
            (ColumnRole.BID, None),
            (ColumnRole.BOOKS, None),
            *((ColumnRole.SCORE, team) for team in Team),
        ]
        columns = [Column(role, Cell(role.name.title()), team, at) for at, (role, team) in enumerate(roles)]
        sheet = cls(Header(line, tuple(columns), ""), seating, rules, chosen)
        sheet.has_no_header = True
        return sheet

    def row_in_words(self, line: Line) -> SheetRow | None:
        if is_not_played(line):
            return self._outside_the_columns(SheetRow(HandRecord(0, line.number, on_sheet=True)), line)
        words = line.written.replace(",", " ").lstrip(" >•").split()
        for columns in (self.header.columns[:3], self.header.columns):
            row = SheetRow(HandRecord(0, line.number, on_sheet=True))
            cells = in_turn(words, [NUMBER, *columns], CellReader(self.header, self.seating, self.rules).read)
            with suppress(Malformed):
                self._enter_bid(row, cells or [])
                if row.kind == "hand" and any(isinstance(value, Taken) for _, value in cells or []):
                    for column, value in cells or []:
                        self._enter(row, column, value)
                    return row
        return None

    def ways_to_count(self) -> list[str]:
        """The meanings that all the numbers for the bidders' books allow."""
        top = self.rules.top_level
        if large := [(level, number) for level, number, _ in self._counted if number > top]:
            # Some write `made 5` over six, yet `took 8` for a set. A bid made with all its books rules that out,
            # unless the row itself says `made`.
            may_be_made = any(level <= number <= top for level, number, _ in self._counted)
            is_open = may_be_made and (
                self._says_made or all(number < books_needed(level) for level, number in large)
            )
            return ["all books", "over six"] if is_open and not any(each[2] for each in self._counted) else []
        if not self._counted:
            # `-2` on a bid of 4 cannot be points, so `-4` in the same column is none either.
            return ["over the bid"] if self._minus_may_be_points == {True, False} else []
        plus = [(level, number) for level, number, sign in self._counted if sign]
        possible = {
            "all books": not plus,
            "over six": all(number >= level for level, number in plus),
            "over the bid": all(level + number <= top for level, number, _ in self._counted),
        }
        return [way for way, fits in possible.items() if fits]

    @property
    def has_an_open_minus(self) -> bool:
        """Every minus among the results may be the points of a set, or the books that it fell short."""
        return self._minus_may_be_points == {True} and self._way_to_count is None

    def row(self, line: Line) -> SheetRow | None:
        """None for a line that is not meant as a row."""
        row, words = SheetRow(HandRecord(0, line.number, on_sheet=True)), line.words()
        row.is_a_penalty = "penalty" in words.texts and "+" not in line.written
        if line.field and line.field.marked:
            return self._outside_the_columns(row, line)
        try:
            cells = read_row(line, self.header, CellReader(self.header, self.seating, self.rules).read)
        except Malformed:
            found = self._outside_the_columns(row, line)
            is_a_sentence = len(self.seating.strangers(words)) > 1 and not line.is_in_cells
            if (
                not (found or is_a_sentence)
                and len(cells_of(line, self.header)) > 2
                and any(map(str.isdigit, line.written))
            ):
                raise
            return found
        if cells is None:
            found = self._outside_the_columns(row, line)
            if not found and words.peek().isdigit() and len(self.seating.strangers(words)) < 2:
                raise Malformed(
                    "This row does not fit the columns above it. Write - in a cell that is empty."
                )
            return found
        self._enter_bid(row, cells)
        if row.kind == "director" and row.hand.contract:
            return None  # a spreadsheet's `Penalty,Us,2`
        row.has_both_books = (
            sum(column.role is ColumnRole.BOOKS and bool(value) for column, value in cells) > 1
        )
        for column, value in cells:
            self._enter(row, column, value)
        return row

    def _outside_the_columns(self, row: SheetRow, line: Line) -> SheetRow | None:
        """`2 misdeal`, `Total: 5 0`, or a number alone."""
        words = line.words()
        row.number = words.number()
        row.kind = words.skip(MARKS).take(LABELS) or ""
        if row.kind not in ("totals", "director"):
            return row if (row.kind or row.number is not None) and not words.skip(MARKS | {"0"}) else None
        numbers = str(words.skip(":")).translate(str.maketrans(",;|", "   ")).split()
        if not numbers or not all(number == "-" or is_a_number(number) for number in numbers):
            return None
        columns = (
            self.header.of(ColumnRole.TOTAL)
            or self.header.of(ColumnRole.SCORE)
            or self.header.of(ColumnRole.POINTS)
        )
        if len(numbers) != len(columns) or not all(map(self._team, columns)):
            raise Malformed('Give this row one number for each team. Or write it like "Total: NS 5, EW -2".')
        for column, number in zip(columns, numbers, strict=True):
            self._enter(row, column, None if number == "-" else read_number(number))
        return row

    def _enter_bid(self, row: SheetRow, cells: Sequence[tuple[Column, Value]]) -> None:
        hand = row.hand
        row.kind = next((value.kind for _, value in cells if isinstance(value, Label)), "")
        if row.kind == "redeal":
            row.kind = "passed" if self.rules.all_pass == "redeal" else "misdeal"
        for _, value in cells if row.kind != "passed" else ():
            if isinstance(value, PartOfBid) and (value.who or any(value.terms)):
                enter_contract(hand, *value, hand.line)
        is_played = any(value for column, value in cells if column.role in (*RESULTS, *COUNTS))
        for column, note in cells:
            said = Words(note).texts if column.role is ColumnRole.NOTE and isinstance(note, str) else []
            kind = next(filter(None, map(_LABEL_IN_A_NOTE.get, said)), "")
            if (kind == "misdeal" and not is_played) or (
                kind == "director" and is_played and not hand.contract
            ):
                row.kind = row.kind or kind
        if row.kind or not hand.contract:
            return
        if not hand.bidders:
            raise Malformed("Nothing tells who bid. Give the sheet a Bidder column, with a player or a team.")
        if not 1 <= (hand.contract.value.level or 0) <= self.rules.top_level:
            raise Malformed(
                f"A bid is the books over six, from 1 to {self.rules.top_level}, as in 4 or 5 no."
            )
        row.kind = "hand"

    def _enter(self, row: SheetRow, column: Column, value: Value) -> None:
        hand = row.hand
        match column.role, value:
            case ColumnRole.NUMBER, int(number):
                row.number = number
            case _, int(number):
                self._enter_count(row, column, number)
            case _, Taken() as taken:
                self._enter_result(row, column, taken)
            case ColumnRole.DEALER, Seat() as seat if self.seating.source != "partners":
                hand.dealer = Noted(seat, hand.line)
            case ColumnRole.WINNER | ColumnRole.RESULT, Seat() | Team() as who:
                hand.winners.append(Noted(seats_of(who), hand.line))
            case ColumnRole.GAME, str(text):
                word = Words(column.heading).peek()
                row.places[{"rd": "round", "tbl": "table", "match": "game"}.get(word, word)] = text
            case ColumnRole.OTHER, str(text) if (words := Words(text)).take(YES_OR_NO) is not False or words:
                row.others.append(f"{text} in the column {column.heading}")
            case ColumnRole.NOTE | ColumnRole.WINNER | ColumnRole.RESULT, str(text) if row.kind not in (
                "misdeal",
                "director",
            ):
                made = (words := Words(text)).take(MADE_OR_SET)
                if made is not None and not words.skip(MARKS) and row.kind == "hand":
                    self._enter_result(row, column, Taken(made))
                else:
                    row.notes.append(text)

    def _enter_result(self, row: SheetRow, column: Column, taken: Taken) -> None:
        hand = row.hand
        if not row.kind and (taken.number or taken.made):
            raise Malformed("This row has no bid.")
        if row.kind != "hand" or not (hand.contract and hand.bidders):
            return
        team = team_of(column.owner) if column.owner else hand.bidders
        made = False if taken.sign < 0 else taken.made
        if made is not None and team is hand.bidders:
            if hand.made and hand.made.value != made:
                raise Malformed("This row says both made and set.")
            hand.made = Noted(made, hand.line)
        if (books := self._books(row, column, taken, hand.contract.value.level or 0)) is not None:
            hand.books = hand.books or Noted({}, hand.line)
            if hand.books.value.setdefault(team, books) != books:
                raise Malformed("Two columns give the books of one team, and they differ.")

    def _books(self, row: SheetRow, column: Column, taken: Taken, level: int) -> int | None:
        """None where the number may be the points: beside the books under `Result`, or -5 for a set at 5."""
        number, header = taken.number, self.header
        if number is None or (
            column.role is ColumnRole.RESULT and header.of(ColumnRole.BOOKS, ColumnRole.OVER_SIX)
        ):
            return None
        if taken.sign < 0:
            may_be_points = number in (level, 2 * level)
            self._minus_may_be_points.add(may_be_points)
            return (
                None
                if may_be_points and self._way_to_count != "over the bid"
                else max(books_needed(level) - number, 0)
            )
        if column.role is ColumnRole.OVER_SIX:
            return number + 6
        is_plain = row.has_both_books or (column.owner and team_of(column.owner) is not row.hand.bidders)
        if not is_plain:
            self._says_made |= taken.follows_made and level <= number <= self.rules.top_level
            self._counted.append((level, number, taken.sign))
        if not taken.sign and (is_plain or number > self.rules.top_level):
            return number
        way = self._way_to_count or ("over the bid" if taken.sign else "all books")
        return number + {"over six": 6, "over the bid": books_needed(level)}.get(way, 0)

    def _enter_count(self, row: SheetRow, column: Column, number: int) -> None:
        team = self._team(column) or row.hand.bidders
        if team is None:
            if number and row.kind not in ("totals", "passed"):
                raise Malformed("This row has no bid.")
            return
        if row.kind == "totals" and column.role is not ColumnRole.TOTAL and self.header.of(ColumnRole.TOTAL):
            return
        is_total = column.role is ColumnRole.TOTAL or (column.role is ColumnRole.SCORE and self.keeps_totals)
        counts = row.totals if is_total or row.kind == "totals" else row.points
        if counts.setdefault(team, number) != number:
            raise Malformed(
                "Two columns give the points of one team. Head one of them Total, "
                "or list the players clockwise, so that partners stand apart."
            )

    def _team(self, column: Column) -> Team | None:
        """None for the bidders' own column."""
        before = self.header.columns[max(column.place - 1, 0)]
        if (
            column.role is ColumnRole.TOTAL
            and not column.owner
            and before.role in (ColumnRole.SCORE, ColumnRole.POINTS)
        ):
            column = before  # Us, Total, Them, Total
        return team_of(column.owner) if column.owner else None
