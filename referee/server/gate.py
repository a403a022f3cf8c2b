"""From a call's credential to its `Caller`, within the limit on requests."""

import time
from collections.abc import Callable, Hashable
from enum import Enum, auto

from referee.engine.refusals import Refused
from referee.protocol import CallReason
from referee.server.proxies import Peer, TrustedProxies
from referee.service import Caller, Referee, Role

_BURST_SECONDS = 2


class Openness(Enum):
    """Who may create games and upload records with no token."""

    NOBODY = auto()
    THIS_MACHINE = auto()
    """The default on loopback. A proxy on this machine calls for others, so it does not count."""
    ANYONE = auto()

    @classmethod
    def of(cls, open: bool) -> "Openness":
        return cls.ANYONE if open else cls.NOBODY


class Credential:
    """All that a transport tells of one call's caller."""

    __slots__ = ("authorization", "caller", "peer")

    def __init__(self, authorization: str | None, peer: Callable[[], Peer]) -> None:
        self.authorization = authorization
        self.peer = peer
        """Most calls with a good token never ask for it."""
        self.caller: Caller | None = None
        """Set by the gate, so that a call is checked and counted once."""


class Rates:
    """A leaky bucket for each caller, kept as the time at which it will be empty."""

    def __init__(self, per_second: float) -> None:
        self._per_second = per_second
        self._empty_at: dict[Hashable, float] = {}
        self._sweep_at = 1024

    def spend(self, key: Hashable, requests: float = 1) -> None:
        now = time.monotonic()
        empty_at = max(self._empty_at.get(key, now), now)
        if empty_at - now >= _BURST_SECONDS:
            message = (
                f"More than {self._per_second:g} requests a second. Wait a moment, then repeat the call."
            )
            raise Refused(CallReason.RATE_LIMITED, message)
        self._empty_at[key] = empty_at + requests / self._per_second
        if len(self._empty_at) > self._sweep_at:
            self._empty_at = {key: at for key, at in self._empty_at.items() if at > now}
            self._sweep_at = 1024 + 2 * len(self._empty_at)


class Gate:
    def __init__(self, referee: Referee, openness: Openness, proxies: TrustedProxies) -> None:
        self._referee, self._openness, self._proxies = referee, openness, proxies
        self._rates = Rates(referee.limits.requests_per_second)

    def is_open_to(self, credential: Credential) -> bool:
        if self._openness is Openness.THIS_MACHINE:
            return not credential.peer().proxied
        return self._openness is Openness.ANYONE

    def address(self, credential: Credential) -> str:
        return self._proxies.address_of(credential.peer())

    async def caller(self, credential: Credential) -> Caller:
        if credential.caller is None:
            credential.caller = await self._identify(credential)
        return credential.caller

    async def _identify(self, credential: Credential) -> Caller:
        header = credential.authorization
        if header is None:
            self.spend_address(credential)
            return Caller(Role.CREATOR if self.is_open_to(credential) else Role.ANYONE)
        scheme, _, token = header.strip().partition(" ")
        try:
            if scheme.lower() != "bearer":
                raise Refused(CallReason.BAD_TOKEN, "Write the metadata as 'authorization: Bearer TOKEN'.")
            caller = await self._referee.authenticate(token.strip())
        except Refused as refusal:
            # Only now, so that a flood from one address does not shut out the players behind the same proxy.
            if refusal.reason != CallReason.STORE_UNAVAILABLE:
                self.spend_address(credential)
            raise
        self.spend(caller)
        return caller

    def spend(self, caller: Caller) -> None:
        """The operator has no limit: one key serves a whole platform."""
        if caller.role is not Role.OPERATOR:
            self._rates.spend(caller)

    def spend_address(self, credential: Credential, requests: float = 1) -> None:
        self._rates.spend(self.address(credential), requests)
