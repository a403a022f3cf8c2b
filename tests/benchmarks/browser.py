"""Connect in binary over HTTP/1.1, with the calls of `sockets.Grpc`, and the headers that a browser sends."""

import asyncio

import httptools

from referee.v1 import referee_pb2 as pb
from tests.benchmarks.sockets import Grpc

_METHODS = pb.DESCRIPTOR.services_by_name["RefereeService"].methods_by_name
_HEAD = (
    "POST /referee.v1.RefereeService/{rpc} HTTP/1.1\r\nHost: {host}\r\nConnection: keep-alive\r\n"
    "Content-Length: {size}\r\nContent-Type: application/{kind}\r\nConnect-Protocol-Version: 1\r\n{bearer}"
    "User-Agent: Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Mobile\r\n"
    "Accept: */*\r\nOrigin: http://{host}\r\nReferer: http://{host}/\r\nAccept-Encoding: gzip, deflate\r\n"
    "Accept-Language: en-US,en;q=0.9\r\n\r\n"
)


class _Line(asyncio.Protocol):
    """One TCP connection, which carries one call at a time."""

    def __init__(self, idle):
        self._idle, self.transport = idle, None
        self.data_received = httptools.HttpResponseParser(self).feed_data

    def ask(self, request, framed, receive):
        self._request, self._framed, self._receive, self._body = request, framed, receive, b""
        if self.transport:
            self.transport.write(request)

    def connection_made(self, transport):
        self.transport = transport
        transport.write(self._request)

    def connection_lost(self, error):
        if self in self._idle:
            self._idle.remove(self)

    def on_status(self, phrase):
        self._accepted = phrase == b"OK"

    def on_body(self, data):
        self._body += data
        while self._framed and len(self._body) >= (end := 5 + int.from_bytes(self._body[1:5])):
            flags, message, self._body = self._body[0], self._body[5:end], self._body[end:]
            if not flags:
                self._receive(message)

    def on_message_complete(self):
        self._idle.append(self)
        if self._accepted and not self._framed:
            self._receive(self._body)
        self._receive(None)


class Browser:
    """It keeps its connections open between calls, and makes another when all are busy."""

    def __init__(self, address):
        self._address, self._idle, self._dialled = address, [], {}

    @classmethod
    async def to(cls, address):
        return cls(address)

    def open(self, rpc, token, request, receive, more=False):
        """With `more`, the request is left unfinished."""
        method, body = _METHODS[rpc], request.SerializeToString()
        if framed := method.client_streaming or method.server_streaming:
            body = len(body).to_bytes(5) + body
        head = _HEAD.format(
            rpc=rpc,
            host=self._address,
            size=len(body) + more,
            kind="connect+proto" if framed else "proto",
            bearer=f"Authorization: Bearer {token}\r\n" if token else "",
        )
        line = self._idle.pop() if self._idle else self._dial()
        line.ask(head.encode() + body, framed, receive)
        return line

    call = Grpc.call

    async def call_with_gzipped_json(self, rpc, body):
        answers = asyncio.Queue()
        head = _HEAD.format(
            rpc=rpc, host=self._address, size=len(body), kind="json", bearer="Content-Encoding: gzip\r\n"
        )
        line = self._idle.pop() if self._idle else self._dial()
        line.ask(head.encode() + body, False, answers.put_nowait)
        if await answers.get() is None:
            raise RuntimeError(f"{rpc} was refused")

    def _dial(self):
        line, (host, port) = _Line(self._idle), self._address.split(":")
        dialling = asyncio.get_running_loop().create_connection(lambda: line, host, int(port))
        self._dialled[line] = asyncio.create_task(dialling)
        return line

    def pause_reading(self):
        for line, dialling in self._dialled.items():
            dialling.add_done_callback(lambda _, line=line: line.transport.pause_reading())

    def cancel(self, line):
        self._dialled.pop(line).cancel()
        if line in self._idle:
            self._idle.remove(line)
        if line.transport:
            line.transport.close()

    def close(self):
        for line in list(self._dialled):
            self.cancel(line)
