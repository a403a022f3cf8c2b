"""Arguments of the wrong type, refused by name. The value is never quoted: it may be a token."""

import re
from collections.abc import Mapping
from types import NoneType
from typing import Any

from referee.engine.refusals import Malformed

_SURROGATE = re.compile("[\ud800-\udfff]")


def expect(name: str, value: object, kind: Any, wanted: str) -> None:
    if not isinstance(value, kind) or (kind is int and isinstance(value, bool)):
        raise Malformed(f"{name} must be {wanted}, not {type(value).__name__}.")


def expect_text(**arguments: Any) -> None:
    for name, value in arguments.items():
        expect(name, value, str, "text")
        if _SURROGATE.search(value):  # as Python reads a byte of another encoding in a command line
            raise Malformed(f"{name} holds a character that is not valid Unicode.")


def expect_flags(**arguments: object) -> None:
    for name, value in arguments.items():
        expect(name, value, (int, NoneType), "True or False")


def expect_labels(labels: Mapping[str, str] | None) -> None:
    expect("labels", labels, (Mapping, NoneType), "a mapping, such as {'match': 'm-1'}")
    for name, value in (labels or {}).items():
        expect_text(**{"A label's name": name, "A label's value": value})
