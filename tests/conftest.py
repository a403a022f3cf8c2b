import os
import signal
from unittest import mock

import grpc
import pytest
from hypothesis import HealthCheck, settings

from tests.postgres import postgres_cluster, postgres_url  # noqa: F401 (fixtures)
from tests.release import release, releases  # noqa: F401 (fixtures)
from tests.servers import WEB, Server

# The same examples on every run, and no verdict that depends on the machine's speed.
settings.register_profile(
    "steady", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("steady")


def pytest_configure():
    # A shell's background job ignores Ctrl-C, and the processes under test would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # pexpect forks, and gRPC's fork handlers start threads in the child that can abort it before its exec.
    # gRPC reads this setting once, so the processes under test need not inherit it.
    with mock.patch.dict(os.environ, GRPC_ENABLE_FORK_SUPPORT="0"):
        grpc.insecure_channel("127.0.0.1:0").close()  # never dialled


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One open server on SQLite, shared by the tests that neither stop nor configure it."""
    with Server(tmp_path_factory.mktemp("server"), *WEB) as running:
        yield running


@pytest.fixture(
    params=["grpc", "connect", *(pytest.param(name, marks=pytest.mark.slow) for name in ("json", "grpc-web"))]
)
def transport(request):
    return request.param
