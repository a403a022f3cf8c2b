"""A text as lines: without what chat and mail put around them, and with a spreadsheet's wrapped rows joined."""

import csv
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from referee.engine.cards import Card
from referee.records.grammar import Field, addressed, keyed
from referee.records.record import MAX_TYPED_LINES, Unreadable, record_lines
from referee.records.tokens import SEPARATORS, Words, tokenize
from referee.records.words import KEYS, MARKS, PLACES, TITLES, cards_named, place_in, take_ordinal_title

DELIMITERS = "\t|;,"
_ROWS_LOOKED_AT = 30
_BULLETS = SEPARATORS | frozenset(">•·-_=")
CELL_ERROR = r"(?:REF|DIV/0|VALUE|NUM|NULL)!|NAME[?]|N/A"
"""What follows the # in a spreadsheet's cell that has no value."""
_BEFORE_COMMENT = re.compile(
    r"(?i)(?:\b(?:hand|trick|book|game|round|table|team|pair) ?#(?= ?[0-9])"
    rf"|#(?:{CELL_ERROR})|[^#])*+"
)
"""In `Hand #2` the sign means "number", and a spreadsheet's error must not hide the rest of its row."""
_SENDER = re.compile(r"\W*\[[^\]]{0,20}[0-9]:[0-9]{2}[^\]]{0,20}\]\s([^:]{1,40}):(?:\s|$)")
"""What a chat puts before a copied message: `[9:41 PM] Ray: `."""
_WORD = re.compile(r"\w+")
_LOST_SUIT = re.compile(r"(?<![\w?])(?:(?:10|[AKQJT2-9]) ?\?\??|\?\??(?:10|[AKQJT2-9]))(?![\w?])")


class Line:
    def __init__(self, number: int, whole: str, *, is_answer: bool = False) -> None:
        self.number, self.is_answer = number, is_answer
        self.whole = unicodedata.normalize("NFKC", whole)
        """With its indent, which may tell the columns, and with any comment."""
        before_comment = _BEFORE_COMMENT.match(self.whole) if "#" in whole else None
        self.written = before_comment[0] if before_comment else self.whole
        tokens = Words(tokenize(self.written)).skip(_BULLETS).left
        end = len(tokens)
        while end and tokens[end - 1].text in (*SEPARATORS, "_", "="):
            end -= 1
        self.tokens = tokens[:end]
        """Without bullets and quoting before them, or empty cells on either side."""

    @cached_property
    def field(self) -> Field | None:
        """If it starts with a key."""
        return keyed(Words(addressed(self.tokens)[0]))

    @cached_property
    def cards(self) -> list[Card]:
        return cards_named(self.words())

    def words(self) -> Words:
        return Words(self.tokens)

    def with_words(self, others: Mapping[str, str]) -> "Line":
        """With each of these words replaced by its other."""
        text = _WORD.sub(lambda word: others.get(word[0].lower(), word[0]), self.whole)
        return Line(self.number, text, is_answer=self.is_answer)

    @cached_property
    def is_a_place(self) -> bool:
        """It says only where the game was played, as `Round 2, table 3` does."""
        words = self.words()
        starts_so = take_ordinal_title(words) or words.peek() in PLACES
        return bool(starts_so) and all(word in (*PLACES, *MARKS) or word.isdigit() for word in words.texts)

    @property
    def is_in_cells(self) -> bool:
        """Prose has commas too, but a space after each."""
        text = self.whole.strip()
        return "  " in text or any(mark in text.replace(", ", " ") for mark in DELIMITERS)

    @property
    def shown(self) -> str:
        """To quote it."""
        text = " ".join(self.written.split()).strip(",;| ")
        return text[1:-1].replace('""', '"') if len(text) > 1 and text[0] == text[-1] == '"' else text


def typed_lines(text: str) -> list[Line]:
    """Those that say anything."""
    lines: list[Line] = []
    for number, written in _rows(record_lines(text), max(DELIMITERS, key=text.count)):
        if not any(map(str.isalnum, written)) or written.lower().strip('",; ') in ("sep=", "sep=|"):
            continue  # `sep=;` is Excel's word on the delimiter
        if len(lines) == MAX_TYPED_LINES:
            raise Unreadable(number, f"A typed record may hold at most {MAX_TYPED_LINES:,} lines.")
        if "?" in written and len(_LOST_SUIT.findall(written.replace(" ? ", " - ? "))) > 2:
            raise Unreadable(
                number,
                "The suit signs have become question marks. In the spreadsheet, save as CSV UTF-8, "
                "or give the workbook itself.",
            )
        sender = _SENDER.match(written)
        if sender and not sender[1].isdigit() and not Words(sender[1]).take(KEYS):
            written = written[sender.end() :]
        lines.append(Line(number, written))
    return lines


def rows_below(lines: Sequence[Line], at: int) -> list[Line]:
    """The next lines that may be a table's rows."""
    ahead = lines[at + 1 : at + _ROWS_LOOKED_AT]
    return [line for line in ahead if line.tokens and not (line.field and line.field.marked)]


def _rows(lines: list[tuple[int, str]], delimiter: str) -> Iterator[tuple[int, str]]:
    """A quoted cell may hold line breaks. Quotes that are no spreadsheet's join nothing."""
    reader, start = csv.reader((line for _, line in lines), delimiter=delimiter, strict=True), 0
    while start < len(lines):
        try:
            is_a_row = len(next(reader)) > 1
        except csv.Error:
            is_a_row = False
        taken, start = lines[start : reader.line_num], reader.line_num
        # Two stray quotes must not swallow the rows between them.
        is_a_row &= not any(line[:1].isdigit() and line.count(delimiter) > 2 for _, line in taken[1:])
        yield from [(taken[0][0], " ".join(line for _, line in taken))] if is_a_row else taken


def is_a_title(line: Line) -> bool:
    """`Game 2`, `Second game`, or `Round 2, table 3`."""
    words = line.words()
    if words.peek() in TITLES:
        return bool(place_in(Words(line.tokens[:3]), words.peek()))
    return take_ordinal_title(words) is not None
