"""No move is made that the player did not choose."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from referee import Rules
from tests.pages.games import AUCTION, KEEPING_ACES, KEEPING_LOSERS, ROUND_OF_TRUMPS, Game, card, status
from tests.pages.visitors import LEGAL, PHONE, button, confirm

pytestmark = pytest.mark.slow

_STOP_THE_CLOCK = """() => {
    window.moment = performance.now();
    performance.now = () => moment;
    Object.defineProperty(UIEvent.prototype, "timeStamp", {get: () => moment});
}"""
_AIM = """control => new Promise(done => requestAnimationFrame(() => requestAnimationFrame(() => {
    moment += 1000;
    const {x, y, width, height} = control.getBoundingClientRect();
    done([x + (control.matches(".slot") ? 9 : width / 2), y + height * 0.4]);
})))"""


class Hasty:
    """Presses everything twice. The page's clock moves only between pairs, so a slow machine changes nothing."""

    def __init__(self, page, by):
        self.page, self.by = page, by
        page.evaluate(_STOP_THE_CLOCK)

    def aim(self, control):
        expect(control).to_be_enabled()
        if self.by == "key":
            control.focus()
        self.point = control.evaluate(_AIM)

    def press(self, count=1):
        if self.by == "key":
            self.page.keyboard.press("Enter")
        elif self.by == "touch":
            self.page.touchscreen.tap(*self.point)
        else:
            self.page.mouse.move(*self.point)
            self.page.mouse.down(click_count=count)
            self.page.mouse.up(click_count=count)

    def twice(self, control, outcome):
        """The second press comes at the worst time: when the first has put something else in its place."""
        self.aim(control)
        self.press()
        expect(outcome).to_be_visible()
        self.press(2)
        expect(outcome).to_be_visible()


@contextmanager
def network_cut(page):
    page.context.set_offline(True)
    yield
    page.context.set_offline(False)


def says(page, words):
    return status(page).filter(has_text=words)


def souths_moves(game):
    """From the log, in the referee's words."""
    moves = ("bid_made", "discarded", "declared", "card_played", "claimed", "conceded", "player_ready")
    return [
        event.words for event in game.events if event.WhichOneof("kind") in moves and "You" in event.words
    ]


@pytest.mark.parametrize("cut", [False, True], ids=["online", "network cut"])
@pytest.mark.parametrize("by", ["touch", "mouse", "key"])
def test_every_control_of_a_hand_is_pressed_twice(server, client, visit, by, cut):
    game = Game(server, client, rules=Rules(claims=True, target=20))
    game.move(*AUCTION[:3])
    page = visit(game.url, PHONE, has_touch=by == "touch")
    player = Hasty(page, by)

    def move(control, outcome):
        if not cut:
            return player.twice(control, outcome)
        with network_cut(page):
            player.twice(control, page.locator(".tray.due, .outcome").locator("button:disabled").last)
            expect(page.locator(LEGAL)).to_have_count(0)
        expect(outcome).to_be_visible()
        return player.press(3)

    def pick(name):
        player.twice(page.get_by_role("radio", name=name), page.get_by_role("radio", name=name, checked=True))

    player.twice(button(page, "Hint"), page.locator(".remark strong"))
    pick("5")
    move(button(page, "Bid 5 uptown"), says(page, "Pick 6 cards"))
    for name in KEEPING_ACES[0].split()[1:]:
        player.twice(card(page, name), card(page, name).and_(page.locator(".raised")))
    move(button(page, "Discard"), says(page, "Name trump"))
    pick("Spades")
    move(button(page, "Make spades trump, uptown"), says(page, "Your lead"))

    for sheet in ("Menu", "Last book"):
        player.twice(button(page, sheet), page.get_by_role("dialog"))
        player.twice(button(page, "Close"), page.locator(".game:not(:has(dialog))"))
    play_it = page.locator(".status > .primary", has_text="Play it")
    if by == "touch":
        player.twice(card(page, "BJ"), play_it)
    move(play_it if by == "touch" else card(page, "BJ"), says(page, "West to play"))
    game.move(*ROUND_OF_TRUMPS[1:])
    expect(status(page)).to_have_text("Your lead")
    player.twice(button(page, "Hint"), play_it)
    expect(page.get_by_role("alert")).to_contain_text("you can also claim the rest")
    move(button(page, "Claim the rest"), button(page, "Next hand"))
    move(button(page, "Next hand"), page.get_by_text("Waiting for North, East, and West"))

    assert souths_moves(game) == [
        "You bid 5 uptown.",
        "You discard: the 2 of hearts, the 4 of diamonds, the 3 of diamonds, the 2 of diamonds, "
        "the 3 of clubs and the 2 of clubs.",
        "You play 5 uptown spades, and need 11 books.",
        "You play the big joker.",
        "You claim the rest.",
        "You are ready.",
    ]


def test_a_card_played_with_no_network_is_on_its_way_and_no_other_can_follow(server, client, visit):
    game = Game(server, client)
    game.move(*AUCTION, *KEEPING_LOSERS)
    page, strip = visit(game.url, PHONE, has_touch=True), {"x": 9, "y": 30}
    for lower in (page.locator(".middle").tap, lambda: page.keyboard.press("Escape")):
        card(page, "AS").tap(position=strip)
        expect(page.locator(".raised")).to_have_count(1)
        lower()
        expect(page.locator(".raised")).to_have_count(0)

    with network_cut(page):
        card(page, "BJ").tap(position=strip)
        button(page, "Play the big joker").tap()
        expect(status(page)).to_have_text("On its way…")
        expect(page.locator(".leaving .card")).to_have_attribute("data-card", "BJ")
        card(page, "AS").tap(position=strip, force=True)
        expect(page.get_by_role("alert")).to_contain_text("The server has not answered yet.")
        expect(page.locator(".raised .card")).to_have_attribute("data-card", "BJ")
    expect(status(page)).to_have_text("West to play…")
    assert [play.card for play in game.view.trick] == ["BJ"]


def test_a_log_that_is_waited_for_holds_up_nothing_else(server, client, visit):
    game = Game(server, client, rules=Rules(claims=True, target=20))
    game.move(*AUCTION, *KEEPING_LOSERS, ROUND_OF_TRUMPS[0])
    page = visit(game.url)
    page.route("**/ExportLog", lambda route: None)
    for deed in ("Save the log", "Step away"):
        button(page, "Menu").click()
        button(page, deed).click()
    button(page, "I'm back").click()
    expect(status(page)).to_have_text("West to play…")
    game.move(*ROUND_OF_TRUMPS[1:])
    expect(status(page)).to_have_text("Your lead")
    button(page, "Menu").click()
    confirm(page, "Concede the hand")
    expect(page.locator(".outcome")).to_contain_text("You conceded the rest.")
    button(page, "Menu").click()
    confirm(page, "Resign the game")
    expect(page.locator(".outcome")).to_contain_text("You resigned.")
    expect(page.locator(".sum")).to_contain_text("and lose what you bid: −4 points.")


def test_neither_a_held_key_nor_a_press_as_the_turn_arrives_plays_a_card(server, client, visit):
    game = Game(server, client)
    game.move(*AUCTION, KEEPING_LOSERS[0])
    page = visit(game.url)
    page.get_by_role("radio", name="Spades").check()
    page.keyboard.down("Enter")
    expect(card(page, "BJ")).to_be_focused()
    page.keyboard.down("Enter")
    page.keyboard.up("Enter")
    expect(status(page)).to_have_text("Your lead")

    game.move(*ROUND_OF_TRUMPS[:3])
    expect(status(page)).to_have_text("East to play…")
    player = Hasty(page, "mouse")
    player.point = card(page, "AS").evaluate(_AIM)
    game.move(ROUND_OF_TRUMPS[3])
    expect(status(page)).to_have_text("Your lead")
    player.press()
    player.twice(card(page, "KS"), says(page, "West to play"))
    assert [play.card for play in game.view.trick] == ["KS"]
