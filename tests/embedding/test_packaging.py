"""Installed outside the checkout, the package has all that it needs."""

import subprocess
import sys
import tarfile
import zipfile

import pytest

from tests.embedding.test_examples import CHECKS
from tests.needs import ROOT, missing, program
from tests.server.tables import Table
from tests.server.test_pages import check_pages
from tests.servers import WEB, Server

pytestmark = pytest.mark.slow


def sh(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """The wheel is built from the sdist, so it shows that the sdist is whole too."""
    folder = tmp_path_factory.mktemp("dist")
    sh(sys.executable, "-m", "build", "--installer", "uv", "--outdir", folder, ROOT, cwd=folder)
    return next(folder.glob("*.whl")), next(folder.glob("*.tar.gz"))


def test_the_wheel_and_sdist_hold_the_data_files_and_nothing_stray(built):
    wanted = {
        path.relative_to(ROOT).as_posix()
        for path in (ROOT / "referee").rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    assert {"referee/py.typed", "referee/v1/referee.proto"} <= wanted
    with zipfile.ZipFile(built[0]) as wheel:
        assert {name for name in wheel.namelist() if ".dist-info/" not in name} == wanted
    with tarfile.open(built[1]) as sdist:
        names = {name.partition("/")[2] for name in sdist.getnames()}
    assert names >= {*wanted, "spec/rules.md", "proto/referee/v1/referee.proto"}
    assert not [name for name in names if "node_modules" in name or name.startswith(".venv")]


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_commands_and_examples_run_from_an_install(source, built, tmp_path):
    if source == "git" and not (ROOT / ".git").exists():
        missing("the git repository")
    uv, python, referee = program("uv"), tmp_path / "env/bin/python", tmp_path / "env/bin/referee"
    sh(uv, "venv", "--python", sys.executable, "env", cwd=tmp_path)
    sh(
        uv,
        "pip",
        "install",
        "--python",
        python,
        built[0] if source == "wheel" else f"git+{ROOT.as_uri()}",
        cwd=tmp_path,
    )
    assert str(tmp_path) in sh(python, "-c", "import referee; print(referee.__file__)", cwd=tmp_path)

    sh(referee, "demo", "--out", "demo.jsonl", cwd=tmp_path)
    assert "clean" in sh(referee, "audit", "demo.jsonl", "--html", "demo.html", cwd=tmp_path).lower()
    assert "<script" in (tmp_path / "demo.html").read_text()
    sh(uv, "pip", "install", "--python", python, "fastapi", "bid-whist-referee[web]", cwd=tmp_path)
    for check in CHECKS:
        check(python, tmp_path)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_install_with_the_web_extra_serves_the_pages_without_node(source, built, tmp_path):
    if source == "git" and not (ROOT / ".git").exists():
        missing("the git repository")
    uv, python, tools = program("uv"), tmp_path / "env/bin/python", tmp_path / "tools"
    tools.mkdir()
    for name in ("git", "basename", "sed", "uname"):  # git's scripts call the others
        (tools / name).symlink_to(program(name))
    where = built[0].as_uri() if source == "wheel" else f"git+{ROOT.as_uri()}"
    sh(uv, "venv", "--python", sys.executable, "env", cwd=tmp_path)
    install = uv, "pip", "install", "--python", python, f"bid-whist-referee[web] @ {where}"
    sh("env", f"PATH={tools}", *install, cwd=tmp_path)
    with Server(
        tmp_path / "data", *WEB, env={"PATH": str(tools)}, program=[tmp_path / "env/bin/referee"]
    ) as server:
        check_pages(server.url)
        assert Table(server.over("json")).view().phase == "bidding"
