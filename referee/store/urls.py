"""The store that a `--database` value names."""

import re

from referee.store.postgres.store import PostgresStore
from referee.store.protocol import Store, StoreError
from referee.store.sqlite.store import SqliteStore

_FORMS = "Give a file's path, sqlite:///PATH or postgresql://USER@HOST/DATABASE."
# A mistyped URL or libpq's keyword form must not become the name of a file, password and all.
_NOT_A_PATH = re.compile(
    r"^$|^:memory:$|://|^(sqlite|postgres)\w*:|\b(host|dbname|password)\s*=", re.IGNORECASE
)


def store_for(url_or_path: str) -> Store:
    """A store, not yet opened, for a path, `sqlite:///relative`, `sqlite:////absolute` or `postgresql://...`."""
    text = url_or_path.strip()
    scheme, is_url, rest = text.partition("://")
    if is_url and scheme.lower() in ("postgresql", "postgres"):
        return PostgresStore(f"postgresql://{rest}")
    if is_url and scheme.lower() == "sqlite" and rest.startswith("/"):
        text = rest[1:]
    if _NOT_A_PATH.search(text):
        raise StoreError(f"That is not a database that the referee can use. {_FORMS}")
    return SqliteStore(text)
