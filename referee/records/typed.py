"""The typed record, line by line. What is neither read nor plainly a remark is an error."""

import re
from collections.abc import Mapping
from contextlib import suppress

from referee.engine.notation import plain
from referee.engine.refusals import Malformed
from referee.engine.rules import MAX_DEALS, Rules
from referee.engine.seats import Seat, Team
from referee.records import advice
from referee.records.columns import Role, read_header
from referee.records.draft import Draft
from referee.records.lines import (
    Entry,
    Heading,
    Line,
    Numbered,
    bare,
    classify,
    clauses,
    lines_below,
    typed_lines,
)
from referee.records.phrases import read_rules
from referee.records.players import ASK, read_seating
from referee.records.record import HandRecord, Record, SheetKind, Unreadable, at_line
from referee.records.remarks import TEMPLATE, Remarks, looks_like_data
from referee.records.sheets import Sheet
from referee.records.tables import TrickTable, check_no_header, names_above_columns
from referee.records.tricks import is_the_kitty, read_trick, tricks_on_one_line
from referee.records.words import NOTHING, TEAM, cards_named, is_prose


def read_typed(text: str, rules: Rules | None, options: Mapping[str, object]) -> Record:
    """`rules` replace the record's `Rules` line and `options` amend them. Raises `Unreadable`."""
    lines = typed_lines(text)
    reader = _Reader(lines, rules, options)
    lines = tricks_on_one_line(lines, reader.seating.say)
    for line, below in zip(lines, lines_below(lines), strict=True):
        with reader.seating.advising(), at_line(line.number):
            reader.read(line, below)
    return reader.finish()


class _Reader:
    def __init__(self, lines: list[Line], rules: Rules | None, options: Mapping[str, object]) -> None:
        self.replaced, self.options = rules is not None, options
        named = None if rules else _rules_named(lines, options)
        self.assumed = rules is None and named is None
        self.rules = named or rules or Rules()
        with suppress(Malformed):  # it is raised at the end, unless a wrong `Rules` line is the cause
            self.rules = self.rules.amended(options)
        self.seating, self.seating_lines = read_seating(lines, names_above_columns(lines))
        self.drafts = [Draft(HandRecord(1, 1), self.rules)]
        self.remarks = Remarks()
        self.table: TrickTable | None = None
        self.sheet: Sheet | None = None
        self.sheet_kind: SheetKind | None = None
        self.team_names: dict[Team, str] = {}
        self.at_top = True
        self.said_us = self.named_players = False
        """Whether a name has stood for a seat."""
        self.letters: dict[Seat, int] = {}
        """The first line that gives each seat by its letter."""

    @property
    def draft(self) -> Draft:
        return self.drafts[-1]

    def read(self, line: Line, below: Line | None) -> None:
        text = self.seating.say(line.written)
        if self._header(line, below):
            self._note_words(line, text)
            return
        if line in self.seating_lines:
            return
        if re.match(r"\W*#[0-9]", line.whole) and len(cards_named(plain(line.whole))) > 1 and not self.table:
            self.draft.numbered_comment = self.draft.numbered_comment or line.number
        if not re.search(r"\w", text):
            self.remarks.comment(line)
            return
        if re.fullmatch("sep|sep=.", text):
            return  # Excel's word on the delimiter
        if not (self._row(line, text) or self._data(line, self._with_teams(text))):
            check_no_header(line, below, self.seating)
            if looks_like_data(text, at_top=self.at_top):
                raise Malformed(advice.line_not_understood(line, text, self.rules))
            self.remarks.add(line, text, at_top=self.at_top)
            return
        if self.at_top and not self.draft.headed:
            self.draft.hand.line = line.number
        self.at_top = False
        self.named_players |= text != bare(line.written)
        self._note_words(line, text)
        self.seating.check(bare(line.written))

    def _with_teams(self, text: str) -> str:
        """Below a sheet whose teams have names of their own."""
        for team, name in self.team_names.items():
            text = re.sub(rf"(?<=[ ,;|]){re.escape(bare(name))}(?!\w)", team.lower(), text)
        return text

    def _note_words(self, line: Line, text: str) -> None:
        self.said_us |= re.search(r"\b(?:us|we|our|them|they|their)\b", text) is not None
        if self.seating.names:
            self.letters = (
                dict.fromkeys(sorted(self.seating.letters(line.written)), line.number) | self.letters
            )

    def _header(self, line: Line, below: Line | None) -> bool:
        """A line of names or seats heads a table only if a row of it follows."""
        if below is None or (self.sheet and re.match(r"\W*[0-9]", line.whole)):
            return False
        if (header := read_header(line.whole, self.seating.say_cell)) is None:
            return False
        if sheet := Sheet.under(header, below, self.seating, self.rules):
            self.sheet, self.table = sheet, None
            self.team_names |= sheet.team_names
        elif (table := TrickTable.under(header, self.seating)) and table.starts_at(below):
            if line in self.seating_lines and table.names_a_leader(below):
                return False  # a spreadsheet's `Players` row
            self.table, self.sheet = table, None
            self.named_players |= table.by_seat and self.seating.source == "partners"
            self.draft.in_table = True
        else:
            return False
        for column in (sheet or self.table or header).columns:
            if column.role is Role.OTHER and column.heading:
                self.remarks.quote(line.number, f"the column {column.cell.text}")
        return True

    def _row(self, line: Line, text: str) -> bool:
        kind = classify(text)
        if (
            isinstance(kind, Entry)
            and kind.marked
            and not (kind.key == "total" and not re.search(TEAM, text))
        ):
            return False
        if self.sheet and self.sheet.has(line, text):
            self._sheet_row(self.sheet, line, text)
        elif self.table and not is_the_kitty(kind) and self.table.has(line, kind, begun=self.draft.in_table):
            with advice.mended(line, text, "trick", self.rules):
                number, trick = self.table.row(line)
            self.draft.add_trick(number, trick, in_table=True)
            self.remarks.notes(line.number, trick.notes, self.rules)
        else:
            return False
        return True

    def _sheet_row(self, sheet: Sheet, line: Line, text: str) -> None:
        with advice.mended(line, self._with_teams(text), "row", self.rules):
            number, hand, notes = sheet.row(line)
        self.remarks.notes(line.number, notes, self.rules)
        if hand.contract or hand.calls:
            self._start_hand(line.number, number)
            self.draft.take_row(hand)
            self.sheet_kind = "labelled" if sheet.labelled else "unlabelled"
        elif hand.books or (hand.points and not self.draft.hand.on_sheet):
            raise Malformed("This row has no bid.")
        elif (totals := hand.total or hand.points) and (number is None or any(totals.value.values())):
            self.draft.take_totals(totals)

    def _data(self, line: Line, text: str) -> bool:
        match kind := classify(text):
            case None:
                return False
            case Heading():
                return self._heading(line, kind)
            case Numbered():
                return self._trick(line, text, kind)
            case Entry():
                return all(self._entry(line, text, classify(clause)) for clause in clauses(text))

    def _heading(self, line: Line, heading: Heading) -> bool:
        rest = classify(heading.rest)
        if not isinstance(rest, Entry) and looks_like_data(heading.rest, at_top=True):
            raise Malformed('Put "Hand" and its number on a line of their own.')
        if heading.number == self.draft.hand.number and self.draft.begun and is_prose(heading.rest):
            return False  # Hand 1 is the one in dispute
        self.sheet = None
        self._start_hand(line.number, heading.number)
        if heading.rest and not (isinstance(rest, Entry) and self._data(line, heading.rest)):
            if looks_like_data(heading.rest, at_top=True):
                raise Malformed('Put "Hand" and its number on a line of their own.')
            self.remarks.quote(line.number, re.sub(r"(?i)^\W*\w+\W*(?:no\W*)?\w*[ :.,-]*", "", line.shown))
        return True

    def _start_hand(self, line: int, number: int | None) -> None:
        last, begun = self.draft.hand.number, self.draft.begun
        number = last + begun if number is None else number
        if not 1 <= number <= MAX_DEALS:
            raise Malformed(f"Hands are numbered from 1 to {MAX_DEALS}.")
        if begun and number <= last:
            raise Malformed(f"Hand {number} cannot follow hand {last}. Give each game its own file.")
        if begun:
            self.drafts.append(Draft(HandRecord(number, line), self.rules))
        self.draft.hand.number, self.draft.hand.line, self.draft.headed = number, line, True

    def _trick(self, line: Line, text: str, start: Numbered) -> bool:
        if is_the_kitty(start):
            self.draft.add_kitty(start.number)
            if cards_named(start.rest) or is_prose(start.rest):
                self.remarks.notes(line.number, [line.shown], self.rules)
            return True
        if self.at_top and text[0].isdigit() and not cards_named(start.rest) and "?" not in start.rest:
            return False  # a date or a time
        if not start.marked and is_prose(start.rest) and len(cards_named(start.rest)) < 3:
            return False
        with advice.mended(line, text, "trick", self.rules):
            trick = read_trick(line.number, line.written, self.seating.say)
        self.draft.add_trick(start.number, trick, in_table=False)
        self.remarks.notes(line.number, trick.notes, self.rules)
        return True

    def _entry(self, line: Line, text: str, entry: Heading | Numbered | Entry | None) -> bool:
        if not isinstance(entry, Entry) or entry.key == "players":
            return False
        if self.at_top and not entry.marked and entry.value in NOTHING:
            return False
        if entry.key == "rules":
            self._check_rules(line)
            return True
        with advice.mended(line, text, entry.key, self.rules):
            try:
                self.draft.entries.enter(entry, line.number)
            except Unreadable:
                raise
            except Malformed:
                in_words = self.at_top or is_prose(text) or len(entry.key) == 1
                if entry.marked or not in_words or looks_like_data(text, at_top=self.at_top):
                    raise
                return False  # West Coast Open; East says so
        self.draft.in_table = False
        return True

    def _check_rules(self, line: Line) -> None:
        entry = classify(text := bare(line.written))
        if self.replaced or not isinstance(entry, Entry) or entry.value in NOTHING:
            return
        with advice.mended(line, text, "rules", self.rules):
            rules = read_rules(entry.value, self.options)
        if rules != self.rules or (
            len(self.drafts) > 1 and not self.drafts[0].has_rules and rules != Rules()
        ):
            raise Malformed("The rules cannot change within a game. Give them once, at the top.")
        self.draft.has_rules = True

    def finish(self) -> Record:
        if self.at_top:
            raise Unreadable(None, f"The file holds no hand. {TEMPLATE}")
        notes = ['The record names no rules, so "standard" is assumed.'] * self.assumed
        hands = [draft.finish(self.seating.names, notes) for draft in self.drafts]
        self.remarks.check(hands)
        # Whoever seats the players by the letters means the compass by them.
        if not any(self.seating.letters(line.written) for line in self.seating_lines):
            self.seating.check_initials(self.letters)
        self._check_seats(hands)
        record = Record(
            self.rules.amended(self.options), hands, self.remarks.title, notes, self.remarks.unread
        )
        record.names, record.north_assumed = self.seating.names, self.seating.source == "header"
        seated = " ".join(bare(line.written) for line in self.seating_lines)
        if self.named_players and self.seating.source == "seats":
            record.us_assumed = self.said_us and not re.search(r"\b(?:us|we|me|i|them|they)\b", seated)
            for hand in hands:
                hand.only_listed = not (self.letters or re.search(r"\b(?:east|west|[ew])\b", seated))
        notes += ["Us is NS, and them is EW."] * self.said_us
        notes += [f"{team} stands for {name}." for team, name in self.team_names.items()]
        if record.north_assumed:
            notes.append("The players are taken to sit clockwise from North, in the order of the columns.")
        record.sheet, record.team_names = self.sheet_kind, self.team_names
        if record.sheet and (played := next((hand for hand in hands if hand.tricks), None)):
            raise Unreadable(
                played.tricks[-1].line, "Give a score sheet and a hand's tricks each its own file."
            )
        return record

    def _check_seats(self, hands: list[HandRecord]) -> None:
        """Partners' names tell the teams, which is enough for a score, but not for play."""
        for hand in hands if self.seating.source == "partners" else ():
            if hand.tricks or hand.dealt or hand.dealer or any(call.seat for call in hand.calls):
                if self.named_players:
                    raise Unreadable(
                        min(self.seating_lines).number,
                        f"The partners are named, but not who sits left of whom. {ASK}",
                    )
                for line in sorted(self.seating_lines):
                    self.remarks.quote(line.number, line.shown)
                self.seating.names.clear()
                return


def _rules_named(lines: list[Line], options: Mapping[str, object]) -> Rules | None:
    """Read first, since what other lines mean depends on them. A mistake is reported in its turn."""
    for line in lines:
        entry = classify(bare(line.written))
        if isinstance(entry, Entry) and entry.key == "rules" and entry.value not in NOTHING:
            with suppress(Malformed):
                return read_rules(entry.value, options)
    return None
