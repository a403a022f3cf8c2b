"""The signals that tell a command to end, for one that must first end the processes that it started."""

import signal
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

_NAMES = ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT")  # Windows lacks the last two


@contextmanager
def handling_signals(handler: Callable[[int], object]) -> Iterator[None]:
    with ExitStack() as stack:
        for number in (getattr(signal, name, None) for name in _NAMES):
            if number and signal.getsignal(number) is not signal.SIG_IGN:  # as under nohup
                stack.callback(
                    signal.signal, number, signal.signal(number, lambda caught, _: handler(caught))
                )
        yield
