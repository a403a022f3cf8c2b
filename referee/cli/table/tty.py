"""A POSIX terminal, taken over: its keys one by one, and its screen by rows."""

import codecs
import os
import re
import select
import signal
import sys
from collections.abc import Sequence
from typing import Self

from rich.text import Text

from referee.cli.story import fitted
from referee.cli.terminal import console

_KEY = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|O.)?|\r\n|.", re.DOTALL)
_UNFINISHED = re.compile(r"\x1b(?:\[[0-?]*|O)?$")
_NAMES = {
    **{
        f"\x1b{lead}{code}": name
        for lead in "[O"
        for code, name in zip("ABCD", ("previous", "next", "next", "previous"), strict=True)
    },
    **dict.fromkeys(("\r", "\n", "\r\n"), "enter"),
    **dict.fromkeys(("\x7f", "\b"), "backspace"),
    **dict.fromkeys(("\x15", "\x1b"), "clear"),
    "\t": "next",
    "\x1b[Z": "previous",
    "\x17": "word",
    "\x04": "end",
    "\x0c": "redraw",
}


def is_usable() -> bool:
    posix = os.name == "posix" and os.environ.get("TERM", "dumb") not in ("dumb", "unknown")
    return posix and sys.stdin.isatty() and sys.stdout.isatty()


class Terminal:
    """Leaving the block puts the terminal back as it was."""

    def __init__(self) -> None:
        self._input = sys.stdin.fileno()
        self._decoder = codecs.getincrementaldecoder(sys.stdin.encoding or "utf-8")("replace")
        self._console = console()
        self._rows: list[Text] = []
        self._drawn_at = self.size

    def __enter__(self) -> Self:
        import termios  # not on Windows

        self._saved = termios.tcgetattr(self._input)
        self._handlers = {
            signal.SIGTSTP: signal.signal(signal.SIGTSTP, self._suspend),
            signal.SIGTERM: signal.signal(signal.SIGTERM, signal.default_int_handler),
        }
        self._take()
        return self

    def __exit__(self, *error: object) -> None:
        for number, handler in self._handlers.items():
            signal.signal(number, handler)
        self._give_back()

    def _take(self) -> None:
        import termios
        import tty

        tty.setcbreak(self._input, termios.TCSANOW)
        self._write("\x1b[?1049h")
        self._rows = []

    def _give_back(self) -> None:
        import termios

        self._write("\x1b[2J\x1b[H\x1b[?25h\x1b[?1049l")
        termios.tcsetattr(self._input, termios.TCSAFLUSH, self._saved)

    def _suspend(self, *_: object) -> None:
        self._give_back()
        os.kill(os.getpid(), signal.SIGSTOP)
        self._take()

    def _write(self, text: str) -> None:
        # Not through sys.stdout, whose buffer may be in use when a signal comes.
        data = text.encode(sys.stdout.encoding or "ascii", "replace")
        while data:
            data = data[os.write(sys.stdout.fileno(), data) :]

    @property
    def size(self) -> os.terminal_size:
        size = os.get_terminal_size(sys.stdout.fileno())
        return size if size.columns and size.lines else os.terminal_size((80, 24))

    @property
    def stale(self) -> bool:
        """Whether the screen has lost what was drawn."""
        return not self._rows or self._drawn_at != self.size

    def keys(self, wait: float) -> list[str]:
        """Each is one printable character, or a name from `_NAMES`."""
        text = ""
        while select.select([self._input], [], [], wait)[0]:
            data = os.read(self._input, 4096)
            if not data:
                return ["clear", "end"]
            text += self._decoder.decode(data)
            if not _UNFINISHED.search(text):
                break
            wait = 0.05  # an arrow key can arrive in pieces
        keys = [_NAMES.get(key, key) for key in _KEY.findall(text) if key in _NAMES or key.isprintable()]
        if "redraw" in keys:
            self._rows = []
        return keys

    def draw(self, rows: Sequence[Text]) -> None:
        """Writes the rows that changed, and leaves the cursor after the last."""
        size, out = self.size, ["\x1b[?25l"]
        if self.stale:
            self._rows, self._drawn_at = [], size
            out.append("\x1b[2J")
        rows = [fitted(row) for row in rows[-size.lines :]]
        for number, row in enumerate(rows):
            if (
                number >= len(self._rows)
                or self._rows[number] != row
                or self._rows[number].style != row.style
            ):
                with self._console.capture() as capture:
                    self._console.print(row, width=size.columns, no_wrap=True, overflow="crop", end="")
                out.append(f"\x1b[{number + 1};1H\x1b[2K{capture.get()}")
        if len(rows) < len(self._rows):
            out.append(f"\x1b[{len(rows) + 1};1H\x1b[J")
        self._rows = rows
        self._write("".join(out) + f"\x1b[{len(rows)};{rows[-1].cell_len + 1}H\x1b[?25h")
