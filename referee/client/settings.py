"""The arguments of a client: where its server is, whom it trusts, and how long it waits."""

import re
import ssl
from collections.abc import Iterable, Sequence
from numbers import Real
from os import PathLike
from pathlib import Path

import grpc

from referee.client.connections import Connection
from referee.client.link import Link
from referee.client.values import credential
from referee.engine.refusals import Malformed
from referee.log.files import StrPath, decode, read_text
from referee.log.seal import parse_key
from referee.protocol.arguments import expect, expect_text


class Settings:
    """What the two clients share: their arguments."""

    _kind: type[Connection]

    def __init__(
        self,
        server: str | Sequence[str] = "localhost:50051",
        *,
        tls: bool = False,
        ca: StrPath | bytes | None = None,
        operator_key: str | None = None,
        public_key: str | None = None,
        timeout: float = 10,
        patience: float = 60,
        first_patience: float = 1,
        heartbeat: float = 5,
    ) -> None:
        """`server` is HOST:PORT, or several nodes of one referee in a list or between commas.

        `ca` is a PEM file or its bytes, and implies `tls`. With `public_key`, receipts must be signed by that key.
        The rest are seconds. Each attempt at a call has `timeout`. Attempts go on for `patience`, or for
        `first_patience` until the server has answered once. Three `heartbeat`s of silence end a connection.
        """
        nodes = _nodes(server)
        for seconds in (timeout, patience, first_patience, heartbeat):
            expect("Each of timeout, patience, first_patience and heartbeat", seconds, Real, "in seconds")
        expect("ca", ca, str | PathLike | bytes | None, "a PEM file's path, or its bytes")
        expect("public_key", public_key, str | None, "one key, in hex")
        if not (timeout > 0 and patience >= 0 and first_patience >= 0 and 0.1 <= heartbeat <= 60):
            raise Malformed("timeout is above 0 seconds, patience 0 or more, and heartbeat 0.1 to 60.")
        secure = tls_credentials(tls, ca)
        self._operator_key = credential(operator_key) if operator_key else ""
        self._link = Link(self._kind, nodes, secure, timeout, patience, first_patience, self._operator_key)
        self._public_key = parse_key(public_key) if public_key else ""
        self._heartbeat = heartbeat


def _nodes(server: str | Sequence[str]) -> list[str]:
    listed = (
        server if isinstance(server, Iterable) and not isinstance(server, str) else str(server).split(",")
    )
    nodes = [str(node).strip() for node in listed]
    expect_text(server="".join(nodes))
    # gRPC would look up a web address as a name, and take a bare port for an IP address.
    if not nodes or any(re.fullmatch(r"(?i):?[0-9]*|(https?|grpcs?)://.*", node) for node in nodes):
        raise Malformed("A server's address is HOST:PORT, like localhost:50051.")
    return nodes


def tls_credentials(tls: bool, ca: StrPath | bytes | None) -> grpc.ChannelCredentials | None:
    return grpc.ssl_channel_credentials(_trusted(ca)) if tls or ca is not None else None


def _trusted(ca: StrPath | bytes | None) -> bytes | None:
    if ca is None:
        return None
    try:  # gRPC would only fail to connect, and not say why
        text = decode(ca) if isinstance(ca, bytes) else read_text(ca)
        # Only the certificates, without the remarks and indents that bundles and pasting add.
        blocks = re.findall("-----BEGIN CERTIFICATE-----.*?-----END CERTIFICATE-----", text, re.DOTALL)
        pem = "".join(f"{bare}\n" for block in blocks for line in block.split("\n") if (bare := line.strip()))
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(cadata=pem)
    except (ssl.SSLError, TypeError, ValueError):
        name = "The CA" if isinstance(ca, bytes) else Path(ca)
        raise Malformed(f"{name} is not a certificate in PEM form.") from None
    return pem.encode()
