"""The built pages as HTTP responses. They are few and small, so each is read and compressed once."""

import gzip
import re
from collections.abc import Mapping, Sequence
from hashlib import sha256
from html import escape
from mimetypes import MimeTypes
from pathlib import Path
from typing import NamedTuple

PAGES = Path(__file__).with_name("pages")
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; font-src 'self'; "
    "connect-src 'self'; manifest-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'self'"
)
_TAKES_GZIP = re.compile(rb"\bgzip\b(?!\s*;\s*q=0(\.0*)?\s*(,|$))", re.IGNORECASE)


class Response(NamedTuple):
    status: int
    headers: Mapping[str, str]
    body: bytes = b""


class Files:
    """Only what the folder held at the start is served, so no path can lead out of it."""

    def __init__(self, framers: Sequence[str]) -> None:
        self._files: dict[str, tuple[Response, Response]] = {}
        types = MimeTypes()  # Python's own table: the Windows registry may call a script plain text
        for path in filter(Path.is_file, PAGES.rglob("*")):
            name, body = path.relative_to(PAGES).as_posix(), path.read_bytes()
            if name == "index.html" and framers:  # a framed table sends its news only to these
                meta = f'<meta name="allowed-origins" content="{escape(" ".join(framers))}" />'
                body = body.replace(b"</head>", f"  {meta}\n  </head>".encode(), 1)
            kind = types.guess_type(name)[0] or "application/octet-stream"
            headers = {
                "content-type": f"{kind}; charset=utf-8" if kind.startswith("text/") else kind,
                # An asset's name holds its hash. The page that names it is asked for every time.
                "cache-control": "max-age=31536000, immutable" if name.startswith("assets/") else "no-cache",
                "etag": f'W/"{sha256(body).hexdigest()[:20]}"',
                "vary": "accept-encoding, origin",
                "content-security-policy": " ".join((_POLICY, *framers)),
                "referrer-policy": "same-origin",
            }
            packed = Response(200, headers | {"content-encoding": "gzip"}, gzip.compress(body, mtime=0))
            self._files["/" if name == "index.html" else f"/{name}"] = Response(200, headers, body), packed

    def get(self, path: str, headers: Mapping[bytes, bytes]) -> Response | None:
        if (found := self._files.get(path.removesuffix("index.html"))) is None:
            return None
        plain, packed = found
        if plain.headers["etag"].removeprefix("W/").encode() in headers.get(b"if-none-match", b""):
            return Response(304, plain.headers)
        return packed if _TAKES_GZIP.search(headers.get(b"accept-encoding", b"")) else plain
