"""What comes of a move: its own event, then the referee's, until a seat is on turn again."""

from collections.abc import Callable
from typing import TypeVar, assert_never

from referee.engine.auction import standing_bid
from referee.engine.bids import Bid, Declaration
from referee.engine.cards import ALL_CARDS, NO_CARDS, Card, Cards
from referee.engine.check import check
from referee.engine.claims import trick_winners
from referee.engine.events import (
    AuctionWon,
    BidMade,
    CardPlayed,
    CardsShown,
    Claimed,
    Conceded,
    Declared,
    Discarded,
    Event,
    GameEnded,
    HandScored,
    HandThrownIn,
    KittySported,
    KittyTaken,
    PlayStarted,
    TrickWon,
)
from referee.engine.evolve import evolve
from referee.engine.kitty import is_sported, next_joker_aside
from referee.engine.moves import CLAIM, CONCEDE, Claim, Concede, Discard, Move
from referee.engine.scoring import count_books, game_end, settle_hand
from referee.engine.seats import SEATS, Seat
from referee.engine.state import BETWEEN_HANDS, BIDDING, DECLARING, DISCARDING, PLAYING, State
from referee.engine.tricks import first_leader, trick_winner

S = TypeVar("S")
E = TypeVar("E")

# Nearly all of a game's events are among these few, so they are made once.
_PLAYED = {seat: {card: CardPlayed(seat, card) for card in ALL_CARDS} for seat in SEATS}
_WON = {seat: [TrickWon(number, seat) for number in range(1, 14)] for seat in SEATS}


def decide(state: State, seat: Seat, move: Move) -> tuple[list[Event], State]:
    """The events of a legal move and the state after them. Raises `Refused` for any other."""
    refusal = check(state, seat, move)
    if refusal is not None:
        raise refusal
    return outcome(state, seat, move)


def outcome(state: State, seat: Seat, move: Move) -> tuple[list[Event], State]:
    """The same for a move that stands, legal or not."""
    event = _PLAYED[seat][move] if type(move) is Card else move_event(seat, move)
    events = [event]
    state = evolve(state, event)
    return events, state if state.turn is not None else carry_on(state, consequence, evolve, events)


def carry_on(state: S, due: Callable[[S], E | None], apply: Callable[[S, E], S], events: list[E]) -> S:
    """Adds the referee's own events to `events` until none is due, and gives the state after them.

    The engine stops where a deal is due. Whoever holds the deck gives a `due` that deals.
    """
    while (event := due(state)) is not None:
        events.append(event)
        state = apply(state, event)
    return state


def move_event(seat: Seat, move: Move) -> Event:
    if isinstance(move, Card):
        return _PLAYED[seat][move]
    if isinstance(move, Bid):
        return BidMade(seat, move)
    if isinstance(move, Declaration):
        return Declared(seat, move)
    if isinstance(move, Discard):
        return Discarded(seat, Cards.of(move.cards))
    if isinstance(move, Claim):
        return Claimed(seat)
    if isinstance(move, Concede):
        return Conceded(seat)
    assert_never(move)


def move_in(event: object) -> tuple[Seat, Move] | None:
    """The move that an event records, if it records one."""
    if isinstance(event, CardPlayed):
        return event.seat, event.card
    if isinstance(event, BidMade):
        return event.seat, event.bid
    if isinstance(event, Declared):
        return event.seat, event.declaration
    if isinstance(event, Discarded):
        return event.seat, Discard(event.cards)
    if isinstance(event, Claimed | Conceded):
        return event.seat, CLAIM if isinstance(event, Claimed) else CONCEDE
    return None


def consequence(state: State) -> Event | None:
    """The referee's next event. None when a seat is on turn, a deal is due, or the game is over."""
    phase, turn, holdings, trick, tricks, hand, _, _ = state
    if turn is not None:
        return None
    if phase is PLAYING:
        if hand.stop is not None:  # CLAIM-1
            return _score(state) if hand.shown else CardsShown(holdings)
        if not trick:
            return _score(state)
        assert hand.contract is not None
        return _WON[trick_winner(hand.contract.ranking, trick)][len(tricks)]
    if phase is BIDDING:
        standing = standing_bid(hand.auction)
        if standing is None:  # BID-5
            return HandThrownIn(hand.number, hand.kitty)
        return AuctionWon(standing.seat, standing.bid)
    if phase is DECLARING or phase is DISCARDING:
        return _before_play(state)
    if phase is BETWEEN_HANDS:
        return _end(state)
    return None


def _before_play(state: State) -> Event:
    rules, hand = state.rules, state.hand
    assert hand.won is not None and hand.dealer is not None
    if hand.contract is not None and not hand.sported and is_sported(rules, hand.contract):
        return KittySported(hand.kitty)
    if rules.takes_kitty and hand.discards is None:
        return KittyTaken(hand.won.seat, hand.kitty)
    return next_joker_aside(state) or PlayStarted(first_leader(rules, hand.won.seat, hand.dealer))


def _score(state: State) -> HandScored:
    rules, hand, contract = state.rules, state.hand, state.hand.contract
    assert contract is not None
    books = count_books(rules, contract.bidder, trick_winners(state))
    settled = settle_hand(rules, contract, books)
    discards = NO_CARDS if hand.discards is None else hand.discards
    return HandScored(hand.number, *settled, state.sheet.score + settled.points, hand.kitty, discards)


def _end(state: State) -> GameEnded | None:
    sheet, contract = state.sheet, state.hand.contract
    return game_end(
        state.rules,
        sheet.score,
        sheet.sets,
        hands=len(sheet.results),
        deals=state.hand.number,
        bidders=contract.bidder.team if contract else None,
    )
