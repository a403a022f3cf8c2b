"""LOG-5, LOG-6. Whether a logged deal is a whole deck, and the one that its secret gives."""

from collections.abc import Mapping
from hashlib import sha256

from referee.dealing import mix_entropy, next_deal
from referee.engine.cards import Cards, deck
from referee.engine.events import Dealt
from referee.engine.seats import SEATS, Seat
from referee.engine.state import State, next_dealer
from referee.log.events import SecretRevealed
from referee.log.table import Table


def misdeal(before: State, dealt: Dealt) -> tuple[str, str] | None:
    """The rule that a deal breaks, and how. This needs no secret."""
    rules = before.rules
    if dealt.hand != before.hand.number + 1:
        return "DEAL-2", f"Hand {before.hand.number + 1} is due, but the deal is numbered {dealt.hand}."
    if (due := next_dealer(before)) not in (None, dealt.dealer):
        assert due is not None
        return "DEAL-2", f"It is {due.word}'s deal, not {dealt.dealer.word}'s."
    cards = deck(rules.jokers)
    whole = sum(card.bit for card in cards)
    parts = [*dealt.hands.values(), dealt.kitty]
    sizes = [rules.hand_size] * len(SEATS) + [rules.kitty_size]
    if [len(part) for part in parts] != sizes or sum(parts, Cards()).mask != whole:
        return "DEAL-1", f"The deal is not the whole deck in four hands of {rules.hand_size} and a kitty."
    if sorted(dealt.draw_order) != (sorted(cards) if rules.sets_jokers_aside else []):
        return "DEAL-1", "The deal's draw order is not what these rules need."
    return None


def false_secret(table: Table, revealed: SecretRevealed) -> str | None:
    hand = table.game.hand.number
    if revealed.hand != hand:
        return f"The secret of hand {hand} is due, not that of hand {revealed.hand}."
    promised = table.revealed.secret if table.revealed else table.opening.commitment
    if sha256(revealed.secret).digest() != promised:
        return f"The secret of hand {hand} is not the one that entry 1 committed to."
    return None


def false_shuffle(
    before: State, dealt: Dealt, secret: bytes, entropy: Mapping[Seat, bytes], *, given: bool
) -> str | None:
    """Of a `given` deal, only the first dealer is drawn."""
    fair = next_deal(before, secret, mix_entropy(entropy))
    if fair.dealer is not dealt.dealer:
        return f"The secret draws {fair.dealer.word} as first dealer, not {dealt.dealer.word}."
    if not given and fair != dealt:
        return f"The deal of hand {dealt.hand} is not the one that its secret and the players' entropy give."
    return None
