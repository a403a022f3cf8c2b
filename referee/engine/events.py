"""What happened in a game. Events record outcomes, so replaying them needs no judgement.

Fields that may hold a hidden card are left out of the repr.
"""

from collections.abc import Mapping
from enum import StrEnum

from attrs import field, frozen

from referee.engine.bids import Bid, Declaration
from referee.engine.cards import Card, Cards
from referee.engine.fields import later
from referee.engine.rules import Rules
from referee.engine.seats import Seat, Tally, Team


class Ending(StrEnum):
    """Why a game ended."""

    TARGET = "target"
    MAX_SETS = "max-sets"
    MAX_HANDS = "max-hands"
    MAX_DEALS = "max-deals"
    RESIGNED = "resigned"
    FORFEIT = "forfeit"
    ABANDONED = "abandoned"
    EXPIRED = "expired"
    """It never started, or was left idle."""
    RESTORED = "restored"
    """Its server was restored from a backup, which may lack moves that the players saw."""
    LAST_HAND = "last-hand"
    """The round's time ran out, or the host called the last hand."""


ENDINGS_BY_TOTALS = (Ending.TARGET, Ending.MAX_SETS, Ending.MAX_HANDS)


@frozen
class GameCreated:
    rules: Rules
    dealer: Seat | None
    """The first dealer, or None to draw one."""
    score: Tally


@frozen
class Dealt:
    hand: int
    dealer: Seat
    hands: Mapping[Seat, Cards] = field(repr=False, hash=False)
    kitty: Cards = field(repr=False)
    draw_order: tuple[Card, ...] = field(default=(), repr=False)
    """The whole deck, where jokers are set aside; else empty."""


@frozen
class BidMade:
    seat: Seat
    bid: Bid


@frozen
class AuctionWon:
    seat: Seat
    bid: Bid


@frozen
class HandThrownIn:
    hand: int
    kitty: Cards


@frozen
class KittyTaken:
    seat: Seat
    cards: Cards = field(repr=False)


@frozen
class Discarded:
    seat: Seat
    cards: Cards = field(repr=False)


@frozen
class Declared:
    seat: Seat
    declaration: Declaration


@frozen
class KittySported:
    cards: Cards


@frozen
class JokerSetAside:
    seat: Seat
    joker: Card
    replacement: Card | None = field(repr=False)
    """None for a viewer who may not see it."""


@frozen
class PlayStarted:
    leader: Seat


@frozen
class CardPlayed:
    seat: Seat
    card: Card


@frozen
class TrickWon:
    trick: int
    seat: Seat


@frozen
class Claimed:
    seat: Seat


@frozen
class Conceded:
    seat: Seat


@frozen
class CardsShown:
    """What each seat still held at a claim or a concession."""

    hands: Mapping[Seat, Cards] = field(hash=False)


@frozen
class HandScored:
    hand: int
    books: Tally
    points: Tally
    made: bool
    boston: Team | None
    score: Tally
    """The totals after this hand."""
    kitty: Cards
    discards: Cards


@frozen
class GameEnded:
    reason: Ending
    winner: Team | None
    score: Tally
    seat: Seat | None = None
    """Who resigned or ran out of time."""
    by_host: bool = later(False)
    """Whether the host gave this forfeit."""


Event = (
    GameCreated
    | Dealt
    | BidMade
    | AuctionWon
    | HandThrownIn
    | KittyTaken
    | Discarded
    | Declared
    | KittySported
    | JokerSetAside
    | PlayStarted
    | CardPlayed
    | TrickWon
    | Claimed
    | Conceded
    | CardsShown
    | HandScored
    | GameEnded
)
