"""Sides, boards and results, with no process started."""

import pytest

from referee import Game, Malformed, Rules
from referee.cli.match_report import report_lines
from referee.engine.events import Dealt
from referee.engine.rules import PRESETS
from referee.match.outcomes import Outcome, Seating
from referee.match.output import result_json
from referee.match.results import Result
from referee.match.schedule import Schedule
from referee.match.sides import parse_sides
from referee.match.terms import Terms
from tests.benchmarks import bot_strength


def terms(rules=PRESETS["standard"], **more):
    return Terms(**{"rules": rules, "seed": "1", "boards": 4} | more)


def test_sides_are_named_apart():
    sides = parse_sides(["random", "python:a.my-b:c.d", "random", "sh -e {invite} --server={server}"])
    assert [side.name for side in sides] == ["random (1)", "a.my-b:c.d", "random (3)", "sh"]


@pytest.mark.parametrize(
    ("texts", "complaint"),
    [
        (["builtin"], "two sides"),
        (["builtin", "bultin"], "is not a side"),
        (["builtin", "python:mybot"], "python:mybot:choose"),
        (["builtin", "python:mybot.py:choose"], "python:mybot:choose"),
        (["builtin", "./missing {invite}"], "no program"),
    ],
)
def test_a_mistaken_side_is_explained(texts, complaint):
    with pytest.raises(Malformed, match=complaint):
        parse_sides(texts)


def test_a_server_is_given_the_deals_of_the_local_game():
    whole = terms(Rules.preset("every-trick", all_pass="redeal"), games=True)
    games = whole.game(3), Game(whole.rules, dealer=whole.dealer(3), deals=whole.deals(3)[:3])
    for game in games:
        for _ in range(8):
            game.bid(game.turn, "pass")
    assert games[0].events == games[1].events
    assert sum(isinstance(event, Dealt) for event in games[0].events) == 3
    assert terms().deals(3) != terms().deals(4) != terms(seed="2").deals(4)


@pytest.mark.parametrize(
    ("rules", "cost"), [(Rules(), 7), (PRESETS["classic"], 14), (Rules(boston_points=50), 50)]
)
def test_a_forfeit_costs_the_most_that_a_hand_can(rules, cost):
    assert terms(rules).largest_lead == cost


@pytest.mark.parametrize("rules", [*PRESETS.values(), Rules(min_bid=6, all_pass="redeal")], ids=str)
def test_the_bot_ties_with_itself_exactly(rules, play_here):
    data = result_json(play_here(terms(rules, boards=3), "builtin", "builtin"))
    assert (data["boards"], data["mean"], data["interval"], data["swings"]) == (3, 0, [0, 0], [])


def test_whole_games_count_wins(play_here):
    data = result_json(play_here(terms(games=True, boards=2), "random", "builtin"))
    assert (data["unit"], data["mean"]) == ("game", -1)


def test_contracts_that_the_dealer_had_to_bid_are_counted_apart(play_here):
    passing = "python:tests.match.sides:first"
    side = result_json(play_here(terms(), passing, passing))["sides"][0]
    assert (side["contracts_bid"], side["forced_bid"], side["forced_made"]) == (4, 4, side["contracts_made"])


@pytest.mark.parametrize(
    ("name", "what", "refused"),
    [
        ("raises", "raised ZeroDivisionError", 0),
        ("exits", "raised SystemExit", 0),
        ("cheats", "returned 'AS', which was refused: You cannot play a card now", 1),
        ("returns_nothing", "returned None, which is not a move", 1),
        ("returns_a_subclass", "returned OwnBid(", 1),
        ("returns_an_odd_list", "returned [], which is not a move", 1),
    ],
)
def test_a_functions_fault_costs_it_one_hand(name, what, refused, play_here):
    data = result_json(play_here(terms(), f"python:tests.match.sides:{name}", "builtin"))
    faulty, sound = data["sides"]
    assert (data["boards"], faulty["forfeits"], faulty["refused_moves"], sound["forfeits"]) == (
        4,
        1,
        refused,
        0,
    )
    assert data["mean"] < 0
    assert f"On board 2, tests.match.sides:{name} {what}" in "\n".join(map(str, report_lines(data)))


def test_an_opponent_that_seeds_python_does_not_steer_the_random_side(play_here):
    plain, seeding = (
        result_json(play_here(terms(), f"python:tests.match.sides:{name}", "random"))
        for name in ("first", "seeds")
    )
    assert (plain["interval"], plain["swings"]) == (seeding["interval"], seeding["swings"])


def test_both_seatings_of_the_first_boards_are_played_early():
    sides = parse_sides(["builtin", "sh {invite}"])
    batches = list(Schedule(terms(boards=140), *sides).batches())
    assert [len(batch.boards) for batch in batches[::2]] == [10, 10, 20, 40, 50, 10]
    for seating in (batches[::2], batches[1::2]):
        assert [board for batch in seating for board in batch.boards] == list(range(1, 141))


def test_progress_moves_during_the_first_seating():
    sides = parse_sides(["builtin", "random"])
    result = Result(terms(boards=10), sides)
    for board in range(1, 5):
        result.pairs[0].add(Seating(*sides), Outcome(board, 0))
    assert result.progress == (2, 10)


def entered(leads, **more):
    """A result in which the first side leads by so much in both seatings. The boards come in backwards."""
    sides = parse_sides(["builtin", "random"])
    result = Result(terms(boards=len(leads), **more), sides)
    for board, lead in reversed(list(enumerate(leads, 1))):
        result.pairs[0].add(Seating(*reversed(sides)), Outcome(board, -lead))
        result.pairs[0].add(Seating(*sides), Outcome(board, lead))
    return result_json(result)


@pytest.mark.parametrize(
    ("leads", "margin", "sentence"),
    [
        ([1, 2] * 5, None, "builtin is stronger than random."),
        ([-1, -2] * 5, None, "random is stronger than builtin."),
        ([-1, 2] * 5, None, "builtin and random are too close to tell apart."),
        ([1, 2], None, "builtin and random have played too few boards to tell."),
        ([0] * 100, 1.0, "builtin and random are less than 1.0 points a hand apart."),
        ([1, 2], 0.1, "builtin and random have played too few boards to tell."),
        ([1, 2] * 5, 0.1, "builtin and random are too close to tell apart."),
    ],
)
def test_the_sentence(leads, margin, sentence):
    assert entered(leads, margin=margin)["sentence"] == sentence


def test_a_narrow_interval_is_not_rounded_to_0():
    lines = list(report_lines(entered([1] * 6 + [0] * 994)))
    assert "is +0.006 points a hand (95% interval +0.001 to +0.011)" in lines[1]


def test_a_test_that_has_decided_counts_no_later_board():
    data = entered([6] * 20 + [-7] * 80, margin=0.5)
    assert data["verdict"] == "first" and data["boards"] <= 20 and data["finished"]


def test_the_largest_swings_come_first():
    swings = entered([1, 0, -5, 2, 3, 1, 4])["swings"]
    assert [(each["board"], each["swing"]) for each in swings] == [(3, -10), (7, 8), (5, 6), (4, 4), (1, 2)]


def test_the_benchmark_fails_a_bot_that_falls_short(play_here, monkeypatch, capsys):
    def play(side, rival, *flags):
        rules = Rules.preset(flags[flags.index("--rules") + 1])
        return result_json(play_here(terms(rules, games=True, boards=1), side, rival))

    monkeypatch.setattr(bot_strength, "play", play)
    assert bot_strength.main(["--side", "random"]) == 1
    lines = capsys.readouterr().out.splitlines()
    assert [line.endswith("SHORT") for line in lines if "contracts made" in line] == [True, True]
