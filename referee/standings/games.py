"""The games in some reports, cut down to what a tally needs. No report is kept, so a season may be long."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from referee.audit.finding import Verdict
from referee.audit.hand_report import HandReport
from referee.audit.report import Report
from referee.audit.report_data import HostEnding
from referee.engine.cards import Cards
from referee.engine.events import Dealt, Ending
from referee.engine.reneges import Penalty
from referee.engine.rules import Rules
from referee.engine.seats import SEATS, Seat, Tally, Team
from referee.records.record import Question, WrittenBid

Seating = Mapping[Seat, str]


class TalliedHand(NamedTuple):
    number: int
    line: int | None
    names: Seating
    bid: WrittenBid | None
    books: Tally | None
    """None after a ruling, since a sheet may give them before or after the penalty."""
    points: Tally | None
    """After any ruling. None unless the hand was scored or thrown in."""
    thrown_in: bool
    made: bool | None
    boston: Team | None
    dealer: Seat | None
    deal: Mapping[Seat, Cards]
    """The cards as dealt. Empty if any is not known."""
    given: bool
    """The host laid the cards out."""
    history: int
    """Equal for hands with the same events."""

    @property
    def was_played(self) -> bool:
        """Not a hand that was thrown in, which many a sheet omits."""
        return self.points is not None and not self.thrown_in

    @property
    def winner(self) -> Team | None:
        if self.bid and self.made is not None:
            return self.bid.team if self.made else self.bid.team.other
        return None if self.points is None else self.points.leader


class Played(NamedTuple):
    file: str
    """With the game's number, where the file holds several."""
    path: str
    """The file's own name."""
    tab: str
    source: int
    """Equal for the games of one file, or of one sheet of a workbook."""
    from_log: bool
    title: str
    round: str
    table: str
    rules: Rules | None
    players: Seating
    """Those who started the game."""
    seatings: tuple[Seating, ...]
    """The starters, and each other seating that played a hand."""
    team_names: Mapping[Team, str]
    hands: tuple[TalliedHand, ...]
    late: tuple[TalliedHand, ...]
    """The hands that a record lists after the game's end."""
    score: Tally
    winner: Team | None
    ending: str | None
    irregular: bool
    as_written: bool
    forfeit_by_host: bool
    ended_by_playing_host: HostEnding | None
    stops_before_given_deal: bool

    def starters(self, side: Team) -> list[str]:
        return [self.players[seat] for seat in SEATS if seat.team is side and seat in self.players]

    def names(self, side: Team) -> set[str]:
        """The side's players, with its substitutes."""
        return {name for seating in self.seatings for seat, name in seating.items() if seat.team is side}

    def is_named(self, side: Team) -> bool:
        return side in self.team_names or len(self.starters(side)) == 2

    @property
    def is_decided(self) -> bool:
        """It was won or tied."""
        return self.ending not in (None, Ending.ABANDONED, Ending.EXPIRED, Ending.RESTORED)

    @property
    def sides(self) -> list[Team]:
        """Those that somebody is known to have sat on: not the other side of a bye, or empty seats.

        A host's forfeit has two all the same, since it is given against those who did not come.
        """
        if self.forfeit_by_host and self.players:
            return list(Team)
        was_played = self.hands or (self.as_written and self.ending not in ("bye", Ending.FORFEIT))
        return [side for side in Team if was_played or self.is_named(side)]


class LeftOut(NamedTuple):
    file: str
    reason: str
    """`tampered`, `unreadable`, `question`, `empty`, `repeat` or `conflict`."""
    message: str
    questions: tuple[Question, ...] = ()


def games_in(reports: Iterable[Report]) -> tuple[list[Played], list[LeftOut]]:
    games, left_out = [], []
    sources: dict[tuple[int, str], int] = {}
    for at, outer in enumerate(reports):
        for report in outer.each_game():
            source = sources.setdefault((at, report.tab), len(sources))
            file = report.file
            if report.questions:
                asked = " ".join(question.message for question in report.questions)
                left_out.append(LeftOut(file, "question", asked, report.questions))
            elif report.verdict in (Verdict.TAMPERED, Verdict.UNREADABLE):
                left_out.append(LeftOut(file, str(report.verdict), report.summary))
            elif why := _why_empty(game := _played(report, outer.file, source)):
                left_out.append(LeftOut(file, "empty", why))
            else:
                games.append(game)
    return games, left_out


def _why_empty(game: Played) -> str:
    if game.hands:
        return ""
    if game.winner and game.winner not in game.sides:
        return "No hand was dealt, and the winners' seats are empty or unnamed."
    if game.winner or (game.as_written and game.sides):
        return ""
    if game.stops_before_given_deal:
        return "It stops before a given first deal. If the game ended in it, only the host's export has the result."
    if game.ended_by_playing_host:
        return f"No hand was dealt. {game.ended_by_playing_host}"
    return f"No hand was dealt. The game ended as {game.ending}." if game.ending else "No hand was dealt."


def _played(report: Report, path: str, source: int) -> Played:
    from_log = report.kind == "log"
    players, seatings = _seatings(report)
    hands = tuple(
        _hand(hand, names, given=hand.number <= report.given_deals)
        for hand, names in zip(report.hands, seatings, strict=True)
    )
    late = next((each.hand for each in report.findings if each.rule == "END-6" and not from_log), None)
    end = next((at for at, hand in enumerate(hands) if hand.number == late), len(hands))
    return Played(
        file=report.file,
        path=path,
        tab=report.tab,
        source=source,
        from_log=from_log,
        title=report.title,
        round=report.round,
        table=report.table,
        rules=report.rules,
        players=players,
        seatings=(players, *(names for names in seatings[:end] if names != players)),
        team_names=report.team_names,
        hands=hands[:end],
        late=hands[end:],
        score=report.score,
        winner=report.winner,
        ending=report.ending and str(report.ending),
        irregular=report.verdict is Verdict.IRREGULAR,
        as_written=report.as_written,
        forfeit_by_host=report.forfeit_by_host,
        ended_by_playing_host=report.ended_by_playing_host,
        stops_before_given_deal=report.stops_before_given_deal,
    )


def _seatings(report: Report) -> tuple[Seating, list[Seating]]:
    """Those who started the game, and those who played each hand."""
    if report.kind == "log":  # its own `players` are those who sat there last
        seatings = [hand.players for hand in report.hands]
        return seatings[0] if seatings else report.players, seatings
    starters = _without_seats(report.players)
    return starters, [
        starters if hand.names == report.players else starters | _without_seats(hand.names)
        for hand in report.hands
    ]


def _without_seats(names: Seating) -> dict[Seat, str]:
    """A report tells two players with one name apart as `Dee (N)` and `Dee (W)`."""
    return {seat: name.removesuffix(f" ({seat})") for seat, name in names.items()}


def _hand(hand: HandReport, names: Seating, *, given: bool) -> TalliedHand:
    dealt = hand.events[0] if hand.events else None
    held = dealt.hands if isinstance(dealt, Dealt) else {}
    points = hand.ruling.points if hand.ruling else hand.points
    # A renege that loses the game scores nothing, so its hand needs no count of books.
    is_settled = hand.complete or (hand.ruling and hand.ruling.penalty is Penalty.GAME)
    return TalliedHand(
        number=hand.number,
        line=hand.line,
        names=names,
        bid=hand.bid,
        books=None if hand.ruling else hand.books,
        points=Tally() if points is None and is_settled else points,
        thrown_in=hand.thrown_in,
        made=hand.made,
        boston=hand.boston,
        dealer=hand.dealer,
        deal={} if any(cards.unknown for cards in held.values()) else held,
        given=given,
        history=hash(hand.events),
    )
