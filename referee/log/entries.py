"""Entries and their hash chain. An entry's line is the form that is stored, hashed and exported."""

import os
import re
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from functools import lru_cache
from hashlib import sha256
from typing import Any, cast

from attrs import field, frozen

from referee.engine.events import (
    AuctionWon,
    BidMade,
    CardPlayed,
    Declared,
    Event,
    GameCreated,
    PlayStarted,
    TrickWon,
)
from referee.engine.refusals import Malformed, quoted
from referee.log.canonical import canonical, read_object
from referee.log.codec import NewerFormat, event_from_json, event_to_json
from referee.log.events import LogEvent, Opening, hides_something
from referee.log.files import StrPath, is_seal, log_lines, log_text, read_text

GENESIS = "0" * 64
"""What entry 1 chains from."""


@frozen
class Entry:
    seq: int
    time: datetime
    event: LogEvent
    hash: str
    line: str = field(default="", repr=False, eq=False)
    """Empty in an entry that was made for a viewer, since it holds the hidden cards and the salt."""


class BadEntry(Malformed):
    """A line that is not the next entry. `broken_chain` says that it reads well but is not what was written."""

    def __init__(self, seq: int, cause: str, *, broken_chain: bool = False) -> None:
        super().__init__(f"Entry {seq}: {cause.rstrip('.')}.")
        self.seq = seq
        self.broken_chain = broken_chain


# Nine entries in ten hold one of a few hundred small events, so their JSON is remembered both ways.
_SMALL = (CardPlayed, TrickWon, BidMade, AuctionWon, Declared, PlayStarted)
_TIME = r"[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}\.[0-9]{3}Z"
_SMALL_LINE = re.compile(
    r'(?s)\{"event":(\{[^}]{1,99}\}),"hash":"(.{64})",'  # the hash is compared, so its digits need no check
    rf'("seq":([1-9][0-9]{{0,9}}),"time":"({_TIME})"\}})'
)


def _event_text(event: LogEvent) -> str:
    return canonical(event_to_json(event))


_small_event_text = lru_cache(maxsize=4096)(_event_text)


@lru_cache(maxsize=4096)
def _small_event(text: str) -> LogEvent | None:
    """None for any other text, which is left to the full reader."""
    try:
        event = event_from_json(read_object(text))
    except Malformed:
        return None
    return event if isinstance(event, _SMALL) and _event_text(event) == text else None


def _hash(previous: str, unhashed: str) -> str:
    return sha256((previous + unhashed).encode()).hexdigest()


def chain(previous: Entry | None, events: Iterable[LogEvent], time: datetime) -> list[Entry]:
    """LOG-1, LOG-2. New entries for these events, to follow `previous`."""
    seq, digest = (previous.seq, previous.hash) if previous else (0, GENESIS)
    stamp = time.astimezone(UTC).isoformat(timespec="milliseconds")[:-6] + "Z"
    time = datetime.fromisoformat(stamp)
    entries = []
    for event in events:
        seq += 1
        # Without a salt, a discard could be found by trying all 18,564 against the hash.
        salt = f'"salt":"{os.urandom(16).hex()}",' if hides_something(event) else ""
        text = _small_event_text(event) if isinstance(event, _SMALL) else _event_text(event)
        # The keys are written in canonical order.
        front, back = f'{{"event":{text},', f'{salt}"seq":{seq},"time":"{stamp}"}}'
        digest = _hash(digest, front + back)
        entries.append(Entry(seq, time, event, digest, f'{front}"hash":"{digest}",{back}'))
    return entries


def unsealed_log(game_id: str, events: Sequence[Event]) -> str:
    """The log of a game that no server kept."""
    created = cast("GameCreated", events[0])
    opening = Opening(
        game_id=game_id,
        preset=created.rules.nearest_preset,
        rules=created.rules,
        dealer=created.dealer,
        score=created.score,
    )
    return log_text(entry.line for entry in chain(None, [opening, *events[1:]], datetime.now(UTC)))


def read_entry(line: str, seq: int, previous_hash: str | None) -> Entry:
    """The line as entry `seq`. Its hash is checked unless `previous_hash` is None.

    Raises `BadEntry`, or `NewerFormat` for a log of a later release.
    """
    match = _SMALL_LINE.fullmatch(line)
    try:
        if match and previous_hash and (event := _small_event(match[1])) is not None:
            text, digest, back, number, stamp = match.groups()
            if int(number) == seq and _hash(previous_hash, f'{{"event":{text},{back}') == digest:
                return Entry(seq, datetime.fromisoformat(stamp), event, digest, line)
        return _read_any_entry(line, seq, previous_hash)
    except (BadEntry, NewerFormat):
        raise
    except ValueError as error:
        raise BadEntry(seq, str(error)) from None


def read_link(line: str, seq: int, previous_hash: str | None) -> tuple[str, dict[str, Any], str]:
    """LOG-2, which holds in every format. The entry's hash, its other keys, and those as they are hashed."""
    fields = read_object(line)
    digest = fields.pop("hash", None)
    if not isinstance(digest, str) or not {"event", "seq", "time"} <= fields.keys():
        raise Malformed("an entry needs the keys event, hash, seq and time")
    if type(fields["seq"]) is not int or fields["seq"] != seq:
        raise BadEntry(seq, f"entry {quoted(fields['seq'])} stands in its place", broken_chain=True)
    unhashed = canonical(fields)
    if previous_hash is not None and _hash(previous_hash, unhashed) != digest:
        raise BadEntry(seq, "its hash does not match its content and the entry before", broken_chain=True)
    return digest, fields, unhashed


def _read_any_entry(line: str, seq: int, previous_hash: str | None) -> Entry:
    digest, fields, unhashed = read_link(line, seq, previous_hash)
    event = event_from_json(fields["event"])
    if fields.keys() - {"event", "seq", "time"} != ({"salt"} if hides_something(event) else set()):
        raise Malformed("it lacks its salt, or has a key that does not belong")
    if not (isinstance(fields["time"], str) and re.fullmatch(_TIME, fields["time"])):
        raise Malformed("its time is not written like 2026-01-31T20:15:00.000Z")
    if "salt" in fields and not (
        isinstance(fields["salt"], str) and re.fullmatch("[0-9a-f]{32}", fields["salt"])
    ):
        raise Malformed("its salt is not 16 bytes in hex")
    # "hash" sorts straight after "event", and before "salt" or "seq".
    front, joint, back = unhashed.rpartition(',"salt":' if "salt" in fields else ',"seq":')
    whole = f'{front},"hash":{canonical(digest)}{joint}{back}'
    return Entry(seq, datetime.fromisoformat(fields["time"]), event, digest, whole)


def read_entries(lines: Iterable[str], previous: Entry | None = None) -> list[Entry]:
    """Lines that follow `previous`, or that start the log."""
    seq, digest = (previous.seq, previous.hash) if previous else (0, GENESIS)
    entries = []
    for number, line in enumerate(lines, seq + 1):
        entry = read_entry(line, number, digest)
        digest = entry.hash
        entries.append(entry)
    return entries


def read_log(path: StrPath) -> list[Entry]:
    """A log's entries, with the chain checked. Its seal and its moves are for the audit to check."""
    lines = [line for _, line in log_lines(read_text(path))]
    if lines and is_seal(lines[-1]):
        lines.pop()
    return read_entries(lines)
