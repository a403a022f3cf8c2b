"""What goes into a tally, and what comes of it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from attrs import evolve, field, frozen

from referee.engine.refusals import Malformed, quoted
from referee.protocol.arguments import answer_lines, expect, expect_text, file_bytes

_MOST_NAME_CHARS = 255


@frozen
class NamedFile:
    name: str
    """A name or a path. Its ending tells whether the file may hold games, and a path may tell the round."""
    content: bytes | str = field(repr=False)
    answers: Sequence[str] = ()
    """Lines that are added to this file alone."""


@frozen
class Tallied:
    standings: Mapping[str, Any]
    """As `referee tally --json` prints them."""
    csv: str = field(repr=False)
    """As `referee tally --csv` writes them, without the checksum."""


def checked_files(files: Iterable[NamedFile]) -> list[NamedFile]:
    expect("files", files, Iterable, "a list of NamedFile")
    checked: dict[str, NamedFile] = {}
    for file in files:
        expect("Each of files", file, NamedFile, "a NamedFile, such as NamedFile('round1.csv', content)")
        expect_text(**{"A file's name": file.name})
        if not 0 < len(file.name) <= _MOST_NAME_CHARS:
            raise Malformed(f"Each file needs a name, of at most {_MOST_NAME_CHARS} characters.")
        if file.name in checked:
            raise Malformed(f"Two files are called {quoted(file.name)}. Give each a name of its own.")
        content = file_bytes("A file's content", file.content)
        checked[file.name] = evolve(file, content=content, answers=answer_lines(file.answers))
    return list(checked.values())


def tally_terms(roster: str, rank_by: str | Iterable[str], terms: Mapping[str, Any]) -> dict[str, Any]:
    """`terms` are from `audit_terms`. A tally takes no receipts, since those belong to one log."""
    expect_text(roster=roster)
    expect("rank_by", rank_by, Iterable, "a list of keys, such as ['wins', 'margin']")
    keys = [rank_by] if rank_by and isinstance(rank_by, str) else list(map(str, rank_by))
    shared = {name: value for name, value in terms.items() if name != "receipts"}
    return shared | {"roster": roster, "rank_by": keys}
