"""Updates and views as bytes, for the server.

A message's bytes are those of its fields laid end to end. So a part that many messages share (a public event,
the rules, a finished trick) is encoded once, and a response is joined from such parts.
"""

import weakref
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from functools import lru_cache, partial
from itertools import chain
from operator import attrgetter
from typing import Any

from referee.engine.events import BidMade, CardPlayed, TrickWon
from referee.engine.moves import Discards
from referee.engine.seats import Seat
from referee.engine.state import HandResult, Phase, Trick
from referee.log.codec import TYPE_NAMES
from referee.protocol import Addressed, Answer, Entry, GameView, Opening, Prompt, Relayed, Update
from referee.v1 import events_pb2, view_pb2
from referee.v1 import referee_pb2 as pb
from referee.wire.errors import refusal_to_wire
from referee.wire.games import summary_to_wire
from referee.wire.values import move_to_wire, players_to_wire, to_wire

_CACHE_SIZE = 4096
_EPOCH, _SECOND = datetime.fromtimestamp(0, UTC), timedelta(seconds=1)


def _varint(number: int) -> bytes:
    return number.to_bytes() if number < 128 else (number & 127 | 128).to_bytes() + _varint(number >> 7)


_SIZES = [_varint(size) for size in range(1024)]


def _tag(message: Any, name: str) -> bytes:
    """How a field of a message starts. Its length and its bytes follow."""
    return _varint(message.DESCRIPTOR.fields_by_name[name].number << 3 | 2)


def _nested(tag: bytes, data: bytes) -> bytes:
    size = len(data)
    return tag + (_SIZES[size] if size < 1024 else _varint(size)) + data


# The three responses that carry events give them the same field numbers, which a test holds.
_EVENT, _PROMPT, _VIEW = (_tag(pb.WatchGameResponse, name) for name in ("events", "prompt", "view"))
_MOVE_VIEW, _GAME_VIEW = _tag(pb.MakeMoveResponse, "view"), _tag(pb.GetGameResponse, "view")
_VIEW_PROMPT, _TRICKS = _tag(view_pb2.View, "prompt"), _tag(view_pb2.View, "tricks")
_ANSWERS = _tag(pb.PlayResponse, "answers")
_SEQ = _varint(view_pb2.Prompt.SEQ_FIELD_NUMBER << 3)
_UPDATES, _GAME_ID, _UPDATE = (
    _tag(pb.RelayResponse, "updates"),
    *(_tag(pb.RelayUpdate, n) for n in ("game_id", "update")),
)
_SEATS = {seat: pb.RelayUpdate(seat=to_wire(seat)).SerializeToString() for seat in (None, *Seat)}
_RELAY_BYTES = 1 << 20


_last_shared: tuple[object, object, bytes] = None, None, b""


def stream_bytes(update: Update) -> bytes:
    """A WatchGameResponse, or with answers a PlayResponse."""
    # A table's streams wake one after another, and those not on turn have the same entries and prompt.
    global _last_shared
    entries, prompt, data = _last_shared
    if update.entries is not entries or update.prompt is not prompt:
        data = _entries(update)
        if update.prompt is not None:
            data += _nested(_PROMPT, _prompt(update.prompt))
            if not update.prompt.legal_moves:
                _last_shared = update.entries, update.prompt, data
    if update.view is not None:
        data += _nested(_VIEW, _view(update.view))
    for answer in update.answers:
        data += _nested(_ANSWERS, _answer(answer).SerializeToString())
    return data


def relay_bytes(relayed: Relayed) -> Iterator[bytes]:
    """RelayResponses: one, or as few as keep each near `_RELAY_BYTES`."""
    finished = (pb.RelayResponse(finished=[summary_to_wire(game)]) for game in relayed.finished)
    parts, size = list[bytes](), 0
    for part in chain(map(_addressed, relayed.updates), map(pb.RelayResponse.SerializeToString, finished)):
        if parts and size + len(part) > _RELAY_BYTES:
            yield b"".join(parts)
            parts, size = [], 0
        parts.append(part)
        size += len(part)
    yield b"".join(parts)


def _addressed(addressed: Addressed) -> bytes:
    data = (
        _nested(_GAME_ID, addressed.game_id.encode())
        + _SEATS[addressed.seat]
        + _nested(_UPDATE, stream_bytes(addressed.update))
    )
    if addressed.ended is not None:
        data += pb.RelayUpdate(ended=refusal_to_wire(addressed.ended)).SerializeToString()
    return _nested(_UPDATES, data)


def move_bytes(update: Update) -> bytes:
    """A MakeMoveResponse."""
    assert update.view is not None
    return _entries(update) + _nested(_MOVE_VIEW, _view(update.view))


def game_bytes(view: GameView) -> bytes:
    """A GetGameResponse."""
    return _nested(_GAME_VIEW, _view(view))


def _answer(answer: Answer) -> pb.Answer:
    message = pb.Answer() if answer.refusal is None else pb.Answer(refusal=refusal_to_wire(answer.refusal))
    message.request_id, message.seq = answer.request_id, answer.seq
    return message


def _put(cache: dict[Any, Any], key: object, value: object) -> None:
    if len(cache) >= _CACHE_SIZE:
        cache.clear()
    cache[key] = value


def _set_time(field: Any, moment: datetime) -> None:
    field.seconds, field.nanos = (moment - _EPOCH) // _SECOND, moment.microsecond * 1000


def _encoded(kind: Any, name: str, value: Any) -> bytes:
    """One field of a message of this kind."""
    write: Callable[[Any], Any] = _WRITERS.get(name, to_wire)
    return bytes(kind(**{name: write(value)}).SerializeToString())


# Mappings come as their items, which can be hashed.
_WRITERS: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys(("legal_moves", "optional_moves"), lambda move: [move_to_wire(move)]),
    "players": lambda players: players_to_wire(dict(players)),
    "card_counts": lambda counts: [{"seat": to_wire(seat), "count": count} for seat, count in counts],
}
_cached = lru_cache(maxsize=4 * _CACHE_SIZE)(_encoded)
"""For values that are alike at many tables, such as a card played, the rules or a score."""

_receipts = lru_cache(maxsize=8)(partial(_encoded, pb.WatchGameResponse, "receipts"))
_PUBLIC: dict[str, bytes] = {}


def _entries(update: Update) -> bytes:
    data = b""
    for entry in update.entries:
        # An entry that hides something is made for one viewer. It has no line, and is never cached.
        encoded = _PUBLIC.get(entry.hash) if entry.line else None
        if encoded is None:
            encoded = _nested(_EVENT, _entry(entry))
            if entry.line:
                _put(_PUBLIC, entry.hash, encoded)
        data += encoded
    if update.receipts:
        data += _receipts(update.receipts)
    return data


def _entry(entry: Entry) -> bytes:
    head, event = events_pb2.Event(), entry.event
    head.seq, head.hash = entry.seq, entry.hash
    _set_time(head.time, entry.time)
    if type(event) is Opening:
        head.game_created.entry = entry.line
    encode = _cached if type(event) in (CardPlayed, TrickWon, BidMade) else _encoded
    return head.SerializeToString() + encode(events_pb2.Event, TYPE_NAMES[type(event)], event)


def _prompt(prompt: Prompt) -> bytes:
    moves = prompt.legal_moves
    data = _SEQ + _varint(prompt.seq) + _turn(prompt.phase, prompt.turn, prompt.deadline)
    for move in prompt.optional_moves:
        data += _cached(view_pb2.Prompt, "optional_moves", move)
    if type(moves) is Discards:
        choice = view_pb2.DiscardChoice(count=moves.size, cards=moves.cards)
        return data + view_pb2.Prompt(discard=choice).SerializeToString()
    return data + b"".join(map(_legal_move, moves)) if moves else data


_legal_move = partial(_cached, view_pb2.Prompt, "legal_moves")
_in_view = partial(_cached, view_pb2.View)


@lru_cache(maxsize=256)
def _turn(phase: Phase, turn: Seat | None, deadline: datetime | None) -> bytes:
    return view_pb2.Prompt(
        phase=to_wire(phase), turn=to_wire(turn), deadline=to_wire(deadline)
    ).SerializeToString()


def _view(view: GameView) -> bytes:
    own = view_pb2.View(hand=view.hand)
    _set_time(own.server_time, view.server_time)
    return b"".join(
        [
            _stable_fields(view),
            own.SerializeToString(),
            _nested(_VIEW_PROMPT, _prompt(view.prompt)),
            _in_view("card_counts", tuple(view.card_counts.items())),
            _in_view("books", view.books),
            *[_in_view("trick", (play,)) for play in view.trick],
            _tricks(view),
            _results(view.results),
        ]
    )


# The fields that stay as they are from one card to the next. The first kind are alike at many tables.
_COMMON = (
    *("rules", "seat", "hand_number", "dealer", "winning_bid", "contract", "set_aside", "score", "sets"),
    *("end", "clock", "pause", "hosted", "given_deals", "replaced", "away", "time_limit_millis", "last_hand"),
    *("offline", "overdue", "no_hints", "host_seat", "games_won"),
)
_stable_values = attrgetter(
    *_COMMON, "game_id", "auction", "kitty", "discards", "players", "banks", "round_ends"
)
_STABLE_FIELDS: dict[tuple[str, Seat | None], tuple[object, bytes]] = {}


def _stable_fields(view: GameView) -> bytes:
    values, viewer = _stable_values(view), (view.game_id, view.seat)
    known = _STABLE_FIELDS.get(viewer)
    if known is None or known[0] != values:
        parts = [
            view_pb2.View(
                game_id=view.game_id,
                kitty=view.kitty,
                discards=view.discards,
                banks=to_wire(view.banks),
                round_ends=to_wire(view.round_ends),
            ).SerializeToString(),
            *map(_in_view, _COMMON, values),
            *[_in_view("auction", (bid,)) for bid in view.auction],
            _in_view("players", tuple(view.players.items())),
        ]
        _put(_STABLE_FIELDS, viewer, known := (values, b"".join(parts)))
    return known[1]


_TRICKS_BY_GAME: dict[str, tuple[Sequence[Trick], bytes]] = {}


def _tricks(view: GameView) -> bytes:
    """They are the same for every viewer, and change only with every fourth card."""
    tricks, data = _TRICKS_BY_GAME.get(view.game_id, ((), b""))
    if tricks != view.tricks:
        if tricks != view.tricks[: len(tricks)]:  # another hand, or a view of an earlier entry
            tricks, data = (), b""
        data += b"".join(map(_trick, view.tricks[len(tricks) :]))
        _put(_TRICKS_BY_GAME, view.game_id, (view.tricks, data))
    return data


def _trick(trick: Trick) -> bytes:
    plays = b"".join([_cached(view_pb2.Trick, "plays", (play,)) for play in trick.plays])
    return _nested(_TRICKS, plays + _cached(view_pb2.Trick, "winner", trick.winner))


_RESULTS: dict[int, bytes] = {}


def _results(results: Sequence[HandResult]) -> bytes:
    """Every view holds the whole score sheet, and a result's bytes are kept for as long as the result lives.

    The key is its `id`, since hashing each result for each view costs as much as the rest of the view by hand 20.
    """
    try:
        return b"".join(map(_RESULTS.__getitem__, map(id, results)))
    except KeyError:
        for result in results:
            if id(result) not in _RESULTS:
                _RESULTS[id(result)] = _encoded(view_pb2.View, "results", (result,))
                weakref.finalize(result, _RESULTS.pop, id(result)).atexit = False
        return _results(results)
