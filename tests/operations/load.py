"""Tables that play game after game through the Python client, and remember all that they were told."""

import asyncio
import itertools
from collections import Counter, defaultdict
from contextlib import AsyncExitStack, asynccontextmanager

from referee import CLAIM, Rules, Seat
from referee.audit import audit
from referee.bots import choose
from referee.client import AsyncClient
from referee.engine.outcome import move_event, move_in
from referee.log.entries import read_entries
from referee.log.events import BankSpent, LastHandCalled, PlayerAway, PlayerBack, PlayerJoined
from referee.protocol import Setup, TurnClock

PATIENCE = 240
PLAIN = {"rules": Rules(target=0, max_hands=1)}
LIVE = {
    "rules": Rules(target=0, max_hands=2, claims=True, ties="stand"),
    "clock": TurnClock(100, "forfeit", bank_millis=3_600_000),
    "time_limit_millis": 200,
    "bot_millis": 5,
}


class Witnessed:
    """One game, as its players saw it."""

    def __init__(self, created):
        self.created = created
        self.hashes = set()
        """(seq, hash) of each entry that was streamed or acknowledged."""
        self.moves = defaultdict(list)
        """Each seat's acknowledged moves."""
        self.receipts = set()
        self.absences = 0
        """How often East was told that it is away."""
        self.kinds = Counter()

    def saw(self, update):
        self.hashes.update((entry.seq, entry.hash) for entry in update.entries)
        self.receipts.update(map(str, update.receipts))

    def check(self, log, public_key):
        """Returns the number of entries."""
        entries = read_entries(log.splitlines()[:-1])
        assert self.hashes == {(entry.seq, entry.hash) for entry in entries}, "a witnessed entry was lost"
        events = [entry.event for entry in entries]
        assert sorted(event.seat for event in events if isinstance(event, PlayerJoined)) == sorted(Seat)
        self.kinds.update(map(type, events))
        assert self.kinds[PlayerAway] == self.absences, "an absence was lost or doubled"
        for seat in self.created.invites:
            logged = list(own_moves(events, seat))
            assert logged == [move_event(seat, move) for move in self.moves[seat]], "a move was doubled"
        assert events[-1].reason in (
            ("max-hands", "last-hand") if events[0].time_limit_millis else ("max-hands",)
        )
        report = audit(log, public_key=public_key, receipts=self.receipts)
        assert report.verdict == "clean", report.text()
        return len(entries)


def own_moves(events, seat):
    away = False
    for event in events:
        if isinstance(event, PlayerAway | PlayerBack) and event.seat == seat:
            away = isinstance(event, PlayerAway)
        elif (move := move_in(event)) and move[0] == seat and not away:
            yield event


class Load:
    """Two seats of a table use `Play`, and two `MakeMove` with `WatchGame`. Every third game has a bot seat.

    Every second is a timed round with claims, in which South draws on its bank and East keeps going away.
    """

    def __init__(self, clients):
        self._clients, self._tables = clients, []
        self._going = True
        self.games, self.moves = [], 0

    async def _table(self, number):
        for turn in itertools.count(number):
            setup = Setup(**LIVE if turn % 2 else PLAIN, bots="" if turn % 3 else "W")
            game = Witnessed(await self._clients[turn % len(self._clients)].create_game(setup))
            self.games.append(game)
            async with asyncio.TaskGroup() as seats:
                for place, invite in enumerate(game.created.invites.values()):
                    client = self._clients[place % len(self._clients)]
                    seats.create_task(self._seat(client, game, invite, two_way=place < 2))
            if not self._going:
                return

    async def _seat(self, client, game, invite, two_way):
        ticket, streamed, answered, turns, away = await client.join_game(invite), 0, 0, 0, False
        async with client.play(ticket) if two_way else client.watch_game(ticket, views=True) as watch:
            async for update in watch:
                for entry in update.entries:
                    assert entry.seq == streamed + 1
                    streamed = entry.seq
                game.saw(update)
                if away and any((move := move_in(each.event)) and move[0] == "E" for each in update.entries):
                    await client.set_away(ticket, away := False)
                if away or not (update.prompt and update.prompt.legal_moves and update.prompt.seq > answered):
                    continue
                view, answered, turns = update.view, update.prompt.seq, turns + 1
                if view.banks and ticket.seat == "E" and turns % 3 == 1:
                    await client.set_away(ticket, away := True)
                    game.absences += 1
                    continue
                if view.banks and ticket.seat == "S" and turns % 2:
                    await asyncio.sleep(0.11)
                move = (
                    CLAIM
                    if CLAIM in update.prompt.optional_moves
                    else choose(view, update.prompt.legal_moves)
                )
                if two_way:
                    await watch.move(move)
                else:  # with no expected_seq, so that only the request id stands between a retry and a double
                    game.saw(made := await client.make_move(ticket, move))
                    answered = made.entries[-1].seq - 1
                game.moves[ticket.seat].append(move)
                self.moves += 1

    def has_covered_a_live_table(self):
        """Call it after `finish`."""
        kinds = sum((game.kinds for game in self.games), Counter())
        return all(kinds[kind] for kind in (PlayerAway, PlayerBack, BankSpent, LastHandCalled))

    async def plays_on(self, moves=20):
        """Returns when so many more moves have been acknowledged."""
        target = self.moves + moves
        async with asyncio.timeout(PATIENCE):
            while self.moves < target:
                for table in self._tables:
                    assert not table.done(), table.result()
                await asyncio.sleep(0.005)

    async def finish(self, keys):
        """Lets the open games end, and holds each log to what was witnessed. Returns the number of entries."""
        self._going = False
        await asyncio.gather(*self._tables)
        client, listed, token = self._clients[0], [], ""
        while token or not listed:
            page = await client.list_games(page_token=token)
            listed, token = [*listed, *page.games], page.next_page_token
        assert sorted(game.game_id for game in listed) == sorted(game.created.game_id for game in self.games)
        logs = [await client.export_log(game.created.host_token) for game in self.games]
        return sum(game.check(log, keys.public_keys[0]) for game, log in zip(self.games, logs, strict=True))


@asynccontextmanager
async def load_on(*servers, tables):
    """Seats are split between the servers, and fail over to the others."""
    addresses = [server.address for server in servers]
    settings = {
        "operator_key": servers[0].keys.operator_key,
        "patience": PATIENCE,
        "first_patience": PATIENCE,
    }
    async with AsyncExitStack() as stack:
        orders = [addresses[first:] + addresses[:first] for first in range(len(addresses))]
        load = Load([await stack.enter_async_context(AsyncClient(order, **settings)) for order in orders])
        load._tables = [asyncio.create_task(load._table(number)) for number in range(tables)]
        try:
            yield load
        finally:
            for table in load._tables:
                table.cancel()
            await asyncio.wait(load._tables)
