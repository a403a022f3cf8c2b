"""A contract, and the order of the cards under it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache

from attrs import field, frozen

from referee.engine.bids import Aces, Declaration, Direction, Trump
from referee.engine.cards import ALL_CARDS, BIG_JOKER, JOKERS, RANKS, SUIT_MASK, Card, Suit
from referee.engine.rules import Rules
from referee.engine.seats import Seat

# Best first.
UPTOWN = RANKS  # RANK-1
DOWNTOWN_ACE_HIGH = "A23456789TJQK"  # RANK-2
DOWNTOWN_ACE_LOW = "23456789TJQKA"  # RANK-3


class Ranking:
    """Which suit each card belongs to, and how strong it is there. Get one from `ranking`."""

    def __init__(self, trump: Trump, order: str) -> None:
        self._key = (trump, order)
        self.trump = trump.suit
        # JOKER-1, JOKER-2: the jokers are trumps, or in no trump belong to no suit.
        self.suit_of = {card: card.suit or self.trump for card in ALL_CARDS}
        self.members = {
            suit: mask | (JOKERS if suit is self.trump else 0) for suit, mask in SUIT_MASK.items()
        }
        self.strength = {
            card: 13 - order.index(card.rank) if card.rank else 15 if card is BIG_JOKER else 14
            for card in ALL_CARDS
        }
        self.power = {led: {card: self._power(card, led) for card in ALL_CARDS} for led in Suit}
        """By led suit, a number for each card. The highest in a trick wins it."""
        suits = [self.trump, *Suit]
        self._place = {card: (suits.index(self.suit_of[card]), -self.strength[card]) for card in ALL_CARDS}

    def _power(self, card: Card, led: Suit) -> int:
        """PLAY-4. The best trump wins, else the best card of the led suit."""
        suit = self.suit_of[card]
        if suit is not None and suit is self.trump:
            return 100 + self.strength[card]
        return self.strength[card] if suit is led else 0

    def sort(self, cards: Iterable[Card]) -> tuple[Card, ...]:
        """As a player holds them: trumps first, then by suit, best first."""
        return tuple(sorted(cards, key=self._place.__getitem__))

    def __reduce__(self) -> tuple[Callable[[Trump, str], Ranking], tuple[Trump, str]]:
        return ranking, self._key


@cache
def ranking(trump: Trump, order: str) -> Ranking:
    return Ranking(trump, order)


def aces_under(rules: Rules, direction: Direction) -> Aces | None:
    """RANK-1 to RANK-3. Where aces rank, or None if the bidder chooses (CONTRACT-3)."""
    if direction is Direction.UPTOWN:
        return Aces.HIGH
    return None if rules.downtown_ace == "bidder-chooses" else Aces(rules.downtown_ace)


def ranking_under(rules: Rules, declaration: Declaration) -> Ranking:
    if declaration.direction == "uptown":
        return ranking(declaration.trump, UPTOWN)
    aces = declaration.aces or aces_under(rules, declaration.direction)
    return ranking(declaration.trump, DOWNTOWN_ACE_LOW if aces is Aces.LOW else DOWNTOWN_ACE_HIGH)


def books_needed(level: int) -> int:
    """BID-3."""
    return 6 + level


@frozen
class Contract:
    bidder: Seat
    level: int
    declaration: Declaration
    ranking: Ranking = field(eq=False, repr=False)

    @classmethod
    def under(cls, rules: Rules, bidder: Seat, level: int, declaration: Declaration) -> Contract:
        return cls(bidder, level, declaration, ranking_under(rules, declaration))

    @property
    def no_trump(self) -> bool:
        return self.ranking.trump is None

    @property
    def books_needed(self) -> int:
        return books_needed(self.level)

    def __str__(self) -> str:
        return f"{self.level} {self.declaration}"
