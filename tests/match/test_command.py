"""`referee match`, with its workers, its server and its clients."""

import json
import os
import shlex
import signal
import subprocess
import sys
import time

import pytest

from referee import Rules
from referee.audit import audit
from referee.match.output import result_json
from referee.match.terms import Terms
from tests.cli.commands import REFEREE, complaint, environment, run, run_apart
from tests.needs import ROOT

PYTHON = shlex.quote(sys.executable)
THIN_PLAYER = f"{PYTHON} {shlex.quote(str(ROOT / 'clients/python/player.py'))} {{invite}} {{server}}"
slow = pytest.mark.slow


def function(name):
    return f"python:tests.match.sides:{name}"


def client(habit):
    return f"{PYTHON} -m tests.match.client {habit} {{invite}} {{server}}"


@pytest.fixture
def notes(tmp_path):
    (folder := tmp_path / "notes").mkdir()
    return folder


@pytest.fixture
def match(notes, monkeypatch):
    monkeypatch.chdir(ROOT)

    def play(*arguments):
        done = run_apart(
            "match", "--json", "--seed", 1, "--jobs", 2, "--out", notes / "logs", *arguments, NOTES=notes
        )
        assert done.returncode == 0, done.stderr
        assert_all_gone(notes)
        return json.loads(done.stdout)

    return play


def assert_all_gone(notes):
    for path in notes.glob("*.pid"):
        with pytest.raises(ProcessLookupError):
            os.kill(int(path.stem), 0)


def test_the_bot_against_itself():
    shown = run("match", "builtin", "builtin", "--boards", 10, "--jobs", 2).stdout
    assert shown.startswith("builtin (1) and builtin (2) are too close to tell apart.\n")
    assert "is +0.00 points a hand (95% interval +0.00 to +0.00)" in shown


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--until-sure", "0"], "above 0"),
        (["--until-sure", "nan"], "above 0"),
        (["--out", ROOT], "is not empty"),
    ],
)
def test_mistaken_flags(flags, message):
    assert message in complaint(run("match", "builtin", "random", *flags), 2)


@slow
def test_a_function_that_cannot_be_loaded_stops_the_match_before_it_starts():
    done = run("match", "builtin", "random", "python:no_such_bot:choose")
    assert (done.returncode, done.stdout) == (2, "")
    assert "no_such_bot:choose did not load" in done.stderr and "No module named 'no_such_bot'" in done.stderr


@slow
def test_workers_stop_at_the_board_at_which_one_process_does(match, play_here):
    data = match("random", "random", "--until-sure", 1.5)
    alone = result_json(
        play_here(Terms(rules=Rules(), seed="1", boards=10_000, margin=1.5), "random", "random")
    )
    assert data["boards"] < 1000
    for key in ("boards", "interval", "verdict"):
        assert data[key] == alone[key]
    there, back = data["swings"][0]["replays"]
    assert audit_of(there["file"]).verdict == audit_of(back["file"]).verdict == "clean"
    assert run("replay", there["file"], "--hand", there["hand"]).returncode == 0


def audit_of(path):
    with open(path) as file:
        return audit(file.read())


@slow
def test_in_a_round_robin_no_function_meets_a_board_twice(match, notes):
    data = match(function("remembers"), "builtin", "random", "--boards", 4)
    assert [row["name"] for row in data["table"]] == ["builtin", "tests.match.sides:remembers", "random"]
    assert [pair["boards"] for pair in data["pairs"]] == [4, 4, 4] and not data["sides"][0]["forfeits"]
    # Each of the four boards has another dealer. A process bids once for each of its two seats.
    seen = [path.read_text().splitlines() for path in notes.iterdir() if path.is_file()]
    assert [(len(bids), len(set(bids))) for bids in seen] == [(8, 8)] * 4


@slow
@pytest.mark.parametrize(
    "flags", [("--boards", 5, "--set", "all_pass=redeal", "--set", "min_bid=4"), ("--boards", 1, "--games")]
)
def test_a_command_plays_the_same_boards_as_a_function(flags, match, play_here):
    data = match(THIN_PLAYER, "builtin", *flags)
    rules = Rules() if "--games" in flags else Rules(all_pass="redeal", min_bid=4)
    terms = Terms(rules=rules, seed="1", boards=flags[1], games="--games" in flags)
    alone = result_json(play_here(terms, function("first"), "builtin"))
    assert (data["mean"], data["interval"]) == (alone["mean"], alone["interval"])
    for served, local in zip(data["sides"], alone["sides"], strict=True):
        assert served | {"name": "", "seconds_per_move": 0} == local | {"name": "", "seconds_per_move": 0}
    replay = data["swings"][0]["replays"][0]
    assert audit_of(replay["file"]).verdict == "clean"


@slow
def test_a_client_learns_of_no_board_before_it_is_over_and_its_refused_moves_are_counted(match, notes):
    data = match(client("pries"), "builtin", "--boards", 2)
    assert [(side["refused_moves"], side["forfeits"]) for side in data["sides"]] == [(16, 0), (0, 0)]
    processes = [list(map(json.loads, path.read_text().splitlines())) for path in notes.glob("*.json")]
    assert sorted([note["seat"] + note["dealer"] for note in each] for each in processes) == [
        [seat + "N", seat + "E"] for seat in "ENSW"
    ]
    for note in (note for each in processes for note in each):
        assert note["export"].count('"type":"dealt"') == note["hand"] - 1 and note["logs"] == []


@slow
@pytest.mark.parametrize(
    ("sides", "kind", "what", "output"),
    [
        ((function("dies"), "builtin"), "crash", "exited with status 9", "dying"),
        ((function("leaves_a_trap"), "builtin"), "crash", "exited with status 9", "trap set"),
        ((function("hangs"), "builtin"), "timeout", "took more than 2 s for a move", "in think_for_ever"),
        ((function("raises"), THIN_PLAYER), "crash", "raised ZeroDivisionError", "1 / 0"),
        ((client("crashes"), "builtin"), "crash", "exited with status 3", "my last words"),
        ((client("hangs"), "builtin"), "timeout", "took more than 2 s for a move", "my last words"),
    ],
    ids=[
        "function dies",
        "function ends our bot's move",
        "function hangs",
        "served function raises",
        "client crashes",
        "client hangs",
    ],
)
def test_a_faulty_side_is_named_and_charged_and_the_match_goes_on(sides, kind, what, output, match):
    data = match(*sides, "--boards", 3, "--clock", 2 if kind == "timeout" else 60)
    side = data["sides"][0]
    (fault,) = side["faults"]
    assert (data["boards"], side["forfeits"], side["timeouts"]) == (3, 1, kind == "timeout")
    assert (fault["kind"], fault["board"], fault["what"]) == (kind, 2, what) and output in fault["output"]


@slow
def test_a_fault_shows_only_the_output_of_its_own_side(match):
    sides = match(function("chatters"), function("fails_at_the_end"), "--boards", 1)["sides"]
    assert "chatter" not in sides[1]["faults"][0]["output"] and not sides[0]["faults"]


@slow
def test_a_function_that_uses_chance_and_sets_plays_the_same_in_every_run(monkeypatch):
    monkeypatch.chdir(ROOT)
    monkeypatch.delenv("PYTHONHASHSEED", raising=False)
    one, two = (
        run(
            "match",
            function("tosses_a_coin"),
            "builtin",
            "--boards",
            12,
            "--seed",
            1,
            "--jobs",
            jobs,
            "--json",
        )
        for jobs in (1, 2)
    )
    assert json.loads(one.stdout)["interval"] == json.loads(two.stdout)["interval"]


@slow
@pytest.mark.parametrize(
    ("script", "flags", "what"),
    [
        ("exit 3", (), "exited with status 3 before it joined"),
        ("sleep 600", ("--startup", 2), "did not join within 2 s"),
    ],
)
def test_a_client_that_never_joins_forfeits_its_boards(script, flags, what, match):
    data = match(
        f"sh -c 'touch $NOTES/$$.pid; echo sorry; {script}' {{invite}}", "builtin", "--boards", 10, *flags
    )
    (fault,) = data["sides"][0]["faults"]
    assert (data["mean"], fault["forfeits"], fault["what"], fault["output"]) == (-7, 20, what, "sorry")


@slow
def test_ctrl_c_gives_the_result_so_far_and_leaves_no_process(notes):
    command = [*REFEREE, "match", client("hangs"), "builtin", "--clock", "600", "--out", notes / "logs"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, cwd=ROOT, env=environment(NOTES=notes)
    ) as running:
        while not (notes / "stuck").exists():
            assert running.poll() is None
            time.sleep(0.05)
        running.send_signal(signal.SIGINT)
        running.send_signal(signal.SIGTERM)
        assert running.stdout.read().startswith("The match was stopped. This is the result so far.")
    assert running.returncode == 130
    assert_all_gone(notes)
    assert audit_of(notes / "logs" / "board1-1v2.jsonl").verdict == "clean"
