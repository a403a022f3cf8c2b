"""A game's lines, each taken for what it is. What is neither read nor plainly a remark is an error."""

from collections.abc import Iterable, Sequence

from referee.engine.refusals import Malformed, quoted
from referee.engine.seats import SEATS
from referee.records import grammar
from referee.records.columns import ColumnRole, Header, read_header
from referee.records.grammar import SOFT_KEYS, Field, Heading, Kitty, Numbered, Statement
from referee.records.hints import Remark, substitutions
from referee.records.lines import Line, rows_below
from referee.records.names import may_be_a_name
from referee.records.new_teams import Newcomer
from referee.records.open_game import OpenGame
from referee.records.record import Unreadable, at_line
from referee.records.remarks import Remarks, check_is_a_remark
from referee.records.seating import UnknownName
from referee.records.sheet_headers import check_heads_no_sheet, likelier_columns, sheet_header
from referee.records.sheets import SheetReader, is_not_played
from referee.records.tables import TrickTable, check_no_header, is_of_cards
from referee.records.tokens import Words, texts
from referee.records.tricks import TypedTrick, read_trick
from referee.records.words import MARKS, cards_named

_NO_DATA = Malformed("It is no line of a record.")


class LineReader:
    def __init__(self, game: OpenGame, remarks: Remarks, newcomer: Newcomer | None) -> None:
        self.game, self.seating, self.remarks = game, game.seating, remarks
        self._newcomer = newcomer
        self.sheet: SheetReader | None = None
        self._table: TrickTable | SheetReader | None = None
        self._at_top = True
        self._in_table = False
        """Whether the last line of data was a table's header or a row of it."""

    def read(self, lines: Sequence[Line], naming: set[Line]) -> None:
        """The lines `naming` the players are read already, but one of them may also head their columns."""
        lines = self._tricks_on_one_line(lines)
        for at, line in enumerate(lines):
            with at_line(line.number):
                header = read_header(line, self.seating)
                rows = rows_below(lines, at) if header else []
                if (header and self._open_table(header, rows, line in naming)) or line in naming:
                    continue
                if not line.tokens:
                    self.remarks.comment(line)
                    continue
                try:
                    error = self._data(line)
                except UnknownName as unknown:
                    raise self._substitute(line, unknown) from None
                if error and header and rows:
                    check_no_header(header, rows[0], self.seating)
                if error:
                    self._remark(line, None if error is _NO_DATA else error)

    def _tricks_on_one_line(self, lines: Sequence[Line]) -> list[Line]:
        """`Book 2` may stand alone, with its four cards on the next line or one on each of the next four."""
        joined: list[Line] = []
        room = 0
        for line in lines:
            start = grammar.numbered(line.words()) if room or len(line.tokens) < 5 else None
            if room and not (start or line.field) and len(self.seating.strangers(line.words())) < 2:
                cards = len(cards_named(line.words(), all_possible=True)) + line.written.count("?")
                if cards in (1, len(SEATS)) and cards <= room:
                    joined[-1] = Line(joined[-1].number, f"{joined[-1].written.rstrip()} {line.words()}")
                    room -= cards
                    continue
            joined.append(line)
            room = len(SEATS) if start and not start.rest else 0
        return joined

    def _open_table(self, header: Header, rows: Sequence[Line], names_players: bool) -> bool:
        """A line heads tricks only if a row of them follows."""
        if not names_players and (found := sheet_header(header, rows, self.seating)):
            header = found
            self._table = self.sheet = SheetReader(
                header, self.seating, self.game.rules, self.game.chosen, likelier_columns(header, rows)
            )
        elif table := rows and TrickTable.under(header, rows[0], self.seating, names_players=names_players):
            self._table = table
        else:
            check_heads_no_sheet(header, rows)
            return False
        self._in_table = True
        for column in header.of(ColumnRole.OTHER, ColumnRole.WHEN):
            self.remarks.quote(header.line.number, f"the column {column.heading}")
        return True

    def _data(self, line: Line) -> Malformed | None:
        """Returns why the line is no data, if it may yet be a remark."""
        if (
            self.sheet and self._table is self.sheet and self._sheet_row(self.sheet, line)
        ) or self._hand_in_words(line):
            self._begin(line)
            return None
        tokens, address = grammar.addressed(line.tokens)
        statement = grammar.classify(tokens, self.seating)
        match statement:
            case Kitty(number, rest):
                self.game.hand.add_kitty(number, len(line.cards))
                if len(rest) > 4:
                    self.remarks.quote(line.number, line.shown)
            case _ if isinstance(self._table, TrickTable) and self._is_a_row(self._table, line, statement):
                self._add_trick(line, *self._table.row(line))
            case Numbered(number, rest) if line.cards or not (self._at_top and tokens[0].text.isdigit()):
                usual = self.game.hand.last_form
                self._add_trick(line, number, read_trick(line.number, rest, self.seating, usual))
            case Heading() if not self._tells_of_a_past_hand(statement):
                self._heading(line, statement)
            case Field(_, value, marked) if marked or not self._at_top or Words(value).skip(MARKS):
                end = grammar.aside(value, self.seating)
                if error := self._enter(statement._replace(value=value[:end]), line, address.get("hand")):
                    return error
                self._note(line, [str(Words(value[end:]))] if value[end:] else [])
                self._in_table = False
            case _:
                return _NO_DATA
        self._begin(line)
        return None

    def _begin(self, line: Line) -> None:
        """What stood above the first line of data may be a title."""
        if self._at_top and not self.game.hand.headed:
            self.game.hand.hand.line = line.number
        self._at_top = False

    def _is_a_row(self, table: TrickTable, line: Line, statement: Statement) -> bool:
        if table.needs_no_columns(line) or isinstance(statement, Heading):
            return False
        if isinstance(statement, Field):  # with no leader's column, a player and cards are a part of the deal
            return (
                self._in_table
                and statement.key == "cards"
                and bool(table.header.of(ColumnRole.LEADER) and line.cards)
            )
        return isinstance(statement, Numbered) or (self._in_table and is_of_cards(line, self.seating))

    def _add_trick(self, line: Line, number: int | None, trick: TypedTrick) -> None:
        self.game.hand.add_trick(number, trick)
        self._note(line, trick.notes)

    def _sheet_row(self, sheet: SheetReader, line: Line) -> bool:
        row = sheet.row(line)
        if row:
            self.game.take_row(row, has_bids=sheet.has_bids)
            self._note(line, row.notes)
            self._note(line, row.others, quote=False)
        return row is not None

    def _substitute(self, line: Line, unknown: UnknownName) -> Malformed:
        """On a sheet, a fifth name may be a new team, or somebody who sat in."""
        name = unknown.name
        if (new := self._newcomer) and new.answers and set(texts(name)) <= set(texts(new.name)):
            cause = f"The game above had no {quoted(new.name)}. Who played this one?"
            return Unreadable(line.number, cause, new.answers)
        is_new = may_be_a_name(name) and name not in (*self.seating.names.values(), *self.seating.substitutes)
        if not (self.sheet and is_new) or len(self.seating.names) < len(SEATS):
            return unknown
        told = next((each for each in self.remarks.open if name in each.text), None)
        start, text = (told.hand + 1, told.text) if told else (self.game.next_number, "")
        answers = substitutions(name, text, self.seating, start)
        return Unreadable(line.number, f"{unknown} Or did {name} sit in for somebody?", answers)

    def _hand_in_words(self, line: Line) -> bool:
        """`2. Ann bid 4 low, made 5` is a sheet's row with no header. `Us 4, Them 0` below such rows is the totals."""
        words = line.words()
        words.number()
        is_a_row = is_not_played(line) or self.seating.who(words.skip(MARKS))
        if self.game.hand.tricks or len(line.cards) > 1 or not is_a_row:
            return False
        if not self.sheet or self.sheet.has_no_header:
            sheet = self.sheet or SheetReader.without_header(
                line, self.seating, self.game.rules, self.game.chosen
            )
            if row := sheet.row_in_words(line):
                self.game.take_row(row, has_bids=True)
                self.sheet = sheet
                return True
        if self.sheet and self._enter(Field("total", line.tokens, False), line, None) is None:
            return True
        is_numbered, says_bid = line.tokens[0].text.isdigit(), words.peek() in ("bid", "bids")
        is_below_a_row = bool(self.sheet and self.sheet.has_no_header)
        if is_numbered + says_bid + is_below_a_row > 1:  # as a remark, its hand would be lost
            raise Malformed('Write a hand like "2. Ann bid 4 low, took 10", and start a remark with #.')
        return False

    def _tells_of_a_past_hand(self, heading: Heading) -> bool:
        """`Hand 1 is the one in dispute`."""
        is_past = heading.number is not None and heading.number < self.game.next_number
        return is_past and len(self.seating.strangers(Words(heading.rest))) > 1

    def _heading(self, line: Line, heading: Heading) -> None:
        self.game.start_hand(line.number, heading.number)
        if self._table is self.sheet:
            self._table = None
        rest = Line(line.number, str(Words(heading.rest)))
        field = grammar.classify(rest.tokens, self.seating)
        is_entered = isinstance(field, Field) and self._enter(field, line, None) is None
        if rest.words().skip(MARKS) and not is_entered:
            error = Malformed('Put "Hand" and its number on a line of their own.')
            check_is_a_remark(rest, self.seating, at_top=True, error=error)
            self._note(line, [rest.shown])

    def _enter(self, field: Field, line: Line, hand: int | None) -> Malformed | None:
        """Returns the error of a line that may yet be a remark, and raises any other."""
        for each in grammar.clauses(field):
            try:
                self.game.enter(each, line.number, hand)
            except Malformed as error:
                if isinstance(error, Unreadable) or (each.marked and each.key not in SOFT_KEYS):
                    raise
                return error
        return None

    def _remark(self, line: Line, error: Malformed | None) -> None:
        if line.is_answer:
            raise Malformed(f"The answer {quoted(line.shown, 60)} cannot be read. {error or _NO_DATA}")
        if not (line.is_a_place or (line.field and line.field.marked)):
            check_is_a_remark(line, self.seating, at_top=self._at_top, error=error)
        self.remarks.add(line, self.game.hand.hand.number, at_top=self._at_top)

    def _note(self, line: Line, notes: Iterable[str], *, quote: bool = True) -> None:
        for note in notes:
            self.remarks.note(Remark(note, line.number, self.game.hand.hand.number), quote=quote)
