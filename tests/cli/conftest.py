import pytest

from referee.client import Client


@pytest.fixture
def client(server):
    with Client(server.address) as connected:
        yield connected


@pytest.fixture
def where(server, tmp_path):
    """The variables that send a command to the test's server and state folder."""
    return {"REFEREE_SERVER": server.address, "REFEREE_STATE": tmp_path}
