"""Laying a recorded hand out: who led each trick, who played which card, and who won."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from referee.audit.record.auction import Auction
from referee.audit.record.card_locations import (
    AS_DEALT,
    ASIDE,
    DEAD,
    EXCHANGED,
    IN_PLAY,
    CardLocations,
    Mention,
)
from referee.engine.cards import SUIT_MASK, Card, Cards, deck
from referee.engine.contract import Ranking
from referee.engine.events import CardPlayed
from referee.engine.kitty import are_jokers_set_aside
from referee.engine.rules import Rules
from referee.engine.seats import SEATS, Seat
from referee.engine.tricks import first_leader, led_suit, trick_winner
from referee.records.record import UNKNOWN, HandRecord, Noted, NotedTrick, Unreadable


class LaidTrick(NamedTuple):
    plays: tuple[CardPlayed, ...]
    """Empty where nothing tells who led."""
    line: int
    due: frozenset[Seat]
    """Who may have had the lead: one seat, unless a card or the dealer is unknown."""
    winners: frozenset[Seat]
    """Who may have won. Empty for an unfinished trick."""

    @property
    def leader(self) -> Seat | None:
        return self.plays[0].seat if self.plays else None


class HandLayout:
    """Raises `Unreadable` for a record that cannot be true."""

    def __init__(self, rules: Rules, hand: HandRecord, auction: Auction) -> None:
        self.rules, self.hand, self.auction, self.who = rules, hand, auction, hand.who
        self.jokers_aside = are_jokers_set_aside(rules, auction.contract)
        self.tricks: list[LaidTrick] = []
        self.deduced: list[tuple[int, CardPlayed]] = []
        """Each `?` that can be only one card, with its trick."""
        self._noted = list(hand.tricks)
        self._placed: set[CardPlayed] = set()
        self._check_fit()
        self.in_play = Cards.of(card for card, _ in self._in_play())
        lists = [*self._as_dealt(), *self._in_play(), *self._discarded(), *self._swapped()]
        bidder = auction.won.seat if auction.won else None
        named = Cards.of(card for card, _ in lists)
        self.locations = CardLocations(rules, bidder, hand.who, jokers_aside=self.jokers_aside, named=named)
        self._check_cards(lists)
        self._place_lists()
        while self._lay_tricks():
            pass

    def _as_dealt(self) -> Iterator[tuple[Card, Mention]]:
        for seat, cards in self.hand.dealt.items():
            yield from _mentions(cards, f"in {self.who(seat)}'s hand")
        yield from _mentions(self.hand.kitty, "in the kitty")

    def _discarded(self) -> Iterator[tuple[Card, Mention]]:
        return _mentions(self.hand.discards, "among the discards")

    def _swapped(self) -> Iterator[tuple[Card, Mention]]:
        for seat, joker, drawn, line in self.hand.swaps:
            yield from _mentions(Noted([joker], line), f"set aside by {self.who(seat)}")
            yield from _mentions(Noted([drawn], line), f"drawn by {self.who(seat)}")

    def _in_play(self) -> Iterator[tuple[Card, Mention]]:
        for number, trick in enumerate(self.hand.tricks, 1):
            yield from _mentions(Noted(list(trick.cards), trick.line), f"in trick {number}")
        for seat, cards in self.hand.left.items():
            yield from _mentions(cards, f"left in {self.who(seat)}'s hand")

    def _check_fit(self) -> None:
        """What these rules have no room for is most often a wrong `Rules` line."""
        rules, hand = self.rules, self.hand
        fix = f'Check the rules, which are "{rules}".'
        if len(hand.tricks) > rules.hand_size:
            raise Unreadable(hand.tricks[rules.hand_size].line, f"A hand has {rules.hand_size} tricks. {fix}")
        if hand.discards and hand.discards.value and not rules.takes_kitty:
            raise Unreadable(hand.discards.line, f"Nobody takes up the kitty, so nobody discards. {fix}")
        if hand.swaps and not self.jokers_aside:
            raise Unreadable(hand.swaps[0].line, f"No joker is set aside in this contract. {fix}")
        lists = [(f"{self.who(seat)} has", cards, rules.hand_size) for seat, cards in hand.dealt.items()]
        lists += [
            (name, cards, rules.kitty_size)
            for name, cards in (("The kitty has", hand.kitty), ("The bidder discards", hand.discards))
            if cards
        ]
        for name, cards, most in lists:
            if len(set(cards.value)) > most:
                raise Unreadable(cards.line, f"{name} {len(cards.value)} cards, not {most}. {fix}")

    def _check_cards(self, named: Sequence[tuple[Card, Mention]]) -> None:
        whole = Cards.of(deck(self.rules.jokers))
        for card, mention in named:
            if card not in whole:
                cause = f'The {card.words} is not in the deck. Check the rules, which are "{self.rules}".'
                raise Unreadable(mention.line, cause)
        for cards in (self._as_dealt(), self._discarded(), self._swapped(), self._in_play()):
            seen: dict[Card, Mention] = {}
            for card, mention in cards:
                if card in seen:
                    raise self.locations.seen_twice(card, seen[card], mention)
                seen[card] = mention

    def _place_lists(self) -> None:
        hand, locations = self.hand, self.locations
        places: list[tuple[Noted[list[Card]] | None, int, str, str]] = [
            *((cards, AS_DEALT, seat, f"in {self.who(seat)}'s hand") for seat, cards in hand.dealt.items()),
            (hand.kitty, AS_DEALT, DEAD, "in the kitty"),
            (hand.discards, EXCHANGED, DEAD, "among the discards"),
            *(
                (cards, IN_PLAY, seat, f"left in {self.who(seat)}'s hand")
                for seat, cards in hand.left.items()
            ),
        ]
        for cards, stage, place, words in places:
            for card, mention in _mentions(cards, words):
                locations.place(card, stage, place, mention)
        self._place_voids()
        for seat, joker, drawn, line in hand.swaps:
            locations.place(joker, EXCHANGED, seat, Mention(line, f"set aside by {self.who(seat)}"))
            locations.place(joker, IN_PLAY, ASIDE, Mention(line, f"set aside by {self.who(seat)}"))
            if drawn is not UNKNOWN:
                locations.place_drawn(drawn, seat, Mention(line, f"drawn by {self.who(seat)}"))
        for joker in deck(self.rules.jokers)[: self.rules.jokers] if self.jokers_aside else ():
            if joker not in self.in_play:
                locations.set_aside_if_held(joker)

    def _place_voids(self) -> None:
        """A void where play stopped says nothing of a `?` that was played before."""
        for seat, suit, as_dealt, line in self.hand.voids:
            mention = Mention(line, f"not with {self.who(seat)}, who is void in {suit}")
            if as_dealt or UNKNOWN not in self.hand.cards:
                for card in Cards(SUIT_MASK[suit] & ~(0 if as_dealt else self.in_play.mask)):
                    self.locations.rule_out(card, AS_DEALT if as_dealt else IN_PLAY, seat, mention)

    def unseen(self, seat: Seat) -> Cards:
        """The cards that the seat may have held in play, beside those that it is seen to play or keep."""
        return Cards(self.locations.possible(IN_PLAY, seat).mask & ~self.in_play.mask)

    def first_leaders(self) -> frozenset[Seat]:
        """Who has the first lead, under each dealer that is possible."""
        auction = self.auction
        if auction.contract is None:
            return frozenset()
        dealers = [auction.dealer] if auction.dealer else SEATS
        return frozenset(first_leader(self.rules, auction.contract.bidder, dealer) for dealer in dealers)

    def _lay_tricks(self) -> bool:
        """One pass. True if it learned something, which may tell more in the next."""
        known = len(self._placed)
        due = self.first_leaders()
        self.tricks = []
        for number, noted in enumerate(self._noted, 1):
            leader = noted.leader or self._leader(noted, due)
            if leader is None and number == 1 and set(noted.cards) != {UNKNOWN} and not noted.seats:
                raise Unreadable(
                    noted.line, 'Nothing tells who leads. Add "Dealer", or name the leader: "1. E: ...".'
                )
            plays = _plays(noted, leader) if leader else ()
            for play in plays or map(CardPlayed, noted.seats, noted.cards):
                if play.card is not UNKNOWN and play not in self._placed:
                    self._placed.add(play)
                    words = f"played by {self.who(play.seat)} in trick {number}"
                    self.locations.place(play.card, IN_PLAY, play.seat, Mention(noted.line, words))
            winners = self._winners(plays) if plays else self._winners_unled(noted, due)
            # The table's word settles what the cards leave open.
            winners = winners & noted.winners or winners
            self.tricks.append(LaidTrick(plays, noted.line, due, winners))
            due = winners
        self._check_left()
        self.locations.count(self.hand.line)
        return self._deduce() or (
            len(self._placed) > known and any(len(each.winners) > 1 for each in self.tricks)
        )

    def _leader(self, noted: NotedTrick, due: frozenset[Seat]) -> Seat | None:
        if len(due) == 1:
            return next(iter(due))
        for at, card in enumerate(() if noted.seats else noted.cards):
            for seat in SEATS:
                if card in self.locations.sure(IN_PLAY, seat):
                    return seat.clockwise[-at]
        return None

    def _winners(self, plays: tuple[CardPlayed, ...]) -> frozenset[Seat]:
        if len(plays) < 4:
            return frozenset()
        assert self.auction.contract is not None
        ranking = self.auction.contract.ranking
        choices = [
            (play.seat, list(self.unseen(play.seat)) if play.card is UNKNOWN else [play.card])
            for play in plays
        ]
        return frozenset(_possible_winners(ranking, (), choices)) or frozenset(SEATS)

    def _winners_unled(self, noted: NotedTrick, due: frozenset[Seat]) -> frozenset[Seat]:
        if len(noted.cards) < 4 or not noted.seats:
            return frozenset(SEATS if len(noted.cards) == 4 else ())
        return frozenset(seat for leader in due or SEATS for seat in self._winners(_plays(noted, leader)))

    def _check_left(self) -> None:
        for seat, cards in self.hand.left.items():
            held = self.rules.hand_size - self.played_by(seat)
            if len(cards.value) > held:
                cause = f"{self.who(seat)} has {held} cards left where play stops, not {len(cards.value)}."
                raise Unreadable(cards.line, cause)

    def played_by(self, seat: Seat) -> int:
        whole = sum(len(noted.cards) == 4 for noted in self._noted)
        last = self.tricks[-1].plays if self.tricks else ()
        seats = [play.seat for play in last] or (self._noted[-1].seats if self._noted else ())
        return whole + (len(seats) < 4 and seat in seats)

    def _deduce(self) -> bool:
        for at, trick in enumerate(self.tricks):
            for play in trick.plays:
                if play.card is UNKNOWN and len(only := self.unseen(play.seat)) == 1:
                    found = CardPlayed(play.seat, next(iter(only)))
                    cards = tuple(found.card if each is play else each.card for each in trick.plays)
                    self._noted[at] = self._noted[at]._replace(
                        leader=trick.plays[0].seat, cards=cards, seats=()
                    )
                    self.in_play += only
                    self.deduced.append((at + 1, found))
                    return True
        return False


def _mentions(cards: Noted[list[Card]] | None, words: str) -> Iterator[tuple[Card, Mention]]:
    if cards is not None:
        yield from ((card, Mention(cards.line, words)) for card in cards.value if card is not UNKNOWN)


def _plays(noted: NotedTrick, leader: Seat) -> tuple[CardPlayed, ...]:
    if not noted.seats:
        return tuple(map(CardPlayed, leader.clockwise, noted.cards))
    cards = dict(zip(noted.seats, noted.cards, strict=True))
    # An unfinished row shows who really led: its cards run clockwise from that seat.
    for first in (leader,) if noted.cut else leader.clockwise:
        order = first.clockwise[: len(cards)]
        if cards.keys() == set(order):
            return tuple(CardPlayed(seat, cards[seat]) for seat in order)
    if noted.cut:
        raise Unreadable(
            noted.line, "This row is cut short. Give all its cards from the lead on, or remove it."
        )
    raise Unreadable(noted.line, "A seat is skipped in this trick.")


def _possible_winners(
    ranking: Ranking, trick: tuple[CardPlayed, ...], choices: Sequence[tuple[Seat, Sequence[Card]]]
) -> Iterator[Seat]:
    """Of the cards that a `?` may be, only the best and the worst can make a difference."""
    if not choices:
        yield trick_winner(ranking, trick)
        return
    seat, cards = choices[0]
    led = led_suit(ranking, trick)
    if led is None:
        groups = [list(suit) for _, suit in groupby(ranking.sort(cards), ranking.suit_of.__getitem__)]
    else:
        groups = [sorted(cards, key=ranking.power[led].__getitem__)]
    for card in {card for group in groups for card in group[:1] + group[-1:]}:
        yield from _possible_winners(ranking, (*trick, CardPlayed(seat, card)), choices[1:])
