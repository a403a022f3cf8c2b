"""A game together with who sits at it: the state that a whole log replays to."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple, assert_never

from referee.engine.events import Dealt
from referee.engine.evolve import evolve
from referee.engine.outcome import move_in
from referee.engine.refusals import Malformed
from referee.engine.seats import SEATS, Seat
from referee.engine.state import State, start
from referee.log.events import (
    BankSpent,
    LastHandCalled,
    LogEvent,
    Opening,
    PlayerAway,
    PlayerBack,
    PlayerJoined,
    PlayerReady,
    SeatReplaced,
    SecretRevealed,
    TableEvent,
    TimedOut,
)


class Table(NamedTuple):
    game: State
    opening: Opening
    players: Mapping[Seat, PlayerJoined]
    """The seats that are taken now."""
    entropy: Mapping[Seat, bytes]
    """From each seat's first player, so that replacing a player cannot change the deals."""
    replaced: tuple[Seat, ...] = ()
    ready: frozenset[Seat] = frozenset()
    revealed: SecretRevealed | None = None
    away: frozenset[Seat] = frozenset()
    absences: Mapping[Seat, int] = {}
    """How often each seat has gone away."""
    banks: Mapping[Seat, int] = {}
    """The milliseconds left to each seat, in a game with a time bank."""
    last_hand: bool = False
    sent_away: Mapping[Seat, PlayerAway] = {}
    """Those of `away` that the clock or another player sent."""
    timeouts: Mapping[Seat, int] = {}
    """How many each seat has had since its player last acted."""
    late: Seat | None = None
    """The seat whose timeout still has to have its result."""
    all_timeouts: Mapping[Seat, int] = {}
    """How many each seat has had in the whole game."""

    def __repr__(self) -> str:
        return f"<Table of game {self.opening.game_id}>"

    @property
    def secret_due(self) -> bool:
        """Whether a hand was dealt whose secret is still to be revealed."""
        revealed = self.revealed.hand if self.revealed else 0
        return self.opening.commitment is not None and revealed < self.game.hand.number

    @property
    def host_seat(self) -> Seat | None:
        """Where the host sits, or will."""
        return None if self.opening.host_seat in self.replaced else self.opening.host_seat

    def is_bot(self, seat: Seat) -> bool:
        player = self.players.get(seat)
        return player is not None and player.bot

    def is_played_by_a_bot(self, seat: Seat) -> bool:
        return seat in self.away or self.is_bot(seat)

    @property
    def deserted(self) -> bool:
        """LOG-8. Whether every person at the table is away, and there is no clock to keep the bots playing."""
        return (
            bool(self.away)
            and not self.opening.no_stalling
            and all(map(self.is_played_by_a_bot, self.players))
        )

    def is_vacant(self, seat: Seat) -> bool:
        """Whether the seat is empty, with no bot covering for it."""
        return seat not in self.players and seat not in self.away

    def clock_runs_for(self, seat: Seat | None) -> bool:
        """LOG-11. For the seat on turn, or with None in a pause."""
        stopped = self.opening.no_stalling and seat is not None and self.is_vacant(seat)
        return self.opening.clock is not None and not stopped

    def time_for(self, seat: Seat | None) -> int:
        """LOG-9. The milliseconds that the seat on turn has before its timeout; with None, those of a pause."""
        assert self.opening.clock is not None
        return self.opening.clock.millis + (self.banks.get(seat, 0) if seat else 0)


def advance(table: Table | None, event: LogEvent) -> Table:
    """`evolve` for any event of the log; `table` is None before the first. It judges nothing."""
    if table is None:
        if not isinstance(event, Opening):
            raise Malformed("A log starts with game_created.")
        bank = event.clock and event.clock.bank_millis
        return Table(start(event.created), event, {}, {}, banks=dict.fromkeys(SEATS, bank) if bank else {})
    if not isinstance(event, TableEvent):
        game = evolve(table.game, event)
        if table.timeouts and (move := move_in(event)):
            table = _after_an_action(table, move[0])
        if isinstance(event, Dealt):
            return table._replace(game=game, ready=frozenset())
        return tuple.__new__(Table, (game, *table[1:]))  # its own constructor takes twice as long
    match event:
        case PlayerJoined():
            players = {**table.players, event.seat: event}
            entropy = {event.seat: event.entropy, **table.entropy}
            return _back(table, event.seat)._replace(players=players, entropy=entropy)
        case SeatReplaced():
            players = {seat: player for seat, player in table.players.items() if seat is not event.seat}
            return _back(table, event.seat)._replace(players=players, replaced=(*table.replaced, event.seat))
        case PlayerReady():
            return _after_an_action(table, event.seat)._replace(ready=table.ready | {event.seat})
        case SecretRevealed():
            return table._replace(revealed=event)
        case TimedOut():
            timeouts = {**table.timeouts, event.seat: table.timeouts.get(event.seat, 0) + 1}
            in_all = {**table.all_timeouts, event.seat: table.all_timeouts.get(event.seat, 0) + 1}
            table = table._replace(timeouts=timeouts, late=event.seat, all_timeouts=in_all)
            # In a pause no bank is at stake.
            return _spend(table, event.seat, table.banks.get(event.seat, 0)) if table.game.turn else table
        case BankSpent():
            return _spend(table, event.seat, event.millis)
        case PlayerAway():
            absences = {**table.absences, event.seat: table.absences.get(event.seat, 0) + 1}
            sent = (
                {**table.sent_away, event.seat: event} if event.by_seat or event.by_clock else table.sent_away
            )
            return table._replace(
                away=table.away | {event.seat}, absences=absences, sent_away=sent, late=None
            )
        case PlayerBack():
            return _back(table, event.seat)
        case LastHandCalled():
            return table._replace(last_hand=True)
        case Opening():
            raise Malformed("A game is created only once.")
        case _:
            assert_never(event)


def _after_an_action(table: Table, seat: Seat) -> Table:
    """A move or a `ready`. It is the player's own, unless it is the result of a timeout."""
    if table.late is seat:
        return table._replace(late=None)
    return table._replace(
        timeouts={each: count for each, count in table.timeouts.items() if each is not seat}
    )


def _back(table: Table, seat: Seat) -> Table:
    sent = {each: away for each, away in table.sent_away.items() if each is not seat}
    present = table._replace(away=table.away - {seat}, sent_away=sent)
    return _after_an_action(present, seat)


def _spend(table: Table, spender: Seat, millis: int) -> Table:
    return table._replace(
        banks={seat: left - millis * (seat is spender) for seat, left in table.banks.items()}
    )


def replay(events: Iterable[LogEvent], table: Table | None = None) -> Table:
    for event in events:
        table = advance(table, event)
    if table is None:
        raise Malformed("The log is empty.")
    return table
