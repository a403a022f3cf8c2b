"""Calling the sides that are functions, inside a worker. Two of them play whole boards with no server."""

import os
import time
from collections.abc import Mapping, Sequence
from typing import cast, get_args

from referee.engine.check import legal_moves
from referee.engine.events import Dealt, Event, GameCreated
from referee.engine.evolve import evolve
from referee.engine.moves import Move
from referee.engine.notation import parse_move
from referee.engine.refusals import Malformed, Refused, quoted
from referee.engine.seats import Seat, Team
from referee.engine.state import State, start
from referee.engine.view import View, view_of
from referee.log.entries import unsealed_log
from referee.match.monitor import Monitor
from referee.match.outcomes import Fault, Outcome, Replay, Seating, no_counts, outcome_of, refusal, timeout
from referee.match.sides import Strategy, seed_chance
from referee.match.terms import Terms
from referee.match.tracebacks import write_traceback

_MOVE_TYPES = get_args(Move)


class LocalTable:
    def __init__(
        self, terms: Terms, seating: Seating, strategies: Mapping[Team, Strategy], monitor: Monitor
    ) -> None:
        self._terms, self._seating, self._strategies, self._monitor = terms, seating, strategies, monitor
        self._board = 0
        self._known: dict[Seat, State] = {}
        """What each seat knows of a game that is played elsewhere."""

    def play(self, board: int) -> tuple[Outcome, str]:
        """With the log, if logs are kept. A single hand is played as the first of a game."""
        terms, name = self._terms, self._seating.log_name(board)
        game, counts, fault = terms.game(board), no_counts(), None
        self._begin(board)
        while (seat := game.turn) and not fault:
            view, legal = game.view(seat), game.legal_moves()
            if view.hand_number > 1 and not terms.games:
                break
            team, started = seat.team, time.perf_counter()
            answer = self._ask(team, view, legal)
            seconds = time.perf_counter() - started
            counts[team].moves += 1
            counts[team].seconds += seconds
            if seconds > terms.clock:
                fault = timeout(terms, team, self._monitor.output(team))
            elif isinstance(answer, Fault):
                fault = answer
            else:
                try:
                    game.move(seat, answer)
                except Refused as error:  # asking again would get the same move
                    fault = refusal(team, answer, error, self._monitor.output(team))
        if fault:
            counts[fault.team].refused += fault.kind == "refused"
            game.resign(seat)
        events = game.events
        if not terms.games and not game.over and isinstance(events[-1], Dealt):
            events = events[:-1]  # the next hand's
        log = unsealed_log(os.urandom(12).hex(), events) if terms.keeps_logs else ""
        return outcome_of(terms, board, events, counts, fault, Replay(name, None if terms.games else 1)), log

    def answer(self, board: int, seat: Seat, news: Sequence[Event]) -> Move | Fault:
        """One move of a game that is played elsewhere. `news` is what the seat has seen since its last move."""
        if board != self._board:
            self._begin(board)
        for event in news:
            known = start(event) if isinstance(event, GameCreated) else evolve(self._known[seat], event)
            self._known[seat] = known
        return self._ask(seat.team, view_of(known, seat), legal_moves(known))

    def _begin(self, board: int) -> None:
        self._board = board
        self._monitor.clear_output()
        seed_chance(self._terms, self._seating.log_name(board))

    def _ask(self, team: Team, view: View, legal: Sequence[Move]) -> Move | Fault:
        monitor = self._monitor
        monitor.start(team, self._terms.clock)
        try:
            answer = self._strategies[team](view, legal)
        except BaseException as error:  # also sys.exit()
            write_traceback(error, monitor.outputs[team])
            return Fault(team, "crash", f"raised {type(error).__name__}", monitor.output(team))
        finally:
            monitor.stop()
        if type(answer) in _MOVE_TYPES:  # the engine knows no subclass
            return cast("Move", answer)
        try:
            return parse_move(cast("str", answer), view.phase)
        except Exception as error:  # any object may come here, and fail in its own way
            if isinstance(error, Malformed) and isinstance(answer, str):
                return refusal(team, answer, error, monitor.output(team))
            return Fault(
                team, "refused", f"returned {quoted(answer)}, which is not a move", monitor.output(team)
            )
