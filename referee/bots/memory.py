"""What a seat can work out during play: which cards are still out, and who is void."""

from collections.abc import Iterable
from functools import cache

from referee.bots.strength import SUITS
from referee.bots.unseen import known_dead, plays_of
from referee.bots.weights import WEIGHTS, WeightTable
from referee.engine.cards import ALL_CARDS, Card, Cards, Suit, deck
from referee.engine.contract import Ranking
from referee.engine.seats import SEATS, Seat
from referee.engine.tricks import led_suit
from referee.engine.view import View

_DECKS = [Cards.of(deck(jokers)).mask for jokers in range(3)]


@cache
def _better_cards(ranking: Ranking) -> dict[Card, int]:
    """For each card, the mask of those above it in its suit."""
    suit_of, strength = ranking.suit_of, ranking.strength
    return {
        card: sum(o.bit for o in ALL_CARDS if suit_of[o] is suit_of[card] and strength[o] > strength[card])
        for card in ALL_CARDS
    }


class Memory:
    """Worked out afresh from each view, so the bot can take over a seat at any point."""

    def __init__(self, view: View, seat: Seat, weights: WeightTable = WEIGHTS) -> None:
        assert view.contract is not None
        self.weights = weights
        self.view, self.seat, self.bidder = view, seat, view.contract.bidder
        self.ranking = ranking = view.contract.ranking
        self.trump = ranking.trump
        self.opponents = seat.left, seat.partner.left
        self.defends = self.bidder in self.opponents
        self._better = _better_cards(ranking)

        self.suits: dict[Suit | None, list[Card]] = {}
        """The seat's own cards, best first."""
        seen = 0
        for card in ranking.sort(view.hand):
            self.suits.setdefault(ranking.suit_of[card], []).append(card)
            seen |= card.bit
        # Any dead card may have replaced another seat's joker.
        dead = () if any(aside.seat is not seat for aside in view.set_aside) else known_dead(view)
        for card in (*dead, *(aside.joker for aside in view.set_aside)):
            seen |= card.bit

        self.voids: set[tuple[Seat, Suit]] = set()
        self.opened: dict[Suit | None, Seat] = {}
        """Who first led each suit."""
        self.partner_threw: set[Suit | None] = set()
        for plays in plays_of(view):
            led, is_set = led_suit(ranking, plays), False
            if plays:
                self.opened.setdefault(ranking.suit_of[plays[0].card], plays[0].seat)
            for play in plays:
                seen |= play.card.bit
                # A joker played before any suit was led shows nothing.
                if ranking.suit_of[play.card] is led:
                    is_set = True
                elif is_set and led is not None:
                    self.voids.add((play.seat, led))
                    if play.seat is seat.partner:
                        self.partner_threw.add(ranking.suit_of[play.card])
        self._unseen = _DECKS[view.rules.jokers] & ~seen
        self.out = {suit: (self._unseen & ranking.members[suit]).bit_count() for suit in SUITS}
        """How many of each suit the seat has not seen. Some may be among the dead cards."""
        self._shares: dict[Suit, dict[Seat, float]] = {}

    def better_out(self, card: Card) -> int:
        return (self._unseen & self._better[card]).bit_count()

    @property
    def books_short(self) -> int:
        """How many more the seat's team needs to make the contract, or to set it."""
        assert self.view.contract is not None
        goal = self.view.contract.books_needed
        if self.defends:
            goal = self.view.rules.books_in_hand + 1 - goal
        return goal - self.view.books[self.seat.team]

    def is_out(self, seat: Seat, suit: Suit) -> bool:
        """Whether the seat is known to be void."""
        return not self.out[suit] or (seat, suit) in self.voids

    def they_are_out(self, suit: Suit) -> bool:
        return self.is_out(self.opponents[0], suit) and self.is_out(self.opponents[1], suit)

    def winners(self, suit: Suit, against: Iterable[Seat]) -> int:
        """How many of the seat's cards in the suit, led from the top, these seats cannot beat in it."""
        held = self.suits[suit]
        tops = next((place for place, card in enumerate(held) if self.better_out(card)), len(held))
        return (
            len(held) if tops >= self.out[suit] or all(self.is_out(seat, suit) for seat in against) else tops
        )

    def share(self, seat: Seat, suit: Suit) -> float:
        """The chance that the seat holds any one unseen card of the suit."""
        if suit not in self._shares:
            counts = self.view.card_counts
            room = {s: 0.0 if (s, suit) in self.voids else counts[s] for s in SEATS if s is not self.seat}
            dead: float = self._unseen.bit_count() - sum(counts[other] for other in room)
            if suit is self.trump and self.bidder in room:
                # The bidder chose the trumps, and discards none.
                room[self.bidder] *= 2.5
                dead *= not self.view.rules.takes_kitty
            elif self.trump and self.bidder in room:
                room[self.bidder] *= 0.6
            total = sum(room.values()) + max(dead, 0) or 1
            self._shares[suit] = {other: places / total for other, places in room.items()}
        return self._shares[suit][seat]

    def lacks(self, seat: Seat, suit: Suit) -> float:
        """The chance that the seat is void."""
        return (1 - self.share(seat, suit)) ** self.out[suit]

    def cuts(self, seat: Seat, led: Suit) -> float:
        """The chance that the seat can trump this suit."""
        if self.trump is None or led is self.trump:
            return 0.0
        return self.lacks(seat, led) * (1 - self.lacks(seat, self.trump))

    def stands(self, card: Card, led: Suit, against: Iterable[Seat]) -> float:
        """The chance that none of these seats can beat a card that is winning the trick."""
        suit = self.ranking.suit_of[card]
        if suit is None:
            return 0.0
        chance = 1.0
        for seat in against:
            higher = 1 - (1 - self.share(seat, suit)) ** self.better_out(card)
            beaten = higher + self.cuts(seat, led) if suit is led else higher * self.lacks(seat, led)
            chance *= max(1 - beaten, 0.0)
        return chance
