"""Telling that a call came through a proxy, and from whom the proxy had it."""

from collections.abc import Iterable
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import NamedTuple

from referee.engine.refusals import Malformed, quoted

_FORWARDING = ("forwarded", "via", "x-forwarded-", "x-real-ip", "x-envoy-", "cf-connecting-ip")


class Peer(NamedTuple):
    """The other end of a call's connection."""

    ip: str
    forwarded_for: str
    proxied: bool

    @classmethod
    def at(cls, ip: str, headers: Iterable[tuple[str, str]]) -> "Peer":
        forwarding = [(name, value) for name, value in headers if name.startswith(_FORWARDING)]
        hops = ",".join(value for name, value in forwarding if name == "x-forwarded-for")
        return cls(ip, hops, proxied=bool(forwarding))


class TrustedProxies:
    def __init__(self, networks: Iterable[str] = ()) -> None:
        self._networks = []
        for text in networks:
            try:
                self._networks.append(ip_network(text.strip()))
            except ValueError:
                raise Malformed(
                    f"{quoted(text)} is not a proxy's address. Write an IP address or a network, "
                    "like 127.0.0.1 or 10.0.0.0/24."
                ) from None

    def address_of(self, peer: Peer) -> str:
        """Each proxy appends the address that called it. What comes before the last stranger may be made up."""
        if not (self._networks and peer.forwarded_for and (address := _parse(peer.ip))):
            return peer.ip
        for hop in reversed(peer.forwarded_for.split(",")):
            if not any(address in network for network in self._networks) or not (earlier := _parse(hop)):
                break
            address = earlier
        return str(address)


def _parse(text: str) -> IPv4Address | IPv6Address | None:
    """Some proxies add the port."""
    text = text.strip()
    if text.startswith("["):
        text = text[1:].partition("]")[0]
    elif text.count(":") == 1:
        text = text.partition(":")[0]
    try:
        address = ip_address(text)
    except ValueError:
        return None
    return (address.ipv4_mapped or address) if isinstance(address, IPv6Address) else address
