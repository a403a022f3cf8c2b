from referee.audit import audit
from referee.standings import Answers
from tests.audit.served import Server
from tests.standings.evenings import sheet

PLAYERS = "Ada, Bo, Cy, Di"
FORFEITED = sheet(PLAYERS, "Ada, 4, 10") + "Bo forfeited\n"


def judged(answers, text):
    return answers.audit(lambda lines: audit(text, answers=lines))


def test_a_file_that_asks_nothing_gets_only_the_lines_for_every_record():
    answers = Answers(["ended : time", "Count: over six", "Rules: target=21", "Forfeit: Ada", "Ignore: Hi"])
    report = judged(answers, sheet(PLAYERS, "Ada, 4, 13"))
    assert (report.score, report.winner, report.ending) == ({"NS": 7, "EW": 0}, "NS", "time")
    assert answers.unused == ["Count: over six", "Forfeit: Ada"]


def test_questions_are_answered_in_turn():
    answers = Answers(["Forfeit: Owls", "Forfeit: Ada & Cy", "Count: over six"])
    report = judged(answers, sheet(PLAYERS, "Ada, 4, 5") + "Ada forfeited\n")
    assert (report.score, report.winner, report.ending) == ({"NS": 5, "EW": 0}, "EW", "forfeit")
    assert answers.unused == ["Forfeit: Owls"]


def test_a_line_that_was_not_offered_counts_only_if_it_settles_the_question():
    assert judged(Answers(["Forfeit: Bo"]), FORFEITED).winner == "NS"
    strangers = Answers(["Forfeit: Owls"])
    assert judged(strangers, FORFEITED).questions and strangers.unused


def test_an_answer_about_another_hand_settles_nothing():
    text = f"Players: {PLAYERS}\nHand,Bidder,Bid,Books,Notes\n1,Ada,4,10,\n2,Bo,3,9,Ada reneged\n"
    other_hand = Answers(["Renege: Ada (hand 1)"])
    assert judged(other_hand, text).questions and other_hand.unused
    assert judged(Answers(["Renege: Ada (hand 2)"]), text).score == {"NS": 4, "EW": 6}


def test_two_lines_that_both_fit_settle_nothing():
    answers = Answers(["Forfeit: Ada & Cy", "Forfeit: Bo & Di"])
    assert judged(answers, FORFEITED).questions and len(answers.unused) == 2


def test_a_log_uses_no_answer():
    answers = Answers(["Ended: time"])
    judged(answers, Server().play().export())
    assert answers.unused == ["Ended: time"]
