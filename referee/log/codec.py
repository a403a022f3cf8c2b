"""Events to and from their JSON. The names here are the stored format, so they never change."""

import re
from collections.abc import Callable, Collection
from typing import Any, TypeVar, get_args

import attrs
from cattrs import Converter

from referee.dealing import MAX_ENTROPY_BYTES
from referee.engine import events as game
from referee.engine.bids import Bid, Declaration
from referee.engine.cards import Card, Cards
from referee.engine.fields import stated
from referee.engine.notation import parse_bid, parse_declaration
from referee.engine.refusals import Malformed, quoted
from referee.engine.rules import OPTIONS, Rules
from referee.engine.seats import SEATS, Tally
from referee.log import events as table
from referee.log.events import FORMAT, RULES_VERSION, LogEvent

T = TypeVar("T")

TYPES: dict[str, type[LogEvent]] = {
    "game_created": table.Opening,
    "player_joined": table.PlayerJoined,
    "seat_replaced": table.SeatReplaced,
    "player_ready": table.PlayerReady,
    "timed_out": table.TimedOut,
    "player_away": table.PlayerAway,
    "player_back": table.PlayerBack,
    "bank_spent": table.BankSpent,
    "last_hand_called": table.LastHandCalled,
    "secret_revealed": table.SecretRevealed,
    "dealt": game.Dealt,
    "bid_made": game.BidMade,
    "auction_won": game.AuctionWon,
    "hand_thrown_in": game.HandThrownIn,
    "kitty_taken": game.KittyTaken,
    "discarded": game.Discarded,
    "declared": game.Declared,
    "kitty_sported": game.KittySported,
    "joker_set_aside": game.JokerSetAside,
    "play_started": game.PlayStarted,
    "card_played": game.CardPlayed,
    "trick_won": game.TrickWon,
    "claimed": game.Claimed,
    "conceded": game.Conceded,
    "cards_shown": game.CardsShown,
    "hand_scored": game.HandScored,
    "game_ended": game.GameEnded,
}
TYPE_NAMES = {kind: name for name, kind in TYPES.items()}
_RECORDS: dict[type, str] = {**TYPE_NAMES, table.TurnClock: "the clock"}


class NewerFormat(Malformed):
    """The log was written by a later release than this one."""


def _exactly(kind: type[T], value: object) -> T:
    if type(value) is not kind:
        raise Malformed(f"expected {kind.__name__}, not {type(value).__name__}")
    return value


def _known(noun: str, value: T, known: Collection[object]) -> T:
    if value not in known:
        raise NewerFormat(f"the {noun} {quoted(value)} is unknown to this release")
    return value


def _cards(names: object) -> Cards:
    cards = Cards.of(_exactly(list, names))
    if list(cards) != names:
        raise Malformed("cards are listed once each, in deck order")
    return cards


def _bytes(text: object) -> bytes:
    digits = _exactly(str, text)
    if not re.fullmatch("(?:[0-9a-f]{2})*", digits):
        raise Malformed("expected lower-case hex")
    return bytes.fromhex(digits)


def _tally(value: object) -> Tally:
    numbers = _exactly(dict, value)
    if numbers.keys() != {"NS", "EW"}:
        raise Malformed("expected a number for NS and one for EW")
    return Tally(_exactly(int, numbers["NS"]), _exactly(int, numbers["EW"]))


def _rules(value: Any) -> Rules:
    for name, setting in _exactly(dict, value).items():
        allowed = OPTIONS[_known("option", name, OPTIONS)]
        _known(f"{name} value", _exactly(type(allowed[0]), setting), allowed)
    return Rules(**value)


def _record(value: Any, kind: type) -> object:
    fields: dict[str, Any] = attrs.fields_dict(kind)
    for key in _exactly(dict, value):
        _known("field", key, fields)
    for key, field in fields.items():
        if key not in value and "later" not in field.metadata:
            raise Malformed(f"{_RECORDS[kind]} lacks its {quoted(key)}")
    return kind(**{key: _converter.structure(value[key], fields[key].type) for key in value})


def _in_notation(parse: Callable[[str], T], text: object) -> T:
    value = parse(_exactly(str, text))
    if str(value) != text:
        raise Malformed(f"{quoted(text)} is written '{value}' in a log")
    return value


_converter = Converter(detailed_validation=False, unstruct_collection_overrides={tuple: list})
_READ: dict[type, Callable[[Any], object]] = {
    int: lambda value: _exactly(int, value),
    bool: lambda value: _exactly(bool, value),
    str: lambda value: _exactly(str, value),
    bytes: _bytes,
    Card: Card,
    Cards: _cards,
    Tally: _tally,
    Rules: _rules,
    game.Ending: lambda text: game.Ending(_known("ending", _exactly(str, text), list(game.Ending))),
    Bid: lambda text: _in_notation(parse_bid, text),
    Declaration: lambda text: _in_notation(parse_declaration, text),
}
_WRITE: dict[type, Callable[[Any], object]] = {
    bytes: bytes.hex,
    Card: str,
    Cards: lambda cards: [*map(str, cards), *[None] * cards.unknown],
    Tally: dict,
    Rules: Rules.stated,
    Bid: str,
    Declaration: str,
    **dict.fromkeys(
        _RECORDS, lambda record: {name: _converter.unstructure(each) for name, each in stated(record).items()}
    ),
}


def _register(kind: type, read: Callable[[Any], object]) -> None:
    # The hook for str is also asked for its subclasses, the enums.
    _converter.register_structure_hook(
        kind, lambda value, wanted: read(value) if wanted is kind else wanted(value)
    )


for _kind, _read in _READ.items():
    _register(_kind, _read)
_converter.register_structure_hook_func(_RECORDS.__contains__, _record)
_converter.register_structure_hook_func(
    lambda kind: kind == table.OnTimeout,
    lambda text, kind: _known("value", _exactly(str, text), get_args(kind)),
)
for _kind, _write in _WRITE.items():
    _converter.register_unstructure_hook(_kind, _write)


def event_to_json(event: LogEvent) -> dict[str, Any]:
    """A card that the event hides is written as null. No stored event has one."""
    return {"type": TYPE_NAMES[type(event)], **_converter.unstructure(event)}


def event_from_json(value: object) -> LogEvent:
    """Raises `Malformed` with a clause that names the cause."""
    fields = dict(_exactly(dict, value))
    name = fields.pop("type", None)
    if not isinstance(name, str):
        raise Malformed(f"{quoted(name)} is not a type of event")
    if name == "game_created":
        _check_versions(fields)
    try:
        event = _converter.structure(fields, TYPES[_known("event", name, TYPES)])
    except Malformed:
        raise
    except Exception:  # cattrs raises several kinds for a wrong shape, and their text may quote a card
        raise Malformed(f"{name} holds a value of the wrong kind") from None
    if isinstance(event, game.Dealt):
        _exactly(list, fields["draw_order"])
    if isinstance(event, game.Dealt | game.CardsShown):
        if event.hands.keys() != set(SEATS):
            raise Malformed(f"{name} needs all four hands")
        # Canonical JSON sorts the seats by letter, and views list them as the deal does.
        return attrs.evolve(event, hands={seat: event.hands[seat] for seat in SEATS})
    if isinstance(event, table.PlayerJoined) and len(event.entropy) > MAX_ENTROPY_BYTES:
        raise Malformed(f"entropy is at most {MAX_ENTROPY_BYTES} bytes")
    return event


def _check_versions(opening: dict[str, Any]) -> None:
    for key, known in (("format", FORMAT), ("rules_version", RULES_VERSION)):
        version = opening.get(key)
        if type(version) is not int or version < 1:
            raise Malformed(f"game_created lacks its {key}")
        if version > known:
            name = "log format" if key == "format" else "rules version"
            raise NewerFormat(f"it is in {name} {version}, and this release reads up to {known}")
