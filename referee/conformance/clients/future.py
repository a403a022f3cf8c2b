"""Messages as a later release might send them."""

from collections.abc import Collection, Iterator
from typing import Any

from referee.v1 import game_pb2

UNKNOWN_FIELD = b"\xba\x3e\x02hi"
"""Field 999, with two bytes in it. Where a message has a `oneof`, it also reads as an unknown kind."""
UNKNOWN_VALUE = 99
UNKNOWN_OPTIONS = {"wild_deuces": "true"}


def parts_of(message: Any) -> Iterator[Any]:
    """Every message inside this one, and then itself."""
    for field, value in message.ListFields():
        if field.message_type and not field.message_type.GetOptions().map_entry:
            for each in [value] if hasattr(value, "ListFields") else value:
                yield from parts_of(each)
    yield message


def unknown_move() -> game_pb2.Move:
    return game_pb2.Move.FromString(UNKNOWN_FIELD)


def add_unknowns(message: Any, events: Collection[str]) -> None:
    """Adds unknown fields, options and optional moves. These kinds of `events`, and endings, become unknown."""
    for part in parts_of(message):
        part.MergeFromString(UNKNOWN_FIELD)
        match part.DESCRIPTOR.name:
            case "Rules":
                part.options.update(UNKNOWN_OPTIONS)
            case "Event" if part.WhichOneof("kind") in events:
                part.ClearField("kind")
            case "GameEnded":
                part.reason = UNKNOWN_VALUE
            case "Prompt" if part.legal_moves:
                part.optional_moves.append(unknown_move())
