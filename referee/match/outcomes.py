"""What comes of one board at one table."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from attrs import define, field, fields, frozen

from referee.engine.events import AuctionWon, BidMade, Dealt, GameEnded, HandScored
from referee.engine.refusals import quoted
from referee.engine.seats import Team
from referee.match.sides import Side
from referee.match.terms import Terms


class Seating(NamedTuple):
    ns: Side
    ew: Side

    def side(self, team: Team) -> Side:
        return self.ns if team is Team.NS else self.ew

    def log_name(self, board: int) -> str:
        return f"board{board}-{self.ns.number}v{self.ew.number}.jsonl"


@frozen
class Fault:
    """Why a team forfeits a board."""

    team: Team
    kind: Literal["crash", "timeout", "refused", "resigned", "absent"]
    what: str
    """It follows the side's name, as in "exited with status 1"."""
    output: str = ""


def timeout(terms: Terms, team: Team, output: str) -> Fault:
    return Fault(team, "timeout", f"took more than {terms.clock:g} s for a move", output)


def refusal(team: Team, move: object, error: Exception, output: str) -> Fault:
    why = str(error).removesuffix(".")
    return Fault(team, "refused", f"returned {quoted(str(move))}, which was refused: {why}", output)


@define
class Counts:
    """What a side did."""

    bid: int = 0
    made: int = 0
    forced: int = 0
    """Those of its contracts that it had to bid as dealer."""
    forced_made: int = 0
    moves: int = 0
    seconds: float = 0
    refused: int = 0

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(*(getattr(self, each.name) + getattr(other, each.name) for each in fields(Counts)))


def no_counts() -> dict[Team, Counts]:
    return {team: Counts() for team in Team}


class Replay(NamedTuple):
    file: str
    hand: int | None
    """None for a whole game."""


@frozen
class Outcome:
    board: int
    lead: int
    """North and South's points less the others'. For a whole game, 1 for their win and -1 for their loss."""
    counts: Mapping[Team, Counts] = field(factory=no_counts)
    fault: Fault | None = None
    replay: Replay | None = None


def forfeited(terms: Terms, board: int, fault: Fault) -> Outcome:
    return outcome_of(terms, board, (), no_counts(), fault, None)


def outcome_of(
    terms: Terms,
    board: int,
    events: Sequence[object],
    counts: dict[Team, Counts],
    fault: Fault | None,
    replay: Replay | None,
) -> Outcome:
    """From the board's events, which any viewer's will do for. The contracts are added to `counts`."""
    lead, bids, bidders, forced = 0, 0, Counts(), False
    for event in events:
        if isinstance(event, Dealt):
            dealer, bids = event.dealer, 0
        elif isinstance(event, BidMade):
            bids += not event.bid.is_pass
        elif isinstance(event, AuctionWon):
            bidders = counts[event.seat.team]
            forced = terms.rules.all_pass == "dealer-bids" and event.seat is dealer and bids == 1
        elif isinstance(event, HandScored):
            lead = event.points.ns - event.points.ew
            bidders.bid += 1
            bidders.made += event.made
            bidders.forced += forced
            bidders.forced_made += forced and event.made
        elif isinstance(event, GameEnded) and terms.games:
            lead = (event.winner is Team.NS) - (event.winner is Team.EW)
    if fault:
        lead = -terms.largest_lead if fault.team is Team.NS else terms.largest_lead
    return Outcome(board, lead, counts, fault, replay)
