"""Running `referee match` from a benchmark."""

import json
import subprocess
import sys

from tests.needs import ROOT


def play(*arguments):
    """Its result. A forfeit ends the run, since it would stand in the figures as bad play."""
    command = [sys.executable, "-m", "referee", "match", "--json", *map(str, arguments)]
    result = json.loads(subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout)
    for side in result["sides"]:
        for fault in side["faults"]:
            sys.exit(f"On board {fault['board']}, {side['name']} {fault['what']}.\n{fault['output']}")
    return result
