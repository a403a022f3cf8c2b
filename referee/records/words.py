"""The words that a record gives a meaning to."""

import difflib
from collections.abc import Iterable, Iterator
from functools import lru_cache

from referee.engine.cards import Card, Suit
from referee.engine.notation import Terms, parse_card, parse_terms
from referee.engine.refusals import Malformed
from referee.engine.rules import OPTIONS, PRESETS
from referee.engine.seats import SEATS
from referee.records.tokens import SEPARATORS, Phrases, Words

KEY_SPELLINGS = {
    "rules": "rules, rule, house rules, house rule",
    "players": "players, player, names, seats, seating",
    "clockwise": "clockwise",
    "teams": "teams, partners, match",
    "score": "score, scores",
    "total": "total, totals, final, final score, final scores, total score, total scores",
    "dealer": "dealer",
    "kitty": "kitty",
    "bids": "bids, bidding, auction",
    "contract": "contract",
    "bidder": "bidder, declarer, bid by",
    "bid": "bid, winning bid, final bid, high bid",
    "trump": "trump, trumps, trump suit, suit",
    "direction": "direction",
    "discards": "discards, discard, discarded",
    "set aside": "set aside, set-aside, set_aside, setaside",
    "left": "left, cards left",
    "claim": "claim, claimed by",
    "concede": "concede, concedes, conceded, conceded by, concession",
    "books": "books, books won, books taken, books made, tricks won, tricks taken",
    "points": "points",
    "result": "result, outcome",
    "made": "made, made it, made?, made it?",
    "winner": "winner, winners, game winner, game winners, won by",
    "ruling": "ruling, director's ruling",
    "renege": "renege, reneged",
    "penalty": "penalty",
    "bonus": "bonus",
    "substitute": "substitute, sub",
    "ended": "ended",
    "forfeit": "forfeit, forfeited, forfeited by, no-show, no show",
    "bye": "bye",
    "new game": "new game",
    "new team": "new team",
}
KEYS = Phrases.of(KEY_SPELLINGS)
"""What a line may start with. A player is a key too."""
SEAT_WORDS = Phrases((word, seat) for seat in SEATS for word in (seat, seat.word))
SUITS = Phrases(
    (name, suit) for suit, sign in zip(Suit, "♠♥♦♣", strict=True) for name in (suit, suit[:-1], suit[0], sign)
)
PRESET_NAMES = Phrases((name.replace("-", gap), name) for name in PRESETS for gap in ("-", " ", "_", ""))
OPTION_NAMES = Phrases((name.replace("_", gap), name) for name in OPTIONS for gap in "_ -")
_CARDINALS = "one two three four five six seven eight nine ten eleven twelve thirteen"
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth"
CARDINALS = Phrases((word, number) for number, word in enumerate(_CARDINALS.split(), 1))
ORDINALS = Phrases((word, number) for number, word in enumerate(_ORDINALS.split(), 1))
YES_OR_NO = Phrases.of({True: "y, yes, x, ✓, ✔, ☑, true, 1", False: "n, no, ☐, false, 0"})
MADE_OR_SET = Phrases.of({True: "made, made it, make", False: "set, got set, went set, was set, not made"})
NOTHING = ("", "?", "-", "...", "none", "unknown", "n/a")
MARKS = SEPARATORS | frozenset((*":=/-.!()[]&>→", "->", "'s"))
PLACES = ("hand", "deal", "trick", "book", "game", "round", "table", "board", "rubber", "week")
"""A number after one of these says where, and counts nothing."""
TITLES = ("game", "round", "match")
VERSUS = ("vs", "v", "versus", "against")

JOKERS_OR_JACKS = {"sj": "LJ", "hj": "BJ"}
"""The small and the high joker to some, and two jacks to others."""
_UNITS_OF_TIME = ("minute", "minutes", "min", "mins", "hour", "hours", "pm", "am")
_NICKNAMES = {"trey": "three", "lil": "little", "🃏": " joker"}
_ALSO_WORDS = ("as", "ah", "ad", "ha", "sa", "da", "ca", "st", "ct", "dj", "hq", "th")
_TERMS = {
    *(word for phrases in (KEYS, SEAT_WORDS) for word in phrases.longest),
    *("ns", "ew", "us", "we", "them", "they", "a", "k", "q", "j", "t", "p", "pass", "void", "none", "boston"),
    *(
        "ace",
        "aces",
        "king",
        "queen",
        "jack",
        "ten",
        "trey",
        "deuce",
        "joker",
        "jokers",
        "lil",
        "red",
        "black",
    ),
    *("of", "and", "by", "for", "the", "led", "lead", "leads", "leader", "hand", "book", "trick", "unknown"),
} - {"house", "new", "game", "director", "sub", "match", "cards", "final", "bye"}


def take_card(words: Words) -> Card | None:
    if words.peek() == "joker" and words.peek(1) == "(" and words.peek(3) == ")":
        joker = _card(f"{words.peek(2)} joker")
        words.at += 4 * bool(joker)
        return joker
    for size in (5, 3, 2, 1) if words.peek(1) in ("of", "-") else (2, 1):
        tokens = words.tokens[words.at : words.at + size]
        if len(tokens) < size or tokens[0].text in MARKS or tokens[-1].text in MARKS:
            continue
        text = "".join(" " * bool(each.gap) + _NICKNAMES.get(each.text, each.text) for each in tokens).strip()
        # In `S2 S3`, the 2 and the second S are no card.
        cuts_a_word = (
            " " in text and text[-1].isalnum() and words.touches(size) and words.peek(size).isalnum()
        )
        if not cuts_a_word and (card := _card(text)):
            words.at += size
            return card
    return None


@lru_cache(maxsize=4096)
def _card(text: str) -> Card | None:
    try:
        return parse_card(text)
    except Malformed:
        return None


@lru_cache(maxsize=4096)
def terms_in(text: str) -> Terms | None:
    try:
        return parse_terms(text)
    except Malformed:
        return None


def cards_named(words: Words, *, all_possible: bool = False) -> list[Card]:
    """The cards in a line that may be prose. `as` and `4 hearts` count only in the company of others."""
    words, sure, possible = words.copy(), [], []
    while words:
        if not _may_start_a_card(words.peek()):
            words.at += 1
            continue
        start = words.at
        in_a_word = words.touches() and words.peek(-1).isalnum() and words.peek().isalnum()
        if in_a_word or not (card := take_card(words)):
            words.next()
            continue
        text = str(Words(words.tokens[start : words.at])).lower()
        if text.isalpha() and len(text) > 2 and not all_possible:  # aces, big
            continue
        possible.append(card)
        spelt_out = " of " in text or "joker" in text or not text.isascii()
        if spelt_out or (" " not in text and text not in _ALSO_WORDS):
            sure.append(card)
    return possible if all_possible or len(possible) > 2 else sure


@lru_cache(maxsize=4096)
def _may_start_a_card(word: str) -> bool:
    word = _NICKNAMES.get(word, word)
    return word == "joker" or any(_card(word + rest) for rest in ("", " spades", "2", " joker"))


@lru_cache(maxsize=4096)
def is_term(word: str) -> bool:
    """Whether a token is a mark, a number, a card, a seat, a key or a word of a bid."""
    return not word[:1].isalpha() or word in _TERMS or bool(_card(word)) or terms_in(word) is not None


def numbers_in(words: Words) -> Iterator[int]:
    """Those that count something: no date, time, card or place."""
    words = words.copy()
    while words:
        before = words.peek(-2) if words.peek(-1) == ":" and not words.touches() else words.peek(-1)
        in_a_date = (words.touches() and words.peek(-1) in "/:.") or (
            words.touches(1) and words.peek(1) in "/:.-" and words.touches(2) and words.peek(2).isdigit()
        )
        in_a_word = any(words.touches(at) and words.peek(2 * at - 1).isalpha() for at in (0, 1))
        if take_card(words):
            continue
        number = words.take(CARDINALS) or words.number()
        if number is None:
            words.next()
        elif not (before in PLACES or in_a_date or in_a_word or words.peek() in _UNITS_OF_TIME):
            yield number


def take_ordinal_title(words: Words) -> tuple[str, int] | None:
    """The place and number of `Second game` or `2nd round (Owls)`, but not of `Second round of drinks`."""
    ahead = words.copy()
    number = ahead.take(ORDINALS)
    if number is None and (number := ahead.number()) and not ahead.accept(("st", "nd", "rd", "th")):
        return None
    if not number or not ahead.accept(TITLES):
        return None
    place, rest = ahead.peek(-1), ahead.left
    if rest and rest[0].text not in (*MARKS, *VERSUS, *PLACES):
        return None
    # The bidding has rounds too, and so has a suit: `Second round: Bo cut it`.
    in_prose = (it for it in rest if it.written.islower() and it.text not in (*VERSUS, *PLACES, "and", "the"))
    if place == "round" and any(in_prose):
        return None
    words.at = ahead.at
    return place, number


def place_in(words: Words, place: str) -> str:
    """The 2 of `round 2`, or of the title `Second round`."""
    if (title := take_ordinal_title(words.copy())) and title[0] == place:
        return str(title[1])
    words = words.copy()
    words.until([place])
    words.next()
    return str(words.take(CARDINALS) or words.skip((":", ",", "no")).number() or "")


def nearest(word: str, names: Iterable[str]) -> str | None:
    close = difflib.get_close_matches(word[:40].lower(), list(names), n=1, cutoff=0.75)
    return close[0] if close else None
