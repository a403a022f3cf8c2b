"""What the desk may offer under some rules, so that it needs to know none of them."""

from functools import lru_cache

from referee.engine.auction import legal_bids
from referee.engine.bids import Aces, Declaration, Direction, Trump
from referee.engine.cards import Cards, deck
from referee.engine.contract import aces_under, ranking_under
from referee.engine.declaring import legal_declarations
from referee.engine.rules import Rules
from referee.engine.seats import SEATS, Seat
from referee.engine.tricks import allowed_cards, first_leader
from referee.replay import schema


@lru_cache(maxsize=16)
def contract_choices(rules: Rules) -> schema.ContractChoices:
    declared = {
        (declaration.trump, bid.level)
        for bid in legal_bids(rules, None, True)
        if not bid.is_pass
        for declaration in legal_declarations(rules, bid)
    }
    return {
        "levels": {trump: sorted(level for each, level in declared if each is trump) for trump in Trump},
        "aces": {Direction.DOWNTOWN: [_aces(rules, aces) for aces in Aces]},
        "firstLeader": {bidder: leader for bidder in SEATS if (leader := _first_leader(rules, bidder))},
        "lateLeads": {trump: cards for trump in Trump if (cards := _late_leads(rules, trump))},
    }


def _aces(rules: Rules, aces: Aces) -> schema.AcesChoice:
    """Where the bidder has no say, a table that played aces the other way has a house rule, and broke none."""
    ruled = aces_under(rules, Direction.DOWNTOWN)
    return {
        "rank": aces,
        "usual": aces is ruled,
        "declared": "" if ruled else f"aces {aces}",
        "options": {"downtown_ace": aces} if ruled not in (None, aces) else {},
    }


def _first_leader(rules: Rules, bidder: Seat) -> Seat | None:
    leaders = {first_leader(rules, bidder, dealer) for dealer in SEATS}
    return leaders.pop() if len(leaders) == 1 else None


def _late_leads(rules: Rules, trump: Trump) -> list[str]:
    cards = Cards.of(card for card in deck(rules.jokers) if card.suit or not rules.sets_jokers_aside)
    ranking = ranking_under(rules, Declaration(Direction.UPTOWN, trump))
    allowed = allowed_cards(rules, ranking, cards, ())
    return [card for card in cards if not card.bit & allowed]
