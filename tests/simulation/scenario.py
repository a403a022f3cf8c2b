"""Tables play on one node or two, through crashes, store faults, clock steps and busy spells."""

import asyncio
import itertools
from contextlib import suppress
from typing import NamedTuple

from referee import Refused, Rules
from referee.protocol import TurnClock
from referee.service import Caller, Keys, Limits, Referee
from tests.service.hosting import hosted
from tests.simulation.world import Link

TABLES, STORMY_SECONDS, UNSTARTED_SECONDS = 3, 90, 200
MOST_HANDS = 8
"""Once every player is away, the bots would play hundreds."""
REPEAT = ("STORE_UNAVAILABLE", "SHUTTING_DOWN")


class Trouble(NamedTuple):
    kind: str
    began: float
    ended: float


class Scenario:
    steps = (0.4, 1.5, 4, 3600, 86_400 * 30)
    """The seconds by which the wall clock may jump."""
    comes_back = True
    """Whether a player who finds the seat away takes it back."""

    def __init__(self, world, nodes):
        self.world, self.rng, self.keys = world, world.rng, Keys()
        self.nodes, self.links = [None] * nodes, [None] * nodes
        self.troubles, self.terms = [], {}
        self.told = []
        """Every (game, entry) that a caller was given."""
        self.answers = {}
        """For each request id, the entries at which it was said to be accepted."""
        self._ids = itertools.count()

    async def run(self):
        for at in range(len(self.nodes)):
            await self._start(at)
        for _ in range(TABLES):
            terms = self._terms()
            self.terms[await self._create(terms)] = terms
        people = [asyncio.create_task(job(game)) for game in self.terms for job in (self._play, self._watch)]
        until = self.world.now + STORMY_SECONDS
        while self.world.now < until:
            await asyncio.sleep(self.rng.expovariate(1 / 7))
            await self._trouble()
        await self._after_the_storm()
        for task in people:
            task.cancel()
        for ended in await asyncio.gather(*people, return_exceptions=True):
            if isinstance(ended, Exception):
                raise ended
        await asyncio.sleep(30)  # nobody calls, and every clock must run out by itself
        self.ended = self.world.now
        self.logs = {game: await self._close(game) for game in self.terms}
        for node in self.nodes:
            await node.__aexit__()

    async def _create(self, terms):
        return await hosted(self.rng.choice(self.nodes), **terms)

    async def _after_the_storm(self):
        pass

    def _terms(self):
        rng = self.rng
        clock = TurnClock(rng.choice([2000, 3000, 5000]), "forfeit" if rng.random() < 0.1 else "bot")
        return {
            "rules": Rules(target=1000, max_hands=MOST_HANDS),
            "clock": clock,
            "pause": rng.random() < 0.3,
            "bots": rng.choice(["", "E", "NES"]),
        }

    async def _close(self, game):
        with suppress(Refused):  # it is over
            await self.nodes[0].abandon_game(Caller.host(game))
        return await self.nodes[0].export_log(Caller.host(game))

    async def _start(self, at):
        self.links[at] = Link(self.world, shared=len(self.nodes) > 1)
        limits = Limits(unstarted_seconds=UNSTARTED_SECONDS, cached_entries=self.rng.choice([1, 50_000]))
        self.nodes[at] = await Referee(self.links[at], self.keys, limits=limits).__aenter__()

    async def _trouble(self):
        world, rng, began = self.world, self.rng, self.world.now
        kind = rng.choice(["crash", "blackout", "faults", "step", "step and back", "busy"])
        step = rng.choice([-1, 1]) * rng.choice(self.steps)
        if kind in ("crash", "blackout"):
            down = range(len(self.nodes)) if kind == "blackout" else [rng.randrange(len(self.nodes))]
            for at in down:
                self.links[at].dead = True
            for at in down:
                await self.nodes[at].__aexit__()
            world.error += step if len(down) == len(self.nodes) and rng.random() < 0.3 else 0
            await asyncio.sleep(rng.uniform(0.1, 8))
            ended = world.now
            for at in down:
                await self._start(at)
            self.troubles.append(Trouble("blackout" if len(down) == len(self.nodes) else kind, began, ended))
            return
        if kind == "faults":
            link = rng.choice(self.links)
            link.failing = True
            await asyncio.sleep(rng.uniform(0.1, 4))
            link.failing = False
        elif kind == "busy":
            world.now += rng.uniform(0.6, 8)
        else:
            world.error += step
            if kind == "step and back":
                await asyncio.sleep(rng.uniform(0.1, 4))
                world.error -= step
        self.troubles.append(Trouble(kind, began, world.now))

    async def _call(self, name, *args, **kwargs):
        """On any node, again until the answer is final."""
        while True:
            try:
                return await getattr(self.rng.choice(self.nodes), name)(*args, **kwargs)
            except Refused as refusal:
                if refusal.reason not in REPEAT:
                    raise
            await asyncio.sleep(self.rng.uniform(0.05, 0.4))

    async def _play(self, game):
        rng, terms = self.rng, self.terms[game]
        while not (view := await self._call("get_game", Caller.host(game))).end:
            people = [seat for seat in "NESW" if seat not in terms["bots"]]
            caller = Caller.player(game, view.turn if view.turn in people else rng.choice(people))
            if caller.seat in view.away and self.comes_back:
                await self._call("set_away", caller, False)
            prompt = (await self._call("get_game", caller)).prompt
            # Mostly prompt, at times right at the deadline, and at times not at all.
            await asyncio.sleep(
                terms["clock"].millis / 1000 * rng.choice([0.02] * 8 + [rng.uniform(0.9, 1.3), 3])
            )
            if prompt.legal_moves:
                one, other = ((rng.choice(prompt.legal_moves), str(next(self._ids))) for _ in range(2))
                racing = rng.choice([[one], [one], [one, one], [one, other]])
                await asyncio.gather(*(self._move(caller, *each, prompt.seq) for each in racing))

    async def _move(self, caller, move, request_id, seq):
        try:
            update = await self._call("make_move", caller, move, request_id=request_id, expected_seq=seq)
        except Refused as refusal:
            if refusal.reason not in ("STALE_SEQ", "WRONG_PHASE"):
                raise
        else:
            self.told += [(caller.game_id, entry) for entry in update.entries]
            self.answers.setdefault(request_id, set()).add(update.entries[0].seq)

    async def _watch(self, game):
        """With gaps, so that a game is sometimes in no node's memory."""
        cursor = 0
        while True:
            await asyncio.sleep(self.rng.uniform(0, 10))
            with suppress(Refused, TimeoutError):
                watch = self.rng.choice(self.nodes).watch_game(Caller.spectator(game), after=cursor)
                async with asyncio.timeout(self.rng.uniform(1, 10)), watch:
                    async for update in watch:
                        for entry in update.entries:
                            assert entry.seq == cursor + 1, "a stream skipped or repeated an entry"
                            cursor = entry.seq
                            self.told.append((game, entry))
