"""The RPCs over Connect and gRPC-Web, on connectrpc."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable, Mapping, MutableMapping
from contextlib import aclosing
from contextvars import ContextVar
from typing import Any

from connectrpc.code import Code
from connectrpc.errors import ConnectError, ErrorDetail
from connectrpc.method import IdempotencyLevel, MethodInfo, StreamType
from connectrpc.request import RequestContext
from connectrpc.server import ConnectASGIApplication, Endpoint
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.json_format import MessageToDict
from protobuf import wkt

from referee.engine.refusals import Malformed, Refused
from referee.server.codecs import FEW_BYTES, Binary, Decoder, DecodingThread, Json, LazyGzip, Unread
from referee.server.gate import Credential
from referee.server.intake import in_time
from referee.server.rpcs import FILE_RPCS, SERVICE, Rpcs
from referee.v1 import referee_pb2 as pb
from referee.wire.errors import OVERSIZED, code_of, error_info, oversized

Message = MutableMapping[str, Any]
# connectrpc types its messages more narrowly if asgiref happens to be installed.
Receive = Callable[[], Awaitable[Any]]
Send = Callable[[Any], Awaitable[None]]
Headers = Mapping[bytes, bytes]
Context = RequestContext[Any, Any]

_KINDS: dict[tuple[bool, bool], tuple[StreamType, Any]] = {
    (False, False): (StreamType.UNARY, Endpoint.unary),
    (False, True): (StreamType.SERVER_STREAM, Endpoint.server_stream),
    (True, False): (StreamType.CLIENT_STREAM, Endpoint.client_stream),
    (True, True): (StreamType.BIDI_STREAM, Endpoint.bidi_stream),
}
_GRPC_WEB = ("application/grpc-web", "application/grpc-web+proto", "application/grpc-web+json")
_ENVELOPE_BYTES = 5
# No accept-encoding is among them: most responses are too small to gain from it, and each would pay.
_HEEDED = (
    b"connect-protocol-version",
    b"connect-timeout-ms",
    b"grpc-timeout",
    b"content-encoding",
    b"connect-content-encoding",
    b"grpc-encoding",
)
_credential: ContextVar[Credential] = ContextVar("credential")
"""connectrpc hands nothing of ours from a request to its handler."""


def routes(rpcs: Rpcs) -> dict[str, "Route"]:
    # Files have a thread of their own, so that no game waits for them to be created.
    files, others = DecodingThread(), DecodingThread()
    made = (Route(rpcs, method, files if method.name in FILE_RPCS else others) for method in SERVICE.methods)
    return {route.path: route for route in made}


class Route(ConnectASGIApplication[None]):
    """One RPC. Each is an app of its own, since connectrpc sets codecs and the limit on size for a whole app."""

    def __init__(self, rpcs: Rpcs, method: MethodDescriptor, thread: DecodingThread) -> None:
        self._rpcs, self._name, self._rpc = rpcs, method.name, getattr(rpcs, method.name)
        self._reads = method.client_streaming
        self._door = asyncio.Lock() if method.server_streaming else None
        stream_type, endpoint = _KINDS[method.client_streaming, method.server_streaming]
        framing = "application/" if stream_type is StreamType.UNARY else "application/connect+"
        self.content_types = (f"{framing}json", f"{framing}proto", *_GRPC_WEB)
        # JSON spells a file in base64.
        self._most = rpcs.most_bytes(self._name) * (4 if self._name in FILE_RPCS else 3) // 3
        request, response = getattr(pb, method.input_type.name), getattr(pb, method.output_type.name)
        self._decoder, self._thread = Decoder(request, rpcs.reader(self._name), self._most), thread
        info = MethodInfo(
            name=self._name,
            service_name=SERVICE.full_name,
            input=request,
            output=response,
            idempotency_level=IdempotencyLevel.UNKNOWN,
            stream_type=stream_type,
        )
        handler = self._stream if method.server_streaming else self._answer
        super().__init__(
            service=None,
            endpoints=lambda _: {"": endpoint(info, handler)},
            read_max_bytes=self._most,
            compressions=[LazyGzip()],
            codecs=(Binary(), Json(response)),
        )

    @property
    def path(self) -> str:
        return f"/{SERVICE.full_name}/{self._name}"

    def call(
        self,
        credential: Credential,
        kind: str,
        headers: Headers,
        receive: Receive,
        send: Send,
        *,
        arrived: bool,
    ) -> Awaitable[None]:
        # connectrpc takes headers for UTF-8, and fails on one that is not.
        heeded = [(name, headers[name].decode("latin-1").encode()) for name in _HEEDED if name in headers]
        heeded.append((b"content-type", kind.encode()))
        plain: Any = {"type": "http", "method": "POST", "path": "", "headers": heeded}
        _credential.set(credential)
        if self._name in FILE_RPCS or not (self._reads or arrived):
            receive = self._gathering(credential, headers, receive)
        return (
            self(plain, receive, send) if self._door is None else self._open(self._door, plain, receive, send)
        )

    async def _open(self, door: asyncio.Lock, scope: Any, receive: Receive, send: Send) -> None:
        """One stream in each round of the loop, so that no move waits while a crowd comes in."""
        async with door:
            await asyncio.sleep(0)
        await self(scope, receive, send)

    async def _answer(self, request: Any, context: Context) -> Any:
        with _CONNECT_ERRORS, self._rpcs.call(self._name):
            return await self._rpc(
                _credential.get(), self._each(request) if self._reads else await self._decode(request)
            )

    async def _stream(self, request: Any, context: Context) -> AsyncGenerator[Any]:
        context.response_headers["x-accel-buffering"] = "no"  # or nginx holds each event back
        context.response_headers["content-encoding"] = "identity"  # or a host's GZipMiddleware does
        try:
            with _CONNECT_ERRORS, self._rpcs.call(self._name):
                stream = self._rpc(
                    _credential.get(), self._each(request) if self._reads else await self._decode(request)
                )
                async with aclosing(stream):
                    async for response in stream:
                        yield response
        finally:
            if self._reads:  # connectrpc closes the requests next, so the task that reads them must end first
                await asyncio.sleep(0)

    async def _each(self, requests: AsyncIterator[Unread]) -> AsyncIterator[Any]:
        try:
            async for unread in requests:
                yield await self._decode(unread)
        except ConnectError as error:
            if error.code is Code.RESOURCE_EXHAUSTED:
                raise oversized(self._most) from None
            raise Malformed("The stream of requests is cut short, or wrongly framed.") from None

    async def _decode(self, unread: Unread) -> Any:
        if (request := self._decoder.small(unread)) is not None:
            return request
        if self._reads:  # its caller was checked before the stream was read
            return await self._thread.run(self._decoder.large, unread)
        async with await self._rpcs.room(self._name, _credential.get()):
            return await self._thread.run(self._decoder.large, unread)

    def _gathering(self, credential: Credential, headers: Headers, receive: Receive) -> Receive:
        """connectrpc would read a request before anyone looks at its token, and wait for it for ever."""
        gathered = False

        async def gather() -> Any:
            nonlocal gathered
            if gathered:
                return await receive()
            gathered = True
            try:
                return await self._whole_body(credential, headers, receive)
            except Exception:
                with _CONNECT_ERRORS, self._rpcs.call(self._name):
                    raise

        return gather

    async def _whole_body(self, credential: Credential, headers: Headers, receive: Receive) -> Message:
        body = bytearray()

        async def read_beyond(most: int) -> Message:
            while True:
                message = await receive()
                body.extend(message.get("body", b""))
                if not message.get("more_body") or len(body) > most:
                    return {**message, "body": body}

        is_file, length = self._name in FILE_RPCS, headers.get(b"content-length", b"")
        try:
            async with in_time(upload=is_file):
                if not is_file and not (length.isdigit() and float(length) > FEW_BYTES):
                    message = await read_beyond(FEW_BYTES)
                    if not message.get("more_body"):
                        return message
                async with await self._rpcs.room(self._name, credential):
                    message = await read_beyond(self._most + _ENVELOPE_BYTES)
            if message.get("more_body"):
                raise oversized(self._most)
            return message
        except BaseException:
            body.clear()  # the traceback would keep it until the next full collection
            raise


class _Reason(ErrorDetail):
    """An ErrorInfo. In JSON it is also spelt out, under `debug`, for callers that have no protobuf library."""

    def __init__(self, refusal: Refused) -> None:
        info = self._info = error_info(refusal)
        url = f"type.googleapis.com/{info.DESCRIPTOR.full_name}"
        super().__init__(wkt.Any(type_url=url, value=info.SerializeToString()))

    def value(self, *_: Any) -> Any:
        return wkt.Struct.from_python(MessageToDict(self._info))


class _ConnectErrors:
    """Put around a call, it gives its refusal Connect's form."""

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if isinstance(error, Refused):
            details = [] if error.reason == OVERSIZED else [_Reason(error)]
            raise ConnectError(Code[code_of(error).name], error.message, details) from None


_CONNECT_ERRORS = _ConnectErrors()
