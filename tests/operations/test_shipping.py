"""The Makefile's check of Python, the container's commands, and the notices of bundled code."""

import json
import os
import re
import shlex
import shutil
import socket
import subprocess
import sys
from urllib.parse import urlsplit

import pytest
import yaml

from referee.replay.html.page import page_of
from referee.server.files import PAGES
from tests.needs import ROOT, program
from tests.operations.probes import until
from tests.web_channel import fetch, post

OLD_PYTHON = '#!/bin/sh\n[ "$1" = -V ] && echo Python 3.9.6 || exit 1\n'


def script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)
    return path


def make(folder, *arguments):
    (folder / "pyproject.toml").touch()
    command = [program("make"), "-C", folder, "-f", ROOT / "Makefile", *arguments]
    return subprocess.run(command, capture_output=True, text=True, env={"PATH": os.environ["PATH"]})


@pytest.mark.parametrize(("text", "said"), [(OLD_PYTHON, "is Python 3.9.6."), (None, "older or missing")])
def test_make_says_first_that_python_is_too_old(tmp_path, text, said):
    python = script(tmp_path / "python3", text) if text else tmp_path / "absent"
    done = make(tmp_path, "serve", f"PYTHON={python}")
    assert done.returncode and "needs Python 3.11 or later" in done.stderr and said in done.stderr
    assert "make serve PYTHON=" in done.stderr and not (tmp_path / ".venv").exists()


@pytest.mark.parametrize("is_old", [True, False])
def test_make_replaces_only_an_environment_that_an_old_python_left(tmp_path, is_old):
    (tmp_path / "pyproject.toml").touch()
    script(
        tmp_path / ".venv/bin/python", OLD_PYTHON if is_old else f'#!/bin/sh\nexec {sys.executable} "$@"\n'
    )
    (tmp_path / ".venv/.runtime").touch()
    os.utime(tmp_path / ".venv/.runtime", (2**32 - 1,) * 2)
    planned = make(tmp_path, "--dry-run", "serve", "PYTHON=newer").stdout
    assert ("newer -m venv --clear .venv" in planned) == ("pip install" in planned) == is_old


def test_the_pages_and_each_saved_page_hold_the_notices_of_what_they_bundle():
    notices = (PAGES / "third-party-notices.txt").read_text()
    for package in ("preact", "uqr", "@bufbuild/protobuf", "@connectrpc/connect", "@connectrpc/connect-web"):
        assert re.search(rf"^{package} \d", notices, re.MULTILINE), package
    mit, bsd, apache = "Permission is hereby granted", "Redistributions in binary form", "4. Redistribution."
    assert all(words in notices for words in (mit, bsd, apache, "Copyright 2008 Google", "Connect Authors"))
    assert "third-party-notices.txt" in (PAGES / "index.html").read_text()
    assert mit in page_of([]) and "Jason Miller" in page_of([])


def instructions(name):
    lines = (ROOT / "Dockerfile").read_text().splitlines()
    return [line.partition(" ")[2] for line in lines if line.startswith(f"{name} ")]


@pytest.mark.slow
def test_the_images_commands_install_and_serve_as_the_compose_file_runs_them(tmp_path, postgres_url):
    """With no container: in a folder and an environment of their own, and on free ports of loopback."""
    source, uv = tmp_path / "src", program("uv")
    source.mkdir()
    for *names, _ in map(str.split, instructions("COPY")):
        for name in names:
            assert f"!{name}" in (ROOT / ".dockerignore").read_text().splitlines()
            (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, source / name)
    subprocess.run([uv, "venv", "-q", "--python", sys.executable, tmp_path / "env"], check=True)
    install = [word for word in shlex.split(instructions("RUN")[0]) if word != "--no-cache-dir"]
    subprocess.run([uv, *install, "-q", "--python", tmp_path / "env/bin/python"], cwd=source, check=True)
    shutil.rmtree(source)

    services = yaml.safe_load((ROOT / "deploy/compose.yaml").read_text())["services"]
    referee, postgres = services["referee"], services["postgres"]
    assert all(port.startswith("127.0.0.1:") for port in referee["ports"]) and "ports" not in postgres
    assert [port.split(":")[2] for port in referee["ports"]] == instructions("EXPOSE")[0].split()[::-1]
    with socket.create_server(("127.0.0.1", 0)) as probe:
        web = f"127.0.0.1:{probe.getsockname()[1]}"
    here = {
        "0.0.0.0:8080": web,
        "127.0.0.1:8080": web,
        "0.0.0.0:50051": "127.0.0.1:0",
        "/data": str(tmp_path / "data"),
        "postgresql://referee@postgres:5432/referee": postgres_url,
        "5432": str(urlsplit(postgres_url).port),
    }

    def moved(text):
        return re.sub("|".join(map(re.escape, here)), lambda found: here[found[0]], text)

    def passes(service):
        return not subprocess.run(map(moved, service["healthcheck"]["test"][1:]), env=env).returncode

    settings = dict(each.split("=") for each in instructions("ENV")[0].split()) | referee["environment"]
    env = {name: moved(value) for name, value in settings.items()}
    env["PATH"] = f"{tmp_path / 'env/bin'}{os.pathsep}{os.environ['PATH']}"
    entry = json.loads(instructions("ENTRYPOINT")[0])
    assert passes(postgres)
    with subprocess.Popen(
        [*entry, *referee["command"]], env=env, cwd=tmp_path, stdout=subprocess.PIPE
    ) as server:
        try:
            assert server.stdout.readline().startswith(b"Listening on")
            until(lambda: passes(referee))
            key = subprocess.check_output([*entry, "keys", "--operator-key"], env=env, text=True).strip()
            url = f"http://{web}/"
            assert fetch(f"{url}third-party-notices.txt").status == 200
            assert post(url, "CreateGame").status == 401
            assert post(url, "CreateGame", authorization=f"Bearer {key}").status == 200
        finally:
            server.terminate()
    assert server.returncode == 0 and not (tmp_path / "data/referee.db").exists()
