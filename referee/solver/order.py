"""Which card to try first. This changes how long a search takes, and never its answer."""

from collections.abc import Sequence
from operator import itemgetter

from referee.solver.bits import TRUMPS, WORST, Run
from referee.solver.suit_layout import SuitLayout
from referee.solver.weights import Ordering, WeightedRun

_weight = itemgetter(0)
_FORCING = 22
"""For a card that is not the lowest, led to make an opponent cut."""
_LAST = -1000


def leads(suits: Sequence[SuitLayout], ordering: Ordering) -> list[Run]:
    choices: list[WeightedRun] = []
    for suit in suits:
        if suit.runs[ordering.seat]:
            choices += suit.leads.get(ordering) or suit.leads.setdefault(
                ordering, _weigh_leads(suit, ordering)
            )
    choices.sort(key=_weight, reverse=True)
    return [run for _, run in choices]


def _weigh_leads(suit: SuitLayout, ordering: Ordering) -> list[WeightedRun]:
    seat, weights, best, lengths = ordering.seat, ordering.leads, suit.best, suit.lengths
    left, partner, right = seat + 1 & 3, seat ^ 2, seat + 3 & 3
    runs, theirs = suit.runs[seat], min(best[left], best[right])
    cuts = [
        suit.slot != TRUMPS and has and not count
        for has, count in zip(ordering.has_trumps, lengths, strict=True)
    ]
    base = weights.own_card * lengths[seat] + weights.partners_card * lengths[partner]
    base += weights.void_opponent * ((not lengths[left]) + (not lengths[right]))
    if suit.slot == TRUMPS:
        if not ordering.has_trumps[seat]:
            return [(_LAST, runs[0])]  # a joker in no trump
        base += weights.trumps if theirs < WORST else weights.trumps_that_they_lack
    elif ordering.has_trumps[partner] and lengths[partner] == 1:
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


def follows(led: SuitLayout, ordering: Ordering, waiting: int, winning: Run, is_partners: bool) -> list[Run]:
    """Lowest first, but before that the cheapest card that does a job which partner cannot."""
    seat, best = ordering.seat, led.best
    runs = led.runs[seat]
    if winning.slot != led.slot or winning.bit < best[seat]:
        return runs
    threat, cover = (WORST, winning.bit) if is_partners else (winning.bit, WORST)
    left = seat + 1 & 3
    if waiting and best[left] < threat:
        threat = best[left]
    if waiting == 2:
        cover = best[seat ^ 2]
        if cover == WORST and ordering.has_trumps[seat ^ 2]:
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


def discards(suits: Sequence[SuitLayout], ordering: Ordering) -> list[Run]:
    choices: list[WeightedRun] = []
    for suit in suits[1:]:
        if suit.runs[ordering.seat]:
            choices += suit.discards.get(ordering) or suit.discards.setdefault(
                ordering, _weigh_discards(suit, ordering)
            )
    choices.sort(key=_weight, reverse=True)
    return [run for _, run in choices]


def _weigh_discards(suit: SuitLayout, ordering: Ordering) -> list[WeightedRun]:
    seat, weights, best, lengths = ordering.seat, ordering.discards, suit.best, suit.lengths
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
    if own < lengths[seat ^ 2] and ordering.has_trumps[seat]:
        weight += weights.towards_a_cut
    if own <= lengths[seat ^ 2] and best[seat ^ 2] < best[seat]:
        weight += weights.partner_guards
    return [(weight + _LAST * at, run) for at, run in enumerate(runs)]


def cuts(
    suits: Sequence[SuitLayout],
    led: SuitLayout,
    ordering: Ordering,
    waiting: int,
    winning: Run,
    is_partners: bool,
) -> list[Run]:
    """For a seat that has trumps and cannot follow: the cheapest that wins, if partner cannot; then discards."""
    seat, trumps = ordering.seat, suits[TRUMPS]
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
                return [run, *discards(suits, ordering), *runs[:at], *runs[at + 1 :]]
    return discards(suits, ordering) + runs
