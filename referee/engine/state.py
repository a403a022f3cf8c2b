"""Where a game stands.

`State`, `Hand` and `Trick` are named tuples because one is built on every move, and a tuple is the cheapest
immutable value. What changes with each card sits at the top; the rest is shared between states.
"""

from __future__ import annotations

from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

from attrs import frozen

from referee.engine.cards import NO_CARDS, Card, Cards
from referee.engine.contract import Contract
from referee.engine.events import (
    AuctionWon,
    BidMade,
    CardPlayed,
    Claimed,
    Conceded,
    GameCreated,
    GameEnded,
    JokerSetAside,
)
from referee.engine.fields import later
from referee.engine.rules import Rules
from referee.engine.seats import SEATS, Seat, Tally, Team


class Phase(StrEnum):
    WAITING = "waiting"
    BIDDING = "bidding"
    DECLARING = "declaring"
    DISCARDING = "discarding"
    PLAYING = "playing"
    BETWEEN_HANDS = "between-hands"
    OVER = "over"


# Python 3.11 is slow to look up an enum's member, and these are read on every move.
WAITING, BIDDING, DECLARING, DISCARDING, PLAYING, BETWEEN_HANDS, OVER = Phase


class Trick(NamedTuple):
    plays: tuple[CardPlayed, ...]
    winner: Seat


@frozen
class HandResult:
    """A line of the score sheet."""

    hand: int
    dealer: Seat
    contract: Contract
    trick_winners: tuple[Seat, ...]
    books: Tally
    points: Tally
    made: bool
    boston: Team | None
    score: Tally
    """The totals after this hand."""
    kitty: Cards
    discards: Cards
    claimed_by: Seat | None = later(None)
    conceded_by: Seat | None = later(None)
    shown: Mapping[Seat, Cards] = later({}, hash=False)
    """After a claim or a concession, what each seat still held."""


class Hand(NamedTuple):
    """The hand in play, or else the last one: all but its tricks."""

    number: int = 0
    dealer: Seat | None = None
    kitty: Cards = NO_CARDS
    draw_order: tuple[Card, ...] = ()
    auction: tuple[BidMade, ...] = ()
    won: AuctionWon | None = None
    contract: Contract | None = None
    sported: bool = False
    discards: Cards | None = None
    set_aside: tuple[JokerSetAside, ...] = ()
    stop: Claimed | Conceded | None = None
    """What ended the play early."""
    shown: bool = False

    def __repr__(self) -> str:
        return f"<Hand {self.number}>"


@frozen
class Sheet:
    score: Tally
    sets: Tally = Tally()  # noqa: RUF009 (a Tally is immutable)
    results: tuple[HandResult, ...] = ()
    end: GameEnded | None = None


class State(NamedTuple):
    phase: Phase
    turn: Seat | None
    """None when no seat is to move: the referee is, or the next deal, or the game is over."""
    holdings: Mapping[Seat, Cards]
    trick: tuple[CardPlayed, ...]
    tricks: tuple[Trick, ...]
    hand: Hand
    sheet: Sheet
    rules: Rules

    def __repr__(self) -> str:
        return f"<State of hand {self.hand.number}: {self.phase}, turn {self.turn}>"


def start(created: GameCreated) -> State:
    holdings = dict.fromkeys(SEATS, NO_CARDS)
    return State(
        WAITING, None, holdings, (), (), Hand(dealer=created.dealer), Sheet(created.score), created.rules
    )


def dealer_after(dealer: Seat, hands: int) -> Seat:
    """DEAL-2. The deal passes left after every hand."""
    return dealer.clockwise[hands % len(SEATS)]


def next_dealer(state: State) -> Seat | None:
    """None where the first dealer is still to be drawn."""
    dealer = state.hand.dealer
    return dealer_after(dealer, 1) if dealer and state.hand.number else dealer
