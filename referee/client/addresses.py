"""Where a client's server is, and which certificates it trusts."""

import re
import ssl
from collections.abc import Iterable, Sequence
from pathlib import Path

import grpc

from referee.engine.refusals import Malformed
from referee.log.files import StrPath, decode, read_text
from referee.protocol.arguments import expect_text


def parse_nodes(server: str | Sequence[str]) -> list[str]:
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
