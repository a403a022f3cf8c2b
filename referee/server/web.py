"""The referee as an ASGI app: the RPCs and the pages, behind a guard against other sites."""

import json
from collections.abc import Awaitable
from functools import partial
from urllib.parse import quote

from referee.engine.refusals import quoted
from referee.server.connect import Headers, Message, Receive, Send, routes
from referee.server.files import Files, Response
from referee.server.gate import Credential, Openness
from referee.server.lost_links import explain_lost_link
from referee.server.origins import Origins, is_loopback, is_own_page
from referee.server.proxies import Peer
from referee.server.rpcs import Rpcs

ARRIVED = "referee.arrived"
"""A key in the scope, set by our own server once it has the whole request. Most moves so need no timer."""
_PREFLIGHT = {"access-control-allow-methods": "POST", "access-control-max-age": "7200"}
_EXPOSED = b"grpc-status, grpc-message, grpc-status-details-bin"


class WebApp:
    # Django Channels then gives it every path below a prefix, as it does for a router of its own.
    _path_routing = True

    def __init__(self, rpcs: Rpcs, origins: Origins, openness: Openness) -> None:
        self._routes, self._files = routes(rpcs), Files(origins.allowed)
        self._rpcs, self._origins, self._openness = rpcs, origins, openness

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        # It has no lifespan of its own, and a server refuses a WebSocket that is not accepted.
        if scope["type"] == "http":
            await self._answer(scope, receive, send)

    def _answer(self, scope: Message, receive: Receive, send: Send) -> Awaitable[None]:
        headers: Headers = dict(scope["headers"])
        path = _path(scope)
        if path in ("/healthz", "/readyz") and scope["method"] in ("GET", "HEAD"):
            return _respond(_health(path == "/healthz" or self._rpcs.healthy), send)
        if refusal := self._guard(scope, headers):
            return _respond(refusal, send)
        if (origin := headers.get(b"origin", b"")).decode("latin-1") in self._origins.allowed:
            send = _sharing(origin, send)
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
            token = headers[b"authorization"].decode("latin-1") if b"authorization" in headers else None
            credential = Credential(token, partial(self._peer, scope, headers))
            return route.call(credential, kind, headers, receive, send, arrived=ARRIVED in scope)
        return _respond(response, send)

    def _peer(self, scope: Message, headers: Headers) -> Peer:
        peer = _forwarding_peer(scope)
        # Unless it is told otherwise, nginx adds no header and hides the host's name. But it speaks HTTP/1.0.
        host = headers.get(b"host", b"")
        names = host, headers.get(b"origin", host).rpartition(b"/")[2]
        is_direct = all(self._origins.knows(name.decode("latin-1")) for name in names)
        return peer if is_direct and scope.get("http_version") != "1.0" else peer._replace(proxied=True)

    def _guard(self, scope: Message, headers: Headers) -> Response | None:
        host, advice = headers.get(b"host", b"").decode("latin-1"), ""
        if self._may_be_rebound(scope, headers, host):
            what = f"the name {quoted(host)}"
        elif b"origin" in headers and not is_own_page(headers):
            origin = headers[b"origin"].decode("latin-1")
            if origin in self._origins.allowed:
                return None
            what, advice = f"pages of {quoted(origin)}", " A proxy in front must pass on the Host header."
        else:
            return None
        message = f"This referee does not answer to {what}. Its operator can allow that with --allow-origin."
        return _error(403, "permission_denied", message + advice)

    def _may_be_rebound(self, scope: Message, headers: Headers, host: str) -> bool:
        """Whether this may be another site's page, which has pointed its own name at an open server on loopback."""
        if self._openness is Openness.NOBODY or self._origins.knows(host):
            return False
        if self._openness is Openness.THIS_MACHINE:  # it is closed to an unknown name anyway
            return b"authorization" not in headers and not _forwarding_peer(scope).proxied
        return is_loopback((scope.get("server") or [""])[0])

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
    if (rest := scope.get("path_remaining")) is not None:  # Django Channels, whose prefix may take the slash
        return f"/{rest.removeprefix('/')}" if rest or path.endswith("/") else ""
    prefix = scope.get("root_path", "").rstrip("/")
    return path.removeprefix(prefix) if f"{path}/".startswith(f"{prefix}/") else path


def _forwarding_peer(scope: Message) -> Peer:
    headers = ((name.decode("latin-1"), value.decode("latin-1")) for name, value in scope["headers"])
    return Peer.at((scope.get("client") or [""])[0], headers)


def _health(good: bool) -> Response:
    headers = {"content-type": "text/plain; charset=utf-8", "cache-control": "no-store"}
    return Response(200, headers, b"ok\n") if good else Response(503, headers, b"not ready\n")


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
