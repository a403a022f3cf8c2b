"""`referee migrate`"""

from functools import partial
from typing import Annotated

import typer

from referee.cli.data import DEFAULT_DATA, Data, Database
from referee.cli.transfer import copy, database_in, games
from referee.engine.refusals import Malformed
from referee.store import PostgresStore, SqliteStore, transfer


def migrate(
    to: Annotated[str, typer.Option(metavar="URL", help="The new database: postgresql://...")],
    data: Data = DEFAULT_DATA,
    database: Database = None,
) -> None:
    """Copy every game from SQLite to PostgreSQL. Stop the server first; open games and tokens carry on."""
    source, target = database_in(data, database), database_in(data, to)
    if not isinstance(source, SqliteStore):
        raise Malformed(
            "The source must be a SQLite file, but --database or REFEREE_DATABASE names PostgreSQL."
        )
    if not isinstance(target, PostgresStore):
        raise Malformed("--to takes a URL that starts with postgresql://.")
    summary = copy(partial(transfer.migrate, source, target))
    print(f"Copied and checked {games(summary.games)}, {summary.open:,} open.")
    print("Start each node with the same keys and --database URL, and give your backups that URL too.")
    print("The SQLite file is marked as migrated, so that no command falls back on it.")
