"""What kind of line it is. Its value is read elsewhere.

line     = heading | kitty | trick | field {field} [address] | a remark
heading  = ("hand" | "deal") number | "next hand"
kitty    = numbered ("kitty" | "discards" | the kitty's cards)
trick    = numbered ...
numbered = ["trick" | "book"] number [mark] | ordinal ("trick" | "book")
field    = key [mark] value | who verb value | who value | suit "is trump"
address  = "(" ["game" number] ["hand" number] ")"
"""

from typing import NamedTuple

from referee.engine.seats import SEATS, Seat, Team
from referee.records.seating import Seating
from referee.records.tokens import SEPARATORS, Phrases, Token, Words
from referee.records.words import CARDINALS, KEYS, MARKS, NOTHING, ORDINALS, SUITS, cards_named, numbers_in

SOFT_KEYS = (
    *("players", "clockwise", "teams", "winner", "result", "made", "ruling", "renege", "penalty", "bonus"),
    *("substitute", "ended", "forfeit", "bye", "new game", "new team"),
)
"""People start remarks with these too."""
_INCIDENTS = ("ended", "forfeit", "bye", "substitute", "renege", "penalty", "bonus")
_VERBS = Phrases.of(
    {
        "left": "left, cards left, has left, had left, still had, still has, still held, still holds, "
        "still holding, holding, was holding, was still holding",
        "dealer": "deals, dealt",
        "claim": "claims, claimed",
        "concede": "concedes, conceded",
        "bid": "bid, bids, called, won the bid, took the bid, got the bid",
        "books": "took, made, won, got",
        "cards": "hand, cards",
    }
)
_STILL_HELD = Phrases.of({True: "left, left in hand, left in his hand, left in her hand, in hand"})
_SHARE_A_LINE = ("contract", "bid", "bidder", "trump", "direction", "dealer", "books", "points", "result")
_TRICK = ("trick", "book")
_AFTER_A_NUMBER = SEPARATORS | frozenset(".)]:-\u20e3")


class Heading(NamedTuple):
    number: int | None
    rest: tuple[Token, ...]


class Kitty(NamedTuple):
    number: int
    rest: tuple[Token, ...]


class Numbered(NamedTuple):
    number: int
    rest: tuple[Token, ...]
    marked: bool
    """Its number is set off as a number, which that of `3 of us saw it` is not."""


class Field(NamedTuple):
    key: str
    value: tuple[Token, ...]
    marked: bool
    """It has the colon. Without one, it may be a remark that only starts like a field."""

    @property
    def is_blank(self) -> bool:
        """As a form's line that was not filled in, or that says `no` to something that may happen."""
        said = str(Words(self.value)).lower()
        return said in NOTHING or (self.key in _INCIDENTS and said.rstrip(".") in ("no", "none"))


Statement = Heading | Kitty | Numbered | Field | None


def classify(tokens: tuple[Token, ...], seating: Seating) -> Statement:
    """None is a title, a remark or a mistake."""
    if start := numbered(Words(tokens)):
        if _is_the_kitty(start, seating):
            return Kitty(start.number, start.rest)
        rest = Words(start.rest)
        cards, is_terse = len(cards_named(rest)) + rest.texts.count("?"), len(seating.strangers(rest)) < 2
        signs_of_a_trick = start.marked + (cards > 0) + is_terse
        return start if cards > 2 or signs_of_a_trick > 1 else None
    return heading(Words(tokens)) or _field(tokens, seating)


def heading(words: Words) -> Heading | None:
    is_next = words.accept(["next"])
    if not words.accept(("hand", "deal")):
        return None
    number = words.take(CARDINALS) or words.skip((":", "no", ".")).number()
    return Heading(number, words.skip(":.,-").left) if is_next or number is not None else None


def numbered(words: Words) -> Numbered | None:
    number = _take_trick_number(words)
    is_a_time = words.peek() == ":" and words.touches(1) and words.peek(1).isdigit() and words.peek(1) > "10"
    if number is None or (is_a_time and len(words.peek(1)) == 2):
        return None
    marked = words.accept(_AFTER_A_NUMBER) or not words or words.left[0].is_set_apart
    if words.touches() and not marked:
        return None
    if words.peek(-1) not in SEPARATORS:
        words.skip(".):")
    return Numbered(number, words.left, marked)


def _take_trick_number(words: Words) -> int | None:
    if number := words.take(ORDINALS):
        return number if words.accept(_TRICK) else None
    if words.accept(_TRICK) and (number := words.take(CARDINALS)):
        return number
    if words.touches(1):
        words.accept(("(", "[", "t", "b"))
    number = words.number()
    if words.touches() and words.accept(("st", "nd", "rd", "th")):
        words.accept(_TRICK)
    elif words.peek() == "." and words.peek(1) == "0":  # a spreadsheet's 4.0
        words.at += 2
    return number if number is not None and number < 100 else None


def _is_the_kitty(line: Numbered, seating: Seating) -> bool:
    words = Words(line.rest).skip(MARKS)
    if not {"kitty", "discards", "discard"} & set(words.texts[:5]):
        return line.number < 2 and len(cards_named(words)) > len(SEATS) and not _has_a_player(words, seating)
    # A player may be called Kitty, and a team on a score card the Kitty Kats.
    is_a_player = seating.player(Words("kitty")) and cards_named(words) and "discards" not in words.texts
    is_prose = line.number not in (0, 1, 13) and seating.strangers(words)
    return not (is_a_player or is_prose or len(list(numbers_in(words))) > 1)


def _has_a_player(words: Words, seating: Seating) -> bool:
    """A name such as DJ also counts as a card."""
    return any(name.lower() in words.texts for name in seating.names.values())


def keyed(words: Words) -> Field | None:
    key = words.take(KEYS)
    if key is None or words.peek() in ("whist", "'s"):
        return None
    if key == "players":
        words.skip_brackets()
    marked = words.accept(":=")
    is_a_minus = words.touches(1) and words.peek(1).isdigit()
    if not marked and not is_a_minus:
        words.accept("-")
    return Field(key, words.skip(SEPARATORS).left, marked)


def _field(tokens: tuple[Token, ...], seating: Seating) -> Field | None:
    field, words = keyed(Words(tokens)), Words(tokens)
    if field and field.marked:
        return field
    if who := seating.who(words):
        subject = tokens[: words.at]
        words.skip_brackets()
        if words.peek() in (
            "took",
            "made",
            "won",
            "got",
        ):  # `we got 10` may be books or points, but is no bid
            return _sentence(subject, words)
        return _sentence(subject, words) or field or _labelled(who, subject, words, seating)
    if words.take(SUITS) and words.skip(("is", "are", "was", "were")).accept(("trump", "trumps")):
        return None if words.skip(MARKS) else Field("trump", tokens[:1], False)
    return field


def _sentence(subject: tuple[Token, ...], words: Words) -> Field | None:
    """`West deals`, `They took 3 books`, `Bo has KH left`."""
    words = words.copy().skip(["'s"])
    verb, held = words.take(_VERBS), _without_still_held(words.left)
    if verb == "books" and not {"book", "books", "trick", "tricks"} & set(words.texts):
        return None
    if verb:
        return Field(verb, subject + held, False)
    return (
        Field("left", subject + held[1:], False)
        if words.peek() in ("had", "has") and held != words.left
        else None
    )


def _labelled(who: Seat | Team, subject: tuple[Token, ...], words: Words, seating: Seating) -> Field:
    """`East: KH 9C` or `Us: 4 low`. But `East: I took it back` is what East says."""
    is_speech = len(seating.strangers(words)) > len(cards_named(words))
    return Field(
        "cards" if isinstance(who, Seat) else "bid",
        subject + words.left,
        words.peek() == ":" and not is_speech,
    )


def _without_still_held(tokens: tuple[Token, ...]) -> tuple[Token, ...]:
    for at in range(max(len(tokens) - 5, 0), len(tokens)):
        tail = Words(tokens[at:])
        if tail.take(_STILL_HELD) and not tail.skip("."):
            return tokens[:at]
    return tokens


def clauses(field: Field) -> list[Field]:
    """`Bid: N 4 high, Trump: spades` is two fields."""
    words = Words(field.value)
    while field.marked and words.next():
        later = keyed(words.copy()) if words.peek(1) == ":" else None
        if later and later.key in _SHARE_A_LINE:
            return [field._replace(value=field.value[: words.at]), *clauses(later)]
    return [field]


def aside(tokens: tuple[Token, ...], seating: Seating) -> int:
    """Where a remark in brackets starts that ends the line, or else the line's length."""
    start = max((at for at, token in enumerate(tokens) if token.text == "("), default=0)
    is_a_remark = start and tokens[-1].text == ")" and seating.strangers(Words(tokens[start:]))
    return start if is_a_remark else len(tokens)


def addressed(tokens: tuple[Token, ...]) -> tuple[tuple[Token, ...], dict[str, int]]:
    """Without the address, and the game and hand that it gives. With one, a line may stand anywhere."""
    address: dict[str, int] = {}
    while tokens and tokens[-1].text == ")":
        start = max((at for at, token in enumerate(tokens) if token.text == "("), default=0)
        words, found = Words(tokens[start + 1 : -1]), {}
        while words.skip(SEPARATORS).peek() in ("game", "hand") and words.peek(1).isdecimal():
            found[words.peek()] = int(words.peek(1))
            words.at += 2
        if not found and words.peek(1) == "hand" and (number := words.take(ORDINALS)):  # (first hand)
            found[words.next()] = number
        if words or not found or not start:
            break
        tokens, address = tokens[:start], found | address
    return tokens, address
