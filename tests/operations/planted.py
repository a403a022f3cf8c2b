"""`referee`, with faults to order. The file `fault` in PLANTED_IN names the function that is to throw.

What it throws quotes the file `secrets`, as a careless exception might quote its arguments.
"""

import os
import threading
import warnings
from pathlib import Path

from referee.cli import main
from referee.service.games.transaction import Transaction
from referee.service.runtime.tasks import BackgroundTasks
from referee.service.streams.streams import Streams
from referee.service.streams.updates import Updates
from referee.store import SqliteStore

FOLDER = Path(os.environ["PLANTED_IN"])


class Careless:
    def __del__(self):
        throw()


def throw():
    secrets = (FOLDER / "secrets").read_text()
    raise RuntimeError(secrets) from KeyError(secrets)


def plant(owner, name):
    real = getattr(owner, name)

    def faulty(*args, **kwargs):
        if (FOLDER / "fault").read_text() != name:
            return real(*args, **kwargs)
        # The other ways in which Python prints a text of its own accord.
        warnings.warn((FOLDER / "secrets").read_text(), stacklevel=1)
        threading.Thread(target=throw).start()
        Careless()
        return throw()

    setattr(owner, name, faulty)


if __name__ == "__main__":
    for target in [
        (Transaction, "move"),
        (Transaction, "bot_move"),
        (Updates, "update"),
        (Updates, "export"),
        (SqliteStore, "append"),
        (Streams, "poll"),
        (BackgroundTasks, "stop"),
    ]:
        plant(*target)
    main()
