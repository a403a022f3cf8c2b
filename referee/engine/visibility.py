"""Who sees what. No other code decides this."""

from typing import assert_never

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
from referee.engine.seats import Seat


def visible(event: Event, viewer: Seat | None) -> Event:
    """The event as a seat sees it, or with None as anyone may. The same object, if nothing is hidden."""
    match event:
        case (
            CardPlayed()
            | TrickWon()
            | BidMade()
            | AuctionWon()
            | Declared()
            | PlayStarted()
            | KittySported()
            | Claimed()
            | Conceded()
            | CardsShown()
            | HandScored()
            | HandThrownIn()
            | GameCreated()
            | GameEnded()
        ):
            return event
        case Dealt():
            hands = {
                seat: cards if seat is viewer else cards.face_down() for seat, cards in event.hands.items()
            }
            return Dealt(event.hand, event.dealer, hands, event.kitty.face_down())
        case KittyTaken() | Discarded():  # KITTY-2
            return event if event.seat is viewer else type(event)(event.seat, event.cards.face_down())
        case JokerSetAside():  # JOKER-5
            return event if event.seat is viewer else JokerSetAside(event.seat, event.joker, None)
        case _:
            assert_never(event)
