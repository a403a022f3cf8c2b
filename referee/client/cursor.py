"""A viewer's place in a game's log: what it has been sent, checked and offered. No I/O."""

from collections import deque

import attrs

from referee.client.deal_check import DealCheck, check_receipts
from referee.client.errors import CheckFailed
from referee.client.values import Identity, Ticket
from referee.engine.events import GameEnded
from referee.engine.refusals import Refused
from referee.engine.state import OVER
from referee.protocol import CallReason, Prompt, Receipt, Update
from referee.v1 import referee_pb2 as pb
from referee.wire.decoder import update_from_wire


class Cursor:
    def __init__(
        self, identity: Identity, ticket: Ticket | None, after: int, verify: bool, public_key: str
    ) -> None:
        self._game_id, self._public_key, self._after = identity.game_id, public_key, after
        self.check = DealCheck(identity.game_id, identity.seat, ticket) if verify else None
        self.received = 0 if verify else after
        """Where a new stream starts. The checks need the whole log, though the caller may not."""
        self.given = after
        """The last entry that the caller has been given, or that was skipped for it."""
        self.prompt: Prompt | None = None
        """The last that the caller has been given."""
        self.answered = 0
        """The last entry of the caller's last move. A prompt from before it has had its answer."""
        self.receipt: Receipt | None = None
        self.end: GameEnded | None = None
        self.over = False
        self._latest: Prompt | None = None
        self._notices: object = (), ()
        self._ready: deque[tuple[Update, int]] = deque()

    def take(self, message: pb.WatchGameResponse | pb.PlayResponse) -> None:
        for due, event in enumerate(message.events, self.received + 1):
            if event.seq != due:
                raise CheckFailed(f"The server sent entry {event.seq} where entry {due} was due.")
        update = update_from_wire(message)
        if self.check is not None:
            for entry in update.entries:
                self.check.take(entry)
            if update.prompt is not None:
                self.check.caught_up()
            hashes = {event.seq: event.hash for event in message.events}
            check_receipts(update.receipts, update.entries, hashes, self._game_id, self._public_key)
        self.received += len(message.events)
        if update.receipts:
            self.receipt = update.receipts[-1]
        for entry in update.entries:
            if isinstance(entry.event, GameEnded):
                self.end, self.over = entry.event, True
        if update.prompt is not None:
            if self.received < self._after:
                said = f"The cursor is at entry {self._after}, but the log ends at {self.received}."
                raise Refused(CallReason.CURSOR_PAST_HEAD, said)
            # A caller that starts from the final event has had it already.
            self.over |= update.prompt.phase is OVER and self.received == self._after
        self._keep(update)

    def _keep(self, update: Update) -> None:
        entries = [entry for entry in update.entries if entry.seq > self._after]
        receipts = [receipt for receipt in update.receipts if receipt.seq > self._after]
        # A heartbeat repeats the prompt. It is an update only if an outage has moved the deadline.
        notices = (update.view.offline, update.view.overdue) if update.view else self._notices
        if entries or update.prompt not in (None, self._latest) or notices != self._notices:
            self._ready.append((attrs.evolve(update, entries=entries, receipts=receipts), self.received))
        self._latest, self._notices = update.prompt or self._latest, notices

    def give(self) -> Update | None:
        if not self._ready:
            return None
        update, seq = self._ready.popleft()
        self.given = max(self.given, seq)
        if update.prompt is not None and update.prompt.seq < self.answered:
            update = without_moves(update)
        self.prompt = update.prompt or self.prompt
        return update


def without_moves(update: Update) -> Update:
    """For a prompt that has been answered already."""
    prompt, view = update.prompt, update.view
    if prompt is None or not (prompt.legal_moves or prompt.optional_moves):
        return update
    prompt = attrs.evolve(prompt, legal_moves=(), optional_moves=())
    return attrs.evolve(update, prompt=prompt, view=view and attrs.evolve(view, prompt=prompt))
