"""The clients in each release's manual that use nothing of the Python package, against today's server."""

import re
import shutil
import sys

import pytest

from referee import Rules
from referee.client import Client
from referee.protocol import Setup
from tests import needs
from tests.clients.conftest import typescript  # noqa: F401 (fixture)
from tests.clients.programs import TYPESCRIPT, run, shell
from tests.release import since

pytestmark = pytest.mark.slow
GUIDE = "docs/write-a-client.md"


@pytest.fixture
def seat(server):
    """The variables of somebody who holds an invite to play one hand against three bots."""
    with Client(server.address) as client:
        created = client.create_game(Setup(Rules(max_hands=1), bots="ESW"))
    return {"INVITE": created.invites["N"], "REFEREE_SERVER": server.address}


def with_uv(script):
    """uv does the same as pip in a fraction of the time."""
    script = script.replace("python3 -m venv", f"uv venv --python {sys.executable}")
    return script.replace(".venv/bin/pip install", "uv pip install --python .venv")


def test_the_guides_client_and_the_bare_player(release, server, seat, tmp_path):
    _, set_up, play = release.blocks(GUIDE, "sh")
    (tmp_path / "proto").symlink_to(release.folder / "proto")
    shell(with_uv(set_up), cwd=tmp_path)
    folder = tmp_path / "my-client"
    (folder / "client.py").write_text("\n\n".join(release.blocks(GUIDE, "python")))
    printed = shell(play, cwd=folder, REFEREE_SERVER=server.address)
    assert "The winner is TEAM_" in printed and "game.jsonl: clean" in printed

    shutil.copy(release.folder / "clients/python/player.py", folder)  # it needs the same stubs
    assert "Game over" in shell(release.blocks("clients/python/README.md", "sh")[1], cwd=folder, **seat)


def test_grpcurl(release, seat):
    needs.program("grpcurl")
    needs.program("jq")
    play, look = release.blocks("clients/grpcurl/README.md", "sh")
    assert "Game over" in shell(play, cwd=release.folder / "clients/grpcurl", **seat)
    assert '"code": "invite_' in shell(look, **seat)


@since("1.1.0")
def test_curl(release, server):
    needs.program("curl")
    needs.program("jq")
    printed = shell(*release.blocks(GUIDE, "bash"), REFEREE_URL=server.url)
    assert re.fullmatch(r"The winner is TEAM_\w+\n", printed)


@since("1.1.0")
def test_fetch(release, server):
    (code,) = release.blocks(GUIDE, "js")
    printed = run(needs.program("node"), "--input-type=module", "--eval", code, REFEREE_URL=server.url)
    assert re.fullmatch(r"The winner is TEAM_\w+\n", printed)


@pytest.mark.usefixtures("typescript")
def test_its_typescript_examples_run_with_todays_library(release, server, seat):
    page, settings = "clients/typescript/README.md", {"cwd": TYPESCRIPT, **seat}
    assert "Game over" in shell(release.blocks(page, "sh")[1], **settings)
    node = ("node", "--input-type=module", "--eval")
    game, *relays = release.blocks(page, "js")
    printed = run(*node, game, **settings)
    assert "authentic: true" in printed and "over: true" in printed
    for relay in relays:
        assert "result is in" in run(*node, relay, REFEREE_OPERATOR_KEY=server.keys.operator_key, **settings)
