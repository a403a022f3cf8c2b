"""The options of the game, and the presets."""

from __future__ import annotations

import difflib
import re
from collections.abc import Callable, Iterable, Mapping
from functools import wraps
from typing import Any, Literal, get_args, get_type_hints

import attrs
from attrs import field, frozen

from referee.engine.fields import later, stated
from referee.engine.refusals import Malformed, quoted

MAX_DEALS = 500

Value = bool | int | str


def _between(default: int, lowest: int, highest: int) -> Any:
    return field(default=default, metadata={"range": range(lowest, highest + 1)})


@frozen(kw_only=True, cache_hash=True, repr=False)
class Rules:
    """Every option's value. The defaults are the `standard` preset, and never change."""

    jokers: int = _between(2, 0, 2)
    kitty: bool = True
    min_bid: int = _between(1, 1, 7)
    bidding: Literal[
        "low-beats-high", "low-equals-high", "level-or-no-trump", "level-only", "level-and-direction"
    ] = "low-beats-high"
    all_pass: Literal["dealer-bids", "redeal"] = "dealer-bids"
    dealer_may_match: bool = False
    declare: Literal["after-kitty", "before-kitty"] = "after-kitty"
    exchange: bool = True
    sport: Literal["never", "trump", "always"] = "never"
    kitty_book: Literal["bidder", "first-trick", "nobody"] = "bidder"
    downtown_ace: Literal["high", "low", "bidder-chooses"] = "high"
    first_lead: Literal["bidder", "left-of-dealer"] = "bidder"
    no_trump_jokers: Literal["powerless", "must-shed", "set-aside"] = "powerless"
    no_trump_joker_lead: Literal["free", "last-resort"] = "free"
    made: Literal["over-six", "bid"] = "over-six"
    set: Literal["minus-bid", "to-defenders"] = "minus-bid"
    defenders: Literal["nothing", "over-six", "every-trick"] = "nothing"
    no_trump_multiplier: int = _between(1, 1, 2)
    boston_points: int = _between(0, 0, 1000)
    target: int = _between(7, 0, 1000)
    minus_loses: bool = True
    max_hands: int = _between(0, 0, MAX_DEALS)
    max_sets: int = _between(0, 0, MAX_DEALS)
    renege: Literal["books", "game"] = "books"
    renege_books: int = _between(3, 1, 13)
    claims: bool = later(False)
    ties: Literal["play-on", "stand"] = later("play-on")
    min_no_trump_bid: int = later(0, {"range": range(8)})

    def __attrs_post_init__(self) -> None:
        for name, allowed in OPTIONS.items():
            value = getattr(self, name)
            # True == 1 in Python, so the type is checked too.
            if type(value) is not type(allowed[0]) or value not in allowed:
                raise Malformed(f"{name} cannot be {quoted(value)}. Allowed: {allowed_values(name)}.")
        if self.jokers and not self.kitty:
            raise Malformed("kitty = false needs jokers = 0, so that the deck deals out evenly.")
        for name in ("min_bid", "min_no_trump_bid"):
            if (level := getattr(self, name)) > self.top_level:
                raise Malformed(
                    f"{name} cannot be {level} when the kitty is nobody's book. "
                    f"Allowed: {OPTIONS[name][0]} to {self.top_level}."
                )
        if not self.target and not self.max_hands:
            raise Malformed(f"target = 0 needs max_hands (1 to {MAX_DEALS}), or nothing would end the game.")

    @classmethod
    def preset(cls, name: str = "standard", /, **options: Value) -> Rules:
        """A preset, with any options changed."""
        found = _plain(name, "-")
        if found not in PRESETS:
            raise Malformed(
                f"{quoted(name)} is not a preset.{_nearest(found, PRESETS)} Presets: {', '.join(PRESETS)}."
            )
        return PRESETS[found].amended(options)

    def amended(self, options: Mapping[str, object]) -> Rules:
        """These rules with options changed. Names and values may be text as people type it."""
        changes: dict[str, Any] = {}
        for typed, value in options.items():
            name = option_name(typed)
            value = _option_value(name, value)
            if changes.setdefault(name, value) != value:
                raise Malformed(f"{name} is given twice, with different values.")
        return attrs.evolve(self, **changes) if changes else self

    def options(self) -> dict[str, Value]:
        return {name: getattr(self, name) for name in OPTIONS}

    def stated(self) -> dict[str, Value]:
        """The options that are logged and sent: later ones are left out at their defaults."""
        return stated(self)

    def differences(self, base: Rules) -> dict[str, Value]:
        return {name: value for name, value in self.options().items() if value != getattr(base, name)}

    @property
    def nearest_preset(self) -> str:
        return min(PRESETS, key=lambda name: len(self.differences(PRESETS[name])))

    @property
    def hand_size(self) -> int:
        """DEAL-1. Also the number of tricks."""
        return 12 if self.kitty else 13

    @property
    def kitty_size(self) -> int:
        return 52 + self.jokers - 4 * self.hand_size

    @property
    def books_in_hand(self) -> int:
        return self.hand_size + (self.kitty and self.kitty_book != "nobody")

    @property
    def top_level(self) -> int:
        return self.books_in_hand - 6

    def lowest_level(self, *, no_trump: bool) -> int:
        """BID-3a, BID-3b."""
        return max(self.min_bid, self.min_no_trump_bid) if no_trump else self.min_bid

    @property
    def takes_kitty(self) -> bool:
        return self.kitty and self.exchange

    @property
    def discards_first(self) -> bool:
        return self.takes_kitty and self.declare == "after-kitty"

    @property
    def sets_jokers_aside(self) -> bool:
        return self.jokers > 0 and self.no_trump_jokers == "set-aside"

    def __str__(self) -> str:
        name = self.nearest_preset
        changes = self.differences(PRESETS[name])
        return ", ".join([name, *(f"{option}={value_text(value)}" for option, value in changes.items())])

    def __repr__(self) -> str:
        name = self.nearest_preset
        changes = "".join(f", {k}={v!r}" for k, v in self.differences(PRESETS[name]).items())
        return f"Rules.preset({name!r}{changes})"


class _NoSuchOption(Malformed, TypeError):
    """A `TypeError` too, as for any other unknown argument."""


def _naming_the_nearest(init: Callable[..., None]) -> Callable[..., None]:
    @wraps(init)
    def checked(self: Rules, /, *positional: object, **options: object) -> None:
        for name in options.keys() - OPTIONS.keys():
            raise _NoSuchOption(_no_option(name))
        init(self, *positional, **options)

    return checked


Rules.__init__ = _naming_the_nearest(Rules.__init__)  # type: ignore[method-assign]
_HINTS = get_type_hints(Rules)
OPTIONS: dict[str, tuple[Value, ...] | range] = {
    option.name: option.metadata.get("range") or get_args(_HINTS[option.name]) or (True, False)
    for option in attrs.fields(Rules)
}
"""Each option's allowed values."""


def value_text(value: Value) -> str:
    return str(value).lower()


def allowed_values(name: str) -> str:
    allowed = OPTIONS[name]
    if isinstance(allowed, range):
        return f"{allowed[0]} to {allowed[-1]}"
    return ", ".join(map(value_text, allowed))


def option_name(typed: str) -> str:
    name = _plain(typed, "_")
    if name not in OPTIONS:
        raise Malformed(_no_option(typed))
    return name


def _no_option(typed: str) -> str:
    hint = _nearest(_plain(typed, "_"), OPTIONS) or f" Options: {', '.join(OPTIONS)}."
    return f"{quoted(typed)} is not an option.{hint}"


_YES_NO = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def _option_value(name: str, value: object) -> object:
    """What the text means for this option. Anything else is left for `Rules` to refuse."""
    if not isinstance(value, str):
        return value
    text, allowed = _plain(value, "-"), OPTIONS[name]
    if isinstance(allowed, range):
        if text == "off" and 0 in allowed:
            return 0
        return int(text) if re.fullmatch("[0-9]{1,9}", text) else value
    if isinstance(allowed[0], bool):
        return _YES_NO.get(text, value)
    return text if text in allowed else value


def _plain(text: str, joint: str) -> str:
    return re.sub(r"[\s_\-\u2010-\u2015\u2212]+", joint, str(text).strip().lower())


def _nearest(name: str, names: Iterable[str]) -> str:
    close = difflib.get_close_matches(name[:40], list(names), n=1)
    return f" Did you mean {close[0]}?" if close else ""


# A preset never changes once released.
PRESETS: dict[str, Rules] = {
    "standard": Rules(),
    "blind-kitty": Rules(exchange=False, first_lead="left-of-dealer"),
    "every-trick": Rules(
        bidding="level-and-direction",
        kitty_book="nobody",
        downtown_ace="low",
        no_trump_jokers="set-aside",
        made="bid",
        defenders="every-trick",
    ),
    "classic": Rules(min_bid=3, bidding="low-equals-high", declare="before-kitty", no_trump_multiplier=2),
    "straight": Rules(
        jokers=0,
        kitty=False,
        defenders="over-six",
        no_trump_multiplier=2,
        target=5,
        max_sets=2,
        renege="game",
    ),
}
