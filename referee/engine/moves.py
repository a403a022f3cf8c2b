"""What a seat may do on its turn: bid, declare, discard, play a card, claim or concede."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from math import comb
from operator import attrgetter
from typing import overload

from attrs import field, frozen

from referee.engine.bids import Bid, Declaration
from referee.engine.cards import Card


def _in_deck_order(cards: Iterable[str]) -> tuple[Card, ...]:
    names = cards.split() if isinstance(cards, str) else cards
    return tuple(
        sorted([card if type(card) is Card else Card(card) for card in names], key=attrgetter("bit"))
    )


@frozen(repr=False)
class Discard:
    cards: tuple[Card, ...] = field(converter=_in_deck_order)

    def __str__(self) -> str:
        return " ".join(self.cards)

    def __repr__(self) -> str:
        # The cards are face down, and a repr ends up in logs.
        return f"<Discard of {len(self.cards)} cards>"


@frozen
class Claim:
    """The seat on lead takes the rest of the tricks."""

    def __str__(self) -> str:
        return "claim"


@frozen
class Concede:
    """The bidder gives up the rest of the tricks."""

    def __str__(self) -> str:
        return "concede"


CLAIM, CONCEDE = Claim(), Concede()
Move = Bid | Declaration | Discard | Card | Claim | Concede


@frozen
class Discards(Sequence[Discard]):
    """Every way to discard `size` of `cards`. There can be 18,564, so each is made on demand."""

    cards: tuple[Card, ...] = field(repr=False)
    size: int

    def __len__(self) -> int:
        return comb(len(self.cards), self.size)

    def __iter__(self) -> Iterator[Discard]:
        return map(Discard, combinations(self.cards, self.size))

    def __contains__(self, move: object) -> bool:
        if not isinstance(move, Discard):
            return False
        return len(move.cards) == len(set(move.cards).intersection(self.cards)) == self.size

    @overload
    def __getitem__(self, index: int) -> Discard: ...
    @overload
    def __getitem__(self, index: slice) -> list[Discard]: ...
    def __getitem__(self, index: int | slice) -> Discard | list[Discard]:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        index = range(len(self))[index]
        chosen: list[Card] = []
        later, wanted = len(self.cards), self.size
        for card in self.cards:
            if not wanted:
                break
            later -= 1
            with_this_card = comb(later, wanted - 1)
            if index < with_this_card:
                chosen.append(card)
                wanted -= 1
            else:
                index -= with_this_card
        return Discard(chosen)
