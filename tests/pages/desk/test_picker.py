"""Tapping in a hand, in a real browser against a real server."""

import re

import pytest
from playwright.sync_api import expect

from tests.pages.desk.director import (
    begin,
    choose,
    drop,
    name_players,
    prompts,
    reach,
    record,
    spills,
    tap,
    verdict,
)
from tests.pages.visitors import LAPTOP, NARROW, PHONE, SIDEWAYS, button, faults
from tests.replay.replayed import STOPPED

pytestmark = pytest.mark.slow

TYPING = re.compile(r'Line \d|"Left|"Dealer|--\w')
"""What a director who only tapped has no use for."""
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


def test_two_books_are_ruled_on_in_sixteen_taps_from_the_first_page(visit, server):
    page = visit(server.url, PHONE, has_touch=True)
    page.evaluate("window.taps = 0, addEventListener('pointerdown', () => taps++, true)")
    page.get_by_role("link", name="Settle a hand").first.click()
    button(page, "Just the two books").click()
    choose(page, "North", "4", "Uptown", "spades")
    page.wait_for_selector(".desk-leader")
    assert faults(page) == []
    button(page, "North").click()
    prompts(page, "The earlier book North's lead")
    tap(page, "AH 5S 2H 3H")
    prompts(page, "The later book Who led?")
    assert faults(page) == []
    button(page, "West").click()  # though East took the earlier book
    tap(page, "5H 6H KH 4H")
    prompts(page, "East reneged")
    assert page.evaluate("taps") == 16
    expect(page.locator(".findings li")).to_have_count(1)
    assert "3 of their books" in page.inner_text(".rulings")
    assert not TYPING.search(page.inner_text("main"))
    with page.expect_download() as download:
        button(page, "Save as a page").click()
    shown = download.value.path().read_text().partition("<body>")[2].partition("<script>")[0]
    assert "show only which came first" in shown and not re.search(r'line"?:? ?[1-9]', shown)

    button(page, "Change the cards").click()
    page.get_by_role("combobox", name="The later").select_option("Book 9")
    expect(button(page, "Add the other books")).to_be_disabled()
    page.get_by_role("combobox", name="The earlier").select_option("Book 2")
    button(page, "Add the other books").click()
    prompts(page, "Book 10 East's lead")
    assert {"2. N: AH 5S 2H 3H", "8. ? ? ? ?", "9. W: 5H 6H KH 4H"} < set(record(page))


def test_two_books_are_numbered_first_where_a_joker_is_led_as_a_last_resort(desk):
    page = desk()
    button(page, "Just the two books").click()
    page.get_by_text("Rules: standard").click()
    page.get_by_text("House rules", exact=True).click()
    page.get_by_label("May a joker be led").select_option("Only with nothing else left")
    choose(page, "North", "4", "Uptown", "No trump")
    button(page, "North").click()
    tap(page, "AH 5H 2H 3H")
    button(page, "West").click()
    tap(page, "BJ 6D KD 4D")
    prompts(page, "Both books are in")
    page.get_by_role("combobox", name="The earlier").select_option("Book 3")
    expect(button(page, "Get the ruling")).to_be_disabled()
    assert faults(page) == []
    for number, headline in ((12, "Nothing is proved either way"), (9, "A rule was broken")):
        page.get_by_role("combobox", name="The later").select_option(f"Book {number}")
        button(page, "Get the ruling").click()
        prompts(page, headline)
        button(page, "Change the cards").click()


def test_a_skipped_book_is_filled_cards_are_swapped_and_each_tap_is_undone(desk):
    page = desk()
    begin(page)
    page.get_by_text("Rules: standard").click()
    page.click("[value=classic]")
    expect(page.get_by_role("radio", name="2", exact=True)).to_be_disabled()
    page.click("[value=blind-kitty]")
    button(page, "Tap in the books").click()
    prompts(page, "Book 1 Who led?")
    button(page, "Skip this book").click()
    page.dispatch_event(".deck [data-card='AS']", "click")  # it waits for the answer
    page.get_by_role("group", name="Who led").get_by_text("East").click()
    tap(page, "AD 2D")

    page.locator(".book-list button").nth(2).click()
    prompts(page, "Book 1 Who led?")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    tap(page, "5H 6H KH 7H")
    prompts(page, "Book 2 West's card")
    button(page, "Book 1, 6 of hearts East").click()
    tap(page, "KH")
    assert record(page)[4:] == ["1. N: 5H KH 6H 7H", "2. E: AD 2D"]
    button(page, "Undo").click()
    assert record(page)[4:] == ["1. N: 5H 6H KH 7H", "2. E: AD 2D"]

    tap(page, "3D KS")
    page.get_by_label("Who claims the rest?").select_option("North")
    page.locator(".picker-holders button").first.click()
    page.click("dialog [data-card='BJ']")
    button(page, "Done").click()
    button(page, "Get the ruling").click()
    expect(button(page, "Enter North's cards")).to_be_visible()
    assert not TYPING.search(page.inner_text("main"))
    page.go_back()
    for _ in range(10):
        button(page, "Skip this book").click()
    prompts(page, "All 12 books are in")
    assert record(page)[-1] == "12. ? ? ? ?"
    button(page, "Undo").click()
    assert record(page)[-2:] == ["Left N: BJ", "Claim: N"]


def test_no_name_is_cut_short_and_nothing_spills_on_the_smallest_phone(desk):
    names = ("Mrs. Johnson", "Mrs. Jackson", "Ann (Sr) Lee", "Wolfeschlegelsteinhausenberger")
    shown = [name.replace("(Sr)", "Sr") for name in names]
    page = desk(NARROW)
    begin(page, "North", "4", "Downtown", "No trump")
    name_players(page, names)
    page.wait_for_selector(".presets", state="attached")
    page.eval_on_selector_all("details", "all => all.forEach(each => each.open = true)")
    assert page.locator(".ask-bidder label").all_inner_texts() == shown
    assert spills(page) == []
    button(page, "Tap in the books").click()
    tap(page, "AH 5S 2H 3H KH 4H 5H 6H")
    expect(page.locator(".picker-found")).to_have_text("Mrs. Jackson reneged")
    assert spills(page) == []
    button(page, "Someone else led").click()
    assert page.locator(".seat-buttons button").all_inner_texts() == shown
    assert spills(page) == []
    button(page, "Get the ruling").click()
    prompts(page, "Mrs. Jackson reneged")
    assert page.locator(".nameplate .name").all_inner_texts()[:2] == ["Johnson", "Jackson"]
    assert spills(page) == []


def test_nothing_lies_under_the_notch_of_a_phone_held_sideways(desk):
    notch = {"left": 47, "right": 47, "bottom": 21}
    page = desk(SIDEWAYS)
    page.context.new_cdp_session(page).send("Emulation.setSafeAreaInsetsOverride", {"insets": notch})

    def hidden(ready):
        page.wait_for_selector(ready)
        return page.eval_on_selector_all(
            ":is(a, button, input, select, textarea, h1, .card)",
            """all => all.filter(each => {
                const {left, right, width} = each.getBoundingClientRect();
                return width > 1 && (left < 47 || right > innerWidth - 47);
            }).map(each => each.outerHTML.slice(0, 80))""",
        )

    begin(page)
    assert hidden(".desk-bar") == []
    button(page, "Tap in the books").click()
    assert hidden(".deck") == []
    undo = button(page, "Undo").bounding_box()
    assert undo["y"] + undo["height"] <= SIDEWAYS["height"] - notch["bottom"]
    page.locator(".picker-holders button").first.click()
    assert hidden("dialog") == []
    button(page, "Done").click()
    button(page, "Get the ruling").click()
    assert hidden(".verdict") == []
    page.get_by_role("link", name="Bid Whist").click()
    assert hidden("text=Play against bots") == []
    button(page, "Play against bots").click()
    assert hidden(".place.bottom .card") == []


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

    def press(name, *keys):
        reach(page, name)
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
    name_players(page, names)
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
