"""The games among some reports, each once, cut down to what a tally needs."""

import unicodedata
from collections.abc import Hashable, Iterable, Mapping
from itertools import takewhile
from typing import NamedTuple

from referee.audit.report import HandReport, Report, Verdict
from referee.engine.cards import Cards
from referee.engine.events import Dealt
from referee.engine.rules import Rules
from referee.engine.seats import Seat, Tally, Team


class Hand(NamedTuple):
    bidder: Seat | None
    """None unless the hand was played out."""
    made: bool
    boston: Team | None
    shuffle: Mapping[Seat, Cards]
    """The cards as dealt. Empty if any is not known, or the host laid them out."""
    mark: int
    """Equal for hands that went the same way."""


class Played(NamedTuple):
    file: str
    from_log: bool
    rules: Rules
    players: Mapping[Seat, str]
    team_names: Mapping[Team, str]
    hands: tuple[Hand, ...]
    score: Tally
    winner: Team | None
    over: bool
    irregular: bool
    unscored: bool
    """A record has a hand whose points are unknown."""
    overrun: bool
    """A record goes on after the game's end. Those hands are not among `hands`."""


class LeftOut(NamedTuple):
    file: str
    reason: str
    """`tampered`, `unreadable`, `empty`, `repeat` or `conflict`."""
    message: str


def sift(reports: Iterable[Report]) -> tuple[list[Played], list[LeftOut]]:
    """Of several exports of one game the fullest counts. No report is kept, so a season may be long."""
    games: dict[Hashable, Played] = {}
    left_out = []
    for report in reports:
        if report.verdict in (Verdict.TAMPERED, Verdict.UNREADABLE):
            left_out.append(LeftOut(report.file, report.verdict, report.summary))
            continue
        if not (report.hands or report.winner):
            left_out.append(LeftOut(report.file, "empty", "No hand was dealt."))
            continue
        game = _played(report)
        # A record has no id, so only all that it says tells it from another.
        names = frozenset(
            (at, folded(name)) for at, name in (*game.players.items(), *game.team_names.items())
        )
        key = report.title if game.from_log else (report.title, names, *_marks(game))
        if (known := games.setdefault(key, game)) is game:
            continue
        fuller, other = sorted((known, game), key=lambda each: (len(each.hands), each.over), reverse=True)
        games[key] = fuller
        # The last hand of an open game may have gone on since.
        settled = _marks(other)[: None if other.over else -1]
        if _marks(fuller)[: len(settled)] == settled and (not other.over or other.winner == fuller.winner):
            left_out.append(LeftOut(other.file, "repeat", f"It is the same game as {fuller.file}."))
        else:
            message = (
                f"It has the game id of {fuller.file}, but another history. Audit both with the server's key."
            )
            left_out.append(LeftOut(other.file, "conflict", message))
    return list(games.values()), left_out


def folded(name: str) -> str:
    """The same for a name however it is capitalised or spaced."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def _marks(game: Played) -> list[int]:
    return [hand.mark for hand in game.hands]


def _played(report: Report) -> Played:
    assert report.rules is not None
    from_log = report.kind == "log"
    late = next((each.hand for each in report.findings if each.rule == "END-6" and not from_log), None)
    hands = list(takewhile(lambda hand: hand.number != late, report.hands))
    return Played(
        file=report.file,
        from_log=from_log,
        rules=report.rules,
        players=report.players,
        team_names=report.team_names,
        hands=tuple(_hand(hand, shuffled=hand.number > report.given_deals) for hand in hands),
        score=report.score,
        winner=report.winner,
        over=report.ending is not None,
        irregular=report.verdict is Verdict.IRREGULAR,
        unscored=not from_log and not all(hand.complete for hand in hands),
        overrun=late is not None,
    )


def _hand(hand: HandReport, *, shuffled: bool) -> Hand:
    dealt = hand.events[0] if hand.events else None
    held = dealt.hands if shuffled and isinstance(dealt, Dealt) else {}
    return Hand(
        bidder=hand.bid.bidder if hand.bid and hand.books is not None else None,
        made=bool(hand.made),
        boston=hand.boston,
        shuffle={} if any(cards.unknown for cards in held.values()) else held,
        mark=hash((hand.bid, hand.books, hand.score, hand.events)),
    )
