"""What one cell of a score sheet holds. An empty one raises `Malformed`, unless its column is often left so."""

from functools import lru_cache
from typing import NamedTuple

from referee.engine.bids import Trump
from referee.engine.notation import Terms
from referee.engine.refusals import Malformed, quoted
from referee.engine.rules import Rules
from referee.engine.seats import Seat, Team
from referee.records.columns import COUNTS, RESULTS, Column, ColumnRole, Header
from referee.records.contracts import read_contract, read_trump
from referee.records.counts import is_a_number, read_number
from referee.records.seating import Seating, read_side
from referee.records.tokens import Phrases, Words, texts
from referee.records.words import MADE_OR_SET, MARKS, YES_OR_NO

LABELS = Phrases.of(
    {
        "totals": "total, totals, final, final score, final scores, total score, score, scores, subtotal, sum",
        "passed": "pass, passed, all pass, all passed, passed out, no bid",
        "redeal": "redeal, re-deal, thrown in",
        "misdeal": "misdeal, mis-deal, misdealt, void, no play",
        "director": "penalty, bonus, director, director's penalty, adjustment",
    }
)
_AGAINST_THE_BID = Phrases.of({1: "+, plus, over, up", -1: "-, minus, under, down, short"})


class Label(NamedTuple):
    """It says what kind of row this is."""

    kind: str


class PartOfBid(NamedTuple):
    who: Seat | Team | None
    terms: Terms = Terms()


class Taken(NamedTuple):
    """A hand's result."""

    made: bool | None = None
    number: int | None = None
    sign: int = 0
    """Of a number that is set against the bid."""
    follows_made: bool = False


Value = int | str | Label | PartOfBid | Taken | Seat | Team | None


@lru_cache(maxsize=1024)
def _contract(cell: str, seating: Seating, rules: Rules) -> tuple[Seat | Team | None, Terms]:
    return read_contract(Words(cell), seating, rules)


class CellReader(NamedTuple):
    header: Header
    seating: Seating
    rules: Rules

    def read(self, column: Column, cell: str) -> Value:
        words, role = Words(cell), column.role
        if role in (ColumnRole.NUMBER, *COUNTS) and is_a_number(cell):
            return read_number(cell)
        if not cell and role not in (ColumnRole.TRUMP, ColumnRole.NO_TRUMP):
            raise Malformed("A cell is empty.")
        if not words.skip("-"):
            return None
        if (
            role not in (ColumnRole.NOTE, ColumnRole.OTHER)
            and (kind := words.take(LABELS))
            and not words.skip(MARKS)
        ):
            return Label(kind)
        if role is ColumnRole.NUMBER:
            return read_number(cell[4:] if cell.lower().startswith("hand") else cell.rstrip(".):"))
        if role in COUNTS:
            return Taken(made=False) if cell.lower() == "set" else read_number(cell)
        if role in (*RESULTS, ColumnRole.WINNER):
            return self._result(column, cell)
        if role in (ColumnRole.BIDDER, ColumnRole.BID, ColumnRole.TRUMP, ColumnRole.NO_TRUMP):
            return self._part_of_bid(column, cell)
        if role is ColumnRole.DEALER:
            return self.seating.player(Words(cell)) or self._one_word(column, cell)
        if role is ColumnRole.NOTE and is_a_number(cell) and not (column.heading and self.header.delimiter):
            raise Malformed(f"{quoted(cell)} stands in no column.")
        return cell if role is ColumnRole.NOTE else self._one_word(column, cell)

    def _one_word(self, column: Column, cell: str) -> str:
        """Among single spaces, a cell that may hold anything must not swallow its neighbours."""
        if " " in cell and not self.header.delimiter and "  " not in self.header.line.whole.strip():
            raise Malformed(f"{quoted(cell)} does not fit the column {column.heading}.")
        return cell

    def _part_of_bid(self, column: Column, cell: str) -> PartOfBid:
        words = Words(cell)
        if column.role is ColumnRole.BIDDER:
            # 22 is short for Team 22, and Kats for Kitty Kats.
            meant = [team for team, name in self.seating.teams.items() if set(words.texts) < set(texts(name))]
            is_short = len(meant) == 1 and not self.seating.who(words.copy())
            return PartOfBid(meant[0] if is_short else read_side(words, self.seating))
        if column.role is ColumnRole.NO_TRUMP:
            is_ticked = words.take(YES_OR_NO)
            if is_ticked is None and read_trump(words).trump is not Trump.NO_TRUMP:
                raise Malformed(f"{quoted(cell)} is neither yes nor no.")
            return PartOfBid(None, Terms(trump=None if is_ticked is False else Trump.NO_TRUMP))
        if column.role is ColumnRole.TRUMP:
            if (terms := read_trump(words)).level:
                raise Malformed(f"{quoted(cell)} is no trump suit.")
            return PartOfBid(None, terms)
        if is_a_number(cell):
            return PartOfBid(column.owner, Terms(read_number(cell)))
        if sum(word.isdigit() for word in words.texts) > 1:
            raise Malformed(f"{quoted(cell)} is not one bid.")
        if column.owner or self.header.of(ColumnRole.BIDDER):  # N and S are then no seats
            cell = " ".join({"n": "nt", "s": "spades"}.get(word, word) for word in words.texts)
        who, terms = _contract(cell, self.seating.for_reading(cell), self.rules)
        return PartOfBid(who or column.owner, terms)

    def _result(self, column: Column, cell: str) -> Value:
        heading, is_of_books = (
            Words(column.heading).texts,
            column.role in (ColumnRole.BOOKS, ColumnRole.OVER_SIX),
        )
        if is_a_number(cell) and column.role is not ColumnRole.WINNER:
            number = read_number(cell)
            is_over = "+" in cell or heading == ["+", "/", "-"]
            return Taken(None, abs(number), -1 if number < 0 else int(is_over))
        words = Words(cell)
        yes = words.take(YES_OR_NO) if heading[0] in ("made", "set") and cell.lower() != "x" else None
        if yes is not None and not words:
            return Taken(made=yes == (heading[0] == "made"))
        words = Words(cell)
        may_be_a_win = len(cell) == 1 and heading != ["winner"]  # W
        if not is_of_books and not may_be_a_win and (who := self.seating.who(words)) and not words:
            return who
        if not is_a_number(cell) and (taken := self._taken(Words(cell))):
            return taken
        if is_of_books:
            raise Malformed(f"{quoted(cell)} is not a number, and says neither made nor set.")
        return f"{self._one_word(column, cell)} in the column {column.heading}"

    def _taken(self, words: Words) -> Taken | None:
        """`made 5`, `8 (set)`, `down 2`, `=`, `Boston`. A number after `set` may count anything."""
        if words.texts == ["boston"]:
            return Taken(True, self.rules.books_in_hand)
        if words.texts[-1] in ("=", "even", "exactly") and set(words.texts[:-1]) <= {"made", "it"}:
            return Taken(True, 0, 1)
        made = words.take(MADE_OR_SET)
        sign = words.skip(("by", "(", ",", ":", "took", "got")).take(_AGAINST_THE_BID) or 0
        number = words.number()
        if made is False:
            number = None
        elif made and number is not None and not sign:
            # `bid 4, made 3` only counts the books
            return None if words.skip(MARKS | {"books"}) else Taken(number=number, follows_made=True)
        elif made is None and number is not None:
            made = words.skip(MARKS | {"books", "boston"}).take(MADE_OR_SET)
        if words.skip(MARKS | {"books"}) or (made is None and number is None):
            return None
        return Taken(made, number, sign)
