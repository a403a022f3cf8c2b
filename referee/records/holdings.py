"""Cards as people write them: one, a list, or each player's."""

from collections.abc import Iterator
from typing import NamedTuple

from referee.engine.cards import RANKS, Card, Suit
from referee.engine.notation import parse_card
from referee.engine.refusals import Malformed, quoted
from referee.engine.seats import Seat
from referee.records.record import UNKNOWN
from referee.records.seating import Seating
from referee.records.tokens import Words
from referee.records.words import MARKS, SUITS, is_term, take_card

NOT_A_CARD = (
    "is not a card. Write cards like AS, 10H, K♦, BJ or LJ. Write ? for each card that nobody recalls."
)
_AMONG_CARDS = MARKS | {"and", "the", "of", "..", "..."}


def take_one_card(words: Words) -> Card | None:
    """A `?` counts only where it stands alone: `KH?` is a doubt, and neither one card nor two."""
    start = words.at
    alone = not (words.touches() and words.peek(-1) not in MARKS)
    card = UNKNOWN if alone and words.accept("?") else take_card(words)
    if card is UNKNOWN and words.touches():
        words.accept("?")
    if card and words.touches() and (words.peek() == "?" or (card is UNKNOWN and words.peek().isalnum())):
        words.at = start
        return None
    return card


def not_a_card(words: Words, seating: Seating) -> Malformed:
    if words.peek() in ("joker", "jk", "jb", "jl"):
        return Malformed(
            f"{quoted(words.peek())} does not say which joker. Write BJ or LJ, or Big or Little."
        )
    if words.peek(1) == "of":
        words.at += 2
    return seating.puzzle(words, NOT_A_CARD)


class Holding(NamedTuple):
    cards: list[Card]
    voids: list[Suit]

    @property
    def known(self) -> list[Card]:
        return [card for card in self.cards if card is not UNKNOWN]


def read_cards(words: Words, seating: Seating) -> Holding:
    """`AS KS 2H`, `A K of spades`, or under their suits: `♠ A K ♥ void`."""
    if grouped := _under_suits(words.copy()):
        return grouped
    cards: list[Card] = []
    while words.skip(_AMONG_CARDS):
        if card := take_one_card(words):
            cards.append(card)
            continue
        run, ranks = words.copy(), ""
        while run.skip(_AMONG_CARDS) and (more := _ranks(run)):
            ranks += more
        if not ranks or not (suit := run.take(SUITS)):
            raise not_a_card(words, seating)
        cards += [parse_card(rank + suit[0]) for rank in ranks]
        words.at += run.at
    return Holding(cards, [])


def _under_suits(words: Words) -> Holding | None:
    holding, suit = Holding([], []), None
    while words.skip(_AMONG_CARDS):
        if named := words.take(SUITS):
            suit = named
            if words.skip(":=").accept(("void", "none")):
                holding.voids.append(suit)
            elif not words.accept("-") and not _ranks(words.copy()):
                return None
        elif suit and (ranks := _ranks(words)):
            holding.cards.extend(parse_card(rank + suit[0]) for rank in ranks)
        elif (card := take_card(words)) and card.suit is None:
            holding.cards.append(card)
        else:
            return None
    return holding


def _ranks(words: Words) -> str:
    ranks = words.peek().upper().replace("10", "T")
    return ranks if ranks and set(ranks) <= set(RANKS) and words.next() else ""


def read_holdings(words: Words, seating: Seating) -> Iterator[tuple[Seat, Holding]]:
    """`N: 3C 9D`, or several: `N 9D, W 2S`."""
    for seat, part in _by_player(words, seating, 'Say whose cards these are, as in "Left N: 3C 9D".'):
        yield seat, read_cards(part, seating)


def read_swaps(words: Words, seating: Seating) -> Iterator[tuple[Seat, Card, Card]]:
    advice = 'Write the seat, the joker and the card drawn for it, as in "N BJ for 7C".'
    for seat, part in _by_player(words, seating, advice):
        cards = [card for each in part.split(["for"]) for card in read_cards(each, seating).cards]
        if all(card.suit is None and card is not UNKNOWN for card in cards):
            cards = [each for card in cards for each in (card, UNKNOWN)]
        if not cards or len(cards) % 2 or any(card not in ("BJ", "LJ") for card in cards[::2]):
            raise Malformed(advice)
        yield from ((seat, joker, drawn) for joker, drawn in zip(cards[::2], cards[1::2], strict=True))


def _by_player(words: Words, seating: Seating, advice: str) -> Iterator[tuple[Seat, Words]]:
    while words.skip(MARKS):
        if not (seat := seating.player(words)):
            raise (
                Malformed(advice) if is_term(words.peek()) else seating.puzzle(words, f"is no seat. {advice}")
            )
        start = words.at
        if _under_suits(words.copy()):  # in `N: S A K H 2`, the S is spades
            words.at = len(words.tokens)
        while words and (take_card(words) or (not seating.player(words.copy()) and words.next())):
            pass
        yield seat, Words(words.tokens[start : words.at])
