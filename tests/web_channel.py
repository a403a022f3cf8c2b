"""A `grpc.Channel` that speaks Connect or gRPC-Web over HTTP/1.1, so that one suite tests every transport.

It is written from the protocols, with none of the server's library. A stream of requests is sent whole.
"""

import json
import struct
from base64 import b64decode
from contextlib import closing
from http.client import HTTPConnection, HTTPSConnection
from urllib.parse import unquote, urlsplit

import grpc
from google.protobuf import json_format
from google.rpc import status_pb2

from referee.v1 import referee_pb2 as pb
from referee.wire.errors import DETAILS_KEY

_METHODS = pb.DESCRIPTOR.services_by_name["RefereeService"].methods_by_name
_CODES = {code.value[0]: code for code in grpc.StatusCode}
_ENVELOPE = struct.Struct(">BI")


class WebError(grpc.RpcError):
    def __init__(self, status):
        super().__init__(status.message)
        self._status = status

    def code(self):
        return _CODES[self._status.code]

    def details(self):
        return self._status.message

    def trailing_metadata(self):
        return [(DETAILS_KEY, self._status.SerializeToString())]


def _connect_error(error):
    details = [
        {"type_url": f"type.googleapis.com/{each['type']}", "value": b64decode(each["value"] + "==")}
        for each in error.get("details", ())
    ]
    code = grpc.StatusCode[error["code"].upper()].value[0]
    return WebError(status_pb2.Status(code=code, message=error["message"], details=details))


def _check_end(flags, data):
    if flags == 2:
        if error := json.loads(data).get("error"):
            raise _connect_error(error)
        return
    trailers = dict(line.split(": ", 1) for line in data.decode().splitlines())
    if code := int(trailers["grpc-status"]):
        status = status_pb2.Status.FromString(b64decode(trailers.get(DETAILS_KEY, "") + "=="))
        raise WebError(
            status_pb2.Status(code=code, message=unquote(trailers["grpc-message"]), details=status.details)
        )


def _connection(host, context, timeout):
    if context:
        return HTTPSConnection(host, timeout=timeout, context=context)
    return HTTPConnection(host, timeout=timeout)


def envelope(data):
    return _ENVELOPE.pack(0, len(data)) + data


class Stream:
    def __init__(self, connection, decode):
        self._connection, self._decode, self._response = connection, decode, None

    def __iter__(self):
        return self

    def __next__(self):
        self._response = self._response or self._connection.getresponse()
        assert self._response.status == 200
        flags, size = _ENVELOPE.unpack(self._response.read(_ENVELOPE.size))
        data = self._response.read(size) if size else b""  # reading nothing waits for the next chunk
        if not flags:
            return self._decode(data)
        self.cancel()
        _check_end(flags, data)
        raise StopIteration

    def cancel(self):
        self._connection.close()

    __del__ = cancel


class WebChannel:
    """`transport` is "connect", "json" (Connect too) or "grpc-web". Each call has a connection of its own."""

    def __init__(self, url, transport, context=None):
        self._url, self._transport, self._context = urlsplit(url), transport, context

    def _method(self, path, *_, **__):
        method, is_json = _METHODS[path.rpartition("/")[2]], self._transport == "json"
        kind, codec = getattr(pb, method.output_type.name), "json" if is_json else "proto"
        framed = method.client_streaming or method.server_streaming or self._transport == "grpc-web"
        framing = "grpc-web+" if self._transport == "grpc-web" else "connect+" if framed else ""

        def encode(message):
            data = json_format.MessageToJson(message).encode() if is_json else message.SerializeToString()
            return envelope(data) if framed else data

        def decode(data):
            return json_format.Parse(data, kind()) if is_json else kind.FromString(data)

        def call(request, metadata=None, timeout=120, wait_for_ready=None):
            body = b"".join(map(encode, request if method.client_streaming else [request]))
            headers = {"content-type": f"application/{framing}{codec}", **dict(metadata or ())}
            connection = _connection(self._url.netloc, self._context, timeout)
            connection.request("POST", self._url.path.rstrip("/") + path, body, headers)
            stream = Stream(connection, decode)
            if method.server_streaming:
                return stream
            if framed:
                [answer] = stream
                return answer
            response = connection.getresponse()
            if response.status != 200:
                raise _connect_error(json.load(response))
            return decode(response.read())

        return call

    unary_unary = unary_stream = stream_unary = stream_stream = _method


def fetch(url, method="GET", body=None, context=None, **headers):
    """The response, read into `body`. A header's name is written with _ for -."""
    parts = urlsplit(url)
    with closing(_connection(parts.netloc, context, 60)) as connection:
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        connection.request(method, parts.path, body, named)
        response = connection.getresponse()
        response.body = response.read()
    return response


def post(url, rpc, body=b"{}", **headers):
    headers = {"content_type": "application/json", **headers}
    return fetch(f"{url}referee.v1.RefereeService/{rpc}", "POST", body, **headers)
