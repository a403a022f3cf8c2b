"""The releases, taken from git history, and the fixture `release`, which gives each in turn."""

import subprocess
import sys
from functools import cached_property

import pytest

from tests import needs
from tests.clients.programs import blocks, run
from tests.servers import Server

# Each line has a version and its commit, the newest last. The Makefile reads the file too.
# The hash is whole, because buf finds a short one only among the last 50 commits.
RELEASES = dict(
    line.split() for line in (needs.ROOT / "tests/promises/releases.txt").read_text().splitlines()
)


class Release:
    """A release's files. It is installed, in an environment of its own, when a test first runs it."""

    def __init__(self, version, folder):
        self.version, self.folder = version, folder
        command = [needs.program("git"), "archive", RELEASES[version]]
        archive = subprocess.run(command, cwd=needs.ROOT, capture_output=True)
        if archive.returncode:
            needs.missing(f"commit {RELEASES[version]} of the project's history")
        subprocess.run(["tar", "-x"], input=archive.stdout, cwd=folder, check=True)

    def blocks(self, page, language):
        return blocks(self.folder / page, language)

    @cached_property
    def python(self):
        run("uv", "venv", "--python", sys.executable, "venv", cwd=self.folder)
        run("uv", "pip", "install", "--python", "venv", ".[postgres]", cwd=self.folder)
        # Isolated, or today's checkout could be imported instead.
        python = (self.folder / "venv" / "bin" / "python", "-I")
        assert run(*python, "-c", "import referee; print(referee.__file__)").startswith(str(self.folder))
        return python

    @property
    def referee(self):
        return (*self.python, "-m", "referee")

    def server(self, data, *flags):
        return Server(data, *flags, env={"PYTHONPATH": ""}, program=self.referee)


@pytest.fixture(scope="session")
def releases(tmp_path_factory):
    return {version: Release(version, tmp_path_factory.mktemp(version).resolve()) for version in RELEASES}


@pytest.fixture(params=RELEASES)
def release(request, releases):
    """It takes seconds to install, so mark its tests `slow`."""
    return releases[request.param]


def only(*versions):
    return pytest.mark.parametrize("release", versions, indirect=True)


def since(version):
    versions = list(RELEASES)
    return only(*versions[versions.index(version) :])
