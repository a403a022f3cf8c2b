"""Whole games, from the start page to the saved log."""

import pytest
from playwright.sync_api import expect

from referee import Rules
from referee.audit import audit_file
from referee.engine.rules import PRESETS
from tests.pages.visitors import (
    CLUB,
    PHONE,
    SIDEWAYS,
    button,
    due,
    follow_hint,
    hand_of,
    play_until,
    saved_log,
    sit_down,
    take_turn,
)

pytestmark = pytest.mark.slow
IN_CI = ("standard", "blind-kitty")


@pytest.mark.parametrize(
    "turn", [take_turn, pytest.param(follow_hint, marks=[pytest.mark.long, pytest.mark.timeout(1800)])]
)
@pytest.mark.parametrize(
    "preset", [name if name in IN_CI else pytest.param(name, marks=pytest.mark.long) for name in PRESETS]
)
def test_four_browsers_play_through_a_reload_and_a_restart(server, visit, preset, turn):
    """The highest bid ends a game in a hand or two. With the hints' bids it takes as long as a real one."""
    host = visit(f"{server.url}#new")
    host.locator(f"input[value={preset}]").check()
    rules = Rules.preset(preset, claims=True)
    if turn is take_turn and rules.top_level < rules.target:  # sets could cancel out for any number of hands
        rules = rules.amended({"target": str(rules.top_level)})
        host.get_by_text("House rules").click()
        host.get_by_label("Points to win").fill(str(rules.target))
    host.get_by_label("Your name").fill("Ada")
    button(host, "Open the table").click()
    pages, link = [host], host.get_by_label("Link for the table").input_value()
    for seat, screen in {"West": PHONE, "North": SIDEWAYS, "East": PHONE}.items():
        guest = visit(link, screen)
        sit_down(guest, f"Guest {seat}", seat)
        expect(host.get_by_text(f"Guest {seat}").first).to_be_visible()
        pages.append(guest)

    low = turn is follow_hint or preset == "standard"  # so that one short game goes through a pause too
    play_until(pages, lambda: len(hand_of(host)) == 9, level="3" if low else None)
    held = hand_of(host)
    host.reload()
    expect(host.locator(".place.bottom .card")).to_have_count(9)
    assert hand_of(host) == held

    server.kill()
    expect(host.get_by_text("Reconnecting")).to_be_visible()
    server.start()
    play_until(pages, lambda: due(host) == "over", turn)

    for page in pages:
        expect(page.locator(".outcome")).to_contain_text("Shuffle checked: nobody chose the cards")
        expect(page.get_by_text("Reconnecting")).to_be_hidden()
    report = audit_file(saved_log(pages[1]), public_key=server.keys.public_keys)
    assert (report.verdict, report.rules) == ("clean", rules)
    print(f"{preset}: {len(report.hands)} hands")
    totals = [report.score[team] for team in ("NS", "EW")]
    expect(host.locator(".totals strong")).to_have_text([str(total).replace("-", "−") for total in totals])


def test_one_tap_plays_against_bots_over_plain_http_at_a_club(server, visit):
    page = visit(server.url.replace("127.0.0.1", CLUB), PHONE)
    assert page.evaluate("[isSecureContext, 'subtle' in crypto, 'randomUUID' in crypto]") == [False] * 3
    sent = []
    page.on("request", lambda request: sent.append(request.url))
    button(page, "Play against bots").click()
    play_until([page], lambda: due(page) in ("ready", "over"), level="4")
    expect(page.locator(".outcome")).to_contain_text("Shuffle checked: nobody chose the cards")

    button(page, "Replay").click()
    expect(page.locator(".card-table .card:not(.back)").nth(47)).to_be_visible()
    assert sent and all(CLUB in url and "seat_" not in url and "?" not in url for url in sent)
