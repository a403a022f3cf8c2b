"""Public keys and receipts as people type or paste them."""

import re
from collections.abc import Iterable

from referee.engine.refusals import Malformed, quoted

Receipted = tuple[int, str]
"""What a receipt is for: an entry's number and its hash."""


def parse_key(text: str) -> str:
    key = "".join(text.split()).lower()
    if not re.fullmatch("[0-9a-f]{64}", key):
        raise Malformed("A public key is 64 hex digits, as `referee keys` shows it.")
    return key


def parse_keys(given: str | Iterable[str]) -> list[str]:
    """One key, or all that a server has had, also as one text in the way that `referee keys` lists them."""
    text = given if isinstance(given, str) else " ".join(given)
    words = text.replace(",", " ").split()
    listed = words and all(len(word) == 64 for word in words)  # else one key, which pasting may have wrapped
    return [parse_key(word) for word in (words if listed else [text])]


def parse_receipt(text: str) -> Receipted:
    match = re.fullmatch(r"([1-9][0-9]{0,9}) ?: ?([0-9a-f]{64})", text.strip().lower())
    if match is None:
        raise Malformed(f"{quoted(text)} is not a receipt. Write SEQ:HASH, with a hash of 64 hex digits.")
    return int(match[1]), match[2]
