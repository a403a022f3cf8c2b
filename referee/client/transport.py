"""Connections to a referee: which node is called, when a connection is discarded, and when a call is retried."""

import os
import random
import re
import threading
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, TypeVar

import grpc

from referee.client.connections import SILENT, Connection, Metadata, StreamBroken
from referee.client.errors import Unreachable
from referee.engine.refusals import Refused
from referee.protocol import CallReason
from referee.wire.errors import refusal_in

T = TypeVar("T")

_FIRST_WAIT, _LONGEST_WAIT = 0.05, 2.0
_CONNECT_SECONDS = 5
_LOOPBACK = re.compile(r"(localhost|127\.[0-9.]+|\[::1\]):[0-9]+")
_Code = grpc.StatusCode
_TRANSIENT = (
    _Code.UNAVAILABLE,
    _Code.DEADLINE_EXCEEDED,
    _Code.CANCELLED,
    _Code.UNKNOWN,
    _Code.INTERNAL,
    _Code.ABORTED,
)
_NODE_FAILED = (CallReason.STORE_UNAVAILABLE, CallReason.SHUTTING_DOWN)
# gRPC's own words, and ours for them.
_CAUSES = {
    "connection refused": "connection refused",
    "dns": "the name is unknown",
    "errors resolving": "the name is unknown",
    "hostname verification": "its certificate is for another name",
    "certificate": "its certificate is not trusted",
    "peer name": "its certificate is for another name",
    "verification": "its certificate is not trusted",
    "wrong_version_number": "it does not speak TLS",
    "ssl": "the TLS handshake failed",
    "tls": "the TLS handshake failed",
    "http1.x": "it does not speak gRPC",
    "timed out": SILENT,
    "timeout": SILENT,
    "deadline": SILENT,
    "socket closed": "it closed the connection",
    "reset by peer": "it closed the connection",
}
_RANDOM = random.SystemRandom()  # a seeded program must not make its clients retry in step


def bearer(credential: str) -> Metadata:
    return (("authorization", f"Bearer {credential}"),) if credential else ()


def cause_of(error: grpc.RpcError, *, suspect_tls: bool) -> str:
    """Why a connection failed, in plain words."""
    said = (error.details() or "").lower()
    cause = next((ours for theirs, ours in _CAUSES.items() if theirs in said), "the connection failed")
    return f"{cause} (does it need TLS?)" if suspect_tls and cause == "it closed the connection" else cause


class Transport:
    """All calls share one connection, until one of them finds it broken. Safe to use from several threads."""

    def __init__(
        self,
        connection_type: type[Connection],
        addresses: Sequence[str],
        tls: grpc.ChannelCredentials | None,
        timeout: float,
        patience: float,
        first_patience: float,
        operator_key: str,
    ) -> None:
        self.connection_type = connection_type
        self.addresses, self.tls, self.operator_key = addresses, tls, operator_key
        self.timeout, self.patience, self.first_patience = timeout, patience, first_patience
        self.reached = self.closed = False
        self._node = 0
        self._current: Connection | None = None
        self._users: Counter[Connection] = Counter()
        self._lock = threading.Lock()
        self._process = os.getpid()

    def check_process(self) -> None:
        """gRPC survives a fork only while it is idle. Otherwise the child shares its parent's socket, and hangs."""
        if self._process != os.getpid():
            if self._users.total():
                raise RuntimeError("The process forked while this client had a call or a watch under way.")
            self._process = os.getpid()

    def acquire(self) -> Connection:
        self.check_process()
        with self._lock:
            if self.closed:
                raise RuntimeError("The client is closed.")
            if self._current is None:
                address = self.addresses[self._node]
                options = [
                    # Channels to one address share their TCP connection unless told not to, stalled or not.
                    ("grpc.use_local_subchannel_pool", 1),
                    # Despite its name, this is the time allowed for connecting.
                    ("grpc.min_reconnect_backoff_ms", _CONNECT_SECONDS * 1000),
                    ("grpc.max_receive_message_length", 64 << 20),
                    # gRPC would send even a loopback call to the machine's https_proxy.
                    ("grpc.enable_http_proxy", int(not _LOOPBACK.fullmatch(address))),
                ]
                self._current = self.connection_type(address, self.tls, options)
            self._users[self._current] += 1
            return self._current

    def discard(self, connection: Connection) -> None:
        """The next call connects to the next node, which also skips gRPC's own wait of up to two minutes."""
        with self._lock:
            if connection is self._current:
                self._current, self._node = None, (self._node + 1) % len(self.addresses)

    async def release(self, connection: Connection) -> None:
        with self._lock:
            self._users[connection] -= 1
            unused = connection is not self._current and self._users[connection] <= 0
            if unused:
                del self._users[connection]
        if unused:
            await connection.close()

    async def close(self) -> None:
        with self._lock:
            self.closed, self._current = True, None
            connections = list(self._users)
        for connection in connections:
            await connection.close()

    async def retrying(self, act: Callable[[Connection], Awaitable[T]], credential: str) -> T:
        """Repeats `act` until it gives an answer or a refusal, or the retry time runs out."""
        retries = Retries(self, credential)
        while True:
            connection = self.acquire()
            try:
                answer = await act(connection)
            except (grpc.RpcError, StreamBroken) as error:
                wait = retries.wait_after(error, connection)
            else:
                self.reached = True
                return answer
            finally:
                await self.release(connection)
            await self.connection_type.sleep(wait)

    async def call(self, rpc: str, request: Any, credential: str = "", timeout: float | None = None) -> Any:
        metadata, seconds = bearer(credential), timeout or self.timeout
        return await self.retrying(
            lambda connection: connection.call(rpc, request, metadata, seconds), credential
        )


class Retries:
    """One run of failures. See "Errors" in spec/protocol.md."""

    def __init__(self, transport: Transport, credential: str, *, resuming: bool = False) -> None:
        self._as_operator = credential == transport.operator_key
        self._transport, self._failures, self._since = transport, 0, time.monotonic()
        # A stream that we gave up counts against the token until the server notices.
        self._busy = (CallReason.RATE_LIMITED, *([CallReason.TOO_MANY_STREAMS] if resuming else []))

    def wait_after(self, error: Exception, connection: Connection) -> float:
        """The seconds to wait before trying again. Raises if that is no use, or the retry time has run out."""
        transport = self._transport
        refusal = refusal_in(error) if isinstance(error, grpc.RpcError) else None
        if isinstance(error, Refused):
            refusal = error
        busy = refusal is not None and refusal.reason in self._busy
        if refusal is not None:
            transport.reached = True
            transient = refusal.reason in _NODE_FAILED or (
                isinstance(error, grpc.RpcError) and error.code() is _Code.UNAVAILABLE
            )
            if not (busy or transient):
                raise self._reworded(refusal) from None
        elif isinstance(error, grpc.RpcError) and error.code() not in _TRANSIENT:
            raise self._foreign(error) from None
        if not busy:
            transport.discard(connection)
        self._failures += 1
        left = (
            self._since
            + (transport.patience if transport.reached else transport.first_patience)
            - time.monotonic()
        )
        # Each node gets a second chance: one stalled call may have taken all the time.
        if left <= 0 and self._failures >= 2 * len(transport.addresses):
            raise (refusal if refusal and busy else self._unreachable(refusal or error)) from None
        ceiling = min(_FIRST_WAIT * 2 ** min(self._failures - 1, 10), _LONGEST_WAIT, max(left, _FIRST_WAIT))
        return _RANDOM.uniform(ceiling / 2, ceiling)

    def _reworded(self, refusal: Refused) -> Refused:
        """The server speaks of tokens and metadata. Our caller knows only of `operator_key`."""
        if refusal.reason != CallReason.BAD_TOKEN or not self._as_operator:
            return refusal
        if self._transport.operator_key:
            return Refused(
                refusal.reason, "This is not the server's operator key. Its keys may have been rotated."
            )
        return Refused(refusal.reason, "The server needs its operator key for this, and none was given.")

    def _foreign(self, error: grpc.RpcError) -> Exception:
        """A final error that is gRPC's or a proxy's."""
        if error.code() is _Code.RESOURCE_EXHAUSTED:
            return Refused(CallReason.TOO_LARGE, "The message is larger than the server takes.")
        if error.code() is _Code.UNIMPLEMENTED:
            return Unreachable(f"The server at {self._where} is no referee, or too old for this call.")
        return Refused(error.code().name, f"The call was turned away: {error.details() or error.code().name}")

    @property
    def _where(self) -> str:
        return " or ".join(self._transport.addresses)

    def _unreachable(self, error: Exception) -> Unreachable:
        if isinstance(error, grpc.RpcError):
            cause = cause_of(error, suspect_tls=not self._transport.reached and self._transport.tls is None)
        else:
            cause = str(error).rstrip(".")
        if self._transport.reached:
            seconds = time.monotonic() - self._since
            return Unreachable(
                f"Gave up on the referee at {self._where} after {seconds:.0f} seconds: {cause}."
            )
        return Unreachable(f"Cannot reach a referee at {self._where}: {cause}.")
