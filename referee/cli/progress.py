"""A progress bar on standard error, where that is a terminal."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from referee.cli.terminal import console

T = TypeVar("T")


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Gives a function to be told how many are done, and of how many. The bar appears when it first is."""
    screen = console(stderr=True)
    # In older versions of rich, a disabled bar prints a blank line.
    if not screen.is_terminal:
        yield lambda done, total: None
        return
    from rich.progress import MofNCompleteColumn, Progress  # slow to load

    # Output goes above the bar only where it shares its screen; else it must stay on standard output.
    with Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=screen,
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
    ) as progress:
        task = progress.add_task(label, visible=False)
        yield lambda done, total: progress.update(task, completed=done, total=total, visible=True)


def with_progress(items: Sequence[T], label: str) -> Iterator[T]:
    if len(items) < 2:
        yield from items
        return
    with progress_bar(label) as tell:
        for done, item in enumerate(items):
            tell(done, len(items))
            yield item
        tell(len(items), len(items))
