"""Chance: the shuffle, the chain of secrets behind it, and the next deal. See spec/log.md."""

from __future__ import annotations

import hmac
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from hashlib import sha256
from itertools import chain, count
from typing import Any, TypeVar

from attrs import field, frozen

from referee.engine.cards import Card, Cards, deck
from referee.engine.events import Dealt, GameCreated
from referee.engine.notation import parse_cards, parse_seat
from referee.engine.refusals import Malformed, quoted
from referee.engine.rules import MAX_DEALS, Rules
from referee.engine.seats import SEATS, Seat, Tally
from referee.engine.state import State, next_dealer, start

T = TypeVar("T")
Seed = int | float | str | bytes | None

MAX_ENTROPY_BYTES = 64
MAX_STARTING_SCORE = 10_000


def _cards(cards: str | Iterable[str]) -> tuple[Card, ...]:
    return tuple(parse_cards(cards))


def _hands(hands: Mapping[Any, str | Iterable[str]]) -> dict[Seat, tuple[Card, ...]]:
    if not isinstance(hands, Mapping):
        raise Malformed("A deal's hands are given by seat, like {'N': ['AS', ...], ...}.")
    by_seat = {parse_seat(seat): _cards(cards) for seat, cards in hands.items()}
    if len(by_seat) != len(hands):
        raise Malformed("A deal gives one seat two hands.")
    return by_seat


@frozen(repr=False)
class Deal:
    """Cards laid out in advance.

    `draw_order` matters only where jokers are set aside: the cards listed are drawn first, and the rest in
    a random order.
    """

    hands: Mapping[Seat, tuple[Card, ...]] = field(converter=_hands, hash=False)
    kitty: tuple[Card, ...] = field(default=(), converter=_cards)
    draw_order: tuple[Card, ...] = field(default=(), converter=_cards)

    @classmethod
    def shuffled(cls, rules: Rules, seed: Seed = None) -> Deal:
        """A board for duplicate play: the first deal of `Game(rules, seed=seed)`, with its whole draw order."""
        if not isinstance(rules, Rules):
            raise Malformed(f"Expected Rules, such as Rules.preset('classic'), not {quoted(rules)}.")
        dealt = seeded_deal(start(GameCreated(rules, Seat.N, Tally())), seed_bytes(seed))
        return cls(dealt.hands, dealt.kitty, dealt.draw_order)

    def __repr__(self) -> str:
        return "<Deal>"


def check_deals(rules: Rules, deals: Sequence[Deal]) -> None:
    """DEAL-1. Raises `Malformed` unless each deal is the whole deck, in hands of the right size."""
    if len(deals) > MAX_DEALS:
        raise Malformed(f"A game has at most {MAX_DEALS} deals.")
    for number, deal in enumerate(deals, 1):
        if not isinstance(deal, Deal):
            raise Malformed(f"Deal {number} must be a Deal, not {type(deal).__name__}.")
        fault = _fault(rules, deal)
        if fault:
            raise Malformed(f"Deal {number}: {fault}.")


def _fault(rules: Rules, deal: Deal) -> str | None:
    for seat in SEATS:
        if (held := len(deal.hands.get(seat, ()))) != rules.hand_size:
            return f"{seat.word} has {held} cards, not {rules.hand_size}"
    if len(deal.kitty) != rules.kitty_size:
        return f"the kitty has {len(deal.kitty)} cards, not {rules.kitty_size}"
    dealt = [card for cards in (*deal.hands.values(), deal.kitty) for card in cards]
    whole = Cards.of(deck(rules.jokers))
    for cards, where in ((dealt, "is dealt"), (deal.draw_order, "is in the draw order")):
        seen = set()
        for card in cards:
            if card not in whole:
                return f"{card} is not in this game's deck"
            if card in seen:
                return f"{card} {where} twice"
            seen.add(card)
    return None


def starting_score(score: Mapping[Any, int] | None) -> Tally:
    if score is None:
        return Tally()
    if not isinstance(score, Mapping):
        raise Malformed("A starting score is given by team, like {'NS': 3, 'EW': -4}.")
    for team, points in score.items():
        if team not in ("NS", "EW"):
            raise Malformed(f"{quoted(team)} is not a team. The teams are NS and EW.")
        if type(points) is not int:
            raise Malformed(f"A starting score must be an int, not {type(points).__name__}.")
        if abs(points) > MAX_STARTING_SCORE:
            raise Malformed(f"A starting score is a whole number within {MAX_STARTING_SCORE} of zero.")
    return Tally(score.get("NS", 0), score.get("EW", 0))


class SecretChain:
    """LOG-5. Each secret is the hash of the next, so revealing one proves it and tells nothing of later hands."""

    __slots__ = ("_near", "root")

    def __init__(self, root: bytes) -> None:
        self.root = root
        """The secret of hand 500."""
        self._near = MAX_DEALS, root

    def secret(self, hand: int) -> bytes:
        """That of "hand 0" is the commitment."""
        # A secret a few hands ahead is kept: hashing down from the root costs as much as five moves.
        near = min(hand - hand % 16 + 16, MAX_DEALS)
        if self._near[0] != near:
            self._near = near, _hashed(self.root, MAX_DEALS - near)
        return _hashed(self._near[1], near - hand)


def _hashed(secret: bytes, times: int) -> bytes:
    for _ in range(times):
        secret = sha256(secret).digest()
    return secret


def mix_entropy(entropy: Mapping[Seat, bytes]) -> bytes:
    """The seats' entropy as one string. The lengths keep one seat's bytes from passing as another's."""
    return b"".join(bytes([len(part)]) + part for part in (entropy.get(seat, b"") for seat in SEATS))


NO_ENTROPY = mix_entropy({})


def _random_bytes(secret: bytes, label: bytes, entropy: bytes) -> Iterator[int]:
    message = label + b"\0" + entropy
    return chain.from_iterable(
        hmac.digest(secret, message + block.to_bytes(4), "sha256") for block in count()
    )


def shuffled(items: Sequence[T], secret: bytes, label: bytes, entropy: bytes) -> list[T]:
    """LOG-6. Fisher-Yates from the last place down. Bytes that would favour the low places are skipped."""
    order = list(items)
    size = len(order)
    for byte in _random_bytes(secret, label, entropy):
        if size < 2:
            break
        if byte < 256 - 256 % size:
            pick = byte % size
            size -= 1
            order[size], order[pick] = order[pick], order[size]
    return order


def next_deal(state: State, secret: bytes, entropy: bytes, given: Deal | None = None) -> Dealt:
    """The deal that this secret and entropy give. A `given` deal replaces the shuffle, and no other draw."""
    rules = state.rules
    dealer = next_dealer(state) or shuffled(SEATS, secret, b"dealer", entropy)[0]
    if given is None:
        bits = [card.bit for card in shuffled(deck(rules.jokers), secret, b"deal", entropy)]
        size = rules.hand_size
        hands = {seat: Cards(sum(bits[at * size : (at + 1) * size])) for at, seat in enumerate(SEATS)}
        kitty = Cards(sum(bits[4 * size :]))
    else:
        hands = {seat: Cards.of(given.hands[seat]) for seat in SEATS}
        kitty = Cards.of(given.kitty)
    draw_order: tuple[Card, ...] = ()
    if rules.sets_jokers_aside:
        first = given.draw_order if given else ()
        drawn = shuffled(deck(rules.jokers), secret, b"draw-order", entropy)
        draw_order = (*first, *(card for card in drawn if card not in first))
    return Dealt(state.hand.number + 1, dealer, hands, kitty, draw_order)


def seed_bytes(seed: Seed) -> bytes:
    if seed is None:
        return os.urandom(32)
    if isinstance(seed, bytes):
        return seed
    if isinstance(seed, str | float):
        return str(seed).encode(errors="surrogatepass")
    if hasattr(seed, "__index__"):  # NumPy's integers too
        return b"%d" % seed
    # The text of any other object may hold its address, and then the seed would not repeat.
    raise Malformed(f"A seed is a number, text or bytes, not {type(seed).__name__}.")


def seeded_deal(state: State, seed: bytes, given: Deal | None = None) -> Dealt:
    """The next deal of a game that no server keeps."""
    return next_deal(state, sha256(b"%d:%b" % (state.hand.number + 1, seed)).digest(), NO_ENTROPY, given)
