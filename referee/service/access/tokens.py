"""Whether a token is good for its game.

One from creating or joining has its digest stored. One that the operator issues is derived, so issuing writes nothing.
"""

import hmac
import json

from referee.engine.refusals import Refused
from referee.protocol import CallReason
from referee.protocol.tokens import OPERATOR_PREFIX, Role, Token, parse_token
from referee.service.access.callers import Caller, bad_operator_key, bad_token
from referee.service.access.keys import Keys, derive
from referee.service.games.history import History
from referee.service.games.repository import GameRepository
from referee.service.games.secrets import admits

_TENURE_DIGITS = 6
"""An issued secret starts with the seat's tenure, so that a made-up one can be refused without the log."""


def issue(keys: Keys, history: History, caller: Caller) -> Token:
    if caller.seat and history.table.is_bot(caller.seat):
        raise Refused(CallReason.NOT_ALLOWED, "A bot plays this seat.")
    tenure = f"{history.tenure(caller.seat) if caller.seat else 0:0{_TENURE_DIGITS}x}"
    token = Token(Role.SEAT if caller.seat else Role.SPECTATOR, caller.game_id, caller.seat, None, tenure)
    return token._replace(secret=_secret(keys, history.secrets.chain.root.hex(), token))


async def authenticate(keys: Keys, games: GameRepository, text: str) -> Caller:
    token = parse_token(text)
    if token is None:
        if hmac.compare_digest(text.encode(errors="replace"), keys.operator_key.encode()):
            return Caller(Role.OPERATOR)
        raise bad_operator_key() if text.startswith(OPERATOR_PREFIX) else bad_token()
    if token.role is Role.SPECTATOR:  # a crowd arrives all at once, and none of it has a move to make
        await games.scheduler.wait_for_slice(Role.SPECTATOR)
    game = games.hold(token.game_id)
    try:
        if not game.history.entries:  # a made-up token must not cost a replay
            stored = await games.look(game.id)
            if stored is None or not _may_admit(keys, stored.private, token):
                raise bad_token()
        # A stale cache may admit a replaced player here. The call itself then finds the tenure changed.
        caller = _bearer(keys, game.history, token) or _bearer(keys, await games.confirm(game), token)
    except Refused as refusal:
        if refusal.reason != CallReason.GAME_NOT_FOUND:
            raise
        caller = None
    finally:
        games.release(game)
    if caller is None:
        raise bad_token()
    return caller


def _bearer(keys: Keys, history: History, token: Token) -> Caller | None:
    if not history.entries or token.first_hash not in (None, history.entries[0].hash):
        return None
    bearer, private = history.bearer(token.role, token.seat), history.secrets
    if admits(private.tokens, token):
        return bearer
    is_current = int(token.secret[:_TENURE_DIGITS], 16) == bearer.tenure
    return bearer if is_current and _was_issued(keys, private.chain.root.hex(), token) else None


def _may_admit(keys: Keys, private: str, token: Token) -> bool:
    """For a stored `GameSecrets`, without reading its deals. Damage is left for the game's loading to report."""
    try:
        fields = json.loads(private)
        return admits(fields["tokens"], token) or _was_issued(keys, fields["root"], token)
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        return True


def _was_issued(keys: Keys, root: str, token: Token) -> bool:
    """`root` is that of the game's secrets, which a new game under a deleted one's id does not share."""
    return hmac.compare_digest(_secret(keys, root, token), token.secret)


def _secret(keys: Keys, root: str, token: Token) -> str:
    tenure = token.secret[:_TENURE_DIGITS]
    return (tenure + derive(keys, "issued", root, token.role, token.seat or "", tenure))[:32]
