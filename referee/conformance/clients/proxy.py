"""A TCP proxy on loopback, which can break the connections between a client and a server of our own."""

import socket
import threading
from contextlib import suppress
from typing import Self

LOOPBACK = "127.0.0.1"


class Pipe:
    """One client's connection, with ours to the server."""

    def __init__(self, client: socket.socket, server: socket.socket) -> None:
        self.client, self.server = client, server

    def cut(self) -> None:
        for end in (self.client, self.server):
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)


class Proxy:
    """`with Proxy(port) as proxy`, then dial `proxy.address` to reach that port."""

    def __init__(self, port: int) -> None:
        self._target = (LOOPBACK, port)
        self._listener = socket.create_server((LOOPBACK, 0))
        self.address = f"{LOOPBACK}:{self._listener.getsockname()[1]}"
        self.accepted = 0
        """Connections so far."""
        self.down = False
        """While true, each new connection is dropped at once."""
        self._pipes: list[Pipe] = []
        self._threads: list[threading.Thread] = []
        self._acceptor = threading.Thread(target=self._accept, daemon=True)
        self._closing = False

    def __enter__(self) -> Self:
        self._acceptor.start()
        return self

    def __exit__(self, *error: object) -> None:
        # Closing a socket does not end a wait in `accept` on every system, but a connection does.
        self._closing = True
        with self._listener, suppress(OSError), socket.create_connection(self._listener.getsockname()):
            self._acceptor.join(10)
        self.cut()
        for thread in self._threads:
            thread.join(10)

    def cut(self) -> None:
        """Breaks the open connections. Both ends notice."""
        for pipe in list(self._pipes):
            pipe.cut()

    def _accept(self) -> None:
        while True:
            try:
                client, _ = self._listener.accept()
            except OSError:
                return
            if self._closing:
                client.close()
                return
            self.accepted += 1
            thread = threading.Thread(target=self._serve, args=(client,), daemon=True)
            self._threads = [*(each for each in self._threads if each.is_alive()), thread]
            thread.start()

    def _serve(self, client: socket.socket) -> None:
        with client, suppress(OSError):
            if self.down:
                return
            with socket.create_connection(self._target) as server:
                for end in (client, server):
                    end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                pipe = Pipe(client, server)
                self._pipes.append(pipe)
                if self.down:  # it went down while we connected, so a cut may have missed this one
                    pipe.cut()
                back = threading.Thread(target=self._pump, args=(pipe, server, client), daemon=True)
                back.start()
                self._pump(pipe, client, server)
                back.join()
                self._pipes.remove(pipe)

    def _pump(self, pipe: Pipe, source: socket.socket, sink: socket.socket) -> None:
        with suppress(OSError):
            while data := source.recv(65536):
                sink.sendall(data)
        pipe.cut()
