"""A hand set beside best play."""

import re

import pytest

from referee.audit import audit
from tests.audit.written import RENEGE, STOPPED, WHOLE, result
from tests.needs import ROOT


@pytest.mark.parametrize("kitty_book", ["bidder", "nobody", "first-trick"])
def test_each_card_leads_from_best_play_to_the_books_as_played(kitty_book):
    (hand,) = audit(RENEGE, options={"kitty_book": kitty_book}, solve=True).hands
    best, team = hand.best_play, hand.bid.team
    assert [each.card for each in best.choices] == re.findall(r"\b\w[SHDCJ]\b", RENEGE)
    assert [each.before for each in best.choices[5:]] == [each.after for each in best.choices[4:-1]]
    assert (best.choices[0].before, best.choices[-1].after) == (best.books, (hand.books[team],) * 2)
    swings = sum(each.cost * (-1 if each.seat.team is team else 1) for each in best.choices[4:])
    assert best.choices[4].before.least + swings == hand.books[team]
    assert [(each.trick, each.seat) for each in best.reneges] == [(6, "N")]
    assert all(each.legal[each.better] == each.before for each in best.mistakes if each.trick > 1)


def test_a_renege_is_set_beside_following_and_its_penalty_stays():
    report = audit(RENEGE, solve=True)
    assert result(RENEGE, solve=True) == result(RENEGE)
    assert "Trick 6: North reneged with the KS. After the 4D, best play gives NS" in report.text()
    assert "which no player has" in report.notes[-1]
    assert report.to_json()["hands"][0]["best_play"]["reneges"][0]["better"] == "4D"


def test_only_hands_whose_cards_are_known_are_solved():
    report = audit(STOPPED, solve=True)
    assert (report.hands[0].best_play, "not all the cards are known" in report.unchecked[-1]) == (None, True)
    stopped = WHOLE.partition("\n7. ")[0]
    assert len(audit(stopped, solve=True).hands[0].best_play.choices) == 24
    assert audit(WHOLE).hands[0].best_play is None


def test_a_budget_bounds_a_whole_log_and_progress_is_told():
    told = []
    log = (ROOT / "tests/promises/v1/standard.jsonl").read_bytes()
    report = audit(log, solve=True, budget=500, progress=lambda *done: told.append(done))
    assert [hand.best_play is not None for hand in report.hands[:2]] == [True, False]
    assert "limit was reached" in report.unchecked[-1]
    assert told[-1] == (49, 49 * len(report.hands))
