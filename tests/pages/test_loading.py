"""What the pages load, and from where they work."""

import functools
import http.server
import re
import threading

import pytest
from playwright.sync_api import Error, expect

from referee.protocol import Setup
from tests.pages.visitors import PHONE, button, faults, sit_down
from tests.servers import WEB, Server

pytestmark = pytest.mark.slow

A_HAND_BY_FETCH = """async base => {
    const call = async (rpc, token, request) => {
        const headers = {"content-type": "application/json", ...(token && {authorization: `Bearer ${token}`})};
        const sent = {method: "POST", headers, body: JSON.stringify(request)};
        return (await fetch(`${base}referee.v1.RefereeService/${rpc}`, sent)).json();
    };
    const terms = {options: {max_hands: "1"}, bots: ["SEAT_NORTH", "SEAT_EAST", "SEAT_WEST"]};
    const {invites} = await call("CreateGame", "", terms);
    const {token} = await call("JoinGame", invites[0].code, {});
    for (;;) {
        const {end, prompt: {legalMoves, discard}} = (await call("GetGame", token, {})).view;
        if (end) return end.winner;
        const move = discard ? {discard: {cards: discard.cards.slice(0, discard.count)}} : legalMoves?.[0];
        if (move) await call("MakeMove", token, {move});
    }
}"""


@pytest.fixture
def elsewhere(tmp_path):
    """The origin of another site, which has one empty page."""
    (tmp_path / "site").mkdir()
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path / "site")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as site:
        threading.Thread(target=site.serve_forever).start()
        yield f"http://127.0.0.1:{site.server_port}"
        site.shutdown()


def test_another_origin_plays_only_if_it_is_allowed(server, visit, elsewhere, tmp_path):
    page = visit(elsewhere)
    with pytest.raises(Error, match="Failed to fetch"):
        page.evaluate(A_HAND_BY_FETCH, server.url)
    with Server(tmp_path / "data", *WEB, "--allow-origin", elsewhere) as friendly:
        assert page.evaluate(A_HAND_BY_FETCH, friendly.url) in ("TEAM_NS", "TEAM_EW")


def test_all_that_it_takes_to_play_is_under_150_kilobytes(server, visit):
    page = visit(server.url)
    button(page, "Play against bots").click()
    expect(page.locator(".place.bottom .card")).to_have_count(12)
    loaded = page.evaluate(
        "performance.getEntries().filter(each => each.transferSize).map(each => each.toJSON())"
    )
    assert any(each["name"].endswith(".js") for each in loaded)
    assert all(each["name"].startswith(server.url) for each in loaded)
    assert sum(each["transferSize"] for each in loaded) < 150_000


def test_a_browser_that_stores_nothing_can_still_play(server, visit):
    page = visit("about:blank", instant=False)
    page.add_init_script(
        "Object.defineProperty(window, 'localStorage', {get() { throw new Error('denied') }})"
    )
    page.goto(server.url)
    button(page, "Play against bots").click()
    expect(page.locator(".place.bottom .card")).to_have_count(12)
    page.reload()
    expect(page.locator(".place.bottom .card")).to_have_count(12)


def test_the_pages_work_under_a_prefix(server, visit):
    page, prefixed = visit("about:blank"), f"{server.url}club/cards/"

    def proxy(route):
        url = route.request.url
        route.continue_(url=url.replace(prefixed, server.url)) if url.startswith(prefixed) else route.abort()

    page.route("**/*", proxy)
    page.goto(f"{prefixed}?from=chat#new")
    page.get_by_label("Your name").fill("Ada")
    button(page, "Open the table").click()
    assert page.get_by_label("Link for the table").input_value().startswith(f"{prefixed}#invite_")
    page.get_by_role("link", name="Settle a hand").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Settle a hand")


def test_a_link_that_lost_its_hash_sign_and_an_outage_both_still_lead_to_the_seat(server, client, visit):
    invite = client.create_game(Setup(bots="NEW")).invites["S"]
    page = visit(f"{server.url}%23{invite}", PHONE)
    expect(page.get_by_role("heading")).to_have_text("This link was damaged on its way")
    assert faults(page) == []

    # More failures than a client allows a server that has never answered.
    failures = {"GetInvitation": 7, "JoinGame": 2}

    def flaky(route):
        rpc = route.request.url.rpartition("/")[2]
        failures[rpc] -= 1
        route.abort() if failures[rpc] >= 0 else route.continue_()

    page.route(re.compile("/(GetInvitation|JoinGame)$"), flaky)
    page.get_by_role("link", name="Open the repaired link").click()
    expect(page.get_by_text("Reconnecting")).to_be_visible()
    sit_down(page, "Ada")
    expect(page.locator(".place.bottom .card")).to_have_count(12)

    other = visit(f"{server.url}#{invite}")
    expect(other.get_by_role("heading", level=1)).to_have_text("This table is full")
    expect(other.get_by_label("Your name")).to_be_hidden()
