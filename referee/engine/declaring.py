"""What the high bidder may declare."""

from functools import lru_cache

from referee.engine.auction import bid_forms
from referee.engine.bids import Aces, Bid, Declaration, Direction, Trump
from referee.engine.contract import aces_under
from referee.engine.refusals import Reason, Refused
from referee.engine.rules import Rules


def declaration_refusal(rules: Rules, bid: Bid, declaration: Declaration) -> Refused | None:
    def refused(message: str, rule: str) -> Refused:
        return Refused(Reason.DECLARATION_NOT_ALLOWED, message, rule)

    if bid.direction not in (None, declaration.direction):
        return refused(f"The bid was '{bid}', so the contract must be {bid.direction}.", "CONTRACT-2")
    if bid.trump not in (None, declaration.trump):
        return refused(f"The bid was '{bid}', so the contract must be in {bid.trump}.", "CONTRACT-2")
    # Where no trump is a rung of its own in the auction, any other bid promises a suit.
    if declaration.trump == "no trump" and bid.trump is None and (None, Trump.NO_TRUMP) in bid_forms(rules):
        return refused(f"The bid was '{bid}', which promises a trump suit.", "CONTRACT-2")
    if declaration.trump == "no trump" and bid.level < rules.min_no_trump_bid:
        return refused(f"No trump needs a bid of {rules.min_no_trump_bid} or more at this table.", "BID-3")
    chooses = aces_under(rules, declaration.direction) is None
    if chooses and declaration.aces is None:
        return refused("Downtown at this table, the bidder says 'aces high' or 'aces low'.", "CONTRACT-3")
    if declaration.aces is not None and not chooses:
        return refused("The rules settle where aces rank in this contract; leave that out.", "CONTRACT-3")
    return None


@lru_cache(maxsize=4096)
def legal_declarations(rules: Rules, bid: Bid) -> tuple[Declaration, ...]:
    every = (Declaration(way, trump, aces) for way in Direction for trump in Trump for aces in (None, *Aces))
    return tuple(each for each in every if declaration_refusal(rules, bid, each) is None)
