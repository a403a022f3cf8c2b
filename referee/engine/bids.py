"""Bids and declarations as values. Which of them a rule set allows is in `auction` and `declaring`."""

from __future__ import annotations

from enum import StrEnum
from typing import NoReturn

from attrs import field, frozen
from attrs.converters import optional

from referee.engine.cards import Suit
from referee.engine.refusals import Malformed, quoted


class _Word(StrEnum):
    @classmethod
    def _missing_(cls, value: object) -> NoReturn:
        raise Malformed(f"{quoted(value)} is not one of: {', '.join(cls)}.")


class Direction(_Word):
    UPTOWN = "uptown"
    DOWNTOWN = "downtown"


class Trump(_Word):
    SPADES = "spades"
    HEARTS = "hearts"
    DIAMONDS = "diamonds"
    CLUBS = "clubs"
    NO_TRUMP = "no trump"

    @property
    def suit(self) -> Suit | None:
        return Suit.__members__.get(self.name)


class Aces(_Word):
    HIGH = "high"
    LOW = "low"


def _level(level: int) -> int:
    # 4.0 and True would pass every comparison, and then be written to the log as they are.
    if type(level) is not int:
        raise Malformed(f"A bid's level is a whole number, not {quoted(level)}.")
    return level


@frozen(cache_hash=True)
class Bid:
    """A level, with whatever else the bid names. Level 0, alone, is a pass."""

    level: int = field(converter=_level)
    direction: Direction | None = field(default=None, converter=optional(Direction))
    trump: Trump | None = field(default=None, converter=optional(Trump))

    @property
    def is_pass(self) -> bool:
        return not (self.level or self.direction or self.trump)

    def __str__(self) -> str:
        if self.is_pass:
            return "pass"
        return " ".join(filter(None, (str(self.level), self.direction, self.trump)))


PASS = Bid(0)


@frozen(cache_hash=True)
class Declaration:
    """The bidder's direction and trump. `aces` is given only where the bidder chooses it."""

    direction: Direction = field(converter=Direction)
    trump: Trump = field(converter=Trump)
    aces: Aces | None = field(default=None, converter=optional(Aces))

    def __str__(self) -> str:
        return f"{self.direction} {self.trump}" + (f" aces {self.aces}" if self.aces else "")
