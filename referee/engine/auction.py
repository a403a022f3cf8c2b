"""Which bids there are, and which outbids which."""

from collections.abc import Sequence
from functools import lru_cache
from typing import assert_never

from referee.engine.bids import PASS, Bid, Direction, Trump
from referee.engine.events import BidMade
from referee.engine.refusals import Reason, Refused
from referee.engine.rules import Rules
from referee.engine.seats import SEATS, Seat

_UP, _DOWN, _NO_TRUMP = Direction.UPTOWN, Direction.DOWNTOWN, Trump.NO_TRUMP

Form = tuple[Direction | None, Trump | None]

CALLS = len(SEATS)
"""BID-1. Each seat bids or passes once."""


def bidding_order(dealer: Seat) -> tuple[Seat, ...]:
    """BID-1. From the dealer's left, so that the dealer is last."""
    return dealer.left.clockwise


def next_to_bid(seat: Seat) -> Seat:
    """BID-1. The turn goes clockwise, also from a seat that called out of turn."""
    return seat.left


@lru_cache(maxsize=256)
def bid_forms(rules: Rules) -> dict[Form, int]:
    """BID-2. What a bid may name beside its level, and how that ranks within the level."""
    match rules.bidding:
        case "low-beats-high":
            return {(_UP, None): 0, (_DOWN, None): 1, (None, _NO_TRUMP): 2}
        case "low-equals-high":
            return {(_UP, None): 0, (_DOWN, None): 0, (None, _NO_TRUMP): 1}
        case "level-or-no-trump":
            return {(None, None): 0, (None, _NO_TRUMP): 1}
        case "level-only":
            return {(None, None): 0}
        case "level-and-direction":
            return {(direction, trump): 0 for direction in Direction for trump in (None, *Trump)}
        case _:
            assert_never(rules.bidding)


def standing_bid(auction: Sequence[BidMade]) -> BidMade | None:
    """BID-6. Each bid outbids the one before, so the last stands."""
    for call in reversed(auction):
        if not call.bid.is_pass:
            return call
    return None


def _rank(forms: dict[Form, int], bid: Bid) -> tuple[int, int]:
    return bid.level, forms.get((bid.direction, bid.trump), 0)


def bid_refusal(rules: Rules, standing: Bid | None, by_dealer: bool, bid: Bid) -> Refused | None:
    if bid.is_pass:
        if by_dealer and standing is None and rules.all_pass == "dealer-bids":
            return Refused(Reason.DEALER_MUST_BID, "The other three passed, so the dealer must bid.", "BID-5")
        return None
    forms = bid_forms(rules)
    if (bid.direction, bid.trump) not in forms:
        lowest = (Bid(rules.lowest_level(no_trump=form[1] is _NO_TRUMP), *form) for form in list(forms)[:3])
        examples = ", ".join(map(str, lowest))
        return Refused(
            Reason.BID_NOT_ALLOWED, f"'{bid}' is no bid at this table. Bid like this: {examples}.", "BID-2"
        )
    if not 1 <= bid.level <= rules.top_level:
        return Refused(
            Reason.BID_NOT_ALLOWED, f"Bids run from {rules.min_bid} to {rules.top_level}.", "BID-3"
        )
    if bid.level < (least := rules.lowest_level(no_trump=bid.trump is _NO_TRUMP)):
        kind = "no trump bid" if least > rules.min_bid else "bid"
        return Refused(Reason.BID_TOO_LOW, f"The lowest {kind} at this table is {least}.", "BID-3")
    if standing is not None:
        rank, to_beat = _rank(forms, bid), _rank(forms, standing)
        may_match = by_dealer and rules.dealer_may_match
        if rank < to_beat or (rank == to_beat and not may_match):
            return Refused(Reason.BID_TOO_LOW, f"'{bid}' does not outbid '{standing}'.", "BID-4")
    return None


@lru_cache(maxsize=4096)
def legal_bids(rules: Rules, standing: Bid | None, by_dealer: bool) -> tuple[Bid, ...]:
    bids = [Bid(level, *form) for level in range(1, rules.top_level + 1) for form in bid_forms(rules)]
    return tuple(bid for bid in (PASS, *bids) if bid_refusal(rules, standing, by_dealer, bid) is None)
