"""Where a server listens."""

import errno
import ipaddress
import re
import socket
from typing import NamedTuple

from referee.engine.refusals import Malformed, quoted


class CannotServe(Exception):
    """The server cannot start. The message says why."""


class Address(NamedTuple):
    host: str
    port: int

    @classmethod
    def parse(cls, text: str) -> "Address":
        match = re.fullmatch(r"(?:\[([0-9a-fA-F:.]+)\]|([\w.-]+)):([0-9]{1,5})", text.strip())
        if match is None or int(match[3]) > 65535:
            raise Malformed(
                f"{quoted(text)} is not an address. Write HOST:PORT, like localhost:50051 or [::]:443."
            )
        return cls(match[1] or match[2], int(match[3]))

    def _resolved(self) -> list[tuple[socket.AddressFamily, str]]:
        try:
            found = socket.getaddrinfo(self.host, self.port, type=socket.SOCK_STREAM)
        except (OSError, UnicodeError):
            raise CannotServe(f"Cannot listen on {self}: the name is unknown.") from None
        return [(family, str(address[0])) for family, _, _, _, address in found]

    @property
    def is_loopback(self) -> bool:
        return all(ipaddress.ip_address(ip).is_loopback for _, ip in self._resolved())

    def check_free(self) -> None:
        """gRPC is content to bind one of a name's addresses, which would split a port between two servers."""
        for family, ip in self._resolved() if self.port else ():
            try:
                socket.create_server((ip, self.port), family=family).close()
            except OSError as error:
                if error.errno == errno.EADDRINUSE:
                    raise CannotServe(
                        f"Cannot listen on {self}: the port is in use by another program."
                    ) from None

    def listen(self) -> list[socket.socket]:
        """On each address of the name that this machine has, all with one port."""
        self.check_free()
        sockets: list[socket.socket] = []
        for family, ip in dict.fromkeys(self._resolved()):
            port = sockets[0].getsockname()[1] if sockets else self.port
            try:
                sockets.append(socket.create_server((ip, port), family=family, dualstack_ipv6=ip == "::"))
            except (OSError, ValueError):  # as for localhost's ::1 where IPv6 is off
                continue
        if not sockets:
            raise self.unusable()
        return sockets

    def to_dial(self) -> "Address":
        """No browser opens 0.0.0.0, and links made under localhost would work for nobody else."""
        return self._replace(host=socket.gethostname()) if self.host in ("0.0.0.0", "::") else self

    def unusable(self) -> CannotServe:
        causes = "the port is taken or not allowed, or the address is not this machine's"
        return CannotServe(f"Cannot listen on {self}: {causes}.")

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"
