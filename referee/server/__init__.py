"""The referee over gRPC and HTTP. A platform mounts it on its own server; `referee serve` runs a whole one."""

from collections.abc import Awaitable, Callable, Iterable
from typing import Any

from referee.server.gate import Openness
from referee.server.grpc import SERVICE_NAME, mount
from referee.server.origins import Origins
from referee.server.rpcs import Rpcs
from referee.service import Referee

__all__ = ["SERVICE_NAME", "asgi", "mount"]

NEEDS_WEB = "needs the `web` extra: pip install 'bid-whist-referee[web]', or in a clone pip install '.[web]'"


def asgi(
    referee: Referee, *, open: bool = False, allow_origins: Iterable[str] = ()
) -> Callable[[Any, Any, Any], Awaitable[None]]:
    """The RPCs over Connect and gRPC-Web, and the pages, to mount under any prefix on the referee's own loop.

    With `open`, anyone may create games. Call `referee.end_watches()` when the server starts to stop.
    """
    try:
        from referee.server.web import WebApp
    except ModuleNotFoundError as error:
        raise ImportError(f"referee.server.asgi {NEEDS_WEB}") from error
    return WebApp(Rpcs(referee, Openness.of(open)), Origins(allow_origins), Openness.of(open))
