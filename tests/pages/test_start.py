"""Opening a table, the invitations, and what the host can do."""

import base64

import pytest
from playwright.sync_api import expect

from referee import Rules
from referee.options.presets import PRESET_WORDS
from referee.protocol import Setup
from tests.pages.visitors import PHONE, button, confirm, faults, own_link, script, sit_down
from tests.servers import WEB, Server

pytestmark = pytest.mark.slow

SCAN = """async png => {
    const image = await createImageBitmap(new Blob([Uint8Array.from(atob(png), each => each.charCodeAt(0))]));
    const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d");
    canvas.drawImage(image, 0, 0);
    return jsQR(canvas.getImageData(0, 0, image.width, image.height).data, image.width, image.height)?.data;
}"""


def seat(page, name):
    return page.get_by_role("region", name=name)


def token_of(page):
    link = page.get_by_label("Link for your other device").input_value()
    return link.partition("#")[2].partition("+")[0]


def test_the_form_opens_the_table_that_it_shows(server, client, visit):
    page = visit(server.url, PHONE)
    page.get_by_text("How to play").click()
    expect(page.get_by_text("12 each and 6 to the kitty")).to_be_visible()
    assert faults(page) == []

    page.get_by_role("link", name="Open a table").click()
    page.get_by_role("group", name="East").get_by_label("Me").check()
    page.get_by_role("group", name="West").get_by_label("Bot").check()
    page.get_by_label("Classic").check()
    page.get_by_text("House rules").click()
    page.get_by_label("Is there a kitty?").select_option(index=1)
    fault = "“Is there a kitty?” set to “No” needs “Jokers” set to “None”, so that the deck deals out evenly."
    expect(page.get_by_label("Is there a kitty?")).to_have_accessible_description(fault)
    page.get_by_label("Your name").fill("Ada")
    button(page, "Open the table").click()
    expect(page.get_by_role("alert")).to_have_text([fault, "One of the rules above needs changing first."])
    expect(page.get_by_label("Is there a kitty?")).to_be_focused()
    page.get_by_role("combobox", name="Jokers", exact=True).select_option("None")
    points = page.get_by_label("Points to win")
    points.fill("1001")
    expect(points).to_have_accessible_description("Enter a whole number from 0 to 1000.")
    points.fill("9")
    points.press("Enter")
    page.get_by_text("Read these rules in full").click()
    expect(page.get_by_text("a team reaches 9")).to_be_visible()
    page.get_by_label("Clock for each turn").select_option("30 seconds")
    page.get_by_label("Reserve for each player").select_option("2 minutes")
    page.get_by_label("When time runs out").select_option("The team loses the game")
    page.get_by_label("Last hand after").select_option("25 minutes")
    expect(page.get_by_text("A timed round always has a clock")).to_be_visible()
    expect(page.get_by_label("Players may ask for hints")).not_to_be_checked()
    assert faults(page) == []
    button(page, "Open the table").click()

    view = client.get_game(token_of(page))
    assert view.rules == Rules.preset("classic", kitty=False, jokers=0, target=9, claims=True)
    assert (view.seat, {seat: player.bot for seat, player in view.players.items()}) == (
        "E",
        {"E": False, "W": True},
    )
    assert (view.clock.millis, view.clock.bank_millis, view.clock.on_timeout) == (30_000, 120_000, "forfeit")
    assert view.time_limit_millis == 1_500_000
    assert (view.no_hints, view.host_seat, view.players["E"].player_id) == (True, "E", "Ada")
    expect(page.get_by_role("heading", level=1)).to_have_text("Waiting for 2 more players")
    assert faults(page) == []
    confirm(page, "North and South forfeit")
    expect(page.locator(".outcome")).to_contain_text("The host gave the game against North and South.")

    page.goto(f"{server.url}#new")
    expect(page.get_by_label("Players may ask for hints")).not_to_be_checked()
    button(page, "Open the table").click()
    again = client.get_game(token_of(page))
    assert (again.seat, again.rules, again.clock, again.no_hints) == ("E", view.rules, view.clock, True)
    confirm(page, "Call the table off")
    expect(page.locator(".outcome")).to_contain_text("The host called the game off.")


def test_the_host_invites_anew_and_gives_seats_to_bots(server, visit):
    host = visit(f"{server.url}#new", device_scale_factor=2)
    host.get_by_label("Your name").fill("Ada")
    host.get_by_role("group", name="North").get_by_label("Bot").check()
    button(host, "Open the table").click()
    shared = host.get_by_label("Link for the table").input_value()
    host.evaluate(script("jsqr/dist/jsQR.js"))
    picture = host.get_by_label("QR code for the table").screenshot()
    assert host.evaluate(SCAN, base64.b64encode(picture).decode()) == shared

    button(seat(host, "North"), "Invite anew").click()
    link = host.get_by_label("Link for North")
    first = link.input_value()
    button(seat(host, "North"), "Invite anew").click()
    expect(link).not_to_have_value(first)
    second = link.input_value()
    host.reload()
    expect(link).to_have_value(second)

    guest = visit(first, PHONE)
    expect(guest.get_by_role("alert")).to_contain_text("not known here")
    assert faults(guest) == []
    guest.goto(f"{second}.")
    sit_down(guest, "Bo")
    expect(seat(host, "North")).to_contain_text("Bo has sat down")
    token = token_of(guest)
    guest.goto(second)
    assert token_of(guest) == token

    watcher = visit(host.get_by_label("Link for spectators").input_value())
    for name in ("East", "West"):
        button(seat(host, name), "Give to a bot").click()
    expect(guest.locator(".place.bottom .card:not(.back)")).to_have_count(12)
    expect(watcher.locator(".place .back")).to_have_count(48)

    button(host, "Menu").click()
    button(host, "Seats and links").click()
    button(seat(host, "North"), "Give to a bot").click()
    button(host.get_by_role("dialog", name="Are you sure?"), "Give to a bot").click()
    expect(guest.get_by_role("heading", level=1)).to_have_text("This link opens no table")
    guest.get_by_role("link", name="Go to the start").click()
    expect(guest.get_by_text("Back to your table")).to_be_hidden()


def test_the_start_page_leads_back_to_a_table(server, client, visit):
    created = client.create_game(Setup(bots="NEW"))
    token = client.join_game(created.invites["S"]).token
    page = visit(f"{server.url}#{token}")
    button(page, "Menu").click()
    page.get_by_role("link", name="Back to the start").click()
    page.get_by_role("link", name="South, with bots").click()
    assert own_link(page) == f"{server.url}#{token}"

    address = page.url
    assert address == f"{server.url}#table/{created.game_id}/S"
    bookmarked = page.context.new_page()
    bookmarked.goto(address)
    expect(bookmarked.locator(".place.bottom .card")).to_have_count(12)
    expect(visit(address).get_by_role("heading", level=1)).to_have_text(
        "This address is not a link to the table"
    )


def test_a_closed_server_offers_visitors_nothing_that_needs_its_key_and_lets_the_operator_in(tmp_path, visit):
    with Server(tmp_path, *WEB, "--closed") as closed:
        page = visit(closed.url, PHONE)
        page.get_by_text("Tables here are by invitation").wait_for()
        assert page.get_by_role("link").count() == button(page, "Play against bots").count() == 0
        assert faults(page) == []
        button(page, "I run this server").click()
        page.get_by_label("Operator key").fill("operator_0123")
        page.keyboard.press("Enter")
        button(page, "Play against bots").click()
        expect(page.get_by_role("alert")).to_contain_text("not this server's operator key")
        assert faults(page) == []
        page.get_by_label("Operator key").fill(f" {closed.keys.operator_key} ")
        page.keyboard.press("Enter")
        expect(page.locator(".place.bottom .card")).to_have_count(12)
        assert closed.keys.operator_key not in page.evaluate("location.href + JSON.stringify(localStorage)")


def test_a_game_against_bots_takes_a_preset_or_the_last_house_rules(server, visit):
    page = visit(server.url)
    page.get_by_text("How to play").click()
    expect(page.locator(".rule-sheet")).to_contain_text("A trick is called a book.")
    house = {"rules": {"preset": "standard", "options": {"target": "11"}}}
    page.evaluate("form => localStorage['bid-whist / form'] = JSON.stringify(form)", house)
    page.reload()
    for rules, goal in (("Your last house rules", "Game to 11"), (PRESET_WORDS["straight"][0], "Game to 5")):
        page.get_by_label("Rules").select_option(label=rules)
        button(page, "Play against bots").click()
        expect(page.locator(".goal")).to_have_text(goal)
        page.goto(server.url)
