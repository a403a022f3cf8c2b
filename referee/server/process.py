"""What `referee serve` sets for its whole process: the event loop, signals and the collector."""

import asyncio
import gc
import os
import signal
import sys
from collections.abc import Callable

from referee.faults import log
from referee.server.tls import Certificate
from referee.store import PostgresStore, Store


def loop_for(store: Store) -> Callable[[], asyncio.AbstractEventLoop] | None:
    try:
        import uvloop
    except ImportError:
        # psycopg cannot use Windows' usual loop. Only it gets the other, which there takes just 512 sockets.
        return asyncio.SelectorEventLoop if isinstance(store, PostgresStore) else None
    return uvloop.new_event_loop


def heed_signals(certificate: Certificate | None) -> asyncio.Event:
    """The event is set when the server should stop."""
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    had_terminal = os.isatty(2)

    def hang_up() -> None:
        if had_terminal and not os.isatty(2):  # its window was closed
            stop.set()
        elif certificate:
            certificate.renew()
        else:
            log.info("there is no certificate to renew")

    for number in (signal.SIGTERM, signal.SIGINT):
        try:
            loop.add_signal_handler(number, stop.set)
        except NotImplementedError:  # Windows
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    if sys.platform != "win32":
        loop.add_signal_handler(signal.SIGHUP, hang_up)
    return stop


def settle_memory() -> None:
    """Cached games are many small objects with no cycles, so the old are seldom scanned.

    The young are scanned in small batches, since every table waits for each.
    """
    gc.collect()
    gc.freeze()
    gc.set_threshold(2000, 1, 10_000)
