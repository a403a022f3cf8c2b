import pytest

from tests.service.hosting import SteadyStore
from tests.simulation.world import World


@pytest.fixture
def store():
    """In simulated time, since a real hitch of a few ticks would delay an alarm or count as an outage."""
    with World(0).installed():
        yield SteadyStore()
