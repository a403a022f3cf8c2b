"""The proxy of the client checks, with faults that only tests need: delays, stalls and lost messages."""

import threading
import time
from contextlib import contextmanager, suppress
from queue import SimpleQueue
from weakref import WeakSet

from referee.conformance.clients import proxy

_HTTP2_PREFACE, _FRAME_HEADER, _DATA = 24, 9, 0


@contextmanager
def _sender(sink, delay):
    """A function that sends to `sink`. What it is given arrives `delay` seconds later, and holds up nothing."""
    if not delay:
        yield sink.sendall
        return
    under_way = SimpleQueue()

    def deliver():
        with suppress(OSError):
            for due, data in iter(under_way.get, None):
                time.sleep(max(0, due - time.monotonic()))
                sink.sendall(data)

    courier = threading.Thread(target=deliver, daemon=True)
    courier.start()
    try:
        yield lambda data: under_way.put((time.monotonic() + delay, data))
    finally:
        under_way.put(None)
        courier.join()


class Proxy(proxy.Proxy):
    """`with Proxy(server.address) as proxy`, then dial `proxy.address`.

    It reads HTTP/2 frame headers to tell a message from a ping, so it does not carry TLS.
    """

    def __init__(self, target, round_trip=0):
        self._delay = round_trip / 2
        host, port = target.rsplit(":", 1)
        assert host == "127.0.0.1", "the proxy is for a test's own server"
        super().__init__(int(port))
        self.faults = 0
        """The armed faults that have struck."""
        self._stalled, self._armed = WeakSet(), None
        self._lock = threading.Lock()

    def stall(self):
        """The open connections stay open, and never carry another byte. New ones work."""
        self._stalled.update(list(self._pipes))

    def lose_request(self, then="cut", after=0):
        """The client's next message, or the one `after` so many, is lost. Its connection is `cut` or `stall`ed."""
        self._armed = ("request", then, after)

    def lose_reply(self, then="cut", after=0):
        """The same for the server's next message, so the server has acted and the client cannot know."""
        self._armed = ("reply", then, after)

    def _pump(self, pipe, source, sink):
        kind = "request" if source is pipe.client else "reply"
        with suppress(OSError), source.makefile("rb") as reader, _sender(sink, self._delay) as send:
            if kind == "request":
                send(reader.read(_HTTP2_PREFACE))
            while len(header := reader.read(_FRAME_HEADER)) == _FRAME_HEADER:
                body = reader.read(int.from_bytes(header[:3]))
                if header[3] == _DATA and body and pipe not in self._stalled:
                    self._strike(pipe, kind)
                if pipe not in self._stalled:
                    send(header + body)
        # A stalled client hears nothing, not even of a close.
        if kind == "request" or pipe not in self._stalled:
            pipe.cut()

    def _strike(self, pipe, kind):
        with self._lock:
            if self._armed is None or self._armed[0] != kind:
                return
            _, then, after = self._armed
            self._armed = (kind, then, after - 1) if after else None
            self.faults += not after
        if not after:
            self._stalled.add(pipe)
            if then == "cut":
                pipe.cut()
