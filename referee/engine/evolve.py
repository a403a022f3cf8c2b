"""The state after an event. Nothing here judges: an event is what happened.

It serves the whole truth and a viewer's part of it alike, since cards may be unknown.
"""

from collections.abc import Mapping
from typing import assert_never

from referee.engine.auction import CALLS, bidding_order, next_to_bid
from referee.engine.cards import Cards
from referee.engine.claims import trick_winners
from referee.engine.contract import Contract
from referee.engine.events import (
    AuctionWon,
    BidMade,
    CardPlayed,
    CardsShown,
    Claimed,
    Conceded,
    Dealt,
    Declared,
    Discarded,
    Event,
    GameCreated,
    GameEnded,
    HandScored,
    HandThrownIn,
    JokerSetAside,
    KittySported,
    KittyTaken,
    PlayStarted,
    TrickWon,
)
from referee.engine.refusals import Malformed
from referee.engine.seats import Seat, Tally
from referee.engine.state import (
    BETWEEN_HANDS,
    BIDDING,
    DECLARING,
    DISCARDING,
    OVER,
    PLAYING,
    Hand,
    HandResult,
    Sheet,
    State,
    Trick,
    start,
)

# A named tuple's own constructor is a Python function, which takes twice as long.
_new = tuple.__new__


def evolve(state: State, event: Event) -> State:
    """Raises `Malformed` only for an event that has no meaning here, such as a score with no contract."""
    phase, turn, holdings, trick, tricks, hand, sheet, rules = state
    match event:
        case CardPlayed():
            seat = event.seat
            holdings = {**holdings, seat: holdings[seat].without(event.card)}
            trick += (event,)
            turn = seat.left if len(trick) < 4 else None
        case TrickWon():
            tricks += (_new(Trick, (trick, event.seat)),)
            trick = ()
            turn = event.seat if len(tricks) < rules.hand_size else None
        case BidMade():
            hand = hand._replace(auction=(*hand.auction, event))
            turn = next_to_bid(event.seat) if len(hand.auction) < CALLS else None
        case Dealt():
            hand = Hand(event.hand, event.dealer, event.kitty, event.draw_order)
            phase, turn = BIDDING, bidding_order(event.dealer)[0]
            holdings, trick, tricks = event.hands, (), ()
        case AuctionWon():
            hand = hand._replace(won=event)
            phase, turn = (DISCARDING, None) if rules.discards_first else (DECLARING, event.seat)
        case KittyTaken():
            holdings = {**holdings, event.seat: holdings[event.seat] + event.cards}
            if not event.cards.unknown:  # else keep what a sported kitty showed
                hand = hand._replace(kitty=event.cards)
            phase, turn = DISCARDING, event.seat
        case Discarded():
            holdings = {**holdings, event.seat: holdings[event.seat] - event.cards}
            hand = hand._replace(discards=event.cards)
            phase, turn = (DECLARING, event.seat) if hand.contract is None else (phase, None)
        case Declared():
            if hand.won is None:
                raise Malformed("A declaration comes before the auction is won.")
            contract = Contract.under(rules, hand.won.seat, hand.won.bid.level, event.declaration)
            hand, turn = hand._replace(contract=contract), None
        case KittySported():
            hand = hand._replace(kitty=event.cards, sported=True)
        case JokerSetAside():
            holdings = _swap_joker(holdings, event)
            hand = hand._replace(set_aside=(*hand.set_aside, event))
        case PlayStarted():
            if hand.contract is None:
                raise Malformed("Play starts before a contract is declared.")
            phase, turn = PLAYING, event.leader
        case Claimed() | Conceded():
            hand, turn = hand._replace(stop=event), None
        case CardsShown():
            hand, holdings = hand._replace(shown=True), event.hands
        case HandScored():
            sheet = _with_result(state, event)
            hand = hand._replace(kitty=event.kitty, discards=event.discards)
            phase, turn = BETWEEN_HANDS, None
        case HandThrownIn():
            hand = hand._replace(kitty=event.kitty)
            phase, turn = BETWEEN_HANDS, None
        case GameEnded():
            sheet = Sheet(event.score, sheet.sets, sheet.results, event)
            phase, turn = OVER, None
        case GameCreated():
            return start(event)
        case _:
            assert_never(event)
    return _new(State, (phase, turn, holdings, trick, tricks, hand, sheet, rules))


def _swap_joker(holdings: Mapping[Seat, Cards], event: JokerSetAside) -> dict[Seat, Cards]:
    drawn = Cards(unknown=1) if event.replacement is None else Cards(event.replacement.bit)
    return {**holdings, event.seat: holdings[event.seat].without(event.joker) + drawn}


def _with_result(state: State, scored: HandScored) -> Sheet:
    dealer, contract, stop = state.hand.dealer, state.hand.contract, state.hand.stop
    if dealer is None or contract is None:
        raise Malformed("A hand is scored that has no contract.")
    result = HandResult(
        scored.hand,
        dealer,
        contract,
        tuple(trick_winners(state)),
        scored.books,
        scored.points,
        scored.made,
        scored.boston,
        scored.score,
        scored.kitty,
        scored.discards,
        stop.seat if isinstance(stop, Claimed) else None,
        stop.seat if isinstance(stop, Conceded) else None,
        state.holdings if state.hand.shown else {},
    )
    sets = state.sheet.sets if scored.made else state.sheet.sets + Tally.of(contract.bidder.team, 1)
    return Sheet(scored.score, sets, (*state.sheet.results, result))
