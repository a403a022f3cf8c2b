"""From a token to its caller. This finds the token's game, and `access/tokens.py` does the checking."""

import json

from referee.engine.refusals import Refused
from referee.protocol import CallReason
from referee.protocol.tokens import OPERATOR_PREFIX, Role, Token, parse_token
from referee.service.access.callers import Caller, bad_operator_key, bad_token
from referee.service.access.keys import Keys
from referee.service.access.tokens import is_operator_key, is_stored, issued_tenure, issued_token, was_issued
from referee.service.games.history import History
from referee.service.games.repository import GameRepository
from referee.service.runtime.scheduler import Scheduler


def issue(keys: Keys, history: History, caller: Caller) -> Token:
    if caller.seat and history.table.is_bot(caller.seat):
        raise Refused(CallReason.NOT_ALLOWED, "A bot plays this seat.")
    tenure = history.tenure(caller.seat) if caller.seat else 0
    return issued_token(keys, history.secrets.chain.root.hex(), caller.game_id, caller.seat, tenure)


async def authenticate(keys: Keys, games: GameRepository, scheduler: Scheduler, text: str) -> Caller:
    token = parse_token(text)
    if token is None:
        if is_operator_key(keys, text):
            return Caller(Role.OPERATOR)
        raise bad_operator_key() if text.startswith(OPERATOR_PREFIX) else bad_token()
    if token.role is Role.SPECTATOR:  # a crowd arrives all at once, and none of it has a move to make
        await scheduler.wait_for_slice(Role.SPECTATOR)
    try:
        with games.cache.holding(token.game_id) as game:
            if not game.history.entries:  # a made-up token must not cost a replay
                stored = await games.read_header(game.id)
                if stored is None or not _may_admit(keys, stored.private, token):
                    raise bad_token()
            # A stale cache may admit a replaced player here. The call itself then finds the tenure changed.
            caller = _bearer(keys, game.history, token) or _bearer(keys, await games.confirm(game), token)
    except Refused as refusal:
        if refusal.reason != CallReason.GAME_NOT_FOUND:
            raise
        caller = None
    if caller is None:
        raise bad_token()
    return caller


def _bearer(keys: Keys, history: History, token: Token) -> Caller | None:
    if not history.entries or token.first_hash not in (None, history.entries[0].hash):
        return None
    bearer, secrets = history.bearer(token.role, token.seat), history.secrets
    if is_stored(secrets.tokens, token):
        return bearer
    is_current = issued_tenure(token) == bearer.tenure
    return bearer if is_current and was_issued(keys, secrets.chain.root.hex(), token) else None


def _may_admit(keys: Keys, stored_secrets: str, token: Token) -> bool:
    """Without reading the game's deals. Damage is left for the game's loading to report."""
    try:
        fields = json.loads(stored_secrets)
        return is_stored(fields["tokens"], token) or was_issued(keys, fields["root"], token)
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        return True
