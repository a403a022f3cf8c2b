"""Given the same public moves, two games that differ only in cards hidden from a viewer look the same to it."""

import random

from referee import CLAIM, CONCEDE, PASS, Deal, Declaration, Discard, Game, Refused, Seat
from referee.engine.cards import ALL_CARDS, deck
from referee.engine.events import CardPlayed, Dealt, Discarded, JokerSetAside, KittySported, KittyTaken
from referee.engine.outcome import move_in
from tests.strategies import play_randomly, whole_games


def known_to(viewer, events):
    """The cards that the rules let a viewer see in an open hand, worked out without `visible`."""
    known = set()
    for event in events:
        match event:
            case Dealt() if viewer:
                known.update(event.hands[viewer])
            case KittyTaken() | Discarded() if event.seat is viewer:
                known.update(event.cards)
            case KittySported():
                known.update(event.cards)
            case JokerSetAside():
                known.update([event.joker, event.replacement] if event.seat is viewer else [event.joker])
            case CardPlayed():
                known.add(event.card)
    return known


def exchange(cards, rng):
    return dict(zip(cards, rng.sample(cards, len(cards)), strict=True))


def hidden_swap(game, viewer, rng):
    """A shuffle of the cards that the viewer cannot tell apart."""
    rules, known = game.rules, known_to(viewer, game.events)
    played = any(isinstance(event, CardPlayed) for event in game.events)
    hidden = [card for card in deck(rules.jokers) if card not in known]
    # Play shows who is out of a suit, and setting aside who has no joker. Ranks stay hidden.
    groups = {}
    for card in hidden:
        groups.setdefault(card.suit if played else rules.sets_jokers_aside and not card.suit, []).append(card)
    return {old: new for cards in groups.values() for old, new in exchange(cards, rng).items()}


def twin(game, swap):
    """The same game with these cards in each other's places."""

    def swapped(cards):
        return [swap.get(card, card) for card in cards]

    dealt = game.events[1]
    hands = {seat: swapped(cards) for seat, cards in dealt.hands.items()}
    other = Game(
        game.rules,
        deals=[Deal(hands, swapped(dealt.kitty), swapped(dealt.draw_order))],
        seed=0,
        dealer=dealt.dealer,
    )
    for seat, move in filter(None, map(move_in, game.events)):
        other.move(seat, Discard(swapped(move.cards)) if isinstance(move, Discard) else move)
    return other


def shown_to(viewer, game):
    """View, events, legal moves, the answer to any move, and the reprs that may end up in a log."""
    discard = Discard(ALL_CARDS[54 - game.rules.kitty_size :])
    answers = []
    for move in (PASS, Declaration("uptown", "clubs"), discard, CLAIM, CONCEDE, *ALL_CARDS) if viewer else ():
        try:
            game.copy().move(viewer, move)
        except Refused as refusal:
            answers.append((move, refusal.reason, refusal.rule, refusal.message))
    reprs = repr((game, game.events, [game.view(seat) for seat in Seat]))
    return (
        game.view(viewer),
        game.events_for(viewer),
        game.turn is viewer and (game.legal_moves(), game.optional_moves()),
        answers,
        reprs,
    )


@whole_games(50)
def test_hidden_cards_change_nothing_that_a_viewer_can_see(rules, seed):
    rng = random.Random(seed)
    game = Game(rules, seed=seed, dealer=rng.choice(list(Seat)))
    play_randomly(game, rng, moves=3)
    # A hand that is thrown in shows its kitty, and the twin would then be dealt other cards.
    game.move(game.turn, game.legal_moves()[-1])
    play_randomly(game, rng, moves=rng.choice([0, 1, 2, 3, rng.randrange(30)]))
    for viewer in {game.turn, *rng.sample([*Seat, None], 2)}:
        other = twin(game, hidden_swap(game, viewer, rng))
        assert shown_to(viewer, other) == shown_to(viewer, game)
        assert other.events != game.events
