"""Duplicate: pairs that held the same cards are compared board by board."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from referee.engine.seats import Tally, Team
from referee.standings.games import Played


class Board(NamedTuple):
    """One table's play of a deal."""

    game: Played
    points: Tally
    terms: Hashable
    """What should be the same at every table."""


class Award(NamedTuple):
    game: Played
    side: Team
    matchpoints: Fraction
    top: int
    """The most that the board could give: the number of other tables that played it."""


def shared_boards(games: Sequence[Played]) -> list[list[Board]]:
    """For each given deal that several tables finished, their results."""
    boards: dict[Hashable, dict[int, Board]] = defaultdict(dict)
    for table, game in enumerate(games):
        for hand in game.hands:
            if hand.given and hand.deal and hand.points is not None:
                board = Board(game, hand.points, (hand.dealer, game.rules))
                boards[frozenset(hand.deal.items())].setdefault(table, board)
    return [list(tables.values()) for tables in boards.values() if len(tables) > 1]


def awards(tables: Sequence[Board]) -> Iterator[Award]:
    """A pair's result is its points less its opponents', since a set may cost the bidders and pay nobody."""
    results = sorted(table.points.ns - table.points.ew for table in tables)
    top = len(tables) - 1
    for table in tables:
        result = table.points.ns - table.points.ew
        beaten = bisect_left(results, result)
        tied = bisect_right(results, result) - beaten - 1
        matchpoints = beaten + Fraction(tied, 2)
        yield Award(table.game, Team.NS, matchpoints, top)
        yield Award(table.game, Team.EW, top - matchpoints, top)
