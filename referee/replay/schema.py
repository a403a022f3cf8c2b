"""The JSON that the pages show a report from. `make pages` turns it into clients/web/src/replay/schema.ts."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict  # before Python 3.12, the generator cannot read typing's

from referee.audit.finding import Verdict
from referee.audit.report_data import Kind
from referee.engine.seats import Seat, Team


class TeamCounts(TypedDict):
    NS: int
    EW: int


class TeamNames(TypedDict):
    NS: str
    EW: str


class SeatTexts(TypedDict):
    N: str
    E: str
    S: str
    W: str


class Position(TypedDict):
    """A step of a hand."""

    hand: int
    step: int


class Proof(TypedDict):
    """A card that the seat held, and should have played instead."""

    card: str
    place: str
    trick: NotRequired[int]


class FindingFields(TypedDict):
    """As in the report's JSON."""

    reason: str
    rule: str
    message: str
    hand: NotRequired[int]
    trick: NotRequired[int]
    seat: NotRequired[Seat]
    seq: NotRequired[int]
    line: NotRequired[int]
    card: NotRequired[str]
    proof: NotRequired[Proof]


class Finding(FindingFields):
    at: Position | None


class OpenPlay(TypedDict):
    """A card that is neither cleared nor shown to be a renege."""

    hand: int
    trick: int
    seat: Seat
    card: str
    line: int
    message: str
    at: Position | None


class Answer(TypedDict):
    label: str
    line: str
    """Added to the record, it settles the question. It alone is not escaped, so show it through `printable`."""


class Question(TypedDict):
    """What a record with several readings is asked."""

    line: int | None
    message: str
    answers: list[Answer]


class UnreadText(TypedDict):
    line: int
    text: str


class AfterPenalty(TypedDict):
    books: TeamCounts | None
    points: TeamCounts | None


class Row(TypedDict):
    """A hand on the score sheet."""

    number: int
    contract: str
    outcome: str
    substitutes: list[str]
    """Who sat in from this hand on, in sentences."""
    books: TeamCounts | None
    points: TeamCounts | None
    score: TeamCounts
    ruled: AfterPenalty | None
    rulings: list[str]
    late: bool
    """Whether the game was over before it."""
    penalty: str
    """What a renege cost, without the figures that `why` gives. Empty if there was no ruling."""
    why: str
    """How the books that stand come to the points. Empty if none were scored."""
    reneges: TeamCounts
    bestPlay: list[str]
    """What best play gives, in sentences."""


class WantedCards(TypedDict):
    """A seat whose unplayed cards would settle a play or a claim."""

    hand: int
    seat: Seat
    name: str
    count: int
    known: list[str]
    possible: list[str]
    listed: bool
    """The record has a line for them already, and may have only one."""
    before: str
    """With the cards and `after`, the line to add at the end of the file. Like an answer's, it is not escaped."""
    after: str


class AcesChoice(TypedDict):
    rank: str
    usual: bool
    """Whether the rules have aces so, unless somebody says otherwise."""
    declared: str
    """What it adds to the contract."""
    options: dict[str, str]
    """What it changes in the rules."""


class ContractChoices(TypedDict):
    """The contracts that break no rule."""

    levels: dict[str, list[int]]
    """For each trump."""
    aces: dict[str, list[AcesChoice]]
    """For each direction in which they may rank either way."""
    firstLeader: dict[Seat, Seat]
    """For each bidder, unless it depends on who dealt."""
    lateLeads: dict[str, list[str]]
    """For each trump that has any, the cards that may be led only from a hand with no others. Whether such a
    lead is legal depends on how many cards are left, and so on the trick's number. No other play does."""


class RulesShown(TypedDict):
    name: str
    sheet: list[str]
    kittyBook: str
    deck: list[str]
    tricks: int
    books: int
    target: int
    contracts: ContractChoices


# `from` is a keyword, so this one cannot be a class. Each of `plays` is a seat and a card, such as "NAS", in order
# of play. `unled` is set where nothing tells who led.
TrickScript = TypedDict(
    "TrickScript",
    {
        "from": int,
        "plays": list[str],
        "to": int,
        "unled": NotRequired[bool],
        "winner": NotRequired[Seat | None],
    },
)

Books = tuple[int, int]
"""The least and the most books of the bidders, for the whole hand. They differ only if the search was cut short."""


class Choice(TypedDict):
    step: int
    legal: dict[str, Books]
    after: Books
    cost: int
    """The books that the card cost its own team."""
    better: str | None


class BestPlay(TypedDict):
    team: Team
    needs: int
    books: Books
    """The least and the most books of the bidders, from the opening lead."""
    choices: list[Choice]


class SharedScene(TypedDict):
    """What every viewer sees at one step. A part that does not apply is empty."""

    turn: Seat | Literal[""]
    toDo: str
    bidder: Seat | Literal[""]
    contract: str
    needs: str
    books: str
    """A number for each team, with a space between."""
    score: str
    """A number for each team, with a space between."""
    scoreIs: Literal["before", "after"]
    """Whether `score` counts this hand yet."""
    stopped: str
    byBot: str


class ViewerScene(SeatTexts):
    """What one viewer sees at one step. Each seat's hand and each pile is cards with spaces between."""

    kitty: str
    discards: str
    aside: str
    """Swaps with commas between, each a seat, a joker and the card drawn."""
    said: str
    playable: str
    moves: str


class Views(TypedDict):
    """For each viewer, the track of each part of a `ViewerScene`."""

    open: dict[str, int]
    N: dict[str, int]
    E: dict[str, int]
    S: dict[str, int]
    W: dict[str, int]


class HandScript(TypedDict):
    number: int
    dealer: Seat | None
    names: dict[Seat, str]
    """Who played this hand, where the record says."""
    seqs: list[int]
    """Each step's event number."""
    bids: list[tuple[Seat, str, int]]
    """Seat, bid and step."""
    tricks: list[TrickScript]
    bestPlay: BestPlay | None
    shared: dict[str, int]
    """The track of each part of a `SharedScene`."""
    views: Views
    tracks: list[tuple[int, ...]]
    """Step, text, step, text: only the changes."""


class GameNumber(TypedDict):
    """Where a file holds several games."""

    number: int
    of: int


class Case(TypedDict):
    """One game's report, as the pages show it."""

    file: str
    kind: Kind | None
    title: str
    verdict: Verdict
    urgency: int
    """Higher for a worse verdict."""
    headline: str
    outcome: list[str]
    """The hand's score, the winner and what a renege cost, in sentences."""
    names: SeatTexts
    sides: TeamNames
    named: list[str]
    """Every name of a player or a team, so that none is taken for a card."""
    players: dict[Seat, str]
    findings: list[Finding]
    openPlays: list[OpenPlay]
    unread: list[UnreadText]
    rows: list[Row]
    standing: str
    """The score and the winner, in words."""
    ending: list[str]
    """Who won and why, in sentences. Empty while the game goes on."""
    proved: list[str]
    unchecked: list[str]
    notes: list[str]
    advice: list[str]
    """The sentences within those above that say what to type."""
    wanted: list[WantedCards]
    solvable: bool
    """Whether any hand has all its cards known."""
    rules: RulesShown | None
    questions: list[Question]
    hands: list[HandScript]
    texts: list[str]
    game: NotRequired[GameNumber]
    source: NotRequired[str]
    """From a server, for a file that is no log: its text, so that it can be fixed."""
    others: NotRequired[list["Case"]]
    """From a server, for a file with several games: this one is the worst, and these follow, as many as fit."""
