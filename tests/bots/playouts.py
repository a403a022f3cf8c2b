"""What the fitter learns from: the bot plays itself, and each card that its weights choose among is played out."""

from typing import NamedTuple

from referee import Game, Phase, Rules
from referee.bots import advise_card, choose
from referee.bots.choices import column_of
from referee.bots.memory import Memory
from referee.engine.rules import PRESETS
from referee.engine.scoring import settle_hand

# Points decide a match, but a book is the steadier sign of a good card, so a playout counts both.
POINTS_FOR_A_BOOK = 3
# The bot seldom bids no trump, yet half of the weights are for it.
TRUMP_HANDS_FOR_ONE_STUDIED = 3


class Decision(NamedTuple):
    column: int
    choices: list
    gains: list
    """For each choice, how the hand ended for the chooser's team, in points."""


def study_deal(number, seed, weights):
    """The decisions of one deal in which the choice made a difference."""
    presets = list(PRESETS)
    game = Game(Rules.preset(presets[number % len(presets)]), seed=f"fit {seed} {number}")
    while game.phase is not Phase.PLAYING:
        game.move(game.turn, choose(game.view(game.turn), game.legal_moves()))
    if game.view().contract.ranking.trump and number % TRUMP_HANDS_FOR_ONE_STUDIED:
        return []
    decisions, known = [], {}
    while not game.results:
        seat, view = game.turn, game.view(game.turn)
        memory = Memory(view, seat, weights)
        advice = advise_card(memory, game.legal_moves())
        if len(advice.weighed) > 1:
            endings = [books_after(game, each.card, weights, known) for each in advice.weighed]
            if len(set(endings)) > 1:
                gains = [gain(view, seat.team, books) for books in endings]
                decisions.append(Decision(column_of(memory), advice.weighed, gains))
        game.move(seat, advice.move)
    return decisions


def gain(view, team, books):
    points = settle_hand(view.rules, view.contract, books).points
    return points[team] - points[team.other] + POINTS_FOR_A_BOOK * books[team]


def books_after(game, card, weights, known):
    """The hand's books if this card is played. Many lines meet again, so `known` keeps their results."""
    game, passed = game.copy(), []
    game.move(game.turn, card)
    while not game.results:
        legal = game.legal_moves()
        if len(legal) == 1:
            game.move(game.turn, legal[0])
            continue
        view = game.view(game.turn)
        if not view.trick:
            played = sum(play.card.bit for trick in view.tricks for play in trick.plays)
            if (position := (played, view.turn, view.books)) in known:
                books = known[position]
                break
            passed.append(position)
        game.move(game.turn, advise_card(Memory(view, game.turn, weights), legal).move)
    else:
        books = game.results[0].books
    known.update(dict.fromkeys(passed, books))
    return books
