"""Claims and concessions, beyond the examples in spec/options.md."""

import random

import attrs
import pytest

from referee import CLAIM, CONCEDE, Deal, Game, Refused, Rules, Seat
from referee.bots import choose
from referee.engine.cards import deck
from referee.engine.events import CardsShown, Claimed, Conceded, Dealt, HandScored
from tests.engine.table import KITTY, given, refused, when, won_by_north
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
    except Refused as error:
        return error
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
        if (error := refusal(game, CLAIM)) and error.reason == "CLAIM_NOT_SURE":
            view = game.view(game.turn)
            (named,) = [card for card in deck(rules.jokers) if f"the {card.words} is still out" in str(error)]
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


def north_leads(hand, kitty, trump="spades"):
    """The rest of the deck goes round the other seats, suit by suit. North discards the kitty."""
    rest = [card for card in deck(2) if card not in f"{hand} {kitty}".split()]
    deal = Deal({"N": hand, "E": rest[::3], "S": rest[1::3], "W": rest[2::3]}, kitty)
    bid = "4 no trump" if trump == "no trump" else "4 uptown"
    return given(*won_by_north(bid), kitty, f"uptown {trump}", deal=deal, claims=True)


def doubt(game):
    reason, rule, sentence = refused(game, CLAIM)
    assert (reason, rule) == ("CLAIM_NOT_SURE", "CLAIM-4")
    return sentence.removeprefix("The rest are not sure: ")


def test_side_winners_are_sure_with_as_many_trumps_as_are_out_and_not_with_one_fewer():
    hand = "BJ LJ AS KS QS JS TS AH KH QH JH TH"
    assert CLAIM in north_leads(hand, "2S 2D 3D 4D 5D 6D").optional_moves()
    said = doubt(north_leads(hand, "7D 2D 3D 4D 5D 6D"))
    assert said == "the 2 of spades is still out, and you have too few trumps to draw it."


def test_side_winners_alone_are_not_sure_while_a_trump_is_out():
    assert "too few trumps" in doubt(north_leads("AH KH QH JH AD KD QD JD AC KC QC JC", KITTY))


def test_the_best_trumps_alone_are_sure_however_many_are_out():
    winners = "AH KH QH AD KD QD AC KC QC"
    game = north_leads(f"BJ LJ AS {winners}", "4S 3S 2S 2H 2D 2C")
    for lead in winners.split():
        assert "the 5 of spades is still out" in doubt(game)
        when(game, lead)
        for _ in range(3):
            when(game, game.legal_moves()[0])
    assert CLAIM in game.optional_moves()


def test_a_joker_in_no_trump_spoils_a_claim():
    game = north_leads("BJ AS KS QS JS TS 9S 8S 7S 6S 5S 4S", "LJ 3S 2S 2H 2D 2C", "no trump")
    assert doubt(game) == "a joker wins nothing, and the 3 of clubs is still out."


@pytest.mark.parametrize(
    ("claims", "move", "rule", "sentence"),
    [
        (True, CLAIM, "CLAIM-3", "You may claim only when you are on lead, with two cards or more."),
        (True, CONCEDE, "CLAIM-2", "Only the bidder may concede."),
        (False, CLAIM, "PLAY-5", "At this table every trick is played: nobody claims or concedes."),
    ],
)
def test_a_defender_in_mid_trick_is_told_why_not(claims, move, rule, sentence):
    game = given(*won_by_north("4 uptown"), KITTY, "uptown spades", "AS", claims=claims)
    assert refused(game, move) == ("CLAIM_NOT_ALLOWED", rule, sentence)


@pytest.mark.parametrize("preset", ["standard", "every-trick", "straight"])
def test_a_shuffled_board_is_the_same_at_every_table(preset):
    rules = Rules.preset(preset)
    board = Deal.shuffled(rules, "board 1")
    tables = [Game(rules, deals=[board], dealer="N"), Game(rules, seed="board 1", dealer="N")]
    assert tables[0].events[1] == tables[1].events[1]
    assert board != Deal.shuffled(rules, "board 2") and Deal.shuffled(rules) != Deal.shuffled(rules)
