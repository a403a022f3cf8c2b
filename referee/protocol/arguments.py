"""Arguments of the wrong type, refused by name. The value is never quoted: it may be a token."""

from collections.abc import Mapping
from types import NoneType
from typing import Any

from referee.engine.refusals import Malformed


def expect(name: str, value: object, kind: Any, wanted: str) -> None:
    if not isinstance(value, kind) or (kind is int and isinstance(value, bool)):
        raise Malformed(f"{name} must be {wanted}, not {type(value).__name__}.")


def expect_text(**arguments: object) -> None:
    for name, value in arguments.items():
        expect(name, value, str, "text")


def expect_labels(labels: Mapping[str, str] | None) -> None:
    expect("labels", labels, (Mapping, NoneType), "a mapping, such as {'match': 'm-1'}")
    for name, value in (labels or {}).items():
        expect("A label's name", name, str, "text")
        expect("A label's value", value, str, "text")
