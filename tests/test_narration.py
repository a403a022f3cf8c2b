"""The sentences that say why a hand scored what it did, and why a game ended."""

import re
from itertools import product

import pytest

from referee import Rules, Seat
from referee.engine.bids import Declaration, Direction, Trump
from referee.engine.contract import Contract
from referee.engine.events import Ending, GameEnded
from referee.engine.scoring import settle_hand
from referee.engine.seats import Tally, Team
from referee.narration import why_ended, why_points

TEAMS = {Team.NS: "Owls", Team.EW: "Jets"}
SET = "Owls were set, with 5 of the 10 books that they needed"


def explained(books, trump=Trump.HEARTS, penalized=False, **options):
    """The Owls bid 4."""
    rules = Rules(**options)
    contract = Contract.under(rules, Seat.N, 4, Declaration(Direction.UPTOWN, trump))
    hand = settle_hand(rules, contract, Tally(books, 13 - books), penalized=penalized)
    return why_points(rules, contract, hand, TEAMS), hand.points


@pytest.mark.parametrize(
    ("books", "options", "words"),
    [
        (12, {}, "Owls made their bid: 12 books − 6 = 6 points."),
        (12, {"made": "bid"}, "Owls made their bid with 12 books, and score what they bid: 4 points."),
        (13, {"boston_points": 14}, "Owls made their bid with every book, and a Boston scores 14 points."),
        (13, {"boston_points": 14, "penalized": True}, "Owls made their bid: 13 books − 6 = 7 points."),
        (5, {}, f"{SET}, and lose what they bid: −4 points."),
        (
            5,
            {"set": "to-defenders", "defenders": "over-six"},
            f"{SET}, so Jets score the bid: 4 points. Jets score their own books: 8 books − 6 = 2 points.",
        ),
        (12, {"defenders": "over-six"}, "Owls made their bid: 12 books − 6 = 6 points."),
        (
            12,
            {"defenders": "every-trick"},
            "Owls made their bid: 12 books − 6 = 6 points. Jets score their own books: 1 book = 1 point.",
        ),
        (
            5,
            {"trump": Trump.NO_TRUMP, "no_trump_multiplier": 2, "defenders": "over-six"},
            f"{SET}, and lose what they bid: −4 points. Jets score their own books: 8 books − 6 = 2 points. "
            "No trump counts double: −4 × 2 = −8 points for Owls, and 2 × 2 = 4 points for Jets.",
        ),
    ],
)
def test_a_hands_points_are_explained(books, options, words):
    assert explained(books, **options)[0] == words


def test_the_points_that_are_named_add_up_to_the_hands_under_every_scoring_option():
    choices = {
        "books": range(14),
        "made": ("over-six", "bid"),
        "set": ("minus-bid", "to-defenders"),
        "defenders": ("nothing", "over-six", "every-trick"),
        "boston_points": (0, 20),
        "no_trump_multiplier": (1, 2),
        "trump": (Trump.CLUBS, Trump.NO_TRUMP),
    }
    for values in product(*choices.values()):
        words, points = explained(**dict(zip(choices, values, strict=True)))
        last = words.rpartition("double")[2].replace("−", "-")
        assert sum(map(int, re.findall(r"(-?\d+) point", last))) == points.ns + points.ew, words


@pytest.mark.parametrize(
    ("options", "reason", "score", "words"),
    [
        ({}, Ending.TARGET, (9, -8), "The game is to 7 points, and Owls have 9."),
        ({}, Ending.TARGET, (2, -8), "A team loses at −7, and Jets have −8."),
        (
            {},
            Ending.TARGET,
            (8, 8),
            "The game is to 7 points. Both teams have 8, and a tie goes to the last hand's bidders.",
        ),
        ({"max_sets": 2}, Ending.MAX_SETS, (0, -2), "Jets were set 2 times, which loses the game."),
        ({"max_hands": 4}, Ending.MAX_HANDS, (3, 1), "The game is 4 hands long, and the higher total wins."),
        ({}, Ending.RESIGNED, (0, 0), "East resigned."),
    ],
)
def test_the_end_of_a_game_is_explained(options, reason, score, words):
    assert why_ended(Rules(**options), GameEnded(reason, Team.NS, Tally(*score), Seat.E), TEAMS) == words
