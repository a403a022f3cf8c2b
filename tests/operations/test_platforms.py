"""What other machines need: Windows' event loop, and wheels for older processors."""

import asyncio
import sys
import tomllib

import pytest
from packaging.requirements import Requirement
from typer.testing import CliRunner

from referee.cli.parser import app
from referee.server.process import loop_for
from referee.service import BlockingReferee
from referee.store import PostgresStore
from tests.needs import ROOT
from tests.service.hosting import KEYS, OPERATOR


class _LikeWindows(asyncio.SelectorEventLoop):
    """Its usual loop cannot watch a socket, which is how psycopg waits."""

    def add_reader(self, *_):
        raise NotImplementedError

    add_writer = add_reader


def test_postgresql_gets_a_loop_that_psycopg_can_use(postgres_url, tmp_path, monkeypatch):
    for module in (asyncio, asyncio.events):
        monkeypatch.setattr(module, "new_event_loop", _LikeWindows)
    monkeypatch.setitem(sys.modules, "uvloop", None)
    store = PostgresStore(postgres_url)
    with BlockingReferee(store, KEYS) as referee:
        referee.create_game(OPERATOR)
    backup = CliRunner().invoke(app, ["backup", str(tmp_path / "backup"), "--database", postgres_url])
    assert "1 game" in backup.output, backup.exception
    with asyncio.Runner(loop_factory=loop_for(store)) as runner:
        runner.run(store.open(print))
        runner.run(store.close())


@pytest.mark.parametrize(
    ("system", "machine", "has_wheels"),
    [
        ("darwin", "x86_64", False),
        ("win32", "x86", False),
        ("darwin", "arm64", True),
        ("linux", "x86_64", True),
    ],
)
def test_cryptography_is_held_back_only_where_it_would_need_rust(system, machine, has_wheels):
    wanted = map(Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"])
    place = {"sys_platform": system, "platform_machine": machine}
    bounds = [
        each
        for each in wanted
        if each.name == "cryptography" and (not each.marker or each.marker.evaluate(place))
    ]
    allowed = [all(version in each.specifier for each in bounds) for version in ("48.0.1", "49.0.0")]
    assert allowed == [True, has_wheels]
