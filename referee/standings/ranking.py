"""Putting teams in order, with a tournament's tie-breaks."""

import re
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import groupby

from referee.engine.refusals import Malformed, in_series, quoted
from referee.standings.names import alphabetical
from referee.standings.teams import Entrant
from referee.standings.totals import TeamTotals

KEYS = ("wins", "points", "margin", "head-to-head", "hands", "bostons", "matchpoints")
DEFAULT_ORDER = ("wins", "points")
DUPLICATE_ORDER = ("matchpoints",)

Teams = Mapping[Entrant, TeamTotals]


def parse_order(text: str) -> tuple[str, ...]:
    """Keys with commas or spaces between them. Raises `Malformed`."""
    words = re.sub(r"head[ _]to[ _]head", "head-to-head", text.lower()).replace(",", " ").split()
    for word in words or [text]:
        if word not in KEYS:
            raise Malformed(
                f"Teams cannot be ranked by {quoted(word)}. Choose from {in_series(KEYS, 'and')}."
            )
    return tuple(dict.fromkeys(words))


def ranked(teams: Teams, order: Sequence[str]) -> Iterator[tuple[int, Entrant]]:
    """Each team after its rank, the best first. Level teams share a rank."""
    rank = 1
    by_name = sorted(teams, key=lambda team: alphabetical(team.name))
    for level in _levels(by_name, teams, order):
        yield from ((rank, team) for team in level)
        rank += len(level)


def _levels(tied: list[Entrant], teams: Teams, order: Sequence[str]) -> Iterator[list[Entrant]]:
    if len(tied) < 2 or not order:
        yield tied
        return
    values = _values(tied, teams, order[0])
    for _, group in groupby(sorted(tied, key=values.__getitem__, reverse=True), values.__getitem__):
        level = list(group)
        # Teams that their games against a larger group leave level may be parted by their own.
        again = order[0] == "head-to-head" and len(level) < len(tied)
        yield from _levels(level, teams, order if again else order[1:])


def _values(tied: list[Entrant], teams: Teams, key: str) -> Mapping[Entrant, int | Fraction]:
    if key == "head-to-head":
        return _head_to_head(tied, teams)
    if key == "matchpoints":
        return {team: -1 if (percent := teams[team].percent) is None else percent for team in tied}
    return {team: getattr(teams[team], key) for team in tied}


def _head_to_head(tied: list[Entrant], teams: Teams) -> dict[Entrant, int]:
    """Wins less losses among the tied teams. It is fair only if each has met all the others."""
    rivals = set(tied)
    results = {
        team: [net for other, net in teams[team].against.items() if other in rivals and other != team]
        for team in tied
    }
    all_met = all(len(nets) == len(tied) - 1 for nets in results.values())
    return {team: sum(nets) if all_met else 0 for team, nets in results.items()}
