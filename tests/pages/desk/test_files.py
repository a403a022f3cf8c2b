"""Text and files at the desk."""

import pytest
from playwright.sync_api import expect

from referee import Rules
from referee.audit import audit
from referee.replay.html import render
from tests.audit.served import Server as Log
from tests.pages.desk.director import drop, paste, prompts, verdict
from tests.pages.visitors import LAPTOP, button, faults
from tests.replay.replayed import EVENING, RENEGE, TRICKSTER, results
from tests.servers import WEB, Server

pytestmark = pytest.mark.slow

SHEET = "Hand,Bidder,Bid,Books,NS,EW\r\n1,N,4,9,4,0\r\n"


def test_each_kind_of_file_is_pasted_or_dropped_as_it_was_saved(desk):
    log = Log(Rules(max_hands=1, target=0)).play().export()
    kinds = {"record": (RENEGE, "Irregular"), "sheet": (SHEET, "Irregular"), "export": (TRICKSTER, "Clean")}
    kinds["log"] = (log, "Clean")
    page = desk(LAPTOP)
    for text, word in kinds.values():
        paste(page, text)
        verdict(page, word)
        page.get_by_role("link", name="Another hand").click()

    encodings = ("utf-16", "utf-8-sig", "utf-16-le", "utf-8")
    files = {name: text.encode(how) for (name, (text, _)), how in zip(kinds.items(), encodings, strict=True)}
    drop(page, **files, picture=b"\x89PNG\r\n\x1a\n\0\0\0\r\xff")
    expect(page.locator(".report-files button")).to_have_text(
        ["record irregular", "sheet irregular", "picture unreadable", "export clean", "log clean"]
    )
    button(page, "sheet irregular").click()
    assert page.locator(".disputed").count() == 2
    with page.expect_download() as saving:
        button(page, "record irregular").click()
        button(page, "Save as a page").click()
    assert saving.value.suggested_filename == "record-ruling.html"
    assert saving.value.path().read_text("utf-8") == render([audit(RENEGE, name="record")])

    drop(page, log=log.encode())
    verdict(page, "Clean")
    assert "--public-key" not in page.inner_text("main")
    for scope in (page, page.locator("dialog")):
        button(scope, "Check this server's seal").click()
    verdict(page, "Tampered")
    drop(page, log=log.encode())  # what was asked of the last file is forgotten
    verdict(page, "Clean")


def test_an_error_points_at_its_line_and_the_rules_can_be_changed(desk):
    page = desk()
    page.fill("textarea", "half a record")
    slip = RENEGE.replace("4. S: AS", "4. S: AZ").replace("\n", "\r\n")
    files = {"slip.txt": slip.encode("utf-16"), "export.pbn": TRICKSTER.encode()}
    page.set_input_files(
        "[type=file]",
        [{"name": name, "mimeType": "text/plain", "buffer": data} for name, data in files.items()],
    )
    expect(page.locator("mark")).to_have_text("4. S: AZ 3D 3S 4S")
    assert faults(page) == []
    button(page, "Fix line 16").click()
    expect(page.get_by_role("alert")).to_contain_text("AZ")
    assert faults(page) == []
    page.keyboard.type("4. S: AS 3D 3S 4S")  # over the line, which is selected
    assert page.input_value("textarea") == RENEGE
    button(page, "Get the ruling").click()
    prompts(page, "West reneged")
    button(page, "Other rules").click()
    page.click("dialog [value=standard]")
    button(page, "Judge again").click()
    expect(page.locator(".verdict-about")).to_contain_text("Rules: standard")
    page.reload()
    expect(page.locator(".verdict-about")).to_contain_text("Rules: standard")
    expect(page.locator(".report-files button")).to_contain_text(["slip.txt", "export.pbn"])
    page.get_by_role("link", name="Another hand").click()
    expect(page.locator("textarea")).to_have_value("half a record")


def test_a_file_that_is_too_large_leaves_the_others_judged_even_after_a_reload(desk):
    page = desk()
    drop(page, film=32 * 2**20 + 1, record=RENEGE.encode())
    for _ in ("dropped", "reloaded"):
        prompts(page, "West reneged")
        expect(page.get_by_role("alert")).to_have_text("film was not judged. It is larger than 32 MiB.")
        page.reload()


def test_a_files_games_are_listed_with_the_worst_first(desk):
    page = desk()
    paste(page, EVENING)
    expect(page.locator(".report-files button")).to_have_text(
        ["Game 2 Sharks vs Jets irregular", "Game 1 Sharks vs Jets clean"]
    )
    prompts(page, "The score is wrong")
    page.locator(".report-files button").last.click()
    expect(page.locator(".verdict-outcome")).to_contain_text("Sharks win (time was called)")
    assert faults(page) == []
    drop(page, season=results(250).encode())
    expect(page.locator(".report-files")).to_contain_text("no room here for 50 more")


def test_a_closed_server_asks_for_its_key(desk, tmp_path):
    with Server(tmp_path, *WEB, "--closed") as closed:
        page = desk(url=closed.url)
        paste(page, RENEGE)
        page.get_by_label("Operator key").fill("guess")
        button(page, "Go on").click()
        expect(page.get_by_role("alert")).to_contain_text("not this server's operator key")
        page.get_by_label("Operator key").fill(closed.keys.operator_key)
        button(page, "Go on").click()
        prompts(page, "West reneged")
