"""The score pad in a real browser, against a real server."""

import re

import pytest
from playwright.sync_api import expect

from referee.audit import audit
from referee.standings import Standings
from tests.pages.desk.director import choose, prompts, reach, spills, tap
from tests.pages.visitors import LAPTOP, NARROW, PHONE, button, confirm, faults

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


def settle(page, earlier, later):
    """From two books, which Di and then Bo led."""
    button(page, "Settle this hand").last.click()
    button(page, "Just the two books").click()
    choose(page, "spades")
    for leader, cards in (("Di", earlier), ("Bo", later)):
        page.get_by_role("group", name="Who led").get_by_text(leader).click()
        tap(page, cards)


def reneges(page):
    button(page, "Save the correction").click()
    return [line for line in saved(page)[1].splitlines() if line.startswith("Renege")]


def test_a_ruling_drops_no_earlier_renege_unless_the_table_says_so(pad):
    page = pad(NARROW)
    button(page, "Start the game").click()
    bid(page, "Di", 4, "Downtown")
    button(page, "Renege").click()
    pick(page, "Reneges by Bo & Di", 1)
    score(page, 13)
    totals(page, "0", "4")
    by_bo = ("AH 2H 5S 3H", "KH 4H 5H 6H")
    by_ann = ("AC 6S 2C 3C", "KC 4C 5C 6C")
    by_nobody = ("AD 2D 3D 4D", "KD 5D 6D 7D")
    for books, answer, lines, points in [
        (by_nobody, "Add this ruling", ["Renege: EW"], "4"),
        (by_bo, "Add this ruling", ["Renege: EW, 2 times"], "−4"),
        (by_bo, "Replace with this ruling", ["Renege: EW"], "4"),
        (by_ann, "Add this ruling", ["Renege: NS", "Renege: EW"], "0"),
    ]:
        button(page, "Correct hand 1").click()
        settle(page, *books)
        expect(page.locator(".question")).to_contain_text(re.compile(r"already has \d reneges? by Bo & Di"))
        expect(button(page, "Use this ruling")).to_have_count(0)
        if books is by_ann:
            assert faults(page) == spills(page) == []
        button(page, answer).click()
        assert reneges(page) == lines
        totals(page, "0", points)


def test_a_settled_hand_is_judged_by_the_pads_rules_and_names_no_winner_of_the_game(pad):
    page = pad()
    button(page, "Start the game").click()
    bid(page, "Ann", 4, "Uptown")
    score(page, 9)
    bid(page, "Ann", 4, "Uptown")
    button(page, "Settle this hand").click()
    button(page, "Tap in a hand").click()
    choose(page, "spades")
    expect(page.locator("summary")).to_have_count(0)
    button(page, "Tap in the books").click()
    tap(page, " ".join(rank + suit for rank in "AKQJT9876543" for suit in "SHDC"))
    button(page, "Get the ruling").click()
    expect(page.locator(".verdict-outcome")).to_contain_text("the hand scores Ann & Cy 7, Bo & Di 0.")
    assert "Ann & Cy win" not in page.text_content("main")
    button(page, "Use this ruling").click()
    button(page, "Score hand 2").click()
    totals(page, "3", "0")


def test_no_slip_wipes_a_hand_or_leaves_the_pad_stuck(pad):
    page = pad()
    button(page, "Start the game").click()
    bid(page, "Ann", 4, "Uptown")
    score(page, 10)
    totals(page, "4", "0")
    page.context.set_offline(True)
    button(page, "Settle this hand").click()
    prompts(page, "This page did not load")
    button(page, "Back to the game").click()
    page.context.set_offline(False)

    button(page, "Call time").click()
    button(page, "Correct hand 1").click()
    confirm(page, "Misdeal")
    expect(button(page, "Score hand 2")).to_be_visible()


def test_rules_that_change_in_a_game_leave_no_wrong_score_unexplained(pad):
    page = pad()
    button(page, "Start the game").click()
    bid(page, "Ann", 4, "Uptown")
    button(page, "Renege").click()
    pick(page, "Reneges by Ann & Cy", 1)
    score(page, 13)
    bid(page, "Bo", 4, "Uptown")
    score(page, 10)
    totals(page, "4", "4")

    button(page, "Players and rules").click()
    page.get_by_text("Rules: standard").click()
    page.get_by_text("House rules", exact=True).click()
    page.get_by_label("Points to win").fill("")
    expect(button(page, "Back to the game")).to_be_disabled()
    page.get_by_label("Points to win").fill("7")
    expect(button(page, "Back to the game")).to_be_enabled()
    page.get_by_label("Books for each renege").fill("99")
    expect(button(page, "Back to the game")).to_be_disabled()
    page.go_back()
    says(page, "Hand 2: not scored.")
    expect(page.get_by_role("alert")).to_contain_text("These rules do not go together")

    button(page, "Players and rules").click()
    page.get_by_text("Rules: standard").click()
    page.get_by_label("Books for each renege").fill("3")
    page.get_by_label("It is a book for").select_option(index=2)
    button(page, "Back to the game").click()
    expect(page.get_by_role("alert")).to_have_text("Hand 1 is not in the totals. Correct it below.")
