"""Reading seats, cards, bids and declarations as people write them. `str()` writes the one notation."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import NamedTuple

from referee.engine.bids import PASS, Aces, Bid, Declaration, Direction, Trump
from referee.engine.cards import CARD_NAMED, Card
from referee.engine.moves import CLAIM, CONCEDE, Discard, Move
from referee.engine.refusals import Malformed, quoted
from referee.engine.seats import Seat, Team
from referee.engine.state import Phase

_SYMBOLS = str.maketrans(
    {
        **dict(zip("♤♡❤♢♧⬆⬇", "♠♥♥♦♣↑↓", strict=True)),
        **dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2015\u2212", "-"),
        **dict.fromkeys("\ufe0e\ufe0f\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"),
    }
)


def plain(text: str) -> str:
    """Lower case, with emoji forms, odd spaces and typographic dashes made ordinary."""
    if not isinstance(text, str):
        raise Malformed(f"Expected text, not {quoted(text)}.")
    return " ".join(unicodedata.normalize("NFKC", text).translate(_SYMBOLS).lower().split())


_SEATS = {name: seat for seat in Seat for name in (seat.lower(), seat.word.lower())}


def parse_seat(text: str) -> Seat:
    seat = _SEATS.get(plain(text))
    if seat is None:
        raise Malformed(f"{quoted(text)} is not a seat. The seats are N, E, S and W.")
    return seat


def parse_team(text: str) -> Team:
    name = plain(text).upper()
    if name not in Team.__members__:
        raise Malformed(f"{quoted(text)} is not a team. The teams are NS and EW.")
    return Team(name)


_NUMBERS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
_RANKS = {
    **{word: str(number) for number, word in enumerate(_NUMBERS[1:], 2)},
    "ace": "A",
    "king": "K",
    "queen": "Q",
    "jack": "J",
    "ten": "T",
    "10": "T",
    "deuce": "2",
    **{letter.lower(): letter for letter in "AKQJT98765432"},
}
_SUITS = {
    name: trump
    for trump, symbol in zip(Trump, "♠♥♦♣", strict=False)
    for name in (str(trump), trump[:-1], trump[0], symbol)
}
_RANK, _SUIT = "|".join(_RANKS), "|".join(_SUITS)
_CARD = re.compile(
    rf"""(?: (?P<big> (?:big|red|high)[ -]?joker | big | bj )
          |  (?P<little> (?:little|black|small|low)[ -]?joker | little | lj )
          |  (?P<rank> {_RANK} ) (?: [ -]of[ -] | \ (?=[a-z]{{4}}) )? (?P<suit> {_SUIT} )
          |  (?P<suit_first> [shdc♠♥♦♣] ) (?: (?<=[♠♥♦♣])\  )? (?P<rank_last> 10|[akqjt2-9] )
          |  (?P<rank_apart> {_RANK} ) \ (?P<suit_apart> [shdc♠♥♦♣] )
        ) (?: [ ,;/|-]+ | $ | (?<=[♠♥♦♣]) | (?=[♠♥♦♣]) )""",
    re.VERBOSE,
)


def parse_cards(cards: str | Iterable[str]) -> list[Card]:
    """Cards in the order written, from one text or from one text each."""
    if not isinstance(cards, str):
        return [parse_card(card) for card in cards]
    text, found, at = plain(cards).strip(" ,;"), [], 0
    while at < len(text):
        match = _CARD.match(text, at)
        if match is None:
            word = re.split("[ ,;]", text[at:], maxsplit=1)[0]
            if word in ("joker", "jk", "jb", "jl"):
                raise Malformed(f"{quoted(word)} does not say which joker. Write BJ or LJ, or Big or Little.")
            raise Malformed(f"{quoted(word.upper())} is not a card. Write cards like AS, 10H, K♦, BJ or LJ.")
        found.append(_card(match))
        at = match.end()
    return found


def _card(match: re.Match[str]) -> Card:
    if match["big"] or match["little"]:
        return Card("BJ" if match["big"] else "LJ")
    rank = match["rank"] or match["rank_last"] or match["rank_apart"]
    suit = match["suit"] or match["suit_first"] or match["suit_apart"]
    return Card(_RANKS[rank] + _SUITS[suit][0].upper())


def parse_card(text: str) -> Card:
    if isinstance(text, str) and text in CARD_NAMED:
        return CARD_NAMED[text]
    cards = parse_cards(plain(text))
    if len(cards) != 1:
        raise Malformed(f"{quoted(text)} is not one card.")
    return cards[0]


class Terms(NamedTuple):
    """Whatever a bid, a declaration or a whole contract names."""

    level: int | None = None
    direction: Direction | None = None
    trump: Trump | None = None
    aces: Aces | None = None


_TERM = re.compile(
    r"aces?[ -]?(?:are )?(?:high|low|good|no good)|no[ -]?trumps?|(?:up|down)[ -]town|[0-9]{1,3}|[a-z]+|[^ ,.()]"
)
_WORDS: dict[str, int | Direction | Trump | Aces | None] = {
    **{word: number for number, word in enumerate(_NUMBERS, 1)},
    **_SUITS,
    **dict.fromkeys(("uptown", "up", "high", "hi", "u", "↑"), Direction.UPTOWN),
    **dict.fromkeys(("downtown", "down", "dn", "low", "lo", "special", "↓"), Direction.DOWNTOWN),
    **dict.fromkeys(("notrump", "notrumps", "no", "nt"), Trump.NO_TRUMP),
    **dict.fromkeys(("in", "with", "trump", "trumps", "-")),
}


def parse_terms(text: str) -> Terms:
    """The words in any order. `D` is downtown, unless a direction is already named: then it is diamonds."""
    found: dict[type, int | str] = {}
    words = _TERM.findall(plain(text))
    for word in sorted(words, key=lambda word: word == "d"):
        term: int | str | None
        if word.startswith("ace") and word.endswith(("high", "low", "good")):
            term = Aces.LOW if word.endswith(("low", "no good")) else Aces.HIGH
        elif word == "d":
            term = Trump.DIAMONDS if Direction in found else Direction.DOWNTOWN
        elif word.isascii() and word.isdigit():
            term = int(word)
        elif (key := re.sub("(?<=.)[ -]", "", word)) in _WORDS:
            term = _WORDS[key]
        else:
            raise Malformed(f"{quoted(word)} in {quoted(text)} is no level, direction or suit.")
        if term is not None and found.setdefault(type(term), term) != term:
            raise Malformed(f"{quoted(text)} says both {found[type(term)]} and {term}.")
    return Terms(*(found.get(kind) for kind in (int, Direction, Trump, Aces)))  # type: ignore[arg-type]


def parse_bid(text: str) -> Bid:
    if plain(text) in ("pass", "p", "passed", "passes", "no bid"):
        return PASS
    level, direction, trump, aces = parse_terms(text)
    if not level or aces:
        raise Malformed(f"{quoted(text)} is not a bid. Write pass, or a level like 4 uptown or 5 no trump.")
    return Bid(level, direction, trump)


def parse_declaration(text: str) -> Declaration:
    level, direction, trump, aces = parse_terms(text)
    if level is not None or direction is None or trump is None:
        raise Malformed(
            f"{quoted(text)} is not a declaration. Write a direction and a trump, like downtown spades."
        )
    return Declaration(direction, trump, aces)


def parse_move(text: str | Collection[str], phase: Phase) -> Move:
    """Read as the phase's kind of move first, since `4D` is a bid and also a card. A list of cards is a discard."""
    if not isinstance(text, str):
        if isinstance(text, bytes | Mapping) or not isinstance(text, Collection):
            raise Malformed(f"Expected text, or a list of cards to discard, not {type(text).__name__}.")
        return Discard(parse_cards(text))
    for move in (CLAIM, CONCEDE):
        if plain(text) == str(move):
            return move
    readers: dict[Phase, Callable[[str], Move]] = {
        Phase.PLAYING: parse_card,
        Phase.BIDDING: parse_bid,
        Phase.DECLARING: parse_declaration,
        Phase.DISCARDING: _parse_discard,
    }
    errors = []
    for kind in sorted(readers, key=lambda kind: kind is not phase):
        try:
            return readers[kind](text)
        except Malformed as error:
            errors.append(error)
    raise errors[0]


def _parse_discard(text: str) -> Discard:
    cards = parse_cards(plain(text))
    if not cards:
        raise Malformed("Name the cards to discard.")
    return Discard(cards)
