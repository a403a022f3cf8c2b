"""What an audit found of a file, before it is put into words or JSON."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Literal

from attrs import field, frozen

from referee.audit.finding import Finding, OpenPlay, Verdict, given, gravity
from referee.audit.hand_report import HandReport
from referee.engine.events import Ending
from referee.engine.rules import Rules
from referee.engine.seats import Seat, Tally, Team
from referee.records.record import Noted, Question, Sides

Kind = Literal["log", "typed", "trickster"]


@frozen
class HostEnding:
    """A host who played abandoned the game, or gave it against the other team. No rule forbids it."""

    seat: Seat
    player_id: str
    ending: Ending
    score: Tally
    """At that time."""

    def __str__(self) -> str:
        host = f"The host, {self.player_id!r}," if self.player_id else "The host"
        deed = (
            "abandoned the game"
            if self.ending is Ending.ABANDONED
            else f"gave the game against {self.seat.team.other}"
        )
        return f"{host} played {self.seat.word} and {deed} with the score at {self.score}."

    def to_json(self) -> dict[str, Any]:
        return given(seat=self.seat, player_id=self.player_id, ending=self.ending, score=self.score)


@frozen(kw_only=True)
class ReportData:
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
    forfeit_by_host: bool = False
    ended_by_playing_host: HostEnding | None = None
    rematch_of: str = ""
    """The id of the game before."""
    players: Mapping[Seat, str] = field(factory=dict, hash=False)
    """A record's names, or the id of each seat's last player in a log. These are strangers' texts."""
    team_names: Mapping[Team, str] = field(factory=dict, hash=False)
    """Where a score sheet's teams have names of their own."""
    sides: Sides = field(factory=Sides)
    """The teams in the table's own words."""
    given_deals: int = 0
    """So many deals, from the first, were laid out by the host."""
    stops_before_given_deal: bool = False
    """The export leaves out a given deal, so the game may have ended in it."""
    unread: tuple[Noted[str], ...] = ()
    """The text that changed nothing, as written: remarks, notes, and an export's unknown rules."""
    open_plays: tuple[OpenPlay, ...] = ()
    """Each is a sentence of `unchecked` too."""
    proved: tuple[str, ...] = ()
    unchecked: tuple[str, ...] = ()
    """What the file cannot show, and what would settle it."""
    notes: tuple[str, ...] = ()
    """What was assumed, and what a reader should know, such as that the host gave the deals."""
    advice: tuple[str, ...] = ()
    """The sentences within those above that say what to type, which a page with buttons leaves out."""
    questions: tuple[Question, ...] = ()
    """What must be answered before a record with several readings can be judged."""
    games: tuple[ReportData, ...] = ()
    """A report for each game of a file that holds several. This one then has no hands or score of its own."""
    round: str = ""
    table: str = ""
    """Like `round`, where a record says in which of an evening's it was played."""
    tab: str = ""
    """In a workbook with several games, the name of this one's sheet."""
    hidden_tabs: tuple[str, ...] = ()
    """A workbook's sheets that were not read. Each has a sentence in `notes` too."""
    renege_unsolved: bool = False
    """Solving was asked for, but could not tell what a renege cost."""
    as_written: bool = False
    """Some of the score is taken on trust, since the record gives no bids to check it by."""
    lone_hand: bool = False
    """The one hand may be from any point in a game, so `score` is only its own points."""

    def who(self, seat: Seat) -> str:
        """As `HandReport.who`. A log's ids are no names."""
        return seat.word if self.kind == "log" else self.players.get(seat, seat.word)

    @property
    def ground(self) -> str:
        if self.verdict is Verdict.CLEAN:
            judged = self.kind == "log" or any(
                hand.play_judged for game in (self, *self.games) for hand in game.hands
            )
            return "No rule was broken." if judged else "Nothing written is wrong, but no play was judged."
        if self.verdict is Verdict.UNPROVED:
            return "No fault is shown, but not everything can be checked."
        gravest = max(self.findings, key=gravity)
        more = len(self.findings) - 1
        return gravest.message + (f" ({more} more finding{'s' * (more > 1)}.)" if more else "")
