"""The standings in a real browser, against a real server."""

import json

import pytest
from playwright.sync_api import expect

from tests.cli.commands import run
from tests.needs import ROOT
from tests.pages.desk.director import drop, reach
from tests.pages.visitors import LAPTOP, NARROW, PHONE, button, faults

pytestmark = pytest.mark.slow

EVENING = ROOT / "docs/examples/evening"
UNCLEAR = "Players: {}\nHand  Bidder  Bid  Result\n1  N  4  made 5\nEnded: time\n"
_ROWS = "rows => rows.map(row => [...row.cells].map(cell => cell.textContent.replace('−', '-')))"


@pytest.fixture
def standings(visit, server):
    def open_standings(screen):
        page = visit(f"{server.url}#standings", screen, instant=False)
        expect(button(page, "Add files")).to_be_visible()
        return page

    return open_standings


def counts(page, words):
    expect(page.locator(".standings-results > [role=status]")).to_have_text(words)


def teams(page):
    return page.get_by_role("region", name="Teams").locator("tbody tr").evaluate_all(_ROWS)


def drop_from_disk(page, *paths):
    """As the system does it, which is the only way to drop a folder."""
    browser = page.context.new_cdp_session(page)
    data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        browser.send("Input.dispatchDragEvent", {"type": kind, "x": 100, "y": 300, "data": data})


def test_the_paper_evening_is_ranked_as_the_command_ranks_it(standings, tmp_path):
    page = standings(PHONE)
    assert faults(page) == []
    drop_from_disk(page, EVENING / "round1.csv")
    counts(page, "8 games.")
    page.set_input_files("input[type=file]", sorted(EVENING.iterdir()))
    counts(page, "32 games.")
    button(page, "Yes, the team that is ahead wins").click()
    page.get_by_text("Rank in another order").click()
    page.get_by_label("Tie-break 2").select_option("Margin of points")
    expect(page.get_by_role("columnheader", name="Margin")).to_be_visible()

    flags = ["--answer", "Ended: time", "--rank-by", "wins,points,margin", "--csv", tmp_path / "out.csv"]
    ranked = json.loads(run("tally", EVENING, "--json", *flags).stdout)["teams"]
    keys = ("rank", "name", "wins", "points", "games", "bostons", "margin")
    rows = [[str(team[key]) for key in keys] for team in ranked]
    assert teams(page) == rows
    with page.expect_download() as download:
        button(page, "Save as CSV").click()
    assert (
        download.value.path().read_bytes() == (tmp_path / "out.csv").read_bytes().rpartition(b"checksum")[0]
    )
    assert faults(page) == []

    page.emulate_media(media="print")
    expect(page.locator("button:visible, summary:visible")).to_have_count(0)
    page.emulate_media(media="screen")
    page.get_by_role("link", name="Show large").click()
    page.set_viewport_size(LAPTOP)
    page.reload()
    expect(page.locator(".standings-large")).to_contain_text("32 games.")
    assert teams(page) == rows
    assert page.evaluate("document.documentElement.scrollHeight <= innerHeight")
    assert faults(page) == []


def test_questions_come_first_and_each_answer_goes_to_its_own_file(standings, tmp_path):
    files = {
        "week1/table.txt": UNCLEAR.format("Ann, Bo, Cy, Di"),
        "week2/table.txt": f"Game 1\n{UNCLEAR.format('Ann, Bo, Cy, Di')}Game 2\n{UNCLEAR.format('Bo, Ann, Di, Cy')}",
        "roster.txt": "<b>Owls</b>: Ann, Cy\nFoxes: Bo, Di\n",
        ".hidden": "",
    }
    for name, text in files.items():
        (tmp_path / "night" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "night" / name).write_text(text)
    for name in ("photo.jpg", "huge.txt"):
        with open(tmp_path / "night" / name, "wb") as file:
            file.truncate(33 << 20)
    page = standings(NARROW)
    drop_from_disk(page, tmp_path / "night")
    counts(page, "No game could be counted.")
    expect(page.get_by_role("alert")).to_have_text("night/huge.txt was not added. It is larger than 32 MiB.")
    expect(page.locator("h2")).to_have_text(["Open questions", "Not counted"])
    expect(page.locator(".standings-doubts li strong")).to_have_text(["night/photo.jpg", "night/roster.txt"])
    assert faults(page) == []

    for left in (2, 1, 0):
        reach(page, "Books over six")
        page.keyboard.press("Enter")
        expect(page.locator(".question:enabled")).to_have_count(left)
        expect(page.locator(".question")).to_have_count(left)
    counts(page, "3 games.")
    reach(page, "Use as the roster")
    page.keyboard.press("Enter")
    expect(page.get_by_role("rowheader").first).to_have_text("<b>Owls</b>")
    assert [row[:4] for row in teams(page)] == [["1", "<b>Owls</b>", "2", "10"], ["2", "Foxes", "1", "5"]]

    drop(page, **{"slip.txt": b"Round 8: Foxes 7, Foxes 2"})
    counts(page, "3 games. The standings are incomplete.")
    drop(page, **{"slip.txt": b"Round 8: Foxes 7, Ann & Cy 2"})
    button(page, "A correction: replace it").click()
    counts(page, "4 games.")
    drop(page, **{"slip.txt": b"Round 9: Foxes 7, Ann & Cy 2"})
    button(page, "Another game: keep both").click()
    counts(page, "5 games.")
    page.get_by_text("Files (6)").click()
    button(page, "Remove slip (2).txt").click()
    counts(page, "4 games.")
    button(page, "Answer again for night/week1/table.txt").click()
    counts(page, "3 games. The standings are incomplete.")
    assert faults(page) == []


def test_files_with_one_name_are_asked_about_one_by_one_and_none_is_lost(standings):
    def slip(round_, points=7):
        return {"slip.txt": f"Round {round_}: Foxes {points}, Owls 2".encode()}

    def foxes(games, points):
        counts(page, f"{games} games.")
        expect(page.locator("tbody tr").first.locator("td").nth(2)).to_have_text(str(points))

    page = standings(NARROW)
    # As when the first drop is still being read from a slow disk.
    page.evaluate("""() => {
        const read = Blob.prototype.arrayBuffer, gate = new Promise(open => { window.openGate = open });
        Blob.prototype.arrayBuffer = function () { return gate.then(() => read.call(this)) };
    }""")
    for round_ in (1, 2, 3, 4):
        drop(page, **slip(round_))
    page.evaluate("openGate()")
    counts(page, "1 game.")
    assert faults(page) == []
    button(page, "Another game: keep both").click()
    foxes(2, 14)
    page.reload()
    button(page, "All 2 are other games: keep them").click()
    foxes(4, 28)

    for round_ in (1, 2, 3, 4):
        drop(page, **slip(round_))
    drop(page, **slip(5))
    button(page, "Close").click()
    expect(page.get_by_role("alert")).to_have_text("slip.txt was not added.")
    drop(page, **slip(5))
    button(page, "Another game: keep it too").click()
    drop(page, **slip(5, points=9))
    button(page, "A correction: replace slip (5).txt").click()
    foxes(5, 37)


def test_bids_that_name_only_a_team_are_left_blank(standings, tmp_path):
    page = standings(LAPTOP)
    by_team, by_player = tmp_path / "teams.txt", tmp_path / "players.txt"
    by_team.write_text("Players: Ann, Bo, Cy, Di\nHand  Bidder  Bid  Books\n1  NS  4  13\n")
    by_player.write_text("Players: Eve, Flo, Gil, Hal\nHand  Bidder  Bid  Books\n1  Eve  4  13\n")
    page.set_input_files("input[type=file]", by_team)
    counts(page, "1 game.")
    expect(page.get_by_role("columnheader", name="Bids won")).to_have_count(0)
    page.set_input_files("input[type=file]", by_player)
    counts(page, "2 games.")
    rows = page.get_by_role("region", name="Players").locator("tbody tr").evaluate_all(_ROWS)
    bids = {row[1]: row[-2:] for row in rows}
    assert [bids[name] for name in ("Ann", "Eve", "Gil")] == [["", ""], ["1", "1"], ["0", "0"]]
