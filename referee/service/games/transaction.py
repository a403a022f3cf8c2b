"""What one command does to a game, worked out before anything is stored."""

from __future__ import annotations

from collections.abc import Mapping

import attrs

from referee.bots import choose
from referee.dealing import mix_entropy, next_deal
from referee.engine.check import check, legal_moves, optional_moves, wrong_phase
from referee.engine.events import Dealt, Ending, GameEnded
from referee.engine.moves import CLAIM, Move
from referee.engine.outcome import carry_on, move_event, move_in
from referee.engine.refusals import Refused
from referee.engine.scoring import early_end, forfeit_by_host
from referee.engine.seats import Seat, Team
from referee.engine.state import OVER, WAITING
from referee.engine.view import view_of
from referee.log.events import (
    BankSpent,
    LastHandCalled,
    LogEvent,
    PlayerAway,
    PlayerBack,
    PlayerJoined,
    PlayerReady,
    SeatReplaced,
    SecretRevealed,
    TimedOut,
)
from referee.log.order import (
    Due,
    awaited,
    may_add_entropy,
    may_call_last_hand,
    may_go_away,
    may_join,
    next_step,
    ready_refusal,
    time_is_up,
    timeout_result,
)
from referee.log.table import Table, advance
from referee.protocol import CallReason, Player, Ready, Resign, TableMove
from referee.protocol.tokens import Role, Token
from referee.service.access.limits import MAX_ABSENCES_IN_A_HAND
from referee.service.access.tokens import digest, token_slot
from referee.service.games.cache import not_found
from referee.service.games.history import History
from referee.service.games.secrets import GameSecrets
from referee.service.games.summary import players
from referee.service.time.deadlines import late_arrivals, overrun, time_played


class Transaction:
    """A method that raises `Refused` leaves nothing behind: the transaction is then thrown away."""

    __slots__ = ("_played", "deals", "events", "history", "labels", "secrets", "table")

    def __init__(self, history: History, table: Table, secrets: GameSecrets) -> None:
        self.history = history
        self.table = table
        self.secrets = secrets
        self.events: list[LogEvent] = []
        self.deals: list[tuple[int, Table]] = []
        self.labels: Mapping[str, str] | None = None
        self._played = 0

    def add(self, event: LogEvent) -> None:
        self.table = advance(self.table, event)
        self.events.append(event)

    def _add_counted(self, event: TimedOut | PlayerAway) -> None:
        self.add(event)
        table = self.table
        self.secrets = attrs.evolve(self.secrets, timeouts=table.all_timeouts, absences=table.absences)

    def charge(self, recovered: int, now: int) -> None:
        """LOG-9. If the transaction ends with a move that ran over, puts the charge to the seat's bank before it."""
        *before, last = self.events
        move = move_in(last)
        if move is None:
            return
        seat = move[0]
        if seat not in self.table.players or self.table.is_bot(seat) or TimedOut(seat) in before:
            return
        history = self.history
        if spent := overrun(
            history.table, history.entries, recovered, now, returning=PlayerBack(seat) in before
        ):
            self.table = advance(self.table, BankSpent(seat, spent))
            self.events.insert(-1, BankSpent(seat, spent))

    def carry_on(self, now: int) -> None:
        """The referee's own events, until the table waits for a player again."""
        self._played = time_played(self.table, self.history.entries, now)
        self.table = carry_on(self.table, self._due, advance, self.events)

    def _due(self, table: Table) -> LogEvent | None:
        step = next_step(table)
        # Its deadline fires only at the next tick, and no hand may be dealt before that.
        if self._played and step in (None, Due.DEAL) and time_is_up(table, self._played):
            return LastHandCalled(by_host=False)
        if step is Due.DEAL:
            return self._deal(table)
        return self._secret(table) if step is Due.SECRET else step

    def _deal(self, table: Table) -> Dealt:
        dealt = table.game.hand.number
        given = self.secrets.deals[dealt : dealt + 1]
        self.deals.append((len(self.history.entries) + len(self.events), table))
        return next_deal(table.game, self.secrets.chain.secret(dealt + 1), mix_entropy(table.entropy), *given)

    def _secret(self, table: Table) -> SecretRevealed:
        hand = table.game.hand.number
        return SecretRevealed(hand, self.secrets.chain.secret(hand))

    def move(self, seat: Seat, move: TableMove) -> None:
        if isinstance(move, Resign):
            if self.table.opening.rematch_of and self.table.game.phase is WAITING:
                # Or one player could run up results, game after game, that nobody else had agreed to.
                raise wrong_phase(self.table.game, "resign a rematch")
            self.end(Ending.RESIGNED, "resign", seat)
        elif isinstance(move, Ready):
            if refusal := ready_refusal(self.table, seat):
                raise refusal
            self.add(PlayerReady(seat))
        else:
            if refusal := check(self.table.game, seat, move):
                raise refusal
            self.add(move_event(seat, move))

    def end(self, reason: Ending, verb: str, seat: Seat | None = None) -> None:
        self._end(early_end(self.table.game.sheet.score, reason, seat), verb)

    def forfeit(self, team: Team) -> None:
        self._end(forfeit_by_host(self.table.game.sheet.score, team), "forfeit it")

    def _end(self, end: GameEnded, verb: str) -> None:
        self._still_open(verb)
        if self.table.secret_due:
            self.add(self._secret(self.table))
        self.add(end)

    def _still_open(self, verb: str) -> None:
        if self.table.game.phase is OVER:
            raise wrong_phase(self.table.game, verb)

    def bot_move(self, seat: Seat) -> None:
        """The bot gets the seat's view like any player, and its move is checked like any other."""
        seen = self.history.table_seen_by(seat, len(self.history.entries)).game
        move: Move = (
            CLAIM if CLAIM in optional_moves(seen) else choose(view_of(seen, seat), legal_moves(seen))
        )
        self.move(seat, move)

    def time_out(self) -> None:
        is_a_pause = self.table.opening.no_stalling and self.table.game.turn is None
        excused = late_arrivals(self.history.entries) if is_a_pause else set()
        for seat in awaited(self.table):
            if seat in excused:  # it had only part of the pause
                self.add(PlayerReady(seat))
                continue
            self._add_counted(TimedOut(seat))
            match timeout_result(self.table, seat):
                case "forfeit":
                    self.end(Ending.FORFEIT, "forfeit", seat)
                case "player_ready":
                    self.add(PlayerReady(seat))
                case "player_away":
                    self.send_away(seat)
                case "move":
                    self.bot_move(seat)

    def send_away(self, seat: Seat) -> None:
        """LOG-11. The bot moves at once, since the turn's time is up."""
        self._add_counted(PlayerAway(seat, by_host=False, by_clock=True))
        if self.table.game.turn is seat:
            self.bot_move(seat)

    def come_back(self, seat: Seat) -> None:
        if seat in self.table.away and self.table.game.phase is not OVER:
            self.add(PlayerBack(seat))

    def go_away(self, away: PlayerAway, most: int) -> None:
        self._still_open("go away")
        seat = away.seat
        if seat in self.table.away:
            return
        is_a_cover = self.table.is_vacant(seat) and (away.by_host or away.by_seat is not None)
        if not (may_go_away(self.table, seat) or is_a_cover):
            raise Refused(CallReason.NOT_ALLOWED, f"No player sits {seat.word}, so nobody there can be away.")
        # Other players get twice the limits, or one who had used them up could not be covered for.
        times = 2 if away.by_seat else 1
        if self.table.absences.get(seat, 0) >= times * most:
            raise Refused(CallReason.TOO_LARGE, f"A seat may go away at most {times * most} times in a game.")
        if self.history.absences_in_hand(seat) >= times * MAX_ABSENCES_IN_A_HAND:
            message = f"A seat may go away at most {times * MAX_ABSENCES_IN_A_HAND} times in a hand."
            raise Refused(CallReason.TOO_LARGE, message)
        self._add_counted(away)

    def call_last_hand(self, *, by_host: bool) -> None:
        if may_call_last_hand(self.table):
            self.add(LastHandCalled(by_host))
        elif self.table.game.phase in (WAITING, OVER):
            raise wrong_phase(self.table.game, "call the last hand")

    def seat(self, seat: Seat, player: Player, entropy: bytes = b"") -> None:
        if not may_join(self.table, seat):
            raise Refused(CallReason.INVITE_USED, "This invite has been used. Ask the host for a new one.")
        self._still_open("join")
        entropy = entropy if may_add_entropy(self.table, seat) else b""
        self.add(PlayerJoined(seat, player.player_id, entropy, player.bot))
        if player.name:
            names = {**self.secrets.names, f"{seat}{self.table.replaced.count(seat)}": player.name}
            self.secrets = attrs.evolve(self.secrets, names=names)
        self.secrets = attrs.evolve(self.secrets, seated=players(self.table, self.secrets))

    def unseat(self, seat: Seat) -> None:
        self._still_open("replace a seat")
        self.add(SeatReplaced(seat))
        dead = (token_slot(Role.SEAT, seat), token_slot(Role.INVITE, seat))
        tokens = {slot: hashed for slot, hashed in self.secrets.tokens.items() if slot not in dead}
        self.secrets = attrs.evolve(self.secrets, tokens=tokens, seated=players(self.table, self.secrets))

    def grant(self, token: Token) -> None:
        # The secret alone: an invite also carries the hash of entry 1, which a new game has not got yet.
        tokens = {**self.secrets.tokens, token_slot(token.role, token.seat): digest(token.secret)}
        self.secrets = attrs.evolve(self.secrets, tokens=tokens)


def begin(history: History) -> Transaction:
    if not history.entries:
        raise not_found()
    return Transaction(history, history.table, history.secrets)
