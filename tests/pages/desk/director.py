"""What a director does at the desk."""

import re

from playwright.sync_api import expect

from referee.engine.seats import SEATS
from tests.pages.visitors import button

_DROP = """files => {
    const dataTransfer = new DataTransfer();
    for (const [name, bytes] of files) dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
}"""
_SPILLS = """() => [
    ...[...document.querySelectorAll("main :is(.button, button, label, h1, h2, p, th, bdi)")]
        .filter(each => !each.closest(".spoken, .felt, .facts, .long-names") && each.checkVisibility())
        .filter(each => each.scrollWidth > each.clientWidth + 1)
        .map(each => each.innerText),
    ...(document.documentElement.scrollWidth > innerWidth ? ["the page"] : []),
]"""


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
    """Each is its bytes, or else its size."""
    page.evaluate(
        _DROP, [[name, data if isinstance(data, int) else list(data)] for name, data in files.items()]
    )


def verdict(page, word):
    expect(page.locator(".verdict-word")).to_have_text(word)


def name_players(page, names):
    page.get_by_text("Players' names").click()
    for seat, name in zip(SEATS, names, strict=True):
        page.get_by_role("textbox", name=seat.word).fill(name)


def spills(page):
    """The texts that overrun their box or are cut short, and whether the page scrolls sideways."""
    return page.evaluate(_SPILLS)


def reach(page, name):
    """Tabs to the control whose name starts with this pattern."""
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
