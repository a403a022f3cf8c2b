"""What an audit found. `to_json` is the stable form; the rest also serves to draw the table."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from enum import StrEnum
from itertools import accumulate
from typing import Any, Literal, NamedTuple

import attrs
from attrs import asdict, field, frozen

from referee.audit.analysis import BestPlay, Claim
from referee.audit.sheet import Result
from referee.engine.cards import Card
from referee.engine.contract import Contract
from referee.engine.events import CardPlayed, Event
from referee.engine.evolve import evolve
from referee.engine.reneges import Penalty, Ruling
from referee.engine.rules import Rules
from referee.engine.scoring import boston
from referee.engine.seats import Seat, Tally, Team
from referee.engine.state import State
from referee.records.record import Noted, Question, Sides, WrittenBid, question_json

Kind = Literal["log", "typed", "trickster"]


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
        proof = self.proof and _given(card=self.proof.card, place=self.proof.place, trick=self.proof.trick)
        return _given(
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


@frozen(kw_only=True)
class HandReport:
    """One hand: its result, and what is needed to draw it step by step.

    `before` is the state before the first of `events`, and `states()` gives the state after each. The events
    of a log, or of a record that gives every card, start with `Dealt`. Any other record starts at
    `PlayStarted`: `before` then holds the auction and contract, and each holding as far as it is known, mostly
    from what was later played. A card that nobody recalls is played as `referee.records.record.UNKNOWN`,
    which no `Ranking` knows. A record's hand may have no dealer, and then has no `HandScored`. A trick
    whose leader or winner is unknown is drawn with the stand-ins of `referee.audit.gaps`. A score sheet's
    hand has no events.
    """

    number: int
    line: int | None = None
    """Where a record's hand starts."""
    dealer: Seat | None
    contract: Contract | None
    written: WrittenBid | None = None
    """In place of `contract`, where a score sheet gives less than a whole one."""
    thrown_in: bool = False
    """All four passed."""
    trick_winners: tuple[Seat, ...] = ()
    books: Tally | None = None
    """As played. None unless the hand was played out or claimed, or the table's count is taken."""
    points: Tally | None = None
    said_made: bool | None = None
    """Where a sheet gives no books."""
    adjustment: Tally = field(factory=Tally)
    """A director's points after the hand."""
    ruling: Ruling | None = None
    """On reneges."""
    claim: Claim | None = None
    """A record's. Where it is false, `books` and `points` are those of best play from there."""
    score: Tally
    """The totals after this hand and its ruling."""
    before: State = field(repr=False)
    events: tuple[Event, ...] = field(repr=False)
    seqs: tuple[int, ...] = field(default=(), repr=False)
    """For a log, each event's entry. Table events lie in the gaps."""
    by_bot: frozenset[int] = field(default=frozenset(), repr=False)
    """For a log, the places in `events` of the moves that a bot made."""
    players: Mapping[Seat, str] = field(factory=dict, hash=False, repr=False)
    """For a log, the id of each seat's player. Where a seat changed hands, whoever made most of its moves."""
    names: Mapping[Seat, str] = field(factory=dict, hash=False, repr=False)
    sides: Sides = field(factory=Sides, repr=False)
    best_play: BestPlay | None = field(default=None, repr=False)
    """Only when solving was asked for, and all the cards are known."""

    def who(self, seat: Seat) -> str:
        """The seat in a sentence: its player's name, which is a stranger's text, or else `North`."""
        return self.names.get(seat, seat.word)

    @property
    def bid(self) -> WrittenBid | None:
        """What is known of the winning bid, from either `contract` or `written`."""
        return WrittenBid.of(self.contract) if self.contract else self.written

    @property
    def made(self) -> bool | None:
        """After any ruling. None for a hand that is not scored."""
        ruling, bid = self.ruling, self.bid
        if ruling and ruling.penalty in (Penalty.GAME, Penalty.THROWN_IN):
            return None
        result = Result(self.books, self.points, ruling, self.said_made)
        return result.is_made(bid.as_contract(self.before.rules) if bid else None)

    @property
    def boston(self) -> Team | None:
        """The team that took every book in play, unless it reneged (RENEGE-3)."""
        team = None if self.books is None else boston(self.before.rules, self.books)
        return None if team and self.ruling and self.ruling.reneges[team] else team

    @property
    def play_judged(self) -> bool:
        """False where no card is recorded, so that the books are as written."""
        return any(isinstance(event, CardPlayed) for event in self.events)

    @property
    def complete(self) -> bool:
        return self.thrown_in or self.points is not None

    def states(self) -> list[State]:
        return list(accumulate(self.events, evolve, initial=self.before))[1:]

    def to_json(self) -> dict[str, Any]:
        bid = self.bid
        books, points = (Tally(), Tally()) if self.thrown_in else (self.books, self.points)
        return _given(
            hand=self.number,
            dealer=self.dealer,
            bidder=bid and bid.bidder,
            bidders=bid and bid.team,
            contract=bid and str(bid),
            complete=self.complete,
            thrown_in=self.thrown_in or None,
            trick_winners=[str(seat) for seat in self.trick_winners],
            books=books,
            points=points,
            made=self.made,
            boston=self.boston,
            play_judged=self.play_judged,
            claim=self.claim and _given(seat=self.claim.seat, good=self.claim.good),
            ruling=self._ruling_json(),
            adjustment=self.adjustment if any(self.adjustment.values()) else None,
            score=self.score,
            best_play=self.best_play and self.best_play.to_json(),
        )

    def _ruling_json(self) -> dict[str, Any] | None:
        if ruling := self.ruling:
            return _given(**asdict(ruling, recurse=False) | {"director": True if ruling.director else None})
        if self.claim and self.claim.good is False and self.books:
            return _given(
                penalty="best-play", offenders=self.claim.seat.team, books=self.books, points=self.points
            )
        return None


@frozen(kw_only=True)
class Report:
    file: str = ""
    kind: Kind | None = None
    """None where the file could not be read at all."""
    title: str = ""
    """A record's title, or a log's game id. It is a stranger's text."""
    rules: Rules | None = None
    verdict: Verdict
    findings: tuple[Finding, ...] = ()
    """In order of play."""
    hands: tuple[HandReport, ...] = ()
    score: Tally = field(factory=Tally)
    """After rulings, like `winner`."""
    winner: Team | None = None
    ending: str | None = None
    """Why the game ended: an `Ending`, or `renege`. None while it is open."""
    players: Mapping[Seat, str] = field(factory=dict, hash=False)
    """A record's names, or the id of each seat's last player in a log. These are strangers' texts."""
    team_names: Mapping[Team, str] = field(factory=dict, hash=False)
    """Where a score sheet's teams have names of their own."""
    sides: Sides = field(factory=Sides)
    """The teams in the table's own words."""
    given_deals: int = 0
    """So many deals, from the first, were laid out by the host."""
    unread: tuple[Noted[str], ...] = ()
    """The text that changed nothing, as written: remarks, notes, and an export's unknown rules."""
    open_plays: tuple[OpenPlay, ...] = ()
    """Each is a sentence of `unchecked` too."""
    proved: tuple[str, ...] = ()
    unchecked: tuple[str, ...] = ()
    """What the file cannot show, and what would settle it."""
    notes: tuple[str, ...] = ()
    """What was assumed, and what a reader should know, such as that the host gave the deals."""
    questions: tuple[Question, ...] = ()
    """What must be answered before a record with several readings can be judged."""
    games: tuple[Report, ...] = ()
    """A report for each game of a file that holds several. This one then has no hands or score of its own."""
    round: str = ""
    table: str = ""
    """Like `round`, where a record says in which of an evening's it was played."""
    tab: str = ""
    """In a workbook with several games, the name of this one's sheet."""
    renege_unsolved: bool = False
    """Solving was asked for, but could not tell what a renege cost."""
    as_written: bool = False
    """Some of the score is taken on trust, since the record gives no bids to check it by."""

    def who(self, seat: Seat) -> str:
        """As `HandReport.who`. A log's ids are no names."""
        return seat.word if self.kind == "log" else self.players.get(seat, seat.word)

    def each_game(self) -> list[Report]:
        """Named by the file and, if that holds several, the game."""
        start = f"{self.file}, game" if self.file else "Game"
        named = [attrs.evolve(game, file=f"{start} {at}") for at, game in enumerate(self.games, 1)]
        return named or [self]

    @property
    def summary(self) -> str:
        """The verdict's ground, and what the hand or the game came to."""
        from referee.audit.text import outcome_lines  # it reads this module's types

        return " ".join([self.ground, *outcome_lines(self)])

    @property
    def ground(self) -> str:
        if self.verdict is Verdict.CLEAN:
            judged = self.kind == "log" or any(
                hand.play_judged for game in (self, *self.games) for hand in game.hands
            )
            return "No rule was broken." if judged else "Nothing written is wrong, but no play was judged."
        if self.verdict is Verdict.UNPROVED:
            return "No fault is shown, but not everything can be checked."
        gravest = max(self.findings, key=_gravity)
        more = len(self.findings) - 1
        return gravest.message + (f" ({more} more finding{'s' * (more > 1)}.)" if more else "")

    def to_json(self) -> dict[str, Any]:
        return {
            "file": self.file,
            "verdict": str(self.verdict),
            "message": self.summary,
            "kind": self.kind,
            "title": self.title,
            "rules": self.rules and str(self.rules),
            "findings": [finding.to_json() for finding in self.findings],
            "hands": [hand.to_json() for hand in self.hands],
            "score": dict(self.score),
            "winner": self.winner and str(self.winner),
            "ending": self.ending and str(self.ending),
            "players": {str(seat): player for seat, player in self.players.items()},
            "teams": {str(team): self.sides[team] for team in Team},
            "games": [game.to_json() for game in self.games],
            "unread": [{"line": each.line, "text": each.value} for each in self.unread],
            "open_plays": [_given(**play._asdict()) for play in self.open_plays],
            "proved": list(self.proved),
            "unchecked": list(self.unchecked),
            "notes": list(self.notes),
            "questions": list(map(question_json, self.questions)),
        }

    def text(self) -> str:
        """For a person. Control characters in names and titles are spelt out."""
        from referee.audit.text import report_text  # it reads this module's types

        return report_text(self)


def _gravity(finding: Finding) -> int:
    return 2 if finding.reason == Fault.UNREADABLE else int(finding.reason in _TAMPERING)


def verdict_on(findings: Iterable[Finding], *, all_checked: bool) -> Verdict:
    gravity = max(map(_gravity, findings), default=None)
    if gravity is None:
        return Verdict.CLEAN if all_checked else Verdict.UNPROVED
    return (Verdict.IRREGULAR, Verdict.TAMPERED, Verdict.UNREADABLE)[gravity]


def _given(**values: object) -> dict[str, Any]:
    """The values that apply, as plain JSON types."""
    return {
        key: dict(value) if isinstance(value, Tally) else str(value) if isinstance(value, str) else value
        for key, value in values.items()
        if value is not None
    }
