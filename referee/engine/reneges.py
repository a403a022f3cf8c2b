"""The ruling on reneges. A live game refuses the card, so only an audit comes here."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from attrs import frozen

from referee.engine.cards import Suit
from referee.engine.contract import Contract
from referee.engine.refusals import Reason
from referee.engine.rules import Rules
from referee.engine.scoring import settle_hand
from referee.engine.seats import Seat, Tally, Team


class Renege(NamedTuple):
    """RENEGE-2. Equal values count once: a seat's failures to follow one suit, or all its joker faults."""

    seat: Seat
    suit: Suit | None
    """None for a joker fault."""


def as_renege(reason: str, seat: Seat, led: Suit | None) -> Renege | None:
    """RENEGE-1. None for any other irregularity, which carries no automatic penalty (RENEGE-6)."""
    if reason == Reason.MUST_FOLLOW_SUIT:
        return Renege(seat, led)
    if reason in (Reason.MUST_SHED_JOKER, Reason.JOKER_LEAD):
        return Renege(seat, None)
    return None


class Penalty(StrEnum):
    BOOKS = "books"
    GAME = "game"
    THROWN_IN = "thrown-in"
    NONE = "none"


class Sanction(NamedTuple):
    """RENEGE-7. A director's word, in place of the rule book's penalty."""

    penalty: Penalty
    books: int = 0
    against: Team | None = None
    """Needed only where the reneges do not tell."""


@frozen
class Ruling:
    penalty: Penalty
    offenders: Team | None
    """None when both teams reneged."""
    reneges: Tally
    """How many count against each team."""
    books: Tally | None = None
    """The books that stand. None, like `points`, for a hand that was not played out."""
    points: Tally | None = None
    director: Sanction | None = None


def rule_on(
    rules: Rules,
    contract: Contract,
    reneges: Iterable[Renege],
    books: Tally | None,
    director: Sanction | None = None,
) -> Ruling | None:
    """`books` are as played, or None for a hand that stopped early. With no renege there is no ruling.

    A director's word is passed over if it takes books or the game, and nothing tells from whom.
    """
    teams = [renege.seat.team for renege in set(reneges)]
    count = Tally(teams.count(Team.NS), teams.count(Team.EW))
    offenders = (director and director.against) or (teams[0] if len(set(teams)) == 1 else None)
    if director and not offenders and director.penalty in (Penalty.BOOKS, Penalty.GAME):
        director = None
    if director:
        penalty, owed = director.penalty, director.books
    elif teams:
        penalty = Penalty(rules.renege) if offenders else Penalty.THROWN_IN  # RENEGE-5
        owed = len(teams) * rules.renege_books
    else:
        return None
    if books is None:
        return Ruling(penalty, offenders, count, director=director)
    if penalty is Penalty.THROWN_IN:
        return Ruling(penalty, offenders, count, Tally(), Tally(), director)
    if penalty is Penalty.GAME:  # RENEGE-4: as in a forfeit, the hand scores nothing
        return Ruling(penalty, offenders, count, books, Tally(), director)
    moved = min(owed, books[offenders]) if offenders else 0  # RENEGE-3
    ruled = books + Tally.of(offenders or Team.NS, -moved, moved)
    points = settle_hand(rules, contract, ruled, penalized=moved > 0).points
    return Ruling(penalty, offenders, count, ruled, points, director)
