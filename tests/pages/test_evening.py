"""Four friends and one link: drops, returns, a rematch and the standings."""

import json

import pytest
from playwright.sync_api import expect

from tests.clients.programs import run
from tests.pages.visitors import (
    PHONE,
    button,
    confirm,
    due,
    faults,
    own_link,
    play_until,
    saved_log,
    sit_down,
    take_turn,
)

pytestmark = pytest.mark.slow


def concede_or_move(page):
    """So that a game is short, the bidder concedes at their first turn after a trick."""
    if not (kind := due(page)):
        return None
    if kind == "card" and page.locator(".last-book").count() and "You bid" in page.inner_text(".contract"):
        button(page, "Menu").click()
        confirm(page, "Concede the hand")
        expect(page.locator(".outcome")).to_be_visible()
        return "concede"
    return take_turn(page)


def finish(pages):
    """Returns how many games the first page's team won by it: one or none."""
    play_until(pages, lambda: all(due(page) == "over" for page in pages), concede_or_move)
    return int(pages[0].inner_text(".outcome h2").startswith("You and"))


def test_four_join_by_one_link_lose_two_finish_play_again_and_are_ranked_by_name(server, visit, tmp_path):
    ada = visit(f"{server.url}#new")
    ada.get_by_label("Your name").fill("Ada")
    ada.get_by_text("House rules").click()
    ada.get_by_label("Hands to play").fill("1")
    button(ada, "Open the table").click()
    link = ada.get_by_label("Link for the table").input_value()

    bo = visit(link, PHONE)
    expect(bo.get_by_role("heading", level=1)).to_have_text("Ada invites you to play")
    expect(bo.get_by_role("radio", name="South Ada (host)")).to_be_disabled()
    expect(bo.get_by_text("12 each and 6 to the kitty")).to_be_visible()
    assert faults(bo) == []
    sit_down(bo, "ada", "West")
    expect(bo.get_by_role("alert")).to_contain_text("already goes by that name")
    sit_down(bo, "Bo", "West")
    cy, di = visit(link, PHONE), visit(link, PHONE)
    expect(cy.get_by_role("radio", name="West Bo")).to_be_disabled()
    sit_down(cy, "Cy", "North")
    expect(di.get_by_text("The East seat is kept for you")).to_be_visible()
    sit_down(di, "Di")
    for page in (ada, bo, cy, di):
        expect(page.locator(".place.bottom .card")).to_have_count(12)

    # A guest and the host close their tabs. Each has a bid to make, so the table comes to wait for each.
    adas_link, bos_browser = own_link(ada), bo.context
    ada.close()
    bo.close()
    expect(cy.locator(".tags", has_text="offline")).to_have_count(2)

    def cover_or_move(page):
        away = page.locator(".tags", has_text="away")
        if page is cy and button(page, "Let a bot cover").count():
            covered = away.count()
            expect(page.locator(".status > p")).to_contain_text("is offline")
            button(page, "Let a bot cover").click()
            expect(away).to_have_count(covered + 1)
            return "cover"
        return take_turn(page)

    play_until([cy, di], lambda: cy.locator(".tags", has_text="away").count() == 2, cover_or_move)

    bo = bos_browser.new_page()
    bo.goto(server.url)
    bo.get_by_role("link", name="West, with").click()
    ada = visit(adas_link, PHONE)
    pages = [ada, bo, cy, di]
    for page in pages:
        expect(page.locator(".place.bottom .card").first).to_be_visible()
        expect(page.locator(".tags", has_text="away")).to_have_count(0)
    expect(cy.locator(".tags", has_text="offline")).to_have_count(0)
    wins = finish(pages)
    saved_log(bo).rename(tmp_path / "first.jsonl")

    button(bo, "Rematch").click()
    expect(ada.get_by_text("Bo wants a rematch.")).to_be_visible()
    assert faults(ada) == []
    expect(bo.get_by_role("region", name="South")).to_contain_text("Has not accepted yet")
    button(ada, "Rematch").click()
    expect(bo.get_by_role("region", name="South")).to_contain_text("Ada, the host, has accepted")
    expect(ada.locator(".page .games-won")).to_have_text(f"Games won: Us {wins}, Them {1 - wins}")
    for page in (cy, di):
        button(page, "Rematch").click()
    button(ada, "Menu").click()
    confirm(ada, "Call the last hand")
    for page in pages:
        expect(page.locator(".contract")).to_contain_text("Last hand")
    wins += finish(pages)
    for page in pages:
        expect(page.locator(".outcome")).to_contain_text("Shuffle checked: nobody chose the cards")
    expect(ada.locator(".outcome")).to_contain_text(f"Games won: Us {wins}, Them {2 - wins}")
    saved_log(di).rename(tmp_path / "second.jsonl")

    standings = json.loads(run("referee", "tally", "--json", *tmp_path.glob("*.jsonl")))
    assert {(*sorted(team["players"]), team["games"], team["wins"]) for team in standings["teams"]} == {
        ("Ada", "Cy", 2, wins),
        ("Bo", "Di", 2, 2 - wins),
    }
    cy.get_by_role("link", name="New game").click()
    finished = cy.get_by_role("region", name="Finished games").get_by_role("link")
    expect(finished).to_have_count(2)
    expect(finished.filter(has_text="Won, ")).to_have_count(wins)
    assert faults(cy) == []

    ada.goto(link)
    expect(ada.get_by_role("heading", level=1)).to_have_text("This game is over")
