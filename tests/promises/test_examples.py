"""The examples in each release's manual, as they were, run with today's package."""

import doctest
import json
import os
import re
import runpy
import sys

import pytest

from referee import Rules
from referee.audit import audit_file
from referee.conformance.local import local_table
from referee.conformance.runner import run_case
from tests import needs
from tests.cli import commands
from tests.clients.programs import run
from tests.embedding import club, test_examples
from tests.release import only, since
from tests.spec import prose
from tests.spec.script import to_case

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run_session(release, page):
    test = doctest.DocTestParser().get_doctest("\n".join(release.blocks(page, "python")), {}, page, page, 0)
    failed, attempted = doctest.DocTestRunner().run(test)
    assert attempted and not failed


def run_blocks(examples):
    assert examples
    names = {}
    for example in examples:
        exec(example, names)


def run_console(release, page):
    """Returns the exit status, the lines printed, and the lines that the page shows."""
    command, *shown = release.blocks(page, "console")[0].splitlines()
    done = commands.run(*command.split()[2:])
    return done.returncode, done.stdout.splitlines(), shown


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_sessions_at_the_prompt(release, page):
    run_session(release, page)


@since("1.1.0")
def test_the_solvers_session(release):
    run_session(release, "docs/solver.md")


@pytest.mark.parametrize("page", ["docs/audit.md", "docs/bot.md", "docs/embedding.md"])
def test_python_blocks(release, page, tmp_path):
    (tmp_path / "hand.txt").write_text(release.blocks("docs/audit.md", "text")[0])
    run_blocks(release.blocks(page, "python"))


def test_the_python_clients_page(release, server, monkeypatch):
    monkeypatch.setenv("REFEREE_OPERATOR_KEY", server.keys.operator_key)
    examples = release.blocks("docs/client.md", "python")
    run_blocks([each.replace("localhost:50051", server.address) for each in examples])


@pytest.mark.parametrize("page", ["README.md", "docs/audit.md"])
def test_an_audit_at_the_command_line_gives_the_same_verdict_and_finding(release, page, tmp_path):
    def without_the_sentence(finding):
        return re.sub(r": .* \[", " [", finding)

    (tmp_path / "hand.txt").write_text(release.blocks(page, "text")[0])
    status, printed, shown = run_console(release, page)
    assert (status, printed[0].startswith(shown[0])) == (1, True)
    assert without_the_sentence(shown[1]) in map(without_the_sentence, printed)
    assert (tmp_path / "hand.html").exists() == (page == "README.md")


def test_a_replay_at_the_command_line(release, tmp_path):
    (tmp_path / "three-books.txt").write_text(*release.blocks("docs/replay.md", "text"))
    status, printed, shown = run_console(release, "docs/replay.md")
    assert (status, printed) == (0, shown)


@since("1.1.0")
def test_a_tally_at_the_command_line(release, tmp_path):
    for number, sheet in enumerate(release.blocks("docs/tally.md", "text"), 1):
        (tmp_path / f"table{number}.txt").write_text(sheet)
    status, printed, shown = run_console(release, "docs/tally.md")
    # Since 1.2.0 the players' table is ranked, and has more columns. test_commands.py compares its figures.
    teams = shown[: shown.index("", 2)]
    assert (status, printed[: len(teams)]) == (0, teams)


def test_the_rule_books_examples(release):
    examples = prose.examples("example", release.folder / "spec")
    assert examples and [each.name for each in examples if run_case(local_table, to_case(each))] == []


def test_each_option_keeps_its_standard_and_its_values(release):
    def parsed(word):
        return json.loads(word) if re.fullmatch(r"\d+|true|false", word) else word

    table = (release.folder / "spec/options.md").read_text()
    rows = re.findall(r"(?m)^\| `(\w+)` \| (\S+) \| (.+?) \|", table)
    assert len(rows) >= 25
    for option, standard, values in rows:
        assert getattr(Rules(), option) == parsed(standard)
        for value in re.split(", | to ", values):
            # With no jokers and a last hand, no value conflicts with another option.
            Rules(**{"jokers": 0, "max_hands": 1, option: parsed(value)})


@pytest.fixture
def programs(release, monkeypatch):
    """Points the checks of today's example programs at the release's."""
    monkeypatch.setattr(test_examples, "EXAMPLES", release.folder / "docs/examples")
    monkeypatch.setattr(club, "ROOT", release.folder)


@pytest.mark.parametrize("name", ["simulation", "blocking", "mounted"])
def test_example_programs(release, programs, name, tmp_path):
    getattr(test_examples, f"check_{name}")(sys.executable, tmp_path)


@only("1.0.0")
def test_the_web_back_end(release, tmp_path, monkeypatch):
    """Later manuals do not have this program, so its check comes from the release too."""
    run("uv", "pip", "install", "--python", sys.executable, "--target", tmp_path / "packages", "aiohttp")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "packages"), prepend=os.pathsep)
    monkeypatch.setattr(needs, "ROOT", release.folder)
    checks = runpy.run_path(release.folder / "tests/embedding/test_examples.py")
    checks["check_web_back_end"](sys.executable, tmp_path)


@since("1.1.0")
def test_the_club_site(release, programs, tmp_path):
    test_examples.check_club_site(sys.executable, tmp_path)


@since("1.1.0")
def test_the_duplicate_round(release, programs, tmp_path):
    test_examples.run(sys.executable, "duplicate.py", tmp_path, "1500")
    first, second = reports = [audit_file(path) for path in tmp_path.iterdir()]
    assert [(report.verdict, len(report.hands)) for report in reports] == [("clean", 4)] * 2
    assert [hand.events[0] for hand in first.hands] == [hand.events[0] for hand in second.hands]


def test_its_stores_keep_todays_contract(release, tmp_path):
    (tmp_path / "test_guide.py").write_text(release.blocks("docs/storage.md", "python")[0])
    own_store = (release.folder / "docs/examples/own_store.py").read_text()
    (tmp_path / "own_store.py").write_text(own_store)
    (tmp_path / "test_own.py").write_text(OWN_STORE)
    run(sys.executable, "-m", "pytest", "-q", "-W", "error", PYTEST_DISABLE_PLUGIN_AUTOLOAD="1")


OWN_STORE = """
import pytest
from own_store import DocumentStore
from referee.testing import StoreContract

class TestDocumentStore(StoreContract):
    @pytest.fixture
    def stores(self, tmp_path):
        return lambda: DocumentStore(tmp_path / "platform.db")
"""
