"""Each option in words: the question that a form asks about it, and what the rule sheet says of it.

A function here is named after its option, and gives "" where the sheet has nothing to say.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from referee.engine.contract import DOWNTOWN_ACE_HIGH, DOWNTOWN_ACE_LOW, UPTOWN
from referee.engine.rules import Rules, Value

Sentence = Callable[[Rules], str]


class OptionQuestion(NamedTuple):
    topic: str
    text: str
    answers: Mapping[Value, str]
    """Words for each of the option's values. A plain number has none."""


QUESTIONS: dict[str, OptionQuestion] = {}
"""By option, in the order in which a form asks them."""

_YES_NO: Mapping[Value, str] = {True: "Yes", False: "No"}


def _question(
    topic: str, text: str, answers: Mapping[Value, str] | None = None
) -> Callable[[Sentence], Sentence]:
    def register(sentence: Sentence) -> Sentence:
        QUESTIONS[sentence.__name__.removesuffix("_")] = OptionQuestion(topic, text, answers or {})
        return sentence

    return register


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


@_question("Cards", "Jokers", {2: "Big and little", 1: "The big one only", 0: "None"})
def jokers(rules: Rules) -> str:
    which = ("no jokers", "the big joker", "both jokers")[rules.jokers]
    return f"52 cards and {which}: {kitty(rules)}."


@_question("Cards", "Is there a kitty?", {True: "Yes", False: "No (needs a deck without jokers)"})
def kitty(rules: Rules) -> str:
    """Part of the sentence of `jokers`."""
    rest = f"{rules.kitty_size} to the kitty" if rules.kitty else "no kitty"
    return f"{rules.hand_size} each and {rest}"


@_question(
    "Cards", "Aces downtown", {"high": "Stay high", "low": "Are low", "bidder-chooses": "The bidder chooses"}
)
def downtown_ace(rules: Rules) -> str:
    up, high, low = (
        " ".join([*order[:3], "...", *order[-2:]]) for order in (UPTOWN, DOWNTOWN_ACE_HIGH, DOWNTOWN_ACE_LOW)
    )
    down = {"high": high, "low": low, "bidder-chooses": f"{high}, or {low}, as the bidder chooses"}
    return f"Best first, in every suit. Uptown: {up}. Downtown: {down[rules.downtown_ace]}."


@_question("Bidding", "Lowest bid")
def min_bid(rules: Rules) -> str:
    return f"Bids run from {rules.min_bid} to {rules.top_level} and promise that many books over six."


@_question("Bidding", "Lowest bid in no trump (0 for the same)")
def min_no_trump_bid(rules: Rules) -> str:
    return f"No trump needs a bid of {rules.min_no_trump_bid} or more." if rules.min_no_trump_bid else ""


@_question(
    "Bidding",
    "How bids rank",
    {
        "low-beats-high": "Downtown beats uptown",
        "low-equals-high": "Downtown equals uptown",
        "level-or-no-trump": "A number, or no trump",
        "level-only": "A number alone",
        "level-and-direction": "By number; name a direction",
    },
)
def bidding(rules: Rules) -> str:
    return {
        "low-beats-high": "At one level, downtown beats uptown, and no trump beats both.",
        "low-equals-high": "At one level, uptown and downtown rank equal, and no trump beats both.",
        "level-or-no-trump": "Bid a number, which promises a trump suit, or no trump, which beats it.",
        "level-only": "Bid a number alone. Only a higher number outbids.",
        "level-and-direction": "Bid a number with uptown or downtown; you may add a suit or no trump. "
        "Only a higher number outbids.",
    }[rules.bidding]


@_question(
    "Bidding",
    "After three passes",
    {"dealer-bids": "The dealer must bid", "redeal": "The dealer may pass too"},
)
def all_pass(rules: Rules) -> str:
    return {
        "dealer-bids": "After three passes the dealer must bid.",
        "redeal": "If all four pass, the hand is thrown in.",
    }[rules.all_pass]


@_question("Bidding", "May the dealer take it with an equal bid?", _YES_NO)
def dealer_may_match(rules: Rules) -> str:
    return "The dealer may take the contract with an equal bid." if rules.dealer_may_match else ""


@_question("The kitty", "Does the bidder take it up?", _YES_NO)
def exchange(rules: Rules) -> str:
    if not rules.exchange:
        return "Nobody takes it up."
    return f"The bidder takes it up and discards any {rules.kitty_size} cards face down."


@_question(
    "The kitty",
    "Trump is named",
    {"after-kitty": "After discarding", "before-kitty": "Before seeing the kitty"},
)
def declare(rules: Rules) -> str:
    when = ""
    if rules.takes_kitty:
        when = ", after discarding" if rules.discards_first else ", before seeing the kitty"
    return f"The high bidder names a trump suit or no trump, and uptown or downtown{when}."


@_question(
    "The kitty",
    "Is it shown to all (sported)?",
    {"never": "No", "trump": "Except in no trump", "always": "Always"},
)
def sport(rules: Rules) -> str:
    return {
        "never": "It is not shown until the hand ends.",
        "trump": "It is shown to all once a trump suit is named, but not in no trump.",
        "always": "It is shown to all once the contract is named.",
    }[rules.sport]


@_question(
    "The kitty",
    "It is a book for",
    {"bidder": "The bidders", "first-trick": "Whoever wins the first trick", "nobody": "Nobody"},
)
def kitty_book(rules: Rules) -> str:
    return {
        "bidder": "It counts as a book for the bidders.",
        "first-trick": "It counts as a book for the team that wins the first trick.",
        "nobody": "It is nobody's book.",
    }[rules.kitty_book]


@_question("Play", "Who leads first?", {"bidder": "The bidder", "left-of-dealer": "The dealer's left"})
def first_lead(rules: Rules) -> str:
    return {
        "bidder": "The bidder leads first.",
        "left-of-dealer": "The player on the dealer's left leads first.",
    }[rules.first_lead]


@_question(
    "Play",
    "Jokers in no trump",
    {
        "powerless": "Never win",
        "must-shed": "Must go at the first chance",
        "set-aside": "Are swapped for other cards",
    },
)
def no_trump_jokers(rules: Rules) -> str:
    never_wins = "In no trump a joker never wins, and may not be played if you can follow suit."
    return {
        "powerless": never_wins,
        "must-shed": f"{never_wins} If you cannot follow and hold one, you must play it.",
        "set-aside": "In no trump a joker is shown and set aside before the first lead, and replaced by a "
        f"random card from the {'discards' if rules.exchange else 'kitty'}.",
    }[rules.no_trump_jokers]


@_question(
    "Play", "May a joker be led in no trump?", {"free": "Yes", "last-resort": "Only with nothing else left"}
)
def no_trump_joker_lead(rules: Rules) -> str:
    return "Lead one only when you hold nothing else." if rules.no_trump_joker_lead == "last-resort" else ""


@_question("Play", "May players claim or concede the rest?", _YES_NO)
def claims(rules: Rules) -> str:
    if not rules.claims:
        return ""
    return "On lead, claim the rest if what you have seen makes it sure. The bidder may concede the rest."


@_question("Score", "A made bid scores", {"over-six": "Each book over six", "bid": "The number bid"})
def made(rules: Rules) -> str:
    return {
        "over-six": "Made: the bidders score a point for each book over six.",
        "bid": "Made: the bidders score the number bid.",
    }[rules.made]


@_question(
    "Score",
    "When the bidders are set",
    {"minus-bid": "They lose the bid", "to-defenders": "The defenders score the bid"},
)
def set_(rules: Rules) -> str:
    return {
        "minus-bid": "Set: they lose the number bid.",
        "to-defenders": "Set: the defenders score the number bid.",
    }[rules.set]


@_question(
    "Score",
    "Defenders score",
    {"nothing": "Nothing", "over-six": "Each book over six", "every-trick": "Every book"},
)
def defenders(rules: Rules) -> str:
    return {
        "nothing": "Defenders score nothing for their books.",
        "over-six": "Made or set, defenders score a point for each of their books over six.",
        "every-trick": "Made or set, defenders score a point for each of their books.",
    }[rules.defenders]


@_question("Score", "Does no trump count double?", {2: "Yes", 1: "No"})
def no_trump_multiplier(rules: Rules) -> str:
    return "No trump doubles every point, for both teams." if rules.no_trump_multiplier == 2 else ""


@_question("Score", "Points for a Boston (0 for nothing special)")
def boston_points(rules: Rules) -> str:
    if not rules.boston_points:
        return ""
    return f"Bidders who take every book (a Boston) score {_count(rules.boston_points, 'point')} instead."


@_question("End of the game", "Points to win (0 to go by hands alone)")
def target(rules: Rules) -> str:
    if not rules.target:
        return ""
    return (
        f"The game ends after a hand in which a team reaches {rules.target}{minus_loses(rules)}. "
        "The higher total wins; on a tie, the team that bid that hand."
    )


@_question("End of the game", "Does falling as far below zero lose?", _YES_NO)
def minus_loses(rules: Rules) -> str:
    """Part of the sentence of `target`."""
    return f" or falls to -{rules.target}" if rules.minus_loses else ""


@_question("End of the game", "Hands to play (0 for no limit)")
def max_hands(rules: Rules) -> str:
    if rules.max_hands:
        return f"After {_count(rules.max_hands, 'scored hand')} the higher total wins; {ties(rules)}."
    return (
        f"If the last hand is called, the higher total wins; {ties(rules)}." if rules.ties == "stand" else ""
    )


@_question("End of the game", "Sets that lose the game (0 for no limit)")
def max_sets(rules: Rules) -> str:
    if not rules.max_sets:
        return ""
    return f"A team that is set {_count(rules.max_sets, 'time')} loses, whatever the score."


@_question(
    "End of the game", "A tie after the last hand", {"play-on": "Play on", "stand": "Stands, with no winner"}
)
def ties(rules: Rules) -> str:
    """Part of the sentence of `max_hands`."""
    return "on a tie, play on" if rules.ties == "play-on" else "a tie stands, and nobody wins"


@_question("Reneges", "A renege costs", {"books": "Books", "game": "The game"})
def renege(rules: Rules) -> str:
    return renege_books(rules) if rules.renege == "books" else "The team that reneges loses the game."


@_question("Reneges", "Books for each renege")
def renege_books(rules: Rules) -> str:
    return f"Each renege gives {_count(rules.renege_books, 'book')} of the offenders' to the other team."
