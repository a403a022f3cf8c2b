"""Where a server keeps its keys and its games: the flags that `serve` shares with the operator's commands."""

import asyncio
from pathlib import Path
from typing import Annotated

import typer

from referee.cli.terminal import Failed
from referee.service import Keys, WrongKeys
from referee.service.access.keys import keys_for
from referee.store import SqliteStore, Store, StoreError, store_for

DEFAULT_DATA = Path("referee-data")
KEYS_FILE, DATABASE_FILE = "keys.json", "referee.db"

Data = Annotated[
    Path,
    typer.Option(envvar="REFEREE_DATA", metavar="DIR", help="The folder of the keys and the SQLite file."),
]
Database = Annotated[
    str | None,
    typer.Option(
        envvar="REFEREE_DATABASE", metavar="URL", help="postgresql://..., or another SQLite file than DIR's."
    ),
]


def store_in(data: Path, database: str | None) -> Store:
    return store_for(database) if database else SqliteStore(data / DATABASE_FILE)


def keys_in(data: Path) -> Keys:
    """The folder and its keys are made if they are missing, unless it has a database that others belong to."""
    path = data / KEYS_FILE
    if path.exists() or not (data / DATABASE_FILE).exists():
        return Keys.load(path, create=True)
    try:
        return asyncio.run(keys_for(store_in(data, None), path))
    except WrongKeys as error:
        raise Failed(f"{error} Put them in {path}.") from None
    except StoreError as error:
        raise Failed(str(error)) from None
