"""The files that commands write. None takes the place of content of another kind, which may be evidence."""

import codecs
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from referee.engine.refusals import Malformed
from referee.log.files import write_text


class Kind(NamedTuple):
    name: str
    start: bytes
    """A pattern for how such a file begins."""


LOG = Kind("a game's log", rb'\{.*"type" ?: ?"game_created"')
PAGE = Kind("a page", rb"(?i)<!doctype html|<html")
TALLY = Kind("a tally", rb'"?kind"?[,;]"?rank"?[,;]"?name\b')


def writer(path: Path, kind: Kind) -> Callable[[str], None]:
    """Ask for it before long work, since it refuses at once."""
    if path.is_file():
        with open(path, "rb") as file:
            start = file.read(16_384).removeprefix(codecs.BOM_UTF8)
        if start and not re.match(kind.start, start.lstrip()):
            raise Malformed(
                f"That would overwrite {path}, which is not {kind.name}. Name another file to write."
            )
    return partial(write_text, path)
