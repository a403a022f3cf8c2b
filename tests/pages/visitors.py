"""What people do on the pages. They know no rules, and go by what is on the screen."""

import time

from referee import Deal
from tests import needs

CLUB = "club.test"
"""A name that is not localhost, which the browser takes to 127.0.0.1."""
LAPTOP = {"width": 1280, "height": 720}
PHONE = {"width": 390, "height": 664}
NARROW = {"width": 320, "height": 568}
SIDEWAYS = {"width": 844, "height": 340}

UNHURRIED = """
Object.defineProperty(UIEvent.prototype, "timeStamp", {configurable: true, get: () => performance.now() + 1e9});
"""
"""A control that has just appeared takes no press. This dates each press long after, so no test has to wait."""

LEGAL = ".bottom .slot:enabled:not([aria-disabled])"

SPADES_FOR_SOUTH = Deal(
    {
        "S": "BJ LJ AS KS QS JS TS 9S 8S AH 2H 2D",
        "W": "KH QH JH TH 9H 8H KD QD JD TD 2S 3S",
        "N": "7H 6H 5H 4H 3H 9D 8D 7D 6D 5D 4S 5S",
        "E": "KC QC JC TC 9C 8C 7C 6C 5C 4C 6S 7S",
    },
    "AD AC 4D 3D 3C 2C",
)

_DUE = """legal => {
    const due = {over: ".outcome .exit", ready: ".outcome button.primary", choice: ".tray.choosing",
                 discard: ".tray.due .status > .primary:disabled", card: legal};
    return Object.keys(due).find(name => document.querySelector(due[name]));
}"""
_AIM = """selector => {
    window.aimed = document.querySelector(selector);
    const {x, y, height} = aimed.getBoundingClientRect();
    return [x + 9, y + height * 0.4];
}"""
_GONE = """async () => {
    for (const start = Date.now(); aimed.isConnected; await new Promise(done => setTimeout(done, 10)))
        if (Date.now() - start > 30_000) throw new Error(`Nothing came of the click: ${document.body.innerText}`);
}"""


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def confirm(page, name):
    button(page, name).click()
    button(page.get_by_role("dialog", name="Are you sure?"), name).click()


def sit_down(page, name, seat=None):
    page.get_by_label("Your name").fill(name)
    if seat:
        page.get_by_role("radio", name=seat).check()
    button(page, "Sit down").click()


def own_link(page):
    """From the menu of a game that has been dealt."""
    button(page, "Menu").click()
    button(page, "Use another device").click()
    link = page.get_by_label("Link for your other device").input_value()
    button(page, "Close").click()
    return link


def saved_log(page):
    with page.expect_download() as download:
        button(page, "Save the log").click()
    return download.value.path()


def due(page):
    return page.evaluate(_DUE, LEGAL)


def press(page, selector):
    """Clicks the strip that shows of a card or button, and waits for it to go. A locator takes thrice as long."""
    page.mouse.click(*page.evaluate(_AIM, selector))
    page.evaluate(_GONE)


def take_turn(page, level=None):
    """Makes the move that is due, if any, and returns its kind. The first to call bids `level`, or the most."""
    kind = due(page)
    if kind == "card":
        press(page, LEGAL)
    elif kind == "ready":
        press(page, ".outcome button.primary")
    elif kind == "discard":
        for place in range(int(page.locator(".status > .primary").inner_text().split()[-1])):
            page.locator(LEGAL).nth(place).click(position={"x": 9, "y": 30})
        press(page, ".status > .primary")
    elif kind == "choice":
        if button(page, "Pass").count() and page.locator(".call").count():
            press(page, ".deeds button")
        else:
            levels = page.get_by_role("group", name="Number").get_by_role("radio", name=level)
            if levels.count():
                levels.last.check()
            if button(page, "Pick a trump").count():
                page.get_by_role("group", name="Trump").get_by_role("radio").first.check()
            press(page, ".deeds .primary")
    return kind


def follow_hint(page):
    """Like `take_turn`, but it bids, discards and declares as the hint says."""
    kind = due(page)
    if kind not in ("choice", "discard"):
        return kind and take_turn(page)
    button(page, "Hint").click()
    press(page, ".deeds button" if page.inner_text(".remark strong") == "Pass." else ".tray .primary")
    return kind


def play_until(pages, wanted, turn=take_turn, **how):
    """Plays on until `wanted()`, which is asked between moves."""
    moved = time.monotonic()
    while not wanted():
        for page in pages:
            if turn(page, **how) not in (None, "over"):
                moved = time.monotonic()
                if wanted():
                    return
        assert time.monotonic() - moved < 60, [page.inner_text("body") for page in pages]


def hand_of(page):
    return page.eval_on_selector_all(".place.bottom .card", "cards => cards.map(card => card.dataset.card)")


def script(path):
    """The text of a tool among the pages' packages."""
    file = needs.ROOT / "clients/web/node_modules" / path
    return file.read_text() if file.exists() else needs.missing(f"clients/web/node_modules/{path}")


def faults(page):
    """What axe-core finds serious in light or dark, and whether the page spills sideways."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(script("axe-core/axe.min.js"))
    found = []
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        found += [
            f"{scheme} {rule['id']}: {node['html']}"
            for rule in page.evaluate("axe.run({resultTypes: ['violations']}).then(all => all.violations)")
            for node in rule["nodes"]
            if rule["impact"] in ("serious", "critical")
        ]
    if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
        found.append("the page is wider than the screen")
    return found
