"""What a contract is likely to do for the game: the chance of making it, and of winning afterwards."""

from functools import lru_cache
from math import atan, exp, pi
from typing import NamedTuple

from referee.engine.bids import Declaration, Direction, Trump
from referee.engine.contract import Contract
from referee.engine.rules import Rules
from referee.engine.scoring import game_end, settle_hand
from referee.engine.seats import Seat, Tally, Team
from referee.engine.view import View

# The scale of a logistic curve: how far the books taken stray from those expected.
_SPREAD = {False: 0.9, True: 1.25}


class Prospect(NamedTuple):
    made: float
    """The chance of making the contract."""
    game: float
    """The chance that the bidders then win the game."""


def prospect(view: View, bidder: Seat, level: int, no_trump: bool, books: float) -> Prospect:
    """For a contract in which the bidders expect this many books."""
    sheet = view.score, view.sets, len(view.results) + 1, view.hand_number
    made = game = above = 0.0
    for fewest, is_good, then in _endings(view.rules, bidder.team, level, no_trump, *sheet):
        at_least = 1 / (1 + exp((fewest - 0.5 - books) / _SPREAD[no_trump])) if fewest else 1.0
        chance, above = at_least - above, at_least
        made += chance * is_good
        game += chance * then
    return Prospect(made, game)


def standing(rules: Rules, team: Team, score: Tally, sets: Tally) -> float:
    """Roughly, the team's chance of winning a game that goes on from here."""
    lead = float(score[team] - score[team.other])
    if rules.max_sets:
        lead -= 4 * (sets[team] - sets[team.other]) / rules.max_sets
    return 0.5 + atan(lead / max(rules.target, 7)) / pi


@lru_cache(maxsize=4096)
def _endings(
    rules: Rules, team: Team, level: int, no_trump: bool, score: Tally, sets: Tally, hands: int, deals: int
) -> tuple[tuple[int, bool, float], ...]:
    """The outcomes, with the team's chance of winning the game in place of the points."""
    endings = []
    for fewest, made, points in _outcomes(rules, team, level, no_trump):
        after = score + points, sets if made else sets + Tally.of(team, 1)
        end = game_end(rules, *after, hands=hands, deals=deals, bidders=team)
        endings.append((fewest, made, standing(rules, team, *after) if end is None else end.winner is team))
    return tuple(endings)


@lru_cache(maxsize=1024)
def _outcomes(rules: Rules, team: Team, level: int, no_trump: bool) -> tuple[tuple[int, bool, Tally], ...]:
    """Each way the hand can score, best first: the fewest books that give it, made or not, and the points."""
    declaration = Declaration(Direction.UPTOWN, Trump.NO_TRUMP if no_trump else Trump.SPADES)
    contract = Contract.under(rules, Seat(team[0]), level, declaration)
    fewest = {}
    for taken in range(rules.books_in_hand, -1, -1):
        books = Tally.of(team, taken, rules.books_in_hand - taken)
        settled = settle_hand(rules, contract, books)
        fewest[settled.made, settled.points] = taken
    return tuple((taken, made, points) for (made, points), taken in fewest.items())
