"""A game as one viewer is told of it. All that leaves the service about an open game is made here."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import chain

from referee.engine.check import legal_moves, optional_moves
from referee.engine.events import GameEnded, HandScored, HandThrownIn
from referee.engine.seats import SEATS, Seat
from referee.engine.state import OVER
from referee.engine.view import view_as
from referee.log.entries import Entry
from referee.log.files import log_text
from referee.log.order import OVERDUE_MILLIS, awaited
from referee.log.seal import Receipt, Signer
from referee.log.table import Table
from referee.protocol import READY, GameView, Prompt, TableMove, Update
from referee.protocol.tokens import Role
from referee.service.games.history import History
from referee.service.games.summary import games_won, players
from referee.service.streams.presence import Presence
from referee.service.time.clock import Clock
from referee.service.time.deadlines import has_a_deadline, overdue, round_end, turn_end
from referee.service.time.outages import Outages

_SIGNED = frozenset((HandScored, HandThrownIn, GameEnded))
_PIECE = 250


class Updates:
    def __init__(self, signer: Signer, clock: Clock, outages: Outages, presence: Presence) -> None:
        self._signer, self._clock, self._outages, self._presence = signer, clock, outages, presence
        self._public: tuple[object, Update, bool] = None, Update((), (), None, None), False

    def update(self, history: History, viewer: Seat | None, after: int, until: int, view: bool) -> Update:
        """Entries up to `until`, with the view there if one is wanted, or else the prompt if that is the head."""
        # A table's streams wake one after another, and each seat's update is nearly the spectators'.
        key = history, after, until, len(history.entries), self._outages.recovered, self._clock.offset
        known, public, hides = self._public
        if key != known:
            public = self._for_spectators(history, after, until)
            hides = not all(entry.line for entry in public.entries)
            self._public = key, public, hides
        entries = history.shown_to(viewer, public.entries) if hides and viewer else public.entries
        prompt = public.prompt
        if view:
            seen = self.view(history, viewer, until)
            return Update(entries, public.receipts, seen.prompt, seen)
        if prompt is not None and viewer in awaited(history.table):
            prompt = self._prompt(history, history.table, viewer, until)
        elif entries is public.entries:
            return public
        return Update(entries, public.receipts, prompt, None)

    def _for_spectators(self, history: History, after: int, until: int) -> Update:
        entries = history.shown_in_public(after, until)
        receipts = tuple([self._receipt(history, each) for each in entries if type(each.event) in _SIGNED])
        at_head = until == len(history.entries)
        return Update(
            entries, receipts, self._prompt(history, history.table, None, until) if at_head else None, None
        )

    def _receipt(self, history: History, entry: Entry) -> Receipt:
        if entry.seq not in history.receipts:
            history.receipts[entry.seq] = self._signer.receipt(history.table.opening.game_id, entry)
        return history.receipts[entry.seq]

    def _prompt(self, history: History, table: Table, viewer: Seat | None, seq: int) -> Prompt:
        game = table.game
        moves: Sequence[TableMove] = ()
        optional: Sequence[TableMove] = ()
        if viewer not in table.away:
            if game.turn is None:
                moves = (READY,) if viewer in awaited(table) else ()
            elif game.turn is viewer:
                moves, optional = legal_moves(game), optional_moves(game)
        deadline = self._deadline(history, table, seq) if table.opening.clock else None
        return Prompt(seq, game.phase, game.turn, deadline, moves, optional)

    def _deadline(self, history: History, table: Table, seq: int) -> datetime | None:
        if not has_a_deadline(table):
            return None
        recovered = self._outages.recovered if seq == len(history.entries) else 0
        return self._clock.in_store_time(turn_end(table, history.entries, seq, recovered))

    def view(self, history: History, viewer: Seat | None, seq: int) -> GameView:
        table = history.table_seen_by(viewer, seq)
        opening = table.opening
        ends = round_end(table, history.entries) if opening.time_limit_millis else None
        offline, late = self.absences(history) if seq == len(history.entries) else ((), ())
        return view_as(
            GameView,
            table.game,
            viewer,
            game_id=opening.game_id,
            prompt=self._prompt(history, table, viewer, seq),
            server_time=self._clock.store_time(),
            players=players(table, history.secrets),
            clock=opening.clock,
            pause=opening.pause,
            hosted=opening.hosted,
            given_deals=opening.given_deals,
            replaced=table.replaced,
            away=tuple(seat for seat in SEATS if seat in table.away) if table.away else (),
            banks=table.banks,
            time_limit_millis=opening.time_limit_millis,
            round_ends=None if ends is None else self._clock.in_store_time(ends),
            last_hand=table.last_hand,
            offline=offline,
            overdue=late,
            no_hints=opening.no_hints,
            host_seat=table.host_seat,
            games_won=games_won(table, history.secrets),
        )

    def absences(self, history: History) -> tuple[tuple[Seat, ...], tuple[Seat, ...]]:
        """The seats that are offline now, and those that are overdue."""
        offline, now = self._presence.offline(history), self._clock.now()
        if now - history.played_at < OVERDUE_MILLIS:
            return offline, ()
        return offline, overdue(history.table, history.entries, self._outages.recovered, now)

    def export(self, history: History, role: Role) -> Iterator[str]:
        """The log as of now, in pieces made on demand, so that a slow reader holds no copy of it."""
        entries, table, count = history.entries, history.table, history.exportable(role)
        over = table.game.phase is OVER and count == len(entries)
        seal = self._signer.seal(table.opening.game_id, entries[count - 1], entries[-1], over)
        pieces = (entries[start : min(start + _PIECE, count)] for start in range(0, count, _PIECE))
        return chain((log_text(entry.line for entry in piece) for piece in pieces), [log_text([seal.line])])
