"""A referee in process, on a store whose clock and faults the test controls."""

import asyncio
import time

from referee import Seat
from referee.audit import audit
from referee.bots import choose
from referee.protocol import Player, Setup
from referee.service import Caller, Keys, Referee
from referee.store import MemoryStore, StoreError

OPERATOR, KEYS = Caller.operator(), Keys()
CALLS = (
    "append",
    "read",
    "heads",
    "due",
    "pulse",
    "list_games",
    "count_open",
    "acknowledge",
    "delete",
    "erase",
    "purge",
)


class Time:
    """Stands still until it is moved. While it does, the store sees no gap between pulses."""

    def __init__(self):
        self.millis = int(time.time() * 1000)

    def __call__(self):
        return self.millis


class Faulty:
    """One node's way to a store. `fault(call)` may say "before" or "after" to fail that side of the work."""

    def __init__(self, store=None, shared=False):
        self.store, self.shared = store or MemoryStore(), shared
        self.fault = lambda call: None
        self.pulses = 0

    async def open(self, on_change):
        await self.store.open(lambda game_id: None)

    async def close(self):
        pass

    def fail_once(self, name, when):
        def fault(call):
            if call == name:
                self.fault = lambda call: None
                return when
            return None

        self.fault = fault

    def __getattr__(self, name):
        async def call(*args):
            when = self.fault(name) if name in CALLS else None
            if when == "before":
                raise StoreError("planted")
            answer = await getattr(self.store, name)(*args)
            self.pulses += name == "pulse"
            if when == "after":
                raise StoreError("planted")
            return answer

        return call


class SteadyStore(Faulty):
    """A jump of its time is no outage, as if pulses had come all along, unless `down` says so."""

    def __init__(self, store=None, time=None, shared=False):
        self.time = time or Time()
        super().__init__(store or MemoryStore(clock=self.time), shared)
        self.down = False

    async def pulse(self, gap):
        return await self.__getattr__("pulse")(gap if self.down or not gap else 2**50)

    async def after(self, millis):
        self.time.millis += millis
        await ticks(self)


def referee_on(store, **settings):
    return Referee(store, KEYS, **{"tick": 0.01, **settings})


async def hosted(referee, bots="", **terms):
    players = {seat: Player(f"id-{seat}", seat.word) for seat in Seat if seat not in bots}
    return (await referee.create_game(OPERATOR, Setup(players=players, bots=bots, **terms))).game_id


async def view(referee, game_id, seat=None):
    return await referee.get_game(Caller.player(game_id, seat) if seat else Caller.host(game_id))


async def next_move(referee, game_id):
    seen = await view(referee, game_id, (await view(referee, game_id)).turn)
    return Caller.player(game_id, seen.seat), choose(seen, seen.prompt.legal_moves)


async def play_until(referee, game_id, phase="over"):
    while (await view(referee, game_id)).phase != phase:
        await referee.make_move(*await next_move(referee, game_id))


async def events(referee, game_id, after=0):
    async with referee.watch_game(Caller.host(game_id), after=after) as watch:
        found = []
        async for update in watch:
            found += [entry.event for entry in update.entries]
            if update.prompt:
                break
        return found


async def verdict(referee, game_id):
    report = audit(await referee.export_log(Caller.host(game_id)), public_key=KEYS.public_keys[0])
    return [finding.message for finding in report.findings] or report.verdict


async def until(condition):
    async with asyncio.timeout(60):
        while not await condition():
            await asyncio.sleep(0.002)


async def ticks(store, count=3):
    """Returns once the referee has looked at its clocks that often."""
    target = store.pulses + count
    async with asyncio.timeout(60):
        while store.pulses < target:
            await asyncio.sleep(0.002)
