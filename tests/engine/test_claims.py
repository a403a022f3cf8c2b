"""Claims and concessions, beyond the examples in spec/options.md."""

import random

import attrs
import pytest

from referee import CLAIM, CONCEDE, Deal, Game, Refused, Rules, Seat
from referee.bots import choose
from referee.engine.cards import deck
from referee.engine.events import CardsShown, Claimed, Conceded, Dealt, HandScored
from tests.strategies import play_randomly, random_move, whole_games

CLAIMS = Rules(claims=True, target=99)


def first_hand(rules, seed):
    """The game before each card of a hand. The bot brings real endings, and random cards odd ones."""
    game, rng = Game(attrs.evolve(rules, claims=True), seed=seed), random.Random(seed)
    while not game.results:
        if game.phase == "playing":
            yield game
        careful = game.phase != "bidding" and rng.random() < 0.8
        game.move(
            game.turn, choose(game.view(game.turn), game.legal_moves()) if careful else random_move(game, rng)
        )


def refusal(game, move):
    try:
        game.copy().move(game.turn, move)
    except Refused as refused:
        return refused
    return None


@whole_games(25)
def test_an_optional_move_is_accepted_exactly_when_it_is_offered(rules, seed):
    for game in first_hand(rules, seed):
        accepted = tuple(move for move in (CLAIM, CONCEDE) if refusal(game, move) is None)
        assert game.optional_moves() == accepted
        assert not {CLAIM, CONCEDE} & set(game.legal_moves())


@whole_games(25)
def test_a_claim_that_is_not_sure_is_refused_with_a_card_that_the_seat_has_not_seen(rules, seed):
    for game in first_hand(rules, seed):
        if (refused := refusal(game, CLAIM)) and refused.reason == "CLAIM_NOT_SURE":
            view = game.view(game.turn)
            (named,) = [
                card for card in deck(rules.jokers) if f"the {card.words} is still out" in str(refused)
            ]
            seen = {*view.hand, *(play.card for trick in view.tricks for play in trick.plays)}
            assert named not in seen and (view.set_aside or named not in view.discards)


def test_a_claim_shows_the_cards_left_to_all_and_goes_on_the_score_sheet():
    game = next(game for game in first_hand(CLAIMS, 3) if CLAIM in game.optional_moves())
    seat, count, played = game.turn, len(game.events), [trick.winner for trick in game.view().tricks]
    left = {each: set(game.view(each).hand) for each in Seat}
    game.move(seat, " Claim ")
    claimed, shown, scored, dealt = game.events_for(None, after=count)
    assert (claimed, type(shown), type(scored), type(dealt)) == (Claimed(seat), CardsShown, HandScored, Dealt)
    result = game.view().last_result
    assert {each: set(cards) for each, cards in shown.hands.items()} == left and result.shown == shown.hands
    assert (result.claimed_by, result.conceded_by) == (seat, None)
    assert list(result.trick_winners) == played + [seat] * (12 - len(played))


def test_a_concession_in_mid_trick_is_saved_and_loaded(tmp_path):
    games = first_hand(attrs.evolve(CLAIMS, max_hands=1), 1)
    game = next(game for game in games if game.view().trick and CONCEDE in game.optional_moves())
    seat = game.turn
    game.concede(seat)
    game.save(tmp_path / "game")
    view = Game.load(tmp_path / "game").view()
    assert Conceded(seat) in game.events and view == game.view()
    assert (view.last_result.conceded_by, view.books) == (seat, view.last_result.books)
    assert sum(view.books.values()) == 13


def test_nothing_is_offered_without_the_option():
    game = Game(seed=1)
    while not game.results:
        assert game.optional_moves() == ()
        play_randomly(game, random.Random(0), moves=1)


@pytest.mark.parametrize("preset", ["standard", "every-trick", "straight"])
def test_a_shuffled_board_is_the_same_at_every_table(preset):
    rules = Rules.preset(preset)
    board = Deal.shuffled(rules, "board 1")
    tables = [Game(rules, deals=[board], dealer="N"), Game(rules, seed="board 1", dealer="N")]
    assert tables[0].events[1] == tables[1].events[1]
    assert board != Deal.shuffled(rules, "board 2") and Deal.shuffled(rules) != Deal.shuffled(rules)
