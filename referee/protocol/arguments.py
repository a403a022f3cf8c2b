"""Arguments of the wrong type, refused by name. The value is never quoted: it may be a token."""

import re
from collections.abc import Iterable, Mapping
from datetime import datetime
from itertools import islice
from types import NoneType
from typing import Any

from referee.engine.refusals import Malformed
from referee.engine.rules import value_text

_SURROGATE = re.compile("[\ud800-\udfff]")
_MOST_ANSWERS = 100
_MOST_ANSWER_CHARS = 4_000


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


def expect_numbers(**arguments: Any) -> None:
    """Such as a message can hold. The referee may have a lower limit."""
    for name, value in arguments.items():
        expect(name, value, int, "a whole number")
        if not 0 <= value < 1 << 32:
            raise Malformed(f"{name} cannot be {'negative' if value < 0 else 'that large'}.")


def expect_times(**arguments: Any) -> None:
    for name, value in arguments.items():
        expect(name, value, datetime | None, "a datetime")
        if value is not None and value.utcoffset() is None:
            raise Malformed(f"{name} needs a time zone, as datetime.now(UTC) has.")
        if value is not None and not 1 < value.year < 9999:  # in UTC it might leave the calendar
            raise Malformed(f"{name} must be in the years 2 to 9998.")


def expect_labels(labels: Mapping[str, str] | None) -> None:
    expect("labels", labels, (Mapping, NoneType), "a mapping, such as {'match': 'm-1'}")
    for name, value in (labels or {}).items():
        expect_text(**{"A label's name": name, "A label's value": value})


def file_bytes(name: str, content: bytes | str) -> bytes:
    expect(name, content, bytes | str, "the file's content, as bytes or text")
    return content.encode(errors="replace") if isinstance(content, str) else content


def audit_terms(
    options: Mapping[str, Any] | None,
    answers: Iterable[str],
    public_key: str | Iterable[str] | None,
    receipts: Iterable[object],
) -> dict[str, Any]:
    """As text, which is how they reach the auditor."""
    expect("options", options, Mapping | None, "a mapping, such as {'target': 21}")
    expect("public_key", public_key, Iterable | None, "a key in hex, or a list of them")
    expect("receipts", receipts, Iterable, "a list of receipts")
    return {
        "options": {name: value_text(value) for name, value in (options or {}).items()},
        "answers": answer_lines(answers),
        "public_key": public_key if isinstance(public_key, str) else " ".join(map(str, public_key or ())),
        "receipts": [receipts] if receipts and isinstance(receipts, str) else list(map(str, receipts)),
    }


def answer_lines(answers: Iterable[str]) -> list[str]:
    expect("answers", answers, Iterable, "a list of lines")
    lines = [answers] if answers and isinstance(answers, str) else list(islice(answers, _MOST_ANSWERS + 1))
    if len(lines) > _MOST_ANSWERS:
        raise Malformed(f"There can be at most {_MOST_ANSWERS} answers.")
    for line in lines:
        expect_text(**{"An answer": line})
        if len(line) > _MOST_ANSWER_CHARS:
            raise Malformed(f"An answer can have at most {_MOST_ANSWER_CHARS:,} characters.")
    return lines
