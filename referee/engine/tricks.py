"""Playing to a trick: who leads, following suit, and who wins."""

from collections.abc import Sequence

from referee.engine.cards import EVERY_CARD, JOKERS, SUITED, Card, Cards, Suit, cards_in
from referee.engine.contract import Ranking
from referee.engine.events import CardPlayed
from referee.engine.refusals import Reason, Refused
from referee.engine.rules import Rules
from referee.engine.seats import Seat


def first_leader(rules: Rules, bidder: Seat, dealer: Seat) -> Seat:
    """PLAY-1."""
    return bidder if rules.first_lead == "bidder" else dealer.left


def led_suit(ranking: Ranking, trick: Sequence[CardPlayed]) -> Suit | None:
    """JOKER-3. The first card that has a suit sets it, which a joker in no trump has not."""
    for play in trick:
        suit = ranking.suit_of[play.card]
        if suit is not None:
            return suit
    return None


def allowed_cards(rules: Rules, ranking: Ranking, holding: Cards, trick: Sequence[CardPlayed]) -> int:
    """The mask of cards that may be played, as far as the holding's known cards tell."""
    if not trick:
        # JOKER-6: a joker is led only from a hand with nothing else.
        if ranking.trump is None and rules.no_trump_joker_lead == "last-resort" and holding.mask & SUITED:
            return SUITED
        return EVERY_CARD
    led = ranking.suit_of[trick[0].card] or led_suit(ranking, trick)  # the first nearly always tells
    if led is None:
        return EVERY_CARD
    # PLAY-3: a seat that holds the led suit must follow.
    suit = ranking.members[led]
    if holding.mask & suit:
        return suit
    # JOKER-4: one that cannot must shed a joker. An unknown card may yet turn out to follow.
    if ranking.trump is None and rules.no_trump_jokers == "must-shed" and holding.mask & JOKERS:
        return JOKERS | suit
    return EVERY_CARD


def card_refusal(
    rules: Rules, ranking: Ranking, holding: Cards, trick: Sequence[CardPlayed], card: Card
) -> Refused | None:
    if not holding.may_hold(card):
        return Refused(Reason.CARD_NOT_HELD, f"You do not hold the {card.words}.", "PLAY-2")
    allowed = allowed_cards(rules, ranking, holding, trick)
    if card.bit & allowed:
        return None
    led = led_suit(ranking, trick)
    if led is None:
        message = "In no trump a joker may be led only from a hand with nothing else."
        return Refused(Reason.JOKER_LEAD, message, "JOKER-6")
    instead = cards_in(holding.mask & allowed)[-1]
    if ranking.suit_of[instead] is led:
        message = f"{led.capitalize()} were led and you hold the {instead.words}."
        return Refused(Reason.MUST_FOLLOW_SUIT, message, "PLAY-3")
    message = f"You cannot follow {led} and you hold the {instead.words}, so you must play a joker."
    return Refused(Reason.MUST_SHED_JOKER, message, "JOKER-4")


def trick_winner(ranking: Ranking, trick: Sequence[CardPlayed]) -> Seat:
    """PLAY-4. For an unfinished trick, who is winning it so far."""
    best = trick[0]
    led = led_suit(ranking, trick)
    if led is not None:
        power, highest = ranking.power[led], 0
        for play in trick:
            if power[play.card] > highest:
                best, highest = play, power[play.card]
    return best.seat
