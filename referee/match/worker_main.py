"""The program of a worker. Its requests and replies are pickles, on its standard input and output."""

import faulthandler
import os
import pickle
import signal
import sys
from contextlib import suppress
from pathlib import Path

from referee.engine.seats import Team
from referee.match.local_table import LocalTable, print_error
from referee.match.monitor import Monitor
from referee.match.sides import load


def main(folder: Path) -> None:
    requests, replies = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115 (open until the exit)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # what a side prints is output, and no reply
    faulthandler.enable()
    if sys.platform != "win32":
        faulthandler.register(signal.SIGTERM, all_threads=False, chain=True)  # shows where a side hung

    def reply(message: object) -> None:
        pickle.dump(message, replies)
        replies.flush()

    terms, seating = pickle.load(requests)
    monitor, strategies = Monitor(folder), {}
    sys.path.insert(
        0, os.getcwd()
    )  # only now, so that none of the user's files stands in for a module of ours
    for team in Team:
        if function := seating.side(team).function:
            monitor.start(team, terms.startup)
            try:
                strategies[team] = load(function)
            except Exception as error:
                print_error(error)
                sys.exit(1)
            monitor.stop()
    table = LocalTable(terms, seating, strategies, monitor)
    reply("loaded")
    while True:
        match pickle.load(requests):
            case "play", boards:
                for board in boards:
                    reply(table.play(board))
            case "answer", *question:
                reply(table.answer(*question))


if __name__ == "__main__":
    with suppress(EOFError, BrokenPipeError):  # the match is over
        main(Path(sys.argv[1]))
