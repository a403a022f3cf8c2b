"""The whole referee, in process. Each transport is a thin layer over this."""

from __future__ import annotations

import os
from collections import Counter, defaultdict
from collections.abc import AsyncGenerator, AsyncIterable, AsyncIterator, Iterable, Mapping, Sequence

from referee.dealing import MAX_ENTROPY_BYTES
from referee.engine.events import Ending
from referee.engine.notation import parse_seat
from referee.engine.refusals import Malformed, Refused
from referee.engine.seats import SEATS
from referee.log.seal import Signer
from referee.protocol import (
    Audited,
    CallReason,
    Created,
    GamePage,
    GameSummary,
    GameView,
    Hint,
    Joined,
    NamedFile,
    Player,
    Receipt,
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
from referee.protocol.tokens import Role, Token
from referee.service.access.callers import CREATORS, VIEWERS, Bearer, Caller, an_id, require
from referee.service.access.keys import Keys, claim, derive
from referee.service.access.limits import Limits, check_player, check_request_id, check_setup, check_streams
from referee.service.access.tokens import new_token
from referee.service.admin.catalogue import Catalogue
from referee.service.admin.results import Results
from referee.service.games import commands
from referee.service.games.authentication import authenticate, issue
from referee.service.games.bot_seats import BotSeats
from referee.service.games.hints import hint_for
from referee.service.games.history import History
from referee.service.games.repository import GameRepository
from referee.service.games.timeouts import Timeouts
from referee.service.runtime.audit_workers import AuditWorkers, received
from referee.service.runtime.runtime import Runtime
from referee.service.runtime.store_guard import shutting_down, store_unavailable
from referee.service.runtime.worker_pool import WorkerPool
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
    request id. Clocks are looked at every `tick` seconds.
    """

    def __init__(self, store: Store, keys: Keys, *, limits: Limits | None = None, tick: float = 0.5) -> None:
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
        self._updates = Updates(Signer(bytes.fromhex(keys.signing_key)), clock, outages)
        self._streams = Streams(runtime, self._games, self._updates)
        self._catalogue = Catalogue(runtime, self._games)
        self._results = Results(runtime, self._catalogue, clock)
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
        nonce = request_id or os.urandom(32).hex()
        # A repeat names the same game, so its record needs no index across games.
        game_id = derive(self.keys, "hosted" if setup.players else "game", nonce)[:24]
        holders = [(Role.HOST, None), (Role.SPECTATOR, None)]
        invited = [(Role.INVITE, seat) for seat in SEATS if seat not in setup.bots]
        tokens = (
            []
            if setup.players
            else [new_token(self.keys, r, game_id, s, nonce) for r, s in (*holders, *invited)]
        )
        async with self._catalogue.room() as full:
            history, _ = await self._games.command(
                game_id, commands.create(game_id, setup, request_id, tokens, full)
            )
        if setup.players:
            return Created(game_id)
        host, spectator, *invites = tokens
        codes: dict[str, str] = {invite.seat: _invite(invite, history) for invite in invites if invite.seat}
        return Created(game_id, str(host), str(spectator), codes)

    async def join_game(
        self, caller: Caller, player: Player | None = None, *, entropy: bytes = b"", request_id: str = ""
    ) -> Joined:
        require(caller, Role.INVITE)
        assert isinstance(caller, Bearer) and caller.seat is not None  # only an invite gives this role
        player = player or Player()
        check_request_id(request_id, secret=True)
        check_player(self.limits, player)
        expect("entropy", entropy, bytes | bytearray, "bytes, such as os.urandom(32)")
        if len(entropy) > MAX_ENTROPY_BYTES:
            raise Refused(CallReason.TOO_LARGE, f"Entropy may have at most {MAX_ENTROPY_BYTES} bytes.")
        nonce = request_id or os.urandom(32).hex()
        token = new_token(self.keys, Role.SEAT, caller.game_id, caller.seat, nonce, str(caller.tenure))
        await self._games.command(caller.game_id, commands.join(caller, player, entropy, request_id, token))
        return Joined(caller.game_id, caller.seat, str(token))

    async def make_move(
        self, caller: Caller, move: GivenMove, *, request_id: str = "", expected_seq: int | None = None
    ) -> Update:
        """The move's own entries, and the view after them. `move` may be text, such as "4 uptown" or "ready"."""
        decide = commands.move(caller, move, request_id, expected_seq)
        history, span = await self._games.command(caller.game_id, decide)
        return self._updates.update(history, caller.seat, span.first - 1, span.last, view=True)

    async def get_game(self, caller: Caller, *, at_seq: int | None = None) -> GameView:
        history = await self._read(caller)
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

    async def _read(self, caller: Caller) -> History:
        require(caller, *VIEWERS)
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
        for piece in self._updates.export(await self._read(caller)):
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
    ) -> Audited:
        """The audit of a log or a record, whole or in pieces, made in a process of its own."""
        require(caller, *CREATORS)
        expect_text(name=name, preset=preset)
        terms = audit_terms(options, answers, public_key, receipts)
        async with self._workers_for(caller).place() as workers:
            data = await received(file) if isinstance(file, AsyncIterable) else file_bytes("file", file)
            return await workers.audit(
                data, name=name, preset=preset, solve=solve, replay=replay, page=page, **terms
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
        emptied, player = parse_seat(seat), commands.BOT if bot else player
        invite = new_token(
            self.keys, Role.INVITE, caller.game_id, emptied, "replace", request_id or os.urandom(32).hex()
        )
        decide = commands.replace(caller, emptied, player, request_id, invite, self.limits)
        history, _ = await self._games.command(caller.game_id, decide)
        return "" if bot or history.table.opening.hosted else _invite(invite, history)

    async def issue_token(self, caller: Caller) -> str:
        """A token for a user's own device: a player's in a hosted game, or for any other viewer a spectator's."""
        if isinstance(caller, Bearer):
            require(caller, Role.OPERATOR)
        return str(issue(self.keys, await self._read(caller), caller))

    async def set_away(
        self, caller: Caller, away: bool = True, seat: str | None = None, *, request_id: str = ""
    ) -> None:
        """A bot moves for the seat until it is back. A player speaks for its own seat, and the host names one."""
        require(caller, Role.SEAT, Role.HOST)
        check_request_id(request_id)
        expect("away", away, bool, "True or False")
        named = caller.seat if seat is None else parse_seat(seat)
        if named is None:
            raise Malformed("The host must name the seat that is away or back.")
        if caller.seat not in (None, named):
            raise Refused(CallReason.NOT_ALLOWED, "Only the host can speak for another seat.")
        await self._games.command(
            caller.game_id, commands.set_away(caller, named, away, request_id, self.limits)
        )

    async def call_last_hand(self, caller: Caller, *, request_id: str = "") -> None:
        """The hand in play is finished, and then the higher total wins."""
        require(caller, Role.HOST)
        check_request_id(request_id)
        decide = commands.once(
            caller, request_id, "last hand", lambda transaction: transaction.call_last_hand(by_host=True)
        )
        await self._games.command(caller.game_id, decide)

    async def abandon_game(self, caller: Caller, *, request_id: str = "") -> None:
        require(caller, Role.HOST)
        check_request_id(request_id)
        decide = commands.once(
            caller, request_id, "abandon", lambda transaction: transaction.end(Ending.ABANDONED, "abandon it")
        )
        await self._games.command(caller.game_id, decide)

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
    ) -> GamePage:
        """Oldest first. An ended game is `unacknowledged` until `acknowledge_game`, whatever restarts."""
        require(caller, Role.OPERATOR)
        expect_labels(labels)
        expect_numbers(page_size=page_size)
        expect("page_token", page_token, str | None, "text")
        return await self._catalogue.page(
            state, unacknowledged, dict(labels or {}), page_size, page_token, player_id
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


def _invite(token: Token, history: History) -> str:
    return str(token._replace(first_hash=history.entries[0].hash))
