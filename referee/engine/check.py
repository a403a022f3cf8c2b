"""Is this move legal, and which moves are? Only what the known cards prove is refused."""

from collections.abc import Sequence
from typing import assert_never

from referee.engine.auction import bid_refusal, legal_bids, standing_bid
from referee.engine.bids import Bid, Declaration
from referee.engine.cards import Card, cards_in
from referee.engine.claims import claim_refusal, concession_refusal
from referee.engine.declaring import declaration_refusal, legal_declarations
from referee.engine.kitty import discard_refusal
from referee.engine.moves import CLAIM, CONCEDE, Claim, Concede, Discard, Discards, Move
from referee.engine.refusals import Reason, Refused
from referee.engine.seats import Seat
from referee.engine.state import BIDDING, DECLARING, DISCARDING, OVER, PLAYING, Phase, State
from referee.engine.tricks import allowed_cards, card_refusal

_PHASE_OF = {
    Bid: BIDDING,
    Declaration: DECLARING,
    Discard: DISCARDING,
    Card: PLAYING,
    Claim: PLAYING,
    Concede: PLAYING,
}
_VERB = {BIDDING: "bid", DECLARING: "declare", DISCARDING: "discard", PLAYING: "play a card"}


def check(state: State, seat: Seat, move: Move) -> Refused | None:
    # Phase and turn come first, so that a move out of turn learns nothing about the cards.
    phase = _PHASE_OF[type(move)]
    if state.phase is not phase or state.turn is None:
        return wrong_phase(state, str(move) if isinstance(move, Claim | Concede) else _VERB[phase])
    if seat is not state.turn:
        return Refused(Reason.NOT_YOUR_TURN, f"It is {state.turn.word}'s turn, not {seat.word}'s.", "TURN-1")
    hand = state.hand
    if isinstance(move, Card):
        assert hand.contract is not None
        return card_refusal(state.rules, hand.contract.ranking, state.holdings[seat], state.trick, move)
    if isinstance(move, Bid):
        return bid_refusal(state.rules, _to_beat(state), seat is hand.dealer, move)
    if isinstance(move, Declaration):
        assert hand.won is not None
        return declaration_refusal(state.rules, hand.won.bid, move)
    if isinstance(move, Discard):
        return discard_refusal(state.rules, state.holdings[seat], move)
    if isinstance(move, Claim):
        return claim_refusal(state, seat)
    if isinstance(move, Concede):
        return concession_refusal(state, seat)
    assert_never(move)


def wrong_phase(state: State, verb: str) -> Refused:
    if state.phase is OVER:
        return Refused(Reason.WRONG_PHASE, f"You cannot {verb}: the game is over.", "END-6")
    if state.turn is not None:
        now = f"{state.turn.word} is to {_VERB[state.phase]}"
    elif state.phase is Phase.WAITING:
        now = "the game has not started"
    else:
        now = "the next hand has not been dealt"
    return Refused(Reason.WRONG_PHASE, f"You cannot {verb} now: {now}.", "TURN-2")


def legal_moves(state: State) -> Sequence[Move]:
    """The moves of the seat on turn. They depend on no card but that seat's own."""
    phase, seat, holdings, trick, _, hand, _, rules = state
    if seat is None:
        return ()
    if phase is PLAYING:
        assert hand.contract is not None
        holding = holdings[seat]
        return cards_in(holding.mask & allowed_cards(rules, hand.contract.ranking, holding, trick))
    if phase is BIDDING:
        return legal_bids(rules, _to_beat(state), seat is hand.dealer)
    if phase is DECLARING:
        assert hand.won is not None
        return legal_declarations(rules, hand.won.bid)
    return Discards(cards_in(holdings[seat].mask), rules.kitty_size)


def optional_moves(state: State) -> tuple[Claim | Concede, ...]:
    """What the seat on turn may do instead. They are kept apart, so that nobody makes one blindly."""
    seat = state.turn
    if not state.rules.claims or state.phase is not PLAYING or seat is None:
        return ()
    return tuple(move for move in (CLAIM, CONCEDE) if check(state, seat, move) is None)


def _to_beat(state: State) -> Bid | None:
    standing = standing_bid(state.hand.auction)
    return standing.bid if standing else None
