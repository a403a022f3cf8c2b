"""The RPCs on grpc.aio, for our server or a platform's own."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import aclosing, suppress
from functools import partial
from typing import Any
from urllib.parse import unquote

import grpc
from google.protobuf.descriptor import MethodDescriptor

from referee.engine.refusals import Malformed, Refused
from referee.server.gate import Credential, Openness
from referee.server.intake import in_time
from referee.server.proxies import Peer
from referee.server.rpcs import FILE_RPCS, SERVICE, Rpcs, serialize
from referee.service import Referee
from referee.wire.errors import DETAILS_KEY, OVERSIZED, code_of, status_details

SERVICE_NAME: str = SERVICE.full_name
Context = grpc.aio.ServicerContext[Any, Any]

_CALLER_GONE = (grpc.aio.BaseError, asyncio.InvalidStateError)
_KINDS: dict[tuple[bool, bool], Callable[..., Any]] = {
    (False, False): grpc.unary_unary_rpc_method_handler,
    (False, True): grpc.unary_stream_rpc_method_handler,
    (True, False): grpc.stream_unary_rpc_method_handler,
    (True, True): grpc.stream_stream_rpc_method_handler,
}


def mount(server: grpc.aio.Server, referee: Referee, *, open: bool = False) -> None:
    """Adds `referee.v1.RefereeService` to a server that has not started. With `open`, anyone may create games.

    Call `referee.end_watches()` before stopping the server, or open streams hold it up.
    """
    add_handlers(server, Rpcs(referee, Openness.of(open)), intercepted=True)


def add_handlers(server: grpc.aio.Server, rpcs: Rpcs, *, intercepted: bool = False) -> None:
    """With `intercepted`, gRPC itself reads each request but a file, since interceptors expect to be given it."""
    methods = {}
    for method in SERVICE.methods:
        # On the wire one request is a stream of one. As a stream, it is not read until it is asked for.
        guarded = not method.client_streaming and (method.name in FILE_RPCS or not intercepted)
        kind = _KINDS[method.client_streaming or guarded, method.server_streaming]
        parse = partial(_parse, rpcs.reader(method.name))
        methods[method.name] = kind(_handler(rpcs, method, guarded), parse, serialize)
    server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler(SERVICE_NAME, methods)])
    # Calls are taken up one at a time. Registered, a crowd's have a queue of their own, in which no move waits.
    server.add_registered_method_handlers(SERVICE_NAME, {"WatchGame": methods["WatchGame"]})


def _parse(read: Callable[[bytes], Any], data: bytes) -> Any:
    """Interceptors get messages. An error is returned, since gRPC would answer a raised one in its own words."""
    try:
        return read(data)
    except (Malformed, Refused) as error:
        return error


def _parsed(request: Any) -> Any:
    if isinstance(request, Exception):
        raise request
    return request


def _handler(rpcs: Rpcs, method: MethodDescriptor, guarded: bool) -> Callable[[Any, Context], Awaitable[Any]]:
    name, reads, writes = method.name, method.client_streaming, method.server_streaming
    rpc = getattr(rpcs, name)

    async def handle(request: Any, context: Context) -> Any:
        credential = credential_of(context)
        try:
            with rpcs.call(name):
                if guarded:
                    room = await rpcs.room(name, credential)
                    async with in_time(upload=name in FILE_RPCS), room:
                        request = await _only_request(context)
                answer = rpc(credential, _requests(context) if reads else _parsed(request))
                if not writes:
                    return await answer
                try:
                    async with aclosing(answer):
                        async for response in answer:
                            # All that is ready is made before any is written. Each write is a system call,
                            # after which the next response would be made with a cold processor cache.
                            await asyncio.sleep(0)
                            await context.write(response)
                except _CALLER_GONE:
                    raise asyncio.CancelledError from None
                return None
        except Refused as refusal:
            details = () if refusal.reason == OVERSIZED else ((DETAILS_KEY, status_details(refusal)),)
            status = code_of(refusal), refusal.message, details
        return await context.abort(*status)

    return handle


def credential_of(context: Context) -> Credential:
    metadata = context.invocation_metadata() or ()

    def peer() -> Peer:
        """gRPC writes it as ipv4:127.0.0.1:1234 or ipv6:%5B::1%5D:1234."""
        ip = unquote(context.peer()).partition(":")[2].rpartition(":")[0].strip("[]")
        return Peer.at(ip, ((key, str(value)) for key, value in metadata))

    return Credential(next((str(value) for key, value in metadata if key == "authorization"), None), peer)


async def _only_request(context: Context) -> Any:
    try:
        request = await context.read()
    except _CALLER_GONE:
        raise asyncio.CancelledError from None
    if request is grpc.aio.EOF:
        # A caller that hangs up looks the same, until gRPC cancels this call a moment later.
        raise Malformed("The call ended without a request.")
    return request


async def _requests(context: Context) -> AsyncIterator[Any]:
    with suppress(*_CALLER_GONE):
        while (request := await context.read()) is not grpc.aio.EOF:
            yield _parsed(request)
