import os

import pytest

from referee.log.entries import read_entries, read_log
from referee.log.files import MAX_FILE_BYTES, decode, log_lines, log_text, write_text
from tests.engine.table import complaint
from tests.spec.test_log import LINES, SEAL


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", " \n\t\n"])
def test_a_log_that_was_saved_anew_is_the_same_log(tmp_path, encoding, line_end):
    path = tmp_path / "game.jsonl"
    path.write_bytes(line_end.join([*LINES, SEAL]).encode(encoding))
    assert read_log(path) == read_entries(LINES)


@pytest.mark.parametrize(
    "text",
    ["N: A♠", "MZ's table", "# coding: cp1252\n♥", "a" * 300_000 + " Zoë"],
    ids=["suits", "like a program", "like a declaration", "late accent"],
)
def test_utf_8_is_never_taken_for_anything_else(text):
    assert decode(text.encode()) == text


def test_only_a_line_feed_ends_a_line():
    assert log_lines("a\u2028b\n\n c\x85d \n") == [(1, "a\u2028b"), (3, "c\x85d")]
    assert log_text(["a", "b"]) == "a\nb\n"


def test_what_is_no_text_or_too_much():
    assert complaint(decode, b"PK\x03\x04\x14\0\x06\x81 and so on").startswith("The file is not text.")
    assert complaint(decode, bytes(MAX_FILE_BYTES + 1)) == "The file is larger than 32 MiB."
    assert decode(b"") == ""


def test_writing_keeps_the_files_mode_and_follows_a_link(tmp_path):
    target, link = tmp_path / "game.jsonl", tmp_path / "link"
    target.touch(mode=0o600)
    link.symlink_to(target)
    write_text(link, "zoë\n")
    assert (target.read_bytes(), target.stat().st_mode & 0o777, link.is_symlink()) == (
        "zoë\n".encode(),
        0o600,
        True,
    )


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def disk_full(_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "game.jsonl"
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(OSError, match="No space") as caught:
        write_text(path, "new")
    assert (caught.value.filename, path.read_text(), list(tmp_path.iterdir())) == (str(path), "old", [path])
