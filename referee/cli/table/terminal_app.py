"""The whole terminal, through prompt_toolkit: rows of text go out, and named keys come in."""

import asyncio
import re
import signal
from collections.abc import Callable, Coroutine, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from prompt_toolkit import Application
from prompt_toolkit.data_structures import Point, Size
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import Keys
from prompt_toolkit.layout import FormattedTextControl, Layout, Window
from rich.style import Style
from rich.text import Text

from referee.cli.story import fitted
from referee.cli.terminal import console

_KEYS = {
    "enter": (Keys.Enter,),
    "next": (Keys.Right, Keys.Down, Keys.Tab),
    "previous": (Keys.Left, Keys.Up, Keys.BackTab),
    "backspace": (Keys.Backspace,),
    "delete word": (Keys.ControlW,),
    "clear": (Keys.ControlU, Keys.Escape),
    "end of input": (Keys.ControlD,),
}


class TerminalApp:
    """Shows `rows()`, with the cursor after the last."""

    def __init__(self, rows: Callable[[], Sequence[Text]]) -> None:
        self._pressed: asyncio.Queue[str] = asyncio.Queue()
        self._rows, self._console, self._cursor = rows, console(), Point(0, 0)
        control = FormattedTextControl(
            self._fragments, focusable=True, get_cursor_position=lambda: self._cursor
        )
        self._app: Application[None] = Application(
            Layout(Window(control)), key_bindings=self._bindings(), full_screen=True
        )
        self._app.ttimeoutlen = 0.05  # Escape is also how an arrow key starts

    @property
    def size(self) -> Size:
        return self._app.output.get_size()

    async def keys(self, wait: float) -> list[str]:
        """Those pressed since the last call, or within `wait` seconds: printable characters, and names in `_KEYS`."""
        try:
            async with asyncio.timeout(wait):
                first = await self._pressed.get()
        except TimeoutError:
            return []
        return [first, *(self._pressed.get_nowait() for _ in range(self._pressed.qsize()))]

    def redraw(self) -> None:
        self._app.invalidate()

    async def run(self, work: Callable[[], Coroutine[Any, Any, None]]) -> None:
        """Until `work` ends, or Ctrl-C or SIGTERM. The terminal is restored before an error of `work` is raised."""

        async def run_work() -> None:
            try:
                await work()
            except Exception as error:
                self._exit(error)
            self._exit()

        def start() -> None:
            self._app.create_background_task(run_work())

        with suppress(NotImplementedError):  # on Windows
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, self._exit)
        with suppress(EOFError):  # the terminal was closed
            await self._app.run_async(start, set_exception_handler=False)

    def _exit(self, error: Exception | None = None) -> None:
        if self._app.is_running and not self._app.is_done:
            self._app.exit(exception=error) if error else self._app.exit()

    def _bindings(self) -> KeyBindings:
        bindings = KeyBindings()
        bind = partial(bindings.add, eager=True)

        def send(name: str, event: KeyPressEvent) -> None:
            self._pressed.put_nowait(name)

        for name, keys in _KEYS.items():
            for key in keys:
                bind(key)(partial(send, name))
        for key in (Keys.ControlC, Keys.SIGINT):
            bind(key)(lambda event: self._exit())
        bind(Keys.ControlZ)(lambda event: event.app.suspend_to_background())
        bind(Keys.ControlL)(lambda event: event.app.renderer.clear())
        bind(Keys.BracketedPaste)(lambda event: self._paste(event.data))

        @bind(Keys.ControlJ)
        def line_feed(event: KeyPressEvent) -> None:
            if [press.key for press in event.previous_key_sequence] != [Keys.Enter]:  # CRLF is one Enter
                self._pressed.put_nowait("enter")

        @bindings.add(Keys.Any)
        def character(event: KeyPressEvent) -> None:
            if len(event.data) == 1 and event.data.isprintable():
                self._pressed.put_nowait(event.data)

        return bindings

    def _paste(self, text: str) -> None:
        """As if typed, but no character of it acts as a control key."""
        for character in re.sub(r"\r\n?", "\n", text):
            if character == "\n":
                self._pressed.put_nowait("enter")
            elif character.isspace():
                self._pressed.put_nowait(" ")
            elif character.isprintable():
                self._pressed.put_nowait(character)

    def _fragments(self) -> StyleAndTextTuples:
        """Text and style stay apart, so nothing in a player's name can be taken for an escape sequence."""
        height, width = self.size
        rows = [fitted(Text.assemble(row)) for row in self._rows()[-height:]]
        self._cursor = Point(min(rows[-1].cell_len, width - 1), len(rows) - 1)
        return [(_style(part.style), part.text) for part in Text("\n").join(rows).render(self._console)]


def _style(style: Style | None) -> str:
    """A style of Rich's in prompt_toolkit's words."""
    if style is None:
        return ""
    words = [name for name in ("bold", "dim", "reverse") if getattr(style, name)]
    return " ".join([*words, f"ansi{style.color.name}"] if style.color else words)
