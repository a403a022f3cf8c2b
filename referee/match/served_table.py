"""A table at which a side is a command. Its boards are the hands of one game on the match's referee."""

import asyncio
import errno
from collections.abc import Callable
from contextlib import AsyncExitStack, suppress
from datetime import datetime

import attrs

from referee.client_command import ClientCommand, ClientProcess, exit_text
from referee.engine.events import Dealt, Ending, Event, GameCreated, GameEnded, HandScored, HandThrownIn
from referee.engine.outcome import move_in
from referee.engine.refusals import Malformed, Refused
from referee.engine.rules import MAX_DEALS
from referee.engine.seats import SEATS, Seat, Tally, Team
from referee.log.events import TableEvent, TurnClock
from referee.match.logs import Logs
from referee.match.outcomes import Fault, Outcome, Replay, Seating, no_counts, outcome_of, refusal, timeout
from referee.match.server import MatchReferee
from referee.match.terms import Terms
from referee.match.workers import Worker, WorkerLost
from referee.protocol import Setup
from referee.service import Caller

_SECONDS_TO_LEAVE = 2
"""For a client to see the end of its game and exit."""
_SHORTAGES = (errno.EMFILE, errno.ENFILE, errno.ENOMEM, errno.EAGAIN)
"""Of files, memory or processes. They are no side's fault."""


class ServedTable:
    """It is played once, and ends at the first fault. `worker` moves for a side that is a function."""

    def __init__(
        self,
        terms: Terms,
        seating: Seating,
        boards: range,
        server: tuple[MatchReferee, str],
        worker: Worker | None,
        logs: Logs,
    ) -> None:
        self._terms, self._seating, self._boards = terms, seating, boards
        (self._referee, self._address), self._worker, self._logs = server, worker, logs
        self._clients: dict[Seat, ClientProcess] = {}
        self._faults: dict[Team, Fault] = {}
        self._log_name = seating.log_name(boards[0])

    def _setup(self) -> Setup:
        terms, rules = self._terms, self._terms.rules
        if not terms.games:  # no score may end it. `_follow` does, after the last board
            rules = attrs.evolve(rules, target=0, max_sets=0, max_hands=MAX_DEALS, ties="stand")
        return Setup(
            rules,
            dealer=terms.dealer(self._boards[0]),
            deals=[deal for board in self._boards for deal in terms.deals(board)],
            clock=TurnClock(round(terms.clock * 1000), "forfeit"),
            hints=False,
        )

    async def play(self, report: Callable[[Outcome], None]) -> None:
        created = await self._referee.create_game(Caller.operator(), self._setup())
        host = Caller.host(created.game_id)
        async with AsyncExitStack() as stack:
            stack.callback(self._kill_clients)  # in case the gentler way below fails
            stack.push_async_callback(self._close, host)
            async with asyncio.TaskGroup() as tasks:
                helpers = [tasks.create_task(self._seat(host, seat, created.invites[seat])) for seat in SEATS]
                helpers.append(tasks.create_task(self._expect_everybody(host)))
                await self._follow(host, report)
                for helper in helpers:
                    helper.cancel()

    async def _close(self, host: Caller) -> None:
        """The table's last board may decide the match, which cancels this. Its log must still be kept."""
        clearing = asyncio.create_task(self._clear_away(host))
        try:
            await asyncio.shield(clearing)
        finally:
            await clearing

    async def _clear_away(self, host: Caller) -> None:
        with suppress(Refused):  # it is over already, unless the match was stopped
            await self._referee.abandon_game(host)
        if self._terms.keeps_logs:
            self._logs.add(self._log_name, await self._referee.export_log(host))
        await asyncio.gather(
            *(asyncio.to_thread(each.stop, _SECONDS_TO_LEAVE) for each in self._clients.values())
        )
        await self._referee.delete_game(Caller.operator(), host.game_id)

    def _kill_clients(self) -> None:
        for client in self._clients.values():
            client.stop()

    async def _follow(self, host: Caller, report: Callable[[Outcome], None]) -> None:
        """Reports each board from the log, which alone decides what came first: a result or a fault."""
        terms, done, counts = self._terms, 0, no_counts()
        events: list[Event] = []
        since: datetime | None = None
        async with self._referee.watch_game(host) as watch:
            async for entry in (entry async for update in watch for entry in update.entries):
                event = entry.event
                if isinstance(event, TableEvent):
                    continue
                events.append(event)
                if since and (moved := move_in(event)):
                    counts[moved[0].team].moves += 1
                    counts[moved[0].team].seconds += (entry.time - since).total_seconds()
                since = entry.time
                if isinstance(event, Dealt) and not terms.games and event.hand == len(self._boards):
                    with suppress(Refused):
                        await self._referee.call_last_hand(host)
                ended = isinstance(event, GameEnded)
                if not ended and (terms.games or not isinstance(event, HandScored | HandThrownIn)):
                    continue
                for team in Team:
                    counts[team].refused += self._referee.refused.pop((host.game_id, team), 0)
                fault = await self._fault_in(event) if isinstance(event, GameEnded) else None
                if fault:
                    counts[fault.team].refused += fault.kind == "refused"
                was_dealt = any(isinstance(each, Dealt) for each in events)
                replay = Replay(self._log_name, None if terms.games else done + 1) if was_dealt else None
                report(outcome_of(terms, self._boards[done], events, counts, fault, replay))
                done, counts, events = done + 1, no_counts(), []
                if ended or done == len(self._boards):
                    return

    async def _fault_in(self, end: GameEnded) -> Fault | None:
        if end.by_host:
            assert end.winner is not None
            return self._faults[end.winner.other]
        if end.seat is None or (end.reason is Ending.RESIGNED and self._terms.games):
            return None
        if end.seat in self._clients:
            output = self._clients[end.seat].output
        else:
            assert self._worker is not None
            output = await self._worker.last_words(end.seat.team)
        if end.reason is Ending.RESIGNED:
            return Fault(end.seat.team, "resigned", "resigned", output)
        return timeout(self._terms, end.seat.team, output)

    async def _forfeit(self, host: Caller, fault: Fault) -> None:
        self._faults.setdefault(fault.team, fault)
        with suppress(Refused):  # after the end of the game, a client is free to exit
            await self._referee.forfeit_game(host, fault.team)

    async def _has_joined(self, host: Caller, seat: Seat) -> bool:
        return seat in (await self._referee.get_game(host)).players

    async def _expect_everybody(self, host: Caller) -> None:
        await asyncio.sleep(self._terms.startup)
        for seat, client in self._clients.items():
            if not await self._has_joined(host, seat):
                what = f"did not join within {self._terms.startup:g} s"
                await self._forfeit(host, Fault(seat.team, "absent", what, client.output))

    async def _seat(self, host: Caller, seat: Seat, invite: str) -> None:
        command = self._seating.side(seat.team).command
        if fault := await (
            self._run(host, seat, invite, command) if command else self._move_for(seat, invite)
        ):
            await self._forfeit(host, fault)

    async def _run(self, host: Caller, seat: Seat, invite: str, command: ClientCommand) -> Fault:
        try:
            client = self._clients[seat] = command.start(invite, self._address)
        except OSError as error:
            if error.errno in _SHORTAGES:
                raise
            return Fault(seat.team, "absent", f"could not be started: {error.strerror}")
        what = exit_text(await asyncio.wrap_future(client.exited))
        if await self._has_joined(host, seat):
            return Fault(seat.team, "crash", what, client.output)
        return Fault(seat.team, "absent", f"{what} before it joined", client.output)

    async def _move_for(self, seat: Seat, invite: str) -> Fault | None:
        """The function sees each board as it would at a local table: from the start of a game."""
        referee, terms, worker = self._referee, self._terms, self._worker
        assert worker is not None
        try:
            joined = await referee.join_game(await referee.authenticate(invite))
        except Refused:  # another seat has forfeited already
            return None
        me, board, answered = await referee.authenticate(joined.token), self._boards[0], 0
        news: list[Event] = []
        async with referee.watch_game(me) as watch:
            async for update in watch:
                for event in (entry.event for entry in update.entries):
                    if isinstance(event, Dealt) and (event.hand == 1 or not terms.games):
                        board = self._boards[0] + event.hand - 1
                        if board not in self._boards:  # dealt before `_follow` could call the last hand
                            return None
                        news = [GameCreated(terms.rules, event.dealer, Tally()), attrs.evolve(event, hand=1)]
                    elif not isinstance(event, TableEvent):
                        news.append(event)
                if not (update.prompt and update.prompt.legal_moves and update.prompt.seq >= answered):
                    continue
                try:
                    answer, news = await worker.answer(board, seat, news), []
                    if isinstance(answer, Fault):
                        return answer
                    answered = (await referee.make_move(me, answer)).entries[-1].seq
                except WorkerLost as lost:
                    return lost.fault
                except (Refused, Malformed) as error:
                    return refusal(seat.team, answer, error, await worker.last_words(seat.team))
        return None
