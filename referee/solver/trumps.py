"""The tricks that the trumps alone make sure."""

from typing import NamedTuple

from referee.solver.bits import BEST, TRUMPS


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
