"""The manual's learner, trained and then played as a side of a match."""

import json
import shutil
import sys

import pytest

from tests.clients.programs import blocks, run, shell
from tests.needs import ROOT

pytest.importorskip("pettingzoo", reason="PettingZoo does not install on the newest Python")


@pytest.fixture
def folder(tmp_path):
    shutil.copy(ROOT / "docs/examples/learner.py", tmp_path)
    return {"cwd": tmp_path, "PYTHONPATH": str(ROOT)}


def interval_after(hands, folder):
    run(sys.executable, "learner.py", hands, **folder)
    match = "referee match python:learner:choose random --boards 60 --seed 1 --jobs 1 --json"
    return json.loads(shell(match, **folder))["interval"]


@pytest.mark.slow
def test_a_little_training_makes_it_stronger(folder):
    _, at_best_untrained = interval_after(0, folder)
    at_worst_trained, _ = interval_after(600, folder)
    assert at_worst_trained > max(0, at_best_untrained)


@pytest.mark.long
def test_the_manuals_commands_beat_random(folder):
    (commands,) = blocks(ROOT / "docs/environment.md", "bash")
    result = json.loads(shell(f"{commands.strip()} --json", **folder).partition("\n")[2])
    print(result["mean"], result["interval"])
    assert result["interval"][0] > 4
