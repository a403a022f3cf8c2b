"""What best play gives in a hand whose cards are all known. Every count is of the bidders' books for the whole hand."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from attrs import field, frozen

from referee.engine.cards import Card
from referee.engine.seats import Seat

OPEN_HANDS = "Best play means play with all four hands open, which no player has."


class JudgedClaim(NamedTuple):
    """A claim of all the tricks that were left."""

    seat: Seat
    good: bool | None
    """None where the known cards do not settle it."""


class Books(NamedTuple):
    """The two are equal unless the solver's budget ran out."""

    least: int
    most: int

    def __str__(self) -> str:
        return str(self.least) if self.least == self.most else f"{self.least} to {self.most}"


@frozen
class CardAnalysis:
    """A card of the play, beside those that the seat could have played."""

    trick: int
    seat: Seat
    card: Card
    legal: Mapping[Card, Books] = field(hash=False)
    """Best play after each legal card. It lacks `card` where that is a renege."""
    before: Books
    after: Books
    cost: int = 0
    """The books that `card` surely cost the seat's own team. A renege that gained some has a negative cost."""
    better: Card | None = None
    """The best legal card, where `card` cost a book or is a renege."""

    @property
    def reneged(self) -> bool:
        return self.card not in self.legal

    def to_json(self) -> dict[str, Any]:
        return {
            "trick": self.trick,
            "seat": str(self.seat),
            "card": str(self.card),
            "better": self.better and str(self.better),
            "cost": self.cost,
            "before": self.before._asdict(),
            "after": self.after._asdict(),
        }


@frozen
class BestPlay:
    books: Books
    """From the opening lead."""
    makeable: bool | None
    """None where `books` lie on both sides of the bid."""
    choices: tuple[CardAnalysis, ...]
    """One for each `CardPlayed` of the hand, in order."""

    @property
    def mistakes(self) -> list[CardAnalysis]:
        return [choice for choice in self.choices if choice.cost > 0 and not choice.reneged]

    @property
    def reneges(self) -> list[CardAnalysis]:
        return [choice for choice in self.choices if choice.reneged]

    def to_json(self) -> dict[str, Any]:
        return {
            "books": self.books._asdict(),
            "makeable": self.makeable,
            "mistakes": [choice.to_json() for choice in self.mistakes],
            "reneges": [choice.to_json() for choice in self.reneges],
        }
