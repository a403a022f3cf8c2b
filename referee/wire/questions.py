"""Rules in plain words, as `DescribeRules` sends them."""

from referee.engine.rules import OPTIONS, Rules, value_text
from referee.options.presets import PRESET_WORDS
from referee.options.sheet import rule_sections
from referee.options.wording import QUESTIONS, OptionQuestion
from referee.v1 import referee_pb2 as pb
from referee.wire.values import to_wire


def description_to_wire(rules: Rules) -> pb.DescribeRulesResponse:
    return pb.DescribeRulesResponse(
        rules=to_wire(rules),
        books=rules.books_in_hand,
        sheet=[pb.RuleSection(title=title, text=text) for title, text in rule_sections(rules).items()],
        presets=[
            pb.PresetWords(name=name, title=title, text=text) for name, (title, text) in PRESET_WORDS.items()
        ],
        questions=[_question(rules, option, question) for option, question in QUESTIONS.items()],
    )


def _question(rules: Rules, option: str, question: OptionQuestion) -> pb.OptionQuestion:
    message = pb.OptionQuestion(
        option=option,
        topic=question.topic,
        text=question.text,
        value=value_text(getattr(rules, option)),
        answers=[
            pb.OptionAnswer(value=value_text(value), text=text) for value, text in question.answers.items()
        ],
    )
    if isinstance(allowed := OPTIONS[option], range):
        message.lowest, message.highest = allowed[0], allowed[-1]
    return message
