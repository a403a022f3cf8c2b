"""The score pad in a real browser, against a real server."""

import re

import pytest
from playwright.sync_api import expect

from referee.audit import audit
from referee.standings import Standings
from tests.pages.desk.director import choose, prompts, reach, spills, tap
from tests.pages.visitors import LAPTOP, NARROW, PHONE, button, faults

pytestmark = pytest.mark.slow

NAMES = {"North": "Ann", "East": "Bo", "South": "Cy", "West": "Di"}
_SHARING = """navigator.canShare = () => true;
navigator.share = async ({files: [file]}) => { window.shared = [file.name, await file.text()] }"""


@pytest.fixture
def pad(visit, server):
    def open_pad(screen=PHONE, names=NAMES):
        page = visit(f"{server.url}#pad", screen, instant=False)
        for seat, name in names.items():
            page.get_by_label(seat, exact=True).fill(name)
        return page

    return open_pad


def pick(page, group, name):
    page.get_by_role("group", name=group).last.get_by_role("radio", name=str(name), exact=True).check()


def bid(page, bidder, level, kind):
    pick(page, "Who won the bid?", bidder)
    pick(page, "How many?", level)
    pick(page, "Which kind?", kind)


def score(page, books):
    pick(page, "Books", books)
    page.get_by_role("button", name="Score hand").click()


def totals(page, *points):
    expect(page.locator(".pad-totals dd")).to_have_text(list(points))


def says(page, words):
    expect(page.locator(".pad-news")).to_contain_text(words)


def saved(page):
    with page.expect_download() as download:
        button(page, "Save the sheet").click()
    return download.value.suggested_filename, download.value.path().read_text()


def test_a_whole_game_is_kept_with_a_renege_settled_on_the_way(pad):
    page = pad()
    assert faults(page) == []
    button(page, "Start the game").click()
    bid(page, "Ann", 4, "Uptown")
    score(page, 11)
    says(page, "Hand 1: Ann & Cy made their bid: 11 books − 6 = 5 points.")
    button(page, "Misdeal").click()
    bid(page, "Bo", 3, "No trump")
    score(page, 8)
    totals(page, "5", "−3")

    button(page, "Correct hand 1").click()
    pick(page, "Books", 9)
    assert faults(page) == []
    button(page, "Save the correction").click()
    totals(page, "−4", "−3")

    bid(page, "Di", 4, "Downtown")
    button(page, "Settle this hand").click()
    button(page, "Just the two books").click()
    choose(page, "spades")
    page.get_by_role("group", name="Who led").get_by_text("Di").click()
    tap(page, "AH 2H 5S 3H")
    page.reload()
    page.get_by_role("group", name="Who led").get_by_text("Bo").click()
    tap(page, "KH 4H 5H 6H")
    prompts(page, "Bo reneged")
    button(page, "Use this ruling").click()
    expect(page.locator(".pad-ruling")).to_contain_text("Bo reneged")
    assert faults(page) == []
    score(page, 11)
    says(
        page, "Hand 4: 1 renege by Bo & Di, who give 3 books to Ann & Cy. Bo & Di were set, with 8 of the 10"
    )
    says(page, "Ann & Cy win.A team loses at −7, and Bo & Di have −7.")
    totals(page, "−4", "−7")
    expect(button(page, "Misdeal")).to_have_count(0)
    assert faults(page) == []

    name, text = saved(page)
    assert re.fullmatch(r"\d{4}-\d\d-\d\d, Ann-Cy v Bo-Di\.txt", name)
    report = audit(text, name=name)
    assert (report.verdict, report.unread) == ("clean", ())
    teams = Standings([report]).to_json()["teams"]
    assert [(it["name"], it["wins"], it["points"]) for it in teams] == [
        ("Ann & Cy", 1, -4),
        ("Bo & Di", 0, -7),
    ]


def test_rows_wait_for_the_network_and_outlive_a_reload(pad):
    page = pad(names={})
    button(page, "Start the game").click()
    bid(page, "North", 4, "Uptown")
    score(page, 10)
    totals(page, "4", "0")
    page.context.set_offline(True)
    for bidder in ("South", "East"):
        bid(page, bidder, 4, "Uptown")
        score(page, 10)
    bid(page, "West", 5, "Downtown")
    says(page, "Waiting for the referee")
    totals(page, "4", "0")
    expect(page.get_by_text("Not scored yet.")).to_have_count(2)
    page.context.set_offline(False)
    says(page, "The game is to 7 points, and NS have 8.")
    expect(page.locator(".pad-hands li").last).to_contain_text("The game was already over")

    page.reload()
    button(page, "Correct hand 2").click()
    button(page, "Remove").click()
    button(page, "Remove").last.click()
    totals(page, "4", "4")
    expect(page.get_by_role("radio", name="West")).to_be_checked()


def test_a_timed_game_is_kept_by_keyboard_and_shared(pad):
    names = {"North": "Mrs. Johnson", "East": "Mrs. Jackson", "South": "W", "West": "=Rules: [x], 7"}
    page = pad(LAPTOP, names)
    page.evaluate(f"() => {{{_SHARING}}}")

    def press(name, *keys):
        reach(page, name)
        for key in keys:
            page.keyboard.press(key)

    press("Rules: standard", "Enter")
    press("Standard", *["ArrowDown"] * 3)
    press("For a tournament", "Enter")
    press("Round", "2")
    press("Play until", "Space")
    press("Start the game", "Enter")
    expect(page.get_by_role("group", name="How many?").get_by_role("radio", name="2")).to_be_disabled()
    press("Mrs. Johnson", "ArrowRight")
    press("3", "ArrowRight")
    press("Uptown", "ArrowLeft")
    press("0", "ArrowLeft")
    press("Renege", "Enter")
    press("None", "ArrowRight", "ArrowRight")
    page.set_viewport_size(NARROW)
    assert faults(page) == spills(page) == []
    press("Score hand 1", "Enter")
    says(page, "2 reneges by Mrs. Johnson & Player W")
    totals(page, "0", "14")
    press("Call time", "Enter")
    says(page, "(time was called)")
    press("Share the sheet", "Enter")
    name, text = page.wait_for_function("() => window.shared").json_value()
    report = audit(text, name=name)
    assert (report.verdict, report.round, report.winner, report.ending) == ("clean", "2", "EW", "time")

    press("New game", "Enter")
    press("New game", "Enter")
    expect(page.get_by_label("Round")).to_have_value("3")
    expect(page.get_by_label("North", exact=True)).to_have_value("Mrs. Johnson")


def test_names_like_the_sheets_words_are_scored_and_time_drops_no_hand_unsaid(pad):
    page = pad(names={"North": "Kay West", "East": "Hand", "South": "Books", "West": "Di (Sr) Lee"})
    button(page, "Start the game").click()
    bid(page, "Di Sr Lee", 4, "Uptown")
    score(page, 10)
    totals(page, "0", "4")
    assert audit(saved(page)[1]).verdict == "clean"
    bid(page, "Kay West", 5, "Uptown")
    button(page, "Call time").click()
    expect(page.get_by_role("dialog")).to_contain_text("Hand 2 has not been scored")
