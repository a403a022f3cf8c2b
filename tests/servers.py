"""Real server processes on loopback."""

import datetime
import ipaddress
import json
import os
import selectors
import signal
import subprocess
import sys
from copy import copy
from pathlib import Path

import grpc
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, ed448, ed25519

from referee.service import Keys
from referee.v1.referee_pb2_grpc import RefereeServiceStub
from tests.web_channel import WebChannel

# Tests play far faster than people, and all from one address.
UNHURRIED = ("--limit", "requests_per_second=1000000")
WEB = ("--web", "127.0.0.1:0")


class Server:
    """`referee serve` on a free port. With `WEB` it has a `url`. It keeps its ports and folder over restarts."""

    def __init__(self, data, *flags, env=None, program=(sys.executable, "-m", "referee")):
        self.data, self.flags, self.program = Path(data), [str(flag) for flag in flags], program
        self.env = {name: value for name, value in os.environ.items() if not name.startswith("REFEREE_")}
        self.env |= env or {}
        self.address, self.process = "127.0.0.1:0", None
        self.url, self._transport, self._channels = None, "grpc", []
        self.data.mkdir(parents=True, exist_ok=True)
        self.log_path = self.data / f"server-{id(self)}.log"

    def start(self):
        command = [
            *self.program,
            "serve",
            "--listen",
            self.address,
            "--data",
            self.data,
            *UNHURRIED,
            *self.flags,
        ]
        with open(self.log_path, "ab") as log:
            self.process = subprocess.Popen(
                command, stdout=subprocess.PIPE, stderr=log, text=True, env=self.env
            )
        with self.process.stdout as out, selectors.DefaultSelector() as ready:
            ready.register(out, selectors.EVENT_READ)
            line = out.readline() if ready.select(120) else ""
            if line and "--web" in self.flags:
                self.url = out.readline().split()[-1]
                self.flags[self.flags.index("--web") + 1] = self.url.split("/")[2]
        if not line.startswith("Listening on "):
            self.kill()
            raise RuntimeError(f"the server did not start:\n{self.log}")
        self.address = line.split()[-1]
        if self._channels:  # older gRPC learns that its connection died only by failing a call
            self._connect()
        return self

    def stop(self):
        """By SIGTERM. Returns the exit status."""
        self.process.send_signal(signal.SIGTERM)
        return self.process.wait(60)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def restart(self):
        self.kill()
        return self.start()

    def __enter__(self):
        return self.start()

    def __exit__(self, *error):
        for channel in self._channels:
            channel.close()
        self.kill()

    def _connect(self):
        quick = [(f"grpc.{name}_reconnect_backoff_ms", 100) for name in ("initial", "max")]
        options = [*quick, ("grpc.use_local_subchannel_pool", 1)]
        self._channels.append(grpc.insecure_channel(self.address, options))

    def over(self, transport):
        """The same server, whose `channel` and `stub` use "grpc", "connect", "json" or "grpc-web"."""
        same = copy(self)
        same._transport = transport
        return same

    @property
    def channel(self):
        if self._transport != "grpc":
            return WebChannel(self.url, self._transport)
        if not self._channels:
            self._connect()
        return self._channels[-1]

    @property
    def stub(self):
        return RefereeServiceStub(self.channel)

    @property
    def keys(self):
        return Keys.load(self.data / "keys.json")

    @property
    def log(self):
        return self.log_path.read_text()

    def logged(self, message):
        """The log's lines with this message, as dicts."""
        *whole, _ = self.log.split("\n")  # the last may be half written
        lines = (json.loads(line) for line in whole if line.startswith("{"))
        return [line for line in lines if line["message"] == message]


def certificate(folder, name, encryption=None, key=None, days=1):
    """A self-signed one for 127.0.0.1, and its key."""
    key, now = key or ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.UTC)
    subject = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, name)])
    day, names = datetime.timedelta(days=1), [x509.IPAddress(ipaddress.ip_address("127.0.0.1"))]
    builder = x509.CertificateBuilder(subject, subject, key.public_key(), 1, now - day, now + days * day)
    digest = None if isinstance(key, ed25519.Ed25519PrivateKey | ed448.Ed448PrivateKey) else hashes.SHA256()
    signed = builder.add_extension(x509.SubjectAlternativeName(names), False).sign(key, digest)
    pem, paths = serialization.Encoding.PEM, (folder / f"{name}.crt", folder / f"{name}.key")
    paths[0].write_bytes(signed.public_bytes(pem))
    paths[1].write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, encryption or serialization.NoEncryption())
    )
    return paths


def bearer(token):
    return [("authorization", f"Bearer {token}")]
