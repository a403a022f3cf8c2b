import pytest

from referee import CLAIM, CONCEDE, Bid, Card, Cards, Declaration, Discard, Seat, Tally
from referee.engine.events import CardPlayed, GameEnded, HandScored, TrickWon
from referee.engine.outcome import consequence, move_event, move_in, outcome
from tests.engine.table import KITTY, NO_KITTY, given, play_out, when, won_by_north
from tests.engine.test_evolve import state_after


def playing(trump="spades", **options):
    return given(*won_by_north("4 uptown"), KITTY, f"uptown {trump}", **options)


def test_the_fourth_card_ends_the_trick_and_its_winner_leads():
    game = playing("diamonds")
    assert when(game, "AS", "3H") == [CardPlayed("N", "AS"), CardPlayed("E", "3H")]
    assert when(game, "3D", "AC") == [CardPlayed("S", "3D"), CardPlayed("W", "AC"), TrickWon(1, "S")]
    assert when(game, "4D", "KC", "KS", "4H")[-1] == TrickWon(2, "S")


def test_a_made_contract_is_scored_and_may_end_the_game():
    game = playing(score={"NS": 1, "EW": 2})
    play_out(game)
    assert game.events[-3:] == (
        TrickWon(12, "N"),
        HandScored(1, Tally(13, 0), Tally(7, 0), True, "NS", Tally(8, 2), Cards.of(KITTY), Cards.of(KITTY)),
        GameEnded("target", "NS", Tally(8, 2)),
    )
    assert game.view().sets == {"NS": 0, "EW": 0}


def test_a_set_is_counted_and_the_next_hand_is_dealt():
    game = given(*won_by_north("4 uptown"), "uptown hearts", preset="blind-kitty")
    result = play_out(game)
    assert (result.hand, result.dealer, str(result.contract)) == (1, "W", "4 uptown hearts")
    assert (result.trick_winners, result.books, result.made) == (("E",) * 12, Tally(1, 12), False)
    assert (result.points, result.score, result.boston) == (Tally(-4, 0), Tally(-4, 0), None)
    assert (result.kitty, result.discards, result.shown) == (Cards.of(KITTY), Cards(), {})
    view = game.view()
    assert (view.sets, view.hand_number, view.dealer, view.turn) == (Tally(1, 0), 2, "N", "E")


def test_with_no_kitty_there_are_thirteen_tricks():
    game = given(*won_by_north("1 uptown"), "uptown clubs", preset="straight", deal=NO_KITTY)
    result = play_out(game)
    assert (result.books, result.boston, result.points) == (Tally(0, 13), "EW", Tally(-1, 7))
    assert game.events[-3] == TrickWon(13, "W")


def test_a_thrown_in_hand_does_not_count_toward_max_hands():
    game = given(*["pass"] * 4, all_pass="redeal", max_hands=1, target=0, exchange=False, score={"NS": 50})
    assert not game.over
    when(game, *won_by_north("1 uptown"), "uptown clubs")
    assert play_out(game).hand == 2
    assert game.events[-1].reason == "max-hands"


def test_a_table_that_always_passes_stops_after_500_deals():
    game = given(all_pass="redeal")
    while not game.over:
        game.move(game.turn, game.legal_moves()[0])
    assert (game.view().hand_number, game.events[-1]) == (500, GameEnded("max-deals", None, Tally()))


def test_a_moves_outcome_runs_on_until_a_seat_is_on_turn():
    game = playing()
    when(game, "AS", "3H", "3D")
    events, state = outcome(state_after(game.events), Seat.W, Card("3C"))
    assert (events, state.turn) == ([CardPlayed("W", "3C"), TrickWon(1, "N")], "N")


def test_an_illegal_move_can_stand_for_an_audit():
    events, state = outcome(state_after(playing().events), Seat.E, Card("AH"))
    assert (events, state.turn) == ([CardPlayed("E", "AH")], "S")


def test_the_referee_does_nothing_while_a_seat_is_on_turn_or_before_the_deal():
    assert consequence(state_after(playing().events)) is None
    assert consequence(state_after(playing().events[:1])) is None


@pytest.mark.parametrize(
    "move", [Card("AS"), Bid(4), Declaration("uptown", "clubs"), Discard(KITTY), CLAIM, CONCEDE]
)
def test_an_event_gives_its_move_back(move):
    assert move_in(move_event(Seat.E, move)) == ("E", move)


def test_the_referees_events_are_no_moves():
    assert move_in(TrickWon(1, Seat.N)) is None
