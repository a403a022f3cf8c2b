"""The manual's examples run, and its links lead somewhere."""

import doctest
import os
import re
import shutil
import signal
import subprocess
import sys

import pytest

from referee.audit import audit
from referee.client import Client
from referee.engine.rules import OPTIONS
from tests.needs import ROOT, program

PAGES = [
    ROOT / "README.md",
    *ROOT.glob("docs/*.md"),
    *ROOT.glob("spec/*.md"),
    *ROOT.glob("clients/*/README.md"),
]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_sessions_at_the_prompt(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    test = doctest.DocTestParser().get_doctest("\n".join(blocks(page, "python")), {}, page, page, 0)
    failed, attempted = doctest.DocTestRunner().run(test)
    assert attempted and not failed


def test_the_embedding_guides_program():
    (code,) = blocks("docs/embedding.md", "python")
    assert "assert" in code
    exec(code, {})


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links(page):
    prose = re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)
    broken = []
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", prose):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{path}#{anchor}")
    assert broken == []


def test_the_readmes_dispute(tmp_path):
    hand, table, sheet = blocks("README.md", "text")
    assert audit(table).findings[0].reason == "MUST_FOLLOW_SUIT"
    for kept in (
        audit(sheet),
        audit(sheet.replace("0       -6", "4       -6") + "Sharks: Ann & Cy\nJets: Bo & Di"),
    ):
        assert (kept.verdict, kept.score, kept.winner, kept.round) == (
            "clean",
            {"NS": 4, "EW": -6},
            "NS",
            "1",
        )
    (tmp_path / "hand.txt").write_text(hand)
    command, *shown = blocks("README.md", "console")[0].splitlines()
    done = subprocess.run(
        [sys.executable, "-m", *command.split()[1:]], cwd=tmp_path, capture_output=True, text=True
    )
    assert (done.returncode, done.stdout.splitlines()[: len(shown)]) == (1, shown)
    assert (tmp_path / "hand.html").stat().st_size


def test_the_readme_counts_the_options():
    assert f"[{len(OPTIONS)} options]" in (ROOT / "README.md").read_text()


@pytest.mark.long
def test_the_readmes_make_targets_work_in_a_fresh_copy(tmp_path):
    shutil.copytree(
        ROOT, tmp_path / "copy", ignore=shutil.ignore_patterns(".*", "node_modules", "referee-data")
    )
    make = [program("make"), "--silent", "-C", tmp_path / "copy", f"PYTHON={sys.executable}"]
    assert "clean" in subprocess.check_output([*make, "demo"], text=True)
    with subprocess.Popen(
        [*make, "serve", "ARGS=--listen 127.0.0.1:0"],
        stdout=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as serving:
        try:
            with Client(serving.stdout.readline().split()[-1]) as client:
                assert len(client.create_game().invites) == 4
        finally:
            os.killpg(serving.pid, signal.SIGTERM)
    assert (tmp_path / "copy" / "referee-data" / "referee.db").exists()
