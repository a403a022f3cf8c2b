"""Ending the play early: a claim of the rest, or the bidder's concession.

Nothing here reads a card that the seat has not seen, so neither an offer nor a refusal tells it anything.
"""

from referee.engine.cards import JOKERS, Card, Cards, Suit, cards_in, deck
from referee.engine.contract import Ranking
from referee.engine.events import Claimed, Conceded
from referee.engine.refusals import Reason, Refused
from referee.engine.seats import Seat
from referee.engine.state import State

_DECKS = [Cards.of(deck(jokers)).mask for jokers in range(3)]


def concession_refusal(state: State, seat: Seat) -> Refused | None:
    """CLAIM-2, for the seat on turn to play."""
    assert state.hand.contract is not None
    if not state.rules.claims:
        return _no_claims()
    if seat is not state.hand.contract.bidder:
        return Refused(Reason.CLAIM_NOT_ALLOWED, "Only the bidder may concede.", "CLAIM-2")
    return None


def claim_refusal(state: State, seat: Seat) -> Refused | None:
    """CLAIM-3, for the seat on turn to play."""
    if not state.rules.claims:
        return _no_claims()
    if state.trick or state.holdings[seat].count < 2:
        message = "You may claim only when you are on lead, with two cards or more."
        return Refused(Reason.CLAIM_NOT_ALLOWED, message, "CLAIM-3")
    doubt = _doubt(state, seat)
    return Refused(Reason.CLAIM_NOT_SURE, f"The rest are not sure: {doubt}.", "CLAIM-4") if doubt else None


def _no_claims() -> Refused:
    message = "At this table every trick is played: nobody claims or concedes."
    return Refused(Reason.CLAIM_NOT_ALLOWED, message, "PLAY-5")


def _doubt(state: State, seat: Seat) -> str | None:
    """CLAIM-4. What may yet take a trick from the seat on lead."""
    assert state.hand.contract is not None
    ranking, held, out = state.hand.contract.ranking, state.holdings[seat].mask, _out(state, seat)
    for suit in Suit:
        if suit is not ranking.trump and (stopper := _stopper(ranking, suit, held, out)):
            return f"the {stopper.words} is still out"
    if ranking.trump is None:
        if held & JOKERS:
            return f"a joker wins nothing, and the {cards_in(out)[-1].words} is still out"
        return None
    if _failed_to_follow_trumps(state, ranking) >= {seat.left, seat.partner.left}:
        return None
    trumps = ranking.members[ranking.trump]
    if stopper := _stopper(ranking, ranking.trump, held, out):
        return f"the {stopper.words} is still out"
    if held & ~trumps and (held & trumps).bit_count() < (out & trumps).bit_count():
        return f"the {cards_in(out & trumps)[-1].words} is still out, and you have too few trumps to draw it"
    return None


def _out(state: State, seat: Seat) -> int:
    hand = state.hand
    seen = state.holdings[seat].mask | sum(play.card.bit for trick in state.tricks for play in trick.plays)
    # A discard may have been drawn in a joker's place.
    if hand.contract and seat is hand.contract.bidder and hand.discards is not None and not hand.set_aside:
        seen |= hand.discards.mask
    return _DECKS[state.rules.jokers] & ~seen


def _stopper(ranking: Ranking, suit: Suit, held: int, out: int) -> Card | None:
    """The best card that is out, unless the suit runs."""
    own, others = (ranking.sort(cards_in(mask & ranking.members[suit])) for mask in (held, out))
    beaten = any(ranking.strength[card] < ranking.strength[others[0]] for card in own[: len(others)])
    return others[0] if beaten else None


def _failed_to_follow_trumps(state: State, ranking: Ranking) -> set[Seat]:
    suit_of, trump = ranking.suit_of, ranking.trump
    trump_leads = (trick.plays for trick in state.tricks if suit_of[trick.plays[0].card] is trump)
    return {play.seat for plays in trump_leads for play in plays if suit_of[play.card] is not trump}


def taker_of_the_rest(stop: Claimed | Conceded) -> Seat:
    """CLAIM-1. The tricks that are left go to the seat that claims, or to the left of one that concedes."""
    return stop.seat if isinstance(stop, Claimed) else stop.seat.left


def trick_winners(state: State) -> list[Seat]:
    """CLAIM-1. Who took each of this hand's tricks, those that were claimed or conceded too."""
    winners, stop = [trick.winner for trick in state.tricks], state.hand.stop
    if stop is not None:
        winners += [taker_of_the_rest(stop)] * (state.rules.hand_size - len(winners))
    return winners
