"""The RPCs on grpc.aio, for our server or a platform's own."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import aclosing, suppress
from typing import Any

import grpc
from google.protobuf.descriptor import MethodDescriptor

from referee.engine.refusals import Refused
from referee.server.gate import Credential
from referee.server.rpcs import SERVICE, Rpcs, parse
from referee.service import Referee
from referee.wire.errors import CODES, DETAILS_KEY, status_details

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
    server.add_generic_rpc_handlers([handlers(Rpcs(referee, open))])


def handlers(rpcs: Rpcs) -> grpc.GenericRpcHandler:
    methods = {
        method.name: _KINDS[method.client_streaming, method.server_streaming](
            _handler(rpcs, method), request_deserializer=parse(method), response_serializer=_serialize
        )
        for method in SERVICE.methods
    }
    return grpc.method_handlers_generic_handler(SERVICE_NAME, methods)


def _serialize(response: Any) -> Any:
    return response if type(response) is bytes else response.SerializeToString()


def _handler(rpcs: Rpcs, method: MethodDescriptor) -> Callable[[Any, Context], Awaitable[Any]]:
    name, reads, writes = method.name, method.client_streaming, method.server_streaming
    rpc = getattr(rpcs, name)

    async def handle(request: Any, context: Context) -> Any:
        metadata = context.invocation_metadata() or ()
        header = next((str(value) for key, value in metadata if key == "authorization"), None)
        credential = Credential(header, lambda: context.peer().rpartition(":")[0])
        try:
            with rpcs.call(name):
                answer = rpc(credential, _requests(context) if reads else _readable(request))
                if not writes:
                    return await answer
                try:
                    async with aclosing(answer):
                        async for response in answer:
                            await context.write(response)
                except _CALLER_GONE:
                    raise asyncio.CancelledError from None
                return None
        except Refused as refusal:
            status = CODES[refusal.reason], refusal.message, ((DETAILS_KEY, status_details(refusal)),)
        return await context.abort(*status)

    return handle


def _readable(request: Any) -> Any:
    if isinstance(request, Exception):
        raise request
    return request


async def _requests(context: Context) -> AsyncIterator[Any]:
    with suppress(*_CALLER_GONE):
        while (request := await context.read()) is not grpc.aio.EOF:
            yield _readable(request)
