"""A real browser and a real server. Every test also shows that no page broke or was stopped by its policy."""

import pytest

from referee.client import Client
from tests import needs
from tests.pages.visitors import CLUB, LAPTOP, UNHURRIED
from tests.servers import WEB, Server

INSTANT = """if (location.host) {
    localStorage['bid-whist / pace'] ??= 0;
    localStorage['bid-whist / chime'] ??= false;
}"""


@pytest.fixture(scope="module")
def browser():
    chromium = needs.program("chromium")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-gpu"]
        yield playwright.chromium.launch(
            executable_path=chromium, args=[*quiet, f"--host-resolver-rules=MAP {CLUB} 127.0.0.1"]
        )


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(
        tmp_path_factory.mktemp("pages"), *WEB, "--open", "--allow-origin", f"http://{CLUB}"
    ) as running:
        yield running


@pytest.fixture(scope="module")
def client(server):
    with Client(server.address) as connected:
        yield connected


@pytest.fixture
def visit(browser):
    """Opens a URL as a new person, with a browser's storage of their own."""
    contexts, troubles = [], []

    def open_page(url, screen=LAPTOP, instant=True, **options):
        context = browser.new_context(viewport=screen, reduced_motion="reduce", **options)
        contexts.append(context)
        context.add_init_script(UNHURRIED)
        if instant:
            context.add_init_script(INSTANT)
        context.on("weberror", lambda error: troubles.append(str(error.error)))
        context.on(
            "console", lambda said: "Content Security Policy" in said.text and troubles.append(said.text)
        )
        page = context.new_page()
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert troubles == []
