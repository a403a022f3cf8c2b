"""The record of a command that carried a request id, by which a repeat gets the first answer."""

from __future__ import annotations

from typing import NamedTuple

from referee.service.access.tokens import digest

ERASED = "-"
"""In place of the digest of a content that held a forgotten name. Any repeat of that request id then matches."""


class Request(NamedTuple):
    """A command that carried a request id. Both parts are digests, since some ids are secrets."""

    key: str
    content: str

    @classmethod
    def of(cls, scope: str, request_id: str, content: str) -> Request | None:
        return (
            cls(digest(f"{scope}\n{request_id}"), digest(f"{request_id}\n{content}")) if request_id else None
        )

    def record(self, first: int) -> str:
        """Stored on the command's last entry. `first` is the sequence number of its first."""
        return f"{self.key} {self.content} {first}"


class Span(NamedTuple):
    """The entries that one command wrote."""

    first: int
    last: int
