import io
import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pexpect
import pytest

from referee.cli import main
from tests.audit.served import KEY, STRANGER, Server
from tests.audit.written import RENEGE, SAMPLES
from tests.records.test_files import ods, xls, xlsx
from tests.replay.replayed import TEAMS, TWO_QUESTIONS

COMMAND = [sys.executable, "-m", "referee", "audit"]


@pytest.fixture
def run(monkeypatch, capsys, tmp_path):
    """Runs the command in a copy of the samples, and gives its status, output and errors."""
    monkeypatch.chdir(shutil.copytree(SAMPLES, tmp_path / "samples"))

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["referee", "audit", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        return stopped.value.code, *capsys.readouterr()

    return run


@pytest.mark.parametrize(
    ("files", "status"),
    [
        ("whole-hand.txt", 0),
        ("whole-hand.txt stopped.txt", 3),
        ("renege.txt stopped.txt", 1),
        ("renege.txt card-twice.txt stopped.txt", 2),
        ("missing.txt whole-hand.txt", 2),
    ],
)
def test_the_exit_status_and_one_object_for_each_file(run, files, status):
    code, out, _ = run("--json", *files.split())
    assert (code, [json.loads(line)["file"] for line in out.splitlines()]) == (status, files.split())


def test_a_folder_ends_with_a_summary(run):
    _, out, errors = run(".")
    assert out.endswith("7 files: 1 clean, 1 unproved, 4 irregular, 1 unreadable.\n")
    assert (
        "./whole-hand.txt: clean. No rule was broken. The contract is made, and the hand scores NS 4, EW 0.\n"
        "  Not read, and so changing nothing:\n"
        "    Line 1: Thursday club, table 3\n7 files" in out
    )
    assert errors.startswith("Passed over 1 file ")


def test_rules_and_settings(run, tmp_path):
    (tmp_path / "house.toml").write_text('preset = "classic"\nrenege_books = 1\n')
    _, out, _ = run("renege.txt", "--json", "--rules", tmp_path / "house.toml", "--set", "target=3")
    assert json.loads(out)["rules"] == "classic, target=3, renege_books=1"
    assert "EW win (the other team reneged)" in run("renege.txt", "--set", "renege=game")[1]


def test_a_key_in_hex_or_in_a_file_and_receipts(run, tmp_path):
    server, log = Server().play(), tmp_path / "game.jsonl"
    log.write_text(server.export())
    (tmp_path / "key").write_text(f"{KEY.upper()}\r\n", "utf-8-sig")
    code, out, _ = run(log, "--public-key", tmp_path / "key", "--receipt", f"9:{server.entries[8].hash}")
    assert (code, "authentic" in out, "Receipt: entries 1 to 9" in out) == (0, True, True)
    assert run(log, "--public-key", STRANGER.public_key)[0] == 1
    assert run(log, "--receipt", f"8:{server.entries[8].hash}")[0] == 1
    assert run(log, "--rules", "classic")[0] == 2


def test_a_log_from_before_a_rotation_is_authentic_under_the_listed_keys(run, tmp_path):
    log, listed, newer = tmp_path / "game.jsonl", tmp_path / "keys", STRANGER.public_key
    log.write_text(Server().play().export())
    listed.write_text(f"{newer}\n{KEY}\n")
    for given in ([listed], [f"{newer}, {KEY}"], [KEY, "--public-key", newer], [f"{KEY[:40]}\n{KEY[40:]}"]):
        code, out, _ = run(log, "--public-key", *given)
        assert (code, f"sealed with the given key {KEY}" in out) == (0, True)
    assert run(log, "--public-key", f"{newer} {'0' * 64}")[0] == 1
    listed.write_text("\n")
    assert run(log, "--public-key", listed)[0] == 2


def test_the_key_variable_reads_as_the_flag_does(run, tmp_path, monkeypatch):
    log, listed = tmp_path / "game.jsonl", tmp_path / "club keys.txt"
    log.write_text(Server().play().export())
    listed.write_text(KEY)
    for given in (str(listed), f"{STRANGER.public_key} {KEY}", f"{KEY[:40]}\n{KEY[40:]}"):
        monkeypatch.setenv("REFEREE_PUBLIC_KEY", given)
        code, out, _ = run(log)
        assert (code, f"sealed with the given key {KEY}" in out) == (0, True)
    assert run(log, "--public-key", STRANGER.public_key)[0] == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--public-key", "nothing"], "no file has that name"),
        (["--public-key", "renege.txt"], "That file holds something else"),
        (["--public-key", ""], "64 hex digits"),
        (["--receipt", "9"], "SEQ:HASH"),
        (["--set", "tagret=9"], "Did you mean target"),
        (["--rules", "clasic"], "Did you mean classic"),
        (["--html", "./renege.txt"], "would overwrite"),
    ],
)
def test_a_bad_option_is_one_line_and_nothing_is_audited(run, arguments, cause):
    code, out, errors = run("renege.txt", *arguments)
    assert (code, out, errors.count("\n"), cause in errors) == (2, "", 1, True)


def test_an_empty_folder_is_not_clean(run, tmp_path):
    (tmp_path / "empty").mkdir()
    assert run(tmp_path / "empty")[0] == 2


def test_standard_input_and_a_title_that_stays_text():
    record = f"[red]\x1b]0;x\x07 :smile:\n{RENEGE}"
    done = subprocess.run([*COMMAND, "-"], input=record, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (1, "")
    assert "[red]\\x1b]0;x\\x07 :smile:" in done.stdout


def test_a_terminal_shows_a_progress_bar_and_the_reports_still_go_to_their_file(tmp_path, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    script = f'"$@" > {tmp_path / "out"}'
    terminal = pexpect.spawn("sh", ["-c", script, "sh", *COMMAND, "--json", str(SAMPLES)], timeout=120)
    shown = terminal.read().decode()
    assert "Auditing" in shown and "7/7" in shown
    assert len([json.loads(line) for line in (tmp_path / "out").read_text().splitlines()]) == 7


def test_solving_adds_best_play_to_every_file(run):
    status, out, _ = run("--solve", "renege.txt", "whole-hand.txt")
    assert (status, out.count("At best play from the opening lead NS take 10 books")) == (1, 2)
    assert json.loads(run("--solve", "--json", "renege.txt")[1])["hands"][0]["best_play"]["makeable"] is True


def test_solving_shows_its_progress_on_a_terminal():
    screen, status = pexpect.run(
        shlex.join([*COMMAND, "--solve", str(SAMPLES / "renege.txt")]), withexitstatus=True, timeout=120
    )
    assert (status, b"Solving file 1 of 1" in screen, b"49/49" in screen) == (1, True, True)


PROMPT = "Answer, or Enter to skip"


@pytest.fixture
def at_terminal(tmp_path, monkeypatch):
    """Runs a shell's line beside sheet.txt, types at each prompt in turn, and gives the status and all output."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TERM", "xterm")
    (tmp_path / "sheet.txt").write_text(TWO_QUESTIONS)

    def run(arguments, *replies):
        script, shown = f"{shlex.join(COMMAND)} {arguments}", io.StringIO()
        with pexpect.spawn(
            "sh", ["-c", script], timeout=120, encoding="utf-8", dimensions=(24, 200)
        ) as child:
            child.logfile_read = shown
            for keys in replies:
                child.expect_exact(PROMPT)
                child.send(keys)
            assert child.expect_exact([pexpect.EOF, PROMPT]) == 0, shown.getvalue()
        return child.exitstatus, shown.getvalue()

    return run


def test_two_questions_are_picked_in_turn_and_the_file_is_left_alone(at_terminal, tmp_path):
    status, shown = at_terminal("sheet.txt", "9\n", "1\n", "1\n")
    assert (status, "Sharks 3, Jets 4. Jets win (time was called)." in shown) == (0, True)
    assert re.findall('add the line "(.*)" to', shown) == ["Penalty: Sharks 2 (hand 2)", "Ended: time"]
    assert (tmp_path / "sheet.txt").read_text() == TWO_QUESTIONS


@pytest.mark.parametrize("keys", ["\n", "\x04"], ids=["Enter", "Ctrl-D"])
def test_a_skipped_question_stays_open_and_the_answer_before_it_holds(at_terminal, keys):
    status, shown = at_terminal("sheet.txt", "1\n", keys)
    prompt, _, report = shown.rpartition(PROMPT)[2].partition("\n")
    assert (status, "unreadable" in prompt, "sheet.txt: unreadable" in report) == (2, False, True)
    assert '"Ended: time"' in report and "Penalty" not in report


def test_no_progress_bar_is_drawn_over_a_question(at_terminal, tmp_path):
    (tmp_path / "whole.txt").write_text(TEAMS)
    status, shown = at_terminal(".", "1\n", "1\n")
    before, _, after = shown.partition("Take 2 from")
    assert (status, "Auditing" in before, "Auditing" in after) == (0, True, False)
    assert "2 files: 2 clean." in after


def test_names_in_a_question_cannot_drive_the_terminal(at_terminal, tmp_path):
    hostile = "[red]\x1b]0;x\x07"
    (tmp_path / f"{hostile}.csv").write_text(TWO_QUESTIONS.replace("Sharks", "Sha\x1b\x07rks"))
    _, shown = at_terminal("*.csv", "1\n", "1\n")
    assert "\x07" not in shown
    assert r"[red]\x1b]0;x\x07.csv, line 4" in shown and r"the score of Sha\x1b\x07rks" in shown


@pytest.mark.parametrize(
    "how", ["--json sheet.txt", "sheet.txt | cat", "sheet.txt < /dev/null", "- < sheet.txt"]
)
def test_nothing_is_asked_unless_a_person_is_at_both_ends(at_terminal, how):
    assert '"Ended: time"' in at_terminal(how)[1]


def test_answers_on_the_command_line_settle_a_record(run, tmp_path):
    (sheet := tmp_path / "sheet.txt").write_text(TWO_QUESTIONS)
    status, out, _ = run(sheet, "--json", "--answer", "Ended: time")
    assert (status, [each["line"] for each in json.loads(out)["questions"]]) == (2, [4])
    status, out, _ = run(sheet, "--json", "--answer", "Ended: time", "--answer", "Penalty: Sharks 2")
    assert (status, json.loads(out)["winner"]) == (0, "EW")


def test_a_folders_workbooks_are_audited_and_their_lock_files_are_not(run, tmp_path):
    rows = [line.split(",") for line in TEAMS.splitlines()]
    (night := tmp_path / "night").mkdir()
    for name, make in {"a.xlsx": xlsx, "b.XLS": xls, "c.ods": ods, "~$a.xlsx": xlsx}.items():
        (night / name).write_bytes(make(rows))
    status, out, errors = run(night, "--json")
    found = [(Path(each["file"]).name, each["score"]) for each in map(json.loads, out.splitlines())]
    assert found == [(name, {"NS": 5, "EW": 4}) for name in ("a.xlsx", "b.XLS", "c.ods")]
    assert (status, errors) == (0, "3 files: 3 clean.\n")
