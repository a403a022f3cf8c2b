"""The program of a worker. Its requests and replies are pickles, on its standard input and output."""

import faulthandler
import os
import pickle
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from referee.engine.moves import Move
from referee.engine.seats import Team
from referee.engine.view import View
from referee.match.local_table import LocalTable
from referee.match.monitor import Monitor
from referee.match.sides import Strategy, load, seed_chance
from referee.match.terms import Terms
from referee.match.tracebacks import show_stack_when_terminated, write_traceback


def main(folder: Path) -> None:
    monitor = Monitor(folder)
    requests, replies = _take_pipes(monitor)
    faulthandler.enable()
    show_stack_when_terminated()

    def reply(message: object) -> None:
        pickle.dump(message, replies)
        replies.flush()

    terms, seating = pickle.load(requests)
    sys.path.insert(0, os.getcwd())  # only now, so that no file of the user's stands in for a module of ours
    functions = {team: seating.side(team).function for team in Team}
    strategies = {team: _load(terms, team, name, monitor) for team, name in functions.items() if name}
    table = LocalTable(terms, seating, strategies, monitor)
    reply("loaded")
    while True:
        match pickle.load(requests):
            case "play", boards:
                for board in boards:
                    reply(table.play(board))
            case "answer", *question:
                reply(table.answer(*question))


def _take_pipes(monitor: Monitor) -> tuple[BinaryIO, BinaryIO]:
    """Moves them out of reach of a side that reads its input, prints or forks."""
    requests, replies = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115 (open until the exit)
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(nothing, 1)

    def detach() -> None:
        """A child that kept the pipes would hide the worker's death, and one that played on would reply too."""
        os.dup2(nothing, requests.fileno())
        os.dup2(nothing, replies.fileno())
        monitor.close()

    if sys.platform != "win32":
        os.register_at_fork(after_in_child=detach)
    return requests, replies


def _load(terms: Terms, team: Team, function: str, monitor: Monitor) -> Strategy:
    """The team's function, with all that it prints sent to the team's own output."""
    output = monitor.outputs[team].fileno()

    def redirect() -> None:
        os.dup2(output, 1)
        os.dup2(output, 2)

    def call(view: View, legal: Sequence[Move]) -> object:
        redirect()
        return strategy(view, legal)

    redirect()
    seed_chance(terms, "loading")
    monitor.start(team, terms.startup)
    try:
        strategy = load(function)
    except BaseException as error:  # also a script's sys.exit()
        write_traceback(error, monitor.outputs[team])
        sys.exit(1)
    monitor.stop()
    return call


if __name__ == "__main__":
    with suppress(EOFError, BrokenPipeError):  # the match is over
        main(Path(sys.argv.pop()))  # a side that parses its arguments must find none
