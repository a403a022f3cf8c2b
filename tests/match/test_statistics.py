"""The interval and the sequential test are wrong as often as they say, and no more."""

import random
from collections import Counter

import pytest

from referee import Rules
from referee.match.sequential import ERROR, SequentialTest
from referee.match.statistics import Sample, t_quantile
from referee.match.terms import Terms

MATCHES = 400


@pytest.mark.parametrize(
    ("freedom", "table"), [(1, 12.706), (4, 2.776), (9, 2.262), (29, 2.045), (1000, 1.962)]
)
def test_students_t(freedom, table):
    assert t_quantile(freedom) == pytest.approx(table, abs=0.001)


def test_an_interval_worked_by_hand():
    sample = Sample()
    sample.add(1)
    assert sample.interval is None
    for value in (2, 3, 4, 5):
        sample.add(value)
    # The variance is 2.5, so the reach is 2.776 times the root of 0.5.
    assert sample.interval == pytest.approx((3 - 1.963, 3 + 1.963), abs=0.001)


def decisions(margin, values, weights):
    rng, found = random.Random(1), Counter()
    for _ in range(MATCHES):
        test = SequentialTest(margin, 7)
        while not test.decision:
            test.add(*rng.choices(values, weights))
        found[test.decision] += 1
    return found


@pytest.mark.slow
@pytest.mark.parametrize(
    ("values", "weights", "right"),
    [
        ((-3, 0, 3), (1, 1, 1), "within-margin"),
        ((-7, 1), (1, 7), "within-margin"),
        ((-2, 3), (1, 1), "first"),
        # Twenty ties in a row are common here, and then the variance looks like 0.
        ((0, -7), (13, 1), "second"),
    ],
)
def test_the_sequential_test_keeps_its_error(values, weights, right):
    """Where the sides differ, it is by exactly the margin, which is the hardest case."""
    assert MATCHES - decisions(0.5, values, weights)[right] <= ERROR * MATCHES


def test_it_stops_soon_on_a_clear_difference():
    test = SequentialTest(0.1, 7)
    for _ in range(15):
        test.add(6)
    assert test.decision == "first"


def equal_sides(play_here, **terms):
    for number in range(MATCHES):
        yield play_here(Terms(rules=Rules(), seed=f"equal {number}", **terms), "random", "random").pairs[0]


@pytest.mark.long
def test_the_interval_of_equal_sides_leaves_out_0_about_1_time_in_20(play_here):
    missed = sum(pair.verdict != "too-close" for pair in equal_sides(play_here, boards=20))
    print(f"The interval left out 0 in {missed} of {MATCHES} matches.")
    assert 12 <= missed <= 29  # 95% of seeds, if the rate is exactly 1 in 20


@pytest.mark.long
@pytest.mark.timeout(3600)
def test_the_sequential_test_seldom_calls_equal_sides_unequal(play_here):
    found = Counter(pair.verdict for pair in equal_sides(play_here, boards=10_000, margin=2))
    print(f"The sequential test's verdicts: {dict(found)}")
    assert MATCHES - found["within-margin"] <= ERROR * MATCHES
