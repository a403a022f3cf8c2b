"""What the card table shows at each step, to each viewer. The pages only look it up, and so know no rule.

A *track* gives one thing through a hand, as step, value, step, value, listed only where it changes. A value is its
place in the file's `texts`. Viewers who see the same thing share its track.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Generic, TypeVar

from referee.audit.analysis import BestPlay
from referee.audit.gaps import PlayedUnplaced
from referee.engine.cards import Card, Cards
from referee.engine.contract import Ranking
from referee.engine.events import BidMade, CardPlayed, TrickWon
from referee.engine.seats import Seat, Tally, Team
from referee.engine.state import State
from referee.narration import called
from referee.records.record import UNKNOWN
from referee.replay import schema
from referee.replay.steps import (
    OPEN,
    HandReplay,
    Moment,
    Viewer,
    books_so_far,
    moves_open_to,
    moves_text,
    ranking_in,
    spread,
    stop_text,
    turn_text,
)

T = TypeVar("T", bound=Hashable)

_FACE_DOWN = "#"


class _Numbered(dict[T, int], Generic[T]):
    """Gives each new value the next number."""

    def __missing__(self, value: T) -> int:
        self[value] = len(self)
        return self[value]


def seat_texts(text: Callable[[Seat], str]) -> schema.SeatTexts:
    return {"N": text(Seat.N), "E": text(Seat.E), "S": text(Seat.S), "W": text(Seat.W)}


def table_script(replays: Sequence[HandReplay]) -> tuple[list[schema.HandScript], list[str]]:
    """Each hand's script, and the texts that their tracks refer to."""
    texts: _Numbered[str] = _Numbered()
    return [_hand(replayed, texts) for replayed in replays], list(texts)


def _hand(replayed: HandReplay, texts: _Numbered[str]) -> schema.HandScript:
    hand, public = replayed.hand, replayed.moments(None)
    tracks: _Numbered[tuple[int, ...]] = _Numbered()

    def tracked(rows: Sequence[Mapping[str, object]]) -> dict[str, int]:
        return {name: tracks[_track((str(row[name]) for row in rows), texts)] for name in rows[0]}

    def view(viewer: Viewer) -> dict[str, int]:
        moments = enumerate(replayed.moments(viewer))
        return tracked([_viewer_scene(replayed, step, moment, viewer) for step, moment in moments])

    views: schema.Views = {
        "open": view(OPEN),
        "N": view(Seat.N),
        "E": view(Seat.E),
        "S": view(Seat.S),
        "W": view(Seat.W),
    }
    shared = tracked([_shared_scene(replayed, step, moment.state) for step, moment in enumerate(public)])
    return {
        "number": hand.number,
        "dealer": hand.dealer,
        "names": {seat: called(seat, hand.names) for seat in hand.names},
        "seqs": list(replayed.seqs),
        "bids": _bids(public),
        "tricks": _tricks(public),
        "bestPlay": _best_play(replayed, hand.best_play) if hand.best_play else None,
        "shared": shared,
        "views": views,
        "tracks": list(tracks),
    }


def _track(column: Iterable[str], texts: _Numbered[str]) -> tuple[int, ...]:
    track: list[int] = []
    last = None
    for step, text in enumerate(column):
        if text != last:
            track += (step, texts[text])
            last = text
    return tuple(track)


def _shared_scene(replayed: HandReplay, step: int, state: State) -> schema.SharedScene:
    contract = state.hand.contract
    return {
        "turn": state.turn or "",
        "toDo": turn_text(state, replayed.hand.names),
        "bidder": contract.bidder if contract else "",
        "contract": str(contract or ""),
        "needs": str(contract.books_needed if contract else ""),
        "books": _counts(books_so_far(state)),
        "score": _counts(replayed.score_at(step)),
        "scoreIs": "after" if replayed.is_over(step) and replayed.hand.complete else "before",
        "stopped": stop_text(state, replayed.hand.names),
        "byBot": replayed.bots_text(step),
    }


def _counts(tally: Tally | None) -> str:
    return "" if tally is None else " ".join(str(tally[team]) for team in Team)


def _viewer_scene(replayed: HandReplay, step: int, moment: Moment, viewer: Viewer) -> schema.ViewerScene:
    state = moment.state
    hand, ranking = state.hand, ranking_in(state)
    moves = moves_open_to(state, viewer)
    playable = [move for move in moves or () if isinstance(move, Card)] if state.phase == "playing" else []
    # Cards are marked in the hand; other moves, and doubt, need words.
    in_words = (
        state.turn and viewer in (OPEN, state.turn) and (not playable or state.holdings[state.turn].unknown)
    )
    return {
        **seat_texts(lambda seat: _pile(state.holdings[seat], ranking, viewer in (OPEN, seat))),
        "kitty": _pile(hand.kitty, ranking, viewer == OPEN),
        "discards": _pile(hand.discards, ranking, viewer == OPEN),
        "aside": ",".join(f"{it.seat} {it.joker} {_drawn(it.replacement, viewer)}" for it in hand.set_aside),
        "said": replayed.said(step, moment),
        "playable": " ".join(playable),
        "moves": moves_text(state, moves) if in_words else "",
    }


@lru_cache(maxsize=256)
def _pile(cards: Cards | None, ranking: Ranking | None, in_sight: bool) -> str:
    """A card that is in sight and yet not known is one that the record leaves out."""
    pile = " ".join(spread(cards, ranking))
    return pile if in_sight else pile.replace(UNKNOWN, _FACE_DOWN)


def _drawn(card: Card | None, viewer: Viewer) -> str:
    return card or (UNKNOWN if viewer == OPEN else _FACE_DOWN)


def _bids(moments: Sequence[Moment]) -> list[tuple[Seat, str, int]]:
    """Seat, bid and step. A record that starts at its first lead has them all from the start."""
    bids = [(call.seat, str(call.bid), 0) for call in moments[0].state.hand.auction]
    later = [(step, event) for step, (event, _) in enumerate(moments) if step and isinstance(event, BidMade)]
    return bids + [(call.seat, str(call.bid), step) for step, call in later]


def _tricks(moments: Sequence[Moment]) -> list[schema.TrickScript]:
    """Each trick's first and last step, its seats and cards in order of play, and its winner."""
    tricks: list[schema.TrickScript] = []
    for step, (event, state) in enumerate(moments):
        if isinstance(event, CardPlayed):
            if len(state.trick) == 1:
                tricks.append({"from": step, "plays": [], "to": step})
            tricks[-1]["plays"].append(event.seat + event.card)
            tricks[-1]["to"] = step
            if isinstance(event, PlayedUnplaced):
                tricks[-1]["unled"] = True
        elif isinstance(event, TrickWon):
            tricks[-1]["to"], tricks[-1]["winner"] = step, event.seat
    return tricks


def _best_play(replayed: HandReplay, best: BestPlay) -> schema.BestPlay:
    contract = replayed.hand.contract
    assert contract is not None

    def choices() -> Iterator[schema.Choice]:
        for step, choice in zip(replayed.plays, best.choices, strict=True):
            yield {
                "step": step,
                "legal": dict(choice.legal.items()),
                "after": choice.after,
                "cost": 0 if choice.reneged else choice.cost,
                "better": choice.better,
            }

    return {
        "team": contract.bidder.team,
        "needs": contract.books_needed,
        "books": best.books,
        "choices": list(choices()),
    }
