"""The table in a frame of another origin."""

from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from referee.protocol import Player, Setup
from tests.pages.visitors import button, sit_down
from tests.servers import WEB, Server

pytestmark = pytest.mark.slow

HOST_PAGE = b"""<!doctype html><title>Host</title><body><script>
const news = [];
addEventListener("message", ({ data }) => news.push(data));
document.write(`<iframe width="1000" height="650" src="${decodeURIComponent(location.search.slice(1))}"></iframe>`);
</script>"""
KEPT = "JSON.stringify([localStorage, sessionStorage, history.state, location.href])"


class HostPage(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("content-type", "text/html")
        self.end_headers()
        self.wfile.write(HOST_PAGE)


@pytest.fixture(scope="module")
def site():
    with ThreadingHTTPServer(("127.0.0.1", 0), HostPage) as running:
        Thread(target=running.serve_forever).start()
        yield f"http://127.0.0.1:{running.server_port}"
        running.shutdown()


@pytest.fixture(scope="module")
def server(tmp_path_factory, site):
    with Server(tmp_path_factory.mktemp("frames"), *WEB, "--open", "--allow-origin", site) as running:
        yield running


@pytest.fixture
def hosting(visit, server, site):
    def show(fragment):
        page = visit(f"{site}/?{quote(f'{server.url}#{fragment}')}", instant=False)
        return page, page.frames[1]

    return show


def heard(page, kind):
    return page.wait_for_function("kind => news.find(({ type }) => type === kind)", arg=kind).json_value()


def seated(client):
    created = client.create_game(Setup(dealer="E", bots="NEW", bot_millis=60_000))
    return created, client.join_game(created.invites["S"], Player("ada")).token


def test_the_host_hears_of_the_turn_the_end_and_the_leaving_and_no_token_is_kept(hosting, client):
    created, token = seated(client)
    page, frame = hosting(token)
    about = {"source": "bid-whist", "gameId": created.game_id, "seat": "S"}
    assert heard(page, "turn") == about | {"type": "turn"}
    client.make_move(token, "pass")
    assert heard(page, "waiting") == about | {"type": "waiting"}
    client.make_move(token, "resign")
    assert heard(page, "ended") == about | {"type": "ended", "winner": "EW", "score": {"NS": 0, "EW": 0}}
    assert frame.locator("a[href$='#'], a[href='#new']").count() == 0
    button(frame, "Leave the table").click()
    heard(page, "left")
    button(frame, "Back to the table").click()
    button(frame, "Leave the table").wait_for()
    assert token[-32:] not in frame.evaluate(KEPT) + page.evaluate("JSON.stringify(news)")
    frame.evaluate("location.reload()")
    heard(page, "no-table")
    expect(frame.get_by_role("heading")).to_have_text("No table is open here")
    assert frame.get_by_role("link").count() == 0


def test_a_framed_invite_finds_its_seat_again_though_no_credential_is_kept(hosting, client):
    invite = client.create_game(Setup(bots="NEW", reserved={"S": Player("ada", "Ada")})).invites["S"]
    page, frame = hosting(invite)
    sit_down(frame, "Ada")
    frame.locator(".bottom .card").first.wait_for()
    kept = frame.evaluate(KEPT)
    assert invite[-26:] not in kept and "seat_" not in kept
    page.reload()
    page.frames[1].locator(".bottom .card").first.wait_for()


def test_a_site_that_is_not_allowed_hears_nothing_even_if_the_policy_is_lost(visit, server, site, client):
    def without_policy(route):
        answer = route.fetch()
        headers = {name: text for name, text in answer.headers.items() if name != "content-security-policy"}
        route.fulfill(response=answer, headers=headers)

    page = visit("about:blank", instant=False)
    page.route(server.url, without_policy)
    table = quote(f"{server.url}#{seated(client)[1]}")
    page.goto(f"{site.replace('127.0.0.1', 'localhost')}/?{table}")
    frame = page.frames[1]
    button(frame, "Menu").click()
    button(frame, "Leave the table").click()
    button(frame, "Back to the table").wait_for()
    frame.evaluate("parent.postMessage({ type: 'last' }, '*')")  # messages arrive in order
    heard(page, "last")
    assert page.evaluate("news") == [{"type": "last"}]
