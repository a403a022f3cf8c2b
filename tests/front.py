"""nginx and Caddy on loopback, with the configurations in deploy/. Only addresses and file names are replaced."""

import os
import re
import shutil
import socket
import ssl
import subprocess
import zlib
from contextlib import ExitStack, contextmanager, suppress
from typing import NamedTuple

from tests import needs
from tests.operations.probes import until
from tests.servers import certificate

PROXIES = ("nginx", "caddy")
_NGINX = """
daemon off; master_process off; pid nginx.pid; events {}
http {
    access_log off;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
    %s
}
"""


class Front(NamedTuple):
    name: str
    url: str
    address: str
    ca: bytes

    @property
    def context(self):
        return ssl.create_default_context(cadata=self.ca.decode())

    def node_of(self, game_id):
        """0 or 1: where the configuration sends a game while both nodes are up."""
        if self.name == "caddy":
            return int(game_id[0], 16) // 8
        return zlib.crc32(game_id.encode()) >> 16 & 1


def _replaced(file, changes):
    text = (needs.ROOT / "deploy" / file).read_text()
    assert all(old in text for old in changes)
    return re.sub("|".join(map(re.escape, changes)), lambda found: str(changes[found[0]]), text)


def _is_listening(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port), 25):
        return True


@contextmanager
def front(name, folder, urls, addresses=None):
    """In front of two nodes, which have these URLs and these gRPC addresses."""
    hosts = [url.split("/")[2] for url in urls]
    shipped = ("127.0.0.1:8081", "127.0.0.1:8082", "127.0.0.1:50061", "127.0.0.1:50062")
    changes = dict(zip(shipped, [*hosts, *(addresses or hosts)], strict=True))
    with ExitStack() as stack:
        web, rpc = (
            stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in "ab"
        )
    chain, key = certificate(folder, name)
    config = folder / f"{name}.conf"
    if name == "nginx":
        changes |= {"listen 443": f"listen 127.0.0.1:{web}", "listen 50051": f"listen 127.0.0.1:{rpc}"}
        changes |= {"/etc/referee/chain.pem": chain, "/etc/referee/key.pem": key}
        config.write_text(_NGINX % _replaced("nginx.conf", changes))
        nginx = shutil.which("nginx", path="/usr/sbin") or needs.program("nginx")
        command = [nginx, "-p", folder, "-c", config, "-e", "stderr"]
    else:
        site = f"https://127.0.0.1:%d {{\nbind 127.0.0.1\ntls {chain} {key}"
        changes |= {"whist.example:443 {": site % web, "whist.example:50051 {": site % rpc}
        changes |= {"\tservers {": "admin off\nauto_https disable_redirects\nservers {"}
        config.write_text(_replaced("Caddyfile", changes))
        command = [needs.program("caddy"), "run", "--adapter", "caddyfile", "--config", config]
    env = {"PATH": os.environ["PATH"], "HOME": str(folder)}
    with subprocess.Popen(command, env=env) as process:
        try:
            until(lambda: process.poll() is not None or (_is_listening(web) and _is_listening(rpc)))
            assert process.poll() is None
            yield Front(name, f"https://127.0.0.1:{web}/", f"127.0.0.1:{rpc}", chain.read_bytes())
        finally:
            process.kill()
