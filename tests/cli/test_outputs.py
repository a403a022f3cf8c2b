"""No command destroys a file."""

import csv
import json
from unittest.mock import Mock

import pytest

from referee.cli.commands.play import _clear_away, _save_log
from referee.cli.outputs import LOG, PAGE, TALLY, writer
from referee.engine.refusals import Malformed
from tests.audit.served import Server
from tests.cli.commands import complaint, run
from tests.replay.replayed import RENEGE

SAMPLES = {PAGE: "<!doctype html>\n<p>Zoë won</p>", TALLY: "\ufeffkind,name,note\r\nteam,Zoë,won\r\n"}


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path / "out"


def export(entries, head=None, fork=None):
    """Its first `entries`, sealed while the server was at `head`. From `fork` on, the game went another way."""

    def hash_of(seq):
        return f"other {seq}" if fork and seq >= fork else f"hash {seq}"

    lines = [{"seq": seq, "hash": hash_of(seq)} for seq in range(1, entries + 1)]
    if head:
        lines.append({"seal": {"head_seq": head, "head_hash": hash_of(head)}})
    return "".join(json.dumps(line) + "\n" for line in lines)


@pytest.mark.parametrize(
    "old",
    [
        "",
        export(3),
        export(3, 3),
        export(3, 5),
        export(6, 7),
        export(6, 8),
        export(6, 8).replace("\n", "\r\n"),
    ],
)
def test_a_log_replaces_an_export_that_it_extends(path, old):
    path.write_bytes(old.encode())
    writer(path, LOG)(export(6, 8))
    assert path.read_text() == export(6, 8)


@pytest.mark.parametrize(
    ("old", "words"),
    [
        (export(3, 3, fork=1), "another game"),
        (export(7, 7), "lacks"),
        (export(3, 3, fork=3), "lacks"),
        (export(6, 9), "lacks"),
        (export(3, 5, fork=5), "lacks"),
        (export(6, 8, fork=8), "lacks"),
        (export(3, 3) + "Bo disputes this\n", "not a game's log"),
        (export(0, 3), "not a game's log"),
        ('{"seal": 3}\n' * 2, "not a game's log"),
        ("\n", "not a game's log"),
    ],
)
def test_a_log_replaces_nothing_else(path, old, words):
    path.write_text(old)
    with pytest.raises(Malformed, match=words):
        writer(path, LOG)(export(6, 8))
    assert path.read_text() == old


@pytest.mark.parametrize("kind", SAMPLES)
def test_a_page_or_a_tally_is_replaced_until_somebody_changes_it(path, kind):
    writer(path, kind)(SAMPLES[kind].replace("won", "lost"))
    writer(path, kind)(SAMPLES[kind])
    ours = path.read_bytes()
    assert ours.startswith(SAMPLES[kind].encode())
    for changed in (ours.replace(b"won", b"one"), ours + b"a note\n", ours[:-3], SAMPLES[kind].encode()):
        path.write_bytes(changed)
        with pytest.raises(Malformed, match="would overwrite"):
            writer(path, kind)


def test_a_tallys_checksum_is_a_row_like_the_others(path):
    writer(path, TALLY)(SAMPLES[TALLY])
    *_, last = csv.DictReader(path.read_text("utf-8-sig").splitlines())
    assert (last["kind"], last["name"], last["note"][:7]) == ("checksum", "", "sha256:")


@pytest.mark.parametrize("kind", [LOG, PAGE, TALLY])
def test_a_file_that_appears_during_the_work_stays(path, kind):
    write = writer(path, kind)
    path.write_text("mine")
    with pytest.raises(Malformed, match="would overwrite"):
        write(export(1, 1))
    assert path.read_text() == "mine"


def test_an_audit_replaces_its_own_page_and_nobody_elses(path):
    for _ in range(2):
        assert run("audit", "-", "--html", path, typed=RENEGE).returncode == 1
    path.write_text("<!doctype html><h1>Our club</h1>")
    assert "would overwrite" in complaint(run("audit", "-", "--html", path, typed=RENEGE), 2)


def test_the_demo_refuses_a_log_before_it_plays(path):
    path.write_text(Server().play().export())
    result = run("demo", "--out", path)
    assert "another game" in complaint(result, 2) and not result.stdout


@pytest.mark.parametrize("command", ["audit x --html", "tally x --csv", "demo --out", "backup"])
def test_a_dash_makes_no_file(path, command):
    assert "standard output" in complaint(run(*command.split(), "-"), 2)
    assert not list(path.parent.iterdir())


def test_a_player_keeps_both_logs_of_a_game_that_ended_twice(path):
    logs = [export(3, 3), export(4, 4, fork=3), export(3, 3)]
    kept = [_save_log(Mock(export_log=Mock(return_value=log)), "token", "ab12", path) for log in logs]
    assert [file.name for file in kept] == ["ab12.jsonl", "ab12-2.jsonl", "ab12.jsonl"]
    assert [file.read_text() for file in kept] == logs


def test_a_finished_local_game_takes_only_its_own_files_away(path):
    (path / "seats").mkdir(parents=True)
    for name in ("invite", "seats/ab12-S-00.json", "seats/plan.txt"):
        (path / name).touch()
    _clear_away(Mock(), "ab12", path / "invite")
    assert [file.name for file in path.rglob("*.*")] == ["plan.txt"] and not (path / "invite").exists()
