"""A server's certificate, for both transports. It can be renewed while they serve."""

import ssl
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import grpc
from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import PublicKeyAlgorithmOID

from referee.engine.refusals import Malformed
from referee.faults import log

_PEM = serialization.Encoding.PEM


class Certificate:
    def __init__(self, chain: Path, key: Path) -> None:
        self._files = chain, key
        self._load()

    def renew(self) -> None:
        """New connections get what the files now hold, if that can serve. Open ones are left alone."""
        try:
            self._load()
        except (Malformed, OSError) as error:
            log.error("the certificate was not renewed: %s", error)
        else:
            log.info("the certificate was renewed", extra={"fields": {"expires": self._expires()}})
            self.warn_if_out_of_date()

    def warn_if_out_of_date(self) -> None:
        if not self._leaf.not_valid_before_utc <= datetime.now(UTC) <= self._leaf.not_valid_after_utc:
            log.warning("the certificate is not valid now", extra={"fields": {"expires": self._expires()}})

    def for_grpc(self) -> grpc.ServerCredentials:
        given = self._for_grpc

        def news() -> Any:  # asked before each handshake; None is no change
            nonlocal given
            if given is self._for_grpc:
                return None
            given = self._for_grpc
            return given

        return grpc.dynamic_ssl_server_credentials(given, news)

    def for_web(self) -> ssl.SSLContext:
        # Called in each handshake, also for a client that names no host.
        self._for_web.sni_callback = lambda socket, name, first: setattr(socket, "context", self._for_web)
        return self._for_web

    def _expires(self) -> str:
        return self._leaf.not_valid_after_utc.isoformat()

    def _load(self) -> None:
        chain, key = self._files
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        try:  # gRPC would only fail to bind, and not say why
            secret = serialization.load_pem_private_key(key.read_bytes(), None)
            certificates = x509.load_pem_x509_certificates(chain.read_bytes())
            _check_kind(certificates[0], chain)
            context.load_cert_chain(chain, key, password="")
        except Malformed:
            raise
        except (ssl.SSLError, ValueError, TypeError, UnsupportedAlgorithm):
            raise Malformed(f"{chain} and {key} are not a PEM certificate and its unencrypted key.") from None
        # Written afresh, since gRPC reads less than OpenSSL does: no byte order mark, for one.
        pair = (
            secret.private_bytes(_PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()),
            b"".join(each.public_bytes(_PEM) for each in certificates),
        )
        self._leaf, self._for_web = certificates[0], context
        self._for_grpc = grpc.ssl_server_certificate_configuration([pair])


def _check_kind(leaf: x509.Certificate, path: Path) -> None:
    """With any other, gRPC listens and then fails every handshake."""
    key = leaf.public_key()
    if isinstance(key, ec.EllipticCurvePublicKey):
        fits = isinstance(key.curve, ec.SECP256R1 | ec.SECP384R1)
    else:
        is_rsa = leaf.public_key_algorithm_oid == PublicKeyAlgorithmOID.RSAES_PKCS1_v1_5
        fits = is_rsa and getattr(key, "key_size", 0) >= 2048
    if not fits:
        raise Malformed(
            f"{path} has a kind of key that gRPC and browsers do not take, such as Ed25519 or P-521. "
            "Use RSA of 2,048 bits or more, or ECDSA on P-256 or P-384."
        )
