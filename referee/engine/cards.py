"""Cards, and sets of cards of which some may be face down."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from enum import StrEnum
from functools import cache, partial
from typing import Final

from referee.engine.refusals import Malformed, quoted


class Suit(StrEnum):
    SPADES = "spades"
    HEARTS = "hearts"
    DIAMONDS = "diamonds"
    CLUBS = "clubs"


RANKS = "AKQJT98765432"
_RANK_WORDS = {"A": "ace", "K": "king", "Q": "queen", "J": "jack", "T": "10"}


class Card(str):
    """One of the 54 cards, and also its two-letter name: `Card("AS") == "AS"`."""

    __slots__ = ("bit", "rank", "suit")

    bit: int
    rank: str | None
    """One of `AKQJT98765432`; None for a joker."""
    suit: Suit | None
    """The printed suit; None for a joker."""

    def __new__(cls, name: str) -> Card:
        try:
            return CARD_NAMED[name]
        except (KeyError, TypeError):
            raise Malformed(
                f"{quoted(name)} is not a card. Write rank then suit (AS, TD, 2C), or BJ or LJ for a joker."
            ) from None

    @property
    def words(self) -> str:
        if self.rank is None:
            return "big joker" if self == "BJ" else "little joker"
        return f"{_RANK_WORDS.get(self.rank, self.rank)} of {self.suit}"

    def __reduce__(self) -> tuple[type[Card], tuple[str]]:
        return Card, (str(self),)


def _mint(place: int, name: str, suit: Suit | None) -> Card:
    card = str.__new__(Card, name)
    card.bit, card.suit, card.rank = 1 << place, suit, name[0] if suit else None
    return card


_FACES = [("BJ", None), ("LJ", None), *((rank + suit[0].upper(), suit) for suit in Suit for rank in RANKS)]
ALL_CARDS = tuple(_mint(place, name, suit) for place, (name, suit) in enumerate(_FACES))
CARD_NAMED: dict[str, Card] = {str(card): card for card in ALL_CARDS}
BIG_JOKER, LITTLE_JOKER = ALL_CARDS[:2]

EVERY_CARD = (1 << len(ALL_CARDS)) - 1
JOKERS = BIG_JOKER.bit | LITTLE_JOKER.bit
SUITED = EVERY_CARD & ~JOKERS
SUIT_MASK = {suit: sum(card.bit for card in ALL_CARDS if card.suit is suit) for suit in Suit}


def deck(jokers: int) -> tuple[Card, ...]:
    """TABLE-2. The cards in play, in the order that every shuffle starts from."""
    return ALL_CARDS[:jokers] + ALL_CARDS[2:]


def _subsets(cards: tuple[Card, ...]) -> list[tuple[Card, ...]]:
    subsets: list[tuple[Card, ...]] = [()]
    for card in cards:
        subsets += [(*subset, card) for subset in subsets]
    return subsets


_A, _B, _C, _D, _E = (_subsets(ALL_CARDS[start : start + 11]) for start in range(0, 54, 11))


def cards_in(mask: int) -> tuple[Card, ...]:
    """The cards of a bit mask in deck order, by table: this runs for every list of legal cards."""
    return (
        _A[mask & 2047]
        + _B[mask >> 11 & 2047]
        + _C[mask >> 22 & 2047]
        + _D[mask >> 33 & 2047]
        + _E[mask >> 44]
    )


class Cards:
    """An immutable set of known cards, plus a count of unknown ones.

    Iterating, `in` and `len` speak of the known cards; `count` includes the unknown.
    """

    __slots__ = ("mask", "unknown")

    def __init__(self, mask: int = 0, unknown: int = 0) -> None:
        self.mask: Final = mask
        self.unknown: Final = unknown

    @classmethod
    def of(cls, cards: Iterable[str], unknown: int = 0) -> Cards:
        mask = 0
        for card in cards.split() if isinstance(cards, str) else cards:
            mask |= (card if type(card) is Card else Card(card)).bit
        return cls(mask, unknown)

    @property
    def count(self) -> int:
        return self.mask.bit_count() + self.unknown

    def face_down(self) -> Cards:
        return _face_down(self.count)

    def may_hold(self, card: Card) -> bool:
        return bool(self.mask & card.bit or self.unknown)

    def without(self, card: Card) -> Cards:
        if self.mask & card.bit:
            return Cards(self.mask ^ card.bit, self.unknown)
        return Cards(self.mask, max(self.unknown - 1, 0))

    def __add__(self, other: Cards) -> Cards:
        return Cards(self.mask | other.mask, self.unknown + other.unknown)

    def __sub__(self, other: Cards) -> Cards:
        """Whatever leaves and was not known to be here was among the unknown."""
        unseen = other.unknown + (other.mask & ~self.mask).bit_count()
        return Cards(self.mask & ~other.mask, max(self.unknown - unseen, 0))

    def __iter__(self) -> Iterator[Card]:
        return iter(cards_in(self.mask))

    def __len__(self) -> int:
        return self.mask.bit_count()

    def __contains__(self, card: object) -> bool:
        known = CARD_NAMED.get(card) if isinstance(card, str) else None
        return known is not None and bool(self.mask & known.bit)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Cards) and self.mask == other.mask and self.unknown == other.unknown

    def __hash__(self) -> int:
        return hash((self.mask, self.unknown))

    def __reduce__(self) -> tuple[type[Cards], tuple[int, int]]:
        return Cards, (self.mask, self.unknown)

    def __str__(self) -> str:
        return " ".join([*self, *"?" * self.unknown])

    def __repr__(self) -> str:
        unknown = f", unknown={self.unknown}" if self.unknown else ""
        return f"Cards.of({' '.join(self)!r}{unknown})"


NO_CARDS = Cards()
_face_down = cache(partial(Cards, 0))
