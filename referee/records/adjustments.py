"""A director's points as they are written, and which of them may be written twice."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from referee.engine.seats import Team
from referee.records.record import HandRecord


class Adjustment(NamedTuple):
    line: int
    team: Team
    points: int
    form: Literal["row", "line", "addressed line"]
    """An addressed line ends in its hand's number."""


def written_twice(
    hands: Sequence[tuple[HandRecord, Sequence[Adjustment]]],
) -> Iterator[tuple[HandRecord, Adjustment]]:
    """Each that has the team and the points of another, and that nothing places in another hand than that one."""
    first, last = hands[0][0].line, hands[-1][0].line
    unmatched_rows = Counter[tuple[Team, int]]()
    outside = []
    for hand, adjustments in hands:
        seen: dict[tuple[Team, int], Adjustment] = {}
        for each in sorted(adjustments, key=lambda each: each.form != "row"):
            key = each.team, each.points
            if key in seen and each.points:
                unmatched_rows[key] -= seen[key].form == "row"
                yield hand, each
            elif each.points:
                seen[key] = each
                unmatched_rows[key] += each.form == "row"
                if each.form == "line" and not first < each.line < last:
                    outside.append((hand, each))
    # A line above or below all the hands may sum up a row anywhere among them.
    yield from ((hand, each) for hand, each in outside if unmatched_rows[each.team, each.points] > 0)
