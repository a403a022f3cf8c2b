"""Starting a process that gives way to the server."""

import os
import subprocess
import sys
from contextlib import suppress

_NICENESS = 10
"""At 19, an audit on a busy machine would starve until its time ran out."""


def start_in_background(module: str, *arguments: str) -> subprocess.Popen[bytes]:
    """Runs a module of ours at low priority, with pipes for its input and output.

    Not by the event loop: uvloop forks, which copies the server's page tables and runs gRPC's fork handlers.
    """
    process = subprocess.Popen(
        # -P: a folder named referee in the working directory is not ours to run.
        [sys.executable, "-P", "-m", module, *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        creationflags=getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0),  # only Windows has it
    )
    with suppress(AttributeError, OSError):  # at once, because its imports cost more than most audits
        os.setpriority(os.PRIO_PROCESS, process.pid, os.getpriority(os.PRIO_PROCESS, 0) + _NICENESS)
    return process
