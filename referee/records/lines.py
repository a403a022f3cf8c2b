"""What kind of line it is. Its value is parsed elsewhere."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from referee.engine.notation import plain
from referee.records.record import MAX_TYPED_LINES, Unreadable, record_lines
from referee.records.words import KEYS, SEAT, SUIT_WORD, TEAM, cards_named, is_prose, other_words

_COMMENT = re.compile("#(?!(?:REF|DIV/0|VALUE|NUM|NULL)!|NAME[?]|N/A)")
"""A spreadsheet's error is a cell, and must not hide the rest of its row."""


class Line(NamedTuple):
    number: int
    whole: str
    """With its indent, which may tell the columns, and with any comment."""

    @property
    def written(self) -> str:
        if "#" not in self.whole:
            return self.whole
        text = re.sub(r"(?i)^(\W*(?:hand|trick|book)) ?# ?(?=[0-9])", r"\1 ", self.whole)
        return _COMMENT.split(text, maxsplit=1)[0]

    @property
    def shown(self) -> str:
        """To quote it."""
        text = " ".join(self.written.split()).strip(",;| ")
        return text[1:-1].replace('""', '"') if re.fullmatch(r'"(?:[^"]|"")*"', text) else text


class Heading(NamedTuple):
    """`Hand 2`."""

    number: int | None
    rest: str


class Numbered(NamedTuple):
    """A trick, or a table's row."""

    number: int
    rest: str
    marked: bool
    """Its number is set off as a number, which `3 of us saw it` is not."""


class Entry(NamedTuple):
    """`Dealer: W`, or a sentence that says the same."""

    key: str
    value: str
    marked: bool
    """It has the colon. Without one, it may be a remark that only starts like an entry."""


_SENDER = re.compile(r"^\W*\[[^\]]{0,20}[0-9]:[0-9]{2}[^\]]{0,20}\]\s([^:]{1,40}):(?:\s|$)")
"""What a chat puts before a copied message: `[9:41 PM] Ray: `."""
_NUMBERS = [
    *("one", "two", "three", "four", "five", "six", "seven"),
    *("eight", "nine", "ten", "eleven", "twelve", "thirteen"),
]
_ORDINALS = [
    *("first", "second", "third", "fourth", "fifth", "sixth", "seventh"),
    *("eighth", "ninth", "tenth", "eleventh", "twelfth", "thirteenth"),
]
_HEADING = re.compile(
    rf"(?:next hand|(?:hand|deal) ?:? ?(?:no\.? ?)?([0-9]{{1,9}}|{'|'.join(_NUMBERS)}))\b[ :.,-]*(.*)"
)
_NUMBERED = re.compile(
    r"(?:(?:(?:trick|book) ?|[tb](?=[0-9]))?[(\[]?([0-9]{1,2})(?:\.0(?![0-9])|(?:st|nd|rd|th)(?: trick| book)?)?"
    rf"|(?:trick|book) ({'|'.join(_NUMBERS)})|({'|'.join(_ORDINALS)}) (?:trick|book))"
    r"(?P<mark>\u20e3[ .]*| ?[.)\]:,;|-]+ ?| |$)"
)
_KEY = re.compile(
    "(?:" + "|".join(f"({names})" for names in KEYS.values()) + rf"|({SEAT})(?:['’]s (?:hand|cards))?)"
    r"(?P<joint> ?[:=] ?| ?[-,;|] ?(?=[ a-z])|[,;]| |$|(?<=left)(?=[nesw]))"
)
_NEXT_KEY = re.compile(r"[ ,;.|]+(?=(?:contract|bid|bidder|trumps?|direction|dealer|books|points) ?:)")
_WHO = f"{TEAM}|{SEAT}"
_SENTENCES = {
    rf"({SEAT})(?:['’]s cards| has| had)? left\b(.*)": ("left", r"\1 \2"),
    rf"({SEAT}) (?:still )?(?:had|has) (.+?) (?:left|left in (?:his |her )?hand)\.?": ("left", r"\1 \2"),
    rf"({SEAT}) still (?:had|has|held|holds)\b(.*?)(?: in (?:his |her )?hand\.?)?": ("left", r"\1 \2"),
    rf"({SEAT}) (?:deals|dealt)\.?": ("dealer", r"\1"),
    rf"({SEAT}) claim(?:s|ed)\b(.*)": ("claim", r"\1 \2"),
    rf"(?:game )?winners? ?[:=,;] ?({_WHO})[.!]*": ("winner", r"\1"),
    r"(?:result|outcome) ?[:=,;|-] ?(?:(?:contract|bid) )?(made|set)(?: it)?[.!]*": ("result", r"\1"),
    r"made(?: it)?\?? ?[:=,;|] ?(yes|no)[.!]*": ("result", r"\1"),
    rf"({SEAT}) concede[sd]\b(.*)": ("concession", r"\1 \2"),
    rf"({_WHO}) (?:bids?|called|(?:won|took|got) the bid)\b(.*)": ("bid", r"\1 \2"),
    rf"({TEAM}):(.*[a-z↑↓].*)": ("bid", r"\1 \2"),
    rf"({SUIT_WORD})(?: is| are| was| were)? trumps?\.?": ("trump", r"\1"),
    rf"({TEAM}) (?:took|made|won|got) ([0-9]+ (?:books?|tricks?).*)": ("books", r"\1 \2"),
}


def typed_lines(text: str) -> list[Line]:
    """Those that say anything."""
    lines: list[Line] = []
    for number, line in record_lines(text):
        if not re.search(r"\w", line):
            continue
        if len(lines) == MAX_TYPED_LINES:
            raise Unreadable(number, f"A typed record may hold at most {MAX_TYPED_LINES:,} lines.")
        sender = _SENDER.match(line)
        if sender and not isinstance(classify(plain(sender[1]) + ":"), Heading | Numbered | Entry):
            line = line[sender.end() :]
        lines.append(Line(number, line))
    return lines


def lines_below(lines: Sequence[Line]) -> list[Line | None]:
    """For each line, the next that is not a comment."""
    below: list[Line | None] = [None]
    for line in reversed(lines):
        below.append(line if re.search(r"\w", line.written) else below[-1])
    return below[-2::-1]


def undecorated(text: str) -> str:
    """Without the bullets, quoting and bold of mail and chat, or the quotes and empty cells of a spreadsheet."""
    text = re.sub('[*`"]', "", unicodedata.normalize("NFKC", text))
    return text.lstrip(" \t>•·-–—_=|,;").rstrip(" \t_=|,;")


@lru_cache(maxsize=64)
def bare(text: str) -> str:
    return plain(undecorated(text))


@lru_cache(maxsize=64)
def classify(text: str) -> Heading | Numbered | Entry | None:
    """For `bare` text in which names have become seats. None is a title, a remark or a mistake."""
    if match := _HEADING.fullmatch(text):
        return Heading(None if match[1] is None else _number(match[1]), match[2])
    if match := _NUMBERED.match(text):
        number = _number(match[1] or match[2] or match[3])
        return Numbered(number, text[match.end() :], match["mark"] != " ")
    text = re.sub(rf"^((?:dealer:? )?(?:{SEAT})) ?\([a-z .']+\)(?= ?:|$)", r"\1", text)
    for pattern, (key, value) in _SENTENCES.items():
        if match := re.fullmatch(pattern, text):
            return Entry(key, match.expand(value).strip(), False)
    if (match := _KEY.match(text)) is None:
        return None
    key = next(key for key, found in zip([*KEYS, "seat"], match.groups(), strict=False) if found)
    value, marked = text[match.end() :].strip(" ,;|"), match["joint"].strip() in (":", "=")
    if key == "seat":
        if re.match(rf"(?:(?:{SEAT})[ ,;|]+){{3}}(?:{SEAT})\b", text):
            return None
        # `East: I took it back` is what East says.
        said = is_prose(value) and not cards_named(" ".join(value.split()[:2]))
        return None if said and other_words(" ".join(value.split()[:3])) else Entry(text[0], value, marked)
    return Entry(key, value, marked)


def clauses(text: str) -> list[str]:
    """`Bid: N 4 high, Trump: spades` is two entries."""
    first = classify(text)
    return (
        _NEXT_KEY.split(text) if isinstance(first, Entry) and first.marked and ":" in first.value else [text]
    )


def _number(word: str) -> int:
    return int(word) if word.isdigit() else (_NUMBERS + _ORDINALS).index(word) % len(_NUMBERS) + 1
