import random
import sys

import pytest

from referee import Rules
from referee.solver import Solution, Solver, search, solve, solve_each
from tests.solver.positions import Dds, minimax, opening_lead, random_position
from tests.strategies import random_rules

needs_dds = pytest.mark.skipif(sys.version_info >= (3, 14), reason="endplay has no wheel for this Python")


def exactly(tricks):
    return Solution(tricks, tricks)


def check_against_minimax(solver, position):
    truth = minimax(position)
    assert solver.solve_each(position) == {card: exactly(best) for card, (best, _) in truth.items()}
    assert solver.solve(position) == exactly(max(best for best, _ in truth.values()))
    reached = {count for count in range(-1, position.tricks_left + 2) if solver.reaches(position, count)}
    assert reached == set().union(*(counts for _, counts in truth.values()))


@pytest.mark.parametrize(
    ("tricks", "count"),
    [
        (1, 30),
        (2, 100),
        (3, 60),
        pytest.param(3, 1000, marks=pytest.mark.long),
        pytest.param(4, 100, marks=pytest.mark.long),
    ],
)
def test_it_agrees_with_minimax_under_random_rules(tricks, count):
    rng, solver = random.Random(count), Solver()
    for _ in range(count):
        check_against_minimax(solver, random_position(rng, random_rules(rng), tricks))


@pytest.mark.parametrize("lead", ["free", "last-resort"])
@pytest.mark.parametrize("jokers", ["powerless", "must-shed"])
def test_it_agrees_with_minimax_on_jokers_in_no_trump(jokers, lead):
    rng, solver, rules = random.Random(1), Solver(), Rules(no_trump_jokers=jokers, no_trump_joker_lead=lead)
    positions = (random_position(rng, rules, 3) for _ in range(45))
    for position in positions:
        if position.ranking.trump is None:
            check_against_minimax(solver, position)


@needs_dds
@pytest.mark.parametrize(("count", "most"), [(60, 6), pytest.param(1000, 9, marks=pytest.mark.slow)])
def test_each_card_agrees_with_dds(count, most):
    rng = random.Random(count)
    for _ in range(count):
        rules = Rules(jokers=0, downtown_ace=rng.choice(["high", "low"]))
        position = random_position(rng, rules, rng.randint(2, most))
        assert solve_each(position) == {card: exactly(n) for card, n in Dds(position).solve_each().items()}


@needs_dds
@pytest.mark.slow
@pytest.mark.parametrize("kitty", [True, False])
def test_whole_hands_agree_with_dds(kitty):
    for seed in range(20):
        position = opening_lead(Rules(jokers=0, kitty=kitty), seed)
        solution = solve(position, 50_000)
        assert solution.least <= Dds(position).solve() <= solution.most


def test_a_table_that_is_often_emptied_gives_the_same_answers(monkeypatch):
    rng = random.Random(2)
    positions = [random_position(rng, Rules(), 6) for _ in range(15)]
    roomy, cramped = Solver(), Solver()
    answers = [roomy.solve_each(position) for position in positions]
    monkeypatch.setattr(search, "MAX_ENTRIES", 200)
    assert [cramped.solve_each(position) for position in positions] == answers
    assert cramped.nodes > roomy.nodes
