"""`referee backup`"""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from referee.cli.data import DEFAULT_DATA, KEYS_FILE, Data, Database
from referee.cli.outputs import refuse_dash
from referee.cli.transfer import copy, database_in, games
from referee.narration import printable
from referee.store import transfer


def backup(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The new file to write.")],
    data: Data = DEFAULT_DATA,
    database: Database = None,
) -> None:
    """Write every game, as of one moment, to a file. The server may keep running."""
    refuse_dash(file)
    summary = copy(partial(transfer.back_up, database_in(data, database), file))
    print(printable(f"Backed up {games(summary.games)}, {summary.open:,} open, to {file}."))
    print("It holds hidden cards, so keep it private.")
    keys = data / KEYS_FILE if (data / KEYS_FILE).exists() else f"the server's {KEYS_FILE}"
    print(printable(f"It does not hold the keys, and cannot be served without them: keep {keys} too."))
