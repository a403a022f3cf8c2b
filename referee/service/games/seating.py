"""Who sits where: invites, joining, and replacing a seat."""

import json
import os

import attrs

from referee.engine.refusals import Malformed, Refused
from referee.engine.seats import SEATS, Seat
from referee.engine.state import OVER, WAITING
from referee.log.events import PlayerJoined
from referee.log.order import may_join
from referee.protocol import CallReason, Invitation, Joined, Player
from referee.protocol.tokens import Role, Token
from referee.service.access.callers import Caller, seat_replaced
from referee.service.access.keys import Keys
from referee.service.access.limits import check_reserved
from referee.service.access.tokens import is_stored, new_token, token_slot
from referee.service.games.commands import BOT, once
from referee.service.games.history import History
from referee.service.games.repository import GameRepository
from referee.service.games.summary import players, state_of
from referee.service.games.transaction import Transaction


class Seating:
    def __init__(self, keys: Keys, games: GameRepository) -> None:
        self._keys, self._games = keys, games

    async def join(
        self, invitee: Caller, wanted: Seat | None, player: Player, entropy: bytes, request_id: str
    ) -> Joined:
        if invitee.seat and wanted not in (None, invitee.seat):
            raise Refused(CallReason.NOT_ALLOWED, f"This invite is for {invitee.seat.word}'s seat.")
        nonce = request_id or os.urandom(32).hex()

        def token_for(history: History, seat: Seat) -> Token:
            return new_token(self._keys, Role.SEAT, invitee.game_id, seat, nonce, str(history.tenure(seat)))

        def act(transaction: Transaction) -> None:
            seat = invitee.seat or _choose_seat(transaction.history, wanted)
            joiner = _as_reserved(transaction, seat, player)
            _check_name_is_free(transaction, seat, joiner)
            transaction.seat(seat, joiner, entropy)
            transaction.grant(token_for(transaction.history, seat))

        content = [player.player_id, player.name, entropy.hex(), *([] if invitee.seat else [wanted])]
        decide = once(invitee, request_id, json.dumps(content), act)
        history, span = await self._games.command(invitee.game_id, decide)
        joined = history.entries[span.first - 1].event
        assert isinstance(joined, PlayerJoined)
        token = token_for(history, joined.seat)
        if not is_stored(
            history.secrets.tokens, token
        ):  # a repeat, by a table invite that outlives its seats
            raise seat_replaced()
        return Joined(invitee.game_id, joined.seat, str(token))

    async def replace(self, host: Caller, seat: Seat, player: Player | None, request_id: str) -> str:
        """Gives the new invite, if there is one."""
        nonce = request_id or os.urandom(32).hex()
        invite = new_token(self._keys, Role.INVITE, host.game_id, seat, "replace", nonce)
        content = json.dumps(["replace", seat, player and [player.player_id, player.name, player.bot]])

        def act(transaction: Transaction) -> None:
            _replace(transaction, seat, player, invite, self._games.limits.replacements)

        history, _ = await self._games.command(host.game_id, once(host, request_id, content, act))
        return "" if player == BOT or history.table.opening.hosted else history.invite_code(invite)


def invitation(history: History, invitee: Caller) -> Invitation:
    table, opening = history.table, history.table.opening
    return Invitation(
        game_id=opening.game_id,
        state=state_of(table),
        free_seats=_free_seats(history, invitee.seat),
        players=players(table, history.secrets),
        host_seat=table.host_seat,
        rules=opening.rules,
        clock=opening.clock,
        time_limit_millis=opening.time_limit_millis,
        no_hints=opening.no_hints,
    )


def _free_seats(history: History, invited: Seat | None) -> tuple[Seat, ...]:
    table = history.table
    if invited:
        return (invited,) if may_join(table, invited) and table.game.phase is not OVER else ()
    # Everybody at the table has the table invite, so after the deal it would show a player a second hand.
    if table.game.phase is not WAITING:
        return ()
    # A seat that the host has emptied waits for its new invite, or whoever was removed could take it again.
    kept = {*history.secrets.reserved, *table.replaced, table.host_seat}
    return tuple(seat for seat in SEATS if may_join(table, seat) and seat not in kept)


def _choose_seat(history: History, wanted: Seat | None) -> Seat:
    """For a table invite."""
    free = _free_seats(history, None)
    if not free:
        raise Refused(CallReason.INVITE_USED, "This table has no free seat. Ask the host for an invite.")
    if wanted not in (None, *free):
        raise Refused(CallReason.INVITE_USED, "That seat is taken. Choose another.")
    return wanted or free[0]


def _check_name_is_free(transaction: Transaction, seat: Seat, player: Player) -> None:
    """At a table with one link people choose their own ids, and the standings could not tell two alike apart."""
    if token_slot(Role.INVITE, None) not in transaction.secrets.tokens:
        return
    taken = {other.player_id.casefold() for at, other in transaction.table.players.items() if at is not seat}
    if player.player_id and player.player_id.casefold() in taken:
        raise Refused(
            CallReason.NOT_ALLOWED, "Somebody at this table already goes by that name. Choose another."
        )


def _as_reserved(transaction: Transaction, seat: Seat, player: Player) -> Player:
    reserved = transaction.secrets.reserved
    if bound := reserved.get(seat):
        return Player(bound.player_id, bound.name or player.name)
    if player.player_id and any(player.player_id == other.player_id for other in reserved.values()):
        raise Refused(CallReason.NOT_ALLOWED, "Another seat is reserved for that player id.")
    return player


def _replace(transaction: Transaction, seat: Seat, player: Player | None, invite: Token, most: int) -> None:
    hosted = transaction.table.opening.hosted
    if hosted and player is None:
        raise Malformed("A hosted game has no invites. Name the new player, or ask for a bot.")
    if not (hosted or transaction.secrets.reserved) and player not in (None, BOT):
        raise Malformed(
            "Only in a hosted game, or one with reserved seats, can the host name a player. "
            "Ask for an invite or a bot."
        )
    # Past the limit a bot can still make way for a player, but not the other way, so this has an end.
    from_a_bot = transaction.table.is_bot(seat) and player != BOT
    if len(transaction.table.replaced) >= most and not from_a_bot:
        message = f"Seats may be replaced at most {most} times in a game."
        raise Refused(CallReason.TOO_LARGE, message)
    transaction.unseat(seat)
    if player is not None and (hosted or player.bot):
        transaction.seat(seat, player)
        return
    transaction.grant(invite)
    if player is not None:
        secrets = transaction.secrets
        check_reserved(
            {each: kept for each, kept in secrets.reserved.items() if kept.player_id} | {seat: player}
        )
        if any(player.player_id == other.player_id for other in transaction.table.players.values()):
            raise Malformed("That player sits at another seat.")
        former = secrets.reserved.get(seat, Player()).player_id
        unreserved = (*secrets.unreserved, former) if former else secrets.unreserved
        reserved = {**secrets.reserved, seat: player}
        transaction.secrets = attrs.evolve(secrets, reserved=reserved, unreserved=unreserved)
