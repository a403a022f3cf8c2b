"""Tapping in a hand, in a real browser against a real server."""

import re

import pytest
from playwright.sync_api import expect

from referee.engine.seats import SEATS
from tests.pages.desk.director import begin, choose, drop, prompts, record, tap, verdict
from tests.pages.visitors import LAPTOP, PHONE, SIDEWAYS, button, faults
from tests.replay.replayed import STOPPED

pytestmark = pytest.mark.slow

LAYOUT = ["Rows: in order of play", "Named first: leader"]


def test_a_renege_is_tapped_in_on_a_phone_and_ruled_on(desk):
    page, audits = desk(has_touch=True), []
    page.on("request", lambda request: "AuditFile" in request.url and audits.append(request))
    assert faults(page) == []
    begin(page, "North", "4", "Downtown", "spades")
    assert faults(page) == []
    page.wait_for_selector(".ask-aces")
    assert page.eval_on_selector_all(
        ".ask-aces label", "all => all.every(it => it.scrollWidth <= it.clientWidth)"
    )
    choose(page, "Uptown")
    button(page, "Tap in the books").click()
    prompts(page, "Book 1 North's lead")
    bar = page.locator(".desk-bar").bounding_box()
    keys = page.eval_on_selector_all(
        ".deck-key", "all => all.map(key => key.getBoundingClientRect().toJSON())"
    )
    assert len(keys) == 55
    assert all(key["top"] > 0 and key["bottom"] <= bar["y"] and key["width"] > 44 for key in keys)

    tap(page, "5H")
    prompts(page, "Book 1 East's card")
    page.dispatch_event(".deck [data-card='5H']", "click")  # it is used
    tap(page, "KH 6H 7H")
    prompts(page, "Book 2 East's lead")
    tap(page, "AD 2D 9D")
    button(page, "Undo").click()
    page.reload()
    prompts(page, "Book 2 West's card")
    tap(page, "3D KS 4D KD 5D 6D")  # with no wait for who took book 2
    expect(page.locator(".picker-found")).to_have_text("North reneged")
    prompts(page, "Book 4 East's lead")
    assert record(page) == ["Rules: standard", *LAYOUT, *STOPPED.splitlines(), "3. N: 4D KD 5D 6D"]
    assert len(audits) == 5  # the rules, each book, and the reload
    assert faults(page) == []

    button(page, "Get the ruling").click()
    prompts(page, "North reneged")
    ruling = page.locator(".rulings")
    assert "3" in ruling.inner_text()
    assert sum(ruling.bounding_box()[side] for side in ("y", "height")) < PHONE["height"]
    assert faults(page) == []
    page.go_back()
    prompts(page, "Book 4 East's lead")


def test_a_changed_card_or_contract_moves_the_lead_and_accuses_nobody(desk):
    page = desk(SIDEWAYS)
    begin(page)
    button(page, "Tap in the books").click()
    tap(page, "5H KH 6H 7H AD 2D 3D 4D")
    prompts(page, "Book 3 East's lead")
    button(page, "Book 1, 6 of hearts South").click()
    tap(page, "AH")
    prompts(page, "Book 3 South's lead")
    page.get_by_role("button", name="Change the contract").click()
    choose(page, "Downtown", "Low")
    button(page, "Tap in the books").click()
    prompts(page, "Book 3 East's lead")
    assert record(page) == [
        "Rules: standard, downtown_ace=low",
        *LAYOUT,
        "Contract: N 4 downtown spades",
        "1. N: 5H KH AH 7H",
        "2. N: AD 2D 3D 4D",
    ]
    assert faults(page) == []
    button(page, "Get the ruling").click()
    verdict(page, "Clean")


def test_two_books_settle_it_where_the_others_are_skipped(desk):
    page = desk()
    begin(page)
    button(page, "Tap in the books").click()
    for book in (1, 2):
        button(page, "Skip this book").click()
        prompts(page, f"Book {book + 1} Who led?")
    page.get_by_role("group", name="Who led").get_by_text("North").click()
    tap(page, "AH 5S 2H 3H KH 4H 5H 6H")
    button(page, "Get the ruling").click()
    prompts(page, "East reneged")


def test_a_hand_is_settled_by_keyboard_alone(desk):
    page = desk(LAPTOP)

    def reach(name):
        for _ in range(80):
            page.keyboard.press("Tab")
            if re.match(
                name,
                page.evaluate(
                    "(it => it.ariaLabel ?? (it.labels?.[0] ?? it).textContent)(document.activeElement)"
                ),
            ):
                return
        raise AssertionError(f"Tab does not reach {name}")

    def press(name, *keys):
        reach(name)
        for key in keys or ["Enter"]:
            page.keyboard.press(key)

    press("Tap in a hand")
    prompts(page, "The contract")
    for name, keys in (
        ("North", ["Space"]),
        ("1", ["ArrowRight"] * 3),
        ("Uptown", ["Space"]),
        ("spades", ["Space"]),
    ):
        press(name, *keys)
    press("Tap in the books")
    prompts(page, "Book 1 North's lead")
    right, down = ["ArrowRight", "Enter"], ["ArrowDown", "Enter"]
    press("ace of spades", "Enter", *down, *right, *right, "ArrowUp", "Enter", *right, *right, *right)
    prompts(page, "Book 3 North's lead")
    assert record(page)[4:] == ["1. N: AS AH KH QH", "2. N: QS JS TS 9S"]
    press("Get the ruling")
    prompts(page, "East, South and West reneged")
    page.keyboard.press("End")
    expect(page.locator(".said")).to_have_text("North wins trick 2.")


@pytest.mark.parametrize(
    "names",
    [("Sam", "Will", "Nat", "Eve"), ("N Smith", "W Brown", "S Lee", "E Jones"), ("", "Al & Bo", "", "")],
)
def test_a_name_keeps_the_seat_that_it_was_typed_at(desk, names):
    page = desk()
    begin(page)
    page.get_by_text("Players' names").click()
    for seat, name in zip(SEATS, names, strict=True):
        page.get_by_role("textbox", name=seat.word).fill(name)
    button(page, "Tap in the books").click()
    tap(page, "AH 5S 2H 3H KH 4H 5H 6H")
    expect(page.locator(".picker-found")).to_have_text(f"{names[1]} reneged")


def test_names_stay_text(desk):
    hostile = "<img src=x>&amp"
    page = desk()
    begin(page)
    page.get_by_text("Players' names").click()
    page.get_by_role("textbox", name="North").fill("Ray, Jr")
    page.get_by_role("textbox", name="East").fill("Dee")
    button(page, "Tap in the books").click()
    prompts(page, "Book 1 Ray Jr's lead")
    tap(page, "AH 5S 2H 3H KH 4H 5H 6H")
    button(page, "Get the ruling").click()
    prompts(page, "Dee reneged")
    drop(page, **{hostile + "\u202e": f"{hostile}\n1. {hostile}".encode()})
    expect(page.locator(".verdict-about")).to_have_text(hostile + r"\u202e")
    assert page.locator("img").count() == 0
