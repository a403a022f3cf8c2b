"""A game's committed log in memory, and what each viewer may see of it."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import takewhile

from referee.engine.events import Dealt, HandScored, HandThrownIn
from referee.engine.outcome import move_in
from referee.engine.refusals import Malformed, Refused
from referee.engine.seats import Seat
from referee.engine.state import OVER
from referee.log.entries import Entry, read_entries
from referee.log.events import LogEvent, PlayerAway, PlayerBack, TableEvent, shown
from referee.log.seal import Receipt
from referee.log.table import Table, advance
from referee.protocol import CallReason
from referee.protocol.tokens import Role, Token
from referee.service.access.callers import Bearer, Caller, seat_replaced
from referee.service.access.tokens import digest
from referee.service.games.requests import ERASED, Request, Span
from referee.service.games.secrets import GameSecrets
from referee.service.runtime.scheduler import LIVE_ENTRIES, Scheduler
from referee.service.time.clock import Clock, millis
from referee.store import StoredGame

_ENTRIES_AT_A_TIME = 128


class History:
    """It changes only after a commit, so it is never ahead of the store."""

    __slots__ = (
        "_deals",
        "_parsed",
        "_requests",
        "_seen",
        "created",
        "entries",
        "latest",
        "played_at",
        "receipts",
        "revision",
        "secrets",
        "table",
    )

    table: Table
    secrets: GameSecrets

    def __init__(self) -> None:
        self.entries: list[Entry] = []
        self.created = self.revision = 0
        self.latest = 0
        """The time of the last entry."""
        self.played_at = 0
        """No later than the last event of play."""
        self._parsed: tuple[str, GameSecrets] | None = None
        self.receipts: dict[int, Receipt] = {}
        # Content and span. A plain tuple of plain values costs the collector nothing once it has seen it.
        self._requests: dict[str, tuple[str, int, int]] = {}
        # Each deal's place in `entries`, and the table before it.
        self._deals: list[tuple[int, Table]] = []
        self._seen: dict[Seat | None, tuple[int, Table]] = {}

    def extend(
        self, entries: Sequence[Entry], deals: Sequence[tuple[int, Table]], table: Table, secrets: GameSecrets
    ) -> None:
        self.entries += entries
        self.latest = millis(self.entries[-1].time)
        if not isinstance(entries[-1].event, TableEvent):
            self.played_at = self.latest
        self._deals += deals
        self.table, self.secrets = table, secrets

    @property
    def weight(self) -> int:
        """Its memory, in entries. A given deal takes about as much as one."""
        return len(self.entries) + len(self.secrets.deals) if self.entries else 0

    def time(self, clock: Clock) -> int:
        """The time for a new entry. A log's times never go back, though its last writer may be a little ahead."""
        return max(clock.now(), self.latest)

    def remember(self, request: Request, span: Span) -> None:
        self._requests[request.key] = request.content, *span

    def first_answer(self, request: Request) -> Span | None:
        if (known := self._requests.get(request.key)) is None:
            return None
        if known[0] not in (request.content, ERASED):
            message = "This request id was used for another command. Give each its own."
            raise Refused(CallReason.REQUEST_ID_REUSED, message)
        return Span(*known[1:])

    def requests(self) -> Iterator[tuple[Request, Span]]:
        for key, (content, first, last) in self._requests.items():
            yield Request(key, content), Span(first, last)

    async def read_on(self, stored: StoredGame, scheduler: Scheduler) -> bool:
        """Takes in all the new rows or, if they are damaged, none. Says whether there were any.

        The rows start with the last entry that is known, to show that this is still the same log.
        """
        last, rows = self.entries[-1] if self.entries else None, stored.rows
        if last is not None:
            if not rows or rows[0].line != last.line:
                raise Malformed("The log has changed.")
            if stored.listing.head == last.seq and len(rows) == 1:
                if stored.revision != self.revision:
                    self.secrets, self.revision = GameSecrets.from_json(stored.private), stored.revision
                return False
            rows = rows[1:]
        table = self.table if last else None
        entries: list[Entry] = []
        deals, requests = [], {}
        for start in range(0, len(rows), _ENTRIES_AT_A_TIME):
            if len(rows) > LIVE_ENTRIES:
                await scheduler.wait_for_slice(stored.listing.game_id)
            some = rows[start : start + _ENTRIES_AT_A_TIME]
            for row, entry in zip(some, read_entries([row.line for row in some], last), strict=True):
                last = entry
                if table is not None and isinstance(last.event, Dealt):
                    deals.append((last.seq - 1, table))
                table = advance(table, last.event)
                entries.append(last)
                if row.request is not None:
                    key, content, first = row.request.split()
                    requests[key] = content, int(first), last.seq
        if table is None or last is None or last.seq != stored.listing.head:
            raise Malformed("Entries are missing.")
        # It may hold 500 deals, and seldom changes.
        if self._parsed is None or self._parsed[0] != digest(stored.private):
            self._parsed = digest(stored.private), GameSecrets.from_json(stored.private)
        secrets, opening = self._parsed[1], table.opening
        if opening.game_id != stored.listing.game_id or len(secrets.deals) != opening.given_deals:
            raise Malformed("The log is another game's.")
        if not self.entries and secrets.chain.secret(0) != opening.commitment:
            raise Malformed("The secrets are not those that the log commits to.")
        self.extend(entries, deals, table, secrets)
        self.created, self.revision = stored.listing.created, stored.revision
        self._requests |= requests
        return True

    def tenure(self, seat: Seat) -> int:
        return self.table.replaced.count(seat)

    def bearer(self, role: Role, seat: Seat | None) -> Bearer:
        tenure = self.tenure(seat) if seat else 0
        return Bearer(role, self.table.opening.game_id, seat, first_hash=self.entries[0].hash, tenure=tenure)

    def admit(self, caller: Caller) -> None:
        """Raises `Refused` if this game or the caller's seat is not, or no longer, the caller's."""
        if isinstance(caller, Bearer):
            if caller.first_hash != self.entries[0].hash:
                raise Refused(CallReason.BAD_TOKEN, "This token's game was deleted.")
            if caller.seat and caller.tenure != self.table.replaced.count(caller.seat):
                raise seat_replaced()
        elif caller.seat and not self.table.opening.hosted:
            message = "This game is not hosted, so only its players' tokens can act for a seat."
            raise Refused(CallReason.NOT_ALLOWED, message)

    def check_cursor(self, seq: int) -> None:
        if seq > len(self.entries):
            message = f"The log has {len(self.entries)} entries, so there is no entry {seq}."
            raise Refused(CallReason.CURSOR_PAST_HEAD, message)

    def shown_in_public(self, after: int, until: int) -> tuple[Entry, ...]:
        """An entry that hides something loses its line."""
        return tuple(
            [
                each if (event := shown(each.event, None)) is each.event else _without_line(each, event)
                for each in self.entries[after:until]
            ]
        )

    def shown_to(self, seat: Seat, public: Sequence[Entry]) -> tuple[Entry, ...]:
        """Those entries with what this seat sees besides."""
        whole = self.entries
        return tuple(
            [
                each if each.line else _without_line(each, shown(whole[each.seq - 1].event, seat))
                for each in public
            ]
        )

    def table_seen_by(self, viewer: Seat | None, seq: int) -> Table:
        """The table after entry `seq`, from the events that this viewer may see."""
        # A deal replaces every card, so the true table before it is a safe place to start from.
        deal = bisect_left(self._deals, seq, key=lambda deal: deal[0]) - 1
        count, table = self._deals[deal] if deal >= 0 else (1, advance(None, self.entries[0].event))
        seen = self._seen.get(viewer)
        if seen is not None and count < seen[0] <= seq:
            count, table = seen
        for entry in self.entries[count:seq]:
            table = advance(table, shown(entry.event, viewer))
        self._seen[viewer] = seq, table
        return table

    def absences_in_hand(self, seat: Seat) -> int:
        events = (entry.event for entry in self.entries[self._deals[-1][0] if self._deals else 0 :])
        return sum(type(event) is PlayerAway and event.seat is seat for event in events)

    def active_since(self, since: int) -> set[Seat]:
        """The seats whose players have come back or moved since then, and still play for themselves."""
        recent = [
            entry.event for entry in takewhile(lambda each: millis(each.time) > since, reversed(self.entries))
        ]
        back = {event.seat for event in recent if type(event) is PlayerBack}
        moved = {move[0] for move in map(move_in, recent) if move}
        return back | (moved - self.table.away - self.table.timeouts.keys())

    def invite_code(self, invite: Token) -> str:
        return str(invite._replace(first_hash=self.entries[0].hash))

    def exportable(self, role: Role) -> int:
        """LOG-3. How many entries, from the first, an export holds: all but a hand whose cards must stay closed."""
        if not self._deals:
            return len(self.entries)
        start, game = self._deals[-1][0], self.table.game
        if any(isinstance(entry.event, HandScored | HandThrownIn) for entry in self.entries[start:]):
            return len(self.entries)
        # Other tables may have yet to play a given deal that was cut short here.
        is_closed = game.hand.number <= self.table.opening.given_deals and role is not Role.HOST
        return start if is_closed or game.phase is not OVER else len(self.entries)


def _without_line(entry: Entry, event: LogEvent) -> Entry:
    return Entry(entry.seq, entry.time, event, entry.hash)
