"""A whole gRPC server around a referee: TLS, health, reflection, keepalive, and a graceful stop."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from referee.server.addresses import Address, CannotServe
from referee.server.grpc import SERVICE_NAME, handlers
from referee.server.rpcs import Observer, Rpcs
from referee.service import Referee

_GRACE_SECONDS = 3
_HEALTH_SECONDS = 0.2
_Status = health_pb2.HealthCheckResponse
# Channel statistics that nothing reads, and pings that size windows for bulk data, cost a seventh of a move.
LEAN = [("grpc.enable_channelz", 0), ("grpc.http2.bdp_probe", 0)]


@asynccontextmanager
async def serving(
    referee: Referee,
    address: Address,
    *,
    open: bool,
    tls: grpc.ServerCredentials | None = None,
    keepalive: float = 30,
    observer: Observer | None = None,
) -> AsyncIterator[Address]:
    """Serves while the block runs. It gives the address, with the port that was chosen if that was 0."""
    address.check_free()
    server = grpc.aio.server(
        handlers=[handlers(Rpcs(referee, open, observer))],
        options=[
            *LEAN,
            ("grpc.so_reuseport", 0),  # else a second server binds a used port without a word
            ("grpc.max_receive_message_length", referee.limits.message_bytes),
            # Pings find the connections whose other end is gone, which frees their streams.
            ("grpc.keepalive_time_ms", int(keepalive * 1000)),
            ("grpc.keepalive_timeout_ms", int(min(keepalive, 20) * 1000)),
            ("grpc.http2.ping_timeout_ms", int(min(keepalive, 20) * 1000)),
            ("grpc.keepalive_permit_without_calls", 1),
            ("grpc.http2.max_pings_without_data", 0),
            ("grpc.http2.min_ping_interval_without_data_ms", 5000),
        ],
    )
    checks = health.aio.HealthServicer()
    health_pb2_grpc.add_HealthServicer_to_server(checks, server)
    reflection.enable_server_reflection([SERVICE_NAME, health.SERVICE_NAME, reflection.SERVICE_NAME], server)
    try:
        port = server.add_secure_port(str(address), tls) if tls else server.add_insecure_port(str(address))
    except RuntimeError:
        causes = "the port is taken or not allowed, or the address is not this machine's"
        raise CannotServe(f"Cannot listen on {address}: {causes}.") from None

    async def tell(healthy: bool) -> None:
        for name in ("", SERVICE_NAME):
            await checks.set(name, _Status.SERVING if healthy else _Status.NOT_SERVING)

    async def follow(told: bool) -> None:
        while True:
            await asyncio.sleep(_HEALTH_SECONDS)
            if referee.healthy != told:
                await tell(told := referee.healthy)

    await tell(True)
    await server.start()
    follower = asyncio.create_task(follow(True))
    try:
        yield Address(address.host, port)
    finally:
        follower.cancel()
        await checks.enter_graceful_shutdown()
        referee.end_watches()
        await server.stop(_GRACE_SECONDS)
