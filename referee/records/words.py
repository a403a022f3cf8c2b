"""The words that a record gives a meaning to. The patterns are for `plain` text."""

import re
from functools import lru_cache

from referee.engine.notation import parse_cards, parse_terms
from referee.engine.refusals import Malformed
from referee.engine.rules import OPTIONS, PRESETS
from referee.engine.seats import Team

SEAT = "north|east|south|west|[nesw]"
SURE_SEAT = "north|east|south|west|[new]"
"""A lone S may be spades."""
_AND = " ?(?:[-/&+]|and) ?"
COMPASS_TEAM = (
    rf"(?:north|n)(?:{_AND}| ?)(?:south|s)|(?:south|s){_AND}(?:north|n)"
    rf"|(?:east|e)(?:{_AND}| ?)(?:west|w)|(?:west|w){_AND}(?:east|e)"
)
TEAM = rf"(?<![a-z])(?:{COMPASS_TEAM}|us|we|them|they)(?![a-z'’])"
PRESET = "|".join(name.replace("-", "[ _-]?") for name in PRESETS)
OPTION = "|".join(name.replace("_", "[ _-]") for name in sorted(OPTIONS, key=len, reverse=True))
NOTHING = ("", "?", "-", "...", "none", "unknown", "n/a")
RANK = "10|[akqjt2-9]"
RANK_WORDS = ("ace", "king", "queen", "jack", "ten", "trey", "deuce")
SUIT_WORD = "spades?|hearts?|diamonds?|clubs?"

KEYS = {
    "players": "players?|names|seat(?:s|ing)|teams|partners",
    "rules": "(?:house )?rules?",
    "total": "(?:final|total) scores?|totals?",
    "score": "scores?",
    "dealer": "dealer",
    "kitty": "kitty",
    "bids": "bids|bidding|auction",
    "contract": "contract",
    "bidder": "bidder|declarer|bid by",
    "bid": "(?:winning |final |high )?bid(?! whist)",
    "trump": "trumps?(?: suit)?|suit",
    "direction": "direction",
    "discards": "discard(?:s|ed)?",
    "set aside": "set[ _-]?aside",
    "left": "(?:cards )?left",
    "claim": "claim(?:ed by)?",
    "concession": "concede[sd]?(?: by)?|concession",
    "books": "books(?: won| taken| made)?|tricks (?:won|taken)",
    "points": "points",
}
"""Each line's key, and the ways to write it. A seat is a key too."""

_TERM = re.compile(
    rf"{SEAT}|{TEAM}|{'|'.join((*KEYS.values(), *RANK_WORDS))}|[akqjt]|jokers?|lil|red|black|small|void|boston"
    r"|pass|p|none|unknown|aces|good|of|and|by|for|the|led|leads?|leader|won|winner|hand|book|trick|renege"
)
_CARD = re.compile(
    rf"(?<![a-z0-9'’])(?:(?:{RANK})[shdc]|[shdc](?:{RANK})|[bl]j|(?:{RANK}) ?[♠♥♦♣]|[♠♥♦♣] ?(?:{RANK})"
    rf"|\w+ of (?:{SUIT_WORD})|(?:big|little) joker)(?![a-z0-9])"
)
_ALSO_WORDS = ("as", "ah", "ad", "ha", "sa", "da", "ca", "st", "ct", "dj", "hq", "th")
_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)*")


def team_named(text: str) -> Team:
    """For text that is a `TEAM` or a `SEAT`."""
    return Team.NS if text in ("us", "we") or text[0] in "ns" else Team.EW


@lru_cache(maxsize=1024)
def is_term(word: str) -> bool:
    """Whether it is a number, a card, a seat, a key, or a word of a bid."""
    if word.isdigit() or _TERM.fullmatch(word):
        return True
    for parse in (parse_cards, parse_terms):
        try:
            parse(word)
        except Malformed:
            continue
        return True
    return False


def other_words(text: str) -> list[str]:
    return [word for word in _WORD.findall(text) if not is_term(word)]


def is_prose(text: str) -> bool:
    return len(other_words(text)) > 1


def cards_named(text: str) -> list[str]:
    """The words that are surely cards. `as` and `St` are not, unless others keep them company."""
    found = _CARD.findall(text)
    sure = [word for word in found if word not in _ALSO_WORDS]
    return found if len(found) > 2 else sure


def without_cards(text: str) -> str:
    return _CARD.sub(" ", text)
