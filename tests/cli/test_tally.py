import csv
import json
import re

import pytest

from tests.audit.served import KEY, STRANGER, Server
from tests.cli.commands import complaint, run
from tests.standings.test_standings import ONE_HAND, named, sheet
from tests.test_docs import blocks

NAMES = ["=1+1", "a;@SUM(A1)", "\u202eevil\u2028+", "-Zoë [red]"]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "game.jsonl").write_text(Server(ONE_HAND, forge=named(*NAMES)).play().export(), "utf-8")
    (tmp_path / "sheet.csv").write_text(sheet("Ada, Bo, Cy, Di", "N, 4 no, 10"))
    return tmp_path


def test_the_manuals_evening(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for number, text in enumerate(blocks("docs/tally.md", "text"), 1):
        (tmp_path / f"table{number}.txt").write_text(text)
    command, shown = blocks("docs/tally.md", "console")[0].split("\n", 1)
    assert run(*command.split()[2:]).stdout == shown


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
