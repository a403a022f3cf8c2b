"""A file's account of a game, put so that it can be laid beside another, whichever side each put first."""

from collections.abc import Hashable
from itertools import zip_longest
from typing import NamedTuple

from referee.engine.seats import Tally, Team
from referee.standings.games import Played, TalliedHand
from referee.standings.teams import Directory

SURE_ROWS = 3
"""So many hands seldom go alike by chance."""


class AccountRow(NamedTuple):
    place: str
    points: tuple[int, int]
    details: tuple[object, ...]
    """Each is None where the record does not give it."""

    def fits(self, other: "AccountRow") -> bool:
        details = zip(self.details, other.details, strict=True)
        return self.points == other.points and all(None in (one, two) or one == two for one, two in details)


class Account(NamedTuple):
    game: Played
    first: Team
    rows: tuple[AccountRow, ...]

    @property
    def score(self) -> tuple[int, int]:
        return _from(self.first, self.game.score)

    @property
    def fingerprints(self) -> list[Hashable]:
        """Two accounts that differ in no more than one row share at least one of these."""
        points = [row.points for row in self.rows]
        ends = [("start", *points[:2]), ("end", *points[-2:]), ("outer", *points[:1], *points[-1:])]
        return [("all", *points), *ends, self.score] if points else [self.score]

    def difference(self, other: "Account") -> str:
        """The first thing that the two disagree on, or nothing. `other` has no more rows than this."""
        rows = zip_longest(self.rows, other.rows) if other.rows else ()
        for own, theirs in rows:
            if theirs is None:
                # One team may have stopped writing before the end.
                if self.game.ending and not other.game.ending:
                    return ""
                return f"{own.place} of {self.game.file} is missing from {other.game.file}"
            if not own.fits(theirs):
                return f"{own.place} of {self.game.file} differs from {theirs.place} of {other.game.file}"
        if self.score != other.score:
            own, theirs = ("{} to {}".format(*each.score) for each in (self, other))
            return f"the score is {own} in {self.game.file} and {theirs} in {other.game.file}"
        if self.game.ending and other.game.ending and self._outcome != other._outcome:
            return f"{self.game.file} and {other.game.file} do not have the same winner"
        return ""

    def resembles(self, other: "Account") -> bool:
        """Whether the two are so much alike that they must be copies, of which one has a mistake."""
        both = min(len(self.rows), len(other.rows))
        from_start = list(map(AccountRow.fits, self.rows, other.rows))
        from_end = list(map(AccountRow.fits, self.rows[::-1], other.rows[::-1]))
        if len(self.rows) == len(other.rows):
            alike = sum(from_start)
        else:  # a row may be missing from the middle
            around = [*from_start, False].index(False) + [*from_end, False].index(False)
            alike = max(sum(from_start), min(around, both))
        return alike >= 2 and alike >= len(self.rows) * 2 / 3

    def completed_by(self, other: "Account") -> "Account":
        """With the round and the ending that only the other gives, as a slip does for a timed game's sheet."""
        game = self.game._replace(round=self.game.round or other.game.round)
        if other.game.ending and not game.ending:
            winner = {True: self.first, False: self.first.other, None: None}[other._outcome]
            game = game._replace(ending=other.game.ending, winner=winner)
        return self._replace(game=game)

    @property
    def _outcome(self) -> bool | None:
        """Whether the first side won. None if nobody did."""
        return None if self.game.winner is None else self.game.winner is self.first


def account(game: Played, first: Team, directory: Directory) -> Account:
    """Hands that were thrown in have no row, since many a sheet omits them."""
    rows = (
        AccountRow(_place(hand), _from(first, hand.points), _details(game, hand, first, directory))
        for hand in (*game.hands, *game.late)
        if hand.points is not None and (hand.made is not None or hand.points != Tally())
    )
    return Account(game, first, tuple(rows))


def _from(first: Team, tally: Tally) -> tuple[int, int]:
    return tally[first], tally[first.other]


def _place(hand: TalliedHand) -> str:
    return f"hand {hand.number} (line {hand.line})" if hand.line else f"hand {hand.number}"


def _details(game: Played, hand: TalliedHand, first: Team, directory: Directory) -> tuple[object, ...]:
    bid = hand.bid
    bidder = hand.names.get(bid.bidder) if bid and bid.bidder else None
    return (
        None if hand.books is None else _from(first, hand.books),
        bidder and directory.player(game, bidder),
        bid and (bid.team is first, bid.level),
        bid and bid.direction,
        bid and bid.trump,
    )
