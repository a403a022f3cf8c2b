from typing import get_args

import attrs
import pytest

from referee import Cards, Deal, Seat
from referee.engine import events
from referee.engine.visibility import visible
from tests.engine.table import KITTY, SUITS, given, play_out, when, won_by_north

VIEWERS = [*Seat, None]
HIDING = (events.Dealt, events.KittyTaken, events.Discarded, events.JokerSetAside)


@pytest.fixture(scope="module")
def samples():
    """One event of every type."""
    deal = Deal(SUITS, KITTY, draw_order="KS")
    moves = (*won_by_north("1 no trump"), "LJ AS KS QS JS TS", "uptown no trump")
    game = given(*moves, deal=deal, no_trump_jokers="set-aside", sport="always", all_pass="redeal", target=99)
    play_out(game)
    when(game, *["pass"] * 4)
    game.resign("N")
    stopped = [
        given(*won_by_north("1 no trump"), KITTY, "uptown no trump", "concede", deal=deal, claims=True)
    ]
    stopped.append(given(*won_by_north("1 uptown"), KITTY, "uptown spades", "claim", deal=deal, claims=True))
    return {type(event): event for each in (*stopped, game) for event in reversed(each.events)}


def test_every_type_of_event_has_a_rule(samples):
    """A new type fails here until the game above makes one, `visible` has a case for it, and HIDING agrees."""
    defined = {
        kind for kind in vars(events).values() if attrs.has(kind) and kind.__module__ == events.__name__
    }
    assert samples.keys() == defined == set(get_args(events.Event))
    for event in samples.values():
        assert (visible(event, None) is event) == (not isinstance(event, HIDING))


def test_an_event_with_no_rule_is_never_shown():
    with pytest.raises(AssertionError):
        visible(object(), None)


@pytest.mark.parametrize("viewer", VIEWERS)
def test_a_deal_shows_only_the_viewers_hand(samples, viewer):
    hands = {seat: Cards.of(SUITS[seat]) if seat is viewer else Cards(unknown=12) for seat in Seat}
    assert visible(samples[events.Dealt], viewer) == events.Dealt(1, "W", hands, Cards(unknown=6), ())


def test_only_the_seat_sees_what_it_takes_up_discards_or_draws(samples):
    for blank in (
        events.KittyTaken("N", Cards(unknown=6)),
        events.Discarded("N", Cards(unknown=6)),
        events.JokerSetAside("N", "BJ", None),
    ):
        whole = samples[type(blank)]
        assert whole != blank
        assert [visible(whole, viewer) for viewer in VIEWERS] == [whole, *[blank] * 4]


def test_what_is_hidden_is_not_in_a_repr(samples):
    for kind in HIDING:
        assert repr(samples[kind]) == repr(visible(samples[kind], None))


def test_events_can_be_kept_in_sets(samples):
    assert len(set(samples.values())) == len(samples)
