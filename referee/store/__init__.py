"""Where games are kept: the `Store` protocol, and stores in memory, in SQLite and in PostgreSQL."""

from referee.store.memory import MemoryStore
from referee.store.postgres.store import PostgresStore
from referee.store.protocol import (
    Alarm,
    Append,
    Conflict,
    Damaged,
    ErasingStore,
    Erasure,
    GameState,
    Listing,
    Pulse,
    Query,
    Row,
    Store,
    StoredGame,
    StoreError,
)
from referee.store.sqlite.store import SqliteStore
from referee.store.urls import store_for

__all__ = [
    "Alarm",
    "Append",
    "Conflict",
    "Damaged",
    "ErasingStore",
    "Erasure",
    "GameState",
    "Listing",
    "MemoryStore",
    "PostgresStore",
    "Pulse",
    "Query",
    "Row",
    "SqliteStore",
    "Store",
    "StoreError",
    "StoredGame",
    "store_for",
]
