import fcntl
import shutil

import pytest

from tests import needs
from tests.clients.programs import CLIENTS, TYPESCRIPT, blocks, run, shell


def _older(made, sources):
    return not made.exists() or any(source.stat().st_mtime > made.stat().st_mtime for source in sources)


@pytest.fixture(scope="session")
def typescript():
    """Gives the command for a program of the TypeScript client, which is built if it is missing or stale."""
    node, npm = needs.program("node"), needs.program("npm")
    sources = [*TYPESCRIPT.glob("*.json"), *(needs.ROOT / "proto").rglob("*.proto")]
    sources += [
        path for folder in ("src", "test", "examples") for path in (TYPESCRIPT / folder).rglob("*.ts")
    ]
    with open(TYPESCRIPT / "package.json") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if _older(TYPESCRIPT / "node_modules" / ".package-lock.json", [TYPESCRIPT / "package-lock.json"]):
            run(npm, "ci", cwd=TYPESCRIPT)
        if _older(TYPESCRIPT / "dist" / "src" / "index.js", sources):
            run(npm, "run", "build", cwd=TYPESCRIPT)
    return lambda name: (node, TYPESCRIPT / "dist" / f"{name}.js")


@pytest.fixture(scope="session")
def bare_folder(tmp_path_factory):
    """A copy of clients/python, set up as its README says."""
    top = tmp_path_factory.mktemp("bare")
    (top / "proto").symlink_to(needs.ROOT / "proto")
    folder = top / "clients" / "python"
    shutil.copytree(CLIENTS / "python", folder, ignore=shutil.ignore_patterns(".venv", "referee"))
    # uv does the same in a fraction of the time. The guide's test runs these commands with pip.
    script = blocks(folder / "README.md", "sh")[0].replace("python3 -m venv", "uv venv --python python3")
    shell(script.replace(".venv/bin/pip install", "uv pip install --python .venv"), cwd=folder)
    return folder


@pytest.fixture
def bare_player(bare_folder):
    return bare_folder / ".venv" / "bin" / "python", bare_folder / "player.py"


@pytest.fixture(scope="session")
def go_player():
    """Built as its README says. Go's cache makes that quick after the first time."""
    for tool in ("go", "protoc", "protoc-gen-go", "protoc-gen-go-grpc"):
        needs.program(tool)
    with open(CLIENTS / "go" / "build.sh") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        shell(blocks(CLIENTS / "go" / "README.md", "sh")[0], cwd=CLIENTS / "go")
    return (CLIENTS / "go" / "player",)


@pytest.fixture
def grpcurl_player():
    needs.program("grpcurl")
    needs.program("jq")
    return (CLIENTS / "grpcurl" / "play.sh",)
