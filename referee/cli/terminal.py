"""Writing to a person's terminal."""

import sys
from collections.abc import Sequence

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from referee.narration import printable


class Failed(Exception):
    """A command cannot go on. Its message is printed as one line, and the exit status is 1."""


def console(*, stderr: bool = False) -> Console:
    """Markup is off, so brackets in a name stay brackets. Style with `rich.text.Text`."""
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def ring_bell() -> None:
    if sys.stdout.isatty():
        print(end="\a", flush=True)


def complain(message: str) -> None:
    print(f"referee: {printable(message)}", file=sys.stderr)


def columns(rows: Sequence[Sequence[object]], sides: str) -> list[Text]:
    """A table whose first row is its heading. Each of `sides` is < or >. An overlong cell shifts only its row."""
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [min(max(map(cell_len, column)), 48) for column in zip(*cells, strict=True)]

    def padded(cell: str, side: str, width: int) -> str:
        room = " " * (width - cell_len(cell))
        return cell + room if side == "<" else room + cell

    lines = ["  ".join(map(padded, row, sides, widths)) for row in cells]
    return [Text(lines[0], "bold"), *map(Text, lines[1:])]
