"""Text as tokens, and a cursor that takes phrases from them. What a token means is for the grammar to say."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar

from referee.engine.notation import plain

T = TypeVar("T")

SEPARATORS = frozenset(",;|")
_TOKEN = re.compile(r"(\s*)(['’]s\b|[^\W\d_]+(?:['’](?!s\b)[^\W\d_]+)*|[0-9]{1,9}|\.{2,}|->|\S)", re.I)
_RUN_OF_CARDS = re.compile(r"\b(?:(?:10|[akqjt2-9])[shdc]|[bl]j){2,}\b", re.I)
_DECORATION = frozenset(("", *"*`\"'“”‘#"))


class Token(NamedTuple):
    """A run of letters, a run of digits, or a mark. So `10H` and `N4` are two tokens each."""

    text: str
    """In lower case, with typographic forms made plain."""
    written: str
    column: int
    gap: str
    """The space before it."""

    @property
    def is_set_apart(self) -> bool:
        return len(self.gap) > 1 or self.gap == "\t"


@lru_cache(maxsize=512)
def tokenize(text: str) -> tuple[Token, ...]:
    tokens, gap = [], ""
    for match in _TOKEN.finditer(_RUN_OF_CARDS.sub(_spaced_out, text).rstrip()):
        gap += match[1]
        if (folded := _folded(match[2])) not in _DECORATION:
            tokens.append(Token(folded, match[2], match.start(2), gap))
            gap = ""
    return tuple(tokens)


@lru_cache(maxsize=4096)
def _folded(written: str) -> str:
    return plain(written).replace("’", "'")


def _spaced_out(run: re.Match[str]) -> str:
    """`AS2SKS` is three cards, but `asks` is a word."""
    if run[0].isalpha() and not run[0].isupper():
        return run[0]
    cards = run[0].replace("10", "T")
    return " ".join(cards[at : at + 2] for at in range(0, len(cards), 2))


@lru_cache(maxsize=512)
def texts(phrase: str) -> tuple[str, ...]:
    return tuple(token.text for token in tokenize(phrase))


class Phrases(Generic[T]):
    """Phrases of one token or more, each with its meaning."""

    def __init__(self, meanings: Iterable[tuple[str, T]]) -> None:
        self.meanings = {texts(phrase): meaning for phrase, meaning in meanings}
        self.longest: dict[str, int] = {}
        for phrase in filter(None, self.meanings):
            self.longest[phrase[0]] = max(len(phrase), self.longest.get(phrase[0], 0))

    @classmethod
    def of(cls, spellings: Mapping[T, str]) -> Phrases[T]:
        """From each meaning's spellings, with commas between."""
        return cls((each, meaning) for meaning, listed in spellings.items() for each in listed.split(","))


class Words:
    """A cursor. It is true while tokens are left, and a method that finds nothing does not move it."""

    def __init__(self, source: str | tuple[Token, ...]) -> None:
        self.tokens = tokenize(source) if isinstance(source, str) else source
        self.at = 0

    def __bool__(self) -> bool:
        return self.at < len(self.tokens)

    def __str__(self) -> str:
        """What is left, as written."""
        return " ".join("".join(token.gap + token.written for token in self.left).split())

    @property
    def left(self) -> tuple[Token, ...]:
        return self.tokens[self.at :]

    @property
    def texts(self) -> list[str]:
        return [token.text for token in self.left]

    def copy(self) -> Words:
        return Words(self.left)

    def peek(self, ahead: int = 0) -> str:
        at = self.at + ahead
        return self.tokens[at].text if 0 <= at < len(self.tokens) else ""

    def touches(self, ahead: int = 0) -> bool:
        """Whether that token follows the one before it with no space."""
        at = self.at + ahead
        return 0 < at < len(self.tokens) and not self.tokens[at].gap

    def next(self) -> str:
        self.at += 1
        return self.peek(-1)

    def accept(self, wanted: Collection[str]) -> bool:
        found = bool(self) and self.tokens[self.at].text in wanted
        self.at += found
        return found

    def skip(self, unwanted: Collection[str]) -> Words:
        while self.accept(unwanted):
            pass
        return self

    def take(self, phrases: Phrases[T]) -> T | None:
        """The meaning of the longest phrase that stands next."""
        for size in range(min(phrases.longest.get(self.peek(), 0), len(self.tokens) - self.at), 0, -1):
            phrase = tuple([token.text for token in self.tokens[self.at : self.at + size]])
            if phrase in phrases.meanings:
                self.at += size
                return phrases.meanings[phrase]
        return None

    def number(self) -> int | None:
        return int(self.next()) if self.peek().isascii() and self.peek().isdigit() else None

    def word(self) -> str:
        """As written, up to the next space or separator."""
        start = self.at
        self.at += 1
        while self.touches() and self.peek() not in (*SEPARATORS, ":", "=", ")"):
            self.at += 1
        return str(Words(self.tokens[start : self.at]))

    def until(self, ends: Collection[str]) -> Words:
        start = self.at
        while self and self.peek() not in ends:
            self.at += 1
        return Words(self.tokens[start : self.at])

    def skip_brackets(self) -> None:
        if self.peek() == "(" and ")" in self.texts:
            self.until(")")
            self.next()

    def split(self, separators: Collection[str]) -> list[Words]:
        parts = []
        while self.skip(separators):
            parts.append(self.until(separators))
        return parts
