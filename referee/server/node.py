"""A whole server around a referee: its ports, TLS, health, reflection, keepalive, and a graceful stop."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING

import grpc
from grpc_health.v1 import health_pb2

from referee.server import intake
from referee.server.addresses import Address
from referee.server.gate import Openness
from referee.server.grpc import SERVICE_NAME, add_handlers
from referee.server.open_files import AcceptFailures
from referee.server.proxies import TrustedProxies
from referee.server.rpcs import FILE_RPCS, Observer, Rpcs
from referee.server.standard_services import add_health, add_reflection
from referee.server.tls import Certificate
from referee.service import Referee

if TYPE_CHECKING:
    from referee.server.listener import Listener

_GRACE_SECONDS = 3
_HEALTH_SECONDS = 0.2
_Status = health_pb2.HealthCheckResponse
_WINDOW_BYTES = 1 << 20
"""An upload gets one window for each round trip."""
_WINDOW_NEEDS_PINGS = [int(part) for part in grpc.__version__.split(".")[:2]] < [1, 74]
"""An older gRPC widens a connection's window only after measuring it."""
# Channel statistics that nothing reads, and pings that size windows for bulk data, cost a seventh of a move.
LEAN = [("grpc.enable_channelz", 0), ("grpc.http2.bdp_probe", int(_WINDOW_NEEDS_PINGS))]
PINGS_ALLOWED = [
    ("grpc.keepalive_permit_without_calls", 1),
    ("grpc.http2.max_pings_without_data", 0),
    ("grpc.http2.min_ping_interval_without_data_ms", 5000),
]


@asynccontextmanager
async def serving(
    referee: Referee,
    address: Address,
    *,
    openness: Openness = Openness.NOBODY,
    proxies: TrustedProxies | None = None,
    tls: Certificate | None = None,
    keepalive: float = 30,
    observer: Observer | None = None,
    web: "Listener | None" = None,
) -> AsyncIterator[Address]:
    """Serves while the block runs. It gives the address, with the port that was chosen if that was 0."""
    address.check_free()
    rpcs, failures = Rpcs(referee, openness, observer, proxies), AcceptFailures()
    server = grpc.aio.server(
        options=[
            *LEAN,
            ("grpc.so_reuseport", 0),  # else a second server binds a used port without a word
            ("grpc.http2.lookahead_bytes", _WINDOW_BYTES),
            # gRPC has one limit for all RPCs. Each one's own is checked as its requests are read.
            ("grpc.max_receive_message_length", max(map(rpcs.most_bytes, FILE_RPCS))),
            ("grpc.server_handshake_timeout_ms", int(intake.REQUEST_SECONDS * 1000)),
            # Pings find the connections whose other end is gone, which frees their streams.
            ("grpc.keepalive_time_ms", int(keepalive * 1000)),
            ("grpc.keepalive_timeout_ms", int(min(keepalive, 20) * 1000)),
            ("grpc.http2.ping_timeout_ms", int(min(keepalive, 20) * 1000)),
            *PINGS_ALLOWED,
        ],
    )
    add_handlers(server, rpcs)
    checks = add_health(server, rpcs)
    add_reflection(server)
    try:
        where = str(address)
        port = server.add_secure_port(where, tls.for_grpc()) if tls else server.add_insecure_port(where)
    except RuntimeError:
        raise address.unusable() from None

    async def tell(healthy: bool) -> None:
        for name in ("", SERVICE_NAME):
            await checks.set(name, _Status.SERVING if healthy else _Status.NOT_SERVING)

    async def follow(told: bool) -> None:
        while True:
            await asyncio.sleep(_HEALTH_SECONDS)
            failures.probe()
            if referee.healthy != told:
                await tell(told := referee.healthy)

    await tell(True)
    await server.start()
    if web:
        web.start(rpcs, openness, failures)
    follower = asyncio.create_task(follow(True))
    try:
        yield Address(address.host, port)
    finally:
        follower.cancel()
        await checks.enter_graceful_shutdown()
        referee.end_watches()
        await asyncio.gather(*(each.stop(_GRACE_SECONDS) for each in (server, web) if each))
