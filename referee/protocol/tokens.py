"""The form of tokens and invites. The prefix tells the kind, so none starts with a dash."""

import re
from enum import StrEnum
from typing import NamedTuple

from referee.engine.seats import Seat

OPERATOR_PREFIX = "operator_"


class Role(StrEnum):
    ANYONE = "anyone"
    CREATOR = "creator"
    OPERATOR = "operator"
    HOST = "host"
    SPECTATOR = "spectator"
    INVITE = "invite"
    SEAT = "seat"


class Token(NamedTuple):
    role: Role
    game_id: str
    seat: Seat | None
    """None also in a table invite."""
    first_hash: str | None
    """In an invite, the hash of entry 1, which binds the operator to the deals before the player joins."""
    secret: str

    def __str__(self) -> str:
        return "_".join(filter(None, self))

    def __repr__(self) -> str:
        return f"<{self.role} token of game {self.game_id}>"


GAME_ID = "[0-9a-f]{24}"
_TOKEN = re.compile(
    rf"(host|spectator|invite|seat)_({GAME_ID})(?:_([NESW]))?(?:_([0-9a-f]{{64}}))?_([0-9a-f]{{32}})"
)


def parse_token(text: str) -> Token | None:
    """None if it has not the form of one. Whether it is good, only its server can say."""
    match = _TOKEN.fullmatch(text)
    if match is None:
        return None
    kind, game_id, seat, first_hash, secret = match.groups()
    if (kind != "invite" and bool(seat) != (kind == "seat")) or bool(first_hash) != (kind == "invite"):
        return None
    return Token(Role(kind), game_id, Seat(seat) if seat else None, first_hash, secret)
