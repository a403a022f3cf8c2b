"""A seat's view as a vector. Nothing here is given the game, so nothing here can show a hidden card."""

from array import array
from collections.abc import Collection, Iterable, Sequence
from itertools import accumulate
from typing import Any, NamedTuple, TypedDict

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from referee.engine.bids import Aces, Direction, Trump
from referee.engine.cards import ALL_CARDS, Card
from referee.engine.contract import aces_under
from referee.engine.moves import Move
from referee.engine.rules import MAX_DEALS
from referee.engine.seats import SEATS, Seat
from referee.engine.state import BIDDING, DECLARING, DISCARDING, OVER, PLAYING
from referee.engine.view import View
from referee.env.actions import ACTIONS, LEVELS, action_mask

PHASES = (BIDDING, DECLARING, DISCARDING, PLAYING, OVER)


class Observation(TypedDict):
    observation: NDArray[np.float32]
    action_mask: NDArray[np.int8]


class _Field(NamedTuple):
    size: int
    highest: int = 1
    lowest: int = 0


def _places(values: Iterable[Any]) -> dict[Any, int]:
    return {value: place for place, value in enumerate(values)}


_CARD = _places(ALL_CARDS)
_PHASE = _places(PHASES)
_DIRECTION, _TRUMP = _places(Direction), _places(Trump)
_CALL = _places([0, *LEVELS, *Direction, *Trump])
_SEATS_FROM = {seat: _places(seat.clockwise) for seat in SEATS}
_CARDS, _JOKERS, _MOST_BOOKS = len(ALL_CARDS), 2, 13
_MOST_POINTS = 2_000_000  # more than a starting score and 500 doubled Bostons of 1,000 points

# Trained policies depend on these places, so a new field goes at the end.
_LAYOUT = {
    "phase": _Field(len(_PHASE)),
    "turn": _Field(4),
    "dealer": _Field(4),
    "auction": _Field(4 * len(_CALL)),
    "bidder": _Field(4),
    "level": _Field(len(LEVELS)),
    "direction": _Field(len(_DIRECTION)),
    "trump": _Field(len(_TRUMP)),
    "aces_low": _Field(1),
    "hand": _Field(_CARDS),
    "kitty": _Field(_CARDS),
    "discards": _Field(_CARDS),
    "set_aside": _Field(4 * _JOKERS),
    "leader": _Field(4),
    "trick": _Field(4 * _CARDS),
    "played": _Field(4 * _CARDS),
    "trick_number": _Field(_CARDS, _MOST_BOOKS),
    "led": _Field(_CARDS),
    "books": _Field(2, _MOST_BOOKS),
    "score": _Field(2, _MOST_POINTS, -_MOST_POINTS),
    "sets": _Field(2, MAX_DEALS),
    "hands_scored": _Field(1, MAX_DEALS),
}
_SIZES = [field.size for field in _LAYOUT.values()]
_AT = dict(zip(_LAYOUT, accumulate(_SIZES, initial=0), strict=False))
FIELDS = {name: slice(_AT[name], _AT[name] + field.size) for name, field in _LAYOUT.items()}
"""Where each field is in the vector."""

# Setting one item of an `array` takes a fraction of the time that it takes in NumPy.
_ZEROS = array("f", [0] * sum(_SIZES))


def observation_space() -> spaces.Dict:
    lowest = np.repeat([field.lowest for field in _LAYOUT.values()], _SIZES).astype(np.float32)
    highest = np.repeat([field.highest for field in _LAYOUT.values()], _SIZES).astype(np.float32)
    return spaces.Dict(
        observation=spaces.Box(lowest, highest, dtype=np.float32),
        action_mask=spaces.Box(0, 1, (len(ACTIONS),), np.int8),
    )


def observe(view: View, legal: Sequence[Move], picked: Collection[Card] = ()) -> Observation:
    """`picked` are the cards that the seat has chosen so far for its discard."""
    assert view.seat is not None
    vector, seats = _ZEROS[:], _SEATS_FROM[view.seat]
    _write_bidding(vector, view, seats)
    _write_holdings(vector, view, seats, picked)
    _write_play(vector, view, seats)
    _write_totals(vector, view, view.seat)
    return {"observation": np.frombuffer(vector, np.float32), "action_mask": action_mask(legal, picked)}


def _write_bidding(vector: "array[float]", view: View, seats: dict[Seat, int]) -> None:
    vector[_AT["phase"] + _PHASE[view.phase]] = 1.0
    if view.turn is not None:
        vector[_AT["turn"] + seats[view.turn]] = 1.0
    if view.dealer is not None:
        vector[_AT["dealer"] + seats[view.dealer]] = 1.0
    for call in view.auction:
        row, bid = _AT["auction"] + seats[call.seat] * len(_CALL), call.bid
        vector[row + bid.level] = 1.0
        if bid.direction is not None:
            vector[row + _CALL[bid.direction]] = 1.0
        if bid.trump is not None:
            vector[row + _CALL[bid.trump]] = 1.0
    if view.winning_bid is not None:
        vector[_AT["bidder"] + seats[view.winning_bid.seat]] = 1.0
        vector[_AT["level"] + view.winning_bid.bid.level - 1] = 1.0
    if view.contract is not None:
        declared = view.contract.declaration
        vector[_AT["direction"] + _DIRECTION[declared.direction]] = 1.0
        vector[_AT["trump"] + _TRUMP[declared.trump]] = 1.0
        vector[_AT["aces_low"]] = (declared.aces or aces_under(view.rules, declared.direction)) is Aces.LOW


def _write_holdings(
    vector: "array[float]", view: View, seats: dict[Seat, int], picked: Collection[Card]
) -> None:
    hand, kitty, discards = _AT["hand"], _AT["kitty"], _AT["discards"]
    for card in view.hand:
        vector[(discards if card in picked else hand) + _CARD[card]] = 1.0
    for card in view.kitty:
        vector[kitty + _CARD[card]] = 1.0
    for card in view.discards:
        vector[discards + _CARD[card]] = 1.0
    for each in view.set_aside:
        vector[_AT["set_aside"] + seats[each.seat] * _JOKERS + _CARD[each.joker]] = 1.0


def _write_play(vector: "array[float]", view: View, seats: dict[Seat, int]) -> None:
    played, trick_number, led = _AT["played"], _AT["trick_number"], _AT["led"]
    for number, (plays, _) in enumerate(view.tricks, 1):
        vector[led + _CARD[plays[0].card]] = 1.0
        for play in plays:
            card = _CARD[play.card]
            vector[played + seats[play.seat] * _CARDS + card] = 1.0
            vector[trick_number + card] = number
    if view.trick:
        vector[_AT["leader"] + seats[view.trick[0].seat]] = 1.0
    for play in view.trick:
        vector[_AT["trick"] + seats[play.seat] * _CARDS + _CARD[play.card]] = 1.0


def _write_totals(vector: "array[float]", view: View, seat: Seat) -> None:
    north_south = seat.team == "NS"
    for name, tally in ("books", view.books), ("score", view.score), ("sets", view.sets):
        at = _AT[name]
        vector[at], vector[at + 1] = (tally.ns, tally.ew) if north_south else (tally.ew, tally.ns)
    vector[_AT["hands_scored"]] = len(view.results)
