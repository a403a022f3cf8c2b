"""Prometheus metrics. Labels come from fixed sets, so no card, token or player's text can reach one."""

from collections.abc import Iterator
from contextlib import contextmanager

from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector, start_http_server
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from referee.server.rpcs import Observer
from referee.service import Referee

_COUNTS = {
    "commands": "Commands committed: moves, joins, timeouts and the rest.",
    "games_created": "Games created.",
    "games_ended": "Games ended.",
    "timeouts": "Turn clocks that ran out.",
    "busy_spells": "Spells in which this node was too busy to hear moves, and so held the clocks.",
    "conflicts": "Appends that lost to another node's, or to one whose outcome was unknown.",
    "damaged_reads": "Loads that found a stored game damaged.",
    "store_failures": "Store calls that failed.",
}
_GAUGES = {"streams": "Open streams of events.", "cached_games": "Games in memory."}
_STREAMS = ("WatchGame", "Play", "Relay")


class _Readings(Collector):
    """Read on the metrics server's thread, so it only takes numbers that the referee already keeps."""

    def __init__(self, referee: Referee) -> None:
        self._referee = referee

    def collect(self) -> Iterator[Metric]:
        counts = self._referee.statistics
        for family, meanings in ((CounterMetricFamily, _COUNTS), (GaugeMetricFamily, _GAUGES)):
            for name, meaning in meanings.items():
                yield family(f"referee_{name}", meaning, counts.get(name, 0))
        yield GaugeMetricFamily("referee_healthy", "1 while the store answers.", self._referee.healthy)


@contextmanager
def serving_metrics(referee: Referee, host: str, port: int) -> Iterator[tuple[Observer, int]]:
    registry = CollectorRegistry()
    registry.register(_Readings(referee))
    ProcessCollector(registry=registry)
    calls = Counter("referee_calls", "Finished calls.", ["rpc", "outcome"], registry=registry)
    seconds = Histogram(
        "referee_call_seconds",
        "How long calls took, streams of events aside.",
        ["rpc"],
        buckets=(0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5),
        registry=registry,
    )

    def observe(rpc: str, outcome: str, took: float) -> None:
        calls.labels(rpc, outcome).inc()
        if rpc not in _STREAMS:
            seconds.labels(rpc).observe(took)

    server, _ = start_http_server(port, host, registry)
    try:
        yield observe, server.server_port
    finally:
        server.shutdown()
        server.server_close()
