"""The load generator's two protocols, written straight on TCP: gRPC over HTTP/2, and socket.io over WebSocket.

The generator shares the machine with the server. Either stock client costs about as much CPU as its server,
and the two differ, so with them the clients would set the pace and the latency. These do only what a
well-behaved client must, on a connection that never carries more than a few small messages at a time.
"""

import asyncio
import json
import struct

_DATA, _HEADERS, _RESET, _SETTINGS, _PING, _WINDOW = 0, 1, 3, 4, 6, 8
_END_STREAM = _ACK = 1
_END_HEADERS = 4
_FRAME = struct.Struct(">IBI")  # length and type, flags, stream


class Connection(asyncio.Protocol):
    @classmethod
    async def to(cls, address):
        host, port = address.split(":")
        _, connection = await asyncio.get_running_loop().create_connection(cls, host, int(port))
        await connection.ready
        return connection

    def connection_made(self, transport):
        self.write, self.close, self.pause_reading = transport.write, transport.close, transport.pause_reading
        self.ready = asyncio.get_running_loop().create_future()
        self.unread = b""
        self.greet()


def _frame(kind, flags, stream, payload=b""):
    return _FRAME.pack(len(payload) << 8 | kind, flags, stream) + payload


def _message(message):
    data = message.SerializeToString()
    return len(data).to_bytes(5) + data


def _header(name, value):
    """HPACK's plain form, for a text of fewer than 255 bytes."""
    size = [len(value)] if len(value) < 127 else [127, len(value) - 127]
    return bytes([0, len(name), *name.encode(), *size]) + value.encode()


_COMMON = b"\x83\x86" + _header(":authority", "localhost")  # POST, http
_GRPC = _header("content-type", "application/grpc") + _header("te", "trailers")


class Grpc(Connection):
    def greet(self):
        self._streams, self._last, self._taken = {}, -1, 0
        window = (1 << 30).to_bytes(4)
        self.write(
            b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"
            + _frame(_SETTINGS, 0, 0, b"\0\4" + window)
            + _frame(_WINDOW, 0, 0, window)
        )

    def open(self, rpc, token, request, receive, more=False):
        """`receive` gets each message's bytes, then None. With `more`, the caller will `send` again."""
        stream = self._last = self._last + 2
        self._streams[stream] = [receive, b""]
        headers = _COMMON + _header(":path", f"/referee.v1.RefereeService/{rpc}") + _GRPC
        if token:
            headers += _header("authorization", f"Bearer {token}")
        body = _frame(_DATA, 0 if more else _END_STREAM, stream, _message(request))
        self.write(_frame(_HEADERS, _END_HEADERS, stream, headers) + body)
        return stream

    async def call(self, rpc, token, request):
        answer = asyncio.get_running_loop().create_future()
        self.open(rpc, token, request, lambda data: answer.done() or answer.set_result(data))
        if await answer is None:
            raise RuntimeError(f"{rpc} was refused")
        return answer.result()

    def send(self, stream, request):
        self.write(_frame(_DATA, 0, stream, _message(request)))

    def cancel(self, stream):
        if self._streams.pop(stream, None):
            self.write(_frame(_RESET, 0, stream, (8).to_bytes(4)))

    def data_received(self, data):
        data, at = self.unread + data, 0
        while len(data) >= at + _FRAME.size:
            head, flags, stream = _FRAME.unpack_from(data, at)
            end = at + _FRAME.size + (head >> 8)
            if end > len(data):
                break
            self._take(head & 255, flags, stream, data[at + _FRAME.size : end])
            at = end
        self.unread = data[at:]

    def _take(self, kind, flags, stream, payload):
        if kind == _DATA:
            self._taken += len(payload)
            if self._taken > 1 << 21:
                self.write(_frame(_WINDOW, 0, 0, self._taken.to_bytes(4)))
                self._taken = 0
            if (state := self._streams.get(stream)) is not None:
                receive, data = state[0], state[1] + payload
                while len(data) >= (end := 5 + int.from_bytes(data[:5])):
                    receive(data[5:end])
                    data = data[end:]
                state[1] = data
        elif kind == _RESET or (kind == _HEADERS and flags & _END_STREAM):
            if (state := self._streams.pop(stream, None)) is not None:
                state[0](None)
        elif kind in (_SETTINGS, _PING) and not flags & _ACK:
            self.write(_frame(kind, _ACK, 0, payload if kind == _PING else b""))
            if not self.ready.done():
                self.ready.set_result(None)


class SocketIo(Connection):
    """In the namespace of the peer's game. Set `receive`, which gets each event's name and arguments."""

    def greet(self):
        self._upgraded = False
        self.write(
            b"GET /socket.io/?EIO=4&transport=websocket HTTP/1.1\r\nHost: localhost\r\n"
            b"Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
            b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
        )

    def emit(self, *event):
        self._send(b"42/whist," + json.dumps(event, separators=(",", ":")).encode())

    def _send(self, text):
        size = bytes([128 | len(text)]) if len(text) < 126 else b"\xfe" + len(text).to_bytes(2)
        self.write(b"\x81" + size + b"\0\0\0\0" + text)  # a mask of zeros leaves the text as it is

    def data_received(self, data):
        data = self.unread + data
        if not self._upgraded and b"\r\n\r\n" in data:
            self._upgraded, data = True, data.partition(b"\r\n\r\n")[2]
        while self._upgraded and len(data) >= 2:
            start = {126: 4, 127: 10}.get(data[1], 2)
            end = start + (int.from_bytes(data[2:start]) if start > 2 else data[1])
            if len(data) < end:
                break
            self._take(data[start:end])
            data = data[end:]
        self.unread = data

    def _take(self, packet):
        if packet.startswith(b"42"):
            self.receive(*json.loads(packet[len("42/whist,") :]))
        elif packet.startswith(b"40"):
            self.ready.set_result(None)
        elif packet.startswith(b"0"):
            self._send(b"40/whist,")
        elif packet == b"2":
            self._send(b"3")
