"""The table, with South in the browser and a deal that is known."""

import re

import pytest
from playwright.sync_api import expect

from referee.audit import audit_file
from referee.engine.seats import Tally
from referee.protocol import TurnClock
from tests.pages.games import AUCTION, KEEPING_ACES, KEEPING_LOSERS, ROUND_OF_TRUMPS, Game, card, status
from tests.pages.visitors import (
    LAPTOP,
    LEGAL,
    PHONE,
    SIDEWAYS,
    button,
    confirm,
    faults,
    hand_of,
    saved_log,
)

pytestmark = pytest.mark.slow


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
    check("Name trump", KEEPING_ACES[0])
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
    keys("Your bid", *["ArrowRight"] * 3, "Tab", "ArrowRight", "Enter")
    keys("Pick 6 cards to discard", *["ArrowLeft", "Space"] * 6, "Tab", *["Tab"] * 5, "Enter")
    keys("Name trump", "Enter", "Enter")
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


def test_neither_a_bid_over_partners_nor_a_trump_suit_is_picked_for_the_player(server, client, visit):
    game = Game(server, client)
    game.move("W pass", "N 3 uptown", "E pass")
    page = visit(game.url)
    expect(page.locator("[data-seat=N] .tags")).to_have_text("partner")
    expect(page.locator(".deeds .primary")).to_have_text("Pass")
    expect(page.locator(".tray :checked")).to_have_count(0)
    expect(page.get_by_role("radio", name="Downtown low cards win")).to_be_visible()
    page.get_by_role("radio", name="5").check()
    expect(page.locator(".needs")).to_have_text("A bid of 5 needs 11 books")
    page.get_by_role("radio", name="Uptown").check()
    button(page, "Bid 5 uptown").click()
    expect(status(page)).to_have_text("Pick 6 cards to discard")
    game.move(KEEPING_ACES[0])
    expect(button(page, "Pick a trump")).to_be_disabled()
    expect(page.locator(".tray :checked")).to_have_count(0)
    page.get_by_role("radio", name="Hearts").check()
    button(page, "Make hearts trump, uptown").click()
    expect(page.locator(".race").first.locator(".kitty-book")).to_be_visible()
    expect(page.locator(".goal")).to_have_text("Game to 7")

    game = Game(server, client)
    game.move("W 7 uptown", "N pass", "E pass", "S pass", "W resign")
    page.goto(game.url)
    button(page, "Another game like this").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Waiting for 3 more players")


def test_a_hint_to_pass_makes_pass_the_main_button(server, client, visit):
    game = Game(server, client)
    game.move("W pass", "N pass", "E 7 downtown")
    page = visit(game.url)
    expect(page.locator(".deeds .primary")).to_contain_text("Bid 7")
    button(page, "Hint").click()
    expect(page.locator(".deeds .primary")).to_have_text("Pass")


def test_a_forced_card_is_played_if_the_menu_says_so(server, client, visit):
    game = Game(server, client)
    game.move(*AUCTION, *KEEPING_LOSERS, "S 2H", "W KH", "N 3H", "E 4C", "W QH", "N 4H", "E 5C")
    page = visit(game.url)
    expect(page.locator(LEGAL)).to_have_count(1)
    button(page, "Menu").click()
    assert len(game.view.trick) == 3
    page.get_by_label("Play my card for me").check()
    expect(status(page)).to_have_text("Your lead")
    assert (game.view.last_trick.plays[-1].card, game.view.trick) == ("AH", ())


def test_a_replay_that_cannot_load_leads_back_to_the_table(server, client, visit):
    game = Game(server, client)
    game.move(*AUCTION, *KEEPING_LOSERS, "S concede")
    page = visit(game.url)
    expect(button(page, "Replay")).to_be_visible()
    page.context.set_offline(True)
    button(page, "Replay").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("This page did not load")
    button(page, "Back to the table").click()
    expect(button(page, "Next hand")).to_be_visible()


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
    expect(page.locator(".outcome")).to_contain_text("The game is to 7 points, and you and North have 7.")
    expect(page.locator(".sum")).to_have_text("You and North made your bid: 13 books − 6 = 7 points.")
    expect(page.locator(".boston")).to_contain_text("A Boston for you and North!")
    expect(page.locator(".score-sheet")).to_contain_text("Boston: Us")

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
