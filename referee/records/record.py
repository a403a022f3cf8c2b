"""A record as it was written down. Nothing here is judged yet."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Final, Generic, NamedTuple, TypeVar

from attrs import Factory, define, frozen

from referee.engine.bids import Aces, Bid, Declaration, Direction, Trump
from referee.engine.cards import Card, Suit
from referee.engine.contract import Contract
from referee.engine.notation import Terms
from referee.engine.refusals import Malformed
from referee.engine.reneges import Sanction
from referee.engine.rules import PRESETS, Rules
from referee.engine.scoring import is_made
from referee.engine.seats import Seat, Tally, Team

T = TypeVar("T")

MAX_RECORD_CHARS = 1_000_000
"""500 hands, with their deals, take about 350,000."""
MAX_RECORD_LINE_CHARS = 4_000
MAX_TYPED_LINES = 25_000
"""500 hands, with their deals, take about 14,000."""
MAX_GAMES = 2_000
MAX_CALLS = 40
MAX_REMARKS = 1000


def filled(count: Mapping[Team, int], others: Tally) -> Tally:
    """A written count may leave out a team, which then has what `others` gives it."""
    return Tally(count.get(Team.NS, others.ns), count.get(Team.EW, others.ew))


class PossibleAnswer(NamedTuple):
    label: str
    line: str
    """Added to the record, it settles the question."""


class Question(NamedTuple):
    line: int | None
    message: str
    answers: tuple[PossibleAnswer, ...]


def question_json(question: Question) -> dict[str, object]:
    return question._asdict() | {"answers": [answer._asdict() for answer in question.answers]}


class Unreadable(Malformed):
    """What cannot be read, or cannot be true, and where. With `answers` it is a question."""

    def __init__(self, line: int | None, cause: str, answers: Iterable[PossibleAnswer] = ()) -> None:
        super().__init__(f"Line {line}: {cause}" if line else cause)
        self.line, self.cause, self.answers = line, cause, tuple(answers)


class NoHand(Unreadable):
    """Such as a workbook's cover, or a sheet that nobody has filled in."""


@contextmanager
def at_line(line: int | None) -> Iterator[None]:
    """Gives its line to any `Malformed` that has none."""
    try:
        yield
    except Unreadable:
        raise
    except Malformed as error:
        raise Unreadable(line, str(error)) from None


class _Unknown(Card):
    """It is in no mask, so `evolve` takes it from a holding's unknown cards. No `Ranking` knows it."""

    __slots__ = ()

    @property
    def words(self) -> str:
        return "unknown card"

    def __reduce__(self) -> str:  # type: ignore[override]
        return "UNKNOWN"


UNKNOWN: Final[Card] = str.__new__(_Unknown, "?")
"""A card that nobody recalls."""
UNKNOWN.bit, UNKNOWN.rank, UNKNOWN.suit = 0, None, None


@frozen
class Noted(Generic[T]):
    value: T
    line: int


class Call(NamedTuple):
    seat: Seat | None
    bid: Bid
    line: int


@frozen
class WrittenBid:
    """A winning bid as a score sheet has it: enough to score the hand."""

    team: Team
    level: int
    direction: Direction | None = None
    trump: Trump | None = None
    """None for a suit that is not named."""
    aces: Aces | None = None
    bidder: Seat | None = None

    @classmethod
    def of(cls, contract: Contract) -> WrittenBid:
        said, seat = contract.declaration, contract.bidder
        return cls(seat.team, contract.level, said.direction, said.trump, said.aces, seat)

    def as_contract(self, rules: Rules) -> Contract:
        """One that scores the same: the partner who bid, the direction and the suit change no point."""
        declaration = Declaration(self.direction or Direction.UPTOWN, self.trump or Trump.SPADES)
        return Contract.under(rules, self.bidder or Seat(self.team[0]), self.level, declaration)

    def is_made(self, books: Tally) -> bool:
        return is_made(self.as_contract(PRESETS["standard"]), books)

    def __str__(self) -> str:
        words = (str(self.level), self.direction, self.trump, self.aces and f"aces {self.aces}")
        return " ".join(filter(None, words))


@frozen
class Sides:
    """What the table calls its teams."""

    ns: str = "NS"
    ew: str = "EW"

    def __getitem__(self, team: Team) -> str:
        return self.ns if team is Team.NS else self.ew

    def count(self, count: Mapping[Team, int] | Tally) -> str:
        """As in `Us 4, Them 0`."""
        return ", ".join(f"{self[team]} {count[team]}" for team in Team if team in count)


Count = Noted[dict[Team, int]]
"""Books, points or totals as the table gives them, for one team or both."""


class NotedTrick(NamedTuple):
    leader: Seat | None
    cards: tuple[Card, ...]
    """Clockwise from the leader, unless there are `seats`."""
    line: int
    seats: tuple[Seat, ...] = ()
    """Where the order of play is not recorded: who played each card."""
    cut: bool = False
    """A seat without a card may have played one, so the cards of a short trick do not show who led."""
    winners: frozenset[Seat] = frozenset()
    """The seat or team that is said to have won it."""


class Swap(NamedTuple):
    """A joker set aside."""

    seat: Seat
    joker: Card
    replacement: Card
    line: int


class Void(NamedTuple):
    """A suit of which a seat is said to have no card."""

    seat: Seat
    suit: Suit
    as_dealt: bool
    """Or else where play stopped."""
    line: int


@define
class HandRecord:
    """A list of cards may be short, and holds no `UNKNOWN` except in a trick or as a replacement."""

    number: int
    line: int
    score: Count | None = None
    dealer: Noted[Seat] | None = None
    dealt: dict[Seat, Noted[list[Card]]] = Factory(dict)
    kitty: Noted[list[Card]] | None = None
    calls: list[Call] = Factory(list)
    declared_in_bid: bool = False
    """The winning bid is written together with what was declared later."""
    bidder: Seat | None = None
    bidders: Team | None = None
    """Where only the team is named."""
    contract: Noted[Terms] | None = None
    discards: Noted[list[Card]] | None = None
    swaps: list[Swap] = Factory(list)
    tricks: list[NotedTrick] = Factory(list)
    left: dict[Seat, Noted[list[Card]]] = Factory(dict)
    books: Count | None = None
    points: Count | None = None
    totals: list[Count] = Factory(list)
    """After this hand. A sheet may give them in its row, and again below."""
    made: Noted[bool] | None = None
    """Whether the contract is said to be made, or else set."""
    claim: Noted[Seat] | None = None
    """Who claimed all the tricks that were left."""
    concession: Noted[Seat] | None = None
    """Who gave them all up."""
    winners: list[Noted[frozenset[Seat]]] = Factory(list)
    """Who is said to have won: the game, on a score sheet; elsewhere also the hand or its last trick."""
    voids: list[Void] = Factory(list)
    reneged: dict[Team, int] = Factory(dict)
    """How many times, on the table's word. The books are then those before the penalty."""
    ruling: Noted[Sanction] | None = None
    """The director's, in place of the rule book's."""
    adjustment: Tally = Factory(Tally)
    """The director's points for or against each team, given after the hand."""
    on_sheet: bool = False
    resumes: bool = False
    """Any numbers that are skipped before it are no hands: misdeals, empty rows or an earlier game's."""
    rules: Rules | None = None
    """Its own, among exports of different games."""
    names: Mapping[Seat, str] = Factory(dict)
    sides: Sides = Sides()

    def who(self, seat: Seat) -> str:
        return self.names.get(seat, seat.word)

    @property
    def cards(self) -> set[Card]:
        """Every card that it names."""
        lists = (*self.dealt.values(), *self.left.values(), self.kitty, self.discards)
        return {
            *(card for cards in lists if cards for card in cards.value),
            *(card for trick in self.tricks for card in trick.cards),
            *(card for swap in self.swaps for card in (swap.joker, swap.replacement)),
        }

    @property
    def only_scored(self) -> bool:
        """It gives a result and no play, as a score sheet does."""
        return not (self.tricks or self.claim or self.concession) and bool(
            self.on_sheet or self.books or self.points or self.totals
        )


class End(NamedTuple):
    """How a game ended, where its hands do not tell."""

    reason: str
    """`time`, `abandoned`, `forfeit`, `bye`, or `result` for a game of which only the totals are given."""
    winner: Team | None = None
    """After a forfeit or a bye. Otherwise the score tells."""
    score: Tally | None = None


@define
class Record:
    rules: Rules
    hands: list[HandRecord]
    title: str = ""
    notes: list[str] = Factory(list)
    """What the reader assumed."""
    unread: list[Noted[str]] = Factory(list)
    names: Mapping[Seat, str] = Factory(dict)
    team_names: Mapping[Team, str] = Factory(dict)
    """Their own, such as Sharks."""
    sides: Sides = Sides()
    caveats: list[str] = Factory(list)
    """What was assumed, and matters only if somebody's play is faulted."""
    one_game: bool = True
    """False for exports: no score before them is to be had, and one need not follow another."""
    end: End | None = None
    round: str = ""
    table: str = ""

    @property
    def is_sheet(self) -> bool:
        return any(hand.on_sheet for hand in self.hands)


def record_lines(text: str) -> list[tuple[int, str]]:
    """The lines that are not blank, with their numbers and indents."""
    if len(text) > MAX_RECORD_CHARS:
        raise Unreadable(None, f"A hand record may hold at most {MAX_RECORD_CHARS:,} characters.")
    lines = []
    for number, line in enumerate(text.split("\n"), 1):
        if len(line) > MAX_RECORD_LINE_CHARS:
            raise Unreadable(number, f"The line is longer than {MAX_RECORD_LINE_CHARS:,} characters.")
        # Word processors end lines with other characters too; editors do not count those.
        parts = (part.replace("\ufeff", "").replace("\u200b", "").rstrip() for part in line.splitlines())
        lines += [(number, part) for part in parts if part]
    return lines
