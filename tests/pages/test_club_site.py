"""The example site, with our table inside its page."""

import pytest

from tests.embedding.club import club_site, results
from tests.operations.probes import until
from tests.pages.visitors import PHONE, button, due, hand_of, play_until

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
        ada.get_by_role("link", name="Back to the club").click()
        ada.get_by_role("listitem").wait_for()
        assert ada.get_by_role("listitem").all_inner_texts() == [outcomes["Ada"]]
        assert sorted(outcomes.values()) == ["lost", "won"]
