"""The limit on open files, of which each connection takes one."""

import errno
import os
import sys
import time
from contextlib import suppress

from referee.faults import log

_LIMITS = (1 << 20, 1 << 16, 24_576, 10_240)
"""macOS reports no hard limit, and refuses a soft one above a number that depends on its version."""
_QUIET_SECONDS = 60


def raise_limit() -> None:
    if sys.platform == "win32":
        return
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    for wanted in _LIMITS:
        limit = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        if soft == resource.RLIM_INFINITY or limit <= soft:
            return
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (limit, hard))
            return


class AcceptFailures:
    """Logs a cause once, and again only after a minute without it."""

    def __init__(self) -> None:
        self._seen: dict[int | None, float] = {}

    def note(self, error: OSError) -> None:
        now, last = time.monotonic(), self._seen.get(error.errno)
        self._seen[error.errno] = now
        if last is None or now - last > _QUIET_SECONDS:
            code = errno.errorcode.get(error.errno or 0)
            log.error("connections cannot be accepted: %s", error.strerror, extra={"fields": {"code": code}})

    def probe(self) -> None:
        """gRPC does not tell us when it cannot accept."""
        try:
            os.close(os.open(os.devnull, os.O_RDONLY))
        except OSError as error:
            if error.errno in (errno.EMFILE, errno.ENFILE):
                self.note(error)
