"""Leading to a trick: firm rules say which suits are in question, and the rest is weighed."""

from collections.abc import Sequence

from referee.bots.advice import Advice, Choice, Facts
from referee.bots.choices import best_of
from referee.bots.memory import Memory
from referee.engine.cards import Card, Suit

# The chance of holding at which a defender takes a winner at once, and takes one that would set the bid.
_SAFE_TO_CASH = 0.8
_WORTH_A_TRY = 0.1

Winners = dict[Suit, int]
"""For each suit that the seat holds, its winners against the other team."""
Shortlist = tuple[list[Suit], str | None]
"""The suits in question, with the reason if it is the same for all."""


def advise_lead(memory: Memory, legal: Sequence[Card]) -> Advice:
    # Every suited card may be led; only a joker in no trump may not, and that wins nothing.
    winners = {suit: memory.winners(suit, memory.opponents) for suit in memory.suits if suit}
    if not winners:
        return Advice(legal[0], "You have only jokers left.")
    trump = memory.trump
    suits, reason = _settling(memory, winners) or (
        _with_trumps(memory, trump, winners) if trump else _in_no_trump(memory, winners)
    )
    choices = [
        (_trump if suit is trump else _winner if winners[suit] else _loser)(memory, suit, winners)
        for suit in suits
    ]
    best = best_of(memory, choices)
    return Advice(best.move, reason, choices) if reason else best


def _settling(memory: Memory, winners: Winners) -> Shortlist | None:
    """Winners that make or set the contract. Without a trump to get back in, they may get no second turn."""
    trump = memory.trump
    if trump and (trump in winners or not memory.they_are_out(trump)):
        return None
    # Partner counts too: one who has to overtake may have no way back.
    sure = {suit: memory.winners(suit, memory.seat.clockwise[1:]) for suit in winners}
    if not 0 < memory.books_short <= sum(sure.values()):
        return None
    goal = "set them" if memory.defends else "make the contract"
    return [suit for suit in sure if sure[suit]], f"You hold enough sure winners to {goal}, so take them now."


def _with_trumps(memory: Memory, trump: Suit, winners: Winners) -> Shortlist:
    side = [suit for suit in winners if suit is not trump]
    if not side:
        return [trump], "You have only trumps left."
    bids, to_draw = memory.seat is memory.bidder, trump in winners and not memory.they_are_out(trump)
    if to_draw and not memory.defends and (winners[trump] or not bids):
        return [trump], None
    good = [suit for suit in side if winners[suit]]
    enough = _WORTH_A_TRY if memory.books_short == 1 else _SAFE_TO_CASH
    cashing = [
        suit for suit in good if memory.stands(memory.suits[suit][0], suit, memory.opponents) >= enough
    ]
    if cashing and memory.defends:
        return cashing, None
    if not good:
        for suit in side:
            if memory.cuts(memory.seat.partner, suit) * (1 - memory.cuts(memory.opponents[1], suit)) > 0.5:
                return [suit], f"Partner looks to be out of {suit}, and may cut."
    return list(winners) if to_draw else side, None


def _in_no_trump(memory: Memory, winners: Winners) -> Shortlist:
    partner, good = memory.seat.partner, [suit for suit in winners if winners[suit]]
    for suit in good:
        no_way_back = len(good) == 1 and winners[suit] > 1
        if winners[suit] == len(memory.suits[suit]) and (no_way_back or memory.they_are_out(suit)):
            return [suit], f"Your {suit} are good, so run them while you have the lead."
    if memory.seat is memory.bidder:
        return list(winners), None
    # A loser in a suit that partner lacks is a gift to the other team.
    reaching = [suit for suit in winners if suit in good or not memory.is_out(partner, suit)]
    partners = [suit for suit in reaching if memory.opened.get(suit) is partner]
    if partners and memory.bidder is partner:
        return [suit for suit in reaching if suit in good or suit in partners], None
    return reaching or list(winners), None


def _trump(memory: Memory, trump: Suit, winners: Winners) -> Choice:
    held, out, sure = memory.suits[trump], memory.out[trump], winners[trump]
    theirs = max(memory.share(seat, trump) for seat in memory.opponents) * out
    side_winners = sum(winners.values()) - sure
    facts: Facts = {
        "any": 1,
        "length": len(held),
        "outlasts them": len(held) > theirs + 0.5,
        "one of them is out": any(memory.is_out(seat, trump) for seat in memory.opponents),
        "side winners": side_winners,
        "side losers": len(memory.view.hand) - len(held) - side_winners,
    }
    if sure:
        facts |= {"best": 1, "best alone": sure == 1 < len(held), "draws all": sure >= out}
        return Choice(held[0], "Draw their trumps with the best one left.", "trump", facts)
    if memory.bidder is memory.seat.partner:
        return Choice(held[0], "Lead trumps to help partner draw them.", "trump", facts)
    in_sequence = _in_sequence(memory, held)
    reason = "Draw trumps, and force out the better ones."
    return Choice(held[0 if in_sequence else -1], reason, "trump", facts | {"sequence": in_sequence})


def _side_suit(memory: Memory, suit: Suit) -> Facts:
    opener = memory.opened.get(suit)
    return {
        "length": len(memory.suits[suit]),
        "out": memory.out[suit],
        "partner opened": opener is memory.seat.partner,
        "they opened": opener in memory.opponents,
        "left cuts": memory.cuts(memory.seat.left, suit),
        "bidder has none": memory.lacks(memory.bidder, suit) if memory.defends else 0,
    }


def _winner(memory: Memory, suit: Suit, winners: Winners) -> Choice:
    """A winner is never underled."""
    held, in_all = memory.suits[suit], sum(winners.values())
    facts = _side_suit(memory, suit) | {
        "any": 1,
        "right cuts": memory.cuts(memory.opponents[1], suit),
        "runs": winners[suit] == len(held),
        "only one": winners[suit] == 1,
        "last entry": in_all == 1,
        "losers": len(memory.view.hand) - in_all,
        "they have none": memory.they_are_out(suit),
    }
    if memory.better_out(held[0]):
        return Choice(held[0], f"The other team has no {suit} left.", "winner", facts)
    return Choice(held[0], f"It is the best of the {suit} still out.", "winner", facts)


def _loser(memory: Memory, suit: Suit, winners: Winners) -> Choice:
    held, partner = memory.suits[suit], memory.seat.partner
    in_sequence = _in_sequence(memory, held)
    facts = _side_suit(memory, suit) | {
        "better out": min(memory.better_out(held[0]), 4),
        "solid": sum(memory.better_out(card) <= 2 for card in held[1:4]),
        "sequence": in_sequence,
        "singleton": len(held) == 1 and (memory.trump is None or memory.trump in winners),
        "partner's share": memory.share(partner, suit),
        "partner threw": suit in memory.partner_threw,
    }
    if facts["partner opened"] and not memory.is_out(partner, suit):
        reason = f"Partner led {suit}, so lead them back."
    elif in_sequence:
        reason = f"Force out the better {suit}, to make your next one good."
    elif any(winners.values()):
        reason = f"Give up a book in {suit} now, and keep your best cards to get back in."
    else:
        reason = f"You have no sure winner to lead, so lead your weakest card in {suit}."
    return Choice(held[0 if in_sequence else -1], reason, "loser", facts)


def _in_sequence(memory: Memory, held: Sequence[Card]) -> bool:
    return len(held) > 1 and memory.better_out(held[0]) == memory.better_out(held[1]) <= 2
