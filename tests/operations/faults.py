"""Real faults around a test's own server and database."""

import resource
import signal
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

from tests import needs
from tests.postgres import execute
from tests.proxy import Proxy


class DatabaseProxy(Proxy):
    """Between a node and PostgreSQL. An armed fault strikes the next append, and no other statement."""

    def __init__(self, url):
        place = urlsplit(url).netloc.rpartition("@")[2]
        self._appending = {}
        super().__init__(place)
        self.url = url.replace(place, self.address) + "?sslmode=disable"

    def _pump(self, pipe, source, sink):
        kind, appending = "request" if source is pipe.client else "reply", self._appending
        with suppress(OSError):
            while data := source.recv(1 << 16):
                if kind == "request":
                    appending[pipe] = b"referee.append" in data
                # PostgreSQL's reply to a statement ends with ReadyForQuery, which follows the commit.
                if appending.get(pipe) and (kind == "request" or data.endswith(b"Z\0\0\0\5I")):
                    self._strike(pipe, kind)
                if pipe not in self._stalled:
                    sink.sendall(data)
        pipe.cut()


@contextmanager
def disk_full(server, url=None):
    """The system refuses the server's writes to SQLite. For PostgreSQL, a trigger raises a full disk's error."""
    if url:
        execute(
            url,
            """
            CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS
            $$ BEGIN RAISE disk_full USING MESSAGE = 'No space left on device'; END $$;
            CREATE TRIGGER no_room AFTER INSERT ON referee.entries EXECUTE FUNCTION no_room()""",
        )
        yield
        execute(url, "DROP FUNCTION no_room CASCADE")
        return
    if not hasattr(resource, "prlimit"):
        needs.missing("prlimit")
    pid = server.process.pid
    before = resource.prlimit(pid, resource.RLIMIT_FSIZE)
    room = 30_000  # the server's log still fits
    assert (server.data / "referee.db-wal").stat().st_size > room
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (room, before[1]))
    yield
    resource.prlimit(pid, resource.RLIMIT_FSIZE, before)


@contextmanager
def killed(server):
    server.kill()
    yield
    server.start()


@contextmanager
def frozen(server):
    server.process.send_signal(signal.SIGSTOP)
    yield
    server.process.send_signal(signal.SIGCONT)


@contextmanager
def stopped(cluster, mode="immediate"):
    cluster.stop(mode)
    yield
    cluster.start()


def drop_notifications(url):
    [[source]] = execute(url, "SELECT pg_get_functiondef('referee.append'::regproc)")
    assert "pg_notify(channel, hint)" in source
    execute(url, source.replace("pg_notify(channel, hint)", "1"))
