"""On the smallest phones, every control and every word of the table is in sight."""

import pytest
from playwright.sync_api import expect

from referee import Rules
from referee.protocol import TurnClock
from tests.pages.games import AUCTION, KEEPING_ACES, KEEPING_LOSERS, Game, status
from tests.pages.visitors import button

pytestmark = pytest.mark.slow

SCREENS = [(320, 568), (375, 553), (667, 320), (390, 844)]

# A result lies over the felt on purpose, and its lines of cards scroll. Of a fanned card, a strip shows.
_OUT_OF_SIGHT = """() => {
    const skipped = `.spoken, .game-side, .details, .card${document.querySelector(".outcome") ? ", .felt" : ""}`;
    const found = [];
    const within = (box, frame) => box.left > frame.left - 2 && box.right < frame.right + 2
        && box.top > frame.top - 3 && box.bottom < frame.bottom + 3;
    const check = (owner, box, name, across = [0.1, 0.5, 0.9], own = owner) => {
        const frames = [new DOMRect(0, 0, innerWidth, innerHeight)];
        for (let each = owner; each; each = each.parentElement) {
            if (getComputedStyle(each).overflow !== "visible" || each.matches(".button, .call, .nameplate, .controls"))
                frames.push(each.getBoundingClientRect());
        }
        if (!frames.every(frame => within(box, frame))) return found.push(`cut off: ${name}`);
        for (const [x, y] of across.flatMap(x => [0.25, 0.75].map(y => [x, y]))) {
            const top = document.elementFromPoint(box.left + box.width * x, box.top + box.height * y);
            if (!own.contains(top) && !top.contains(own)) return found.push(`${top.className} covers ${name}`);
        }
    };
    const shown = selector => [...document.querySelectorAll(selector)].filter(each => each.checkVisibility());
    for (const each of shown("body *").filter(each => !each.closest(skipped))) {
        if (each.matches(".button")) check(each, each.getBoundingClientRect(), each.textContent);
        for (const text of [...each.childNodes].filter(node => node.nodeType === Node.TEXT_NODE && node.data.trim())) {
            const range = new Range();
            range.selectNode(text);
            const own = each.closest(".button") ?? each;
            for (const line of range.getClientRects()) if (line.width) check(each, line, text.data, undefined, own);
        }
    }
    for (const card of document.querySelector(".outcome") ? [] : shown(".bottom .card, .trick .card")) {
        check(card, card.getBoundingClientRect(), card.dataset.card, undefined, card.closest(".fan, .trick"));
        if (card.offsetWidth < 28) found.push(`too small: ${card.dataset.card}`);
    }
    if (document.documentElement.scrollHeight > innerHeight) found.push("the page scrolls");
    return found;
}"""


def out_of_sight(page):
    found = []
    for width, height in SCREENS:
        page.set_viewport_size({"width": width, "height": height})
        found += [
            f"{width}×{height}, {status(page).text_content()}: {each}"
            for each in page.evaluate(_OUT_OF_SIGHT)
        ]
    return found


def test_nothing_is_cut_off_or_covered_in_any_phase_with_a_hint_open(server, client, visit):
    page, found = visit("about:blank"), []

    def hinted(words, *moves):
        game.move(*moves)
        expect(status(page)).to_have_text(words)
        button(page, "Hint").click()
        shows(page.locator(".remark strong"))

    def shows(*parts):
        for part in parts:
            expect(part).to_be_visible()
        found.extend(out_of_sight(page))

    # These rules give the declaration three rows.
    rules = Rules(claims=True, bidding="level-only", downtown_ace="bidder-chooses")
    game = Game(server, client, {"W": "Wanda"}, rules=rules, clock=TurnClock(600_000))
    page.goto(game.url)
    hinted("Name trump", *AUCTION[:3], "S 4", KEEPING_LOSERS[0])
    hinted("Your turn", KEEPING_LOSERS[1], "S 2D", "W KD", "N 5D", "E 4C", "W KH", "N 3H", "E 5C")
    page.context.set_offline(True)
    page.locator(".status > .primary").click()
    shows(page.get_by_text("Reconnecting"), page.get_by_text("has not answered"))
    page.context.set_offline(False)
    expect(status(page)).to_have_text("Your lead")
    game.move("S concede")
    shows(button(page.locator(".outcome"), "Replay"))

    game = Game(server, client, {"W": "Wanda"}, clock=TurnClock(600_000), rematches=True)
    page.goto(game.url)
    hinted("Your bid", "W 4 uptown", *AUCTION[1:3])
    hinted("Pick 6 cards to discard", "S 5 uptown")
    hinted("Name trump", KEEPING_ACES[0])
    hinted("Your lead", KEEPING_ACES[1])
    game.move("S claim")
    shows(page.locator(".boston"), button(page, "Rematch"))
    assert found == []


def test_a_long_name_pushes_no_bid_off_the_screen(server, client, visit):
    game = Game(server, client, dict.fromkeys("NS", "Mrs. Jacqueline Johnson-Whitfield"))
    game.move("W pass", "N 3 downtown", "E pass", "S 4 downtown")
    page = visit(game.url)
    expect(page.locator(".call", has_text="downtown")).to_have_count(2)
    # Such a name is shortened on its plate.
    assert [each for each in out_of_sight(page) if "Jacqueline" not in each] == []
