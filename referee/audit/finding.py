"""A fault that an audit found, and the verdict that follows from all of them."""

from __future__ import annotations

from collections.abc import Iterable
from enum import StrEnum
from typing import Any, Literal, NamedTuple

from attrs import frozen

from referee.engine.cards import Card
from referee.engine.seats import Seat, Tally


class Verdict(StrEnum):
    CLEAN = "clean"
    UNPROVED = "unproved"
    IRREGULAR = "irregular"
    TAMPERED = "tampered"
    UNREADABLE = "unreadable"


class Fault(StrEnum):
    """The reasons of findings, beside the engine's reasons for refusing a move."""

    WRONG_BOOKS = "WRONG_BOOKS"
    WRONG_POINTS = "WRONG_POINTS"
    WRONG_OUTCOME = "WRONG_OUTCOME"
    FALSE_CLAIM = "FALSE_CLAIM"
    OUT_OF_ORDER = "OUT_OF_ORDER"
    BAD_ENTRY = "BAD_ENTRY"
    BROKEN_CHAIN = "BROKEN_CHAIN"
    BAD_SEAL = "BAD_SEAL"
    BAD_RECEIPT = "BAD_RECEIPT"
    BAD_SECRET = "BAD_SECRET"
    BAD_DEAL = "BAD_DEAL"
    UNREADABLE = "UNREADABLE"


_TAMPERING = {
    Fault.BAD_ENTRY,
    Fault.BROKEN_CHAIN,
    Fault.BAD_SEAL,
    Fault.BAD_RECEIPT,
    Fault.BAD_SECRET,
    Fault.BAD_DEAL,
}


@frozen
class Proof:
    """A card that the seat held, and should have played instead."""

    card: Card
    place: Literal["trick", "left", "deal"]
    """How that is known: it was played later, it is on a `Left` line, or it follows from the deal."""
    trick: int | None = None


@frozen
class Finding:
    reason: str
    rule: str
    """The spec's id; empty for a file that cannot be read."""
    message: str
    hand: int | None = None
    trick: int | None = None
    seat: Seat | None = None
    seq: int | None = None
    line: int | None = None
    card: Card | None = None
    proof: Proof | None = None

    def to_json(self) -> dict[str, Any]:
        proof = self.proof and given(card=self.proof.card, place=self.proof.place, trick=self.proof.trick)
        return given(
            reason=self.reason,
            rule=self.rule,
            message=self.message,
            hand=self.hand,
            trick=self.trick,
            seat=self.seat,
            seq=self.seq,
            line=self.line,
            card=self.card,
            proof=proof,
        )


class OpenPlay(NamedTuple):
    """A card that the record shows neither to be legal nor to be a renege."""

    hand: int
    trick: int
    seat: Seat
    card: Card
    line: int
    message: str
    """What would make it a renege, and what to enter."""


def gravity(finding: Finding) -> int:
    return 2 if finding.reason == Fault.UNREADABLE else int(finding.reason in _TAMPERING)


def verdict_on(findings: Iterable[Finding], *, all_checked: bool) -> Verdict:
    gravest = max(map(gravity, findings), default=None)
    if gravest is None:
        return Verdict.CLEAN if all_checked else Verdict.UNPROVED
    return (Verdict.IRREGULAR, Verdict.TAMPERED, Verdict.UNREADABLE)[gravest]


def given(**values: object) -> dict[str, Any]:
    """The values that apply, as plain JSON types."""
    return {
        key: dict(value) if isinstance(value, Tally) else str(value) if isinstance(value, str) else value
        for key, value in values.items()
        if value is not None
    }
