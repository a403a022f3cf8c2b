"""What stands beside a trick's cards: who led, who won, or a remark."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from referee.engine.seats import Seat, Team
from referee.records.holdings import take_one_card
from referee.records.seating import Seating
from referee.records.tokens import Token, Words
from referee.records.words import MARKS, cards_named

LED = ("led", "lead", "leads", "leader")
_WON = ("won", "win", "wins", "winner", "take", "takes", "took", "taken", "got", "to", "'s")
_OF_A_TRICK = ("by", "it", "is", "was", "the", "this", "that", "book", "trick", "one", "and", "with")
PLAYED = ("play", "plays", "played", "then", "cut", "cuts", "trumps", "trumped", "follows", "followed")


class Clause(NamedTuple):
    did: Literal["led", "won"]
    who: Seat | Team


def is_a_note(words: Words, seating: Seating) -> bool:
    """Not a fifth card, not another trick, and not a lone player, who may be the leader or the winner."""
    words = words.copy().skip(MARKS | {"<"})
    if not words or words.peek() == "?" or _starts_with_a_card(words.copy()) or len(cards_named(words)) > 2:
        return False
    if set(words.texts) - MARKS <= set(LED):
        return False
    is_a_play = seating.who(words) and take_one_card(words.copy().skip(MARKS)) and len(words.left) < 4
    return not is_a_play and any(not word.isdigit() for word in words.texts if word not in MARKS)


def _starts_with_a_card(words: Words) -> bool:
    """`as` is the ace of spades where it stands alone, but not in `as Bo said`."""
    if not take_one_card(words):
        return False
    return bool(cards_named(Words(words.tokens[: words.at]))) or not words.skip(MARKS)


def without_brackets(tokens: tuple[Token, ...], seating: Seating) -> tuple[tuple[Token, ...], list[str]]:
    """The tokens, and the notes in brackets that were taken out of them."""
    words, kept, notes = Words(tokens), list[Token](), []
    while words:
        kept += words.until("([").tokens
        start = words.at
        words.until(")]")
        bracket = Words(tokens[start : words.at + 1])
        if words.next() and is_a_note(bracket, seating):
            notes.append(str(bracket))
        else:
            kept += bracket.tokens
    return tuple(kept), notes


def clauses_in(note: str, seating: Seating) -> Iterator[Clause | None]:
    """None for each that says anything but who led or who won."""
    for words in Words(note).split(",;"):
        named, said = [], set()
        while words:
            if who := seating.who(words):
                named.append(who)
            elif not ("with" in said and take_one_card(words)):
                said.add(words.next())
        yield _clause(named[0], said) if len(named) == 1 else None


def _clause(who: Seat | Team, said: set[str]) -> Clause | None:
    led, won = said & set(LED), said & set(_WON)
    if not said <= {*MARKS, *LED, *_WON, *_OF_A_TRICK, *PLAYED} or (led and won):
        return None
    if led and "with" not in said:
        return Clause("led", who)
    # `Bo's` and `to Bo` say who won only beside the word for a trick.
    if won - {"to", "'s"} or (won and said & {"book", "trick"}):
        return Clause("won", who)
    return None
