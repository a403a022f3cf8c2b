"""The values that pass between a referee and its callers. They know neither gRPC nor storage."""

from referee.log.entries import Entry
from referee.log.events import (
    BankSpent,
    LastHandCalled,
    Opening,
    PlayerAway,
    PlayerBack,
    PlayerJoined,
    PlayerReady,
    SeatReplaced,
    SecretRevealed,
    TimedOut,
    TurnClock,
)
from referee.log.seal import Receipt
from referee.protocol.json_values import to_json
from referee.protocol.reasons import CallReason
from referee.protocol.replies import (
    Addressed,
    Answer,
    Audited,
    Created,
    GamePage,
    GameSummary,
    GameView,
    Hint,
    Joined,
    Prompt,
    Relayed,
    Update,
)
from referee.protocol.setup import READY, RESIGN, Player, Ready, Resign, Setup, TableMove
from referee.protocol.tallies import NamedFile, Tallied

__all__ = [
    "READY",
    "RESIGN",
    "Addressed",
    "Answer",
    "Audited",
    "BankSpent",
    "CallReason",
    "Created",
    "Entry",
    "GamePage",
    "GameSummary",
    "GameView",
    "Hint",
    "Joined",
    "LastHandCalled",
    "NamedFile",
    "Opening",
    "Player",
    "PlayerAway",
    "PlayerBack",
    "PlayerJoined",
    "PlayerReady",
    "Prompt",
    "Ready",
    "Receipt",
    "Relayed",
    "Resign",
    "SeatReplaced",
    "SecretRevealed",
    "Setup",
    "TableMove",
    "Tallied",
    "TimedOut",
    "TurnClock",
    "Update",
    "to_json",
]
