"""What `migrate`, `backup` and `restore` share."""

import asyncio
from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import Any

from rich.live import Live

from referee.cli.data import store_in
from referee.cli.terminal import Failed, complain, console
from referee.store import StoreError, transfer


def database_in(data: Path, database: str | None) -> transfer.Database:
    try:
        store = store_in(data, database)
    except StoreError as error:
        raise Failed(str(error)) from None
    assert isinstance(store, transfer.Database)
    return store


def copy(work: Callable[[transfer.Summary], Coroutine[Any, Any, None]]) -> transfer.Summary:
    summary = transfer.Summary()
    progress = Live(
        get_renderable=lambda: f"Copying... {games(summary.games) if summary.games else ''}",
        console=console(stderr=True),
        transient=True,
    )
    try:
        if progress.console.is_terminal:
            progress.start()
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:  # psycopg needs it on Windows
            runner.run(work(summary))
    except StoreError as error:
        raise Failed(str(error)) from None
    finally:
        progress.stop()
    for game_id in summary.damaged:
        complain(f"Game {game_id} is damaged, and so is its copy.")
    return summary


def games(count: int) -> str:
    return f"{count:,} game{'' if count == 1 else 's'}"
