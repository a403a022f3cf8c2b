"""A gRPC server that passes each call on to the referee, and shows every message to a listener on the way."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Any, Protocol

import grpc
from google.protobuf.message import DecodeError

from referee.conformance.clients.proxy import LOOPBACK
from referee.engine.refusals import Refused
from referee.server.grpc import Context
from referee.server.node import PINGS_ALLOWED
from referee.server.rpcs import SERVICE
from referee.v1 import referee_pb2 as pb
from referee.wire.errors import refusal_in

_RPCS = {f"/{SERVICE.full_name}/{method.name}": method for method in SERVICE.methods}


class EndCall(Exception):
    """From a listener: the message goes no further, and its call ends with the status OK."""


class Listener(Protocol):
    async def on_request(self, request: Any) -> None:
        """The referee gets the request when this returns."""

    def on_response(self, response: Any) -> Sequence[Any]:
        """Gives the responses to send in its place."""

    def on_refusal(self, rpc: str, refusal: Refused) -> None:
        """The referee ended a call with this error."""


class Tap(grpc.GenericRpcHandler):
    def __init__(self, listener: Listener) -> None:
        self._listener = listener
        self._channels: list[grpc.aio.Channel] = []

    def connect(self, address: str) -> None:
        """Later calls go to the referee at this address."""
        self._channels.append(grpc.aio.insecure_channel(address, [("grpc.enable_http_proxy", 0)]))

    @asynccontextmanager
    async def serving(self) -> AsyncIterator[int]:
        """Gives its port on loopback."""
        server = grpc.aio.server(handlers=[self], options=PINGS_ALLOWED)
        port = server.add_insecure_port(f"{LOOPBACK}:0")
        await server.start()
        try:
            yield port
        finally:
            await server.stop(None)
            for channel in self._channels:
                await channel.close()

    def service(self, details: Any) -> Any:
        # On the wire every call is two streams of bytes, so this also carries health checks and reflection.
        return grpc.stream_stream_rpc_method_handler(partial(self._forward, details.method))

    async def _forward(self, path: str, _requests: object, context: Context) -> None:
        credential = [
            (key, value) for key, value in context.invocation_metadata() or () if key == "authorization"
        ]
        call: Any = self._channels[-1].stream_stream(path)(metadata=grpc.aio.Metadata(*credential))
        requests = asyncio.create_task(self._pass_requests(path, context, call))
        try:
            with suppress(EndCall):
                await self._pass_responses(path, context, call)
        except grpc.aio.AioRpcError as error:
            if path in _RPCS and (refusal := refusal_in(error)):
                self._listener.on_refusal(_RPCS[path].name, refusal)
            await context.abort(error.code(), error.details() or "", tuple(error.trailing_metadata()))
        except grpc.aio.BaseError:  # the client is gone
            pass
        finally:
            requests.cancel()
            call.cancel()

    async def _pass_requests(self, path: str, context: Context, call: Any) -> None:
        # If either end has closed the call, the responses' side finds that out and reports it.
        with suppress(grpc.RpcError, grpc.aio.BaseError, asyncio.InvalidStateError):
            while (data := await context.read()) is not grpc.aio.EOF:
                if path in _RPCS:
                    with suppress(DecodeError):  # the referee says what is wrong with it
                        await self._listener.on_request(
                            getattr(pb, _RPCS[path].input_type.name).FromString(data)
                        )
                await call.write(data)
            await call.done_writing()

    async def _pass_responses(self, path: str, context: Context, call: Any) -> None:
        async for data in call:
            if path not in _RPCS:
                await context.write(data)
                continue
            response = getattr(pb, _RPCS[path].output_type.name).FromString(data)
            for each in self._listener.on_response(response):
                await context.write(each.SerializeToString())
