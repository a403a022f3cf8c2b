"""One numbering of the moves for all rules. Trained policies depend on it, so new actions go at the end."""

from collections.abc import Collection, Iterable, Sequence
from operator import index

import numpy as np
from numpy.typing import NDArray

from referee.engine.bids import PASS, Aces, Bid, Declaration, Direction, Trump
from referee.engine.cards import ALL_CARDS, Card
from referee.engine.moves import CLAIM, CONCEDE, Discard, Discards, Move
from referee.engine.refusals import Malformed, Reason, Refused, quoted

LEVELS = range(1, 8)
_BID_FORMS = [
    (None, None),
    (None, Trump.NO_TRUMP),
    *((direction, trump) for direction in Direction for trump in (None, *Trump)),
]

ACTIONS: tuple[Move, ...] = (
    *ALL_CARDS,
    PASS,
    *(Bid(level, *form) for level in LEVELS for form in _BID_FORMS),
    *(Declaration(direction, trump) for direction in Direction for trump in Trump),
    *(Declaration(Direction.DOWNTOWN, trump, aces) for aces in Aces for trump in Trump),
    CLAIM,
    CONCEDE,
)
"""The move that each action stands for. A card is played, or is one card of the discard."""
NUMBER_OF = {move: number for number, move in enumerate(ACTIONS)}


def action_mask(legal: Iterable[Move], picked: Collection[Card]) -> NDArray[np.int8]:
    """`picked` are the cards that the seat has chosen so far for its discard."""
    if type(legal) is Discards:
        legal = [card for card in legal.cards if card not in picked]
    mask = bytearray(len(ACTIONS))
    for move in legal:
        mask[NUMBER_OF[move]] = 1
    return np.frombuffer(mask, np.int8)


def _move_of(action: int) -> Move:
    try:
        number = index(action)  # takes NumPy's integers, but not its floats or vectors
    except TypeError:
        number = -1
    if type(action) is bool or not 0 <= number < len(ACTIONS):
        raise Malformed(f"An action is a whole number from 0 to {len(ACTIONS) - 1}, not {quoted(action)}.")
    return ACTIONS[number]


def take(action: int, legal: Sequence[Move], picked: list[Card]) -> Move | None:
    """The action's move. A card of a discard is added to `picked`, and gives None unless it is the last."""
    move = _move_of(action)
    if type(legal) is not Discards or type(move) is not Card:
        return move
    if move in picked or move not in legal.cards:
        raise Refused(Reason.CARD_NOT_HELD, f"You do not hold the {move.words}.", "KITTY-1")
    if len(picked) + 1 < legal.size:
        picked.append(move)
        return None
    return Discard([*picked, move])
