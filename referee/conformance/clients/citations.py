"""What the protocol asks of a client, in a sentence each, with the section that says so."""

from typing import NamedTuple


class Citation(NamedTuple):
    section: str
    text: str

    def __str__(self) -> str:
        return f"{self.text} See spec/protocol.md#{self.section}."


JOIN = Citation("the-order-of-calls", "A player calls JoinGame with the invite, and receives a seat token.")
CREDENTIAL = Citation(
    "roles",
    "Send `authorization: Bearer CREDENTIAL`, with the invite to join, and with the seat token after that.",
)
LISTED_MOVES = Citation(
    "the-order-of-calls",
    "A player sends back one of the prompt's legal_moves, or discards as many cards as prompt.discard says.",
)
GAME_END = Citation("the-order-of-calls", "The game is over when game_ended arrives, and only then.")
READY = Citation(
    "the-order-of-calls", "Between hands, a player's only legal move is ready, on nobody's turn."
)
EARLY_SCORE = Citation(
    "the-order-of-calls", "After a claim or a concession, hand_scored arrives with tricks still unplayed."
)
ANSWERED_PROMPT = Citation(
    "cursors", "A heartbeat can repeat a prompt that you have already answered. Ignore it by its seq."
)
RECONNECT = Citation(
    "cursors", "If a stream ends without game_ended, whatever its status, open a new one from your cursor."
)
CURSOR = Citation("cursors", "A new stream's after_seq is the seq of the last event that you have handled.")
RETRY = Citation(
    "retries", "A command may have counted though its reply was lost. Resend it with the same request_id."
)
FRESH_ID = Citation("retries", "Only a retry repeats a request_id, and it must repeat the whole request.")
BACKOFF = Citation("errors", "After UNAVAILABLE, keep trying, with a growing wait between the tries.")
EXPECTED_SEQ = Citation("retries", "Set expected_seq to the prompt's seq, to guard against a late move.")
STALE = Citation("errors", "After STALE_SEQ, answer the next prompt instead.")
UNKNOWNS = Citation(
    "how-the-protocol-grows",
    "A client ignores an unknown field, skips an unknown event, and ends at game_ended whatever its reason.",
)
