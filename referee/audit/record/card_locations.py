"""Where each card of a recorded hand was, as far as the record proves it.

A card has a path: its place as dealt, after the exchange, and at the first lead. Each mention of the card
rules out some paths, and counting rules out more: a hand with twelve sure cards holds no other.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from referee.engine.cards import Card, Cards, deck
from referee.engine.rules import Rules
from referee.engine.seats import SEATS, Seat
from referee.records.record import Unreadable

DEAD, ASIDE = "dead", "aside"
AS_DEALT, EXCHANGED, IN_PLAY = range(3)
_MOST_SLIPS = 12
"""A longer list of the cards that a record lacks points to none of them."""

Path = tuple[str, str, str]


class Mention(NamedTuple):
    line: int
    words: str
    """Such as `in North's hand`."""


class _Pile(NamedTuple):
    name: str
    paths: int
    least: int
    most: int


class CardLocations:
    def __init__(
        self,
        rules: Rules,
        bidder: Seat | None,
        who: Callable[[Seat], str],
        *,
        jokers_aside: bool,
        named: Cards,
    ) -> None:
        """`named` holds every card that the record names anywhere."""
        self._rules, self._jokers_aside, self._who = rules, jokers_aside, who
        self._deck = deck(rules.jokers)
        self.never_seen = Cards.of(self._deck) - named
        moves: list[tuple[str, str]] = [(place, place) for place in (*SEATS, DEAD)]
        if bidder and rules.takes_kitty:
            moves += [(DEAD, bidder), (bidder, DEAD)]
        self._paths: list[Path] = [(*move, move[1]) for move in moves]
        if jokers_aside:
            self._paths += [(*move, seat) for move in moves if move[1] == DEAD for seat in SEATS]
            self._paths += [(*move, ASIDE) for move in moves if move[1] != DEAD]
        self._at = {
            (stage, place): self._where(lambda path: path[stage] == place)  # noqa: B023 (used at once)
            for stage in range(3)
            for place in (*SEATS, DEAD, ASIDE)
        }
        self._drawn = self._where(lambda path: path[EXCHANGED] == DEAD and path[IN_PLAY] != DEAD)
        anywhere = self._where(lambda path: True)
        self._open = {
            card: anywhere & ~(self._at[IN_PLAY, ASIDE] if card.suit else self._drawn) for card in self._deck
        }
        self._mentions: dict[Card, list[Mention]] = {card: [] for card in self._deck}

    def _where(self, test: Callable[[Path], bool]) -> int:
        return sum(1 << at for at, path in enumerate(self._paths) if test(path))

    def place(self, card: Card, stage: int, place: str, mention: Mention) -> None:
        """Raises `Unreadable` if the card cannot have been there."""
        self._narrow(card, self._at[stage, place], mention)

    def rule_out(self, card: Card, stage: int, place: str, mention: Mention) -> None:
        self._narrow(card, ~self._at[stage, place], mention)

    def place_drawn(self, card: Card, seat: Seat, mention: Mention) -> None:
        self._narrow(card, self._drawn & self._at[IN_PLAY, seat], mention)

    def set_aside_if_held(self, joker: Card) -> None:
        """JOKER-5, for a joker that nobody played."""
        self._open[joker] &= self._at[IN_PLAY, ASIDE] | self._at[IN_PLAY, DEAD]

    def _narrow(self, card: Card, paths: int, mention: Mention) -> None:
        if not self._open[card] & paths:
            if self._mentions[card]:
                raise self.seen_twice(card, self._mentions[card][-1], mention)
            raise Unreadable(
                mention.line,
                f"{card} cannot be {mention.words}: the other cards rule that out.{self._fix()}",
            )
        self._open[card] &= paths
        self._mentions[card].append(mention)

    def seen_twice(self, card: Card, one: Mention, other: Mention) -> Unreadable:
        first, second = sorted((one, other), key=lambda mention: mention.line)
        if first == second:
            return Unreadable(second.line, f"{card} is written twice {second.words}.{self._fix()}")
        return Unreadable(
            second.line,
            f"{card} is in two places: {first.words} (line {first.line}) and {second.words}.{self._fix()}",
        )

    def _fix(self) -> str:
        if not self.never_seen:
            return " Check who led that trick, and the order of its cards."
        if len(self.never_seen) > _MOST_SLIPS:
            return " One card may be a slip: check what is typed against the cards."
        return f" One card may be a slip for one that is never seen: {self.never_seen}."

    def sure(self, stage: int, place: str) -> Cards:
        elsewhere = ~self._at[stage, place]
        return Cards(sum(card.bit for card, paths in self._open.items() if not paths & elsewhere))

    def possible(self, stage: int, place: str) -> Cards:
        there = self._at[stage, place]
        return Cards(sum(card.bit for card, paths in self._open.items() if paths & there))

    def count(self, line: int) -> None:
        """Draws what follows from the size of each hand. Raises `Unreadable` if the sizes cannot be met."""
        before = None
        while before != self._open:
            before = dict(self._open)
            for pile in self._piles():
                self._fill(pile, line)

    def _piles(self) -> Iterator[_Pile]:
        size, kitty = self._rules.hand_size, self._rules.kitty_size
        for stage in range(3):
            yield from (
                _Pile(f"{self._who(seat)}'s hand", self._at[stage, seat], size, size) for seat in SEATS
            )
        yield _Pile("the kitty", self._at[AS_DEALT, DEAD], kitty, kitty)
        yield _Pile("the discards", self._at[EXCHANGED, DEAD], kitty, kitty)
        for seat in SEATS if self._jokers_aside else ():
            aside = self._at[EXCHANGED, seat] & self._at[IN_PLAY, ASIDE]
            least = sum(not paths & ~aside for paths in self._open.values())
            most = sum(bool(paths & aside) for paths in self._open.values())
            drawn = self._drawn & self._at[IN_PLAY, seat]
            yield _Pile(f"{self._who(seat)}'s draw for jokers", drawn, least, most)

    def _fill(self, pile: _Pile, line: int) -> None:
        possible = [card for card, paths in self._open.items() if paths & pile.paths]
        doubtful = [card for card in possible if self._open[card] & ~pile.paths]
        sure = len(possible) - len(doubtful)
        if sure > pile.most:
            raise self._too_many(pile, [card for card in possible if card not in doubtful], line)
        if len(possible) < pile.least:
            cause = f"Too few cards are left over to make up {pile.name}: check the deal against the tricks."
            raise Unreadable(line, cause + self._fix())
        if sure == pile.most or len(possible) == pile.least:
            for card in doubtful:
                self._open[card] &= ~pile.paths if sure == pile.most else pile.paths

    def _too_many(self, pile: _Pile, cards: list[Card], line: int) -> Unreadable:
        cause = f"The record puts {len(cards)} cards in {pile.name}, which can hold {pile.most}"
        # The card to blame is one that came in last, and that no earlier line bears out.
        firsts = [(min(self._mentions[card]), card) for card in cards if self._mentions[card]]
        if not firsts:
            return Unreadable(line, f"{cause}.{self._fix()}")
        mention, card = max(firsts)
        return Unreadable(mention.line, f"{cause}; one of them is {card}, {mention.words}.{self._fix()}")
