"""Which sites' pages may call, and under which names a server on loopback answers."""

import ipaddress
import re
from collections.abc import Iterable, Mapping

from referee.engine.refusals import Malformed, quoted

_HOST = r"(\[[0-9a-f:.]+\]|[a-z0-9_.-]+)(:[0-9]{1,5})?"
_USUAL_PORTS = {"http": ":80", "https": ":443"}


def parse_origin(text: str) -> str:
    """As a browser writes it in the header `Origin`."""
    match = re.fullmatch(rf"([a-z][a-z0-9+.-]*)://{_HOST}/?", text.strip().lower())
    if match is None:
        raise Malformed(
            f"{quoted(text)} is not an origin. Write one site's scheme and host in ASCII, with no path, "
            "like https://club.example or http://localhost:5173."
        )
    scheme, host, port = match.groups("")
    return f"{scheme}://{host}{'' if port == _USUAL_PORTS.get(scheme) else port}"


class Origins:
    def __init__(self, allowed: Iterable[str], names: Iterable[str] = ()) -> None:
        self.allowed = tuple(map(parse_origin, [allowed] if isinstance(allowed, str) else allowed))
        self._names = {_name(each.rpartition("/")[2]) for each in (*self.allowed, *names)} - {""}

    def knows(self, host: str) -> bool:
        """Another site can point its own name at 127.0.0.1, and its page is then of the same origin as ours."""
        name = _name(host)
        return name in self._names or _is_local(name)

    @property
    def any_public(self) -> bool:
        return not all(_is_local(_name(origin.rpartition("/")[2])) for origin in self.allowed)


def is_own_page(headers: Mapping[bytes, bytes]) -> bool:
    """For a request with an `Origin`. The browser's word holds behind any proxy, but plain HTTP goes without."""
    if site := headers.get(b"sec-fetch-site"):
        return site == b"same-origin"
    return headers[b"origin"].partition(b"://")[2] == headers.get(b"host")


def is_loopback(ip: str) -> bool:
    try:
        return ipaddress.ip_address(ip.removeprefix("::ffff:")).is_loopback
    except ValueError:
        return False


def _is_local(name: str) -> bool:
    return name.rpartition(".")[2] == "localhost" or is_loopback(name.strip("[]"))


def _name(host: str) -> str:
    match = re.fullmatch(_HOST, host.lower())
    return match[1].removesuffix(".") if match else ""
