from hypothesis import example, given

from referee import Rules
from referee.v1 import game_pb2
from referee.wire.values import from_wire, to_wire
from tests.strategies import rule_sets


@given(rule_sets)
@example(Rules(jokers=0, kitty=False, kitty_book="nobody", min_bid=7, min_no_trump_bid=7))
@example(Rules(target=0, max_hands=4))
def test_rules_read_back_also_where_one_option_needs_another(rules):
    assert from_wire(Rules, game_pb2.Rules(**to_wire(rules))) == rules


def test_what_only_a_later_release_can_read_stays_at_its_default():
    options = {"passing": "left", "jokers": "4", "max_hands": "9000", "target": "0", "min_bid": "3"}
    assert from_wire(Rules, game_pb2.Rules(options=options)) == Rules(min_bid=3)
