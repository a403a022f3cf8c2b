"""What one command does to a game, worked out before anything is stored."""

from __future__ import annotations

from collections.abc import Mapping

import attrs

from referee.bots import choose
from referee.dealing import mix_entropy, next_deal
from referee.engine.check import check, legal_moves, wrong_phase
from referee.engine.events import Ending
from referee.engine.moves import Move
from referee.engine.outcome import move_event
from referee.engine.refusals import Refused
from referee.engine.scoring import early_end
from referee.engine.seats import Seat
from referee.engine.state import OVER
from referee.engine.view import view_of
from referee.log.events import LogEvent, PlayerJoined, PlayerReady, SeatReplaced, SecretRevealed, TimedOut
from referee.log.order import Due, awaited, next_step, ready_refusal
from referee.log.table import Table, advance
from referee.protocol import CallReason, Player, Ready, Resign, TableMove
from referee.protocol.tokens import Role, Token
from referee.service.history import History
from referee.service.private import Private, digest, token_slot


class Draft:
    """A method that raises `Refused` leaves nothing behind: the draft is then thrown away."""

    __slots__ = ("deals", "events", "history", "labels", "private", "table")

    def __init__(self, history: History, table: Table, private: Private) -> None:
        self.history = history
        self.table = table
        self.private = private
        self.events: list[LogEvent] = []
        self.deals: list[tuple[int, Table]] = []
        self.labels: Mapping[str, str] | None = None

    def add(self, event: LogEvent) -> None:
        self.table = advance(self.table, event)
        self.events.append(event)

    def carry_on(self) -> None:
        """The referee's own events, until the table waits for a player again."""
        while (step := next_step(self.table)) is not None:
            if step is Due.DEAL:
                self._deal()
            elif step is Due.SECRET:
                self._reveal()
            else:
                self.add(step)

    def _deal(self) -> None:
        game = self.table.game
        secret = self.private.chain.secret(game.hand.number + 1)
        given = self.private.deals[game.hand.number : game.hand.number + 1]
        self.deals.append((len(self.history.entries) + len(self.events), self.table))
        self.add(next_deal(game, secret, mix_entropy(self.table.entropy), *given))

    def _reveal(self) -> None:
        hand = self.table.game.hand.number
        self.add(SecretRevealed(hand, self.private.chain.secret(hand)))

    def move(self, seat: Seat, move: TableMove) -> None:
        if isinstance(move, Resign):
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
        self._still_open(verb)
        if self.table.secret_due:
            self._reveal()
        self.add(early_end(self.table.game.sheet.score, reason, seat))

    def _still_open(self, verb: str) -> None:
        if self.table.game.phase is OVER:
            raise wrong_phase(self.table.game, verb)

    def bot_move(self, seat: Seat) -> None:
        """The bot gets the seat's view like any player, and its move is checked like any other."""
        seen = self.history.table_seen_by(seat, len(self.history.entries)).game
        move: Move = choose(view_of(seen, seat), legal_moves(seen))
        self.move(seat, move)

    def time_out(self) -> None:
        clock, turn = self.table.opening.clock, self.table.game.turn
        assert clock is not None
        for seat in awaited(self.table):
            self.add(TimedOut(seat))
            if turn is None:
                self.add(PlayerReady(seat))
            elif clock.on_timeout == "forfeit":
                self.end(Ending.FORFEIT, "forfeit", seat)
            else:
                self.bot_move(seat)

    def seat(self, seat: Seat, player: Player, entropy: bytes = b"") -> None:
        if seat in self.table.players:
            raise Refused(CallReason.INVITE_USED, "This invite has been used. Ask the host for a new one.")
        self._still_open("join")
        self.add(
            PlayerJoined(seat, player.player_id, b"" if seat in self.table.entropy else entropy, player.bot)
        )
        if player.name:
            names = {**self.private.names, f"{seat}{self.table.replaced.count(seat)}": player.name}
            self.private = attrs.evolve(self.private, names=names)

    def unseat(self, seat: Seat) -> None:
        self._still_open("replace a seat")
        self.add(SeatReplaced(seat))
        dead = (token_slot(Role.SEAT, seat), token_slot(Role.INVITE, seat))
        tokens = {slot: hashed for slot, hashed in self.private.tokens.items() if slot not in dead}
        self.private = attrs.evolve(self.private, tokens=tokens)

    def grant(self, token: Token) -> None:
        # The secret alone: an invite also carries the hash of entry 1, which a new game has not got yet.
        tokens = {**self.private.tokens, token_slot(token.role, token.seat): digest(token.secret)}
        self.private = attrs.evolve(self.private, tokens=tokens)
