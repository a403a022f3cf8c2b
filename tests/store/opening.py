"""Helpers for the stores' own tests."""

import asyncio
import sqlite3
import subprocess
from contextlib import asynccontextmanager, closing

from referee.store import PostgresStore, SqliteStore, StoreError, transfer


@asynccontextmanager
async def opened(store, on_change=lambda game_id: None):
    await store.open(on_change)
    try:
        yield store
    finally:
        await store.close()


async def refusal(store):
    try:
        async with opened(store):
            return "It opened."
    except StoreError as error:
        return str(error)


async def eventually(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.01)


def edit(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


def select(path, sql):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(sql).fetchall()


async def traces(store, text, backup, request):
    """Which of a database's files or its dump, and a new backup of it, hold the text."""
    if isinstance(store, SqliteStore):
        await transfer.back_up(SqliteStore(store._path), backup, transfer.Summary())
        # By another process: closing the file here would drop the locks of an open store.
        files = store._path.parent.glob(f"{store._path.name}*")
        commands = {file.name: ["cat", file] for file in files}
    else:
        url = request.getfixturevalue("postgres_url")
        await transfer.back_up(PostgresStore(url), backup, transfer.Summary())
        commands = {"dump": [request.getfixturevalue("postgres_cluster").program("pg_dump"), url]}
    return _holding(text, commands | {"backup": ["cat", backup]})


def _holding(text, commands):
    return [name for name, command in commands.items() if text.encode() in subprocess.check_output(command)]
