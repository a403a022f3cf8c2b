from functools import reduce

import attrs
import pytest

from referee import Cards, Declaration, Seat, Tally
from referee.engine.events import Declared, Ending, GameEnded, HandScored, PlayStarted, TrickWon
from referee.engine.evolve import evolve
from referee.engine.state import Phase, next_dealer, start
from tests.engine.table import KITTY, complaint, given, won_by_north

PLAYING = (*won_by_north("4 uptown"), KITTY, "uptown spades")
SCORED = HandScored(1, Tally(3, 10), Tally(99, 0), True, None, Tally(5, 5), Cards.of("AS"), Cards.of("KS"))


def state_after(events):
    return reduce(evolve, events[1:], start(events[0]))


def test_recorded_outcomes_stand_whatever_the_rules_would_say():
    events = given(*PLAYING, "AS", "3H", "3D", "3C").events
    state = state_after([*events[:-1], TrickWon(1, Seat.W)])
    assert (state.turn, state.tricks[0].winner) == ("W", "W")
    state = evolve(state, SCORED)
    assert (state.phase, state.turn, state.sheet.score) == ("between-hands", None, Tally(5, 5))
    assert (state.sheet.results[0].points, state.sheet.sets) == (Tally(99, 0), Tally())
    state = evolve(state, GameEnded(Ending.TARGET, None, Tally(1, 2)))
    assert (state.phase, state.sheet.score, len(state.sheet.results)) == ("over", Tally(1, 2), 1)


@pytest.mark.parametrize(
    ("event", "sentence"),
    [
        (Declared(Seat.N, Declaration("uptown", "clubs")), "A declaration comes before the auction is won."),
        (PlayStarted(Seat.N), "Play starts before a contract is declared."),
        (SCORED, "A hand is scored that has no contract."),
    ],
)
def test_an_event_that_has_no_meaning_yet(event, sentence):
    assert complaint(evolve, state_after(given().events), event) == sentence


def test_the_deal_passes_left_from_the_first_dealer():
    created, dealt = given(dealer="S").events
    assert next_dealer(start(created)) == "S"
    assert next_dealer(state_after([created, dealt])) == "W"
    assert next_dealer(start(attrs.evolve(created, dealer=None))) is None


def test_a_state_shows_no_card_in_its_repr():
    state = state_after(given(*PLAYING).events)
    assert (repr(state), repr(state.hand)) == ("<State of hand 1: playing, turn N>", "<Hand 1>")


def test_the_names_that_are_stored_and_sent():
    assert " ".join(Phase) == "waiting bidding declaring discarding playing between-hands over"
    assert (
        " ".join(Ending)
        == "target max-sets max-hands max-deals resigned forfeit abandoned expired restored last-hand"
    )


def test_before_the_first_deal_the_table_waits_and_nobody_holds_a_card():
    state = state_after(given().events[:1])
    assert (state.phase, state.trick, state.tricks) == (Phase.WAITING, (), ())
    assert state.holdings == dict.fromkeys(Seat, Cards())
