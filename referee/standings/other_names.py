"""One game that is filed twice: by its players in one file, and by its teams' names in another."""

from collections import defaultdict, deque
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from referee.engine.refusals import in_series
from referee.engine.seats import Team
from referee.standings.accounts import Account, account
from referee.standings.games import LeftOut, Played
from referee.standings.names import folded
from referee.standings.occasions import clash, filed_marks, stated_marks
from referee.standings.teams import Directory, Entrant

_COMPARED = 16
"""A game is compared with at most so many others for each key, which keeps the cost linear."""
_TELLING_ROWS = 2
"""Many games of an evening have one hand or a score in common."""


class _Twin(NamedTuple):
    by_name: Played
    by_players: Played
    links: list[str]
    """The lines that would make them one game, such as `Sharks: Ann & Cy`."""
    is_likely: bool


def under_other_names(
    games: Sequence[Played], directory: Directory
) -> tuple[list[LeftOut], list[tuple[str, str]]]:
    """The games that are asked about, and the pairs of files that only may be one game."""
    twins = list(_twins(sorted(games, key=lambda game: game.file), directory))
    asked: dict[str, LeftOut] = {}
    for named, listed, links, _ in (twin for twin in twins if twin.is_likely):
        lines = in_series([f'"{link}"' for link in links], "and")
        message = (
            f"{named.file} and {listed.file} may be one game, by its teams and by its players. If so, add {lines} "
            f"to {named.file}, or give a roster. If they are two games, give each its round and table."
        )
        for game in (named, listed):
            asked.setdefault(game.file, LeftOut(game.file, "question", message))
    pairs = dict.fromkeys((twin.by_name.file, twin.by_players.file) for twin in twins)
    return list(asked.values()), [pair for pair in pairs if asked.keys().isdisjoint(pair)]


def _twins(games: Sequence[Played], directory: Directory) -> Iterator[_Twin]:
    teams = [(game, [directory.team(game, side) for side in Team]) for game in games if _has_both(game)]
    index: dict[Hashable, deque[Played]] = defaultdict(lambda: deque(maxlen=_COMPARED))
    for game, both in teams:
        for key in _keys(game) if any(map(_is_nameless, both)) else ():
            index[key].append(game)
    for game, both in teams if index else ():
        keys = _keys(game) if not all(team.players for team in both) else ()
        for other in {each.file: each for key in keys for each in index.get(key, ())}.values():
            if other.source != game.source and not _are_apart(game, other):
                yield from _compared(game, other, directory)


def _compared(named: Played, listed: Played, directory: Directory) -> Iterator[_Twin]:
    own = account(named, Team.NS, directory)
    found = []
    for first in Team:
        sides = zip(Team, (first, first.other), strict=True)
        pairs = [(directory.team(named, one), directory.team(listed, other)) for one, other in sides]
        strange = [(one, other) for one, other in pairs if one != other]
        if strange and all(not one.players and _is_nameless(other) for one, other in strange):
            shorter, longer = sorted((own, account(listed, first, directory)), key=lambda it: len(it.rows))
            links = [f"{one.name}: {other.name}" for one, other in strange]
            found.append((not longer.difference(shorter), _is_telling(longer, shorter), links))
    if found:
        is_alike, is_telling, links = max(found, key=lambda each: each[:2])
        is_one_table = bool(named.round and named.table) and _slot(named) == _slot(listed)
        if is_alike or is_telling or is_one_table:
            yield _Twin(named, listed, links, is_telling or is_one_table)


def _is_telling(longer: Account, shorter: Account) -> bool:
    return len(shorter.rows) >= _TELLING_ROWS and longer.resembles(shorter)


def _has_both(game: Played) -> bool:
    return all(map(game.is_named, Team))


def _is_nameless(team: Entrant) -> bool:
    return team.name == " & ".join(team.players)


def _keys(game: Played) -> list[Hashable]:
    """The same whichever side stands first."""
    score = frozenset(game.score.values())
    points = [frozenset(hand.points.values()) for hand in game.hands if hand.was_played and hand.points]
    rows = [("start", *points[:2]), ("end", *points[-2:])] if len(points) >= _TELLING_ROWS else []
    return [score, (score, game.round), *rows, *([_slot(game)] if game.round and game.table else [])]


def _slot(game: Played) -> tuple[str, str]:
    return folded(game.round).lstrip("0"), folded(game.table).lstrip("0")


def _are_apart(one: Played, other: Played) -> bool:
    at_two_tables = bool(one.table and other.table) and _slot(one)[1] != _slot(other)[1]
    marks, others = ({**filed_marks(game), **stated_marks(game)} for game in (one, other))
    return at_two_tables or clash(marks, others)
