"""The weights by which a seat's leads and discards are put in order. Which set applies depends on the trumps."""

from functools import cache
from typing import NamedTuple

from attrs import frozen

from referee.solver.bits import Run

WeightedRun = tuple[float, Run]


class _Leads(NamedTuple):
    # For the suit.
    own_card: int
    partners_card: int
    void_opponent: int
    trumps: int
    trumps_that_they_lack: int
    partners_last: int
    # For the card: one of these.
    overcut: int
    left_cuts: int
    right_cuts: int
    partner_cuts: int
    winner: int
    winner_of_two: int
    winner_unopposed: int
    winner_under_partner: int
    to_partner: int
    to_partners_two: int
    high_to_partner: int
    sequence: int
    high: int
    # Where the other team has the best card.
    through_it: int
    up_to_it: int
    second_best: int


class _Discards(NamedTuple):
    own_card: float
    better_card: float
    unopposed: int
    winner: int
    guard: int
    long_card: int
    towards_a_cut: int
    partner_guards: int


# Fitted to the work done on 1,600 bid hands: with no trumps left, for the side longer in trumps, for the other.
_LEADS = (
    _Leads(-1, 8, -41, 0, 0, 0, 0, 0, 0, 0, 20, 56, 61, 58, 45, 58, 29, 40, -5, 11, -26, 19),
    _Leads(3, 9, -55, -5, -50, 22, -6, -17, -5, 60, 57, 47, 6, 35, 48, 17, 18, 26, 9, 21, -28, 1),
    _Leads(-2, 4, -37, -22, -8, 3, 13, -21, -43, 85, 45, 59, 21, 54, 44, 31, 20, 16, -30, 7, -19, 20),
)
_DISCARDS = (
    _Discards(0.8, 0.9, -7, -16, -4, -18, 0, 11),
    _Discards(4.6, 0.2, -12, -18, -18, -1, 8, -3),
    _Discards(4.4, 0.1, -12, -16, -2, 0, 9, -13),
)


@frozen(eq=False)
class Ordering:
    """A seat, and all that the order of its cards owes to the trumps."""

    seat: int
    has_trumps: tuple[bool, ...]
    leads: _Leads
    discards: _Discards


@cache
def _ordering(seat: int, has_trumps: tuple[bool, ...], longer: int) -> Ordering:
    side = 0 if not any(has_trumps) else 1 if seat & 1 == longer else 2
    return Ordering(seat, has_trumps, _LEADS[side], _DISCARDS[side])


def longer_team(trumps: bytes) -> int:
    return max((0, 2, 1, 3), key=trumps.count) & 1


def orderings(trumps: bytes) -> list[Ordering]:
    has_trumps, longer = tuple(seat in trumps for seat in range(4)), longer_team(trumps)
    return [_ordering(seat, has_trumps, longer) for seat in range(4)]
