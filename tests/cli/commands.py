"""Running the client commands: in this process, in one of their own, or at a real terminal."""

import io
import os
import subprocess
import sys
import time
from contextlib import redirect_stderr, redirect_stdout
from unittest import mock

import pexpect
import pyte

from referee.cli import main

REFEREE = [sys.executable, "-m", "referee"]
_SCREEN_GIVEN_BACK = b"\x1b[?1049l\x1b[?2004l"
"""Leaves the alternate screen, and turns bracketed paste off."""


def environment(**changes):
    kept = {
        name: value for name, value in os.environ.items() if not name.startswith(("REFEREE_", "FORCE_COLOR"))
    }
    return (
        kept | {"PYTHONIOENCODING": "utf-8", "TERM": "xterm"} | {name: str(v) for name, v in changes.items()}
    )


def run(*arguments, typed="", **variables):
    """In this process, which saves the start of another. Not for a command that starts a server."""
    given, out, err = (io.TextIOWrapper(io.BytesIO(data), "utf-8") for data in (typed.encode(), b"", b""))
    with (
        mock.patch.dict(os.environ, environment(**variables), clear=True),
        mock.patch.multiple(sys, argv=["referee", *map(str, arguments)], stdin=given),
        redirect_stdout(out),
        redirect_stderr(err),
    ):
        try:
            main()
        except SystemExit as stop:
            status = stop.code
    out.seek(0), err.seek(0)
    return subprocess.CompletedProcess(arguments, status, out.read(), err.read())


def run_apart(*arguments, typed="", **variables):
    command, env = [*REFEREE, *map(str, arguments)], environment(**variables)
    return subprocess.run(command, input=typed, capture_output=True, encoding="utf-8", env=env, timeout=240)


def complaint(result, status=1):
    """The one line of a command that failed."""
    assert result.returncode == status, result
    assert result.stderr.startswith("referee: ") and result.stderr.count("\n") == 1, result.stderr
    return result.stderr


class AtTerminal:
    """`referee play` on a pseudo-terminal of 80 by 24, and the screen that a person would see."""

    def __init__(self, *arguments, command="play", **variables):
        self.screen = pyte.Screen(80, 24)
        self._stream = pyte.ByteStream(self.screen)
        self.raw = b""
        program, *rest = [*REFEREE, command, *map(str, arguments)]
        env = environment(**{"REFEREE_PACE": 0, **variables})
        self.child = pexpect.spawn(program, rest, env=env, dimensions=(24, 80))
        self.child.delaybeforesend = None

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.child.close(force=True)

    @property
    def text(self):
        return "\n".join(self.screen.display)

    def _read(self):
        """False at the end."""
        try:
            data = self.child.read_nonblocking(65536, 0.1)
        except pexpect.TIMEOUT:
            return True
        except pexpect.EOF:
            return False
        self.raw += data
        self._stream.feed(data)
        return True

    def until(self, holds, wanted="the change"):
        """Waits for a screen that is fully drawn, and of whose text this is true."""
        give_up = time.monotonic() + 120
        while self.screen.cursor.hidden or not holds(self.text):
            assert self._read() and time.monotonic() < give_up, f"{wanted} did not come:\n{self.text}"

    def see(self, *texts):
        """Waits for one of these, and gives it."""
        self.until(lambda screen: any(text in screen for text in texts), texts)
        return next(text for text in texts if text in self.text)

    def press(self, keys):
        self.child.send(keys)

    def enter(self, line=""):
        self.press(line + "\r")

    def resize(self, columns, rows):
        self.screen.resize(rows, columns)
        self.child.setwinsize(rows, columns)

    def finish(self):
        """The exit status, and what was printed after the screen was given back."""
        give_up = time.monotonic() + 120
        while self._read():
            assert time.monotonic() < give_up, self.text
        self.child.wait()
        assert not self.screen.cursor.hidden
        return self.child.exitstatus, self.raw.rpartition(_SCREEN_GIVEN_BACK)[2].decode()
