"""The referee as an ASGI app: the RPCs and the pages, behind a guard against other sites."""

import json
from collections.abc import Awaitable
from urllib.parse import quote

from referee.engine.refusals import quoted
from referee.server.connect import Headers, Message, Receive, Send, routes
from referee.server.files import Files, Response
from referee.server.lost_links import explain_lost_link
from referee.server.origins import Origins, is_loopback, is_own_page
from referee.server.rpcs import Rpcs

_PREFLIGHT = {"access-control-allow-methods": "POST", "access-control-max-age": "7200"}
_EXPOSED = b"grpc-status, grpc-message, grpc-status-details-bin"


class WebApp:
    """With `local`, a connection to a loopback address must ask for a host that `origins` knows."""

    def __init__(self, rpcs: Rpcs, origins: Origins, *, local: bool) -> None:
        self._routes, self._files = routes(rpcs), Files(origins.allowed)
        self._origins, self._local = origins, local

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        # It has no lifespan of its own, and a server refuses a WebSocket that is not accepted.
        if scope["type"] == "http":
            await self._answer(scope, receive, send)

    def _answer(self, scope: Message, receive: Receive, send: Send) -> Awaitable[None]:
        headers: Headers = dict(scope["headers"])
        if refusal := self._guard(scope, headers):
            return _respond(refusal, send)
        if (origin := headers.get(b"origin", b"")).decode("latin-1") in self._origins.allowed:
            send = _sharing(origin, send)
        path = _path(scope)
        route, method = self._routes.get(path), scope["method"]
        kind = headers.get(b"content-type", b"").partition(b";")[0].strip().lower().decode("latin-1")
        if route is None:
            response = self._page(scope, path, headers)
        elif method == "OPTIONS":
            asked = headers.get(b"access-control-request-headers", b"").decode("latin-1")
            response = Response(204, _PREFLIGHT | {"access-control-allow-headers": asked})
        elif method != "POST":
            response = _error(405, "unimplemented", "Call an RPC with POST.", allow="POST")
        elif b"upgrade" in headers:  # uvicorn drops the body of such a request
            response = _error(400, "invalid_argument", "Use HTTP/1.1, with no Upgrade header.")
        elif kind not in route.content_types:
            message = f"This RPC takes the Content-Type {', '.join(route.content_types)}."
            response = _error(415, "invalid_argument", message)
        else:
            return route.call(scope, kind, headers, receive, send)
        return _respond(response, send)

    def _guard(self, scope: Message, headers: Headers) -> Response | None:
        host = headers.get(b"host", b"").decode("latin-1")
        if self._local and not self._origins.knows(host) and is_loopback((scope.get("server") or [""])[0]):
            what = f"the name {quoted(host)}"
        elif b"origin" in headers and not is_own_page(headers):
            origin = headers[b"origin"].decode("latin-1")
            if origin in self._origins.allowed:
                return None
            what = f"pages of {quoted(origin)}"
        else:
            return None
        message = f"This referee does not answer to {what}. Its operator can allow that with --allow-origin."
        return _error(403, "permission_denied", message)

    def _page(self, scope: Message, path: str, headers: Headers) -> Response:
        if scope["method"] in ("GET", "HEAD"):
            if not path:  # the page's links are relative to a folder
                return Response(307, {"location": f"./{quote(scope['path'].rpartition('/')[2])}/"})
            if found := self._files.get(path, headers):
                return found
            if explanation := explain_lost_link(path):
                # A host's access log reads the path from here when the response starts.
                scope["path"] = f"{scope['path'].removesuffix(path)}/(link)"
                scope["raw_path"] = quote(scope["path"]).encode()
                return explanation
        return _error(404, "unimplemented", "There is no such page or RPC here.")


def _path(scope: Message) -> str:
    """Below the prefix that the app is mounted at. Some frameworks have cut that off already."""
    path: str = scope["path"]
    prefix = scope.get("root_path", "").rstrip("/")
    return path.removeprefix(prefix) if f"{path}/".startswith(f"{prefix}/") else path


def _sharing(origin: bytes, send: Send) -> Send:
    shared = [(b"access-control-allow-origin", origin), (b"access-control-expose-headers", _EXPOSED)]

    def share(message: Message) -> Awaitable[None]:
        if message["type"] == "http.response.start":
            message["headers"] = [*message["headers"], *shared]
        return send(message)

    return share


def _error(status: int, code: str, message: str, **headers: str) -> Response:
    """In Connect's form, which a person can read too."""
    body = json.dumps({"code": code, "message": message}).encode()
    return Response(
        status, {"content-type": "application/json", "cache-control": "no-store", **headers}, body
    )


async def _respond(response: Response, send: Send) -> None:
    headers = {**response.headers, "x-content-type-options": "nosniff"}
    if response.status not in (204, 304):
        headers["content-length"] = str(len(response.body))
    encoded = [(name.encode(), value.encode("latin-1")) for name, value in headers.items()]
    await send({"type": "http.response.start", "status": response.status, "headers": encoded})
    await send({"type": "http.response.body", "body": response.body})
