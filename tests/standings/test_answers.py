import attrs

from referee.audit import audit
from referee.records.record import Answer, Question
from referee.standings import Answers
from tests.audit.served import Server
from tests.standings.evenings import sheet


def given(answers, *questions, accepts=()):
    """The lines that a sheet is judged by, or None if a question stays open.

    It asks its questions in turn, each a list of the lines that it offers. A forfeit that it neither offers
    nor accepts makes it unreadable.
    """

    def judge(lines):
        known = [*accepts, *(line for offered in questions for line in offered)]
        if any(line.startswith("Forfeit") and line not in known for line in lines):
            return audit("?")
        for offered in questions:
            if not {*offered, *accepts} & set(lines):
                question = Question(1, "Which?", tuple(Answer(line, line) for line in offered))
                return attrs.evolve(audit("?"), questions=(question,))
        return attrs.evolve(audit(sheet("A, B, C, D", "N, 4, 13")), notes=tuple(lines))

    report = answers.audit(judge)
    return None if report.questions else list(report.notes)


def test_a_file_that_asks_nothing_gets_only_the_lines_for_every_record():
    answers = Answers(["ended : time", "Count: over six", "Rules: target=21", "Forfeit: Owls", "Ignore: Hi"])
    assert given(answers) == ["ended : time", "Rules: target=21", "Ignore: Hi"]
    assert answers.unused == ["Count: over six", "Forfeit: Owls"]


def test_questions_are_answered_in_turn():
    answers = Answers(["Forfeit: Owls", "Forfeit: Bees", "Count: over six"])
    assert given(answers, ["Count: over six"], ["Forfeit: Bees"]) == ["Count: over six", "Forfeit: Bees"]
    assert answers.unused == ["Forfeit: Owls"]


def test_a_line_that_was_not_offered_counts_only_if_it_settles_the_question():
    assert given(Answers(["Forfeit: Bo"]), ["Forfeit: Bo & Di"], accepts=["Forfeit: Bo"]) == ["Forfeit: Bo"]
    assert given(Answers(["Forfeit: Owls"]), ["Forfeit: Bo & Di"]) is None
    other_hand = Answers(["Renege: Ada (hand 1)"])
    assert given(other_hand, ["Renege: Ada (hand 3)"]) is None and other_hand.unused


def test_two_lines_that_both_fit_settle_nothing():
    lines = ["Forfeit: Owls", "Forfeit: Bees"]
    assert given(Answers(lines), lines) is None


def test_a_log_uses_no_answer():
    answers = Answers(["Ended: time"])
    answers.audit(lambda lines: audit(Server().play().export(), answers=lines))
    assert answers.unused == ["Ended: time"]
