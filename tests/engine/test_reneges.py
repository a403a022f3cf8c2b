import pytest

from referee import Contract, Reason, Rules, Seat, Suit, Tally
from referee.engine.notation import parse_declaration
from referee.engine.reneges import Renege, Ruling, as_renege, rule_on

N, E, S, W = Seat
HEARTS, CLUBS = Suit.HEARTS, Suit.CLUBS


def ruling(reneges, books, declaration="uptown spades", **options):
    """North has bid 4."""
    rules = Rules(**options)
    contract = Contract.under(rules, N, 4, parse_declaration(declaration))
    return rule_on(rules, contract, [Renege(*each) for each in reneges], books and Tally(*books))


def test_only_three_refusals_are_reneges():
    reneges = {reason: renege for reason in Reason if (renege := as_renege(reason, E, HEARTS))}
    assert reneges == {"MUST_FOLLOW_SUIT": (E, HEARTS), "MUST_SHED_JOKER": (E, None), "JOKER_LEAD": (E, None)}


def test_no_renege_no_ruling():
    assert ruling([], (10, 3)) is None


@pytest.mark.parametrize(
    ("reneges", "count", "books"),
    [
        ([(N, HEARTS)], 1, (9, 4)),
        ([(N, HEARTS), (N, HEARTS)], 1, (9, 4)),
        ([(N, None), (N, None)], 1, (9, 4)),
        ([(N, HEARTS), (N, CLUBS)], 2, (6, 7)),
        ([(N, HEARTS), (S, HEARTS)], 2, (6, 7)),
        ([(N, HEARTS), (N, None), (S, None)], 3, (3, 10)),
    ],
)
def test_a_seats_faults_count_once_for_each_suit_and_once_for_jokers(reneges, count, books):
    ruled = ruling(reneges, (12, 1))
    assert (ruled.reneges, ruled.books) == (Tally(count, 0), Tally(*books))


def test_the_hand_is_scored_from_the_new_count():
    assert ruling([(S, HEARTS)], (10, 3)) == Ruling("books", "NS", Tally(1, 0), Tally(7, 6), Tally(-4, 0))
    assert ruling([(W, HEARTS)], (8, 5)) == Ruling("books", "EW", Tally(0, 1), Tally(11, 2), Tally(5, 0))
    assert ruling([(W, HEARTS)], (8, 5), renege_books=1).books == Tally(9, 4)
    assert ruling(
        [(N, None)], (9, 4), "uptown no trump", no_trump_multiplier=2, defenders="over-six"
    ).points == Tally(-8, 2)


@pytest.mark.parametrize("books", [(11, 2), (12, 1)])
def test_offenders_give_at_most_what_they_hold_and_that_makes_no_boston(books):
    ruled = ruling([(E, HEARTS)], books, boston_points=20)
    assert (ruled.books, ruled.points) == (Tally(13, 0), Tally(7, 0))


def test_a_boston_taken_in_play_stands_unless_its_takers_reneged():
    assert ruling([(E, HEARTS)], (13, 0), boston_points=20).points == Tally(20, 0)
    assert ruling([(N, HEARTS)], (13, 0), boston_points=20).points == Tally(4, 0)


def test_the_game_penalty_scores_nothing():
    assert ruling([(E, CLUBS)], (10, 3), renege="game") == Ruling(
        "game", "EW", Tally(0, 1), Tally(10, 3), Tally()
    )


@pytest.mark.parametrize("penalty", ["books", "game"])
def test_when_both_teams_renege_the_hand_is_thrown_in(penalty):
    ruled = ruling([(N, HEARTS), (S, CLUBS), (E, None)], (10, 3), renege=penalty)
    assert ruled == Ruling("thrown-in", None, Tally(2, 1), Tally(), Tally())


def test_a_hand_that_stopped_gets_the_penalty_and_no_count():
    assert ruling([(E, CLUBS)], None) == Ruling("books", "EW", Tally(0, 1), None, None)
    assert ruling([(E, CLUBS), (N, CLUBS)], None) == Ruling("thrown-in", None, Tally(1, 1), None, None)
