"""Tricks in a table: a column for each seat, or for each place in the order of play."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache

from referee.engine.cards import Card
from referee.engine.notation import parse_seat, plain
from referee.engine.refusals import Malformed, quoted
from referee.engine.seats import SEATS, Seat
from referee.records.columns import Column, Header, Role, cells_in, read_header
from referee.records.lines import Entry, Heading, Line, Numbered, bare, classify, lines_below, undecorated
from referee.records.phrases import read_cards
from referee.records.players import ASK, Seating, may_be_a_name
from referee.records.tricks import (
    TypedTrick,
    is_a_note,
    is_the_kitty,
    read_cards_played,
    seats_named,
    with_notes,
)
from referee.records.words import SEAT, SURE_SEAT, TEAM, cards_named, is_prose, other_words

_BLANK = r"[-–—.]*"


def names_above_columns(lines: Sequence[Line]) -> dict[Seat, str]:
    """Four names are a header only just above a row of cards, since a title or a remark may have four words."""

    @cache
    def used() -> set[str]:
        counts = Counter(word for line in lines for word in set(other_words(bare(line.written))))
        return {word for word, times in counts.items() if times > 1}

    for line, below in zip(lines, lines_below(lines), strict=True):
        row, text = bare(below.written if below else ""), bare(line.whole)
        if (len(cards_named(row)) < 3 and not is_the_kitty(classify(row))) or re.search(
            r"[=?!]|\d[shdc]\b", text
        ):
            continue
        header = read_header(line.whole, bare)
        if header is None or header.of(Role.PLACE, Role.BID) or isinstance(classify(text), Numbered):
            continue
        names = [undecorated(each.cell.text) for each in header.of(Role.OTHER, Role.SEAT) if each.heading]
        words = [plain(name) for name in names]
        if (
            len(names) != len(SEATS)
            or not all(map(may_be_a_name, names))
            or len(other_words(" ".join(words))) < 2
        ):
            continue
        # Only a leader's column lets a row name a player.
        players = rf"\b(?:{SURE_SEAT})\b|[a-z] ?[:=]|" + "|".join(rf"\b{re.escape(word)}\b" for word in words)
        if re.search(players, re.split(r" - |\(", row)[0]) and not header.of(
            Role.LEADER, Role.WINNER, Role.NOTE
        ):
            continue
        in_cells = header.delimiter or re.search(r"\S\s\s+\S", line.whole)
        if in_cells or all(name[0].isupper() for name in names) or not used().isdisjoint(words):
            return dict(zip(SEATS, names, strict=True))
    return {}


def _check_not_turned(line: Line, row: str) -> None:
    """Under `Book 1, Book 2, Book 3`, a row for each player would pass for the deal."""
    numbers = re.findall(r"[0-9]+", text := bare(line.written))
    if numbers[:3] in (["1", "2", "3"], ["2", "3", "4"]) and not cards_named(text) and cards_named(row)[2:]:
        raise Malformed(
            "This table seems to have a column for each trick. Turn it, so that each trick is a row and each "
            "player a column. A spreadsheet calls that Transpose."
        )


def check_no_header(line: Line, below: Line | None, seating: Seating) -> None:
    """A header that is not understood must not pass for a remark, or its columns for the order of play."""
    row = seating.say(below.written) if below else ""
    _check_not_turned(line, row)
    header = read_header(line.whole, seating.say_cell) if len(cards_named(row)) > 2 else None
    if header is None or (re.search(rf"\b(?:{SEAT})\b", row) and not header.of(Role.LEADER)):
        return
    unknown = [each.cell.text for each in header.of(Role.OTHER) if each.heading]
    columns = len(unknown) + len(header.of(Role.SEAT, Role.PLACE))
    in_cells = header.delimiter not in ("", ",") or re.search(r"\S\s\s+\S|,\S", line.whole)
    known = len(header.of(Role.SEAT, Role.PLACE, Role.LEADER)) + (header.columns[0].role is Role.NUMBER)
    initials = all(len(each) < 3 for each in unknown)
    if unknown and columns > 3 and (in_cells or known > 1 or initials) and not cards_named(bare(line.whole)):
        raise Malformed(
            f"This line seems to head columns, but {quoted(unknown[0])} is no seat and no player that the record "
            f'names. Head them with the seats, the players, or "1st 2nd 3rd 4th". {ASK}'
        )


class TrickTable:
    def __init__(self, header: Header, seating: Seating) -> None:
        self.header, self.seating = header, seating
        self.columns = header.columns
        self.by_seat = bool(header.of(Role.SEAT))

    @classmethod
    def under(cls, header: Header, seating: Seating) -> "TrickTable | None":
        columns = list(header.columns)
        leads = header.of(Role.LEADER)
        if len(header.of(Role.PLACE)) == 3 and leads:  # Lead, 2nd, 3rd, 4th
            columns[columns.index(leads[-1])] = leads[-1]._replace(role=Role.PLACE)
        header = header._replace(columns=tuple(columns))
        seats = {parse_seat(column.heading) for column in header.of(Role.SEAT)}
        shape = (
            len(header.of(Role.SEAT)),
            len(seats),
            len(header.of(Role.PLACE)),
            len(header.of(Role.CARDS)),
        )
        if shape not in ((4, 4, 0, 0), (0, 0, 4, 0), (0, 0, 0, 1)) or len(header.of(Role.OTHER)) > 4:
            return None
        digits = [each.heading for each in header.of(Role.PLACE) if each.heading.isdigit()]
        in_order = "".join(digits) in ("", "1234")
        return cls(header, seating) if in_order and len(header.of(Role.LEADER)) < 2 else None

    def starts_at(self, line: Line) -> bool:
        """Whether the line below the header is meant as a row, be it right or wrong."""
        text = self.seating.say(line.written)
        return is_the_kitty(classify(text)) or self.has(line, classify(text), begun=True)

    def names_a_leader(self, line: Line) -> bool:
        """Whether a row starts with a player for whom there is no column."""
        start = classify(self.seating.say(line.written))
        named = isinstance(start, Numbered) and re.match(rf"(?:{SURE_SEAT})\b", start.rest)
        return bool(named) and not self.header.of(Role.LEADER, Role.WINNER)

    def has(self, line: Line, kind: Heading | Numbered | Entry | None, *, begun: bool) -> bool:
        """`begun` is true just below the header or another row. A trick that names its seats needs no table."""
        text = self.seating.say(line.written)
        if self.by_seat and re.search(rf"\b(?:{SEAT}) ?[:=]", text):
            return False
        if isinstance(kind, Numbered):
            return bool(kind.marked or not is_prose(kind.rest) or len(cards_named(text)) > 2)
        # With no leader's column, a line that starts with a seat gives that seat's cards.
        is_entry = isinstance(kind, Heading) or (
            isinstance(kind, Entry) and (len(kind.key) > 1 or not self.header.of(Role.LEADER))
        )
        cards = len(cards_named(text)) + text.count("?")
        return begun and not is_entry and (cards in (3, 4) or (cards in (1, 2) and not is_prose(text)))

    def row(self, line: Line) -> tuple[int | None, TypedTrick]:
        """The row's number, if it has one, and its trick."""
        cells = cells_in(line.written, self.header, self._fits)
        if cells is None:
            raise Malformed(
                "This row does not fit the columns above it. Give it one card for each, "
                "with ? for a card that nobody recalls and - for one that was not played."
            )
        number, trick, notes = None, TypedTrick(line.number), []
        played: dict[Column, str] = {}
        for column, cell in cells:
            if column.role in (Role.SEAT, Role.PLACE, Role.CARDS):
                played[column] = cell
            elif re.fullmatch(_BLANK, cell):
                continue
            elif column.role is Role.NUMBER:
                number = self._number(cell)
            elif column.role is Role.LEADER:
                trick = trick._replace(leader=parse_seat(self._who(cell)))
            elif column.role is Role.WINNER:
                trick = trick._replace(winners=seats_named(self._who(cell)))
            elif column.role is not Role.NOTE and self._fits(column, cell):
                continue
            elif self._fits(column, cell) or (column.role is Role.NOTE and column.heading):
                notes.append(cell)
            else:
                raise Malformed(f"Nothing tells what {quoted(cell)} means in its column.")
        trick = self._by_seat(trick, played) if self.by_seat else self._in_order(trick, played)
        return number, with_notes(trick, notes, self.seating.say)

    def _by_seat(self, trick: TypedTrick, played: dict[Column, str]) -> TypedTrick:
        cards = {}
        for column, cell in played.items():
            seat, (card, led) = parse_seat(column.heading), _card(cell)
            if led and trick.leader not in (None, seat):
                raise Malformed("This trick names two leaders.")
            trick = trick._replace(leader=seat) if led else trick
            if card:
                cards[seat] = card
        return trick._replace(cards=tuple(cards.values()), seats=tuple(cards), form="columns")

    def _in_order(self, trick: TypedTrick, played: dict[Column, str]) -> TypedTrick:
        cells = [
            self.seating.say(played.get(column, "")) for column in self.header.of(Role.PLACE, Role.CARDS)
        ]
        read = read_cards_played(trick.line, ", ".join(cells).rstrip(", "))
        named = read.leader or next(iter(read.seats), None)
        if named and trick.leader not in (None, named):
            raise Malformed("This trick names two leaders.")
        return read._replace(leader=trick.leader or named, winners=trick.winners)

    def _who(self, cell: str) -> str:
        return self.seating.say_cell(cell.rstrip(":"))

    def _number(self, cell: str) -> int:
        start = classify(bare(cell).lstrip("#"))
        if not isinstance(start, Numbered) or start.rest:
            raise Malformed(f"{quoted(cell)} is not the number of a trick.")
        return start.number

    def _fits(self, column: Column, cell: str) -> bool:
        if re.fullmatch(_BLANK, cell):
            return bool(cell) or column.role not in (Role.SEAT, Role.PLACE, Role.CARDS)
        try:
            match column.role:
                case Role.NUMBER:
                    self._number(cell)
                case Role.LEADER:
                    return re.fullmatch(SEAT, self._who(cell)) is not None
                case Role.WINNER:
                    return re.fullmatch(f"{TEAM}|{SEAT}", self._who(cell)) is not None
                case Role.SEAT:
                    _card(cell)
                case Role.PLACE:
                    return len(read_cards_played(0, self.seating.say(cell)).cards) == 1
                case Role.CARDS:
                    read_cards_played(0, self.seating.say(cell))
                case _:
                    text = self.seating.say(cell)
                    only_a_seat = re.fullmatch(rf"(?:(?:book|trick)?[\W0-9]+)?(?:{SEAT})\W*", text)
                    plain_word = column.heading and not cards_named(text) and not only_a_seat
                    return bool(plain_word) or is_a_note(text)
        except Malformed:
            return False
        return True


def _card(cell: str) -> tuple[Card | None, bool]:
    """The cell's card, and whether it is marked as the lead."""
    text, led = re.subn(r" ?\((?:led|lead)\)$", "", bare(cell))
    if re.search(rf"^\s*-\s+\S|\s-$|\b(?:{SURE_SEAT})\b", cell.lower()) or len(cards := read_cards(text)) > 1:
        raise Malformed(f"{quoted(cell)} is not one card.")
    return next(iter(cards), None), bool(led)
