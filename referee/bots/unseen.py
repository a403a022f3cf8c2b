"""Where the cards that a viewer has not seen can lie, and one of those ways at random."""

from collections.abc import Iterator
from functools import cache
from math import factorial, prod
from random import Random

from referee.engine.cards import JOKERS, Card, Cards, cards_in, deck
from referee.engine.events import CardPlayed
from referee.engine.seats import SEATS, Seat
from referee.engine.tricks import allowed_cards
from referee.engine.view import View


def plays_of(view: View) -> list[tuple[CardPlayed, ...]]:
    return [*(trick.plays for trick in view.tricks), view.trick]


def kitty_is_taken(view: View) -> bool:
    rules, phase = view.rules, view.phase
    return rules.takes_kitty and (
        phase in ("discarding", "playing") or (phase == "declaring" and rules.discards_first)
    )


def known_dead(view: View) -> tuple[Card, ...]:
    """The dead cards before any replaced a joker, if the viewer has seen them."""
    return view.discards if kitty_is_taken(view) else view.kitty


def _ruled_out(view: View) -> dict[Seat, int]:
    """For each seat, the cards with which one of its plays would have been illegal."""
    found = dict.fromkeys(SEATS, 0)
    if view.contract is None:
        return found
    rules, ranking = view.rules, view.contract.ranking
    # The engine treats the cards of a suit alike, and the jokers.
    kinds = [(mask & -mask, mask) for mask in (*ranking.members.values(), JOKERS)]
    for plays in plays_of(view):
        for place, play in enumerate(plays):
            for one, kind in kinds:
                if not play.card.bit & allowed_cards(
                    rules, ranking, Cards(one | play.card.bit), plays[:place]
                ):
                    found[play.seat] |= kind
    return found


def _places(view: View, unseen: int) -> list[int]:
    """For each seat and then for the dead cards, those that may be there."""
    rules, bidder = view.rules, view.winning_bid.seat if view.winning_bid else None
    dead, kitty = Cards.of(known_dead(view)).mask, Cards.of(view.kitty).mask
    # In a joker's place a seat may have drawn any dead card but a joker.
    drew = {aside.seat for aside in view.set_aside}
    no_trump = view.contract is not None and view.contract.no_trump
    aside = JOKERS if view.phase == "playing" and no_trump and rules.sets_jokers_aside else 0
    places = []
    for seat, ruled_out in _ruled_out(view).items():
        elsewhere = 0 if seat in drew else dead if seat is bidder else dead | kitty
        places.append(unseen & ~(ruled_out | elsewhere | aside))
    return [*places, unseen & (dead or unseen)]


def deals(view: View, random: Random) -> Iterator[list[list[Card]]]:
    """Endlessly: the unseen cards of each seat, then the dead ones. Each way that fits is as likely as another."""
    gone = [play.card for plays in plays_of(view) for play in plays] + [
        aside.joker for aside in view.set_aside
    ]
    unseen = Cards.of(deck(view.rules.jokers)).mask & ~Cards.of([*view.hand, *gone]).mask
    sizes = [0 if seat is view.seat else view.card_counts[seat] for seat in SEATS]
    sizes.append(unseen.bit_count() - sum(sizes))
    places = _places(view, unseen)
    open_piles = [pile for pile, size in enumerate(sizes) if size]
    options = {card: [pile for pile in open_piles if card.bit & places[pile]] for card in cards_in(unseen)}
    # Most cards can go to any of the same piles, so only the others are counted one by one.
    usual = [pile for pile in open_piles if pile < len(SEATS) or not known_dead(view)]
    bound = [card for card, piles in options.items() if piles != usual]
    free = [card for card, piles in options.items() if piles == usual]

    def filled(room: tuple[int, ...], pile: int) -> tuple[int, ...]:
        return (*room[:pile], room[pile] - 1, *room[pile + 1 :])

    @cache
    def ways(dealt: int, room: tuple[int, ...]) -> int:
        """To deal the rest, once so many of the bound cards are dealt."""
        if min(room) < 0:
            return 0
        if dealt == len(bound):
            fits = sum(room[pile] for pile in usual) == len(free)
            return fits * factorial(len(free)) // prod(map(factorial, room))
        return sum(ways(dealt + 1, filled(room, pile)) for pile in options[bound[dealt]])

    while ways(0, tuple(sizes)):
        room = tuple(sizes)
        piles: list[list[Card]] = [[] for _ in room]
        for dealt, card in enumerate(bound, 1):
            weights = [ways(dealt, filled(room, pile)) for pile in options[card]]
            (pile,) = random.choices(options[card], weights)
            piles[pile].append(card)
            room = filled(room, pile)
        random.shuffle(free)
        rest = iter(free)
        yield [cards + [next(rest) for _ in range(left)] for cards, left in zip(piles, room, strict=True)]
