"""The kitty: discarding, sporting, and replacing jokers from the dead cards."""

from referee.engine.cards import BIG_JOKER, LITTLE_JOKER, Cards
from referee.engine.contract import Contract
from referee.engine.events import JokerSetAside
from referee.engine.moves import Discard
from referee.engine.refusals import Reason, Refused
from referee.engine.rules import Rules
from referee.engine.state import State


def discard_refusal(rules: Rules, holding: Cards, discard: Discard) -> Refused | None:
    """KITTY-1. As many cards as were taken up, any cards."""
    cards = Cards.of(discard.cards)
    if len(cards) != len(discard.cards):
        message = f"A card is named twice. Discard {rules.kitty_size} different cards."
        return Refused(Reason.WRONG_DISCARD_COUNT, message, "KITTY-1")
    if len(cards) != rules.kitty_size:
        message = f"Discard {rules.kitty_size} cards, not {len(cards)}."
        return Refused(Reason.WRONG_DISCARD_COUNT, message, "KITTY-1")
    strangers = Cards(cards.mask & ~holding.mask)
    if len(strangers) > holding.unknown:
        return Refused(Reason.CARD_NOT_HELD, f"You do not hold the {next(iter(strangers)).words}.", "KITTY-1")
    return None


def is_sported(rules: Rules, contract: Contract) -> bool:
    """KITTY-4."""
    return rules.kitty and (rules.sport == "always" or (rules.sport == "trump" and not contract.no_trump))


def are_jokers_set_aside(rules: Rules, contract: Contract | None) -> bool:
    """JOKER-5."""
    return rules.sets_jokers_aside and contract is not None and contract.no_trump


def next_joker_aside(state: State) -> JokerSetAside | None:
    """JOKER-5. Clockwise from the dealer's left, the big joker first within a hand."""
    hand = state.hand
    if not (hand.dealer and are_jokers_set_aside(state.rules, hand.contract)):
        return None
    dead = hand.kitty if hand.discards is None else hand.discards
    drawn = [earlier.replacement for earlier in hand.set_aside]
    draws = (card for card in hand.draw_order if card.suit and card in dead and card not in drawn)
    for seat in hand.dealer.left.clockwise:
        for joker in (BIG_JOKER, LITTLE_JOKER):
            if joker in state.holdings[seat]:
                return JokerSetAside(seat, joker, next(draws, None))
    return None
