"""The guide "Write a bot" gives the results that it shows."""

import os
import shlex
import subprocess
import sys

import pytest

from tests.cli.commands import REFEREE, environment
from tests.needs import ROOT
from tests.test_docs import blocks

PAGE = "docs/write-a-bot.md"


@pytest.mark.slow
def test_the_guide(tmp_path):
    (tmp_path / "clients").symlink_to(ROOT / "clients")
    (folder := tmp_path / "my-bot").mkdir()
    (folder / "mybot.py").write_text("\n\n".join(blocks(PAGE, "python")))
    env = environment(PATH=os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]]))
    for session in blocks(PAGE, "console"):
        command, *shown = session.splitlines()
        words = shlex.split(command.removeprefix("$ referee "))
        done = subprocess.run([*REFEREE, *words], cwd=folder, env=env, capture_output=True, text=True)
        assert (done.returncode, done.stderr, done.stdout.splitlines()[: len(shown)]) == (0, "", shown)
        if "--out" in words:
            assert "seatings:\n  Board 3: " in done.stdout
