"""A refused card as a finding, with its proof."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from referee.audit.finding import Finding, Proof
from referee.engine.cards import Card, Cards, Suit, cards_in
from referee.engine.contract import Ranking
from referee.engine.events import CardPlayed
from referee.engine.refusals import Reason, Refused
from referee.engine.reneges import Renege, as_renege
from referee.engine.rules import Rules
from referee.engine.tricks import allowed_cards, led_suit


class BadCard(NamedTuple):
    refusal: Refused
    play: CardPlayed
    trick: int
    led: Suit | None
    instead: tuple[Card, ...]
    """The cards, known to be held, that could have been played."""

    @property
    def renege(self) -> Renege | None:
        return as_renege(self.refusal.reason, self.play.seat, self.led)


def bad_card(
    refusal: Refused,
    rules: Rules,
    ranking: Ranking,
    holding: Cards,
    trick: Sequence[CardPlayed],
    play: CardPlayed,
    number: int,
) -> BadCard:
    instead = cards_in(holding.mask & allowed_cards(rules, ranking, holding, trick))
    return BadCard(refusal, play, number, led_suit(ranking, trick), instead)


def what_was_played(card: Card, led: Suit | None, trick: int) -> str:
    return (f"played {card} to a {led[:-1]} lead" if led else f"led {card}") + f" in trick {trick}"


def renege_finding(
    bad: BadCard, hand: int, later: Mapping[Card, int], left: Sequence[Card] = (), name: str = ""
) -> Finding:
    """`later` gives the trick in which each card of the hand was played."""
    refusal, play = bad.refusal, bad.play
    proof = None
    if played := [card for card in bad.instead if later.get(card, 0) > bad.trick]:
        card = min(played, key=later.__getitem__)
        proof, shown = Proof(card, "trick", later[card]), f"the {card} in trick {later[card]}"
    elif kept := [card for card in bad.instead if card in left]:
        proof, shown = Proof(kept[0], "left"), f"still held the {kept[0]} when play stopped"
    elif bad.instead:
        proof, shown = Proof(bad.instead[0], "deal"), f"held the {bad.instead[0]}"
    else:
        shown = "held a card that had to be played instead, however the unseen cards lie"
    name = name or play.seat.word
    message = f"{name} {what_was_played(play.card, bad.led, bad.trick)}, and {shown}."
    if refusal.reason == Reason.MUST_SHED_JOKER:
        message += " A seat that cannot follow must play its joker."
    elif refusal.reason == Reason.JOKER_LEAD:
        message += f" {refusal.message}"
    elif proof and proof.card.suit is None:
        message += " The jokers are trumps."
    message += f" So {name} reneged." * (bad.renege is not None)
    return Finding(
        refusal.reason, refusal.rule, message, hand, bad.trick, play.seat, card=play.card, proof=proof
    )
