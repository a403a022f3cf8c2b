"""What an operator can see of a running server."""

import time
import urllib.request
from contextlib import suppress
from pathlib import Path

import grpc
from grpc_health.v1 import health_pb2, health_pb2_grpc

from referee.audit import audit
from referee.log.entries import read_entries
from referee.v1 import referee_pb2 as pb
from referee.wire.errors import refusal_in
from tests import needs
from tests.servers import bearer

METRICS = ("--metrics", "127.0.0.1:0")


def until(condition, seconds=120):
    """Returns what the condition gave."""
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return found


def metrics_page(server):
    url = f"http://{server.logged('serving')[-1]['metrics']}/metrics"
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, timeout=60) as page:
        return page.read().decode()


def metrics(server):
    samples = (line.rsplit(" ", 1) for line in metrics_page(server).splitlines() if line[0] != "#")
    return {name: float(value) for name, value in samples}


def is_serving(server, service=""):
    request = health_pb2.HealthCheckRequest(service=service)
    answer = health_pb2_grpc.HealthStub(server.channel).Check(request, wait_for_ready=True, timeout=60)
    return answer.status == answer.SERVING


def news(log):
    """Its lines, but for the warning that depends only on what else the machine runs."""
    return [line for line in log.splitlines() if "too busy to hear moves" not in line]


def complaints(server):
    """Whatever the server wrote that is not a routine line of its log."""
    return [line for line in news(server.log) if '"level": "info"' not in line]


def listed(server, game_id):
    """A game's summary. Listing does not load the game, so it stands for no client."""
    request, key = pb.ListGamesRequest(page_size=1000), bearer(server.keys.operator_key)
    page = server.stub.ListGames(request, metadata=key, wait_for_ready=True, timeout=60)
    [game] = [game for game in page.games if game.game_id == game_id]
    return game


def ending(server, game_id):
    """Waits for the game to end by itself."""
    until(lambda: listed(server, game_id).HasField("end"))
    return listed(server, game_id).end


def clean_entries(table):
    """The table's whole log, which must audit clean. A game that is still open is abandoned first."""
    with suppress(grpc.RpcError):
        table.call("AbandonGame", "host", pb.AbandonGameRequest())
    log = table.export()
    report = audit(log, public_key=table.server.keys.public_keys[0])
    assert report.verdict == "clean", report.text()
    entries = read_entries(log.splitlines()[:-1])
    assert type(entries[-1].event).__name__ == "GameEnded"
    return entries


def outcome(call):
    """The reason for which `call()` is refused, or "OK"."""
    try:
        call()
    except grpc.RpcError as error:
        refusal = refusal_in(error)
        return refusal.reason if refusal else error.code().name
    return "OK"


def children(pid):
    """The ids of the processes that this one has started."""
    if not Path("/proc/self/stat").exists():
        needs.missing("/proc")
    found = []
    for status in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            if int(status.read_text().rpartition(")")[2].split()[1]) == pid:
                found.append(int(status.parent.name))
    return found


def waiting_child(worker):
    """The id of a worker's child, once that is asleep until the next request."""

    def asleep():
        with suppress(OSError):
            stats = {pid: Path(f"/proc/{pid}/stat").read_text() for pid in children(worker)}
            return [pid for pid, stat in stats.items() if stat.rpartition(")")[2].split()[0] == "S"]

    [child] = until(asleep)
    return child
