"""The rule sheet: the options' sentences in order, among those that hold at every table."""

import textwrap
from collections.abc import Iterator

from referee.engine.rules import MAX_DEALS, Rules
from referee.options import wording


def rule_sheet(rules: Rules) -> str:
    """One page in plain words, for a table to agree on before play."""
    page = textwrap.TextWrapper(80, subsequent_indent=" " * 10, break_on_hyphens=False)
    lines = page.wrap(f"Bid Whist rules: {rules}")
    for title, text in rule_sections(rules).items():
        lines += ["", *page.wrap(f"{title:10}{text}")]
    return "\n".join(lines) + "\n"


def rule_sections(rules: Rules) -> dict[str, str]:
    """The sheet's paragraphs, by title."""
    sections = {
        "Cards": [wording.jokers(rules), "Partners sit opposite. The deal passes left."],
        "Bidding": [
            "One turn each, from the dealer's left.",
            wording.min_bid(rules),
            wording.bidding(rules),
            wording.min_no_trump_bid(rules),
            wording.dealer_may_match(rules),
            wording.all_pass(rules),
        ],
        "Contract": [
            wording.declare(rules),
            "" if rules.bidding == "level-only" else "What the bid named is binding.",
        ],
        "Kitty": [wording.exchange(rules), wording.sport(rules), wording.kitty_book(rules)]
        if rules.kitty
        else [],
        "Rank": [wording.downtown_ace(rules)],
        "Play": [
            wording.first_lead(rules),
            "Follow suit if you can; you need not trump.",
            "The best trump wins, else the best card of the suit led. The winner leads next.",
            "A trick is called a book.",
            wording.claims(rules),
        ],
        "Jokers": list(_jokers(rules)) if rules.jokers else [],
        "Score": [
            wording.made(rules),
            wording.set_(rules),
            wording.defenders(rules),
            wording.boston_points(rules),
            wording.no_trump_multiplier(rules),
        ],
        "Game": [
            wording.max_sets(rules),
            wording.target(rules),
            wording.max_hands(rules),
            f"No game passes {MAX_DEALS} deals.",
        ],
        "Reneges": [
            "The cards stand as played.",
            wording.renege(rules),
            "If both teams renege, the hand is thrown in.",
        ],
    }
    return {title: " ".join(filter(None, sentences)) for title, sentences in sections.items() if sentences}


def _jokers(rules: Rules) -> Iterator[str]:
    if rules.jokers == 1:
        yield "The joker is the top card of the trump suit."
    else:
        yield "Big, then little, are the top cards of the trump suit."
    yield wording.no_trump_jokers(rules)
    if not rules.sets_jokers_aside:
        yield wording.no_trump_joker_lead(rules)
        yield "When one is led, the first suited card sets the suit."
