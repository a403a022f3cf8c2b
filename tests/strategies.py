"""Random valid rules, and random play under them."""

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from referee import Rules
from referee.engine.rules import OPTIONS, PRESETS

# Options whose whole range would only make games long. Their edges have tests of their own.
_USUAL = {
    "jokers": (2, 2, 1, 0),
    "min_bid": (1, 1, 2, 3, 4, 6, 7),
    "boston_points": (0, 0, 13),
    "target": (7, 5, 9, 1, 0),
    "max_hands": (0, 0, 1, 2, 3),
    "max_sets": (0, 0, 1, 2),
    "min_no_trump_bid": (0, 0, 2, 4, 6),
}


def _mix(choose):
    options = {name: choose(_USUAL.get(name, allowed)) for name, allowed in OPTIONS.items()}
    options["kitty"] |= options["jokers"] > 0
    if options["kitty"] and options["kitty_book"] == "nobody":
        options["min_bid"] = min(options["min_bid"], 6)
    # Random players are nearly always set. Unless that brings the end nearer, they play all 500 deals.
    if not options["target"] or (not options["minus_loses"] and options["set"] == "minus-bid"):
        options["max_hands"] = options["max_hands"] or 3
    return Rules(**options)


def random_rules(rng):
    """Any valid mix of options under which a game is a few hands long. `rng` is a `random.Random`."""
    return _mix(rng.choice)


@st.composite
def _mixes(draw):
    return _mix(lambda values: draw(st.sampled_from(values)))


rule_sets = st.one_of(_mixes(), _mixes(), _mixes(), st.sampled_from(list(PRESETS.values())))
"""The same as a Hypothesis strategy, with the presets among them."""

seeds = st.integers(0, 2**32)


def whole_games(count):
    """Runs a test on so many `rules` and `seed`, the same ones every time."""
    quick = settings(
        max_examples=count,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    return lambda test: quick(given(rules=rule_sets, seed=seeds)(test))


def random_move(game, rng):
    """Passes and low bids are favoured, so that hands are thrown in and contracts are made too."""
    legal = game.legal_moves()
    if game.phase == "bidding" and rng.random() < 0.85:
        return legal[0] if rng.random() < 0.7 else rng.choice(legal[:14])
    return rng.choice(legal)


def play_randomly(game, rng, moves=None):
    """Plays to the end, or at most so many moves. Returns the game."""
    made = 0
    while not game.over and made != moves:
        game.move(game.turn, random_move(game, rng))
        made += 1
    return game
