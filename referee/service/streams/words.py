"""The referee's words for what one viewer is sent. They are made only from what that viewer may see."""

from collections.abc import Mapping, Sequence

from attrs import frozen

from referee import narration
from referee.engine.contract import books_needed
from referee.engine.scoring import kitty_taker
from referee.engine.seats import SEATS, Seat, Team
from referee.log.entries import Entry
from referee.protocol import GameView, Player
from referee.service.games.history import History
from referee.service.games.summary import players


@frozen(kw_only=True)
class ViewWords:
    """`Words` in view.proto describes each field."""

    goal: str
    uptown: str
    downtown: str
    books_needed: Mapping[int, int]
    books_to_set: int
    kitty_book: Team | None
    results: Mapping[int, str]
    end: str


def event_words(history: History, viewer: Seat | None, entries: Sequence[Entry]) -> list[str]:
    """A sentence for each of these entries, which must be as the viewer is shown them."""
    said = []
    for entry in entries:
        table = history.table_seen_by(viewer, entry.seq)
        names = _names(players(table, history.secrets))
        said.append(narration.narrate(entry.event, table.game, names, viewer=viewer))
    return said


def view_words(view: GameView) -> ViewWords:
    rules, contract, names = view.rules, view.contract, _names(view.players)
    teams = narration.partnerships(names, view.seat)
    own = view.seat.team if view.seat else None
    return ViewWords(
        goal=narration.goal(rules),
        uptown=narration.UPTOWN_MEANS,
        downtown=narration.DOWNTOWN_MEANS,
        books_needed={level: books_needed(level) for level in range(1, rules.top_level + 1)},
        books_to_set=rules.books_in_hand - contract.books_needed + 1 if contract else 0,
        kitty_book=_kitty_book(view),
        results={
            hand.hand: narration.why_points(rules, hand.contract, hand, teams, own) for hand in view.results
        },
        end=narration.why_ended(rules, view.end, teams, names, view.seat) if view.end else "",
    )


def _names(seated: Mapping[str, Player]) -> dict[Seat, str]:
    return {seat: seated[seat].name.strip() for seat in SEATS if seat in seated}


def _kitty_book(view: GameView) -> Team | None:
    if view.contract is None:
        return None
    return kitty_taker(view.rules, view.contract.bidder, [trick.winner for trick in view.tricks])
