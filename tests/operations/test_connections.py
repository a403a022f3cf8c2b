"""Taking connections on a machine that is short of files, and on other systems."""

import asyncio
import errno
import resource
import socket
import subprocess
import sys
from contextlib import ExitStack
from unittest import mock
from urllib.parse import urlsplit

import pytest

from referee.server import listener, open_files
from referee.server.addresses import Address
from referee.server.node import serving
from referee.server.origins import Origins
from referee.store import MemoryStore
from referee.worker.priority import start_in_background
from tests.operations.probes import complaints, is_serving, until
from tests.servers import WEB, Server
from tests.service.hosting import referee_on
from tests.web_channel import fetch

ANY_PORT = Address("127.0.0.1", 0)


def limited(flag, files):
    return "sh", "-c", f'ulimit {flag} {files} && exec "$@"', "sh", sys.executable, "-m", "referee"


def connect(stack, port, count):
    for _ in range(count):
        stack.enter_context(socket.create_connection(("127.0.0.1", port), 25))


@pytest.mark.slow
def test_the_soft_limit_on_open_files_is_raised(tmp_path):
    with Server(tmp_path, *WEB, program=limited("-Sn", 256)) as server, ExitStack() as stack:
        connect(stack, urlsplit(server.url).port, 300)
        assert fetch(server.url).status == 200
        assert complaints(server) == []


@pytest.mark.slow
@pytest.mark.parametrize("port", ["web", "grpc"])
def test_running_out_of_files_is_logged_once_by_name_and_passes(tmp_path, port):
    with Server(tmp_path, *WEB, program=limited("-n", 64)) as server:
        with ExitStack() as stack:
            connect(stack, urlsplit(server.url if port == "web" else f"//{server.address}").port, 80)
            until(lambda: complaints(server), 25)
        assert fetch(server.url).status == 200 and is_serving(server)
        [complaint] = complaints(server)
        assert "connections cannot be accepted: Too many open files" in complaint


def test_on_macos_the_highest_limit_that_is_allowed_is_taken(monkeypatch):
    refusing = mock.Mock(side_effect=[ValueError, ValueError, None])
    monkeypatch.setattr(resource, "getrlimit", lambda _: (256, resource.RLIM_INFINITY))
    monkeypatch.setattr(resource, "setrlimit", refusing)
    open_files.raise_limit()
    refusing.assert_called_with(resource.RLIMIT_NOFILE, (24_576, resource.RLIM_INFINITY))


async def test_a_failed_accept_as_on_windows_leaves_the_port_open(monkeypatch, caplog):
    reset = OSError(errno.EINVAL, "The specified network name is no longer available")
    reset.winerror = 64
    loop, failures = asyncio.get_running_loop(), [reset]
    accept = loop.sock_accept

    async def failing_once(listening):
        if failures:
            raise failures.pop()
        return await accept(listening)

    monkeypatch.setattr(loop, "sock_accept", failing_once)
    web = listener.Listener(ANY_PORT, Origins(()), None, 30)
    async with (
        referee_on(MemoryStore()) as referee,
        serving(referee, ANY_PORT, web=web),
    ):
        assert (await asyncio.to_thread(fetch, web.url)).status == 200
    assert not failures and "cannot be accepted" not in caplog.text


def test_on_macos_keepalive_is_set_under_its_name_there(monkeypatch):
    monkeypatch.delattr(socket, "TCP_KEEPIDLE", raising=False)
    monkeypatch.setattr(socket, "TCP_KEEPALIVE", 0x10, raising=False)
    listener._tune(listening := mock.Mock(), 30)
    listening.setsockopt.assert_any_call(socket.IPPROTO_TCP, 0x10, 30)


def test_on_windows_a_worker_starts_below_normal_priority(monkeypatch):
    monkeypatch.setattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0x4000, raising=False)
    monkeypatch.delattr("os.setpriority")
    monkeypatch.setattr(subprocess, "Popen", started := mock.Mock())
    start_in_background("referee.worker", "once")
    assert started.call_args.kwargs["creationflags"] == 0x4000
