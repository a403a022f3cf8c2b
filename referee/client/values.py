"""The values that only a client has, and how a call says who makes it."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple
from uuid import uuid4

from attrs import field, frozen
from attrs.converters import optional

from referee.engine.notation import parse_seat
from referee.engine.refusals import Malformed
from referee.engine.seats import Seat
from referee.protocol import Joined
from referee.protocol.arguments import expect, expect_text
from referee.protocol.tokens import GAME_ID, parse_token
from referee.wire.values import to_wire


@frozen
class Ticket(Joined):
    """A seat's token, with what the player needs to check the deals. Keep it to come back to the seat."""

    first_hash: str = ""
    """The hash of entry 1, from the invite."""
    entropy: bytes = field(default=b"", repr=False, eq=False)
    """Empty if it is not known, as after a repeated `rematch`."""


@frozen
class Hosted:
    """The operator key's way to name a game: as its host, or with `seat` as a player of a hosted game."""

    game_id: str
    seat: Seat | None = field(default=None, converter=optional(parse_seat))

    def __attrs_post_init__(self) -> None:
        expect_text(game_id=self.game_id)


Who = str | Joined | Hosted
"""A token, what `join_game` gave, or a game that the operator key acts in."""


@frozen
class ServerInfo:
    version: str
    public_keys: tuple[str, ...]
    """In hex. The first is in use."""
    limits: Mapping[str, float]
    open: bool


class Identity(NamedTuple):
    credential: str
    game_id: str
    """Empty if a token is not of the known form. The server will say what it thinks of it."""
    seat: Seat | None
    naming: dict[str, Any]
    """The request's `game_id` and `seat`, which only the operator key sets."""

    def __repr__(self) -> str:
        return f"<Identity in game {self.game_id}>"


def credential(text: str) -> str:
    """As pasted, perhaps with spaces around it. gRPC's own complaint about a stray character would quote it."""
    expect("A token, invite or key", text, str, "text")
    bare = text.strip()
    if not re.fullmatch("[!-~]{1,1000}", bare):
        raise Malformed("That is no token, invite or key: one is a single word of ASCII. Copy it again.")
    return bare


def identify(who: Who, operator_key: str) -> Identity:
    if isinstance(who, Hosted):
        if not operator_key:
            raise Malformed("Naming a game by its id needs the operator key.")
        naming = {"game_id": who.game_id, "seat": to_wire(who.seat)}
        return Identity(operator_key, who.game_id, who.seat, naming)
    if isinstance(who, Joined):
        return Identity(credential(who.token), who.game_id, who.seat, {})
    expect("who", who, str, "a token, a Ticket or Hosted(game_id, seat)")
    text = credential(who)
    if re.fullmatch(GAME_ID, text):
        raise Malformed(
            "That is a game's id. Give one of its tokens, or with the operator key Hosted(game_id)."
        )
    token = parse_token(text)
    return Identity(text, token.game_id, token.seat, {}) if token else Identity(text, "", None, {})


def request_id_or_fresh(given: str) -> str:
    expect_text(request_id=given)
    return given or str(uuid4())


def entry_number(seq: int | None) -> int | None:
    expect("The number of an entry", seq, int | None, "a whole number")
    if seq is not None and not 0 <= seq < 1 << 32:
        raise Malformed(f"{seq} is not the number of an entry.")
    return seq
