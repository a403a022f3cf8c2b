"""The TypeScript client in Chromium, on plain HTTP under a name that is not localhost."""

import pytest

from tests.clients.programs import TYPESCRIPT, run, wait_for
from tests.pages.conftest import browser  # noqa: F401 (fixture)
from tests.pages.visitors import CLUB
from tests.servers import WEB, Server

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def bundle(typescript):
    """The bundler fails on any import from Node."""
    flags = ("--bundle", "--platform=browser", "--global-name=player", "--footer:js=window.player = player")
    return run("npx", "esbuild", typescript("test/page-player")[1], *flags, cwd=TYPESCRIPT)


@pytest.fixture
def club(tmp_path):
    with Server(tmp_path, *WEB, "--open", "--allow-origin", f"http://{CLUB}") as server:
        yield server


@pytest.fixture
def page(bundle, club, browser):  # noqa: F811
    with browser.new_context() as context:
        context.add_init_script(bundle)
        page = context.new_page()
        page.goto(club.url.replace("127.0.0.1", CLUB), timeout=120_000)
        assert not page.evaluate("isSecureContext || crypto.subtle || crypto.randomUUID")
        yield page


def until(page, condition):
    wait_for(lambda: page.evaluate(condition))


def finished(page):
    told = page.evaluate("playing")
    assert told["seen"] == list(range(1, told["log"]["entries"] + 1))
    assert told["log"]["over"] and told["log"]["authentic"] and told["entropyCounted"]
    assert told["handsChecked"] == told["log"]["shuffled"] == 1
    return told


def test_a_page_plays_through_a_reload_and_a_restart_and_checks_the_shuffle(page, club):
    page.evaluate("void player.play({}, 4)")
    until(page, "player.state.turns === 4")
    page.reload()
    page.evaluate("void (window.playing = player.play({}, 3))")
    until(page, "player.state.turns === 3")
    club.kill()
    page.evaluate("player.goOn()")
    until(page, "player.state.connection.length")
    club.start()
    assert finished(page)["connection"][:2] == [False, True]


def test_a_page_that_wakes_does_not_wait_for_its_dead_stream(page):
    unanswered = []
    page.route("**/WatchGame", lambda route: unanswered.append(route), times=1)
    page.evaluate("void (window.playing = player.play({deadlineMillis: 3600_000}))")
    wait_for(lambda: page.wait_for_timeout(10) or unanswered)
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    assert finished(page)["connection"] == []
