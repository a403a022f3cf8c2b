import doctest
import pickle
import random

import pytest

from referee import Card, Malformed, Refused, Rules, Seat
from referee.engine.cards import Cards
from referee.engine.events import CardPlayed
from referee.solver import Position, Solution, Solver, solve, solve_each
from tests.solver.positions import opening_lead, random_position
from tests.strategies import random_rules
from tests.test_docs import blocks

HANDS = {"N": "AS QS", "E": "2S 2H", "S": "3S 3H", "W": "KS 4S"}


def position(**changes):
    return Position(**{"hands": HANDS, "declaration": "uptown no trump", "leader": "S"} | changes)


def tricks(**changes):
    solution = solve(position(**changes))
    assert solution.exact
    return solution.least


def test_a_finesse_needs_the_lead_in_the_right_hand():
    assert (tricks(leader="S"), tricks(leader="N")) == (2, 1)


def test_in_mid_trick_it_speaks_for_the_team_on_turn():
    hands = HANDS | {"S": "3H"}
    assert tricks(hands=hands, trick="3S") == 0
    each = solve_each(position(hands=hands | {"W": "KS"}, trick="3S 4S"))
    assert each == {"AS": Solution(1, 1), "QS": Solution(2, 2)}


@pytest.mark.parametrize(
    ("declaration", "ace", "taken"),
    [
        ("uptown clubs", "low", 1),
        ("downtown clubs", "high", 1),
        ("downtown clubs", "low", 0),
        ("downtown clubs aces low", "bidder-chooses", 0),
    ],
)
def test_the_ace_ranks_as_the_rules_say(declaration, ace, taken):
    hands = {"N": "AS", "E": "2S", "S": "3S", "W": "KS"}
    assert tricks(hands=hands, declaration=declaration, rules=Rules(downtown_ace=ace)) == taken


def test_a_trump_suit_has_fifteen_cards():
    hands = {"N": "BJ AS 3S 2S", "E": "LJ KS QS JS", "S": "TS 9S 8S 7S", "W": "6S 5S 4S 2H"}
    assert tricks(hands=hands, declaration="uptown spades", leader="N") == 2


def test_a_joker_lead_in_no_trump_can_be_the_only_way_to_a_trick():
    hands = {"N": "BJ 2S", "E": "3H 4H", "S": "AH 5H", "W": "AS KS"}
    assert tricks(hands=hands, leader="N") == 2
    assert tricks(hands=hands, leader="N", rules=Rules(no_trump_joker_lead="last-resort")) == 0


def test_a_renege_in_the_trick_stands():
    hands = {"N": "QS", "E": "2S", "S": "3S 3H", "W": "KS 4S"}
    assert tricks(hands=hands, leader="N", trick="AS 2H", declaration="uptown hearts") == 1


def test_a_finished_hand_has_nothing_left():
    over = position(hands=dict.fromkeys("NESW", ""))
    assert (solve(over), solve_each(over), Solver().line(over)) == (Solution(0, 0), {}, ())
    assert [Solver().reaches(over, count) for count in (0, 1)] == [True, False]


def test_text_and_values_make_the_same_position():
    typed = Position(
        hands={"north": "A♠, Q♠", "East": "2s 2h", "S": ["three of hearts"], "w": "KS 4S"},
        declaration="High No Trump",
        leader="south",
        trick="3♠",
        rules="standard",
    )
    values = Position(
        hands={seat: Cards.of(HANDS[seat]).without(Card("3S")) for seat in reversed(Seat)},
        declaration=typed.declaration,
        leader=Seat.S,
        trick=[CardPlayed(Seat.S, Card("3S"))],
    )
    assert {typed, values, position().after("3S"), pickle.loads(pickle.dumps(typed))} == {typed}
    assert typed != position()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"hands": {"N": "AS"}}, "one hand for each"),
        ({"hands": HANDS | {"north": "AD KD"}}, "one hand for each"),
        ({"hands": ["AS", "KS", "QS", "JS"]}, "one hand for each"),
        ({"hands": HANDS | {"N": None}}, "Expected cards"),
        ({"hands": HANDS | {"N": "AS 1S"}}, "not a card"),
        ({"hands": HANDS | {"N": "AS KS"}}, "king of spades is in the position twice"),
        ({"hands": HANDS | {"N": "AS AS"}}, "ace of spades is in the position twice"),
        ({"hands": HANDS | {"N": "AS"}}, "uneven.*N 1, E 2, S 2, W 2"),
        ({"hands": HANDS | {"N": Cards.of("AS", unknown=1)}}, "must be known"),
        ({"hands": HANDS | {"N": "AS LJ"}, "rules": Rules(jokers=1)}, "little joker is not in the deck"),
        ({"trick": "3S"}, "3 of spades is in the position twice"),
        ({"trick": "2D 3D 4D 5D"}, "at most three"),
        ({"trick": [CardPlayed(Seat.N, Card("2D"))]}, "clockwise from its leader, South"),
        ({"leader": "X"}, "not a seat"),
        ({"declaration": "spades"}, "not a declaration"),
        ({"declaration": "downtown spades", "rules": Rules(downtown_ace="bidder-chooses")}, "aces high"),
        ({"rules": "clasic"}, "Did you mean classic"),
    ],
)
def test_what_is_no_position_is_refused(changes, message):
    with pytest.raises(Malformed, match=message):
        position(**changes)


def test_an_illegal_card_is_refused():
    with pytest.raises(Refused, match="Spades were led"):
        position(leader="N").after("AS").after("2H")


@pytest.mark.parametrize("budget", [-1, 1.5, None, True])
def test_a_budget_is_a_count(budget):
    with pytest.raises(Malformed, match="budget"):
        solve(position(), budget)


@pytest.mark.parametrize("tricks", ["2", 1.5, None])
def test_so_are_the_tricks_to_reach(tricks):
    with pytest.raises(Malformed, match="number of tricks"):
        Solver().reaches(position(), tricks)


def test_only_a_position_is_solved():
    with pytest.raises(Malformed, match="Expected a Position"):
        solve(HANDS)


def test_a_small_budget_gives_true_bounds_and_is_kept_to():
    rng, inexact = random.Random(3), 0
    for _ in range(10):
        here = random_position(rng, Rules(), 7)
        truth = solve_each(here)
        for budget in 0, 5, 50:
            solver = Solver(budget)
            for card, bounds in solver.solve_each(here).items():
                assert bounds.least <= truth[card].least <= bounds.most
                inexact += not bounds.exact
            assert solver.nodes <= budget
    assert inexact > 20


def test_without_budget_there_is_no_line_and_no_word_on_reach():
    here = opening_lead(Rules(), 1)
    assert (Solver(3).line(here), Solver(3).reaches(here, 9)) == (None, None)


def test_a_second_call_costs_nothing():
    here, solver = random_position(random.Random(4), Rules(), 8), Solver()
    first, spent = solver.solve(here), solver.nodes
    assert spent > 0
    assert (solver.solve(here), solver.nodes) == (first, spent)


def test_each_card_of_a_line_is_a_best_one():
    rng = random.Random(5)
    for _ in range(25):
        here, solver = random_position(rng, random_rules(rng), rng.randint(1, 5)), Solver()
        for play in Solver().line(here):
            assert play.seat == here.turn
            assert solver.solve_each(here)[play.card] == solver.solve(here)
            here = here.after(play.card)
        assert here.tricks_left == 0


def test_the_manuals_examples_run():
    test = doctest.DocTestParser().get_doctest(
        "\n".join(blocks("docs/solver.md", "python")), {}, "solver", None, 0
    )
    failed, attempted = doctest.DocTestRunner().run(test)
    assert attempted and not failed
