"""The game's values to and from their messages.

A class and its message have the same field names, so one pair of functions serves them all. `from_wire` goes on
past what a later server has added. `member` and `move_from_wire` read requests, and refuse it.
"""

from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from functools import cache, lru_cache
from types import NoneType, UnionType
from typing import Any, TypeVar, cast, get_args, get_origin, get_type_hints

from google.protobuf.message import Message

from referee.engine.bids import PASS, Aces, Bid, Declaration, Direction, Trump
from referee.engine.cards import ALL_CARDS, Card, Cards
from referee.engine.contract import Contract
from referee.engine.events import Ending
from referee.engine.moves import CLAIM, CONCEDE, Discard
from referee.engine.refusals import Malformed
from referee.engine.rules import Rules, value_text
from referee.engine.seats import Seat, Team
from referee.engine.state import Phase
from referee.log.events import TurnClock
from referee.protocol import READY, RESIGN, Player, TableMove
from referee.v1 import events_pb2, game_pb2

T = TypeVar("T")
E = TypeVar("E", bound=StrEnum)

_EPOCH, _MICRO = datetime.fromtimestamp(0, UTC), timedelta(microseconds=1)


def _number(value: StrEnum) -> int:
    name = f"{type(value).__name__}_{value.word if isinstance(value, Seat) else value.name}".upper()
    return cast("int", getattr(events_pb2 if isinstance(value, Ending) else game_pb2, name))


_ENUMS: tuple[type[StrEnum], ...] = (Seat, Team, Direction, Trump, Aces, Phase, Ending)
_NUMBER = {kind: {value: _number(value) for value in kind} for kind in _ENUMS}
_MEMBER = {kind: {number: member for member, number in numbers.items()} for kind, numbers in _NUMBER.items()}


def optional_member(kind: type[E], number: int) -> E | None:
    if number and number not in _MEMBER[kind]:
        raise Malformed(f"{number} is not a value of the enum {kind.__name__}.")
    return cast("E | None", _MEMBER[kind].get(number))


def member(kind: type[E], number: int) -> E:
    found = optional_member(kind, number)
    if found is None:
        raise Malformed(f"A {kind.__name__.lower()} is missing.")
    return found


@cache
def _unknown(kind: type[E]) -> E:
    """Stands for any value from a later server. It is of the enum's type, but is none of its members."""
    stand_in = str.__new__(kind, "unknown")
    stand_in._name_, stand_in._value_ = "UNKNOWN", "unknown"
    return stand_in


def _timestamp(moment: datetime) -> dict[str, int]:
    seconds, micros = divmod((moment - _EPOCH) // _MICRO, 1_000_000)
    return {"seconds": seconds, "nanos": micros * 1000}


def option_texts(rules: Rules) -> dict[str, str]:
    return {name: value_text(value) for name, value in rules.stated().items()}


_BY_SEAT = {Cards: "cards", int: "millis"}
"""The field that stands beside `seat`, in a Holding and in a Bank."""
_WRITE: dict[type, Callable[[Any], Any]] = {
    **{kind: numbers.__getitem__ for kind, numbers in _NUMBER.items()},
    **dict.fromkeys((int, bool, str, bytes, Card, NoneType), lambda value: value),
    tuple: lambda values: [to_wire(value) for value in values],
    dict: lambda by_seat: [
        {"seat": to_wire(seat), _BY_SEAT[type(each)]: to_wire(each)} for seat, each in by_seat.items()
    ],
    datetime: _timestamp,
    Cards: lambda cards: {"known": list(cards), "unknown": cards.unknown},
    Bid: lambda bid: {"is_pass": True} if bid.is_pass else fields_to_wire(bid),
    Rules: lambda rules: {"preset": rules.nearest_preset, "options": option_texts(rules)},
    TurnClock: lambda clock: fields_to_wire(clock) | {"on_timeout": f"ON_TIMEOUT_{clock.on_timeout.upper()}"},
}
# The rest of a contract follows from the rules; a draw order reaches no viewer; a preset is part of the rules.
_NOT_SENT = ("ranking", "draw_order", "preset")


@cache
def _fields(kind: type) -> dict[str, Any]:
    return {name: hint for name, hint in get_type_hints(kind).items() if name not in _NOT_SENT}


def to_wire(value: object) -> Any:
    """In the form that a message's constructor takes for a field."""
    write: Callable[[Any], Any] = _WRITE.get(type(value), fields_to_wire)
    return write(value)


def fields_to_wire(value: object, skip: tuple[str, ...] = ()) -> dict[str, Any]:
    kind: type = type(value)
    return {name: to_wire(getattr(value, name)) for name in _fields(kind) if name not in skip}


def players_to_wire(players: Mapping[Any, Player]) -> Any:
    return [{"seat": to_wire(seat), **fields_to_wire(player)} for seat, player in players.items()]


def move_to_wire(move: TableMove) -> game_pb2.Move:
    return game_pb2.Move(**{type(move).__name__.lower(): to_wire(move)})


def _bid(bid: game_pb2.Bid) -> Bid:
    named = Bid(bid.level, optional_member(Direction, bid.direction), optional_member(Trump, bid.trump))
    if bid.is_pass and named != PASS:
        raise Malformed("A pass names no level, direction or trump.")
    if not bid.is_pass and not bid.level:
        raise Malformed("A bid needs a level. To pass, set is_pass.")
    return named


_PREREQUISITES = ("jokers", "kitty", "max_hands")
"""In this order, before the rest: `kitty` may need `jokers`, a high `min_bid` `kitty`, and `target` `max_hands`."""


@lru_cache(256)
def _rules(options: frozenset[tuple[str, str]]) -> Rules:
    """What this release cannot read stays at its default: a client judges nothing by it."""
    rules, texts = Rules(), dict(options)
    first = [name for name in _PREREQUISITES if name in texts]
    for name in first + sorted(texts.keys() - first):
        with suppress(Malformed):
            rules = rules.amended({name: texts[name]})
    return rules


_ON_TIMEOUT: dict[int, Any] = {
    0: "bot",
    game_pb2.ON_TIMEOUT_BOT: "bot",
    game_pb2.ON_TIMEOUT_FORFEIT: "forfeit",
}
_READ: dict[type, Callable[[Any], Any]] = {
    **dict.fromkeys((int, bool, str, bytes), lambda value: value),
    Card: Card,
    datetime: lambda stamp: _EPOCH + timedelta(seconds=stamp.seconds, microseconds=stamp.nanos // 1000),
    Cards: lambda cards: Cards.of(cards.known, cards.unknown),
    Rules: lambda rules: _rules(frozenset(rules.options.items())),
    TurnClock: lambda clock: TurnClock(
        clock.millis, _ON_TIMEOUT.get(clock.on_timeout, "unknown"), clock.bank_millis
    ),
}


def from_wire(kind: type[T], value: Any, rules: Rules | None = None) -> T:
    """Raises `Malformed` for a value that has no meaning. A contract needs the `rules`."""
    return cast("T", _read(kind, value, rules))


def _read(hint: Any, value: Any, rules: Rules | None) -> Any:
    if hint in _READ:
        return _READ[hint](value)
    if hint in _MEMBER:
        return _unknown(hint) if value and value not in _MEMBER[hint] else member(hint, value)
    if get_origin(hint) is tuple:
        return tuple(_read(get_args(hint)[0], each, rules) for each in value)
    if get_origin(hint) is Mapping:
        kind = get_args(hint)[1]
        return {member(Seat, each.seat): from_wire(kind, getattr(each, _BY_SEAT[kind])) for each in value}
    fields = fields_from_wire(hint, value, rules)
    if hint is Contract:
        assert rules is not None
        return Contract.under(rules, **fields)
    return hint(**fields)


def fields_from_wire(
    kind: type, message: Message, rules: Rules | None = None, skip: tuple[str, ...] = ()
) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for name, hint in _fields(kind).items():
        if name in skip:
            continue
        value = getattr(message, name)
        if get_origin(hint) is not UnionType:
            fields[name] = _read(hint, value, rules)
        elif message.HasField(name) if isinstance(value, Message) else value:
            fields[name] = _read(get_args(hint)[0], value, rules)
        else:
            fields[name] = None
    return fields


def players_from_wire(players: Any) -> dict[str, Player]:
    found: dict[str, Player] = {member(Seat, player.seat): from_wire(Player, player) for player in players}
    if len(found) != len(players):
        raise Malformed("A seat is named twice.")
    return found


def move_from_wire(move: game_pb2.Move) -> TableMove:
    match move.WhichOneof("kind"):
        case "card":
            return Card(move.card)
        case "bid":
            return _bid(move.bid)
        case "declaration":
            named = move.declaration
            aces = optional_member(Aces, named.aces)
            return Declaration(member(Direction, named.direction), member(Trump, named.trump), aces)
        case "discard":
            if len(move.discard.cards) > len(ALL_CARDS):
                raise Malformed("The discard names more cards than a deck has.")
            return Discard(move.discard.cards)
        case "claim":
            return CLAIM
        case "concede":
            return CONCEDE
        case "ready":
            return READY
        case "resign":
            return RESIGN
        case _:
            raise Malformed(
                "The move is empty. Set one of bid, declaration, discard, card, claim, concede, ready and resign."
            )
