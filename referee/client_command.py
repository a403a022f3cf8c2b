"""Starting somebody's client for a seat, and making sure that it ends."""

from __future__ import annotations

import os
import shlex
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Sequence
from concurrent.futures import Future, wait
from contextlib import suppress
from typing import Any, Self

from attrs import frozen

from referee.engine.refusals import Malformed, quoted

KEPT_BYTES = 4000
_KEPT_LINES = 12
_SECONDS_TO_END = 1
# These are meant for the user's own server, and a client would apply them to ours.
_NOT_INHERITED = ("REFEREE_OPERATOR_KEY", "REFEREE_TLS", "REFEREE_CA")


@frozen
class ClientCommand:
    """A command such as `./player {invite} {server}`. No shell runs it."""

    words: tuple[str, ...]

    @classmethod
    def parse(cls, text: str) -> ClientCommand:
        """Raises `Malformed` for a command that could never take a seat."""
        try:
            words = shlex.split(text.replace("\\", "\\\\") if sys.platform == "win32" else text)
        except ValueError as error:
            raise Malformed(f"Cannot split the command {quoted(text)} into words: {error}.") from None
        if not any("{invite}" in word for word in words):
            raise Malformed("A client's command needs {invite} in it, as in './player {invite} {server}'.")
        if shutil.which(words[0]) is None:
            raise Malformed(f"There is no program {quoted(words[0])} to run. No shell reads the command.")
        return cls(tuple(words))

    def start(self, invite: str, server: str) -> ClientProcess:
        """The client also finds `server` in REFEREE_SERVER. Raises `OSError` if it cannot be started."""
        words = [word.replace("{invite}", invite).replace("{server}", server) for word in self.words]
        inherited = {name: value for name, value in os.environ.items() if name not in _NOT_INHERITED}
        # Unbuffered, or what a Python client printed before it hung would be lost.
        return ClientProcess(words, inherited | {"REFEREE_SERVER": server, "PYTHONUNBUFFERED": "1"})


class ProcessGroup:
    """Use it in a `with` block, or call `stop`. When the process ends, so do the processes that it started."""

    def __init__(self, words: Sequence[str], **options: Any) -> None:
        # In a session of its own it can be ended with its children, and Ctrl-C does not reach it.
        self.process: subprocess.Popen[bytes] = subprocess.Popen(words, start_new_session=True, **options)
        self.exited: Future[int] = Future()
        """Its exit status. On an event loop, use `asyncio.wrap_future`."""
        self.exited.set_running_or_notify_cancel()  # so that no waiter can cancel it
        threading.Thread(target=lambda: self.exited.set_result(self._wait()), daemon=True).start()

    def _wait(self) -> int:
        status = self.process.wait()
        self._signal(kill=True)
        return status

    def _signal(self, *, kill: bool) -> None:
        with suppress(ProcessLookupError, PermissionError):
            if sys.platform == "win32":
                self.process.kill()
            else:
                os.killpg(self.process.pid, signal.SIGKILL if kill else signal.SIGTERM)

    def stop(self, grace: float = 0) -> None:
        """Gives it `grace` seconds to exit by itself, then tells it to, then kills it."""
        for seconds, kill in ((grace, False), (_SECONDS_TO_END, True)):
            try:
                wait([self.exited], seconds)
            finally:  # also after Ctrl-C
                if self.process.returncode is None:
                    self._signal(kill=kill)
        self.exited.result()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.stop()


class ClientProcess(ProcessGroup):
    """It has not `exited` until its output has been read."""

    def __init__(self, words: Sequence[str], environment: dict[str, str]) -> None:
        self._tail = b""
        super().__init__(
            words,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            bufsize=0,
            env=environment,
        )

    def _wait(self) -> int:
        reader = threading.Thread(target=self._read, daemon=True)
        reader.start()
        status = super()._wait()
        reader.join(_SECONDS_TO_END)  # a child that left the group may hold the pipe open
        return status

    def _read(self) -> None:
        assert self.process.stdout is not None
        with self.process.stdout as pipe:
            while data := pipe.read(65536):
                self._tail = (self._tail + data)[-KEPT_BYTES:]

    @property
    def output(self) -> str:
        """The last lines that it wrote to either stream. Make them `printable` before showing them."""
        return last_lines(self._tail)


def last_lines(output: bytes) -> str:
    return "\n".join(output.decode(errors="replace").rstrip().splitlines()[-_KEPT_LINES:])


def exit_text(status: int) -> str:
    """To follow a subject, as in "The client exited with status 1"."""
    return f"exited with status {status}" if status >= 0 else f"was killed by signal {-status}"
