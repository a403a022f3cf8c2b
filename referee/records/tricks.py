"""A typed trick: its leader, its cards, and any note beside them.

trick = [player ["led"]] {card} [note] | [player "led"] {player card} [note] | {card player} [note]
"""

from collections.abc import Iterable
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from referee.engine.cards import Card
from referee.engine.refusals import Malformed
from referee.engine.seats import SEATS, Seat
from referee.records.holdings import not_a_card, read_cards, take_one_card
from referee.records.record import UNKNOWN
from referee.records.seating import Seating, seats_of
from referee.records.tokens import SEPARATORS, Phrases, Token, Words
from referee.records.trick_notes import LED, PLAYED, clauses_in, is_a_note, without_brackets
from referee.records.words import MARKS, cards_named

_AMONG_CARDS = (MARKS | {*PLAYED, "threw", "off", "..", "...", "and", "the", "it", "with", "by"}) - {"'s"}
_FORGOTTEN = Phrases.of(
    {
        True: "unknown, forgot, forgotten, do not remember, don't remember, don't know, don't recall, can't recall"
    }
)


class TypedTrick(NamedTuple):
    line: int
    cards: tuple[Card, ...] = ()
    leader: Seat | None = None
    seats: tuple[Seat, ...] = ()
    """Each card's label or column, in the order written."""
    winners: frozenset[Seat] = frozenset()
    notes: tuple[str, ...] = ()
    """What stands beside the cards and was not read, as written."""
    form: str = ""
    """`row` for cards alone, `led row` if their leader stands before them, `labels`, or `columns` by seat."""
    slots: tuple[int, ...] = ()
    """In a short row with gaps, the place of each card."""


def read_trick(line: int, tokens: tuple[Token, ...], seating: Seating, usual: str = "") -> TypedTrick:
    """Of the ways that fit, the one with the most cards. `usual` is the form of the trick before it.

    That settles whether the first of `JD KH 4H 5H` is a card or a player.
    """
    forgotten = Words(tokens).skip(MARKS)
    if forgotten.take(_FORGOTTEN) and not forgotten.skip(MARKS):
        return TypedTrick(line, (UNKNOWN,) * 4)
    tokens, notes = without_brackets(tokens, seating)
    found, furthest = [], Words(tokens)
    for read in (_in_order, _led, _labelled, _labelled_after):
        words = Words(tokens)
        trick = read(TypedTrick(line), words, seating)
        if trick and (not words.copy().skip(_AMONG_CARDS) or _ends_in_a_note(trick, words, seating)):
            found.append((trick, str(words).strip(" ,;|.")))
        elif words.at > furthest.at:
            furthest = words
    if not found:
        raise _no_trick(furthest, seating)
    trick, note = max(found, key=lambda each: (not each[1], each[0].form == usual, len(each[0].cards)))
    in_cells = sum(token.is_set_apart or token.text in SEPARATORS for token in tokens) > 3
    if trick.form == "led row" and in_cells and ":" not in Words(tokens).texts:
        trick = trick._replace(form="row")  # a leader in a cell of its own may head columns by seat
    return with_notes(trick, [*notes, note], seating)


def _in_order(trick: TypedTrick, words: Words, seating: Seating) -> TypedTrick | None:
    cards: list[Card] = []
    slots, gaps = [], 0
    if words.peek() in ("♠", "♥", "♦", "♣"):
        with suppress(Malformed):  # `♠ A 2`
            cards, words.at = read_cards(words.copy(), seating).cards, len(words.tokens)
    while len(cards) < len(SEATS):
        start, end = words.at, words.skip(_AMONG_CARDS - {":"}).at
        if not (card := take_one_card(words)):
            words.at = start
            break
        gaps += _gaps(words.tokens[start : end + 1], is_first=not cards)
        slots.append(len(cards) + gaps)
        cards.append(card)
        if len(cards) == 1 and words.copy().skip("(").peek() in LED:
            words.skip(("(", *LED, ")"))
    has_gaps = 0 < gaps <= len(SEATS) - len(cards)
    return trick._replace(cards=tuple(cards), form="row", slots=tuple(slots) if has_gaps else ())


def _gaps(tokens: tuple[Token, ...], *, is_first: bool) -> int:
    """How many cards are left out before the last token: by a lone dash, by dots, or by an empty cell."""
    marks = sum(
        token.text.startswith("..") or (token.text == "-" and bool(after.gap or after.text in SEPARATORS))
        for token, after in pairwise(tokens)
    )
    cells = sum((token.text in SEPARATORS) + token.gap.count("\t") for token in tokens)
    return max(marks, cells - (not is_first or "\t" in tokens[0].gap))


def _led(trick: TypedTrick, words: Words, seating: Seating) -> TypedTrick | None:
    leader = seating.player(words.skip((*MARKS, *LED, "by")))
    if leader is None:
        return None
    words.skip((*LED, *"()[]:=>", "->"))
    words.accept(SEPARATORS | {"-"})
    row = _in_order(trick, words, seating)
    return row and row._replace(leader=leader, form="led row")


def _labelled(trick: TypedTrick, words: Words, seating: Seating) -> TypedTrick | None:
    played: dict[Seat, Card] = {}
    leaders: set[Seat] = set()
    while len(played) < len(SEATS):
        start = words.at
        is_first = not (played or leaders)
        seat = seating.player(words.skip((*_AMONG_CARDS, *(LED if is_first else ()))))
        card = take_one_card(words.skip((*_AMONG_CARDS, *LED))) if seat and seat not in played else None
        if seat and not card and is_first:
            leaders.add(seat)
            continue
        if not (seat and card):
            if _is_set_off(words.tokens[start:]):
                words.at = start
            break
        played[seat] = card
        if words.peek() == "(" and words.peek(1) in LED and words.peek(2) == ")":
            words.at += 3
        if any(token.text in LED for token in words.tokens[start : words.at]):
            leaders.add(seat)
    if len(played) < 2 or len(leaders) > 1:
        return None
    leader = next(iter(leaders), None)
    return trick._replace(cards=tuple(played.values()), leader=leader, seats=tuple(played), form="labels")


def _labelled_after(trick: TypedTrick, words: Words, seating: Seating) -> TypedTrick | None:
    played: dict[Seat, Card] = {}
    while len(played) < len(SEATS):
        start = words.at
        card = take_one_card(words.skip(_AMONG_CARDS))
        seat = seating.player(words.skip(_AMONG_CARDS)) if card else None
        if not (card and seat) or seat in played:
            words.at = start
            break
        played[seat] = card
        words.accept(")]")
    if len(played) < 2:
        return None
    return trick._replace(cards=tuple(played.values()), seats=tuple(played), form="labels")


def _is_set_off(tokens: tuple[Token, ...]) -> bool:
    return bool(tokens) and tokens[0].text in ("-", "<")


def _ends_in_a_note(trick: TypedTrick, rest: Words, seating: Seating) -> bool:
    """After fewer than four cards, a word may be a slip for the next one."""
    has_room = len(trick.cards) == len(SEATS) or (bool(trick.cards) and _is_set_off(rest.left))
    return has_room and is_a_note(rest, seating)


def _no_trick(words: Words, seating: Seating) -> Malformed:
    """`words` are left where the way that fitted longest stopped."""
    before = cards_named(Words(words.tokens[: words.at]))
    rest = words.skip(_AMONG_CARDS).copy()
    if words.peek() in LED or (words.peek() == "(" and words.peek(1) in LED):
        return Malformed("Write the card that was led first, or put the players' names above the columns.")
    if len(before) == len(SEATS) and take_one_card(rest):
        return Malformed(f"A trick has four cards, not {len(before) + max(len(cards_named(words)), 1)}.")
    if seating.player(rest) and not rest.copy().skip(MARKS) and before:
        return Malformed('Say what the player after the cards did, as in "N won" or "(N led)".')
    if rest.at or take_one_card(rest):
        return Malformed(
            'Name only the leader, as in "E: AS 4S 9S 2S", or each seat once with one card, '
            'as in "E=AS S=4S W=9S N=2S".'
        )
    return not_a_card(words, seating)


def with_notes(trick: TypedTrick, notes: Iterable[str], seating: Seating) -> TypedTrick:
    """Takes from the notes who won and who led."""
    for note in filter(None, (each.strip(" \t,;|<>–—-") for each in notes)):
        clauses = list(clauses_in(note, seating))
        for did, who in filter(None, clauses):
            if did == "won":
                trick = trick._replace(winners=seats_of(who))
            elif isinstance(who, Seat):
                trick = led_by(trick, who)
        if None in clauses:
            trick = trick._replace(notes=(*trick.notes, note))
    return trick


def led_by(trick: TypedTrick, seat: Seat) -> TypedTrick:
    if trick.leader not in (None, seat):
        raise Malformed("This trick names two leaders.")
    return trick._replace(leader=seat)
