"""Who is calling, and what each role may do."""

from __future__ import annotations

from attrs import field, frozen

from referee.engine.notation import parse_seat
from referee.engine.refusals import Malformed, Refused
from referee.engine.seats import Seat
from referee.protocol import CallReason
from referee.protocol.arguments import expect
from referee.protocol.tokens import Role


@frozen
class Caller:
    """Whoever makes a call. The referee believes it, so make one only for somebody you have identified."""

    role: Role
    game_id: str = ""
    seat: Seat | None = None

    @classmethod
    def operator(cls) -> Caller:
        return cls(Role.OPERATOR)

    @classmethod
    def host(cls, game_id: str) -> Caller:
        return cls(Role.HOST, an_id(game_id))

    @classmethod
    def spectator(cls, game_id: str) -> Caller:
        return cls(Role.SPECTATOR, an_id(game_id))

    @classmethod
    def player(cls, game_id: str, seat: str) -> Caller:
        """For a seat of a hosted game."""
        return cls(Role.SEAT, an_id(game_id), parse_seat(seat))

    def naming(self, game_id: str, seat: Seat | None = None) -> Caller:
        """The caller of a request that names this game and seat: the operator becomes its host, or that seat."""
        if self.role is Role.OPERATOR:
            if not game_id:
                raise Malformed("With the operator key, name the game in game_id.")
            return Caller(Role.SEAT if seat else Role.HOST, game_id, seat)
        if self.game_id and (game_id not in ("", self.game_id) or seat not in (None, self.seat)):
            raise Refused(CallReason.NOT_ALLOWED, "This token or stream is for another game or seat.")
        return self

    def require(self, *roles: Role) -> Caller:
        """Raises `Refused` unless it has one of these roles. Each call checks its own; this refuses sooner."""
        if self.role in roles:
            return self
        message = f"This call needs {_NEEDS.get(roles, 'another credential')}."
        if self.role in (Role.ANYONE, Role.CREATOR):
            raise Refused(
                CallReason.BAD_TOKEN, f"{message} Send it as the metadata 'authorization: Bearer ...'."
            )
        raise Refused(CallReason.NOT_ALLOWED, message)


@frozen(cache_hash=True)
class Bearer(Caller):
    """A caller that the referee has admitted, with what shows later that its right has lapsed."""

    first_hash: str = field(kw_only=True)
    """Of entry 1. A deleted game's id may be given to a new game."""
    tenure: int = field(kw_only=True)
    """How often its seat had been replaced."""


CREATORS = (Role.CREATOR, Role.OPERATOR)
VIEWERS = (Role.SEAT, Role.HOST, Role.SPECTATOR)

_NEEDS: dict[tuple[Role, ...], str] = {
    CREATORS: "the operator key, or on an open server no token at all",
    VIEWERS: "the token of a seat, the host or a spectator",
    (Role.SEAT,): "a seat's token",
    (Role.HOST,): "the host's token",
    (Role.SEAT, Role.HOST): "the token of a seat or the host",
    (Role.INVITE,): "an invite",
    (Role.OPERATOR,): "the operator key",
}


def require(caller: Caller, *roles: Role) -> Caller:
    """An embedder may pass what a client would: a token, a game's id or `Hosted`."""
    expect(
        "caller", caller, Caller, "a Caller, such as Caller.host(game_id) or what authenticate(token) gives"
    )
    return caller.require(*roles)


def an_id(game_id: str) -> str:
    expect("game_id", game_id, str, "text")
    return game_id


def bad_operator_key() -> Refused:
    message = "This operator key is not known here. It may be another server's, or have been rotated."
    return Refused(CallReason.BAD_TOKEN, message)


def bad_token() -> Refused:
    message = "This token or invite is not known here. Its seat may have been replaced, or its game deleted."
    return Refused(CallReason.BAD_TOKEN, message)


def seat_replaced() -> Refused:
    return Refused(CallReason.SEAT_REPLACED, "The host has given this seat to somebody else.")
