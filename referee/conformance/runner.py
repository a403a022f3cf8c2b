"""Plays a case at some referee's table and reports the first step that goes wrong."""

import json
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, ExitStack
from importlib import resources
from typing import Any, Protocol

from attrs import frozen

from referee.conformance.facts import Json, differences, facts
from referee.engine.cards import Card
from referee.engine.moves import CLAIM, CONCEDE, Discard, Move
from referee.engine.notation import parse_bid, parse_declaration
from referee.engine.refusals import Malformed, Refused
from referee.engine.seats import Seat
from referee.engine.view import View

FILES = ("examples.json", "games.json")
_MOVES: dict[str, Callable[[Any], Move]] = {
    "bid": parse_bid,
    "declare": parse_declaration,
    "discard": Discard,
    "play": Card,
    "claim": lambda _: CLAIM,
    "concede": lambda _: CONCEDE,
}


class Table(Protocol):
    """One game at the referee under test. A move that it refuses raises `Refused`."""

    def move(self, seat: Seat, move: Move) -> None: ...
    def resign(self, seat: Seat) -> None: ...
    def look(self, seat: Seat) -> tuple[View, Sequence[Move]]:
        """The seat's view and its legal moves, of which it has none out of turn."""


Driver = Callable[[Json], AbstractContextManager[Table]]
"""Sets up a case's game. Raises `Malformed` if the referee says that there is no such game."""


class WrongAnswer(Exception):
    """From a driver: an answer that no case could expect. It fails this case, and the run goes on."""


@frozen
class Failure:
    rule: str
    case: str
    step: int
    """From 1; 0 for setting up."""
    message: str


def load_cases() -> list[Json]:
    folder = resources.files("referee.conformance")
    return [case for name in FILES for case in json.loads((folder / name).read_bytes())["cases"]]


def run_case(driver: Driver, case: Json) -> Failure | None:
    with ExitStack() as stack:
        try:
            table = stack.enter_context(driver(case))
        except (Malformed, Refused, WrongAnswer) as error:
            if case.get("invalid") and isinstance(error, Malformed):
                return None
            return Failure(case["rule"], case["name"], 0, f"The game was not set up: {error}")
        if case.get("invalid"):
            return Failure(case["rule"], case["name"], 0, "These rules are no game, but were accepted.")
        for number, step in enumerate(case["steps"], 1):
            try:
                fault = _look(table, step) if "expect" in step else _move(table, step)
            except (Malformed, Refused, WrongAnswer) as error:
                fault = f"The referee answered {step['seat']} with: {error}"
            if fault:
                return Failure(step.get("rule", case["rule"]), case["name"], number, fault)
    return None


def _look(table: Table, step: Json) -> str | None:
    found = "; ".join(differences(step["expect"], facts(*table.look(Seat(step["seat"])))))
    return f"As {step['seat']} sees it, {found}." if found else None


def _move(table: Table, step: Json) -> str | None:
    seat, wanted = Seat(step["seat"]), step.get("refused")
    move = next((read(step[kind]) for kind, read in _MOVES.items() if kind in step), None)
    what = f"{seat}'s resignation" if move is None else f"{seat}'s move '{move}'"
    before = facts(*table.look(seat)) if wanted else {}
    try:
        table.resign(seat) if move is None else table.move(seat, move)
    except Refused as refusal:
        given = f"{what} was refused with {refusal.reason} ({refusal.rule or 'no rule'})"
        if not wanted:
            return f"{given}, but is legal."
        if (refusal.reason, refusal.rule) != (wanted["reason"], wanted["rule"]):
            return f"{given}, not {wanted['reason']} ({wanted['rule']})."
        changed = "; ".join(differences(before, facts(*table.look(seat))))
        return f"{given}, yet the game changed: {changed}." if changed else None
    return f"{what} was accepted, not refused with {wanted['reason']}." if wanted else None
