"""The whole referee, in process. Each transport is a thin layer over this."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import AsyncGenerator, AsyncIterable, AsyncIterator, Iterable, Mapping, Sequence
from datetime import datetime

from referee.engine.notation import parse_seat, parse_team
from referee.engine.refusals import Malformed
from referee.engine.seats import Seat
from referee.log.seal import Signer
from referee.protocol import (
    Audited,
    Created,
    GamePage,
    GameSummary,
    GameView,
    Hint,
    Invitation,
    Joined,
    NamedFile,
    Player,
    Receipt,
    Rejoined,
    Rematch,
    Setup,
    Tallied,
    Update,
)
from referee.protocol.arguments import (
    audit_terms,
    expect,
    expect_labels,
    expect_numbers,
    expect_text,
    file_bytes,
)
from referee.protocol.replies import GameState
from referee.protocol.setup import GivenMove, expect_setup
from referee.protocol.tallies import checked_files, tally_terms
from referee.protocol.tokens import Role
from referee.service.access.callers import CREATORS, VIEWERS, Bearer, Caller, an_id, require
from referee.service.access.keys import Keys, claim
from referee.service.access.limits import (
    Limits,
    check_entropy,
    check_player,
    check_request_id,
    check_setup,
    check_streams,
)
from referee.service.admin.catalogue import Catalogue
from referee.service.admin.erasure import forget_player
from referee.service.admin.listings import Period
from referee.service.admin.results import Results
from referee.service.admin.retention import Retention
from referee.service.games import commands
from referee.service.games.authentication import authenticate, issue
from referee.service.games.bot_seats import BotSeats
from referee.service.games.capacity import Capacity
from referee.service.games.creation import Creation
from referee.service.games.hints import hint_for
from referee.service.games.history import History
from referee.service.games.rematches import Rematches
from referee.service.games.repository import GameRepository
from referee.service.games.seating import Seating, invitation
from referee.service.games.timeouts import Timeouts
from referee.service.runtime.audit_workers import AuditWorkers, received
from referee.service.runtime.runtime import Runtime
from referee.service.runtime.store_guard import shutting_down, store_unavailable
from referee.service.runtime.worker_pool import WorkerPool
from referee.service.streams.presence import Presence
from referee.service.streams.relay import Relay
from referee.service.streams.streams import Streams
from referee.service.streams.updates import Updates
from referee.service.streams.watch import Watch
from referee.service.time.clock import Clock
from referee.service.time.outages import Outages
from referee.service.time.ticker import Ticker
from referee.store import Pulse, Store


class Referee:
    """Use it as `async with Referee(store, keys) as referee`, on one event loop.

    A call that is refused raises `Refused`, and one that makes no sense raises `Malformed`. Neither changes
    anything, except that after STORE_UNAVAILABLE the command may have been committed: repeat it with its
    request id. Clocks are looked at every `tick` seconds. With `keep_days`, a game that has been
    acknowledged is deleted that long after its end.
    """

    def __init__(
        self,
        store: Store,
        keys: Keys,
        *,
        limits: Limits | None = None,
        tick: float = 0.5,
        keep_days: float | None = None,
    ) -> None:
        if isinstance(store, type) or not hasattr(store, "shared"):
            raise Malformed("store must be a Store, such as MemoryStore() or SqliteStore(path).")
        expect("keys", keys, Keys, "Keys, such as Keys.load(path)")
        expect("limits", limits, Limits | None, "Limits, such as Limits(open_games=5000)")
        self.keys, self.limits = keys, limits or Limits()
        runtime = self._runtime = Runtime(store)
        clock = Clock(store)
        outages = Outages(runtime, clock, tick)
        self._games = GameRepository(runtime, clock, outages, self.limits, self._on_change)
        self._bots = BotSeats(runtime, self._games)
        self._timeouts = Timeouts(runtime, self._games, self._bots)
        presence = Presence(runtime, clock, outages)
        self._updates = Updates(Signer(bytes.fromhex(keys.signing_key)), clock, outages, presence)
        self._streams = Streams(runtime, self._games, self._updates, presence)
        self._creation = Creation(keys, self._games, Capacity(runtime, self.limits.open_games))
        self._seating = Seating(keys, self._games)
        self._rematches = Rematches(runtime, keys, self._games, self._creation)
        self._catalogue = Catalogue(runtime, self._games)
        self._results = Results(runtime, self._catalogue, clock)
        self._retention = Retention(runtime, self._catalogue, clock, keep_days)
        self._ticker = Ticker(
            runtime.tasks, outages, tick, on_tick=self._on_tick, on_cut_off=self._on_cut_off
        )
        pool = self._worker_pool = WorkerPool()
        self._audit_workers = defaultdict[object, AuditWorkers](
            lambda: AuditWorkers(pool, self.limits.audits)
        )
        self._exports: Counter[Caller] = Counter()

    def _on_change(self, history: History) -> None:
        # It has been fixed, or is a new game under the same id.
        self._runtime.tasks.quarantined.discard(history.table.opening.game_id)
        self._bots.start(history)

    async def _on_tick(self, pulse: Pulse) -> None:
        await self._timeouts.fire_due(pulse)
        await self._streams.poll()
        await self._streams.announce_absences()
        self._retention.sweep_if_due()

    def _on_cut_off(self) -> None:
        """Clocks may be running on other nodes. Heartbeats from here would hide that from a player."""
        self._streams.end_all(store_unavailable())

    async def __aenter__(self) -> Referee:
        """Raises `StoreError` or `WrongKeys`."""
        if self._runtime.stopping:  # it would take moves, but its bots and clocks would stand still
            raise RuntimeError("A Referee starts only once. Make a new one on the same store.")
        store = self._runtime.store
        await store.open(self._streams.follow)
        try:
            await claim(store, self.keys)
            await self._ticker.start()
            await self._streams.presence.sync()
        except BaseException:
            await store.close()
            raise
        return self

    async def __aexit__(self, *error: object) -> None:
        self.end_watches()
        await self._runtime.tasks.stop()
        await self._worker_pool.close()
        self._runtime.guard.closed = True
        await self._runtime.store.close()

    def end_watches(self) -> None:
        """The first step of stopping: ends every watch, and stops the bots and clocks. Calls still work."""
        self._runtime.tasks.close()
        self._streams.end_all(shutting_down())

    @property
    def healthy(self) -> bool:
        """Whether it is running and its store answers."""
        return self._ticker.healthy and not self._runtime.stopping

    @property
    def statistics(self) -> Mapping[str, int]:
        """Counts for monitoring, which any thread may read. One that is still 0 may be missing."""
        runtime = self._runtime
        return {
            **runtime.counts,
            "store_failures": runtime.guard.failures,
            "cached_games": len(self._games.cache),
        }

    async def authenticate(self, token: str) -> Caller:
        """The caller that a token, an invite or the operator key stands for."""
        expect("token", token, str, "text")
        return await authenticate(self.keys, self._games, self._runtime.scheduler, token)

    async def create_game(
        self, caller: Caller, setup: Setup | None = None, *, request_id: str = ""
    ) -> Created:
        require(caller, *CREATORS)
        expect_setup(setup)
        setup = setup or Setup()
        if setup.players:
            require(caller, Role.OPERATOR)
        check_request_id(request_id, secret=not setup.players)
        check_setup(self.limits, setup)
        return await self._creation.create(setup, request_id)

    async def get_invitation(self, caller: Caller) -> Invitation:
        """The game's terms, who sits where, and the seats that this invite can still take."""
        return invitation(await self._read(caller, Role.INVITE), caller)

    async def join_game(
        self,
        caller: Caller,
        player: Player | None = None,
        *,
        seat: str | None = None,
        entropy: bytes = b"",
        request_id: str = "",
    ) -> Joined:
        """Takes the invite's seat. A table invite takes `seat`, or the first that is free."""
        require(caller, Role.INVITE)
        player = player or Player()
        check_request_id(request_id, secret=True)
        check_player(self.limits, player)
        check_entropy(entropy)
        wanted = None if seat is None else parse_seat(seat)
        return await self._seating.join(caller, wanted, player, entropy, request_id)

    async def rematch(self, caller: Caller, *, entropy: bytes = b"", open_only: bool = False) -> Rejoined:
        """Takes the same seat in the next game. With `open_only`, it creates that game and takes no seat."""
        history = await self._read(caller, Role.SEAT)
        check_entropy(entropy)
        assert caller.seat is not None
        return await self._rematches.accept(history, caller.seat, entropy, open_only)

    async def get_rematch(self, caller: Caller) -> Rematch:
        """Who has accepted so far. The host and spectators also get their token for the next game."""
        return await self._rematches.progress(await self._read(caller, *VIEWERS), caller)

    async def make_move(
        self, caller: Caller, move: GivenMove, *, request_id: str = "", expected_seq: int | None = None
    ) -> Update:
        """The move's own entries, and the view after them. `move` may be text, such as "4 uptown" or "ready"."""
        decide = commands.move(caller, move, request_id, expected_seq)
        history, span = await self._games.command(caller.game_id, decide)
        return self._updates.update(history, caller.seat, span.first - 1, span.last, view=True)

    async def get_game(self, caller: Caller, *, at_seq: int | None = None) -> GameView:
        history = await self._read(caller, *VIEWERS)
        if at_seq is None:
            return self._updates.view(history, caller.seat, len(history.entries))
        expect_numbers(at_seq=at_seq)
        if at_seq < 1:
            raise Malformed("Entries are numbered from 1.")
        history.check_cursor(at_seq)
        await self._runtime.scheduler.wait_for_slice(caller)  # a past view is a replay
        return self._updates.view(history, caller.seat, at_seq)

    async def get_hint(self, caller: Caller) -> Hint:
        """What the bot would do, and why. Only for the seat on turn."""
        view = await self.get_game(require(caller, Role.SEAT))
        await self._runtime.scheduler.wait_for_slice(caller)
        return hint_for(view)

    async def _read(self, caller: Caller, *roles: Role) -> History:
        require(caller, *roles)
        history = await self._games.read(caller.game_id)
        history.admit(caller)
        return history

    def watch_game(
        self, caller: Caller, *, after: int = 0, views: bool = False, heartbeat: float | None = None
    ) -> Watch:
        """The entries after `after`, then live. With `heartbeat`, no silence lasts more seconds than that."""
        require(caller, *VIEWERS)
        expect_numbers(after=after)
        return Watch(self._streams, caller, after, views, heartbeat)

    def relay(self, caller: Caller, *, heartbeat: float | None = None) -> Relay:
        """One stream for any number of seats and games."""
        require(caller, Role.OPERATOR)
        return Relay(self._streams, self._results, heartbeat)

    async def export_log(self, caller: Caller) -> str:
        """The sealed log through the last finished hand, or all of it once the game is over."""
        return "".join([piece async for piece in self._export(caller)])

    async def _export(self, caller: Caller) -> AsyncIterator[str]:
        for piece in self._updates.export(await self._read(caller, *VIEWERS), caller.role):
            await self._runtime.scheduler.wait_for_slice(caller)
            yield piece

    async def export_pieces(self, caller: Caller) -> AsyncGenerator[str]:
        """`export_log` for a slow reader. It keeps its game in memory, so these are counted as streams are."""
        check_streams(self.limits, require(caller, *VIEWERS).role, self._exports[caller])
        self._exports[caller] += 1
        try:
            async for piece in self._export(caller):
                yield piece
        finally:
            self._exports -= Counter([caller])

    def _workers_for(self, caller: Caller) -> AuditWorkers:
        """Strangers, holders of tokens and the operator each have their own, so none can block another's."""
        return self._audit_workers[caller.role is Role.CREATOR, isinstance(caller, Bearer)]

    async def audit_game(
        self, caller: Caller, *, solve: bool = False, replay: bool = False, page: bool = False
    ) -> Audited:
        require(caller, *VIEWERS)
        async with self._workers_for(caller).place() as workers:
            log = await self.export_log(caller)
            return await workers.audit(
                log.encode(), public_key=self.keys.public_keys[0], solve=solve, replay=replay, page=page
            )

    async def audit_record(
        self,
        caller: Caller,
        file: bytes | str | AsyncIterable[bytes],
        *,
        name: str = "",
        preset: str = "",
        options: Mapping[str, bool | int | str] | None = None,
        answers: Iterable[str] = (),
        public_key: str | Iterable[str] = "",
        receipts: Sequence[Receipt | str] = (),
        solve: bool = False,
        replay: bool = False,
        page: bool = False,
        generated: bool = False,
    ) -> Audited:
        """The audit of a log or a record, whole or in pieces, made in a process of its own."""
        require(caller, *CREATORS)
        expect_text(name=name, preset=preset)
        terms = audit_terms(options, answers, public_key, receipts)
        async with self._workers_for(caller).place() as workers:
            data = await received(file) if isinstance(file, AsyncIterable) else file_bytes("file", file)
            return await workers.audit(
                data,
                name=name,
                preset=preset,
                solve=solve,
                replay=replay,
                page=page,
                generated=generated,
                **terms,
            )

    async def tally_files(
        self,
        caller: Caller,
        files: Iterable[NamedFile],
        *,
        roster: str = "",
        rank_by: str | Iterable[str] = (),
        preset: str = "",
        options: Mapping[str, bool | int | str] | None = None,
        answers: Iterable[str] = (),
        public_key: str | Iterable[str] = "",
    ) -> Tallied:
        """What `referee tally` gives for a folder of these files. `roster` is the name of one of them."""
        require(caller, *CREATORS)
        expect_text(preset=preset)
        terms = tally_terms(roster, rank_by, audit_terms(options, answers, public_key, ()))
        async with self._workers_for(caller).place() as workers:
            return await workers.tally(checked_files(files), preset=preset, **terms)

    async def replace_seat(
        self,
        caller: Caller,
        seat: str,
        *,
        bot: bool = False,
        player: Player | None = None,
        request_id: str = "",
    ) -> str:
        """Gives the seat to a bot, or in a hosted game to `player`. Otherwise returns a new invite.

        In a game with reserved seats, that invite is for `player`, or else for whom the seat was reserved.
        """
        require(caller, Role.HOST)
        check_request_id(request_id)
        if player is not None:
            check_player(self.limits, player)
            if bot:
                raise Malformed("A seat goes to a bot or to a player, not both.")
        return await self._seating.replace(
            caller, parse_seat(seat), commands.BOT if bot else player, request_id
        )

    async def issue_token(self, caller: Caller) -> str:
        """A token for a user's own device: a player's in a hosted game, or for any other viewer a spectator's."""
        if isinstance(caller, Bearer):
            require(caller, Role.OPERATOR)
        return str(issue(self.keys, await self._read(caller, *VIEWERS), caller))

    async def set_away(
        self, caller: Caller, away: bool = True, seat: str | None = None, *, request_id: str = ""
    ) -> None:
        """A bot moves for the seat until it is back. Name the `seat` as the host, or to cover for another player."""
        require(caller, Role.SEAT, Role.HOST)
        expect("away", away, bool, "True or False")
        named = caller.seat if seat is None else parse_seat(seat)
        if named is None:
            raise Malformed("The host must name the seat that is away or back.")
        if away:
            decide = commands.go_away(caller, named, request_id, self.limits.absences, self._absent)
        else:
            decide = commands.come_back(caller, named, request_id)
        await self._games.command(caller.game_id, decide)

    def _absent(self, history: History) -> tuple[Seat, ...]:
        return commands.coverable(history.table, *self._updates.absences(history))

    async def call_last_hand(self, caller: Caller, *, request_id: str = "") -> None:
        """The hand in play is finished, and then the higher total wins."""
        require(caller, Role.HOST)
        await self._games.command(caller.game_id, commands.call_last_hand(caller, request_id))

    async def abandon_game(self, caller: Caller, *, request_id: str = "") -> None:
        require(caller, Role.HOST)
        await self._games.command(caller.game_id, commands.abandon(caller, request_id))

    async def forfeit_game(self, caller: Caller, team: str, *, request_id: str = "") -> None:
        """Gives the game against `team`, "NS" or "EW", also before the deal."""
        require(caller, Role.HOST)
        await self._games.command(caller.game_id, commands.forfeit(caller, parse_team(team), request_id))

    async def list_games(
        self,
        caller: Caller,
        *,
        state: GameState | None = None,
        unacknowledged: bool = False,
        labels: Mapping[str, str] | None = None,
        page_size: int = 100,
        page_token: str = "",
        player_id: str = "",
        created_since: datetime | None = None,
        created_before: datetime | None = None,
        ended_since: datetime | None = None,
        ended_before: datetime | None = None,
    ) -> GamePage:
        """Oldest first. An ended game is `unacknowledged` until `acknowledge_game`, whatever restarts."""
        require(caller, Role.OPERATOR)
        expect_labels(labels)
        expect_numbers(page_size=page_size)
        expect("page_token", page_token, str | None, "text")
        period = Period.of(
            created_since=created_since,
            created_before=created_before,
            ended_since=ended_since,
            ended_before=ended_before,
        )
        return await self._catalogue.page(
            state, unacknowledged, dict(labels or {}), page_size, page_token, player_id, period
        )

    def finished_games(self, caller: Caller, *, poll: float = 1) -> AsyncIterator[GameSummary]:
        """Each ended game within `poll` seconds, and again until it is acknowledged, until the referee stops."""
        require(caller, Role.OPERATOR)
        return self._results.each_until_acknowledged(poll)

    async def acknowledge_game(self, caller: Caller, game_id: str) -> None:
        require(caller, Role.OPERATOR)
        await self._catalogue.acknowledge(an_id(game_id))

    async def delete_game(self, caller: Caller, game_id: str) -> None:
        """Only a game that has ended, or is damaged."""
        require(caller, Role.OPERATOR)
        await self._catalogue.delete(an_id(game_id))

    async def forget_player(self, caller: Caller, player_id: str) -> None:
        """Erases the player's name, reservations and index entries from every game. The id stays in the logs."""
        require(caller, Role.OPERATOR)
        await forget_player(self._runtime, self._games, player_id)
