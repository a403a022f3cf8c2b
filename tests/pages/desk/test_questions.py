"""What the desk asks after a ruling: a report's questions, and the cards that would settle it."""

import pytest
from playwright.sync_api import expect

from tests.pages.desk.director import begin, drop, paste, prompts, tap, verdict
from tests.pages.visitors import button, faults
from tests.replay.replayed import CLAIMED, RENEGE, STOPPED, TRICKSTER, TWO_QUESTIONS

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("tapped", [True, False])
def test_the_desk_asks_for_the_cards_that_would_settle_it(desk, tapped):
    page = desk()
    if tapped:
        begin(page)
        button(page, "Tap in the books").click()
        tap(page, "5H KH 6H 7H AD 2D 3D KS")
        button(page, "Get the ruling").click()
    else:
        paste(page, STOPPED)
    verdict(page, "Unproved")
    button(page, "Enter North's cards").click()
    assert page.locator(".deck [aria-disabled=true]").count() == 8
    tap(page, "BJ LJ AS QS JS TS 9S 8S AH " + ("4D" if tapped else "QH"))
    assert page.inner_text("dialog [role=status]") == "10 of 10 cards"
    assert faults(page) == []
    button(page, "Done").click()
    verdict(page, "Irregular" if tapped else "Clean")


def test_a_claim_is_judged_once_the_cards_are_given_and_then_solved(desk):
    page = desk()
    paste(page, CLAIMED.replace("Left N: KS 5S TD\n", "").replace("Left W: 8S 9S JD\n", ""))
    verdict(page, "Unproved")
    assert button(page, "Work out best play").count() == 0
    for name, cards in (("West", "8S 9S JD"), ("North", "KS 5S TD")):
        button(page, f"Enter {name}'s cards").click()
        tap(page, cards)
        button(page, "Done").click()
        expect(button(page, f"Enter {name}'s cards")).to_have_count(0)
    prompts(page, "East's claim fails")
    assert "best play" in page.inner_text(".rulings")
    button(page, "Work out best play").click()
    expect(page.locator(".best-play")).to_contain_text("all hands open")
    assert faults(page) == []


def test_a_files_cards_are_given_in_its_own_words_and_the_file_stays_one(desk):
    page = desk()
    named = "Contract: Eve 4 uptown spades\n   Eve  Will  Nat  Sam\n1.  5H  KH  6H  7H\n2.  KS  AD  2D  3D\n"
    drop(page, named=named.encode(), export=TRICKSTER.encode())
    button(page, "Enter Eve's cards").click()
    tap(page, "4D")
    button(page, "Done").click()
    prompts(page, "Eve reneged")
    assert '"Left Eve: 4D"' in page.inner_text(".desk-note")
    expect(page.locator(".report-files button")).to_have_text(["named irregular", "export clean"])


def test_a_tap_adds_each_answer_to_a_pasted_record(desk):
    page = desk()
    paste(page, TWO_QUESTIONS)
    expect(page.locator(".question")).to_have_count(2)
    assert faults(page) == []
    held = []
    page.route("**/AuditFile", lambda route: held.append(route), times=1)
    button(page, "Time was called, so the leader wins").click()
    while not held:
        expect(page.locator(".desk-waiting label")).to_be_visible()
    expect(button(page, "Take 2 from the score of Sharks")).to_be_disabled()
    held.pop().continue_()
    expect(page.locator(".question")).to_have_count(1)
    button(page, "Take 2 from the score of Sharks").click()
    expect(page.locator(".verdict-outcome")).to_contain_text("Sharks 3, Jets 4. Jets win")
    button(page, "Change the record").click()
    expect(page.locator("textarea")).to_have_value(
        f"{TWO_QUESTIONS}Ended: time\nPenalty: Sharks 2 (hand 2)\n"
    )


def test_a_dropped_files_answers_go_with_it_alone_and_can_be_taken_back(desk):
    page = desk()
    drop(page, renege=RENEGE.encode(), one=TWO_QUESTIONS.encode(), two=TWO_QUESTIONS.encode())
    button(page, "two unreadable").click()
    button(page, "Add 2 to the score of Sharks").click()
    button(page, "Answer again").click()
    button(page, "Take 2 from the score of Sharks").click()
    expect(page.locator(".question")).to_have_count(1)
    button(page, "It changes nothing more").click()
    expect(page.locator(".verdict-outcome")).to_have_text("The score is Sharks 3, Jets 4.")
    assert page.locator(".report-files button").all_text_contents() == [
        "renege irregular",
        "one unreadable",
        "two clean",
    ]
    button(page, "Change the record").click()
    expect(page.locator("textarea")).to_have_value(
        f"{TWO_QUESTIONS}Penalty: Sharks 2 (hand 2)\nIgnore: Time called\n"
    )


def test_an_answer_is_shown_spelt_out_and_sent_as_it_is(desk):
    page = desk()
    drop(page, sheet=TWO_QUESTIONS.replace("for talking", "<img src=x> \x1b[2J").encode())
    expect(page.locator(".question").first).to_contain_text("<img src=x>")
    button(page, "It changes nothing more").first.click()
    expect(page.locator(".question")).to_have_count(1)
    assert r"<img src=x> \u001b[2J" in page.inner_text(".desk-note")
    assert page.locator("img").count() == 0
