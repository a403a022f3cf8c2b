"""The first release, installed from git in an environment of its own, and the fixture `first_release`."""

import subprocess
import sys

import pytest

from tests import needs
from tests.clients.programs import run
from tests.servers import Server

COMMIT = "b259f31"


class Release:
    def __init__(self, folder):
        self.folder = folder
        self.referee = folder / "venv" / "bin" / "referee"
        # Isolated, or the checkout in the working directory would be imported instead.
        self.python = (folder / "venv" / "bin" / "python", "-I")

    def install(self):
        archive = subprocess.run(
            [needs.program("git"), "archive", COMMIT], cwd=needs.ROOT, capture_output=True
        )
        if archive.returncode:
            needs.missing(f"commit {COMMIT} of the project's history")
        subprocess.run(["tar", "-x"], input=archive.stdout, cwd=self.folder, check=True)
        run("uv", "venv", "--python", sys.executable, "venv", cwd=self.folder)
        run("uv", "pip", "install", "--python", "venv", ".[postgres]", cwd=self.folder)
        assert run(*self.python, "-c", "import referee; print(referee.__file__)").startswith(str(self.folder))
        return self

    def server(self, data, *flags):
        return Server(data, *flags, program=(self.referee,))


@pytest.fixture(scope="session")
def first_release(tmp_path_factory):
    """It takes seconds to install, so mark its tests `slow`."""
    return Release(tmp_path_factory.mktemp("release").resolve()).install()
