"""Replies as JSON values, for a platform that relays them to its own clients."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

import attrs

from referee.engine.bids import Bid, Declaration
from referee.engine.cards import Cards
from referee.engine.fields import stated
from referee.engine.moves import Claim, Concede, Discard, Discards
from referee.engine.refusals import Malformed, Refused
from referee.log.codec import TYPE_NAMES, event_to_json
from referee.log.entries import Entry
from referee.protocol.reasons import CallReason
from referee.protocol.replies import Prompt
from referee.protocol.setup import Ready, Resign


def to_json(value: Any) -> Any:
    """An `Update`, a view, any part of one or a refusal, fit for `json.dumps`. Keys are the fields' names.

    Events are as in the log, with null for a hidden card. A move is its text, which can be sent back as it is.
    """
    if type(value) in TYPE_NAMES:
        return event_to_json(value)
    if type(value) in (list, tuple):
        return [to_json(each) for each in value]
    return _plain(value)


def _plain(value: Any) -> Any:
    """An event inside a view is known by its place, and so has no `type`."""
    if value is None or isinstance(value, int | float):
        return value
    if isinstance(value, str | Bid | Declaration | Discard | Claim | Concede | Ready | Resign):
        return str(value)
    if isinstance(value, bytes):
        return value.hex()
    if isinstance(value, datetime):
        return value.isoformat(timespec="milliseconds").replace("+00:00", "Z")
    if isinstance(value, Refused):
        return {"reason": str(value.reason), "rule": value.rule, "message": value.message}
    if isinstance(value, Malformed):
        return _plain(Refused(CallReason.MALFORMED, str(value)))
    if isinstance(value, Cards):
        return _plain(list(value))
    if isinstance(value, Entry):
        return _plain({"seq": value.seq, "time": value.time, "hash": value.hash}) | {
            "event": event_to_json(value.event)
        }
    if isinstance(value, Prompt):
        fields = stated(value) | {"discard": None}
        if isinstance(legal := value.legal_moves, Discards):
            fields |= {"legal_moves": (), "discard": {"count": legal.size, "cards": legal.cards}}
        return _plain(fields)
    if isinstance(value, Mapping):
        return {str(key): _plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return _plain(value._asdict()) if hasattr(value, "_asdict") else [_plain(each) for each in value]
    if not attrs.has(type(value)):
        raise Malformed(f"to_json takes updates, views, events and their parts, not {type(value).__name__}.")
    # A contract's ranking follows from the rest of it.
    return {name: _plain(each) for name, each in stated(value).items() if name != "ranking"}
