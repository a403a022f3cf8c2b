"""The files that commands write. None takes the place of content that would be lost."""

import json
from collections.abc import Callable
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from referee.engine.refusals import Malformed
from referee.log.files import is_seal, log_lines, read_text, write_text

_OTHER_GAME = "is the log of another game"


class Kind(NamedTuple):
    objection: Callable[[Path, str | None], str]
    """Why a file must stay, given the new text if that is known yet. Empty if the file may go."""
    finish: Callable[[str], str] = str
    """The text as it is written."""


def writer(path: Path, kind: Kind) -> Callable[[str], None]:
    """Ask for it before long work, since it refuses at once. It looks again when it writes."""
    refuse_dash(path)
    _check(path, kind, None)

    def write(text: str) -> None:
        _check(path, kind, text)
        write_text(path, kind.finish(text))

    return write


def refuse_dash(path: Path) -> None:
    """Whoever types `-` means standard output, and would get a file of that name."""
    if str(path) == "-":
        raise Malformed("This cannot go to standard output, where the command reports. Name a file to write.")


def objection(path: Path, kind: Kind, text: str | None) -> str:
    return kind.objection(path, text) if path.is_file() and path.stat().st_size else ""


def _check(path: Path, kind: Kind, text: str | None) -> None:
    if why := objection(path, kind, text):
        raise Malformed(
            f"That would overwrite {path}, which {why}. Name another file, or move that one away."
        )


def _log_objection(path: Path, text: str | None) -> str:
    try:
        old = _export(read_text(path))
    except (ValueError, LookupError, TypeError, RecursionError):
        return "is not a game's log"
    if text is None:
        return ""
    new = _export(text)
    if old.entries[0] != new.entries[0]:
        return _OTHER_GAME
    head_seq, head_hash = old.head
    hashes = dict([*map(_place, new.entries), new.head])
    goes_on = new.entries[: len(old.entries)] == old.entries
    if not goes_on or head_seq > new.head[0] or hashes.get(head_seq, head_hash) != head_hash:
        return "holds something of this game that the new log lacks"
    return ""


class _Export(NamedTuple):
    entries: list[str]
    head: tuple[int, str]
    """The last entry that it vouches for. A seal may name one in an open hand, which is evidence too."""


def _export(text: str) -> _Export:
    lines = [line for _, line in log_lines(text)]
    if not is_seal(lines[-1]):
        return _Export(lines, _place(lines[-1]))
    *entries, last = lines
    if not entries:
        raise Malformed("A seal alone is no log.")
    seal = json.loads(last)["seal"]
    return _Export(entries, (int(seal["head_seq"]), seal["head_hash"]))


def closed_deal_notice(log: str) -> str:
    """For an export that was made after the game's end. Empty if it is whole."""
    export = _export(log)
    if export.head[0] == len(export.entries):
        return ""
    return (
        "The log stops before the last hand. That was a given deal which was cut short, and other tables "
        "may yet play it, so only the host's export has it and the game's end."
    )


def _place(line: str) -> tuple[int, str]:
    entry = json.loads(line)
    return int(entry["seq"]), entry["hash"]


def _with_checksum(name: str, last_line: Callable[[str, str], str]) -> Kind:
    """A kind whose last line has a checksum of the rest, which shows that nobody has changed the file."""

    def finish(text: str) -> str:
        text = text.removesuffix("\n") + "\n"
        return text + last_line(text, f"sha256:{sha256(text.encode()).hexdigest()}")

    return Kind(partial(_changed, name, finish), finish)


def _changed(name: str, finish: Callable[[str], str], path: Path, _: str | None) -> str:
    why = f"is not {name} that the referee wrote and nobody changed"
    with open(path, "rb") as file:
        file.seek(max(0, path.stat().st_size - 200))
        if b"sha256:" not in file.read():  # so that a huge file of another kind is not read
            return why
    content = path.read_bytes()
    rest = content.removesuffix(b"\n").rpartition(b"\n")[0]
    return "" if finish(rest.decode(errors="replace")).encode() == content else why


def _comment(_: str, checksum: str) -> str:
    return f"<!-- {checksum} -->\n"


def _row(text: str, checksum: str) -> str:
    """As wide as the header, since some programs refuse a row that is not."""
    header = text.partition("\n")[0]
    return "checksum" + "," * max(1, header.count(",")) + checksum + "\r\n"


LOG = Kind(_log_objection)
NEW_LOG = Kind(lambda path, _: _log_objection(path, None) or _OTHER_GAME)
"""For a game that is yet to be played, which no file can hold."""
PAGE = _with_checksum("a page", _comment)
TALLY = _with_checksum("a tally", _row)
