"""Which card to try first. This changes how long a search takes, and never its answer."""

from collections.abc import Sequence
from functools import cache
from operator import itemgetter
from typing import NamedTuple

from attrs import frozen

from referee.solver.layout import TRUMPS, WORST, Layout, Run

Choice = tuple[float, Run]
_weight = itemgetter(0)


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
_FORCING = 22
"""For a card that is not the lowest, led to make an opponent cut."""
_LAST = -1000


@frozen(eq=False)
class Stance:
    """A seat, and all that the order of its cards owes to the trumps."""

    seat: int
    has_trumps: tuple[bool, ...]
    leads: _Leads
    discards: _Discards


@cache
def _stance(seat: int, has_trumps: tuple[bool, ...], longer: int) -> Stance:
    side = 0 if not any(has_trumps) else 1 if seat & 1 == longer else 2
    return Stance(seat, has_trumps, _LEADS[side], _DISCARDS[side])


def longer_team(trumps: bytes) -> int:
    return max((0, 2, 1, 3), key=trumps.count) & 1


def stances(trumps: bytes) -> list[Stance]:
    has_trumps, longer = tuple(seat in trumps for seat in range(4)), longer_team(trumps)
    return [_stance(seat, has_trumps, longer) for seat in range(4)]


def leads(suits: Sequence[Layout], stance: Stance) -> list[Run]:
    choices: list[Choice] = []
    for suit in suits:
        if suit.runs[stance.seat]:
            choices += suit.leads.get(stance) or suit.leads.setdefault(stance, _weigh_leads(suit, stance))
    choices.sort(key=_weight, reverse=True)
    return [run for _, run in choices]


def _weigh_leads(suit: Layout, stance: Stance) -> list[Choice]:
    seat, weights, best, lengths = stance.seat, stance.leads, suit.best, suit.lengths
    left, partner, right = seat + 1 & 3, seat ^ 2, seat + 3 & 3
    runs, theirs = suit.runs[seat], min(best[left], best[right])
    cuts = [
        suit.slot != TRUMPS and has and not count
        for has, count in zip(stance.has_trumps, lengths, strict=True)
    ]
    base = weights.own_card * lengths[seat] + weights.partners_card * lengths[partner]
    base += weights.void_opponent * ((not lengths[left]) + (not lengths[right]))
    if suit.slot == TRUMPS:
        if not stance.has_trumps[seat]:
            return [(_LAST, runs[0])]  # a joker in no trump
        base += weights.trumps if theirs < WORST else weights.trumps_that_they_lack
    elif stance.has_trumps[partner] and lengths[partner] == 1:
        base += weights.partners_last
    has_second = len(suit.holders) > 1 and suit.holders[1] & 1 == seat & 1

    def weigh(run: Run) -> int:
        low = run is runs[0]
        if cuts[left] or cuts[right]:
            if cuts[partner] and not cuts[right]:
                return weights.overcut + _FORCING * (not low)
            return (weights.left_cuts if cuts[left] else weights.right_cuts) + _FORCING * (not low)
        if cuts[partner] and (low or run.bit > theirs):
            return weights.partner_cuts if low else weights.high
        if run.bit < theirs:
            if best[partner] < run.bit:
                return weights.winner_under_partner
            if theirs == WORST:
                return weights.winner_unopposed
            return weights.winner_of_two if has_second else weights.winner
        if best[partner] < theirs:
            if not low:
                return weights.high_to_partner
            return weights.to_partners_two if has_second else weights.to_partner
        weight = weights.second_best * has_second
        if best[partner] < min(best[right], best[seat]):
            weight += weights.through_it
        elif best[seat] < min(best[left], best[partner]):
            weight += weights.up_to_it
        if run is runs[-1] and run.size > 1 and run.above < 3:
            return weight + weights.sequence
        return weight if low else weight + weights.high

    return [(base + weigh(run), run) for run in runs]


def follows(led: Layout, stance: Stance, waiting: int, winning: Run, is_partners: bool) -> list[Run]:
    """Lowest first, but before that the cheapest card that does a job which partner cannot."""
    seat, best = stance.seat, led.best
    runs = led.runs[seat]
    if winning.slot != led.slot or winning.bit < best[seat]:
        return runs
    threat, cover = (WORST, winning.bit) if is_partners else (winning.bit, WORST)
    left = seat + 1 & 3
    if waiting and best[left] < threat:
        threat = best[left]
    if waiting == 2:
        cover = best[seat ^ 2]
        if cover == WORST and stance.has_trumps[seat ^ 2]:
            return runs
    if cover < threat:
        return runs
    if threat < best[seat]:
        # The next seat can win, so at least make it pay.
        if waiting == 2 and cover < winning.bit:
            return runs
        threat = led.runs[left][0].bit
        if winning.bit < threat:
            if is_partners:
                return runs
            threat = winning.bit
    for at, run in enumerate(runs):
        if run.bit < threat:
            return [run, *runs[:at], *runs[at + 1 :]] if at else runs
    return runs


def discards(suits: Sequence[Layout], stance: Stance) -> list[Run]:
    choices: list[Choice] = []
    for suit in suits[1:]:
        if suit.runs[stance.seat]:
            choices += suit.discards.get(stance) or suit.discards.setdefault(
                stance, _weigh_discards(suit, stance)
            )
    choices.sort(key=_weight, reverse=True)
    return [run for _, run in choices]


def _weigh_discards(suit: Layout, stance: Stance) -> list[Choice]:
    seat, weights, best, lengths = stance.seat, stance.discards, suit.best, suit.lengths
    runs, own, theirs = suit.runs[seat], lengths[seat], max(lengths[seat ^ 1], lengths[seat ^ 3])
    weight = weights.own_card * own + weights.better_card * (runs[0].above + runs[0].size - 1)
    if not theirs:
        weight += weights.unopposed
    elif runs[0].bit < min(best[seat ^ 1], best[seat ^ 3]):
        weight += weights.winner
    elif runs[-1].above + 1 == own <= theirs:
        weight += weights.guard
    elif own > max(theirs, runs[-1].above):
        weight += weights.long_card
    if own < lengths[seat ^ 2] and stance.has_trumps[seat]:
        weight += weights.towards_a_cut
    if own <= lengths[seat ^ 2] and best[seat ^ 2] < best[seat]:
        weight += weights.partner_guards
    return [(weight + _LAST * at, run) for at, run in enumerate(runs)]


def cuts(
    suits: Sequence[Layout], led: Layout, stance: Stance, waiting: int, winning: Run, is_partners: bool
) -> list[Run]:
    """For a seat that has trumps and cannot follow: the cheapest that wins, if partner cannot; then discards."""
    seat, trumps = stance.seat, suits[TRUMPS]
    runs, left, partner = trumps.runs[seat], seat + 1 & 3, seat ^ 2
    # Trumps have the lowest bits, so bits compare across the two suits.
    threat, cover = (WORST, winning.bit) if is_partners else (winning.bit, WORST)
    if waiting:
        threat = min(threat, (led if led.lengths[left] else trumps).best[left])
    if waiting == 2:
        cover = (led if led.lengths[partner] else trumps).best[partner]
    if threat < cover:
        for at, run in enumerate(runs):
            if run.bit < threat:
                return [run, *discards(suits, stance), *runs[:at], *runs[at + 1 :]]
    return discards(suits, stance) + runs
