"""The two ways to be told no: what was said makes no sense, or it makes sense and is not allowed."""

from collections.abc import Sequence
from enum import StrEnum


class Reason(StrEnum):
    """Why the rules refuse a move. The values are stable: clients branch on them."""

    NOT_YOUR_TURN = "NOT_YOUR_TURN"
    WRONG_PHASE = "WRONG_PHASE"
    BID_NOT_ALLOWED = "BID_NOT_ALLOWED"
    BID_TOO_LOW = "BID_TOO_LOW"
    DEALER_MUST_BID = "DEALER_MUST_BID"
    DECLARATION_NOT_ALLOWED = "DECLARATION_NOT_ALLOWED"
    WRONG_DISCARD_COUNT = "WRONG_DISCARD_COUNT"
    CARD_NOT_HELD = "CARD_NOT_HELD"
    MUST_FOLLOW_SUIT = "MUST_FOLLOW_SUIT"
    MUST_SHED_JOKER = "MUST_SHED_JOKER"
    JOKER_LEAD = "JOKER_LEAD"
    CLAIM_NOT_ALLOWED = "CLAIM_NOT_ALLOWED"
    CLAIM_NOT_SURE = "CLAIM_NOT_SURE"


class Refused(Exception):
    """The referee said no, and nothing changed.

    `reason` is stable, `rule` is the spec's id (empty where no rule of the game is at stake), and `message`
    is a sentence for the player.
    """

    def __init__(self, reason: str, message: str, rule: str = "") -> None:
        super().__init__(reason, message, rule)
        self.reason = reason
        self.message = message
        self.rule = rule

    def __str__(self) -> str:
        return self.message

    def __repr__(self) -> str:
        # The message may name a card of the player's, and a repr ends up in logs.
        return f"Refused({str(self.reason)!r}, rule={self.rule!r})"


class Malformed(ValueError):
    """A value that is no card, bid, deal or rule set at all."""


def in_series(words: Sequence[str], conjunction: str) -> str:
    """As in "1, 2 and 3"."""
    return f" {conjunction} ".join(filter(None, (", ".join(words[:-1]), words[-1])))


def quoted(value: object, limit: int = 40) -> str:
    """A stranger's value, made safe and short enough to stand in a message."""
    text = repr(value)
    return text if len(text) <= limit else text[: limit - 3] + "..."
