"""A real server of a command's own, on a free loopback port.

It runs on a thread, so it cannot outlive the command, however that ends.
"""

import asyncio
import logging
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from pathlib import Path

from referee.cli.data import keys_in, store_in
from referee.cli.terminal import Failed
from referee.faults import log
from referee.server.addresses import Address, CannotServe
from referee.server.node import serving
from referee.service import Keys, Limits, Referee, WrongKeys
from referee.store import StoreError
from referee.store.sqlite.file import Held

# A game that is put aside must not expire, and bots play faster than the default rate.
_LIMITS = Limits(idle_seconds=2**31 - 1, unstarted_seconds=2**31 - 1, requests_per_second=1_000_000)


@contextmanager
def local_server(data: Path) -> Iterator[tuple[str, Keys]]:
    """Its address and keys. It is closed: others on the machine cannot create games on it."""
    log.setLevel(logging.ERROR)  # warnings, as after Ctrl-Z, are for an operator and would spoil the screen
    keys = keys_in(data)
    address: Future[str] = Future()
    stop: Future[None] = Future()

    async def serve() -> None:
        async with (
            Referee(store_in(data, None), keys, limits=_LIMITS) as referee,
            serving(referee, Address("127.0.0.1", 0)) as bound,
        ):
            address.set_result(str(bound))
            await asyncio.wrap_future(stop)

    def run() -> None:
        try:
            asyncio.run(serve())
        except Exception as error:
            if address.done():
                raise
            address.set_exception(error)

    thread = threading.Thread(target=run, name="referee", daemon=True)
    thread.start()
    try:
        try:
            listening = address.result()
        except Held:
            raise Failed("Your local game is open in another terminal. Quit that one first.") from None
        except (CannotServe, StoreError, WrongKeys) as error:
            raise Failed(str(error)) from None
        yield listening, keys
    finally:
        stop.set_result(None)
        thread.join()
