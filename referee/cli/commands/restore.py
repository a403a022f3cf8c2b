"""`referee restore`"""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from referee.cli.data import DEFAULT_DATA, KEYS_FILE, Data, Database
from referee.cli.transfer import copy, database_in, games
from referee.narration import printable
from referee.service.admin.restore import end_restored_games
from referee.store import Store, transfer


def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A file from `referee backup`.")],
    data: Data = DEFAULT_DATA,
    database: Database = None,
    keep_open_games: Annotated[
        bool, typer.Option("--keep-open-games", help="Let open games go on. Only if nobody has moved since.")
    ] = False,
) -> None:
    """Load a backup into a database with no games. Open games end: players may have seen later moves."""
    ended = 0

    async def prepare(store: Store) -> None:
        nonlocal ended
        if not keep_open_games:
            ended = await end_restored_games(store)

    summary = copy(partial(transfer.restore, file, database_in(data, database), prepare))
    if keep_open_games:
        print(f"Restored {games(summary.games)}, {summary.open:,} still open.")
    else:
        print(f"Restored {games(summary.games)}, and ended the {ended:,} that had been open.")
        if summary.open:
            print(f"Left as damaged, which only DeleteGame will touch: {games(summary.open)}.")
    print(
        printable(f"Before you serve, put the keys that these games were played with in {data / KEYS_FILE}.")
    )
