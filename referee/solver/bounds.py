"""Tricks that are sure without a search, and the ranks that make them so."""

from collections.abc import Sequence
from typing import NamedTuple

from referee.solver.layout import BEST, TRUMPS, YES, Layout


class Plan(NamedTuple):
    """The leader draws some trumps, cashes the side suits, and leaves one hand's trumps to take their tricks."""

    trump_tricks: list[int]
    drawing: int
    """The trumps that are drawn with."""
    cutters: list[int]
    """The opponents who have a trump after that."""
    partners_trumps: int
    """Partner's, if any is left after that."""
    own_trumps: int


class Plans(NamedTuple):
    ours: list[Plan]
    theirs: list[int]
    """The other team's sure trump tricks."""


def trump_tricks(trumps: bytes, seat: int, drawn: int = 0) -> list[int]:
    """For 0, 1, 2... tricks that the seat's trumps bring however the play goes, the ranks relied on.

    Each of them falls on a different trick, which only a better trump of the other team can take. If the
    seat first leads its `drawn` top trumps, each opponent gives up that many.
    """
    own, left, right = trumps.count(seat), trumps.count(seat ^ 1), trumps.count(seat ^ 3)
    ranks = [0] * (1 + max(own - left - right, 0))
    ahead = 0
    for place, holder in enumerate(trumps):
        if place == drawn:
            by_length = own - max(left - drawn, 0) - max(right - drawn, 0)
            ranks += [BEST[TRUMPS][drawn]] * (by_length + 1 - len(ranks))
        if holder == seat:
            ahead += 1
            if ahead == len(ranks):
                ranks.append(BEST[TRUMPS][place + 1])
        elif holder != seat ^ 2:
            ahead -= 1
    return ranks


def plans(trumps: bytes) -> list[Plans]:
    """For each seat as the leader, given the holders of the trumps."""
    lengths = [trumps.count(seat) for seat in range(4)]
    sure = [trump_tricks(trumps, seat) for seat in range(4)]

    def plan(leader: int, tricks: list[int], drawn: int) -> Plan:
        cutters = [seat for seat in (leader ^ 1, leader ^ 3) if lengths[seat] > drawn]
        partners = lengths[leader ^ 2] if lengths[leader ^ 2] > drawn else 0
        return Plan(tricks, BEST[TRUMPS][drawn], cutters, partners, lengths[leader])

    found = []
    for leader in range(4):
        top = len(trumps) - len(trumps.lstrip(bytes([leader])))
        drawn = min(top, max(lengths[leader ^ 1], lengths[leader ^ 3]))
        own = trump_tricks(trumps, leader, drawn) if drawn else sure[leader]
        ours = [plan(leader, own, drawn)]
        if len(sure[leader ^ 2]) > len(own):
            ours.append(plan(leader, sure[leader ^ 2], 0))
        found.append(Plans(ours, max(sure[leader ^ 1], sure[leader ^ 3], key=len)))
    return found


def sure_verdict(suits: Sequence[Layout], leader: int, wanted: int, left: int) -> int | None:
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
