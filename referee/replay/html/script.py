"""What the page's table shows at each step, to each viewer. The page only looks it up, and so knows no rule.

A card is one letter. A *track* gives one thing through a hand, as step, value, step, value, listed only where it
changes. A value is its place in the file's `texts`. Viewers who see the same thing share its track.
"""

from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache
from string import ascii_letters
from typing import Any, Generic, TypeVar

from referee.audit.gaps import PlayedUnplaced
from referee.audit.report import Finding
from referee.audit.text import ruling_text
from referee.engine.cards import ALL_CARDS, Card, Cards
from referee.engine.contract import Ranking
from referee.engine.events import BidMade, CardPlayed, TrickWon
from referee.engine.seats import SEATS
from referee.engine.state import State
from referee.records.record import UNKNOWN
from referee.replay.steps import (
    OPEN,
    HandReplay,
    Moment,
    Viewer,
    books_so_far,
    event_text,
    moves_open_to,
    moves_text,
    ranking_in,
    spread,
    turn_text,
)

T = TypeVar("T", bound=Hashable)

_FACE_DOWN = "#"
_LETTER = dict(zip((*ALL_CARDS, UNKNOWN), ascii_letters + "01?", strict=True))
FACES = {
    **{
        _LETTER[card]: {
            "suit": card.suit or card.lower(),
            "rank": (card.rank or card).replace("T", "10"),
            "words": card.words,
        }
        for card in ALL_CARDS
    },
    _LETTER[UNKNOWN]: {"suit": "unknown", "rank": "?", "words": UNKNOWN.words},
    _FACE_DOWN: {"suit": "back", "rank": "", "words": "face-down card"},
}


class _Numbered(dict[T, int], Generic[T]):
    """Gives each new value the next number."""

    def __missing__(self, value: T) -> int:
        self[value] = len(self)
        return self[value]


def table_script(replays: Sequence[HandReplay], findings: Sequence[Finding]) -> dict[str, Any]:
    texts: _Numbered[str] = _Numbered()
    hands = [
        _hand(replayed, [each for each in findings if each.hand == replayed.hand.number], texts)
        for replayed in replays
    ]
    return {"hands": hands, "texts": list(texts)}


def _hand(replayed: HandReplay, findings: Sequence[Finding], texts: _Numbered[str]) -> dict[str, Any]:
    hand, public = replayed.hand, replayed.moments(None)
    tracks: _Numbered[tuple[int, ...]] = _Numbered()

    def tracked(rows: Iterable[Sequence[str]]) -> list[int]:
        return [tracks[_track(column, texts)] for column in zip(*rows, strict=True)]

    viewers: list[Viewer] = [OPEN, *SEATS]
    views = {
        str(each): tracked(_private(moment, each) for moment in replayed.moments(each)) for each in viewers
    }
    shared = tracked(_public(replayed, step, moment.state) for step, moment in enumerate(public))
    return {
        "number": hand.number,
        "dealer": hand.dealer,
        "ruling": hand.ruling and ruling_text(hand, hand.ruling),
        "steps": len(public),
        "seqs": list(replayed.seqs),
        "bids": _bids(public),
        "tricks": _tricks(public),
        "offences": [f"{each.seat}{_LETTER[each.card]}" for each in findings if each.card],
        "proofs": [f"{each.seat}{_LETTER[each.proof.card]}" for each in findings if each.proof],
        "shared": shared,
        "views": views,
        "tracks": list(tracks),
    }


def _track(column: Sequence[str], texts: _Numbered[str]) -> tuple[int, ...]:
    track: list[int] = []
    last = None
    for step, text in enumerate(column):
        if text != last:
            track += (step, texts[text])
            last = text
    return tuple(track)


def _public(replayed: HandReplay, step: int, state: State) -> tuple[str, ...]:
    """In the order of SHARED in page.js."""
    contract = state.hand.contract
    return (
        state.turn or "",
        turn_text(state),
        contract.bidder if contract else "",
        str(contract or ""),
        str(contract.books_needed if contract else ""),
        str(books_so_far(state) or ""),
        str(replayed.score_at(step)),
    )


def _private(moment: Moment, viewer: Viewer) -> tuple[str, ...]:
    """In the order of PRIVATE in page.js."""
    state = moment.state
    hand, ranking = state.hand, ranking_in(state)
    moves = moves_open_to(state, viewer)
    playable = (
        [_LETTER[move] for move in moves or () if isinstance(move, Card)] if state.phase == "playing" else []
    )
    # Cards are marked in the hand; other moves, and doubt, need words.
    in_words = (
        state.turn and viewer in (OPEN, state.turn) and (not playable or state.holdings[state.turn].unknown)
    )
    return (
        *[_letters(state.holdings[seat], ranking, viewer in (OPEN, seat)) for seat in SEATS],
        _letters(hand.kitty, ranking, viewer == OPEN),
        _letters(hand.discards, ranking, viewer == OPEN),
        "".join(
            swap.seat + _LETTER[swap.joker] + _drawn(swap.replacement, viewer) for swap in hand.set_aside
        ),
        event_text(moment),
        "".join(playable),
        moves_text(state, moves) if in_words else "",
    )


@lru_cache(maxsize=256)
def _letters(cards: Cards | None, ranking: Ranking | None, in_sight: bool) -> str:
    """A card that is in sight and yet not known is one that the record leaves out."""
    letters = "".join([_LETTER[card] for card in spread(cards, ranking)])
    return letters if in_sight else letters.replace(_LETTER[UNKNOWN], _FACE_DOWN)


def _drawn(card: Card | None, viewer: Viewer) -> str:
    return _LETTER[card or UNKNOWN] if card or viewer == OPEN else _FACE_DOWN


def _bids(moments: Sequence[Moment]) -> list[tuple[str, str, int]]:
    """Seat, bid and step. A record that starts at its first lead has them all from the start."""
    bids = [(call.seat.value, str(call.bid), 0) for call in moments[0].state.hand.auction]
    later = [(step, event) for step, (event, _) in enumerate(moments) if step and isinstance(event, BidMade)]
    return bids + [(call.seat.value, str(call.bid), step) for step, call in later]


def _tricks(moments: Sequence[Moment]) -> list[dict[str, Any]]:
    """Each trick's first and last step, its seats and cards in order of play, and its winner."""
    tricks: list[dict[str, Any]] = []
    for step, (event, state) in enumerate(moments):
        if isinstance(event, CardPlayed):
            if len(state.trick) == 1:
                tricks.append({"from": step, "plays": ""})
            tricks[-1]["plays"] += event.seat + _LETTER[event.card]
            tricks[-1]["to"] = step
            if isinstance(event, PlayedUnplaced):
                tricks[-1]["unled"] = True
        elif isinstance(event, TrickWon):
            tricks[-1] |= {"to": step, "winner": event.seat}
    return tricks
