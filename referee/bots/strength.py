"""How many books a hand is worth to the bidder.

A suit is read as a *shape*: bit 0 is set if the hand holds the suit's best card, bit 1 for the next, and so
on. So one valuation serves every direction, with or without jokers.
"""

from collections.abc import Iterable
from functools import cache

from attrs import frozen

from referee.engine.cards import BIG_JOKER, Card, Suit
from referee.engine.contract import Ranking
from referee.engine.rules import Rules

SUITS = tuple(Suit)


@frozen(eq=False)
class Weights:
    """Worth for each thing in a suit."""

    card: float
    long_card: float
    """More, or less, for each card past the fourth."""
    honours: tuple[float, float, float, float]
    """A guarded card with none, one, two or three better cards out against it."""
    rounds: int = 15
    """How many rounds of the suit are likely to go by before someone cuts it."""


# Rounded from those whose declarations and discards took the most books when the bot played itself.
TRUMPS = Weights(1.6, -0.65, (0.39, 0.36, 0.2, 0.02))
SIDE_SUIT = Weights(0.0, 0.2, (0.59, 0.17, 0.07, 0.0), rounds=4)
NO_TRUMP_SUIT = Weights(0.0, 0.25, (0.78, 0.56, 0.1, 0.0))


def shapes(rules: Rules, ranking: Ranking, cards: Iterable[Card]) -> dict[Suit, int]:
    found = dict.fromkeys(SUITS, 0)
    trump, strength = ranking.trump, ranking.strength
    for card in cards:
        if card.suit is not None:
            found[card.suit] |= 1 << 13 - strength[card] + (rules.jokers if card.suit is trump else 0)
        elif trump is not None:
            found[trump] |= 1 if card is BIG_JOKER else 2
    return found


def weights_for(ranking: Ranking, suit: Suit) -> Weights:
    return NO_TRUMP_SUIT if ranking.trump is None else TRUMPS if suit is ranking.trump else SIDE_SUIT


@cache  # At most 2**15 shapes of trumps, and 2**13 of the others.
def suit_worth(weights: Weights, shape: int) -> float:
    length = shape.bit_count()
    worth = weights.card * length + weights.long_card * max(length - 4, 0)
    places = (place for place in range(shape.bit_length()) if shape >> place & 1)
    for held, place in enumerate(places):
        better_out = place - held
        # It needs a small card to give up to each better one.
        if better_out < len(weights.honours) and place < min(length, weights.rounds):
            worth += weights.honours[better_out]
    return worth


def worth(rules: Rules, ranking: Ranking, cards: Iterable[Card]) -> float:
    held = shapes(rules, ranking, cards)
    return sum(suit_worth(weights_for(ranking, suit), shape) for suit, shape in held.items())


def expected_books(rules: Rules, ranking: Ranking, cards: Iterable[Card], *, kitty_to_come: bool) -> float:
    """The team's books with an average partner, counting what the kitty may bring and its own book."""
    own = worth(rules, ranking, cards)
    # Lines through the tricks that the bot took against itself.
    if ranking.trump is None:
        tricks = 6.5 + 0.7 * own if kitty_to_come else 4.15 + own
    elif kitty_to_come:
        tricks = 4.55 + 0.54 * own if rules.discards_first else 3.55 + 0.63 * own
    else:
        tricks = 1.3 + 0.72 * own
    if not rules.kitty:
        tricks += 0.6 if ranking.trump else 0.2
    if rules.kitty and rules.kitty_book != "nobody":
        tricks += 1 if rules.kitty_book == "bidder" else 0.65
    return tricks
