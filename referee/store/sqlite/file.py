"""The SQLite file: its lock, its version, and connections to it."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from referee.store.protocol import Damaged, StoreError
from referee.store.sqlite.schema import STEPS
from referee.store.tables import check_version

APPLICATION_ID = int.from_bytes(b"BidW")
LEAST_VERSION = (3, 24)
"""The first with ON CONFLICT DO UPDATE."""
_ZEROED_SINCE = 3
"""Files of earlier schema versions were written without `secure_delete`, so their free space may hold names."""


class Held(StoreError):
    """Another store has the file open."""


class Anchor:
    """The files of an open database. SQLite goes on writing to deleted ones, and those commits die with it."""

    def __init__(self, connection: sqlite3.Connection, path: Path) -> None:
        schema_version(connection, path)  # a connection opens the write-ahead log at its first read
        real = path.resolve()
        self._files = {name: os.stat(name) for name in (str(real), f"{real}-wal")}

    def loss(self) -> StoreError | None:
        for name, opened in self._files.items():
            try:
                if os.path.samestat(os.stat(name), opened):
                    continue
            except FileNotFoundError:
                pass
            except OSError as error:
                return failure(Path(name), error)
            return StoreError(
                f"{name} was deleted, moved or replaced while in use. Put it back, or stop the server."
            )
        return None


def failure(path: Path, error: Exception) -> StoreError:
    """SQLite's and the system's messages name causes and tables, never values. Python's own may quote text."""
    name = getattr(error, "sqlite_errorname", "")
    if name == "SQLITE_NOTADB":
        return StoreError(f"{path} is not a SQLite database.")
    if name.startswith("SQLITE_CORRUPT"):
        return Damaged(f"{path} is damaged or cut short: SQLite cannot read it.")
    if isinstance(error, OSError):
        return StoreError(f"Cannot use {path}: {error.strerror}.")
    cause = str(error) if isinstance(error, sqlite3.Error) else type(error).__name__
    return StoreError(f"SQLite failed on {path}: {cause}.")


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, OSError, ValueError, OverflowError) as error:
        raise failure(path, error) from None


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keeps other stores off the file, in this process and others. The lock dies with the process.

    It is SQLite's own lock on an empty file beside the real one: that works on every platform, and
    leaves the database itself free to be read by a backup.
    """
    if path.is_dir():
        raise StoreError(f"{path} is a folder, not a SQLite database.")
    lock = Path(f"{path.resolve()}.lock")
    lock.parent.mkdir(mode=0o700, exist_ok=True)
    create_private(lock)
    with closing(_connect(lock, "rw", timeout=0)) as holder:
        try:
            holder.executescript("PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorname != "SQLITE_BUSY":
                raise
            raise Held(
                f"Another server holds {path}. A SQLite file serves one referee at a time: stop that one first."
            ) from None
        check_not_migrated(path)
        yield


def migration_mark(path: Path) -> Path:
    """Beside the file, not in it: once the file is removed, a server would start again with no games."""
    return Path(f"{path.resolve()}.migrated")


def check_not_migrated(path: Path) -> None:
    if (mark := migration_mark(path)).exists():
        raise StoreError(
            f"The games of {path} were migrated to PostgreSQL: give its URL as --database. "
            f"To use the file again, without any move made since, delete {mark}."
        )


@contextmanager
def writing(path: Path) -> Iterator[sqlite3.Connection]:
    """The one writing connection, to a file that is locked and has the current schema."""
    with ExitStack() as stack:
        stack.enter_context(locked(path))
        real = path.resolve()
        create_private(real)
        connection = stack.enter_context(closing(_connect(real, "rw")))
        version = schema_version(connection, path)  # first, so that a stranger's file stays as it is
        for suffix in ("", "-wal", "-shm"):
            with suppress(FileNotFoundError, PermissionError):
                os.chmod(f"{real}{suffix}", 0o600)
        if connection.execute("PRAGMA journal_mode = WAL").fetchone() != ("wal",):
            raise StoreError(f"{path} is on a file system where SQLite cannot keep a write-ahead log.")
        connection.executescript(
            "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA secure_delete = ON;"
            "PRAGMA journal_size_limit = 67108864"  # a long backup lets the log grow; this shrinks it again
        )
        if 0 < version < _ZEROED_SINCE:
            connection.execute("VACUUM")
        for number, step in enumerate(STEPS[version:], version + 1):
            connection.executescript(
                f"BEGIN IMMEDIATE; {step};"
                f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {number}; COMMIT"
            )
        connection.execute("PRAGMA temp_store = MEMORY")  # only now, since an upgrade's may be large
        yield connection


def reading(path: Path) -> closing[sqlite3.Connection]:
    """A connection that can neither write nor checkpoint. Two that can are reported to corrupt the file."""
    return closing(_connect(path.resolve(), "ro"))


def schema_version(connection: sqlite3.Connection, path: Path) -> int:
    """0 for an empty database."""
    application, version, tables = connection.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if application != APPLICATION_ID and (application or version or tables):
        raise StoreError(f"{path} is another program's SQLite database.")
    if not version and path.stat().st_size == 1:  # SQLite takes such a file for an empty one
        raise StoreError(f"{path} is not a SQLite database.")
    check_version(str(path), version, len(STEPS))
    return int(version)


def create_private(path: Path) -> None:
    # Never opens a file that exists: closing it would drop the locks that this process holds on it.
    with suppress(FileExistsError):
        os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))


def _connect(path: Path, mode: str, timeout: float = 5) -> sqlite3.Connection:
    _check_library()
    connection = sqlite3.connect(
        f"{path.as_uri()}?mode={mode}", uri=True, timeout=timeout, isolation_level=None, cached_statements=64
    )
    connection.text_factory = lambda text: text.decode(errors="replace")  # damage is the service's to report
    return connection


def _check_library() -> None:
    with suppress(sqlite3.OperationalError), closing(sqlite3.connect(":memory:")) as probe:
        probe.execute("SELECT json_array()")  # before 3.38, a build could leave these functions out
        if sqlite3.sqlite_version_info >= LEAST_VERSION:
            return
    raise StoreError(
        f"The store needs SQLite {'.'.join(map(str, LEAST_VERSION))} or later, with its JSON functions. "
        f"This Python has {sqlite3.sqlite_version}. Use a newer Python, or PostgreSQL."
    )
