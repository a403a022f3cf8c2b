"""A table at which both sides are functions. It needs no server."""

import importlib
import os
import random
import sys
import time
import traceback
from collections.abc import Mapping, Sequence
from typing import cast

from referee.engine.events import Dealt, Event
from referee.engine.moves import Move
from referee.engine.notation import parse_move
from referee.engine.refusals import Malformed, Refused
from referee.engine.seats import Seat, Team
from referee.engine.view import View
from referee.game import Game
from referee.log.entries import unsealed_log
from referee.match.monitor import Monitor
from referee.match.outcomes import Fault, Outcome, Replay, Seating, no_counts, outcome_of, refusal, timeout
from referee.match.sides import Strategy
from referee.match.terms import Terms


class LocalTable:
    def __init__(
        self, terms: Terms, seating: Seating, strategies: Mapping[Team, Strategy], monitor: Monitor
    ) -> None:
        self._terms, self._seating, self._strategies, self._monitor = terms, seating, strategies, monitor

    def play(self, board: int) -> tuple[Outcome, str]:
        """With the log, if logs are kept. A single hand is played as the first of a game."""
        terms, name = self._terms, self._seating.log_name(board)
        game, counts, fault = terms.game(board), no_counts(), None
        self._begin(name)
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
                fault = timeout(terms, team, self._monitor.output)
            elif isinstance(answer, Fault):
                fault = answer
            else:
                try:
                    game.move(seat, answer)
                except Refused as error:  # asking again would get the same move
                    fault = refusal(team, error, self._monitor.output)
        if fault:
            counts[fault.team].refused += fault.kind == "refused"
            game.resign(seat)
        events = game.events
        if not terms.games and not game.over and isinstance(events[-1], Dealt):
            events = events[:-1]  # the next hand's
        log = unsealed_log(os.urandom(12).hex(), events) if terms.keeps_logs else ""
        return outcome_of(terms, board, events, counts, fault, Replay(name, None if terms.games else 1)), log

    def answer(self, board: int, seat: Seat, seen: Sequence[Event]) -> Move | Fault:
        """One move of a game that is played elsewhere, from the events that the seat has seen."""
        game = Game.replay(seen)
        self._begin(f"{self._seating.log_name(board)} {len(seen)}")
        return self._ask(seat.team, game.view(seat), game.legal_moves())

    def _begin(self, occasion: str) -> None:
        self._monitor.clear_output()
        # So that a side which uses `random` plays the same with any number of jobs.
        random.seed(self._terms.derived_seed(f"luck {occasion}"))

    def _ask(self, team: Team, view: View, legal: Sequence[Move]) -> Move | Fault:
        self._monitor.start(team, self._terms.clock)
        try:
            move = self._strategies[team](view, legal)
        except Exception as error:
            print_error(error)
            return Fault(team, "crash", f"raised {type(error).__name__}", self._monitor.output)
        finally:
            self._monitor.stop()
        try:
            return move if isinstance(move, Move) else parse_move(cast("str", move), view.phase)
        except Malformed as error:
            return refusal(team, error, self._monitor.output)


def print_error(error: Exception) -> None:
    """With the side's part of the traceback, and not ours or Python's importer's."""
    report = traceback.TracebackException.from_exception(error)
    ours = (os.path.dirname(__file__), os.path.dirname(importlib.__file__), "<frozen")
    report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(ours)]
    print("".join(report.format()), end="", file=sys.stderr)
