import json
import os
import re
import signal
import socket
import subprocess
import time

import pytest

from referee.cli.story import cards_text
from referee.engine.events import Dealt
from referee.log.entries import read_log
from tests.cli.commands import REFEREE, complaint, environment, run, run_apart


@pytest.fixture(scope="module", params=[["--set", "max_hands=1"], pytest.param([], marks=pytest.mark.slow)])
def demo(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    result = run_apart("demo", "--out", folder / "game.jsonl", *request.param, TMPDIR=folder)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout, folder / "game.jsonl"


def test_the_game_is_shown_and_audits_clean_until_a_card_is_changed(demo, tmp_path):
    said, log = demo
    entries = read_log(log)
    for dealt in (entry.event for entry in entries if isinstance(entry.event, Dealt)):
        assert all(f"{seat.word:<6} {cards_text(cards)}\n" in said for seat, cards in dealt.hands.items())
    assert f"Final score: {entries[-1].event.score}." in said and "the log is authentic" in said
    assert os.listdir(log.parent) == [log.name]

    again = said.splitlines()[-1].partition("referee ")[2].split()
    assert run("audit", log).returncode == run(*again).returncode == 0
    lines = log.read_text().splitlines()
    played = next(entry for entry in map(json.loads, lines[30:]) if entry["event"]["type"] == "card_played")
    card = played["event"]["card"]
    lines[played["seq"] - 1] = lines[played["seq"] - 1].replace(
        f'"{card}"', '"2C"' if card != "2C" else '"3C"'
    )
    (tmp_path / "changed.jsonl").write_text("\n".join(lines) + "\n")
    changed = run("audit", tmp_path / "changed.jsonl")
    assert changed.returncode == 1 and f"Entry {played['seq']} is the first bad one" in changed.stdout


def test_a_file_that_cannot_be_written_is_found_before_the_game(tmp_path):
    for out, words in ((tmp_path, "is a folder"), (tmp_path / "no" / "game.jsonl", "no such folder")):
        result = run("demo", "--out", out)
        assert words in complaint(result) and not result.stdout


@pytest.mark.slow
@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL, "a closed pipe"])
def test_however_it_ends_no_server_is_left(tmp_path, how):
    command, pipe = [*REFEREE, "demo", "--delay", "0.2"], subprocess.PIPE
    with subprocess.Popen(
        command, stdout=pipe, stderr=pipe, env=environment(TMPDIR=tmp_path), text=True
    ) as demo:
        try:
            port = int(re.search(r"127\.0\.0\.1:(\d+)", demo.stdout.readline())[1])
            next(line for line in demo.stdout if "bid" in line)
            demo.stdout.close() if how == "a closed pipe" else demo.send_signal(how)
            assert demo.wait(120) != 0 and "Traceback" not in demo.stderr.read()
        finally:
            demo.kill()
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", port))
    assert how == signal.SIGKILL or not os.listdir(tmp_path)


@pytest.mark.slow
def test_its_server_keeps_an_operators_warnings_off_the_terminal(tmp_path):
    command, pipe = [*REFEREE, "demo", "--set", "max_hands=1", "--delay", "0.03"], subprocess.PIPE
    with subprocess.Popen(command, stdout=pipe, stderr=pipe, env=environment(TMPDIR=tmp_path)) as demo:
        demo.stdout.readline()
        demo.send_signal(signal.SIGSTOP)  # as by Ctrl-Z, which the referee counts as an outage
        time.sleep(1)
        demo.send_signal(signal.SIGCONT)
        assert (demo.communicate(timeout=240)[1], demo.returncode) == (b"", 0)
