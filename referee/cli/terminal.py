"""Writing to a person's terminal."""

import sys

from rich.console import Console

from referee.narration import printable


class Failed(Exception):
    """A command cannot go on. Its message is printed as one line, and the exit status is 1."""


def console(*, stderr: bool = False) -> Console:
    """Markup is off, so brackets in a name stay brackets. Style with `rich.text.Text`."""
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def complain(message: str) -> None:
    print(f"referee: {printable(message)}", file=sys.stderr)
