"""gRPC's health and reflection services, held to the same limits on slow requests as our own RPCs."""

from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, nullcontext
from typing import Any

import grpc
from grpc_health.v1 import health, health_pb2
from grpc_reflection.v1alpha import reflection, reflection_pb2

from referee.engine.refusals import Refused
from referee.server.grpc import SERVICE_NAME, Context, credential_of
from referee.server.intake import TooSlow, in_time
from referee.server.rpcs import Rpcs, serialize
from referee.wire.errors import code_of


def add_health(server: grpc.aio.Server, rpcs: Rpcs) -> health.aio.HealthServicer:
    checks = health.aio.HealthServicer()

    def handler(kind: Any, answer: Any) -> Any:
        async def handle(_: object, context: Context) -> Any:
            request = await _read(context, rpcs.public_room(health.SERVICE_NAME, credential_of(context)))
            if request is grpc.aio.EOF:
                await context.abort(grpc.StatusCode.INVALID_ARGUMENT, "The call ended without a request.")
            return await answer(request, context)

        return kind(handle, health_pb2.HealthCheckRequest.FromString, serialize)

    methods = {
        "Check": handler(grpc.stream_unary_rpc_method_handler, checks.Check),
        "Watch": handler(grpc.stream_stream_rpc_method_handler, checks.Watch),
    }
    server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler(health.SERVICE_NAME, methods)])
    return checks


def add_reflection(server: grpc.aio.Server) -> None:
    names = [SERVICE_NAME, health.SERVICE_NAME, reflection.SERVICE_NAME]
    servicer: Any = reflection.aio.ReflectionServicer(names)

    async def requests(context: Context) -> AsyncIterator[Any]:
        while (request := await _read(context, nullcontext())) is not grpc.aio.EOF:
            yield request

    async def handle(_: object, context: Context) -> None:
        async for response in servicer.ServerReflectionInfo(requests(context), context):
            await context.write(response)

    parse = reflection_pb2.ServerReflectionRequest.FromString
    methods = {"ServerReflectionInfo": grpc.stream_stream_rpc_method_handler(handle, parse, serialize)}
    server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler(reflection.SERVICE_NAME, methods)])


async def _read(context: Context, room: AbstractAsyncContextManager[None]) -> Any:
    try:
        async with in_time(), room:
            return await context.read()
    except TooSlow as error:
        await context.abort(grpc.StatusCode.DEADLINE_EXCEEDED, str(error))
    except Refused as refusal:
        await context.abort(code_of(refusal), refusal.message)
