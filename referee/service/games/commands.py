"""The commands that change a game. Each gives the `decide` function that `GameRepository.command` runs."""

import json
from collections.abc import Callable, Collection

from referee.engine.events import Ending
from referee.engine.refusals import Refused
from referee.engine.seats import Seat, Team
from referee.log.events import PlayerAway, TableEvent
from referee.log.table import Table
from referee.protocol import CallReason, Player, Resign
from referee.protocol.arguments import expect
from referee.protocol.setup import GivenMove, read_move
from referee.protocol.tokens import Role
from referee.service.access.callers import Caller, require
from referee.service.access.limits import check_request_id
from referee.service.games.history import History
from referee.service.games.requests import Request, Span
from referee.service.games.transaction import Transaction, begin

Decision = tuple[Transaction, Request | None] | Span
Decide = Callable[[History], Decision]
BOT = Player(bot=True)
_LONGEST_LIVE_TURN_MILLIS = 3_600_000


def once(caller: Caller, request_id: str, content: str, act: Callable[[Transaction], None]) -> Decide:
    """`act`, unless this caller has sent the same request before."""
    check_request_id(request_id)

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


def move(caller: Caller, made: GivenMove, request_id: str, expected_seq: int | None) -> Decide:
    seat = require(caller, Role.SEAT).seat
    assert seat is not None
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


def coverable(table: Table, offline: tuple[Seat, ...], overdue: tuple[Seat, ...]) -> tuple[Seat, ...]:
    """With a clock of hours or days, players are expected to be offline between their turns."""
    clock = table.opening.clock
    return overdue if clock and clock.millis > _LONGEST_LIVE_TURN_MILLIS else offline + overdue


def go_away(
    caller: Caller, seat: Seat, request_id: str, most: int, absent: Callable[[History], Collection[Seat]]
) -> Decide:
    """`absent` gives the seats that are offline or overdue."""

    def act(transaction: Transaction) -> None:
        table = transaction.table
        if seat is caller.seat or (caller.seat is None and seat in table.players):
            transaction.go_away(PlayerAway(seat, by_host=caller.seat is None), most)
        elif seat in absent(transaction.history) or seat in table.away:
            if caller.seat and (caller.seat not in table.players or table.is_bot(caller.seat)):
                raise Refused(CallReason.NOT_ALLOWED, "Only a player can ask for a bot to cover.")
            transaction.go_away(PlayerAway(seat, by_host=caller.seat is None, by_seat=caller.seat), most)
        else:
            message = (
                f"A bot can cover for {seat.word} only once that seat is offline, "
                "or has kept the table waiting for two minutes with no clock running."
            )
            raise Refused(CallReason.NOT_ALLOWED, message)

    return once(caller, request_id, json.dumps(["away", seat, True]), act)


def come_back(caller: Caller, seat: Seat, request_id: str) -> Decide:
    if caller.seat not in (None, seat):
        raise Refused(CallReason.NOT_ALLOWED, "Only the host can bring another seat back.")
    return once(
        caller, request_id, json.dumps(["away", seat, False]), lambda transaction: transaction.come_back(seat)
    )


def reconnect(caller: Caller) -> Decide:
    """A player who was sent away while offline takes the seat back."""

    def act(transaction: Transaction) -> None:
        if caller.seat and caller.seat in transaction.table.sent_away:
            transaction.come_back(caller.seat)

    return once(caller, "", "", act)


def call_last_hand(host: Caller, request_id: str) -> Decide:
    return once(host, request_id, "last hand", lambda transaction: transaction.call_last_hand(by_host=True))


def abandon(host: Caller, request_id: str) -> Decide:
    return once(
        host, request_id, "abandon", lambda transaction: transaction.end(Ending.ABANDONED, "abandon it")
    )


def forfeit(host: Caller, team: Team, request_id: str) -> Decide:
    return once(host, request_id, f"forfeit {team}", lambda transaction: transaction.forfeit(team))
