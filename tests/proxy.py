"""A TCP proxy on loopback that misbehaves to order, between a client and a test's own server."""

import socket
import threading
import time
from contextlib import contextmanager, suppress
from queue import SimpleQueue

_HTTP2_PREFACE, _FRAME_HEADER, _DATA = 24, 9, 0


class _Pipe:
    """One client's connection, with ours to the server."""

    def __init__(self, client, server):
        self.client, self.server = client, server
        self.stalled = False

    def cut(self):
        for end in (self.client, self.server):
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)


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


class Proxy:
    """`with Proxy(server.address) as proxy`, then dial `proxy.address`.

    It reads HTTP/2 frame headers to tell a message from a ping, so it does not carry TLS.
    """

    def __init__(self, target, round_trip=0):
        self._delay = round_trip / 2
        host, port = target.rsplit(":", 1)
        assert host == "127.0.0.1", "the proxy is for a test's own server"
        self._target = (host, int(port))
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"127.0.0.1:{self._listener.getsockname()[1]}"
        self.accepted = 0
        """Connections so far."""
        self.faults = 0
        """The armed faults that have struck."""
        self.down = False
        """While true, each new connection is dropped at once."""
        self._pipes, self._threads, self._armed = [], [], None
        self._lock = threading.Lock()

    def __enter__(self):
        self._acceptor = threading.Thread(target=self._accept, daemon=True)
        self._acceptor.start()
        return self

    def __exit__(self, *error):
        with suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()
        self._acceptor.join(10)
        self.cut()
        for thread in self._threads:
            thread.join(10)

    def cut(self):
        """Breaks the open connections. Both ends notice."""
        for pipe in list(self._pipes):
            pipe.cut()

    def stall(self):
        """The open connections stay open, and never carry another byte. New ones work."""
        for pipe in list(self._pipes):
            pipe.stalled = True

    def lose_request(self, then="cut", after=0):
        """The client's next message, or the one `after` so many, is lost. Its connection is `cut` or `stall`ed."""
        self._armed = ("request", then, after)

    def lose_reply(self, then="cut", after=0):
        """The same for the server's next message, so the server has acted and the client cannot know."""
        self._armed = ("reply", then, after)

    def _accept(self):
        while True:
            try:
                client, _ = self._listener.accept()
            except OSError:
                return
            self.accepted += 1
            thread = threading.Thread(target=self._serve, args=(client,), daemon=True)
            self._threads = [*(each for each in self._threads if each.is_alive()), thread]
            thread.start()

    def _serve(self, client):
        with client, suppress(OSError):
            if self.down:
                return
            with socket.create_connection(self._target) as server:
                for end in (client, server):
                    end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                pipe = _Pipe(client, server)
                self._pipes.append(pipe)
                back = threading.Thread(target=self._pump, args=(pipe, server, client, "reply"), daemon=True)
                back.start()
                self._pump(pipe, client, server, "request")
                back.join()
                self._pipes.remove(pipe)

    def _pump(self, pipe, source, sink, kind):
        with suppress(OSError), source.makefile("rb") as reader, _sender(sink, self._delay) as send:
            if kind == "request":
                send(reader.read(_HTTP2_PREFACE))
            while len(header := reader.read(_FRAME_HEADER)) == _FRAME_HEADER:
                body = reader.read(int.from_bytes(header[:3]))
                if header[3] == _DATA and body and not pipe.stalled:
                    self._strike(pipe, kind)
                if not pipe.stalled:
                    send(header + body)
        if kind == "request" or not pipe.stalled:  # a stalled client hears nothing, not even of a close
            pipe.cut()

    def _strike(self, pipe, kind):
        with self._lock:
            if self._armed is None or self._armed[0] != kind:
                return
            _, then, after = self._armed
            self._armed = (kind, then, after - 1) if after else None
            self.faults += not after
        if not after:
            pipe.stalled = True
            if then == "cut":
                pipe.cut()
