"""Updates and views as bytes, for the server.

A message's bytes are those of its fields laid end to end. So a part that many messages share (a public event,
the rules, a finished trick) is encoded once, and a response is joined from such parts.
"""

import weakref
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from functools import cache, lru_cache
from operator import attrgetter
from typing import Any

from referee.engine.events import BidMade, CardPlayed, TrickWon
from referee.engine.moves import Discards
from referee.engine.seats import Seat, Tally
from referee.engine.state import HandResult, Phase, Trick
from referee.log.codec import TYPE_NAMES
from referee.log.events import LogEvent
from referee.protocol import Answer, Entry, GameView, Opening, Player, Prompt, TableMove, Update
from referee.v1 import events_pb2, view_pb2
from referee.v1 import referee_pb2 as pb
from referee.wire.errors import refusal_to_wire
from referee.wire.values import fields_to_wire, move_to_wire, players_to_wire, to_wire

_MOST_REMEMBERED = 4096
_EPOCH, _SECOND = datetime.fromtimestamp(0, UTC), timedelta(seconds=1)


@lru_cache(maxsize=_MOST_REMEMBERED)
def _varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)


def _tag(message: Any, name: str) -> bytes:
    """How a field of a message starts. Its length and its bytes follow."""
    return _varint(message.DESCRIPTOR.fields_by_name[name].number << 3 | 2)


# The three responses that carry events give them the same field numbers, which a test holds.
_EVENT, _PROMPT, _VIEW = (_tag(pb.WatchGameResponse, name) for name in ("events", "prompt", "view"))
_MOVE_VIEW, _GAME_VIEW = _tag(pb.MakeMoveResponse, "view"), _tag(pb.GetGameResponse, "view")
_VIEW_PROMPT, _TRICKS = _tag(view_pb2.View, "prompt"), _tag(view_pb2.View, "tricks")
_SEQ = _varint(view_pb2.Prompt.SEQ_FIELD_NUMBER << 3)

_last_shared: tuple[Update | None, bytes] = None, b""


def stream_bytes(update: Update) -> bytes:
    """A WatchGameResponse, and so also a PlayResponse."""
    # A table's streams wake one after another, and those not on turn mostly hold the same update.
    global _last_shared
    last, data = _last_shared
    if update is last:
        return data
    data = _entries(update)
    if update.prompt is not None:
        prompt = _prompt(update.prompt)
        data += _PROMPT + _varint(len(prompt)) + prompt
        if update.view is not None:
            data += _view(_VIEW, update.view)
        elif not (update.prompt.legal_moves or update.answers):
            _last_shared = update, data
    if update.answers:
        data += pb.PlayResponse(answers=map(_answer, update.answers)).SerializeToString()
    return data


def _answer(answer: Answer) -> pb.Answer:
    refusal = None if answer.refusal is None else refusal_to_wire(answer.refusal)
    return pb.Answer(request_id=answer.request_id, seq=answer.seq, refusal=refusal)


def move_bytes(update: Update) -> bytes:
    """A MakeMoveResponse."""
    assert update.view is not None
    return _entries(update) + _view(_MOVE_VIEW, update.view)


def game_bytes(view: GameView) -> bytes:
    """A GetGameResponse."""
    return _view(_GAME_VIEW, view)


_PUBLIC: dict[str, bytes] = {}


def _entries(update: Update) -> bytes:
    data = b""
    for entry in update.entries:
        # An entry that hides something is made for one viewer. It has no line, and is never remembered.
        encoded = _PUBLIC.get(entry.hash) if entry.line else None
        if encoded is None:
            encoded = _entry(entry)
            if entry.line:
                _remember(_PUBLIC, entry.hash, encoded)
        data += encoded
    if update.receipts:
        data += pb.WatchGameResponse(receipts=[to_wire(each) for each in update.receipts]).SerializeToString()
    return data


def _remember(cache: dict[Any, Any], key: object, value: object) -> None:
    if len(cache) >= _MOST_REMEMBERED:
        cache.clear()
    cache[key] = value


def _stamp(field: Any, moment: datetime) -> None:
    field.seconds, field.nanos = (moment - _EPOCH) // _SECOND, moment.microsecond * 1000


def _entry(entry: Entry) -> bytes:
    head, event = events_pb2.Event(), entry.event
    head.seq, head.hash = entry.seq, entry.hash
    _stamp(head.time, entry.time)
    if type(event) is CardPlayed:
        kind = _card_played(event.seat, event.card)
    elif type(event) in (TrickWon, BidMade):
        kind = _small_event(event)
    else:
        kind = _event(event, entry.line)
    data = head.SerializeToString() + kind
    return _EVENT + _varint(len(data)) + data


def _event(event: LogEvent, line: str = "") -> bytes:
    fields = fields_to_wire(event)
    if isinstance(event, Opening):
        fields["entry"] = line
    return events_pb2.Event(**{TYPE_NAMES[type(event)]: fields}).SerializeToString()  # type: ignore[arg-type]


_small_event = lru_cache(maxsize=_MOST_REMEMBERED)(_event)


@cache
def _card_played(seat: Seat, card: Any) -> bytes:
    return _event(CardPlayed(seat, card))


def _prompt(prompt: Prompt) -> bytes:
    moves = prompt.legal_moves
    data = _SEQ + _varint(prompt.seq) + _turn(prompt.phase, prompt.turn, prompt.deadline)
    if type(moves) is Discards:
        choice = view_pb2.DiscardChoice(count=moves.size, cards=moves.cards)
        return data + view_pb2.Prompt(discard=choice).SerializeToString()
    return data + b"".join(map(_legal_move, moves)) if moves else data


@lru_cache(maxsize=256)
def _turn(phase: Phase, turn: Seat | None, deadline: datetime | None) -> bytes:
    return view_pb2.Prompt(
        phase=to_wire(phase), turn=to_wire(turn), deadline=to_wire(deadline)
    ).SerializeToString()


@cache
def _legal_move(move: TableMove) -> bytes:
    return view_pb2.Prompt(legal_moves=[move_to_wire(move)]).SerializeToString()


def _view(tag: bytes, view: GameView) -> bytes:
    prompt, own = _prompt(view.prompt), view_pb2.View()
    _stamp(own.server_time, view.server_time)
    data = b"".join(
        [
            _standing(view),
            own.SerializeToString(),
            _VIEW_PROMPT + _varint(len(prompt)) + prompt,
            *map(_held, view.hand),
            _card_counts(*view.card_counts.items()),
            _books(view.books.ns, view.books.ew),
            *[_in_trick(play.seat, play.card) for play in view.trick],
            _tricks(view.tricks),
            _results(view.results),
        ]
    )
    return tag + _varint(len(data)) + data


def _field(name: str, value: object) -> bytes:
    return view_pb2.View(**{name: to_wire(value)}).SerializeToString()


# The fields that stay as they are from one card to the next. The first kind are alike at many tables.
_COMMON = (
    *("rules", "seat", "hand_number", "dealer", "winning_bid", "contract", "set_aside", "score", "sets"),
    *("end", "clock", "pause", "hosted", "given_deals", "replaced"),
)
_OWN = ("game_id", "auction", "kitty", "discards")
_standing_values = attrgetter(*_COMMON, *_OWN, "players")
_common_field = lru_cache(maxsize=_MOST_REMEMBERED)(_field)
_STANDING: dict[tuple[str, Seat | None], tuple[object, bytes]] = {}


def _standing(view: GameView) -> bytes:
    values, viewer = _standing_values(view), (view.game_id, view.seat)
    known = _STANDING.get(viewer)
    if known is None or known[0] != values:
        own = view_pb2.View(game_id=view.game_id, kitty=view.kitty, discards=view.discards)
        parts = [
            own.SerializeToString(),
            *map(_common_field, _COMMON, values),
            *[_common_field("auction", (bid,)) for bid in view.auction],
            _players(*view.players.items()),
        ]
        _remember(_STANDING, viewer, known := (values, b"".join(parts)))
    return known[1]


@lru_cache(maxsize=_MOST_REMEMBERED)
def _players(*players: tuple[Seat, Player]) -> bytes:
    return view_pb2.View(players=players_to_wire(dict(players))).SerializeToString()


@cache
def _held(card: str) -> bytes:
    return _field("hand", (card,))


@lru_cache(maxsize=1024)
def _card_counts(*counts: tuple[str, int]) -> bytes:
    wire = [view_pb2.CardCount(seat=to_wire(Seat(seat)), count=count) for seat, count in counts]
    return view_pb2.View(card_counts=wire).SerializeToString()


@cache
def _books(ns: int, ew: int) -> bytes:
    return _field("books", Tally(ns, ew))


@cache
def _in_trick(seat: Seat, card: Any) -> bytes:
    return _field("trick", (CardPlayed(seat, card),))


@cache
def _in_finished_trick(seat: Seat, card: Any) -> bytes:
    return view_pb2.Trick(plays=[to_wire(CardPlayed(seat, card))]).SerializeToString()


@cache
def _winner(seat: Seat) -> bytes:
    return view_pb2.Trick(winner=to_wire(seat)).SerializeToString()


_TRICKS_UP_TO: dict[int, tuple[Trick, bytes]] = {}


def _tricks(tricks: Sequence[Trick]) -> bytes:
    """A trick stands in only one hand, so it is remembered together with all before it."""
    known = len(tricks)
    while known and (run := _TRICKS_UP_TO.get(id(tricks[known - 1]))) is None:
        known -= 1
    data = run[1] if known and run else b""
    if known < len(tricks):
        for plays, winner in tricks[known:]:
            trick = b"".join([_in_finished_trick(play.seat, play.card) for play in plays]) + _winner(winner)
            data += _TRICKS + _varint(len(trick)) + trick
        _remember(_TRICKS_UP_TO, id(tricks[-1]), (tricks[-1], data))  # kept, so that its id is not reused
    return data


_RESULTS: dict[int, bytes] = {}


def _results(results: Sequence[HandResult]) -> bytes:
    """A line's bytes live as long as the line, so a long score sheet is never encoded twice."""
    try:
        return b"".join(map(_RESULTS.__getitem__, map(id, results)))
    except KeyError:
        for result in results:
            if id(result) not in _RESULTS:
                _RESULTS[id(result)] = _field("results", (result,))
                weakref.finalize(result, _RESULTS.pop, id(result)).atexit = False
        return _results(results)
