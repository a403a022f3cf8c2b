"""The bot of 1.0.0 as a side of a match: python:tests.benchmarks.released_bot:choose."""

import fnmatch
import importlib
import io
import pickle
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from tests.needs import ROOT
from tests.release import RELEASES


def import_release():
    """The whole package as it was released, from git, under another name."""
    command = ["git", "archive", f"{RELEASES['1.0.0']}:referee"]
    archive = subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout
    with tempfile.TemporaryDirectory() as folder, tarfile.open(fileobj=io.BytesIO(archive)) as files:
        for name in fnmatch.filter(files.getnames(), "*.py"):
            path = Path(folder, "released", name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(files.extractfile(name).read().replace(b"from referee", b"from released"))
        sys.path.insert(0, folder)
        return importlib.import_module("released.bots")


bots = import_release()


class AsReleased(pickle.Unpickler):
    """Makes today's values again from the release's classes, which its bot compares by identity."""

    def find_class(self, module, name):
        return super().find_class(module.replace("referee.", "released."), name)


def choose(view, legal):
    if len(legal) == 1:
        return legal[0]
    return str(bots.choose(*AsReleased(io.BytesIO(pickle.dumps((view, legal)))).load()))
