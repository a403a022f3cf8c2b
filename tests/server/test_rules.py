"""`DescribeRules`, from which a form and a rule sheet are built."""

import pytest

from referee.engine.rules import OPTIONS, PRESETS, Rules, value_text
from referee.options.sheet import rule_sheet
from referee.v1 import referee_pb2 as pb
from referee.wire.values import from_wire
from tests.server.tables import refused


def describe(server, preset="", **options):
    return server.stub.DescribeRules(pb.DescribeRulesRequest(preset=preset, options=options))


def test_every_preset_option_and_value_has_words(server):
    described = describe(server)
    assert [preset.name for preset in described.presets] == list(PRESETS)
    assert sorted(question.option for question in described.questions) == sorted(OPTIONS)
    for question in described.questions:
        offered = [answer.value for answer in question.answers] or range(
            question.lowest, question.highest + 1
        )
        assert sorted(map(str, offered)) == sorted(map(value_text, OPTIONS[question.option]))


def test_the_sheet_and_the_answers_are_those_of_the_rules_asked_for(server):
    described, rules = describe(server, "every-trick", target="21"), Rules.preset("every-trick", target=21)
    assert (from_wire(Rules, described.rules), described.books) == (rules, 12)
    assert Rules().amended({question.option: question.value for question in described.questions}) == rules
    words = [word for section in described.sheet for word in f"{section.title} {section.text}".split()]
    assert words == rule_sheet(rules).partition("\n\n")[2].split()


@pytest.mark.parametrize("options", [{"kitty": "false"}, {"jokres": "1"}, {"preset": "../friday.toml"}])
def test_rules_that_make_no_game_are_refused(server, options):
    with refused("MALFORMED"):
        describe(server, **options)
