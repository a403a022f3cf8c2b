"""What an audit found of one hand."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import accumulate
from typing import Any, NamedTuple

from attrs import asdict, field, frozen

from referee.audit.analysis import BestPlay, JudgedClaim
from referee.audit.finding import given
from referee.audit.sheet import Result
from referee.engine.cards import Cards
from referee.engine.contract import Contract
from referee.engine.events import CardPlayed, Event
from referee.engine.evolve import evolve
from referee.engine.reneges import Penalty, Ruling
from referee.engine.scoring import boston
from referee.engine.seats import Seat, Tally, Team
from referee.engine.state import State
from referee.records.record import Sides, WrittenBid


class WantedCards(NamedTuple):
    """A seat whose unplayed cards would settle a play or a claim."""

    seat: Seat
    held: Cards
    """Those that are known, and how many more there are."""
    possible: Cards
    is_listed: bool
    """The record has a `Left` line for the seat already, and may have only one."""
    before: str
    after: str
    """With the cards between them, these two make the line to add at the end of the file."""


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
    claim: JudgedClaim | None = None
    """A record's. Where it is false, `books` and `points` are those of best play from there."""
    wanted: tuple[WantedCards, ...] = field(default=(), repr=False)
    score: Tally
    """The totals after this hand and its ruling."""
    late: bool = False
    """A record lists it after the game's end, so that it adds nothing to `score`."""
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
        return given(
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
            claim=self.claim and given(seat=self.claim.seat, good=self.claim.good),
            ruling=self._ruling_json(),
            adjustment=self.adjustment if any(self.adjustment.values()) else None,
            score=self.score,
            best_play=self.best_play and self.best_play.to_json(),
        )

    def _ruling_json(self) -> dict[str, Any] | None:
        if ruling := self.ruling:
            return given(**asdict(ruling, recurse=False) | {"director": True if ruling.director else None})
        if self.claim and self.claim.good is False and self.books:
            return given(
                penalty="best-play", offenders=self.claim.seat.team, books=self.books, points=self.points
            )
        return None
