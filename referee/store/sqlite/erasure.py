"""Erasing a player's data from SQLite, and from the bytes of its files."""

import sqlite3

from referee.store.protocol import Conflict, Erasure, StoreError
from referee.store.tables import player_key

_TABLES_WITH_NAMES = ("games", "privates")


def erase(erasure: Erasure, connection: sqlite3.Connection) -> None:
    game_id, game = erasure.game_id, "(SELECT game FROM games WHERE game_id = ?)"
    connection.execute("BEGIN IMMEDIATE")
    with connection:
        if not connection.execute(
            "UPDATE games SET revision = revision + 1, result = ? "
            "WHERE game_id = ? AND created = ? AND head = ? AND revision = ?",
            (erasure.result, game_id, erasure.created, erasure.head, erasure.revision),
        ).rowcount:
            raise Conflict
        connection.execute(f"UPDATE privates SET private = ? WHERE game = {game}", (erasure.private, game_id))
        connection.executemany(
            f"UPDATE entries SET request = ? WHERE game = {game} AND seq = ?",
            [(request, game_id, seq) for seq, request in erasure.requests.items()],
        )
        connection.execute(
            "DELETE FROM labels WHERE game_id = ? AND label = ?", (game_id, player_key(erasure.player_id))
        )


def purge(connection: sqlite3.Connection) -> None:
    """`secure_delete` zeroes a row that is changed, but not the copies left behind when its page was repacked.

    So the tables that hold names are written anew, which zeroes all their pages. Unlike VACUUM, that
    leaves the logs alone, which are nearly all of the file.
    """
    _empty_write_ahead_log(connection)  # first too, so as to fail before the long part
    connection.execute("BEGIN IMMEDIATE")
    with connection:
        for table in _TABLES_WITH_NAMES:
            connection.execute(f"CREATE TABLE kept AS SELECT * FROM {table}")
            connection.execute(f"DELETE FROM {table}")
            connection.execute(f"INSERT INTO {table} SELECT * FROM kept")
            connection.execute("DROP TABLE kept")
    _empty_write_ahead_log(connection)


def _empty_write_ahead_log(connection: sqlite3.Connection) -> None:
    [(usual,)] = connection.execute("PRAGMA busy_timeout").fetchall()
    connection.execute("PRAGMA busy_timeout = 500").fetchall()  # moves wait meanwhile
    try:
        [(busy, _, _)] = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
    finally:
        connection.execute(f"PRAGMA busy_timeout = {usual}").fetchall()
    if busy:
        raise StoreError("The write-ahead log cannot be emptied while a backup or another program reads it.")
