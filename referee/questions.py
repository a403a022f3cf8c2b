"""The presets and options as one would put them to players, for a form to be built from."""

from collections.abc import Mapping
from typing import NamedTuple

from referee.engine.rules import Value

PRESET_WORDS = {
    "standard": ("Standard", "Two jokers and a kitty of six, which the bidder takes up. Game is 7."),
    "blind-kitty": ("Blind kitty", "Nobody takes up the kitty, and the dealer's left leads first."),
    "every-trick": ("Every trick", "Defenders score each of their books. Aces are low downtown."),
    "classic": ("Classic", "Bids start at 3, trump is named before the kitty, and no trump doubles."),
    "straight": ("Straight", "No jokers and no kitty: 13 cards each. Game is 5, and two sets lose."),
}
"""Each preset's title, and what marks it."""


class Question(NamedTuple):
    text: str
    answers: Mapping[Value, str] = {}
    """Words for each of the option's values. A plain number has none."""


_YES_NO: Mapping[Value, str] = {True: "Yes", False: "No"}

QUESTIONS: dict[str, dict[str, Question]] = {
    "Cards": {
        "jokers": Question("Jokers", {2: "Big and little", 1: "The big one only", 0: "None"}),
        "kitty": Question("Is there a kitty?", {True: "Yes", False: "No (needs a deck without jokers)"}),
        "downtown_ace": Question(
            "Aces downtown", {"high": "Stay high", "low": "Are low", "bidder-chooses": "The bidder chooses"}
        ),
    },
    "Bidding": {
        "min_bid": Question("Lowest bid"),
        "min_no_trump_bid": Question("Lowest bid in no trump (0 for the same)"),
        "bidding": Question(
            "How bids rank",
            {
                "low-beats-high": "Downtown beats uptown",
                "low-equals-high": "Downtown equals uptown",
                "level-or-no-trump": "A number, or no trump",
                "level-only": "A number alone",
                "level-and-direction": "By number; name a direction",
            },
        ),
        "all_pass": Question(
            "After three passes", {"dealer-bids": "The dealer must bid", "redeal": "The dealer may pass too"}
        ),
        "dealer_may_match": Question("May the dealer take it with an equal bid?", _YES_NO),
    },
    "The kitty": {
        "exchange": Question("Does the bidder take it up?", _YES_NO),
        "declare": Question(
            "Trump is named", {"after-kitty": "After discarding", "before-kitty": "Before seeing the kitty"}
        ),
        "sport": Question(
            "Is it shown to all (sported)?",
            {"never": "No", "trump": "Except in no trump", "always": "Always"},
        ),
        "kitty_book": Question(
            "It is a book for",
            {"bidder": "The bidders", "first-trick": "Whoever wins the first trick", "nobody": "Nobody"},
        ),
    },
    "Play": {
        "first_lead": Question(
            "Who leads first?", {"bidder": "The bidder", "left-of-dealer": "The dealer's left"}
        ),
        "no_trump_jokers": Question(
            "Jokers in no trump",
            {
                "powerless": "Never win",
                "must-shed": "Must go at the first chance",
                "set-aside": "Are swapped for other cards",
            },
        ),
        "no_trump_joker_lead": Question(
            "May a joker be led in no trump?", {"free": "Yes", "last-resort": "Only with nothing else left"}
        ),
        "claims": Question("May players claim or concede the rest?", _YES_NO),
    },
    "Score": {
        "made": Question("A made bid scores", {"over-six": "Each book over six", "bid": "The number bid"}),
        "set": Question(
            "When the bidders are set",
            {"minus-bid": "They lose the bid", "to-defenders": "The defenders score the bid"},
        ),
        "defenders": Question(
            "Defenders score",
            {"nothing": "Nothing", "over-six": "Each book over six", "every-trick": "Every book"},
        ),
        "no_trump_multiplier": Question("Does no trump count double?", {2: "Yes", 1: "No"}),
        "boston_points": Question("Points for a Boston (0 for nothing special)"),
    },
    "End of the game": {
        "target": Question("Points to win (0 to go by hands alone)"),
        "minus_loses": Question("Does falling as far below zero lose?", _YES_NO),
        "max_hands": Question("Hands to play (0 for no limit)"),
        "max_sets": Question("Sets that lose the game (0 for no limit)"),
        "ties": Question(
            "A tie after the last hand", {"play-on": "Play on", "stand": "Stands, with no winner"}
        ),
    },
    "Reneges": {
        "renege": Question("A renege costs", {"books": "Books", "game": "The game"}),
        "renege_books": Question("Books for each renege"),
    },
}
"""By topic, then by option."""
