"""Creating a game."""

import json
import os
from collections.abc import Iterable

from referee.dealing import SecretChain
from referee.engine.fields import stated
from referee.engine.rules import Rules
from referee.engine.seats import SEATS, Tally
from referee.log.events import Opening, TurnClock
from referee.log.table import advance
from referee.protocol import Created, Setup
from referee.protocol.tokens import Role, Token
from referee.service.access.keys import Keys, derive
from referee.service.access.tokens import new_token
from referee.service.games.capacity import Capacity
from referee.service.games.commands import BOT, Decision
from referee.service.games.history import History
from referee.service.games.repository import GameRepository, damaged
from referee.service.games.requests import Request
from referee.service.games.secrets import GameSecrets, players_to_json
from referee.service.games.summary import games_won
from referee.service.games.transaction import Transaction

_TIMED_ROUND_CLOCK = TurnClock(30_000)
"""With no clock, whoever leads could win a timed round by not moving."""
_LATER_TERMS = ("time_limit_millis", "bot_millis", "one_link", "rematches", "host_seat")


class Creation:
    def __init__(self, keys: Keys, games: GameRepository, capacity: Capacity) -> None:
        self._keys, self._games, self._capacity = keys, games, capacity

    async def create(self, setup: Setup, request_id: str) -> Created:
        nonce = request_id or os.urandom(32).hex()
        # A repeat names the same game, so its record needs no index across games.
        game_id = derive(self._keys, "hosted" if setup.players else "game", nonce)[:24]
        if setup.players:
            await self.store(game_id, setup, request_id, [])
            return Created(game_id)
        host, spectator, for_the_table = (
            new_token(self._keys, role, game_id, None, nonce)
            for role in (Role.HOST, Role.SPECTATOR, Role.INVITE)
        )
        invites = {
            seat: new_token(self._keys, Role.INVITE, game_id, seat, nonce)
            for seat in SEATS
            if seat not in setup.bots
        }
        tokens = [host, spectator, *invites.values()]
        if setup.one_link:
            tokens.append(for_the_table)
        history = await self.store(game_id, setup, request_id, tokens)
        codes: dict[str, str] = {seat: history.invite_code(invite) for seat, invite in invites.items()}
        table_invite = history.invite_code(for_the_table) if setup.one_link else ""
        return Created(game_id, str(host), str(spectator), codes, table_invite)

    async def store(
        self,
        game_id: str,
        setup: Setup,
        request_id: str,
        tokens: Iterable[Token],
        before: History | None = None,
    ) -> History:
        """`before` is the game of which this is the rematch."""
        secrets = _secrets(setup, before)
        opening = _opening(game_id, setup, secrets, before)
        request = Request.of("create", request_id, _terms(setup))

        def decide(history: History) -> Decision:
            if history.entries:
                span = history.first_answer(request) if request else None
                if span is None:
                    raise damaged()
                return span
            if full is not None:
                raise full
            transaction = Transaction(history, advance(None, opening), secrets)
            transaction.events.append(opening)
            transaction.labels = dict(setup.labels)
            for seat in SEATS:
                if seat in setup.bots or setup.players:
                    transaction.seat(seat, setup.players.get(seat, BOT))
            for token in tokens:
                transaction.grant(token)
            return transaction, request

        async with self._capacity.room() as full:
            history, _ = await self._games.command(game_id, decide)
        return history


def _secrets(setup: Setup, before: History | None) -> GameSecrets:
    won = games_won(before.table, before.secrets) if before else Tally()
    return GameSecrets(
        SecretChain(os.urandom(32)),
        setup.deals,
        bot_millis=setup.bot_millis,
        reserved=setup.reserved,
        games_won=won if setup.rematches else None,
    )


def _opening(game_id: str, setup: Setup, secrets: GameSecrets, before: History | None) -> Opening:
    clock = setup.clock or (_TIMED_ROUND_CLOCK if setup.time_limit_millis else None)
    return Opening(
        game_id=game_id,
        preset=setup.rules.nearest_preset,
        rules=setup.rules,
        dealer=setup.dealer,
        score=setup.score,
        commitment=secrets.chain.secret(0),
        given_deals=len(setup.deals),
        hosted=before.table.opening.hosted if before else bool(setup.players),
        clock=clock,
        pause=setup.pause,
        time_limit_millis=setup.time_limit_millis,
        no_stalling=clock is not None,
        no_hints=not setup.hints,
        host_seat=setup.host_seat,
        rematch_of=before.table.opening.game_id if before else "",
    )


def _terms(setup: Setup) -> str:
    """The same for the same terms, in whatever order their parts were given."""
    deals = [[[sorted(d.hands[seat]) for seat in SEATS], sorted(d.kitty), d.draw_order] for d in setup.deals]
    clock = setup.clock and list(stated(setup.clock).values())
    players = {seat: [player.player_id, player.name] for seat, player in setup.players.items()}
    terms = [
        setup.rules.differences(Rules()),
        setup.dealer,
        str(setup.score),
        deals,
        clock,
        setup.pause,
        sorted(setup.bots),
    ]
    # Digests of these are stored, so later terms are added only where they are used.
    later = {name: value for name in _LATER_TERMS if (value := getattr(setup, name))}
    if not setup.hints:
        later["hints"] = False
    if setup.reserved:
        later["reserved"] = players_to_json(setup.reserved)
    return json.dumps([*terms, dict(setup.labels), players, *later.items()], sort_keys=True)
