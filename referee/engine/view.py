"""All that one viewer knows, laid out for drawing a screen."""

from collections.abc import Mapping
from typing import TypeVar

from attrs import field, frozen

from referee.engine.cards import Card, cards_in
from referee.engine.claims import trick_winners
from referee.engine.contract import Contract
from referee.engine.events import AuctionWon, BidMade, CardPlayed, GameEnded, JokerSetAside
from referee.engine.rules import Rules
from referee.engine.scoring import count_books
from referee.engine.seats import Seat, Tally, Team
from referee.engine.state import HandResult, Phase, State, Trick


@frozen(kw_only=True)
class View:
    seat: Seat | None
    """Whose view this is; None for a host or a spectator."""
    rules: Rules
    phase: Phase
    turn: Seat | None
    hand_number: int
    dealer: Seat | None
    auction: tuple[BidMade, ...]
    winning_bid: AuctionWon | None
    contract: Contract | None
    hand: tuple[Card, ...] = field(repr=False)
    """The viewer's cards, in the contract's order once there is one."""
    kitty: tuple[Card, ...] = field(repr=False)
    """The kitty as dealt, if the viewer has seen it."""
    discards: tuple[Card, ...] = field(repr=False)
    set_aside: tuple[JokerSetAside, ...]
    card_counts: Mapping[str, int]
    trick: tuple[CardPlayed, ...]
    tricks: tuple[Trick, ...]
    """This hand's finished tricks."""
    books: Tally
    score: Tally
    sets: Tally
    results: tuple[HandResult, ...]
    """The score sheet."""
    end: GameEnded | None

    @property
    def last_trick(self) -> Trick | None:
        return self.tricks[-1] if self.tricks else None

    @property
    def last_result(self) -> HandResult | None:
        return self.results[-1] if self.results else None

    @property
    def winner(self) -> Team | None:
        return self.end.winner if self.end else None


V = TypeVar("V", bound=View)


def view_of(seen: State, viewer: Seat | None) -> View:
    """`seen` must have evolved from the events visible to this viewer: nothing is hidden here."""
    return view_as(View, seen, viewer)


def view_as(kind: type[V], seen: State, viewer: Seat | None, **more: object) -> V:
    """`view_of` as a subclass, with its further fields."""
    hand, sheet, contract = seen.hand, seen.sheet, seen.hand.contract
    own = cards_in(seen.holdings[viewer].mask) if viewer else ()
    return kind(
        seat=viewer,
        rules=seen.rules,
        phase=seen.phase,
        turn=seen.turn,
        hand_number=hand.number,
        dealer=hand.dealer,
        auction=hand.auction,
        winning_bid=hand.won,
        contract=contract,
        hand=contract.ranking.sort(own) if contract else own,
        kitty=cards_in(hand.kitty.mask),
        discards=cards_in(hand.discards.mask) if hand.discards else (),
        set_aside=hand.set_aside,
        card_counts={seat: cards.count for seat, cards in seen.holdings.items()},
        trick=seen.trick,
        tricks=seen.tricks,
        books=count_books(seen.rules, contract.bidder, trick_winners(seen)) if contract else Tally(),
        score=sheet.score,
        sets=sheet.sets,
        results=sheet.results,
        end=sheet.end,
        **more,
    )
