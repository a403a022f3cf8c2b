"""The examples in the auditor's manual and in the record format."""

import itertools
import re
import textwrap

import pytest

from referee.audit import audit, audit_file
from referee.audit.finding import Fault
from referee.engine.notation import parse_bid, parse_card
from tests.needs import ROOT

MANUAL, FORMAT, SHEETS = (
    (ROOT / name).read_text("utf-8") for name in ("docs/audit.md", "spec/records.md", "spec/sheets.md")
)


def block(language, at=0):
    return re.findall(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL)[at]


def test_the_manuals_hand_its_report_and_its_python(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "hand.txt").write_text(block("text"))
    assert block("console") == f"$ referee audit hand.txt\n{audit_file('hand.txt').text()}\n"
    solved = audit_file("hand.txt", solve=True).text()
    assert textwrap.indent(block("report"), "  ") in solved
    exec(block("python"), {})


def test_the_manuals_question():
    assert (
        block("console", 1)
        == f"$ referee audit aces.txt\n{audit(block('text', 1), name='aces.txt').text()}\n"
    )


@pytest.mark.parametrize(
    ("verdict", "record"),
    re.findall(r"<!-- verdict: (\w+) -->\n```text\n(.*?)```", FORMAT + SHEETS, re.DOTALL),
    ids=itertools.count(),
)
def test_the_formats_examples(verdict, record):
    assert audit(record).verdict == verdict


def test_the_table_of_spellings():
    rows = re.findall(
        r"^\| `(.+?)` \| `(.*)` \|$", FORMAT.partition("### Files and spellings")[2].partition("###")[0], re.M
    )
    assert len(rows) == 7
    for meaning, written in rows:
        parse = parse_bid if " " in meaning else parse_card
        assert {str(parse(each)) for each in written.split("`, `")} == {meaning}


def test_every_reason_and_key_of_a_report_is_specified():
    assert [name for name in (*Fault, *audit(block("text")).to_json()) if f"`{name}`" not in FORMAT] == []
