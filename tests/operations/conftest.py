from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from tests.operations.probes import METRICS
from tests.servers import Server


@pytest.fixture(params=["sqlite", "postgres"])
def database(request):
    """The flags that put a server on each store."""
    return () if request.param == "sqlite" else ("--database", request.getfixturevalue("postgres_url"))


@pytest.fixture
def eager_clients(monkeypatch):
    """Clients come back at once, so that each fault meets the whole load and not clients that are waiting."""
    monkeypatch.setattr("referee.client.transport._LONGEST_WAIT", 0.2)


@pytest.fixture
def nodes(tmp_path, postgres_url):
    """Two nodes with one set of keys, started together on an empty database."""
    pair = [Server(tmp_path, "--database", postgres_url, *METRICS) for _ in range(2)]
    with ExitStack() as stack:
        with ThreadPoolExecutor() as pool:
            starts = [pool.submit(stack.enter_context, node) for node in pair]
        yield [start.result() for start in starts]


@pytest.fixture(scope="package")
def observed(tmp_path_factory):
    """A server with metrics and no room in its cache. Each test leaves it with no stream open."""
    flags = (*METRICS, "--limit", "cached_entries=1")
    with Server(tmp_path_factory.mktemp("observed"), *flags) as server:
        yield server
