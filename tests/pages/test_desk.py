"""The desk in a real browser, against a real server."""

import re

import pytest

from referee import Rules
from referee.audit import audit
from referee.engine.seats import SEATS
from referee.replay.html import render
from tests.audit.served import Server as Log
from tests.pages.visitors import CLUB, LAPTOP, PHONE, SIDEWAYS, button, faults
from tests.replay.replayed import CLAIMED, EVENING, RENEGE, STOPPED, TRICKSTER, TWO_QUESTIONS, results
from tests.servers import WEB, Server

pytestmark = pytest.mark.slow
expect = pytest.importorskip("playwright.sync_api").expect

SHEET = "Hand,Bidder,Bid,Books,NS,EW\r\n1,N,4,9,4,0\r\n"
LAYOUT = ["Rows: in order of play", "Named first: leader"]
_DROP = """files => {
    const dataTransfer = new DataTransfer();
    for (const [name, bytes] of files) dataTransfer.items.add(new File([Uint8Array.from(bytes)], name));
    document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
}"""


@pytest.fixture
def desk(visit, server):
    def open_desk(screen=PHONE, url=None, **options):
        page = visit(f"{url or server.url.replace('127.0.0.1', CLUB)}#desk", screen, instant=False, **options)
        page.wait_for_selector("textarea")
        return page

    return open_desk


def choose(page, *names):
    for name in names:
        page.get_by_role("radio", name=name, exact=True).check()


def begin(page, *contract):
    button(page, "Tap in a hand").click()
    choose(page, *contract or ("North", "4", "Uptown", "spades"))


def tap(page, cards):
    for card in cards.split():
        page.click(f".deck [data-card='{card}']")


def prompts(page, words):
    expect(page.locator("h1")).to_have_text(words)


def record(page):
    return page.inner_text("pre").splitlines()


def paste(page, text):
    page.fill("textarea", text)
    button(page, "Get the ruling").click()


def drop(page, **files):
    page.evaluate(_DROP, [[name, list(data)] for name, data in files.items()])


def verdict(page, word):
    expect(page.locator(".verdict-word")).to_have_text(word)


def test_a_renege_is_tapped_in_on_a_phone_and_ruled_on(desk):
    page, audits = desk(has_touch=True), []
    page.on("request", lambda request: "AuditFile" in request.url and audits.append(request))
    assert faults(page) == []
    begin(page, "North", "4", "Downtown", "spades")
    assert faults(page) == []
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
    assert len(audits) == 5  # the contract, each book, and the reload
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
    page.get_by_role("link", name="Change the contract").click()
    choose(page, "Downtown", "Low")
    button(page, "Tap in the books").click()
    prompts(page, "Book 3 East's lead")
    assert record(page)[1:] == [
        *LAYOUT,
        "Contract: N 4 downtown spades aces low",
        "1. N: 5H KH AH 7H",
        "2. N: AD 2D 3D 4D",
    ]
    assert faults(page) == []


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


def test_each_kind_of_file_is_pasted_or_dropped_as_it_was_saved(desk):
    log = Log(Rules(max_hands=1, target=0)).play().export()
    kinds = {"record": (RENEGE, "Irregular"), "sheet": (SHEET, "Irregular"), "export": (TRICKSTER, "Clean")}
    kinds["log"] = (log, "Clean")
    page = desk(LAPTOP)
    for text, word in kinds.values():
        paste(page, text)
        verdict(page, word)
        page.get_by_role("link", name="Another hand").click()

    encodings = ("utf-16", "utf-8-sig", "utf-16-le", "utf-8")
    files = {name: text.encode(how) for (name, (text, _)), how in zip(kinds.items(), encodings, strict=True)}
    drop(page, **files, picture=b"\x89PNG\r\n\x1a\n\0\0\0\r\xff")
    expect(page.locator(".report-files button")).to_have_text(
        ["record irregular", "sheet irregular", "picture unreadable", "export clean", "log clean"]
    )
    button(page, "sheet irregular").click()
    assert page.locator(".disputed").count() == 2
    with page.expect_download() as saving:
        button(page, "record irregular").click()
        button(page, "Save as a page").click()
    assert saving.value.suggested_filename == "record-ruling.html"
    assert saving.value.path().read_text("utf-8") == render([audit(RENEGE, name="record")])

    drop(page, log=log.encode())
    verdict(page, "Clean")
    for scope in (page, page.locator("dialog")):
        button(scope, "Check this server's seal").click()
    verdict(page, "Tampered")
    drop(page, log=log.encode())  # what was asked of the last file is forgotten
    verdict(page, "Clean")


def test_an_error_points_at_its_line_and_the_rules_can_be_changed(desk):
    page = desk()
    slip = RENEGE.replace("4. S: AS", "4. S: AZ").replace("\n", "\r\n")
    page.set_input_files(
        "[type=file]", {"name": "slip.txt", "mimeType": "text/plain", "buffer": slip.encode("utf-16")}
    )
    expect(page.locator("mark")).to_have_text("4. S: AZ 3D 3S 4S")
    assert faults(page) == []
    button(page, "Fix line 16").click()
    expect(page.get_by_role("alert")).to_contain_text("AZ")
    page.keyboard.type("4. S: AS 3D 3S 4S")  # over the line, which is selected
    assert page.input_value("textarea") == RENEGE
    button(page, "Get the ruling").click()
    prompts(page, "West reneged")
    button(page, "Other rules").click()
    page.click("dialog [value=standard]")
    button(page, "Judge again").click()
    expect(page.locator(".verdict-about")).to_contain_text("Rules: standard")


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
    assert r"<img src=x> \u001b[2J" in page.inner_text(".desk-answers")
    assert page.locator("img").count() == 0


def test_a_files_games_are_listed_with_the_worst_first(desk):
    page = desk()
    paste(page, EVENING)
    expect(page.locator(".report-files button")).to_have_text(
        ["Game 2 Sharks vs Jets irregular", "Game 1 Sharks vs Jets clean"]
    )
    prompts(page, "The score is wrong")
    page.locator(".report-files button").last.click()
    expect(page.locator(".verdict-outcome")).to_contain_text("Sharks win (time was called)")
    assert faults(page) == []
    drop(page, season=results(250).encode())
    expect(page.locator(".report-files")).to_contain_text("no room here for 50 more")


def test_a_closed_server_asks_for_its_key(desk, tmp_path):
    with Server(tmp_path, *WEB, "--closed") as closed:
        page = desk(url=closed.url)
        paste(page, RENEGE)
        page.get_by_label("Operator key").fill("guess")
        button(page, "Go on").click()
        expect(page.get_by_role("alert")).to_contain_text("not this server's operator key")
        page.get_by_label("Operator key").fill(closed.keys.operator_key)
        button(page, "Go on").click()
        prompts(page, "West reneged")
