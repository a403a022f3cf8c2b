import pytest

from referee import Contract, Rules, Seat, Tally, Team
from referee.engine.events import Ending, GameEnded
from referee.engine.notation import parse_declaration
from referee.engine.scoring import boston, count_books, early_end, game_end, settle_hand


@pytest.mark.parametrize(
    ("options", "winners", "books"),
    [
        ({}, "NEWS", (2, 3)),
        ({}, "", (0, 1)),
        ({"kitty_book": "first-trick"}, "NEWW", (2, 3)),
        ({"kitty_book": "first-trick"}, "WNNN", (3, 2)),
        ({"kitty_book": "first-trick"}, "", (0, 0)),
        ({"kitty_book": "nobody"}, "NEWW", (1, 3)),
        ({"kitty": False, "jokers": 0}, "NEWW", (1, 3)),
        ({"kitty": False, "jokers": 0, "kitty_book": "first-trick"}, "NEWW", (1, 3)),
    ],
)
def test_books_when_east_has_the_bid(options, winners, books):
    assert count_books(Rules(**options), Seat.E, [*map(Seat, winners)]) == Tally(*books)


@pytest.mark.parametrize(
    ("kitty_book", "books", "team"),
    [
        ("bidder", (13, 0), "NS"),
        ("bidder", (0, 13), "EW"),
        ("bidder", (1, 12), None),
        ("nobody", (0, 12), "EW"),
    ],
)
def test_a_boston_is_every_book(kitty_book, books, team):
    assert boston(Rules(kitty_book=kitty_book), Tally(*books)) == team


BOSTON = {"made": "bid", "boston_points": 13, "no_trump_multiplier": 2}


@pytest.mark.parametrize(
    ("preset", "options", "level", "trump", "books", "points"),
    [
        ("blind-kitty", {}, 1, "clubs", 7, (1, 0)),
        ("blind-kitty", {}, 2, "clubs", 7, (-2, 0)),
        ("blind-kitty", {}, 4, "clubs", 9, (-4, 0)),
        ("blind-kitty", {}, 4, "clubs", 2, (-4, 0)),
        ("blind-kitty", {}, 4, "clubs", 10, (4, 0)),
        ("blind-kitty", {}, 4, "no trump", 12, (6, 0)),
        ("blind-kitty", {}, 4, "clubs", 13, (7, 0)),
        ("every-trick", {}, 4, "clubs", 11, (4, 1)),
        ("every-trick", {}, 4, "clubs", 9, (-4, 3)),
        ("classic", {}, 4, "no trump", 10, (8, 0)),
        ("classic", {}, 4, "no trump", 9, (-8, 0)),
        ("classic", {}, 4, "clubs", 10, (4, 0)),
        ("standard", BOSTON, 4, "clubs", 13, (13, 0)),
        ("standard", BOSTON, 4, "no trump", 13, (26, 0)),
        ("standard", BOSTON, 4, "clubs", 12, (4, 0)),
        ("standard", {**BOSTON, "kitty_book": "first-trick"}, 4, "clubs", 0, (-4, 0)),
        ("standard", {"set": "to-defenders"}, 4, "clubs", 9, (0, 4)),
        ("straight", {}, 2, "clubs", 8, (2, 0)),
        ("straight", {}, 2, "clubs", 7, (-2, 0)),
        ("straight", {}, 2, "clubs", 6, (-2, 1)),
        ("straight", {"set": "to-defenders"}, 3, "no trump", 5, (0, 10)),
        ("every-trick", {"set": "to-defenders"}, 4, "clubs", 9, (0, 7)),
    ],
)
@pytest.mark.parametrize("bidder", [Seat.S, Seat.W])
def test_points_for_bidders_and_defenders(preset, options, level, trump, books, points, bidder):
    rules = Rules.preset(preset, **options)
    contract = Contract.under(rules, bidder, level, parse_declaration(f"uptown {trump}"))
    taken = Tally.of(bidder.team, books, rules.books_in_hand - books)
    assert settle_hand(rules, contract, taken).points == Tally.of(bidder.team, *points)


@pytest.mark.parametrize(
    ("options", "score", "after", "end"),
    [
        ({}, (6, -6), {}, None),
        ({}, (7, 0), {}, "target NS"),
        ({}, (8, 9), {}, "target EW"),
        ({}, (-7, -6), {}, "target EW"),
        ({}, (0, -7), {}, "target NS"),
        ({}, (7, 7), {}, "target NS"),
        ({}, (7, 7), {"bidders": Team.EW}, "target EW"),
        ({}, (-7, -7), {}, "target NS"),
        ({"minus_loses": False}, (-70, 0), {}, None),
        ({}, (9, 0), {"bidders": None}, None),
        ({"max_sets": 2}, (0, 0), {"sets": Tally(1, 1)}, None),
        ({"max_sets": 2}, (9, 0), {"sets": Tally(2, 0)}, "max-sets EW"),
        ({}, (0, 0), {"sets": Tally(9, 9)}, None),
        ({"max_hands": 3}, (1, 2), {"hands": 2, "deals": 3}, None),
        ({"max_hands": 3}, (1, 2), {"hands": 3}, "max-hands EW"),
        ({"max_hands": 3}, (2, 2), {"hands": 3}, None),
        ({"max_hands": 3}, (3, 2), {"hands": 4}, "max-hands NS"),
        ({"max_hands": 3}, (7, 2), {"hands": 3}, "target NS"),
        ({"max_hands": 3, "target": 0}, (50, -50), {}, None),
        ({}, (1, 2), {"deals": 499}, None),
        ({}, (1, 2), {"deals": 500}, "max-deals EW"),
        ({}, (2, 2), {"deals": 500, "bidders": None}, "max-deals None"),
        ({}, (7, 2), {"deals": 500}, "target NS"),
    ],
)
def test_the_end_of_the_game(options, score, after, end):
    hand = {"sets": Tally(), "hands": 1, "deals": 1, "bidders": Team.NS, **after}
    ended = game_end(Rules(**options), Tally(*score), **hand)
    assert (ended and f"{ended.reason} {ended.winner}") == end
    assert ended is None or ended.score == Tally(*score)


def test_an_early_end_leaves_the_score():
    score = Tally(6, -6)
    assert early_end(score, Ending.FORFEIT, Seat.S) == GameEnded("forfeit", "EW", score, "S")
    assert early_end(score, Ending.ABANDONED) == GameEnded("abandoned", None, score, None)
