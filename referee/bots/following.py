"""Playing to a trick that another seat led."""

from collections.abc import Sequence

from referee.bots.advice import Advice, Choice, Facts
from referee.bots.choices import best_of
from referee.bots.memory import Memory
from referee.engine.cards import Card, Suit
from referee.engine.seats import Seat
from referee.engine.tricks import led_suit, trick_winner


def advise_follow(memory: Memory, legal: Sequence[Card]) -> Advice:
    ranking, trick = memory.ranking, memory.view.trick
    led = led_suit(ranking, trick)
    to_play = [seat for seat in memory.seat.clockwise[1 : 4 - len(trick)] if seat in memory.opponents]
    if led is None:
        return _after_a_joker(memory, legal, to_play)
    power = ranking.power[led]
    winner = trick_winner(ranking, trick)
    top = next(play.card for play in trick if play.seat == winner)
    winners = sorted((card for card in legal if power[card] > power[top]), key=power.__getitem__)
    losers = [card for card in legal if power[card] <= power[top]]
    if not winners:
        why = "Partner is winning" if winner == memory.seat.partner else "You cannot win this book"
        return _least_useful(memory, legal, f"{why}, so play the card you need least.")

    stands = {card: memory.stands(card, led, to_play) for card in winners}
    partners = memory.stands(top, led, to_play) if winner == memory.seat.partner else 0.0
    sure = next((card for card in winners if stands[card] == 1), None)
    if sure and memory.books_short == 1 and partners < 1:
        goal = "sets them" if memory.defends else "makes the contract"
        return Advice(sure, f"This book {goal}, and that card is sure to win it.")
    # With partner still to play, a card that is beaten has not yet lost the book.
    rescue = 0.6 if len(trick) == 1 else 0.0
    gain = {card: stands[card] + (1 - stands[card]) * rescue - _cost(memory, card) for card in winners}
    best = max(winners, key=gain.__getitem__)
    cuts = ranking.suit_of[best] is not led
    if winner == memory.seat.partner:
        if not losers:
            return Advice(best, "Every card you may play beats partner's.")
        if gain[best] < partners + 0.05:
            return _least_useful(memory, losers, "Partner is winning, so keep your better cards.")
        return Advice(best, "Partner's card is likely to be beaten, and yours may hold.")
    if rescue and cuts and _can_wait(memory, best, led, losers):
        why = "The best trump wins a book at any time, so let partner try for this one."
        return _least_useful(memory, losers, why)
    if rescue and not cuts and stands[best] < 1:
        tops = [card for card in winners if not memory.better_out(card)]
        if tops and (len(tops) > 1 or memory.books_short == 1) and memory.cuts(memory.seat.left, led) < 0.9:
            return Advice(tops[0], f"No better card is out in {led}, so do not duck.")
        if losers and stands[best] < 0.8:
            return _least_useful(memory, losers, "Play low in second seat: partner is still to come.")
    if cuts:
        return Advice(best, f"You are out of {led}, so cut with a trump.")
    if stands[best] == 1:
        return Advice(best, "It is the cheapest card that is sure to win the book.")
    return Advice(best, "It may win the book, or force out a better card.")


def _can_wait(memory: Memory, trump: Card, led: Suit, others: Sequence[Card]) -> bool:
    """Whether the trump is the best one left, partner may beat the lead, and there is a loser to throw."""
    if memory.seat is memory.bidder or memory.better_out(trump):  # The bidder needs the lead.
        return False
    partner = memory.seat.partner
    may_beat = memory.better_out(memory.view.trick[0].card) > 0 and not memory.is_out(partner, led)
    return (may_beat or memory.cuts(partner, led) > 0.5) and any(map(memory.better_out, others))


def _cost(memory: Memory, card: Card) -> float:
    """What the card might have won later, in books."""
    suit = memory.ranking.suit_of[card]
    later = 0.7 ** memory.better_out(card)
    if memory.books_short == 1:
        later /= 10  # Nothing later matters as much as the book that settles the hand.
    # The bidders have trumps to spare, and need the lead.
    dear = 0.2 if suit is not memory.trump else 1.1 if memory.defends else 0.35
    return dear * later + 0.001 * memory.ranking.strength[card]


def _after_a_joker(memory: Memory, legal: Sequence[Card], to_play: Sequence[Seat]) -> Advice:
    """In no trump, a joker was led, so this card may set the suit."""
    sure = [card for card in legal if card.suit and memory.stands(card, card.suit, to_play) == 1]
    if sure:
        best = max(sure, key=lambda card: len(memory.suits[card.suit]))
        return Advice(best, "After a joker your card sets the suit, and this one is good.")
    return _least_useful(memory, legal, "After a joker any card will do, so play the one you need least.")


def _least_useful(memory: Memory, cards: Sequence[Card], reason: str) -> Advice:
    """A joker in no trump, or else the lowest card of some suit. A trump only if there is nothing else."""
    ranking = memory.ranking
    lowest = {ranking.suit_of[card]: card for card in ranking.sort(cards)}
    if None in lowest or len(lowest) == 1:
        return Advice(lowest.get(None) or lowest.popitem()[1], reason)
    side = [(suit, card) for suit, card in lowest.items() if suit and suit is not memory.trump]
    return best_of(memory, [Choice(card, reason, "throw", _throwing(memory, suit)) for suit, card in side])


def _throwing(memory: Memory, suit: Suit) -> Facts:
    held, out = memory.suits[suit], memory.out[suit]
    better, spare = memory.better_out(held[0]), memory.better_out(held[-1])
    return {
        "length": len(held),
        "out": out,
        "winner": memory.winners(suit, memory.opponents) == len(held),
        "rank": 0.6**spare,
        "best": 0.6**better,
        "last guard": 0.6**better if better == len(held) - 1 else 0,
        "spare guard": 0.6**better if better == len(held) - 2 else 0,
        "they have none": memory.lacks(memory.opponents[0], suit) * memory.lacks(memory.opponents[1], suit),
        "bidder has none": memory.lacks(memory.bidder, suit) if memory.bidder is not memory.seat else 0,
    }
