import subprocess
import sys
from pathlib import Path

import pytest

from referee.store import PostgresStore, StoreError, store_for


@pytest.mark.parametrize(
    ("text", "path"),
    [
        ("games.db", "games.db"),
        (" /data/my games?.db\n", "/data/my games?.db"),
        ("postgres.db", "postgres.db"),
        ("sqlite:///games.db", "games.db"),
        ("SQLite:////data/games.db", "/data/games.db"),
        ("~/games.db", Path.home() / "games.db"),
    ],
)
def test_a_path_is_a_sqlite_file(text, path):
    assert store_for(text)._path == Path(path)


@pytest.mark.parametrize("url", ["postgresql://u:p%40ss@db/x", "Postgres://db/x?user=a@b", "postgresql:///x"])
def test_a_postgres_url_is_a_postgres_store(url):
    assert isinstance(store_for(url), PostgresStore)


@pytest.mark.parametrize(
    "text",
    [
        "",
        ":memory:",
        "sqlite://",
        "sqlite://games.db",
        "mysql://u:hunter2@db/x",
        "postgresql+psycopg://u:hunter2@db/x",
        "postgresql:/u:hunter2@db/x",
        "host=db password=hunter2",
        "postgresql://u:hunter2%zz@db/x",
        "postgresql://u:a@hunter2@db/x",
        "postgresql://u:hunter2/a@db/x",
        "postgresql://u:hunter2",
        "postgresql://u:hunter2@db/x?nonsense",
    ],
)
def test_anything_else_is_refused_without_being_quoted(text):
    with pytest.raises(StoreError, match="postgresql://USER") as caught:
        store_for(text)
    assert "hunter2" not in str(caught.value)


def test_psycopg_is_needed_only_for_postgres():
    program = (
        "import sys; sys.modules['psycopg'] = None\n"
        "from referee.store import *\n"
        "print(store_for('games.db').shared)\n"
        "store_for('postgresql://db/x')"
    )
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert run.stdout == "False\n"
    assert run.stderr.endswith("pip install 'bid-whist-referee[postgres]'\n")
