"""Answers a server's requests, which come on standard input.

No process answers more than one, so nothing of a file outlives its audit, not even in a cache. With `fork`, this
process loads the code once, never reads a request, and keeps one child waiting for the next. With `once`, it
answers a request itself and exits.
"""

import gc
import json
import os
import signal
import sys
from contextlib import suppress
from importlib import import_module
from typing import NoReturn

from referee.engine.refusals import Malformed
from referee.worker import audits
from referee.worker.messages import receive, send

_JOBS = {b"audit": "referee.worker.audits", b"tally": "referee.worker.tallies"}
_HAND = b"Players: Ann, Bo, Cy, Di\nContract: Ann 4 uptown hearts\n1. Ann: AS 3S 4S 2H\n2. Di: 5S 6S 7S 8S\n"
_SHEET = b"Rules: classic\nPlayers: Ann, Bo, Cy, Di\nHand,Bidder,Bid,Books\n1,Ann,4 low,11\n2,Bo,3 no,8\n"
_RUNS_TO_SPECIALIZE = 10
"""Python speeds a function up after its first few calls."""


def _answer_request() -> None:
    job, settings, *files = receive(sys.stdin.buffer)
    try:
        reply = ["", *import_module(_JOBS[job]).answer(*files, **json.loads(settings))]
    except Malformed as error:
        reply = [str(error)]
    send(sys.stdout.buffer, [part.encode(errors="replace") for part in reply])


def _warm_up() -> None:
    """Does ahead of time what every child would repeat: imports, and compiling patterns and the page's template."""
    for module in (*_JOBS.values(), "referee.audit.log.auditor"):
        import_module(module)
    audits.answer(_SHEET, page=True)
    for _ in range(_RUNS_TO_SPECIALIZE):
        audits.answer(_HAND, replay=True)
    gc.freeze()  # or a child's first collection copies all of this process's memory


def _answer_in_child() -> int:
    """The child's exit status. SIGTERM ends both processes."""
    signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGTERM})  # until it is known whom to kill
    child = os.fork()
    signal.signal(signal.SIGTERM, (lambda *_: _end(child)) if child else signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGTERM})
    if not child:
        try:
            _answer_request()
            os._exit(0)
        finally:
            os._exit(1)
    _, status = os.waitpid(child, 0)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    return os.waitstatus_to_exitcode(status)


def _end(child: int) -> NoReturn:
    with suppress(OSError):  # it has just exited
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)  # a server that is a container's first process reaps no orphans
    os._exit(1)


def _fork_for_each_request() -> int:
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)  # an embedder may ignore it, which hides a child's status
    # The first request is already waiting, and may need little of what warming up loads.
    if not (status := _answer_in_child()):
        _warm_up()
    while not status:
        status = _answer_in_child()
    return status


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which then ends its workers
    if sys.argv[1] == "fork":
        os._exit(_fork_for_each_request())
    _answer_request()
