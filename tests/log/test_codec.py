import json
import random
from typing import get_args

import pytest

from referee import Game, Rules
from referee.engine.events import GameCreated
from referee.engine.visibility import visible
from referee.log.codec import TYPES, NewerFormat, event_from_json, event_to_json
from referee.log.events import LogEvent
from tests.engine.table import complaint
from tests.spec.test_log import EVENTS
from tests.strategies import play_randomly, random_rules

SAMPLES = {event["type"]: event for event in EVENTS}


def test_every_event_has_a_stored_name():
    assert set(TYPES.values()) == set(get_args(LogEvent)) - {GameCreated}


@pytest.mark.parametrize("seed", range(5))
def test_the_events_of_a_game_come_back_from_json_with_their_types(seed):
    rng = random.Random(seed)
    for event in play_randomly(Game(random_rules(rng), seed=seed), rng).events[1:]:
        back = event_from_json(json.loads(json.dumps(event_to_json(event))))
        assert (back, repr(back)) == (event, repr(event))


def test_a_deal_is_read_with_its_seats_clockwise():
    assert list(SAMPLES["dealt"]["hands"]) == ["E", "N", "S", "W"]
    assert list(event_from_json(SAMPLES["dealt"]).hands) == ["N", "E", "S", "W"]


def test_a_hidden_card_is_written_as_null_and_never_read():
    shown = event_to_json(visible(event_from_json(SAMPLES["discarded"]), None))
    assert shown["cards"] == [None] * 6
    assert "is not a card" in complaint(event_from_json, shown)


@pytest.mark.parametrize("name", SAMPLES)
def test_no_field_may_be_missing_added_or_of_another_kind(name):
    event = SAMPLES[name]
    assert complaint(event_from_json, {**event, "more": 1}) == "the field 'more' is unknown to this release"
    for key in event.keys() - {"type"}:
        assert key in complaint(event_from_json, {other: event[other] for other in event.keys() - {key}})
        for value in (1, True, "x", [1], {"x": 1}):
            if type(value) is not type(event[key]):
                complaint(event_from_json, {**event, key: value})


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("bid_made", {"type": 5}, "5 is not a type of event"),
        ("bid_made", {"bid": "4 Uptown"}, "'4 Uptown' is written '4 uptown' in a log"),
        ("bid_made", {"seat": "north"}, "bid_made holds a value of the wrong kind"),
        ("discarded", {"cards": ["2C", "AS"]}, "cards are listed once each, in deck order"),
        ("discarded", {"cards": ["AS", "AS"]}, "cards are listed once each, in deck order"),
        ("dealt", {"hands": {"N": []}}, "dealt needs all four hands"),
        ("dealt", {"draw_order": {"AS": 1}}, "expected list, not dict"),
        ("secret_revealed", {"secret": "AB"}, "expected lower-case hex"),
        ("player_joined", {"entropy": "00" * 65}, "entropy is at most 64 bytes"),
        ("game_ended", {"score": {"NS": 1}}, "expected a number for NS and one for EW"),
        ("game_created", {"clock": {"millis": 5}}, "the clock lacks its 'on_timeout'"),
        ("game_created", {"rules": {"jokers": True}}, "expected int, not bool"),
    ],
)
def test_a_bad_value_is_refused_with_its_cause(name, change, cause):
    assert complaint(event_from_json, {**SAMPLES[name], **change}) == cause


def test_an_option_that_an_old_log_lacks_has_its_standard_value():
    assert event_from_json({**SAMPLES["game_created"], "rules": {"target": 9}}).rules == Rules(target=9)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": 2, "more": 1}, "it is in log format 2, and this release reads up to 1"),
        ({"rules_version": 2}, "it is in rules version 2, and this release reads up to 1"),
        ({"rules": {"misere": True}}, "the option 'misere' is unknown to this release"),
        ({"rules": {"jokers": 3}}, "the jokers value 3 is unknown"),
        ({"rules": {"sport": "twice"}}, "the sport value 'twice' is unknown"),
        ({"type": "chatted"}, "the event 'chatted' is unknown"),
        ({"clock": {"millis": 500, "on_timeout": "bot", "delay": 1}}, "the field 'delay' is unknown"),
        ({"clock": {"millis": 500, "on_timeout": "skip"}}, "the value 'skip' is unknown"),
    ],
)
def test_a_newer_log_is_refused_by_name(change, cause):
    with pytest.raises(NewerFormat, match=cause):
        event_from_json({**SAMPLES["game_created"], **change})
