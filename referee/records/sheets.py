"""A score sheet: a row for each hand, with its bid, its books, and each team's points or total."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from referee.engine.bids import PASS, Trump
from referee.engine.notation import Terms, parse_seat, plain
from referee.engine.refusals import Malformed, quoted
from referee.engine.rules import Rules
from referee.engine.seats import SEATS, Seat, Team
from referee.records.columns import Column, Header, Role, cells_in
from referee.records.entries import enter_contract, with_boston
from referee.records.lines import Line, bare
from referee.records.phrases import read_contract, read_trump
from referee.records.players import ASK, Seating
from referee.records.record import Call, HandRecord, Noted
from referee.records.tricks import seats_named
from referee.records.words import SEAT, TEAM, is_prose, other_words, team_named

_COUNTS = (Role.BOOKS, Role.POINTS, Role.TOTAL, Role.SCORE)
_BID = (Role.BIDDER, Role.BID, Role.TRUMP, Role.NO_TRUMP)
_YES, _NO = "y|yes|x|✓|✔|true|1|nt|no trump", "n|no|false|0"
_TOTAL = r"(?:(?:final|total) )?(?:totals?|final|scores?):?"
_PASSED = r"(?:all )?pass(?:ed)?(?: out)?|re-?deal|thrown in|no bid"
_BLANK = r"[-–—]*"
_RESULT = r"results?|outcome|(?:made|set)(?: it)?\??|(?:made ?(?:/|or) ?set|set ?(?:/|or) ?made)\??"
"""A heading. On a sheet its column has the role `WINNER`, as either tells who won the hand."""


class Row(NamedTuple):
    number: int | None
    hand: HandRecord
    """In a row of totals alone, only `total` is set."""
    notes: list[str]


class Sheet:
    def __init__(self, header: Header, seating: Seating, rules: Rules) -> None:
        self.header, self.seating, self.rules = header, seating, rules
        self.columns = header.columns
        named = [each.heading for each in header.of(Role.SCORE) if not _own(each) and each.heading != "score"]
        self.teams = dict(zip(named, Team, strict=False))
        """Where the teams have names of their own."""

    @classmethod
    def under(cls, header: Header, below: Line, seating: Seating, rules: Rules) -> "Sheet | None":
        columns = [each._replace(role=_role_on_a_sheet(each, header)) for each in header.columns]
        teams = _named_teams(header._replace(columns=tuple(columns)), below) if header.of(Role.BID) else ()
        columns = [each._replace(role=Role.SCORE) if each in teams else each for each in columns]
        header = header._replace(columns=tuple(columns))
        if any(re.match(r"[-+0-9]|.*:", each.heading) for each in columns):
            return None
        scored = header.of(Role.BOOKS) or (header.of(Role.BIDDER) and header.of(*_COUNTS))
        is_sheet = header.of(Role.BID) and scored and 2 * len(header.of(Role.OTHER)) < len(columns)
        return cls(header, seating, rules) if is_sheet else None

    @property
    def team_names(self) -> dict[Team, str]:
        return {
            self.teams[each.heading]: each.cell.text for each in self.columns if each.heading in self.teams
        }

    @property
    def labelled(self) -> bool:
        """Whether the header tells points from totals."""
        return not self.header.of(Role.SCORE) or bool(self.header.of(Role.TOTAL))

    def has(self, line: Line, text: str) -> bool:
        """Whether the line is meant as a row, be it right or wrong."""
        if re.match(rf"{_TOTAL}.*(?:{TEAM})", text):
            return False
        in_cells = len(re.findall(r"[\t,;|]|\s\s+", line.written.strip())) > 2
        numbers = len(re.findall(r"(?<![\w:/])[0-9]+(?![:/])", text))
        if re.fullmatch(rf"[0-9]*\W*(?:{_PASSED})\W*|[0-9]+\W*", text):
            return True
        return numbers > 1 and bool(
            in_cells or not is_prose(text) or cells_in(line.written, self.header, self._fits)
        )

    def row(self, line: Line) -> Row:
        hand = HandRecord(0, line.number)
        if total := re.match(rf"(?i)\W*{_TOTAL}(?![a-z])", line.written):
            hand.total = Noted(self._totals(line.written[total.end() :]), line.number)
            return Row(None, hand, [])
        cells = cells_in(line.written, self.header, self._fits)
        if re.fullmatch(r"\W*[0-9]+\W*", line.written):
            return Row(None, hand, [])  # numbered, and not yet played
        if cells is None:
            passed = re.fullmatch(rf"\W*([0-9]{{1,3}})?\W*(?:{_PASSED})\W*", bare(line.written))
            if passed is None:
                raise Malformed(
                    "This row does not fit the columns above it. Write - in a cell that is empty."
                )
            hand.calls = [Call(None, PASS, line.number)] * len(SEATS)
            return Row(int(passed[1]) if passed[1] else None, hand, [])
        cells = [(column, cell) for column, cell in cells if not re.fullmatch(_BLANK, cell)]
        self._bid(hand, cells)
        number, notes = None, []
        for column, cell in cells:
            if column.role is Role.NUMBER:
                number = _count(re.sub(r"(?i)^hand ?|[.):]$", "", cell))
            elif column.role is Role.DEALER and self.seating.source != "partners":
                hand.dealer = Noted(parse_seat(self.seating.say_cell(cell)), line.number)
            elif (made := _made(column, cell)) is not None and hand.contract:
                if hand.made and hand.made.value != made:
                    raise Malformed("This row says both made and set.")
                hand.made = Noted(made, line.number)
            elif column.role is Role.WINNER and (winners := self._winners(column, cell)):
                hand.winners.append(Noted(winners, line.number))
            elif column.role in _COUNTS:
                self._enter(hand, column, cell)
            elif column.role is Role.WINNER or (
                "reneg" in column.heading and not re.fullmatch(_NO, bare(cell))
            ):
                notes.append(f"{cell} in the column {column.cell.text}")
            elif column.role is Role.NOTE:
                if not self._fits(column, cell):
                    raise Malformed(f"{quoted(cell)} stands in no column.")
                notes.append(cell)
        return Row(number, hand, notes)

    def _winners(self, column: Column, cell: str) -> frozenset[Seat]:
        """Under `Won` or `Result`, a W may be a win."""
        text = self.seating.say_cell(cell)
        text = self.teams[text].lower() if text in self.teams else text
        is_letter = len(bare(cell)) == 1 and column.heading != "winner"
        return seats_named(text) if re.fullmatch(f"{TEAM}|{SEAT}", text) and not is_letter else frozenset()

    def _bid(self, hand: HandRecord, cells: Sequence[tuple[Column, str]]) -> None:
        said = [(column.role, cell) for column, cell in cells if column.role in _BID]
        if any(re.fullmatch(_PASSED, bare(cell)) for _, cell in said):
            hand.calls = [Call(None, PASS, hand.line)] * len(SEATS)
            return
        for role, cell in said:
            if role is Role.NO_TRUMP:
                if not re.fullmatch(f"{_YES}|{_NO}", bare(cell)):
                    raise Malformed(f"{quoted(cell)} is neither yes nor no.")
                if re.fullmatch(_YES, bare(cell)):
                    enter_contract(hand, None, Terms(trump=Trump.NO_TRUMP), hand.line)
            elif role is Role.TRUMP:
                enter_contract(hand, None, read_trump(bare(cell)), hand.line)
            else:
                enter_contract(hand, *read_contract(self._say_bid(role, cell)), hand.line)
        if said and not (hand.bidder or hand.bidders):
            raise Malformed("Nothing tells who bid. Give the sheet a Bidder column, with a player or a team.")
        level = (hand.contract.value if hand.contract else Terms()).level
        if said and not 1 <= (level or 0) <= self.rules.top_level:
            raise Malformed(
                f"A bid is the books over six, from 1 to {self.rules.top_level}, as in 4 or 5 no."
            )

    def _say_bid(self, role: Role, cell: str) -> str:
        text = self.seating.say_cell(cell)
        if role is Role.BIDDER and self.teams:
            if text not in self.teams:
                teams = " or ".join(self.team_names.values())
                raise Malformed(
                    f"Nothing tells which column is for {quoted(cell)}. Write each bidder as {teams}, "
                    "or head the columns Us and Them, or NS and EW."
                )
            return self.teams[text].lower()
        if role is Role.BIDDER and not re.fullmatch(f"{TEAM}|{SEAT}", text):
            raise Malformed(f"{quoted(cell)} is no seat or team, and no player that the sheet names. {ASK}")
        if role is Role.BID and self.header.of(Role.BIDDER):
            text = re.sub(r"(?<=[0-9]) ?n\b", " nt", text)  # not North, who would stand in the other column
        return with_boston(re.sub(r"^([0-9])\.0+$", r"\1", text), self.rules)  # a spreadsheet's 4.0

    def _team(self, column: Column) -> Team | None:
        """None for the bidders' own column."""
        before = self.columns[max(column.place - 1, 0)]
        if column.role is Role.TOTAL and not _own(column) and before.role in (Role.SCORE, Role.POINTS):
            column = before  # Us, Total, Them, Total
        return _own(column) or self.teams.get(column.heading)

    def _enter(self, hand: HandRecord, column: Column, cell: str) -> None:
        team = self._team(column) or hand.bidders or (hand.bidder and hand.bidder.team)
        boston = column.role is Role.BOOKS and bare(cell) == "boston"
        count = self.rules.books_in_hand if boston else _count(cell)
        key = {Role.BOOKS: "books", Role.TOTAL: "total"}.get(column.role, "points")
        if column.role is Role.SCORE and any(self._team(each) for each in self.header.of(Role.POINTS)):
            key = "total"
        if hand.calls and key == "books":
            return
        if team is None:
            raise Malformed("This row has no bid.")
        if key == "books" and count < 0:
            raise Malformed("A team cannot take fewer than no books.")
        counts = getattr(hand, key) or Noted({}, hand.line)
        if counts.value.setdefault(team, count) != count:
            raise Malformed(f"Two columns give the {key} of {team}. Head one of them Total.")
        setattr(hand, key, counts)

    def _totals(self, written: str) -> dict[Team, int]:
        columns = self.header.of(Role.TOTAL) or self.header.of(Role.SCORE) or self.header.of(Role.POINTS)
        teams = [team for column in columns if (team := self._team(column))]
        counts = [_count(cell) for cell in re.findall(r'[^\s,;|"]+', written)]
        if len(counts) != len(teams) or not teams:
            raise Malformed('A row of totals has one number for each team. Or write "Total: NS 5, EW -2".')
        return dict(zip(teams, counts, strict=True))

    def _fits(self, column: Column, cell: str) -> bool:
        if re.fullmatch(_BLANK, cell):
            return bool(cell) or column.role in (Role.NOTE, Role.TRUMP, Role.NO_TRUMP) or not column.heading
        try:
            match column.role:
                case Role.NUMBER:
                    return re.fullmatch(r"(?i)(?:hand ?)?[0-9]{1,3}(?:\.0*|[):])?", cell) is not None
                case Role.DEALER:
                    return re.fullmatch(SEAT, self.seating.say_cell(cell)) is not None
                case Role.BIDDER | Role.BID:
                    if not re.fullmatch(_PASSED, bare(cell)):
                        read_contract(self._say_bid(column.role, cell))
                        return len(re.findall(r"(?<!\S)[-+0-9]+(?!\S)", cell)) < 2
                case Role.NO_TRUMP:
                    return re.fullmatch(f"{_YES}|{_NO}", bare(cell)) is not None
                case Role.TRUMP:
                    return read_trump(bare(cell)).level is None
                case Role.NOTE:
                    return bool(column.heading or other_words(bare(cell))) and not re.fullmatch(
                        r"[-+\d ]+", cell
                    )
                case role if role in _COUNTS:
                    in_words = bare(cell) == "boston" or _made(column, cell) is not None
                    return in_words or _count(cell) is not None
                case Role.WINNER if self._winners(column, cell):
                    return True
                case _:
                    return bool(self.header.delimiter) or " " not in cell
        except Malformed:
            return False
        return True


def _own(column: Column) -> Team | None:
    own = re.match(rf"{TEAM}|(?:our|their|{SEAT})\b", column.heading)
    return team_named({"our": "us"}.get(own[0], own[0])) if own else None


def _role_on_a_sheet(column: Column, header: Header) -> Role:
    """A player's name heads that player's team, and `Won` may count books."""
    if column.heading == "won" and not header.of(Role.BOOKS):
        return Role.BOOKS
    if column.role is Role.OTHER and re.fullmatch(_RESULT, column.heading):
        return Role.WINNER
    if column.role in (Role.LEADER, Role.PLACE, Role.CARDS):
        return Role.OTHER
    return Role.SCORE if column.role is Role.SEAT else column.role


def _named_teams(header: Header, row: Line) -> Sequence[Column]:
    """Two columns side by side under the teams' own names. One of them bids in the first row, or they stand last."""
    if header.of(*_COUNTS[1:]):
        return ()
    cells = cells_in(row.written, header, lambda *_: True) or ()
    bidders = {bare(cell) for column, cell in cells if column.role is Role.BIDDER}
    columns = [each for each in header.columns if each.role not in (Role.NOTE, Role.WINNER)]
    pairs = [pair for pair in pairwise(columns) if all(each.role is Role.OTHER for each in pair)]
    bidding = [pair for pair in pairs if any(each.heading in bidders for each in pair)]
    return next(reversed(bidding or [pair for pair in pairs if pair[1] is columns[-1]]), ())


def _made(column: Column, cell: str) -> bool | None:
    """Whether the cell says that the contract was made or that it was set, if it says either."""
    if column.role not in (Role.WINNER, Role.NOTE) and (column.role is not Role.BOOKS or _own(column)):
        return None
    text = bare(cell).rstrip(".!")
    if (asked := re.fullmatch(r"(made|set)(?: it)?\??", column.heading)) and re.fullmatch("y|yes|no?", text):
        return text.startswith("y") == (asked[1] == "made")
    return {"made": True, "made it": True, "set": False}.get(text)


def _count(cell: str) -> int:
    """A spreadsheet may write minus four as (4), and four as 4.0."""
    match = re.fullmatch(r"'?([-+(]?)([0-9]{1,5})(?:[.,]0+)?\)?", plain(cell).replace("*", ""))
    if match is None:
        raise Malformed(f"{quoted(cell)} is not a number.")
    return -int(match[2]) if match[1] in ("-", "(") else int(match[2])
