"""The full audit of exported logs, beside a plain replay of the same events from SQLite by `eventsourcing`.

We read each export's bytes, check its chain, seal and deals, and judge every move and outcome again. The peer
holds each game as an aggregate, with one stored event for each entry and the same fields, and loads it with its
default settings. Its events check nothing: each only appends itself to a list.

Also a small audit through a server, beside a call that does nothing.
"""

import json
import random
import statistics
import tempfile
import time

from referee import Rules
from referee.audit import audit
from referee.v1 import referee_pb2 as pb
from tests import servers
from tests.audit.served import KEY, Server

ROUND_SECONDS = 0.5
GAMES, HANDS = 10, 8
CALLS = 40
TWO_BOOKS = (
    "Players: Ada, Ben, Cal, Dee\nContract: Ben 3 downtown clubs\n1. Ben: AD 9D 4C 7D\n2. Dee: 2D 5D 8D JD\n"
)


def export(hands, seed):
    return Server(Rules(target=0, max_hands=hands), seed).play().export().encode()


def auditor(exports):
    def run():
        for data in exports:
            assert audit(data, public_key=KEY).verdict == "clean"
        return entries

    entries = sum(data.count(b"\n") - 1 for data in exports)
    return run


def replayer(exports, folder):
    from eventsourcing.application import Application
    from eventsourcing.domain import Aggregate

    global PeerGame  # the peer finds an event's class by its import path

    class PeerGame(Aggregate):
        def __init__(self, opening):
            self.history = [opening]

        # An explicit event class replays faster than the peer's `@event` decorator.
        class Happened(Aggregate.Event):
            fields: dict

            def apply(self, game):
                game.history.append(self.fields)

    app = Application(
        env={"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": f"{folder}/peer.db"}
    )
    ids = []
    for data in exports:
        first, *rest = (json.loads(line)["event"] for line in data.splitlines()[:-1])
        game = PeerGame(first)
        for fields in rest:
            game.trigger_event(PeerGame.Happened, fields=fields)
        app.save(game)
        ids.append(game.id)
    return lambda: sum(len(app.repository.get(each).history) for each in ids)


def rate(run):
    """Events per second of CPU."""
    events, start = 0, time.process_time()
    while (spent := time.process_time() - start) < ROUND_SECONDS:
        events += run()
    return events / spent


def beside(first, second, rounds):
    """The median ratio of their rates, and the median of each."""
    pairs = [(rate(first), rate(second)) for _ in range(rounds)]
    ratio = round(statistics.median(a / b for a, b in pairs), 3)
    return ratio, *(round(statistics.median(rates)) for rates in zip(*pairs, strict=True))


def short_exports():
    rng = random.Random(1)
    return [export(HANDS, rng.random()) for _ in range(GAMES)]


def growth(rounds):
    """The time an event takes in a log ten times as long."""
    return beside(auditor(short_exports()), auditor([export(10 * HANDS, 1)]), rounds)[0]


def seconds(call):
    """The median time of calls that follow each other at once."""
    times = []
    for _ in range(CALLS):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def through_a_server(rounds):
    request = pb.AuditFileRequest(file=TWO_BOOKS.encode(), replay=True)
    with tempfile.TemporaryDirectory() as folder, servers.Server(folder) as server:
        stub = server.stub
        assert stub.AuditFile(request).report.verdict == "irregular"
        pairs = [
            (
                seconds(lambda: stub.AuditFile(request)),
                seconds(lambda: stub.GetServerInfo(pb.GetServerInfoRequest())),
            )
            for _ in range(rounds)
        ]
    small, empty = (round(1000 * statistics.median(times), 2) for times in zip(*pairs, strict=True))
    return {
        "small_audit_vs_empty_call": round(statistics.median(a / b for a, b in pairs), 1),
        "small_audit_ms": small,
        "empty_call_ms": empty,
    }


def measure(rounds: int = 9) -> dict[str, float]:
    exports = short_exports()
    with tempfile.TemporaryDirectory() as folder:
        ours, peer = auditor(exports), replayer(exports, folder)
        assert ours() == peer()
        ratio, our_rate, peer_rate = beside(ours, peer, rounds)
    return {
        "audit_vs_eventsourcing": ratio,
        "audit_events_per_second": our_rate,
        "eventsourcing_events_per_second": peer_rate,
        **through_a_server(rounds),
    }


if __name__ == "__main__":
    print(json.dumps(measure()))
