import csv
import doctest
import json
import re
import shlex
import shutil
from collections import Counter
from hashlib import sha256

import openpyxl
import pytest

from referee.records.files import pages
from referee.standings import read_roster
from tests.audit.served import KEY, STRANGER, Server
from tests.cli.commands import complaint, run
from tests.needs import ROOT
from tests.standings.evenings import ONE_HAND, named, sheet
from tests.test_docs import blocks

EVENING = ROOT / "docs" / "examples" / "evening"
NAMES = ["=1+1", "a;@SUM(A1)", "\u202eevil\u2028+", "-Zoë [red]"]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "game.jsonl").write_text(Server(ONE_HAND, forge=named(*NAMES)).play().export(), "utf-8")
    (tmp_path / "sheet.csv").write_text(sheet("Ada, Bo, Cy, Di", "N, 4 no, 10"))
    return tmp_path


def test_the_manuals_examples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = ("table1.txt", "table2.txt", "copy.txt", "roster.txt", "roster.csv")
    first, second, start, forfeit, bye, *others = blocks("docs/tally.md", "text")
    for name, text in zip(names, (first, second, *others), strict=True):
        (tmp_path / name).write_text(text)
    shutil.copytree(EVENING, tmp_path / EVENING.relative_to(ROOT))
    assert (EVENING / "round2.csv").read_text().startswith(start)
    assert [(EVENING / name).read_text() for name in ("forfeit.txt", "bye.txt")] == [forfeit, bye]
    for session in blocks("docs/tally.md", "console"):
        command, shown = session.split("\n", 1)
        assert doctest.OutputChecker().check_output(
            shown, run(*shlex.split(command)[2:]).stdout, doctest.ELLIPSIS
        )
    typed, saved = (read_roster(pages((tmp_path / name).read_bytes())) for name in names[-2:])
    assert typed == saved


def scores_on_paper():
    """Each game of the example's rounds, scored from its bids and books with no help from the referee."""
    for path in EVENING.glob("round*.csv"):
        for game in path.read_text().split("\n\n")[1:]:
            _, header, *rows = game.splitlines()
            score = dict.fromkeys(header.split(",")[-2:], 0)
            for row in rows:
                if penalty := re.fullmatch(r"Penalty: (.+) (\d)", row):
                    score[penalty[1]] -= int(penalty[2])
                    continue
                _, bidders, bid, books, _, _ = row.split(",")
                level, over_six = int(bid[0]), int(books) - 6
                points = over_six if over_six >= level else -level
                score[bidders] += 2 * points if bid.endswith("no") else points
            yield score


def test_the_manuals_timed_evening_is_ranked_as_its_sheets_add_up():
    wins = Counter(["Queens", "Rise & Fly"])  # by the forfeit and the bye
    points, margin = Counter(), Counter()
    for score in scores_on_paper():
        loser, winner = sorted(score, key=score.get)
        lead = score[winner] - score[loser]
        wins[winner] += lead > 0
        points.update(score)
        margin.update({winner: lead, loser: -lead})
    expected = sorted(((wins[team], points[team], margin[team], team) for team in points), reverse=True)
    flags = "--answer", "Ended: time", "--rank-by", "wins,points,margin", "--json"
    found = json.loads(run("tally", EVENING, *flags).stdout)
    assert [(it["wins"], it["points"], it["margin"], it["name"]) for it in found["teams"]] == expected
    assert (len(expected), found["games"], found["complete"], found["notes"]) == (16, 32, True, [])


def test_a_spreadsheet_ends_in_the_checksum_of_its_other_rows(folder):
    run("tally", "sheet.csv", "--csv", "out.csv")
    *rows, last = (folder / "out.csv").read_bytes().splitlines(keepends=True)
    kind, *_, checksum = last.decode().strip().split(",")
    assert (kind, checksum) == ("checksum", f"sha256:{sha256(b''.join(rows)).hexdigest()}")


def test_names_stay_text_in_a_terminal_and_a_spreadsheet(folder):
    result = run("tally", ".", "--csv", "out.csv")
    assert result.returncode == 0 and all(line.isprintable() for line in result.stdout.split("\n"))
    assert "\\u202eevil\\u2028+" in result.stdout and "-Zoë [red]" in result.stdout
    text = (folder / "out.csv").read_text("utf-8-sig")
    rows = list(csv.DictReader(text.splitlines()))
    assert [row["kind"] for row in rows[:12]] == ["team"] * 4 + ["player"] * 8
    assert {"'=1+1", "a;'@SUM(A1)", "'-Zoë [red]"} < {row["name"] for row in rows}
    assert not re.search(r'(?m)(^|[,;])"?([=+@]|-\D)', text)
    players = json.loads(run("tally", "game.jsonl", "--json").stdout)["players"]
    assert {player["name"] for player in players} == set(NAMES)


def test_rules_are_for_the_sheets_and_keys_for_the_logs(folder):
    (folder / "other.jsonl").write_text(Server(ONE_HAND, 1).play().export(STRANGER))
    found = json.loads(run("tally", ".", "--json", "--rules", "classic", "--public-key", KEY).stdout)
    assert [(it["file"], it["reason"]) for it in found["left_out"]] == [("./other.jsonl", "tampered")]
    assert found["games"] == 2
    assert [it["points"] for it in found["teams"] if it["players"] == ["Ada", "Cy"]] == [8]


def test_with_no_game_it_fails_and_writes_nothing(folder):
    result = run("tally", "missing.txt", "--csv", "out.csv")
    assert result.returncode == 2 and "missing.txt: unreadable" in result.stdout
    assert not (folder / "out.csv").exists()


@pytest.mark.parametrize(
    ("command", "own"),
    [(("audit", "sheet.csv", "--html"), "page"), (("tally", "sheet.csv", "--csv"), "tally")],
)
def test_a_command_writes_over_its_own_kind_and_no_other(folder, command, own):
    (folder / "page").touch()
    run("audit", "game.jsonl", "--html", "page")
    run("tally", "game.jsonl", "--csv", "tally")
    (folder / "link").symlink_to("game.jsonl")
    (folder / "photo").write_bytes(b"\xff\xd8\xff\0")
    before = {path.name: path.read_bytes() for path in folder.iterdir()}
    for name in before.keys() - {own}:
        assert f"would overwrite {name}" in complaint(run(*command, name), 2)
    run(*command, own)
    assert [path.name for path in folder.iterdir() if path.read_bytes() != before[path.name]] == [own]


def test_the_demo_writes_over_nothing_but_a_log(folder):
    assert "not a game's log" in complaint(run("demo", "--out", "sheet.csv"), 2)


def test_other_papers_in_the_folder_are_named_and_leave_no_gap(folder):
    before = json.loads(run("tally", ".", "--json", "--csv", "standings.csv").stdout)
    (folder / "resaved.csv").write_text((folder / "standings.csv").read_text("utf-8-sig"), "utf-16")
    (folder / "who.csv").write_text("Team,Player 1,Player 2,Phone\nOwls,Ada,Cy,555 0100\n")
    (folder / "pairs.txt").write_text("Owls: Ada, Cy\nFoxes: Bo, Di\nBees: Eve, Flo\n")
    for name in ("table3.docx", "table4.JPG", "~$table5.xlsx"):
        (folder / name).write_bytes(b"\0")
    found = json.loads(run("tally", ".", "--json").stdout)
    names = ["pairs.txt", "resaved.csv", "standings.csv", "table3.docx", "table4.JPG", "who.csv"]
    assert [it["file"] for it in found["passed_over"]] == [f"./{name}" for name in names]
    assert found | {"passed_over": []} == before and found["complete"]
    assert run("tally", ".").stdout.startswith("Passed over:\n  ./pairs.txt: It looks like a roster")


def test_results_that_cannot_be_read_are_no_roster(folder):
    (folder / "round2.csv").write_text("Team,Player,Score\nOwls,Ada,lots\n")
    found = json.loads(run("tally", ".", "--json").stdout)
    assert [it["file"] for it in found["left_out"]] == ["./round2.csv"] and not found["complete"]


def test_the_roster_may_lie_among_the_games(folder):
    (folder / "club.txt").write_text("Owls: Ada, Cy\nFoxes: Bo, Di\n")
    found = json.loads(run("tally", "club.txt", "sheet.csv", "--roster", "./club.txt", "--json").stdout)
    assert [team["name"] for team in found["teams"]] == ["Owls", "Foxes"]
    assert found["left_out"] == found["passed_over"] == []


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--rank-by", "wins,luck"], "cannot be ranked by 'luck'"),
        (["--roster", "none.txt"], "none.txt: No such file"),
        (["--rules", "classic", "--set", "min_bid=9"], "min_bid cannot be"),
    ],
)
def test_a_mistake_in_a_flag_stops_it(folder, flags, words):
    assert words in complaint(run("tally", ".", *flags), 2)


def test_sheets_with_no_target_need_no_number_of_hands(folder):
    found = json.loads(run("tally", "sheet.csv", "--json", "--rules", "classic", "--set", "target=0").stdout)
    assert (found["teams"][0]["points"], found["undecided"]) == (8, [{"file": "sheet.csv", "ending": None}])


def test_a_question_stands_above_the_standings_until_it_is_answered(folder):
    (folder / "sheet.csv").write_text(sheet("Ada, Bo, Cy, $(Di)", "N, 4, 10") + "Game forfeited\n")
    shown = run("tally", ".", "--csv", "open.csv").stdout.splitlines()
    assert shown[0] == "Left out:" and shown[1].startswith("  ./sheet.csv: question. 'Game forfeited'")
    assert [line.partition(": --answer ")[2] for line in shown[2:5]] == [
        '"Forfeit: Ada & Cy"',
        "'Forfeit: Bo & $(Di)'",
        '"Ignore: Game forfeited"',
    ]
    assert shown[5:7] == ["", "1 game. The standings are incomplete."]
    assert "incomplete" in (folder / "open.csv").read_text().splitlines()[1]
    answers = "--answer", "Forfeit: Ada & Cy", "--answer", "Count: over six"
    answered = run("tally", "game.jsonl", "sheet.csv", *answers).stdout
    assert answered.startswith("2 games.\n") and "No file used the answer 'Count: over six'." in answered


def test_a_hidden_sheet_is_named(folder):
    book = openpyxl.Workbook()
    book.active["A1"], old = "Owls 7, Bees 2", book.create_sheet("Round 2")
    old["A1"], old.sheet_state = "Owls 1, Bees 7", "hidden"
    book.save("night.xlsx")
    assert "  night.xlsx, sheet Round 2: It is hidden." in run("tally", "night.xlsx").stdout
    assert "The sheet 'Round 2' is hidden, and was not read." in run("audit", "night.xlsx").stdout


@pytest.mark.parametrize("name", ["out.xlsx", "OUT.ODS"])
def test_csv_is_not_written_under_a_workbooks_name(folder, name):
    assert f"Name it {name[:3]}.csv" in complaint(run("tally", "sheet.csv", "--csv", name), 2)
    assert not (folder / name).exists()


def test_bids_that_only_a_team_made_are_not_shown_as_none(folder):
    (folder / "teams.txt").write_text(sheet("Eve, Flo, Gus, Hal", "Eve & Gus, 4, 13"))
    assert "Bids won" not in run("tally", "teams.txt").stdout
    run("tally", "teams.txt", "sheet.csv", "--csv", "out.csv")
    rows = csv.DictReader((folder / "out.csv").read_text("utf-8-sig").splitlines())
    bids = {row["name"]: row["bids_won"] for row in rows if row["kind"] == "player"}
    assert [bids[name] for name in ("Ada", "Cy", "Eve", "Gus", "Flo")] == ["1", "0", "", "", "0"]
