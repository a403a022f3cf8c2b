"""A hand judged in the one way that it can be read. A record with two readings accuses nobody."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain, islice, permutations
from typing import NamedTuple

import attrs

from referee.audit.record.auction import Auction
from referee.audit.record.layout import Layout
from referee.audit.record.tricks import PlayJudge
from referee.audit.sheet import Result, hand_result
from referee.engine.cards import deck
from referee.engine.refusals import Reason
from referee.engine.rules import Rules
from referee.engine.seats import SEATS, Seat
from referee.records.record import UNKNOWN, HandRecord, NotedTrick, Unreadable

_COLUMNS = (
    "These rows may be columns, one for each seat, and not cards in order of play. If they are columns, put "
    'the seats or the players above them, as in "N E S W". If they are in order of play, name each leader, '
    'as in "1. E: AS 4S 9S 2S".'
)
_COLUMNS_WITH_LEADERS = (
    "These rows may be columns, one for each seat, and not cards in order of play. If they are columns, put a "
    'header above them, as in "Book Leader N E S W". If they are in order of play, head them '
    '"Book Leader 1st 2nd 3rd 4th".'
)
_LEADERS = (
    "These cards may be written in order of play or by seat, and it matters which. Say who led each trick, "
    'as in "2. N=8H E=7H S=6C W=4H (E led)", or write it from its leader: "2. E: 7H 6C 4H 8H".'
)
_ORDER = (
    "The header gives each seat a column, but the rows make more sense in order of play. If they are in order "
    'of play, remove the header. If not, give each card its seat, as in "1. N=AS E=4S S=9S W=2S".'
)
_WINNERS = (
    "The player named before each trick may be its winner, and not its leader. Write a winner after the cards, "
    'as in "1. AS 4S 9S 2S - E won", or head the rows "Book Leader Cards".'
)
_SEATING = (
    "The leads make more sense if the players sat in another order. Name them clockwise, with partners first "
    "and third. If they are so named, give each card its player."
)


class Judged(NamedTuple):
    layout: Layout
    play: PlayJudge | None
    """None, as the result is empty, where there is no contract."""
    result: Result

    @property
    def faults(self) -> int:
        claim, result = self.layout.hand.books, self.result
        counts = [each for each in (result.books, result.ruling and result.ruling.books) if each]
        miscounted = claim and counts and not any(claim.value.items() <= each.items() for each in counts)
        return len(self.blame) + bool(miscounted)

    @property
    def blame(self) -> list[tuple[str, int | None, Seat | None]]:
        return [(each.reason, each.trick, each.seat) for each in (self.play.findings if self.play else ())]

    @property
    def upshot(self) -> tuple[object, ...]:
        """What two readings must share for the choice between them not to matter."""
        winners = self.play.winners if self.play and self.result.books else None
        return self.faults, self.blame, self.result, winners

    @property
    def cards_judged(self) -> int:
        return sum(len(trick.plays) for trick in self.layout.tricks)

    @property
    def likelihood(self) -> int:
        """Players often lead the best card that is out in a suit, and are seldom out of a suit."""
        assert self.play is not None
        ranking, out = self.play.ranking, set(deck(self.layout.rules.jokers))
        best_leads, voids = 0, set()
        for trick in self.layout.tricks:
            cards = [play.card for play in trick.plays]
            if cards and UNKNOWN not in cards and (led := ranking.suit_of[cards[0]]):
                rivals = (card for card in out if ranking.suit_of[card] is led)
                best_leads += cards[0] == max(rivals, key=ranking.strength.__getitem__)
                voids |= {(play.seat, led) for play in trick.plays if ranking.suit_of[play.card] is not led}
            out.difference_update(cards)
        return best_leads - len(voids)


class _Reading(NamedTuple):
    tricks: list[NotedTrick]
    margin: int
    """How many fewer faults cast doubt on the first reading. It takes more where the record all but says."""
    question: str
    weighs_play: bool = False
    """Whether likelier play is worth one fault."""


def judge_hand(rules: Rules, hand: HandRecord, auction: Auction) -> Judged:
    """Raises `Unreadable`."""
    others = _other_readings(hand.tricks) if auction.contract else iter(())
    if auction.contract and hand.only_listed:
        others = chain(_other_seatings(hand.tricks), others)
    try:
        first = _judged(rules, hand, auction)
    except Unreadable as error:
        for reading, other in _readable(rules, hand, auction, others):
            if not other.faults and other.cards_judged and reading.question is not _LEADERS:
                raise Unreadable(error.line, f"{error.cause} {reading.question}") from None
        raise
    others = (each for each in others if first.faults >= each.margin)
    for reading, other in _readable(rules, hand, auction, others):
        if _casts_doubt(first, other, reading):
            raise Unreadable(next(trick.line for trick in hand.tricks if trick.form), reading.question)
    return first


def _casts_doubt(first: Judged, other: Judged, reading: _Reading) -> bool:
    fewer = first.faults - other.faults + (reading.weighs_play and other.likelihood > first.likelihood)
    # A whole hand in columns with one renege can be a legal hand in order of play.
    hides = reading.margin == 0 and (first.faults, other.faults) == (0, 1) and first.result.books is not None
    if other.cards_judged < first.cards_judged or (fewer < reading.margin and not hides):
        return False
    if reading.question in (_COLUMNS_WITH_LEADERS, _SEATING, _WINNERS):
        return any(reason == Reason.NOT_YOUR_TURN for reason, _, _ in first.blame)
    return first.upshot != other.upshot


def _judged(rules: Rules, hand: HandRecord, auction: Auction) -> Judged:
    layout = Layout(rules, hand, auction)
    if auction.contract is None:
        return Judged(layout, None, Result())
    play = PlayJudge(layout, auction.contract)
    return Judged(layout, play, hand_result(rules, auction.contract, play.winners, play.reneges))


def _readable(
    rules: Rules, hand: HandRecord, auction: Auction, readings: Iterator[_Reading]
) -> Iterator[tuple[_Reading, Judged]]:
    for reading in readings:
        with suppress(Unreadable):
            yield reading, _judged(rules, attrs.evolve(hand, tricks=reading.tricks), auction)


def _other_readings(tricks: list[NotedTrick]) -> Iterator[_Reading]:
    forms = {trick.form for trick in tricks}

    def changed(form: str, change: Callable[[NotedTrick], NotedTrick]) -> list[NotedTrick]:
        return [change(trick) if trick.form == form else trick for trick in tricks]

    rows, spaced = [trick for trick in tricks if trick.form in ("list", "spaced")], "spaced" in forms
    if sum(trick.leader is not None for trick in rows) > 1:
        yield _Reading(_in_columns(tricks, Seat.N), 1 if spaced else 2, _COLUMNS_WITH_LEADERS)
        yield _Reading([_as_winner(trick) if trick in rows else trick for trick in tricks], 1, _WINNERS)
    elif len(rows) > 1 and not spaced and any(trick.leader for trick in tricks):
        for first in SEATS:
            yield _Reading(_in_columns(tricks, first), 2, _COLUMNS)
    elif len(rows) > 1:
        yield _Reading(_in_columns(tricks, Seat.N), 0 if spaced else 1, _COLUMNS, weighs_play=True)
        for first in SEATS[1:]:
            yield _Reading(_in_columns(tricks, first), 1, _COLUMNS)
    if "labels" in forms:
        yield _Reading(changed("labels", lambda trick: trick._replace(leader=None)), 2, _LEADERS)
    if "fixed labels" in forms:
        yield _Reading(
            changed("fixed labels", lambda trick: trick._replace(leader=trick.seats[0])), 1, _LEADERS
        )
    if "columns" in forms:
        yield _Reading(changed("columns", lambda trick: trick._replace(seats=())), 2, _ORDER)


def _as_winner(trick: NotedTrick) -> NotedTrick:
    if trick.leader is None or trick.winners:
        return trick
    return trick._replace(leader=None, winners=frozenset([trick.leader]))


def _in_columns(tricks: list[NotedTrick], first: Seat) -> list[NotedTrick]:
    return [
        trick._replace(seats=first.clockwise)
        if trick.form in ("list", "spaced") and len(trick.cards) == 4
        else trick
        for trick in tricks
    ]


def _other_seatings(tricks: list[NotedTrick]) -> Iterator[_Reading]:
    """Players are also listed by team, or against the clock. The first leader keeps the lead."""
    leaders = [trick.leader for trick in tricks if trick.leader]
    if len(set(leaders)) < 2 or any(trick.seats for trick in tricks):
        return
    for others in islice(permutations(leaders[0].clockwise[1:]), 1, None):
        moved = dict(zip(leaders[0].clockwise, (leaders[0], *others), strict=True))
        reseated = [
            trick._replace(
                leader=trick.leader and moved[trick.leader],
                winners=frozenset(moved[seat] for seat in trick.winners),
            )
            for trick in tricks
        ]
        by_team = moved[Seat.N].partner is moved[Seat.E] and moved[Seat.N].left is moved[Seat.S]
        yield _Reading(reseated, 1 if by_team else 2, _SEATING)
