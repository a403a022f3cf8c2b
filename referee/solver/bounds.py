"""Tricks that are sure without a search, and the ranks that make them so."""

from collections.abc import Sequence

from referee.solver.bits import BEST, TRUMPS, YES
from referee.solver.suit_layout import SuitLayout


def sure_verdict(suits: Sequence[SuitLayout], leader: int, wanted: int, left: int) -> int | None:
    """Whether the leader's team takes `wanted` of the `left` tricks, if that is plain."""
    ours, theirs = suits[TRUMPS].plans[leader]
    if len(theirs) > left - wanted + 1:
        return theirs[left - wanted + 1]
    for tricks, drawing, cutters, partners_trumps, own_trumps in ours:
        short = wanted - len(tricks) + 1
        if short <= 0:
            return tricks[wanted] | YES
        # A hand with nothing but trumps would have to cut its own side's winner.
        if short > left - partners_trumps:
            continue
        own: list[tuple[int, int, int]] = []
        partners: list[tuple[int, int, int]] = []
        total = partners_total = 0
        can_cross = False
        for suit in suits[1:]:
            holder, count, rounds = suit.winners
            if holder != leader and holder != leader ^ 2:
                continue
            for seat in cutters:
                if suit.lengths[seat] < count:
                    count = suit.lengths[seat]
            if holder == leader:
                own.append((suit.slot, count, rounds))
                total += count
            elif count and suit.lengths[leader] and not can_cross:
                partners.insert(0, (suit.slot, count, rounds))
                partners_total += count
                can_cross = True
            else:
                partners.append((suit.slot, count, rounds))
                partners_total += count
        if total >= short or (can_cross and total + partners_total >= short <= left - own_trumps):
            return _cashed(own + partners, short) | tricks[-1] | drawing | YES
    return None


def _cashed(winners: list[tuple[int, int, int]], short: int) -> int:
    """The ranks relied on for the first `short` of these tricks. A card that nobody can follow needs none."""
    ranks = 0
    for slot, count, rounds in winners:
        ranks |= BEST[slot][min(count, rounds, short)]
        short -= count
        if short <= 0:
            break
    return ranks
