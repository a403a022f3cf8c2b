"""A whole game that a viewer cannot tell from the one in play."""

from collections.abc import Iterator
from itertools import islice
from random import Random

from referee.bots.unseen import deals, kitty_is_taken, known_dead, plays_of
from referee.engine.bids import Bid
from referee.engine.cards import NO_CARDS, Card, Cards, deck
from referee.engine.events import (
    AuctionWon,
    CardsShown,
    Claimed,
    Conceded,
    Dealt,
    Declared,
    Event,
    GameCreated,
    HandScored,
    TrickWon,
)
from referee.engine.moves import Discard, Move
from referee.engine.refusals import Malformed
from referee.engine.seats import SEATS, Seat, Tally
from referee.engine.view import View
from referee.game import Game

# Only a seat that drew for a joker can make a deal unfit, and then one in twenty or more still fits.
_TRIES = 2000


def sample(view: View, random: Random) -> Game:
    """A game with this same view, in which the unseen cards are dealt at random, as far as the view allows."""
    if not isinstance(view, View) or view.turn is None:
        raise Malformed("A sample needs a view in which a seat is on turn.")
    if not hasattr(random, "shuffle"):  # the module `random` will do too
        raise Malformed("A sample needs a generator, such as random.Random(1).")
    for *unseen, dead in islice(deals(view, random), _TRIES):
        held = dict(zip(SEATS, unseen, strict=True))
        if view.seat:
            held[view.seat] = list(view.hand)
        for play in (play for plays in plays_of(view) for play in plays):
            held[play.seat].append(play.card)
        drawn = _put_jokers_back(view, held, random)
        if drawn is not None:
            return _played(view, held, dead + drawn, drawn, random)
    raise Malformed("No deal fits this view.")


def _put_jokers_back(view: View, held: dict[Seat, list[Card]], random: Random) -> list[Card] | None:
    """Undoes JOKER-5 in `held`, and gives the cards that were drawn. None if these hands cannot come of it."""
    dead, bidder = known_dead(view), view.winning_bid and view.winning_bid.seat
    strays = {
        seat: [card for card in held[seat] if card in (dead if seat is bidder else dead + view.kitty)]
        for seat in SEATS
    }
    drawn = []
    for aside in view.set_aside:
        hand, known = held[aside.seat], strays[aside.seat]
        if not known and dead:
            return None
        card = aside.replacement or random.choice(known or [card for card in hand if card.suit])
        if card in known:
            known.remove(card)
        hand[hand.index(card)] = aside.joker
        drawn.append(card)
    return None if any(strays.values()) else drawn


def _played(
    view: View, held: dict[Seat, list[Card]], dead: list[Card], drawn: list[Card], random: Random
) -> Game:
    """Deals the hand and makes its moves again, so that the engine checks each."""
    rules, kitty = view.rules, dead
    moves: list[Move] = [view.contract.declaration] if view.contract else []
    if view.winning_bid and kitty_is_taken(view):
        bidder = view.winning_bid.seat
        kitty = list(view.kitty) or random.sample(held[bidder] + dead, rules.kitty_size)
        held[bidder] = [card for card in held[bidder] + dead if card not in kitty]
        if dead:
            moves.insert(0 if rules.discards_first else 1, Discard(dead))
    order = []
    if rules.sets_jokers_aside:
        others = [card for card in deck(rules.jokers) if card not in drawn]
        order = drawn + random.sample(others, len(others))
    assert view.dealer is not None
    hands = {seat: Cards.of(cards) for seat, cards in held.items()}
    dealt = Dealt(view.hand_number, view.dealer, hands, Cards.of(kitty), tuple(order))
    game = Game.replay([*_score_sheet(view), dealt], seed=random.getrandbits(128))
    cards = [play.card for plays in plays_of(view) for play in plays]
    for move in *(call.bid for call in view.auction), *moves, *cards:
        game.move(game.turn, move)
    return game


def _score_sheet(view: View) -> Iterator[Event]:
    """Just enough of the earlier hands to give the same results. A view does not keep their cards."""
    first = view.results[0] if view.results else None
    yield GameCreated(
        view.rules,
        first.dealer if first else view.dealer,
        Tally(first.score.ns - first.points.ns, first.score.ew - first.points.ew) if first else view.score,
    )
    for result in view.results:
        contract = result.contract
        yield Dealt(result.hand, result.dealer, dict.fromkeys(SEATS, NO_CARDS), NO_CARDS)
        yield AuctionWon(contract.bidder, Bid(contract.level))
        yield Declared(contract.bidder, contract.declaration)
        yield from (TrickWon(number, seat) for number, seat in enumerate(result.trick_winners, 1))
        if result.claimed_by:
            yield Claimed(result.claimed_by)
        if result.conceded_by:
            yield Conceded(result.conceded_by)
        if result.shown:
            yield CardsShown(result.shown)
        yield HandScored(
            result.hand,
            result.books,
            result.points,
            result.made,
            result.boston,
            result.score,
            result.kitty,
            result.discards,
        )
