import pickle

import pytest

from referee import Rules
from referee.engine.rules import OPTIONS, PRESETS, allowed_values
from tests.engine.table import complaint

# Presets and defaults never change once released: old logs depend on them.
STANDARD = """
    jokers=2 kitty=True min_bid=1 bidding=low-beats-high all_pass=dealer-bids dealer_may_match=False
    declare=after-kitty exchange=True sport=never kitty_book=bidder downtown_ace=high first_lead=bidder
    no_trump_jokers=powerless no_trump_joker_lead=free made=over-six set=minus-bid defenders=nothing
    no_trump_multiplier=1 boston_points=0 target=7 minus_loses=True max_hands=0 max_sets=0 renege=books
    renege_books=3"""
DIFFERENCES = {
    "standard": "",
    "blind-kitty": "exchange=False first_lead=left-of-dealer",
    "every-trick": """bidding=level-and-direction kitty_book=nobody downtown_ace=low no_trump_jokers=set-aside
        made=bid defenders=every-trick""",
    "classic": "min_bid=3 bidding=low-equals-high declare=before-kitty no_trump_multiplier=2",
    "straight": "jokers=0 kitty=False defenders=over-six no_trump_multiplier=2 target=5 max_sets=2 renege=game",
}


def written(options):
    return [f"{name}={value}" for name, value in options.items()]


def test_the_presets():
    assert written(Rules.preset().stated()) == STANDARD.split()
    assert list(PRESETS) == list(DIFFERENCES)
    for name, differences in DIFFERENCES.items():
        assert written(Rules.preset(name).differences(Rules())) == differences.split()


def test_a_later_option_is_stated_only_where_it_is_used():
    assert written(Rules().options())[len(STANDARD.split()) :] == [
        "claims=False",
        "ties=play-on",
        "min_no_trump_bid=0",
    ]
    assert written(Rules(ties="stand").stated()) == [*STANDARD.split(), "ties=stand"]


def test_the_ranges():
    assert {name: allowed_values(name) for name in OPTIONS if isinstance(OPTIONS[name], range)} == {
        "jokers": "0 to 2",
        "min_bid": "1 to 7",
        "no_trump_multiplier": "1 to 2",
        "boston_points": "0 to 1000",
        "target": "0 to 1000",
        "max_hands": "0 to 500",
        "max_sets": "0 to 500",
        "renege_books": "1 to 13",
        "min_no_trump_bid": "0 to 7",
    }


@pytest.mark.parametrize(
    ("options", "sizes"),
    [
        ({}, (12, 6, 13, 7)),
        ({"jokers": 1}, (12, 5, 13, 7)),
        ({"jokers": 0, "kitty_book": "nobody"}, (12, 4, 12, 6)),
        ({"jokers": 0, "kitty": False}, (13, 0, 13, 7)),
    ],
)
def test_hand_kitty_books_and_top_level(options, sizes):
    rules = Rules(**options)
    assert (rules.hand_size, rules.kitty_size, rules.books_in_hand, rules.top_level) == sizes


def test_jokers_are_set_aside_only_if_there_are_any():
    assert [Rules.preset("every-trick", jokers=n).sets_jokers_aside for n in range(3)] == [False, True, True]


@pytest.mark.parametrize(
    ("options", "sentence"),
    [
        ({"jokers": 3}, "jokers cannot be 3. Allowed: 0 to 2."),
        ({"jokers": True}, "jokers cannot be True. Allowed: 0 to 2."),
        ({"target": 7.0}, "target cannot be 7.0. Allowed: 0 to 1000."),
        ({"target": "seven"}, "target cannot be 'seven'. Allowed: 0 to 1000."),
        ({"min_bid": "off"}, "min_bid cannot be 'off'. Allowed: 1 to 7."),
        ({"exchange": 1}, "exchange cannot be 1. Allowed: true, false."),
        ({"exchange": "Maybe"}, "exchange cannot be 'Maybe'. Allowed: true, false."),
        ({"sport": "Often"}, "sport cannot be 'Often'. Allowed: never, trump, always."),
        ({"kitty": False}, "kitty = false needs jokers = 0, so that the deck deals out evenly."),
        ({"target": 0}, "target = 0 needs max_hands (1 to 500), or nothing would end the game."),
        (
            {"min_bid": 7, "kitty_book": "nobody"},
            "min_bid cannot be 7 when the kitty is nobody's book. Allowed: 1 to 6.",
        ),
        ({"targit": 5}, "'targit' is not an option. Did you mean target?"),
        ({"zzz": 5}, f"'zzz' is not an option. Options: {', '.join(OPTIONS)}."),
        ({"min-bid": 3, "Min Bid": 4}, "min_bid is given twice, with different values."),
    ],
)
def test_a_bad_option_is_refused_by_name(options, sentence):
    assert complaint(Rules.preset, **options) == sentence


def test_an_unknown_preset():
    presets = "Presets: standard, blind-kitty, every-trick, classic, straight."
    assert complaint(Rules.preset, "clasic") == f"'clasic' is not a preset. Did you mean classic? {presets}"
    assert complaint(Rules.preset, None) == f"None is not a preset. {presets}"


def test_options_are_given_by_name_so_that_one_can_be_added_anywhere():
    with pytest.raises(TypeError):
        Rules(2)


def test_the_lowest_bid_may_be_the_top_level():
    assert Rules(min_bid=7).min_bid == Rules().top_level


def test_options_are_read_as_people_type_them():
    typed = {
        " Min-Bid": "3",
        "min bid": 3,
        "BIDDING": "Level_Or No–Trump ",
        "max_hands": "8",
        "target": "off",
    }
    meant = Rules.preset("blind-kitty", min_bid=3, bidding="level-or-no-trump", max_hands=8, target=0)
    assert Rules.preset("Blind Kitty").amended(typed) == meant
    assert meant.target == 0
    words = ("true", "Yes", "ON", "false", "no", "off")
    assert [Rules.preset(exchange=word).exchange for word in words] == [True] * 3 + [False] * 3


def test_rules_are_named_after_the_nearest_preset():
    rules = Rules.preset("classic", exchange=False, sport="trump")
    assert str(rules) == "classic, exchange=false, sport=trump"
    assert repr(rules) == "Rules.preset('classic', exchange=False, sport='trump')"
    assert {pickle.loads(pickle.dumps(rules))} == {rules}
