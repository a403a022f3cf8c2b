"""The commands that change a game. Each gives the `decide` function that `GameRepository.command` runs."""

import json
import os
from collections.abc import Callable, Iterable

import attrs

from referee.dealing import SecretChain
from referee.engine.fields import stated
from referee.engine.refusals import Malformed, Refused
from referee.engine.rules import Rules
from referee.engine.seats import SEATS, Seat
from referee.log.events import Opening, TableEvent
from referee.log.table import advance
from referee.protocol import CallReason, Player, Resign, Setup
from referee.protocol.arguments import expect
from referee.protocol.setup import GivenMove, read_move
from referee.protocol.tokens import Role, Token
from referee.service.access.callers import Caller, require
from referee.service.access.limits import Limits, check_request_id, check_reserved
from referee.service.games.history import History
from referee.service.games.repository import damaged
from referee.service.games.requests import Request, Span
from referee.service.games.secrets import GameSecrets, players_to_json
from referee.service.games.transaction import Transaction, begin

Decision = tuple[Transaction, Request | None] | Span
Decide = Callable[[History], Decision]
BOT = Player(bot=True)


def once(caller: Caller, request_id: str, content: str, act: Callable[[Transaction], None]) -> Decide:
    """`act`, unless this caller has sent the same request before."""

    def decide(history: History) -> Decision:
        transaction = begin(history)
        history.admit(caller)
        # Each player of a seat has ids of its own, so none can learn what another's were used for.
        # In a hosted game the platform is the caller, whoever sits there.
        tenure = history.tenure(caller.seat) if caller.seat and not history.table.opening.hosted else 0
        scope = f"{caller.role} {caller.seat} {tenure}"
        request = Request.of(scope, request_id, content)
        if request is not None and (span := history.first_answer(request)):
            return span
        act(transaction)
        return (transaction, request) if transaction.events else Span(0, 0)

    return decide


def create(
    game_id: str, setup: Setup, request_id: str, tokens: Iterable[Token], full: Refused | None
) -> Decide:
    secrets = GameSecrets(
        SecretChain(os.urandom(32)),
        setup.deals,
        bot_millis=setup.bot_millis,
        reserved=setup.reserved,
    )
    opening = Opening(
        game_id=game_id,
        preset=setup.rules.nearest_preset,
        rules=setup.rules,
        dealer=setup.dealer,
        score=setup.score,
        commitment=secrets.chain.secret(0),
        given_deals=len(setup.deals),
        hosted=bool(setup.players),
        clock=setup.clock,
        pause=setup.pause,
        time_limit_millis=setup.time_limit_millis,
    )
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

    return decide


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
    later = {name: value for name in ("time_limit_millis", "bot_millis") if (value := getattr(setup, name))}
    if setup.reserved:
        later["reserved"] = players_to_json(setup.reserved)
    return json.dumps([*terms, dict(setup.labels), players, *later.items()], sort_keys=True)


def move(caller: Caller, made: GivenMove, request_id: str, expected_seq: int | None) -> Decide:
    seat = require(caller, Role.SEAT).seat
    assert seat is not None
    check_request_id(request_id)
    if expected_seq is not None:
        expect("expected_seq", expected_seq, int, "a whole number")

    def act(transaction: Transaction) -> None:
        entries = transaction.history.entries
        if transaction.table.is_bot(seat):
            raise Refused(CallReason.NOT_ALLOWED, "A bot plays this seat.")
        if expected_seq is not None and expected_seq != len(entries):
            # Table events do not move play on: all four seats answer the same prompt in a pause.
            since = (entries[at].event for at in range(max(expected_seq, 0), len(entries)))
            if expected_seq > len(entries) or not all(isinstance(event, TableEvent) for event in since):
                message = f"The move answers entry {expected_seq}, but the game is at entry {len(entries)}."
                raise Refused(CallReason.STALE_SEQ, message)
        read = read_move(made, transaction.table.game.phase)
        if not isinstance(read, Resign):
            transaction.come_back(seat)
        transaction.move(seat, read)

    return once(caller, request_id, str(made), act)


def join(caller: Caller, player: Player, entropy: bytes, request_id: str, token: Token) -> Decide:
    def act(transaction: Transaction) -> None:
        assert caller.seat is not None
        reserved = transaction.secrets.reserved
        if bound := reserved.get(caller.seat):
            transaction.seat(caller.seat, Player(bound.player_id, bound.name or player.name), entropy)
        elif any(player.player_id == other.player_id for other in reserved.values()):
            raise Refused(CallReason.NOT_ALLOWED, "Another seat is reserved for that player id.")
        else:
            transaction.seat(caller.seat, player, entropy)
        transaction.grant(token)

    return once(caller, request_id, json.dumps([player.player_id, player.name, entropy.hex()]), act)


def replace(
    caller: Caller, seat: Seat, player: Player | None, request_id: str, invite: Token, limits: Limits
) -> Decide:
    def act(transaction: Transaction) -> None:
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
        if len(transaction.table.replaced) >= limits.replacements and not from_a_bot:
            message = f"Seats may be replaced at most {limits.replacements} times in a game."
            raise Refused(CallReason.TOO_LARGE, message)
        transaction.unseat(seat)
        if player is not None and (hosted or player.bot):
            transaction.seat(seat, player)
            return
        transaction.grant(invite)
        if player is not None:
            check_reserved(reserved := {**transaction.secrets.reserved, seat: player})
            if any(player.player_id == other.player_id for other in transaction.table.players.values()):
                raise Malformed("That player sits at another seat.")
            transaction.secrets = attrs.evolve(transaction.secrets, reserved=reserved)

    content = json.dumps(["replace", seat, player and [player.player_id, player.name, player.bot]])
    return once(caller, request_id, content, act)


def set_away(caller: Caller, seat: Seat, away: bool, request_id: str, limits: Limits) -> Decide:
    def act(transaction: Transaction) -> None:
        if away:
            transaction.go_away(seat, caller.seat is None, limits.absences)
        else:
            transaction.come_back(seat)

    return once(caller, request_id, json.dumps(["away", seat, away]), act)
