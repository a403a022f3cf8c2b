"""A player that sees only its own view. It does not search, and the same view always gets the same move."""

from collections.abc import Sequence
from typing import TypeVar, cast

from referee.bots.advice import Advice
from referee.bots.bidding import advise_bid
from referee.bots.following import advise_follow
from referee.bots.kitty import advise_declaration, advise_discard
from referee.bots.leading import advise_lead
from referee.bots.memory import Memory
from referee.bots.sampling import sample
from referee.engine.bids import Bid, Declaration
from referee.engine.cards import Card
from referee.engine.moves import Move
from referee.engine.refusals import Malformed
from referee.engine.state import BIDDING, DECLARING, DISCARDING, PLAYING
from referee.engine.view import View
from referee.protocol import TableMove

__all__ = ["Advice", "advise", "choose", "sample"]

M = TypeVar("M", bound=TableMove)


def advise(view: View, legal: Sequence[Move]) -> Advice:
    """The bot's move and its reason, given the view and the legal moves of the seat on turn."""
    seat = view.seat if isinstance(view, View) else None
    if seat is None or seat != view.turn or not legal:
        raise Malformed("The bot needs the view and the legal moves of the seat on turn.")
    if view.phase is BIDDING:
        return advise_bid(view, seat, cast("Sequence[Bid]", legal))
    if view.phase is DECLARING:
        return advise_declaration(view, cast("Sequence[Declaration]", legal))
    if view.phase is DISCARDING:
        return advise_discard(view)
    cards = cast("Sequence[Card]", legal)
    if len(cards) == 1:
        return Advice(cards[0], "It is the only card you may play.")
    return advise_card(Memory(view, seat), cards)


def advise_card(memory: Memory, legal: Sequence[Card]) -> Advice:
    return (advise_follow if memory.view.trick else advise_lead)(memory, legal)


def choose(view: View, legal: Sequence[M]) -> M:
    """The move that `advise` gives. In a pause, or a phase that only a later server knows, the first legal one."""
    if legal and view.phase not in (BIDDING, DECLARING, DISCARDING, PLAYING):
        return legal[0]
    return cast("M", advise(view, cast("Sequence[Move]", legal)).move)
