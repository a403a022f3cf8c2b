"""A sheet's running totals as the table wrote them, and the points that they imply."""

from collections.abc import Iterable, Mapping
from functools import reduce

from referee.engine.seats import Tally, Team
from referee.records.record import Count, HandRecord, Noted, filled


def add_points_from_totals(hands: Iterable[HandRecord]) -> None:
    """For the rows that give nothing else. It waits for the last line, which may add a penalty to any hand."""
    running = Tally()
    for hand in hands:
        own = [each.value for each in hand.totals if hand.on_sheet and each.line == hand.line]
        if own and not (hand.points or hand.books or hand.calls):
            hand.points = Noted(_gain(_with(running, hand.score), own[0]), hand.line)
        running = _totals_after(running, hand)


def gain_since(hands: Iterable[HandRecord], totals: Mapping[Team, int]) -> dict[Team, int]:
    """How far these totals are from those after the last hand."""
    return _gain(reduce(_totals_after, hands, Tally()), totals)


def _totals_after(running: Tally, hand: HandRecord) -> Tally:
    """A director's points come after the hand's own row, and before any row below it."""
    own = [each for each in hand.totals if each.line == hand.line]
    below = [each for each in hand.totals if each.line != hand.line]
    return _with(_with(running, hand.score, *own) + hand.adjustment, *below)


def _with(totals: Tally, *written: Count | None) -> Tally:
    for count in filter(None, written):
        totals = filled(count.value, totals)
    return totals


def _gain(before: Tally, after: Mapping[Team, int]) -> dict[Team, int]:
    return {team: total - before[team] for team, total in after.items()}
