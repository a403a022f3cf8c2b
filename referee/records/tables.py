"""Tricks in a table: a column for each seat, or for each place in the order of play."""

from collections.abc import Sequence
from itertools import pairwise

from referee.engine.cards import Card
from referee.engine.refusals import Malformed, quoted
from referee.engine.seats import SEATS, Seat, Team
from referee.records.columns import Column, ColumnRole, Header, read_row
from referee.records.grammar import Kitty, classify, numbered
from referee.records.holdings import not_a_card, take_one_card
from referee.records.lines import Line
from referee.records.names import are_names
from referee.records.seating import ASK, Seating, read_side, seats_of
from referee.records.tokens import Words
from referee.records.trick_notes import is_a_note
from referee.records.tricks import TypedTrick, led_by, read_trick, with_notes
from referee.records.words import MARKS, cards_named, is_term

Value = int | str | Seat | Team | TypedTrick | tuple[Card, bool] | None


def is_of_cards(line: Line, seating: Seating) -> bool:
    """Whether a line may be a row of a table of tricks."""
    cards = len(line.cards) + line.written.count("?")
    if cards:
        return cards in (3, 4) or (cards < 3 and len(seating.strangers(line.words())) < 2)
    return "kitty" in line.words().texts and isinstance(classify(line.tokens, seating), Kitty)


def names_above_columns(header: Header, row: Line, lines: Sequence[Line]) -> dict[Seat, str]:
    """Four names are a header only just above a row of cards, since a title or a remark may have four words."""
    names = [each.heading for each in header.of(ColumnRole.OTHER, ColumnRole.PLAYER)]
    if len(names) != len(SEATS) or not are_names(names) or header.of(ColumnRole.PLACE, ColumnRole.BID):
        return {}
    seating = Seating(dict(zip(SEATS, names, strict=True)))
    if _names_a_player(row, seating) and not header.of(ColumnRole.LEADER, ColumnRole.WINNER, ColumnRole.NOTE):
        return {}
    used = {token.text for line in lines if line is not header.line for token in line.tokens}
    are_used = any(name.lower() in used and not is_term(name.lower()) for name in names)
    return (
        dict(seating.names)
        if header.line.is_in_cells or are_used or all(name[0].isupper() for name in names)
        else {}
    )


def _names_a_player(row: Line, seating: Seating) -> bool:
    """Before its cards."""
    start = numbered(row.words())
    words = Words(start.rest if start else row.tokens).skip(MARKS)
    return bool(seating.player(words.copy())) and (not take_one_card(words) or words.peek() == ":")


def check_no_header(header: Header, row: Line, seating: Seating) -> None:
    """A header that is not understood must not pass for a remark, or its columns for the order of play."""
    if len(row.cards) < 3 or header.line.cards:
        return
    numbers = [word for word in header.line.words().texts if word.isdigit()]
    if numbers[:3] in (["1", "2", "3"], ["2", "3", "4"]):
        raise Malformed(
            "This table seems to have a column for each trick. Turn it, so that each trick is a row and each "
            "player a column. A spreadsheet calls that Transpose."
        )
    unknown, players = [each.heading for each in header.of(ColumnRole.OTHER)], header.of(ColumnRole.PLAYER)
    if len(players) >= len(SEATS) and not unknown:
        raise Malformed(
            "The rows below do not fit these columns. If their cards are in order of play, remove this line. "
            "If they are by seat, name a row's leader only in a Leader column, and with no colon."
        )
    if _names_a_player(row, seating) and not header.of(ColumnRole.LEADER):
        return
    known = len(header.of(ColumnRole.PLAYER, ColumnRole.PLACE, ColumnRole.LEADER, ColumnRole.NUMBER))
    is_a_header = (
        header.line.is_in_cells or 2 * known > len(header.columns) or all(len(each) < 3 for each in unknown)
    )
    if unknown and len(header.columns) > 3 and is_a_header:
        raise Malformed(
            f"This line seems to head columns, but {quoted(unknown[0])} is no seat and no player that the record "
            f'names. Head them with the seats, the players, or "1st 2nd 3rd 4th". {ASK}'
        )


class TrickTable:
    def __init__(self, header: Header, seating: Seating) -> None:
        self.header, self.seating = header, seating

    @classmethod
    def under(
        cls, header: Header, row: Line, seating: Seating, *, names_players: bool
    ) -> "TrickTable | None":
        if not header.of(ColumnRole.NUMBER):
            header = header.recast(ColumnRole.NUMBER, *header.of(ColumnRole.GAME)[:1])
        if len(header.of(ColumnRole.PLACE)) == 3:  # Lead, 2nd, 3rd, 4th
            header = header.recast(ColumnRole.PLACE, *header.of(ColumnRole.LEADER)[-1:])
        seats = [column.owner for column in header.of(ColumnRole.PLAYER)]
        shape = (
            len(seats),
            len(set(seats)),
            len(header.of(ColumnRole.PLACE)),
            len(header.of(ColumnRole.CARDS)),
        )
        if shape not in ((4, 4, 0, 0), (0, 0, 4, 0), (0, 0, 0, 1)) or len(header.of(ColumnRole.LEADER)) > 1:
            return None
        if len(header.of(ColumnRole.OTHER)) > 4 or (names_players and _names_a_player(row, seating)):
            return None  # prose, or a spreadsheet's `Players` row
        table, is_a_row = cls(header, seating), is_of_cards(row, seating) or numbered(row.words())
        return table if is_a_row and not table.needs_no_columns(row) else None

    def needs_no_columns(self, row: Line) -> bool:
        """Under seats, a trick that names its own."""
        labels = (before for before, token in pairwise(row.tokens) if token.text in ":=")
        return bool(self.header.of(ColumnRole.PLAYER)) and any(
            self.seating.player(Words((each,))) for each in labels
        )

    def row(self, line: Line) -> tuple[int | None, TypedTrick]:
        """The row's number, if it has one, and its trick."""
        cells = read_row(line, self.header, self._read)
        if cells is None:
            raise Malformed(
                "This row does not fit the columns above it. Give it one card for each, "
                "with ? for a card that nobody recalls and - for one that was not played."
            )
        number, trick, notes = None, TypedTrick(line.number), []
        places = self.header.of(ColumnRole.PLACE)
        for column, value in cells:
            match value:
                case int():
                    number = value
                case Seat() if column.role is ColumnRole.LEADER:
                    trick = led_by(trick, value)
                case Seat() | Team():
                    trick = trick._replace(winners=seats_of(value))
                case str():
                    notes.append(value)
                case TypedTrick():
                    if column in places and places.index(column) != len(trick.cards):
                        raise Malformed("This trick has a gap. Write ? for each card that nobody recalls.")
                    trick = trick._replace(cards=trick.cards + value.cards, seats=value.seats)
                    named = value.leader or next(iter(value.seats), None)
                    trick = led_by(trick, named) if named and len(trick.cards) == len(value.cards) else trick
                case (card, is_led):
                    assert isinstance(column.owner, Seat)
                    trick = trick._replace(
                        cards=(*trick.cards, card), seats=(*trick.seats, column.owner), form="columns"
                    )
                    trick = led_by(trick, column.owner) if is_led else trick
        return number, with_notes(trick, notes, self.seating)

    def _is_plain(self, words: Words) -> bool:
        """A lone player under a strange heading may be the leader or the winner."""
        is_a_player = self.seating.player(rest := words.copy()) and not rest
        return not (is_a_player or cards_named(words))

    def _read(self, column: Column, cell: str) -> Value:
        words = Words(cell)
        holds_cards = column.role in (ColumnRole.PLAYER, ColumnRole.PLACE, ColumnRole.CARDS)
        if not cell and holds_cards:
            raise Malformed("A card is missing.")
        if not words.copy().skip(("-", ".", "..", "...")):
            return None
        match column.role:
            case ColumnRole.NUMBER:
                if not (start := numbered(words)) or start.rest:
                    raise Malformed(f"{quoted(cell)} is not the number of a trick.")
                return start.number
            case ColumnRole.LEADER | ColumnRole.WINNER:
                who = read_side(words, self.seating)
                if column.role is ColumnRole.LEADER and isinstance(who, Team):
                    raise Malformed("Name the player who led, not the team.")
                return who
            case ColumnRole.PLAYER:
                if not (card := take_one_card(words)):
                    raise not_a_card(words, self.seating)
                if words and words.texts not in (["(", "led", ")"], ["(", "lead", ")"]):
                    raise Malformed(f"{quoted(cell)} is not one card.")
                return card, bool(words)
            case ColumnRole.PLACE | ColumnRole.CARDS:
                trick = read_trick(0, words.left, self.seating)
                is_one_card = len(trick.cards) == 1 and "-" not in words.texts
                if trick.notes or trick.slots or (column.role is ColumnRole.PLACE and not is_one_card):
                    raise Malformed(f"{quoted(cell)} does not fit the column {column.heading}.")
                return trick
            case _ if is_a_note(words, self.seating) or (column.heading and self._is_plain(words)):
                return cell if column.role is ColumnRole.NOTE else None
        raise Malformed(f"Nothing tells what {quoted(cell)} means in its column.")
