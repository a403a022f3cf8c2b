"""House rules: what `--rules` and `--set` mean, and the rule sheet. See spec/options.md."""

import difflib
import os
import re
import textwrap
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from typing import TypeVar

from referee.engine.contract import DOWNTOWN_ACE_HIGH, DOWNTOWN_ACE_LOW, UPTOWN
from referee.engine.notation import plain
from referee.engine.refusals import Malformed, quoted
from referee.engine.rules import MAX_DEALS, OPTIONS, Rules, option_name
from referee.log.files import read_text

T = TypeVar("T")

MAX_RULES_CHARACTERS = 65_536
MAX_SETTING_CHARACTERS = 200

_ROOMY = Rules(jokers=0, max_hands=1)
"""Rules that any one option's value fits."""


def load_rules(
    name_or_file: str | None, settings: Iterable[str] = (), *, defaults: Mapping[str, object] | None = None
) -> Rules:
    """A preset (`standard` for None) or a house rules file, with each `OPTION=VALUE` of `settings` on top.

    The name may carry changes, as `str(rules)` writes them: `classic, min_bid=4`. This opens files, so a
    server must not pass it a stranger's text. `defaults` are for options that neither gives.
    """
    changes = parse_settings(settings)
    base, options = _source("standard" if name_or_file is None else name_or_file)
    # One step, since an option of the file may be possible only together with a setting.
    return base.amended({**(defaults or {}), **options, **changes})


def parse_settings(settings: Iterable[str]) -> dict[str, str]:
    """Values as typed, by the options' proper names. One text may hold several, with commas between."""
    found: dict[str, str] = {}
    for setting in (part.strip() for each in settings for part in each.split(",")):
        typed, equals, value = setting.partition("=")
        if not equals:
            raise Malformed(f"{quoted(setting)} is not a setting. Write OPTION=VALUE, like min_bid=4.")
        _add(found, _option(typed), value.strip().strip(_QUOTES))
    return found


def _source(text: str) -> tuple[Rules, Mapping[str, object]]:
    name, _, changes = text.partition(",")
    try:
        preset = Rules.preset(name)
    except Malformed as error:
        if os.path.exists(text):
            return _read(text)
        if re.search(r"[./\\]", name):
            raise Malformed(f"There is no rules file {quoted(text, 200)}.") from None
        raise Malformed(f"{error} No file has that name either.") from None
    return preset, parse_settings([changes] if changes.strip() else [])


def _read(path: str) -> tuple[Rules, Mapping[str, object]]:
    try:
        found: dict[str, object] = {}
        for typed, value in _toml(read_text(path)):
            _add(found, "preset" if plain(typed) == "preset" else _option(typed), value)
        if not found:
            raise Malformed('The file holds no rules. Start it with a line like preset = "classic".')
        return Rules.preset(str(found.pop("preset", "standard"))), found
    except Malformed as error:
        raise Malformed(f"{path}: {error}") from None
    except OSError as error:
        raise Malformed(f"{path}: {error.strerror}.") from None


def _add(found: dict[str, T], name: str, value: T) -> None:
    if name != "preset":
        _ROOMY.amended({name: value})  # here, so that a bad value is blamed on where it was written
    if plain(str(found.setdefault(name, value))) != plain(str(value)):
        raise Malformed(f"{name} is given twice, with different values.")


def _option(typed: str) -> str:
    try:
        return option_name(typed)
    except Malformed:
        value = re.sub("[ _]", "-", plain(typed))
        if value == "preset":
            raise Malformed("A preset is not an option. Name it as the rules: --rules classic.") from None
        if difflib.get_close_matches(value, ["preset"], cutoff=0.8):
            raise Malformed(f"{quoted(typed.strip())} is not an option. Did you mean preset?") from None
        owners = [name for name, allowed in OPTIONS.items() if value in allowed]
        if len(owners) == 1:
            hint = f'Write {owners[0]} = "{value}".'
            raise Malformed(f"{quoted(typed.strip())} is a value, not an option. {hint}") from None
        raise


_QUOTES = "\"'“”„‘’"
_LINE = re.compile(rf"[{_QUOTES}]?(\w[\w -]*)[{_QUOTES}]? ?[=:] ?[{_QUOTES}]?([\w .-]+)[{_QUOTES}]?[,;]?")


def _toml(text: str) -> Iterator[tuple[str, object]]:
    if len(text) > MAX_RULES_CHARACTERS:
        raise Malformed(f"A rules file has at most {MAX_RULES_CHARACTERS:,} characters.")
    for number, line in enumerate(text.split("\n"), 1):
        # tomllib takes quadratic time over a long dotted key.
        if len(line.partition("#")[0].strip()) > MAX_SETTING_CHARACTERS:
            raise Malformed(
                f"Line {number} is too long: a setting has at most {MAX_SETTING_CHARACTERS} characters."
            )
    try:
        table = tomllib.loads(text)
    except (ValueError, RecursionError):
        yield from _as_typed(text)
        return
    for key, value in table.items():
        yield from (
            value.items() if plain(key) in ("rules", "options") and type(value) is dict else [(key, value)]
        )


def _as_typed(text: str) -> Iterator[tuple[str, str]]:
    """What is plainly meant though TOML forbids it: no quotes, curly quotes, `True`, a space in a name."""
    for number, line in enumerate(text.split("\n"), 1):
        bare = plain(line.partition("#")[0])
        if match := _LINE.fullmatch(bare):
            yield match[1].strip(), match[2].strip()
        elif bare not in ("", "[rules]", "[options]", "```", "```toml"):
            raise Malformed(
                f"Line {number}, {quoted(line.strip())}, is not a setting. "
                "Write one a line, like min_bid = 4, and start a title or a remark with #."
            )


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
        "Cards": _cards(rules),
        "Bidding": _bidding(rules),
        "Contract": _contract(rules),
        "Kitty": _kitty(rules),
        "Rank": _rank(rules),
        "Play": _play(rules),
        "Jokers": _jokers(rules),
        "Score": _score(rules),
        "Game": _end(rules),
        "Reneges": _reneges(rules),
    }
    return {title: text for title, sentences in sections.items() if (text := " ".join(sentences))}


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def _cards(rules: Rules) -> Iterator[str]:
    jokers = ("no jokers", "the big joker", "both jokers")[rules.jokers]
    kitty = f"{rules.kitty_size} to the kitty" if rules.kitty else "no kitty"
    yield f"52 cards and {jokers}: {rules.hand_size} each and {kitty}."
    yield "Partners sit opposite. The deal passes left."


def _bidding(rules: Rules) -> Iterator[str]:
    yield f"One turn each, from the dealer's left. Bids run from {rules.min_bid} to {rules.top_level}"
    yield "and promise that many books over six."
    yield {
        "low-beats-high": "At one level, downtown beats uptown, and no trump beats both.",
        "low-equals-high": "At one level, uptown and downtown rank equal, and no trump beats both.",
        "level-or-no-trump": "Bid a number, which promises a trump suit, or no trump, which beats it.",
        "level-only": "Bid a number alone. Only a higher number outbids.",
        "level-and-direction": "Bid a number with uptown or downtown; you may add a suit or no trump. "
        "Only a higher number outbids.",
    }[rules.bidding]
    if rules.min_no_trump_bid:
        yield f"No trump needs a bid of {rules.min_no_trump_bid} or more."
    if rules.dealer_may_match:
        yield "The dealer may take the contract with an equal bid."
    yield {
        "dealer-bids": "After three passes the dealer must bid.",
        "redeal": "If all four pass, the hand is thrown in.",
    }[rules.all_pass]


def _contract(rules: Rules) -> Iterator[str]:
    when = ""
    if rules.takes_kitty:
        when = ", after discarding" if rules.discards_first else ", before seeing the kitty"
    yield f"The high bidder names a trump suit or no trump, and uptown or downtown{when}."
    if rules.bidding != "level-only":
        yield "What the bid named is binding."


def _kitty(rules: Rules) -> Iterator[str]:
    if not rules.kitty:
        return
    if rules.exchange:
        yield f"The bidder takes it up and discards any {rules.kitty_size} cards face down."
    else:
        yield "Nobody takes it up."
    yield {
        "never": "It is not shown until the hand ends.",
        "trump": "It is shown to all once a trump suit is named, but not in no trump.",
        "always": "It is shown to all once the contract is named.",
    }[rules.sport]
    yield {
        "bidder": "It counts as a book for the bidders.",
        "first-trick": "It counts as a book for the team that wins the first trick.",
        "nobody": "It is nobody's book.",
    }[rules.kitty_book]


def _rank(rules: Rules) -> Iterator[str]:
    up, high, low = (
        " ".join([*order[:3], "...", *order[-2:]]) for order in (UPTOWN, DOWNTOWN_ACE_HIGH, DOWNTOWN_ACE_LOW)
    )
    down = {"high": high, "low": low, "bidder-chooses": f"{high}, or {low}, as the bidder chooses"}
    yield f"Best first, in every suit. Uptown: {up}. Downtown: {down[rules.downtown_ace]}."


def _play(rules: Rules) -> Iterator[str]:
    leader = "The bidder" if rules.first_lead == "bidder" else "The player on the dealer's left"
    yield f"{leader} leads first. Follow suit if you can; you need not trump."
    yield "The best trump wins, else the best card of the suit led. The winner leads next."
    if rules.claims:
        yield "On lead, claim the rest if what you have seen makes it sure. The bidder may concede the rest."


def _jokers(rules: Rules) -> Iterator[str]:
    if not rules.jokers:
        return
    if rules.jokers == 1:
        yield "The joker is the top card of the trump suit."
    else:
        yield "Big, then little, are the top cards of the trump suit."
    if rules.sets_jokers_aside:
        yield "In no trump a joker is shown and set aside before the first lead, and replaced by a random"
        yield "card from the discards." if rules.exchange else "card from the kitty."
        return
    yield "In no trump a joker never wins, and may not be played if you can follow suit."
    if rules.no_trump_jokers == "must-shed":
        yield "If you cannot follow and hold one, you must play it."
    if rules.no_trump_joker_lead == "last-resort":
        yield "Lead one only when you hold nothing else."
    yield "When one is led, the first suited card sets the suit."


def _score(rules: Rules) -> Iterator[str]:
    yield {
        "over-six": "Made: the bidders score a point for each book over six.",
        "bid": "Made: the bidders score the number bid.",
    }[rules.made]
    yield {
        "minus-bid": "Set: they lose the number bid.",
        "to-defenders": "Set: the defenders score the number bid.",
    }[rules.set]
    yield {
        "nothing": "Defenders score nothing for their books.",
        "over-six": "Made or set, defenders score a point for each of their books over six.",
        "every-trick": "Made or set, defenders score a point for each of their books.",
    }[rules.defenders]
    if rules.boston_points:
        yield f"Bidders who take every book (a Boston) score {_count(rules.boston_points, 'point')} instead."
    if rules.no_trump_multiplier == 2:
        yield "No trump doubles every point, for both teams."


def _end(rules: Rules) -> Iterator[str]:
    if rules.max_sets:
        yield f"A team that is set {_count(rules.max_sets, 'time')} loses, whatever the score."
    if rules.target:
        minus = f" or falls to -{rules.target}" if rules.minus_loses else ""
        yield f"The game ends after a hand in which a team reaches {rules.target}{minus}."
        yield "The higher total wins; on a tie, the team that bid that hand."
    tie = "on a tie, play on" if rules.ties == "play-on" else "a tie stands, and nobody wins"
    if rules.max_hands:
        yield f"After {_count(rules.max_hands, 'scored hand')} the higher total wins; {tie}."
    elif rules.ties == "stand":
        yield f"If the last hand is called, the higher total wins; {tie}."
    yield f"No game passes {MAX_DEALS} deals."


def _reneges(rules: Rules) -> Iterator[str]:
    yield "The cards stand as played."
    if rules.renege == "books":
        yield f"Each renege gives {_count(rules.renege_books, 'book')} of the offenders' to the other team."
    else:
        yield "The team that reneges loses the game."
    yield "If both teams renege, the hand is thrown in."
