"""The page for a link whose `#` was dropped or escaped on its way, so that the fragment arrived as the path."""

import re
from base64 import b64encode
from hashlib import sha256

from referee.server.files import Response

_LOST = re.compile(r"/(?:(?:#|%23)|(?=(?:invite|seat|host|spectator)_))([\w+/]*\w)?", re.ASCII)
_STYLE = (
    ":root{color-scheme:light dark}"
    "body{max-width:34rem;margin:3rem auto;padding:0 1rem;font:1rem/1.45 system-ui,sans-serif}"
    "h1{font-family:Georgia,serif;line-height:1.2}"
    "a{display:inline-block;padding:.7rem 1.2rem;border-radius:11px;background:#14603f;color:#fff;"
    "font-weight:600;text-decoration:none}"
)
_STYLE_HASH = b64encode(sha256(_STYLE.encode()).digest()).decode()
_HEADERS = {
    "content-type": "text/html; charset=utf-8",
    "content-security-policy": f"default-src 'none'; style-src 'sha256-{_STYLE_HASH}'",
    # The path may be a credential.
    "cache-control": "no-store",
    "referrer-policy": "no-referrer",
}
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>This link was damaged · Bid Whist</title>
<style>{style}</style>
<main>
<h1>This link was damaged on its way</h1>
<p>A link to a table has a # in it. In this one, the # was dropped or turned into %23.
Some chat and mail programs do that.</p>
<p><a href="{repaired}">Open the repaired link</a></p>
<p>If that does not work, ask the sender to copy the link again, or scan its QR code.</p>
</main>
</html>
"""


def explain_lost_link(path: str) -> Response | None:
    """None if the path is not such a link."""
    if (found := _LOST.match(path)) is None:
        return None
    fragment = found[1] or ""  # nothing in it needs escaping
    repaired = f"./{'../' * (path.count('/') - 1)}#{fragment}"
    return Response(404, _HEADERS, _PAGE.format(style=_STYLE, repaired=repaired).encode())
