"""Making tokens and invites, and checking one against what its game keeps.

One from creating or joining has its digest stored. One that the operator issues is derived, so issuing writes nothing.
"""

import hmac
from collections.abc import Mapping
from hashlib import sha256

from referee.engine.seats import Seat
from referee.protocol.tokens import Role, Token
from referee.service.access.keys import Keys, derive

_TENURE_DIGITS = 6
"""An issued secret starts with the seat's tenure, so that a made-up one can be refused without the log."""


def digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:32]


def token_slot(role: Role, seat: Seat | None) -> str:
    return f"{role} {seat}" if seat else str(role)


def new_token(keys: Keys, role: Role, game_id: str, seat: Seat | None, *nonce: str) -> Token:
    """One whose digest the game is to store."""
    return Token(role, game_id, seat, None, derive(keys, role, game_id, seat or "", *nonce)[:32])


def is_stored(digests: Mapping[str, str], token: Token) -> bool:
    return hmac.compare_digest(digests.get(token_slot(token.role, token.seat), ""), digest(token.secret))


def issued_token(keys: Keys, root: str, game_id: str, seat: Seat | None, tenure: int) -> Token:
    """`root` is that of the game's secrets, which a new game under a deleted one's id does not share."""
    token = Token(Role.SEAT if seat else Role.SPECTATOR, game_id, seat, None, f"{tenure:0{_TENURE_DIGITS}x}")
    return token._replace(secret=_secret(keys, root, token))


def was_issued(keys: Keys, root: str, token: Token) -> bool:
    return hmac.compare_digest(_secret(keys, root, token), token.secret)


def issued_tenure(token: Token) -> int:
    return int(token.secret[:_TENURE_DIGITS], 16)


def is_operator_key(keys: Keys, text: str) -> bool:
    return hmac.compare_digest(text.encode(errors="replace"), keys.operator_key.encode())


def _secret(keys: Keys, root: str, token: Token) -> str:
    tenure = token.secret[:_TENURE_DIGITS]
    return (tenure + derive(keys, "issued", root, token.role, token.seat or "", tenure))[:32]
