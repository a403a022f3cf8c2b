"""Which certificates serve, and taking up a renewed one."""

import signal
import ssl
import sys

import grpc
import pexpect
import pytest
from cryptography.hazmat.primitives.asymmetric import ec, ed448, ed25519, rsa

from referee.engine.refusals import Malformed
from referee.server.tls import Certificate
from referee.v1 import referee_pb2 as pb
from referee.v1.referee_pb2_grpc import RefereeServiceStub
from tests.operations.probes import outcome, until
from tests.servers import WEB, Server, certificate
from tests.web_channel import post


def channel_trusting(server, authority):
    trust = grpc.ssl_channel_credentials(authority.encode())
    return grpc.secure_channel(server.address, trust, [("grpc.use_local_subchannel_pool", 1)])


def answers(channel):
    return (
        outcome(lambda: RefereeServiceStub(channel).ListPresets(pb.ListPresetsRequest(), timeout=60)) == "OK"
    )


def trusted(server, authority):
    """By a new connection over gRPC, and by one over the web."""
    try:
        on_web = (
            post(server.url, "ListPresets", context=ssl.create_default_context(cadata=authority)).status
            == 200
        )
    except ssl.SSLCertVerificationError:
        on_web = False
    with channel_trusting(server, authority) as channel:
        return answers(channel), on_web


def hang_up(server, answer):
    before = server.log.count(answer)
    server.process.send_signal(signal.SIGHUP)
    until(lambda: server.log.count(answer) > before)


@pytest.mark.parametrize(
    "key",
    [
        ed25519.Ed25519PrivateKey.generate(),
        ed448.Ed448PrivateKey.generate(),
        ec.generate_private_key(ec.SECP521R1()),
        ec.generate_private_key(ec.SECP256K1()),
        rsa.generate_private_key(65537, 1024),
    ],
    ids=["Ed25519", "Ed448", "P-521", "secp256k1", "RSA-1024"],
)
def test_a_key_that_would_fail_every_handshake_is_refused(tmp_path, key):
    with pytest.raises(Malformed, match="Use RSA of 2,048 bits or more, or ECDSA on P-256 or P-384"):
        Certificate(*certificate(tmp_path, "referee", key=key))


def test_sighup_takes_up_a_renewed_certificate_and_keeps_the_old_one_over_a_bad_one(tmp_path):
    cert, key = certificate(tmp_path, "referee")
    authority = cert.read_text()
    with Server(tmp_path, *WEB, "--tls-cert", cert, "--tls-key", key) as server:
        assert server.url.startswith("https://") and trusted(server, authority) == (True, True)
        with channel_trusting(server, authority) as early:
            assert answers(early)
            for renewed in (rsa.generate_private_key(65537, 2048), ec.generate_private_key(ec.SECP384R1())):
                certificate(tmp_path, "referee", key=renewed)
                old, authority = authority, cert.read_text()
                for file in (cert, key):  # as Notepad saves them
                    file.write_bytes(file.read_text().replace("\n", "\r\n").encode("utf-8-sig"))
                hang_up(server, "the certificate was renewed")
                assert (trusted(server, authority), trusted(server, old)) == ((True, True), (False, False))
            assert answers(early)
        for spoil in (lambda: certificate(tmp_path, "other")[1].replace(key), cert.unlink):
            spoil()
            hang_up(server, "the certificate was not renewed")
            assert trusted(server, authority) == (True, True)
        certificate(tmp_path, "referee", days=-0.5)
        hang_up(server, "the certificate is not valid now")


def test_sighup_leaves_a_server_without_tls_running(server):
    hang_up(server, "there is no certificate to renew")
    assert answers(server.channel)


@pytest.mark.slow
def test_a_server_stops_when_its_terminal_is_closed(tmp_path):
    arguments = ["-m", "referee", "serve", "--listen", "127.0.0.1:0", "--data", str(tmp_path)]
    with pexpect.spawn(sys.executable, arguments, timeout=120) as terminal:
        terminal.expect("Listening on")
        terminal.ptyproc.fileobj.close()
        until(lambda: not terminal.isalive())
    assert terminal.signalstatus is None and not (tmp_path / "referee.db-wal").exists()
