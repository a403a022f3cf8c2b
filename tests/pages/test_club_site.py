"""The example site, with our table inside its page."""

import re

import pytest
from playwright.sync_api import expect

from tests.embedding.club import club_site, results
from tests.operations.probes import until
from tests.pages.visitors import PHONE, button, due, hand_of, play_until
from tests.web_channel import fetch

pytestmark = pytest.mark.slow


class Framed:
    """The table's frame as a page. It starts at the page's corner, so the mouse's places are the same."""

    def __init__(self, page):
        self.mouse, self._frame = page.mouse, page.wait_for_selector("iframe").content_frame()
        self._frame.wait_for_selector(".bottom .card")

    def __getattr__(self, name):
        return getattr(self._frame, name)


def test_two_members_play_through_a_dropped_phone_and_a_restart_and_the_result_is_kept_once(visit, tmp_path):
    def signed_in(name, **how):
        page = visit(url, **how)
        page.get_by_label("Name").fill(name)
        page.get_by_label("Password").fill("secret")
        button(page, "Sign in or join").click()
        page.get_by_role("heading", name=f"Welcome, {name}").wait_for()
        return page

    def open_table():
        ben.goto(url)
        ben.get_by_role("link", name="Ada").click()
        return Framed(ben)

    with club_site(tmp_path) as (url, _):
        ben, ada = signed_in("<b>Ben", screen=PHONE), signed_in("Ada")
        ada.get_by_label("On your left").select_option(label="<b>Ben")
        ada.get_by_label("Most hands").fill("1")
        button(ada, "Deal").click()
        hers, his = Framed(ada), open_table()
        assert not set(hand_of(hers)) & set(hand_of(his))
        play_until([hers, his], lambda: 0 < len(hand_of(hers)) <= 10)
        ben.goto(url)

    # The grace is short only while Ben is gone. Else a slow moment would let a bot take a turn from under a click.
    with club_site(tmp_path, url, grace=4) as (_, process):
        ada.reload()
        hers = Framed(ada)
        play_until([hers], lambda: 0 < len(hand_of(hers)) <= 7)
        his = open_table()
        process.terminate()
        process.wait(60)

    with club_site(tmp_path, url):
        play_until([hers, his], lambda: due(his) == "card")
        play_until([hers, his], lambda: due(hers) == due(his) == "over")
        until(lambda: len(results(tmp_path)) == 2)
        outcomes = dict(results(tmp_path))
        expect(ada).to_have_title("Game over · The club")
        button(hers, "Leave the table").click()
        ada.get_by_role("table").wait_for()
        date, opponents, score, outcome = ada.get_by_role("cell").all_inner_texts()
        assert (opponents, outcome) == ("a bot and <b>Ben", outcomes["Ada"])
        ours, theirs = map(int, score.split(" to "))
        assert re.search(r"\d{4}", date) and (ours > theirs) == (outcome == "won")
        assert sorted(outcomes.values()) == ["lost", "won"]


def test_the_next_member_on_a_shared_browser_finds_no_way_to_the_last_ones_hand(visit, tmp_path):
    def sign_in(name):
        page.get_by_label("Name").fill(name)
        page.get_by_label("Password").fill("secret")
        button(page, "Sign in or join").click()
        page.get_by_role("heading", name=f"Welcome, {name}").wait_for()

    with club_site(tmp_path) as (url, _):
        page = visit(url)
        sign_in("Ada")
        button(page, "Deal").click()
        hand, table = hand_of(Framed(page)), page.url
        page.get_by_role("link", name="Back to the club").click()
        page.go_back()
        assert hand_of(Framed(page)) == hand
        page.get_by_role("link", name="Back to the club").click()
        [cookie] = page.context.cookies()
        button(page, "Sign out").click()
        sign_in("Eve")
        assert fetch(url, cookie=f"session={cookie['value']}").headers["location"] == "/sign-in"
        assert "seat_" not in page.evaluate("JSON.stringify([localStorage, sessionStorage])")
        while page.url != table:
            page.go_back()
        frame = page.frame_locator("iframe")
        frame.locator(".game").wait_for()
        assert page.frames[1].url.endswith("/spectator")
