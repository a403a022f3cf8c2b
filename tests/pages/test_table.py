"""The table, with South in the browser and a deal that is known."""

import re

import pytest
from playwright.sync_api import expect

from referee import Rules
from referee.audit import audit_file
from referee.engine.seats import Tally
from referee.protocol import Player, Setup, TurnClock
from tests.pages.visitors import (
    LAPTOP,
    LEGAL,
    PHONE,
    SIDEWAYS,
    SPADES_FOR_SOUTH,
    button,
    confirm,
    faults,
    hand_of,
    saved_log,
)

pytestmark = pytest.mark.slow

AUCTION = ("W pass", "N pass", "E pass", "S 4 uptown")
KEEPING_LOSERS = ("S AD AC 4D 3D 3C 2C", "S uptown spades")
KEEPING_ACES = ("S 2H 2D 4D 3D 3C 2C", "S uptown spades")
ROUND_OF_TRUMPS = ("S BJ", "W 2S", "N 4S", "E 6S")
WITH_CLAIMS = Rules(claims=True)


class Game:
    def __init__(self, server, client, names=None, pause=True, rules=WITH_CLAIMS, deals=1, **terms):
        setup = Setup(rules, dealer="S", deals=[SPADES_FOR_SOUTH] * deals, pause=pause, **terms)
        self.client, self.created = client, client.create_game(setup)
        self.tokens = {
            seat: client.join_game(invite, Player(name=(names or {}).get(seat, ""))).token
            for seat, invite in self.created.invites.items()
        }
        self.url, self.host_url = (
            f"{server.url}#{token}" for token in (self.tokens["S"], self.created.host_token)
        )

    def move(self, *moves):
        for move in moves:
            self.client.make_move(self.tokens[move[0]], move[2:])

    @property
    def view(self):
        return self.client.get_game(self.tokens["S"])


def card(page, name):
    return page.locator(f".bottom .slot:has([data-card='{name}'])")


def status(page):
    return page.locator(".status > p")


@pytest.mark.parametrize("screen", [PHONE, SIDEWAYS, LAPTOP], ids=["phone", "sideways", "laptop"])
def test_each_step_of_a_hand_is_in_sight_and_accessible(server, client, visit, screen):
    game = Game(
        server, client, {"W": "Wilhelmina Worthington-Smythe"}, clock=TurnClock(600_000, bank_millis=60_000)
    )
    page = visit(game.url, screen)

    def check(words, *moves):
        game.move(*moves)
        expect(page.get_by_text(words).locator("visible=true").first).to_be_in_viewport(ratio=1)
        for shown in page.locator(".place.bottom .card, .trick .card, .deeds .button").all():
            expect(shown).to_be_in_viewport(ratio=0.95)
        assert faults(page) == []

    check("Your bid", *AUCTION[:3])
    check("Pick 6 cards to discard", AUCTION[3])
    check("Name your game", KEEPING_ACES[0])
    check("East to play", KEEPING_ACES[1], *ROUND_OF_TRUMPS[:3])
    check("You claimed the rest", ROUND_OF_TRUMPS[3], "S claim")
    button(page, "Menu").click()
    check("How long moves stay on show")


def test_by_keyboard_alone(server, client, visit):
    game = Game(server, client)
    page = visit(game.url)

    def keys(words, *presses):
        expect(status(page)).to_have_text(words)
        expect(page.locator(".felt :focus-visible")).to_have_count(1)
        for press in presses:
            page.keyboard.press(press)

    expect(status(page)).to_have_text("West is bidding…")
    page.keyboard.press("Tab")
    game.move(*AUCTION[:3])
    keys("Your bid", *["ArrowRight"] * 3, "Tab", "ArrowRight", "Tab", "Enter")
    keys("Pick 6 cards to discard", *["ArrowLeft", "Space"] * 6, "Tab", *["Tab"] * 5, "Enter")
    keys("Name your game", "Tab", "Enter")
    keys("Your lead", "ArrowRight", "Enter")
    expect(status(page)).to_have_text("West to play…")
    assert (str(game.view.contract), game.view.trick[0].card) == ("4 downtown spades", "LJ")
    assert hand_of(page) == list(game.view.hand)

    button(page, "Menu").press("Enter")
    page.keyboard.press("Escape")
    expect(button(page, "Menu")).to_be_focused()


def test_a_refusal_a_hint_and_a_touch(server, client, visit):
    game = Game(server, client)
    game.move(*AUCTION, *KEEPING_LOSERS, "S 2D", "W KD", "N 5D", "E 4C", "W KH", "N 3H", "E 5C")
    page = visit(game.url, PHONE, has_touch=True)
    strip = {"x": 9, "y": 30}
    expect(page.locator(LEGAL)).to_have_count(2)
    card(page, "AS").tap(position=strip, force=True)
    expect(page.get_by_role("alert")).to_contain_text("hearts")

    card(page, "2H").tap(position=strip)
    expect(button(page, "Play the 2 of hearts")).to_be_visible()
    button(page, "Hint").tap()
    expect(page.get_by_role("alert")).to_contain_text("Play the ace of hearts.")
    assert len(game.view.trick) == 3
    card(page, "AH").tap(position=strip)
    expect(page.locator(".race").first).to_have_text("Us 2 of 10 to make")
    expect(page.locator(".race").last).to_have_text("Them 1 of 4 to set")

    button(page, "Last book").tap()
    expect(page.get_by_role("dialog").get_by_role("img", name="ace of hearts, took the book")).to_be_visible()


def test_the_second_half_of_a_double_click_makes_no_move_in_the_next_turn(server, client, visit):
    game = Game(server, client, rules=Rules.preset("classic"))
    game.move(*AUCTION[:3])
    page = visit(game.url)
    button(page, "Bid 3 uptown").click()
    button(page, "Play uptown spades").hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    page.get_by_role("radio", name="Hearts").check()
    button(page, "Play uptown hearts").click()
    expect(status(page)).to_have_text("Pick 6 cards to discard")
    assert str(game.view.contract) == "3 uptown hearts"


def test_back_leads_from_the_replay_to_the_table(server, client, visit):
    game = Game(server, client)
    game.move(*AUCTION, *KEEPING_LOSERS, "S concede")
    page = visit(game.url, PHONE)
    address = f"{server.url}#table/{game.created.game_id}/S"
    for leave in (page.go_back, button(page, "Back to the table").click):
        button(page, "Replay").click()
        expect(page.locator(".verdict-word")).to_have_text("Clean")
        leave()
        expect(button(page, "Next hand")).to_be_visible()
    page.wait_for_function("() => !history.state.detour")
    assert page.url == address


def test_moves_that_come_at_once_are_shown_one_by_one(server, client, visit):
    game = Game(server, client, pause=False)
    game.move(*AUCTION, *KEEPING_LOSERS)
    page = visit(game.url, instant=False)
    expect(status(page)).to_have_text("Your lead")
    page.evaluate("""() => {
        window.seen = [];
        const note = () => {
            const words = document.querySelector(".outcome p") ?? document.querySelector(".status p");
            const hint = document.querySelector(".status .quiet")?.textContent ?? "";
            const now = `${document.querySelectorAll(".trick li").length} ${words.textContent}${hint}`;
            if (now !== seen.at(-1)) seen.push(now);
        };
        note();
        new MutationObserver(note).observe(document.body, {subtree: true, childList: true, characterData: true});
    }""")
    game.move(*ROUND_OF_TRUMPS)
    expect(page.locator(".race").first).to_contain_text("Us 2")
    expect(status(page)).to_have_text("Your lead")
    shown = ["1 West to play…", "2 North to play…", "3 East to play…", "4 You take the book Hint"]
    assert page.evaluate("seen") == ["0 Your lead Hint", *shown, "0 Your lead Hint"]

    game.move("S concede")
    expect(page.locator(".contract")).to_contain_text("Hand 2")
    assert page.evaluate("seen")[6].endswith("You conceded the rest.")


def test_a_hidden_tab_keeps_up_without_holding_a_connection(server, client, visit):
    game = Game(server, client)
    page = visit(game.url)
    expect(status(page)).to_have_text("West is bidding…")
    with page.expect_event("requestfailed", lambda request: request.url.endswith("/WatchGame")):
        page.evaluate("Object.defineProperty(document, 'hidden', {value: true})")
        page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    game.move(*AUCTION[:3])
    expect(page).to_have_title("Your turn · Bid Whist")


def test_names_stay_text(server, client, visit):
    names = {"N": "<img src=x onerror=alert(1)>", "E": "abc\u202edef", "W": "W" * 128}
    game = Game(server, client, names)
    page = visit(game.url, PHONE)
    expect(page.locator(".name")).to_have_text([names["N"], r"abc\u202edef", "You", names["W"]])
    game.move("W pass", "N resign")
    expect(page.locator(".outcome")).to_contain_text(f"{names['N']} resigned.")
    assert page.locator("img").count() == 0 and "\u202e" not in page.content()
    assert faults(page) == []


def test_a_shuffle_that_left_the_player_out_stops_the_table(server, visit):
    page = visit(server.url)
    button(page, "Play against bots").click()
    expect(page.locator(".place.bottom .card")).to_have_count(12)
    page.evaluate("""() => {
        const key = Object.keys(localStorage).find(each => each.includes("ticket"));
        localStorage[key] = JSON.stringify({...JSON.parse(localStorage[key]), entropy: "00".repeat(32)});
    }""")
    page.reload()
    expect(page.get_by_role("heading", level=1)).to_have_text("This game fails its check")
    with page.expect_download():
        button(page, "Save the log").click()


def test_a_claim_is_offered_only_when_it_is_sure(server, client, visit):
    game = Game(server, client)
    game.move(*AUCTION, *KEEPING_ACES)
    page = visit(game.url)
    button(page, "Claim the rest").click()
    expect(page.locator(".outcome h2")).to_have_text("You and North win")
    expect(page.locator(".outcome").get_by_role("img", name="king of hearts")).to_be_visible()
    expect(page.locator(".outcome")).to_contain_text("The host laid out this deal")

    game = Game(server, client)
    game.move(*AUCTION, *KEEPING_LOSERS)
    page.goto(game.url)
    expect(status(page)).to_have_text("Your lead")
    expect(button(page, "Claim the rest")).to_be_hidden()
    button(page, "Menu").click()
    confirm(page, "Concede the hand")
    expect(page.locator(".outcome h2")).to_have_text("You and North are set")
    button(page, "Next hand").click()
    expect(page.get_by_text("Waiting for North, East, and West")).to_be_visible()


def test_stepping_away_and_the_hosts_cover(server, client, visit):
    game = Game(server, client, {"W": "Wes"})
    page, host = visit(game.url, PHONE), visit(game.host_url)
    button(page, "Menu").click()
    button(page, "Step away").click()
    expect(host.locator("[data-seat=S] .tags")).to_contain_text("away")
    button(page, "I'm back").click()
    expect(host.get_by_text("South is back.").first).to_be_visible()

    button(host, "Menu").click()
    button(host, "Seats and links").click()
    west = host.get_by_role("region", name="West")
    button(west, "Let a bot cover").click()
    expect(status(page)).to_have_text("North is bidding…")
    button(west, "Mark as back").click()
    expect(west).to_contain_text("Wes has sat down")
    assert not game.view.away


def test_clocks_and_the_last_hand(server, client, visit):
    game = Game(server, client, clock=TurnClock(100, bank_millis=600_000), time_limit_millis=1_500_000)
    host = visit(game.host_url)
    host.clock.set_system_time("2001-01-01")  # a phone's clock may be far off
    host.reload()
    expect(host.get_by_role("timer", name="Time left for this turn")).to_have_text(
        re.compile(r"^[89]:\d\dreserve$")
    )
    expect(host.get_by_role("timer", name="Time until the last hand")).to_have_text(
        re.compile(r"^2[34]:\d\d$")
    )
    expect(host.locator("[data-seat=N] .tags")).to_have_text("+10:00")

    button(host, "Menu").click()
    confirm(host, "Call the last hand")
    expect(host.locator(".contract")).to_contain_text("Last hand")
    game.move(*AUCTION, *KEEPING_LOSERS, "S concede")
    expect(host.locator(".outcome")).to_contain_text("East and West winThat was the last hand.")


def test_the_page_skips_ahead_when_the_players_clock_runs(server, client, visit):
    game = Game(server, client, clock=TurnClock(600_000), hints=False)
    page = visit(server.url, instant=False)
    page.evaluate("localStorage['bid-whist / pace'] = 1000")  # a move stays on show for minutes
    page.goto(game.url)
    expect(status(page)).to_have_text("West is bidding…")
    game.move(AUCTION[0])
    expect(status(page)).to_have_text("North is bidding…")
    game.move(*AUCTION[1:3])
    expect(status(page)).to_have_text("Your bid")
    expect(button(page, "Hint")).to_be_hidden()

    game.move(AUCTION[3], *KEEPING_LOSERS)
    expect(status(page)).to_have_text("Your lead")
    game.move(*ROUND_OF_TRUMPS)
    expect(page.locator(".trick li")).to_have_count(4)
    expect(status(page)).to_have_text("Your lead")


def test_a_turn_chimes_unless_the_menu_turns_that_off(server, client, visit):
    game = Game(server, client)
    page = visit(game.url, instant=False)
    page.evaluate("""() => {
        localStorage['bid-whist / pace'] = 0;
        window.heard = [];
        navigator.vibrate = () => heard.push("vibration");
        OscillatorNode.prototype.stop = () => heard.push("note");
    }""")
    status(page).click()
    game.move(*AUCTION[:3])
    page.wait_for_function("() => heard.length")
    game.move(AUCTION[3], *KEEPING_LOSERS, ROUND_OF_TRUMPS[0])
    expect(status(page)).to_have_text("West to play…")
    button(page, "Menu").click()
    page.get_by_label("Sound and vibration").uncheck()
    game.move(*ROUND_OF_TRUMPS[1:])
    expect(page).to_have_title("Your turn · Bid Whist")  # set in the same pass as the chime
    assert page.evaluate("heard") == ["vibration", "note", "note"]


def test_a_tied_last_hand_and_a_given_deal_that_is_cut_short(server, client, visit):
    game = Game(server, client, deals=2, score=Tally(4, 0))
    game.move(*AUCTION, *KEEPING_LOSERS, "S concede")
    page = visit(f"{game.url}+{game.created.host_token}")
    button(page, "Menu").click()
    button(page, "Call the last hand").click()
    asking = page.get_by_role("dialog", name="Are you sure?")
    expect(asking).to_contain_text("play goes on until a hand breaks the tie")
    button(asking, "Call the last hand").click()
    expect(page.locator(".outcome")).to_contain_text("the totals are level. Another hand breaks the tie.")

    game.move("N ready", "E ready", "S ready", "W ready", "N resign")
    expect(page.locator(".outcome")).to_contain_text("only the host's log shows it")
    assert len(audit_file(saved_log(page), public_key=server.keys.public_keys).hands) == 1
    button(page, "Replay hand 1").click()
    expect(page.locator(".card-table .card:not(.back)").nth(47)).to_be_visible()
