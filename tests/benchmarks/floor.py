"""The floor: a bare grpc.aio server with the referee's messages and group commit, and no rules.

At start it records a hand from a real referee. Every table then gets that hand's messages, whatever is played.
For each move it parses the request, commits the move's lines to SQLite, and serializes messages that are
already built. It has the referee's event loop, gRPC options and collector settings.
"""

import asyncio
import itertools
import random
import sqlite3
import sys
from collections import defaultdict
from contextlib import AsyncExitStack
from typing import NamedTuple

import grpc
import uvloop

from referee import Rules
from referee.engine.seats import SEATS
from referee.protocol import Player, Setup
from referee.server.node import LEAN
from referee.server.process import settle_memory
from referee.service import Caller, Keys, Referee
from referee.store import Append, MemoryStore, Row
from referee.store.group_commit import GroupCommit
from referee.store.sqlite.worker import Worker
from referee.v1 import referee_pb2 as pb
from referee.v1 import referee_pb2_grpc
from referee.wire.encoder import move_bytes, stream_bytes
from tests.benchmarks.tables import ENDLESS


class Step(NamedTuple):
    rows: list[Row]
    answer: pb.MakeMoveResponse | None
    told: list[pb.PlayResponse]
    """To each seat. A WatchGameResponse has the same bytes."""


async def record():
    store, rng, steps, answer = MemoryStore(), random.Random(1), [], None
    async with Referee(store, Keys()) as referee, AsyncExitStack() as stack:
        setup = Setup(Rules().amended(ENDLESS), players=dict.fromkeys(SEATS, Player("player-1", "player-1")))
        game_id = (await referee.create_game(Caller.operator(), setup)).game_id
        callers = [Caller.player(game_id, seat) for seat in SEATS]
        watches = [await stack.enter_async_context(referee.watch_game(caller)) for caller in callers]
        while True:
            updates = [await anext(watch) for watch in watches]
            rows = (await store.read(game_id, updates[0].entries[0].seq - 1)).rows
            steps.append(Step(rows, answer, [pb.PlayResponse.FromString(stream_bytes(u)) for u in updates]))
            if updates[0].receipts:
                return steps
            seat = SEATS.index(updates[0].prompt.turn)
            move = rng.choice(updates[seat].prompt.legal_moves)
            made = await referee.make_move(callers[seat], move, request_id=str(len(steps)))
            answer = pb.MakeMoveResponse.FromString(move_bytes(made))


class Floor(referee_pb2_grpc.RefereeServiceServicer):
    """A token is a table's number and a seat's."""

    def __init__(self, steps, path):
        self._steps, self._numbers = steps, itertools.count()
        self._at, self._queues = defaultdict(int), defaultdict(dict)
        self._database = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
        self._database.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
            "CREATE TABLE entries (game INTEGER, seq INTEGER, line TEXT, request TEXT, UNIQUE (game, seq))"
        )
        worker = Worker("writer")
        self._commits = GroupCommit(lambda changes, done: worker.start(lambda: self._write(changes), done))

    def _write(self, changes):
        rows = [(c.game_id, c.after + at, *row) for c in changes for at, row in enumerate(c.rows)]
        marks = ",".join(["(?,?,?,?)"] * len(rows))
        self._database.execute(f"INSERT INTO entries VALUES {marks}", [*itertools.chain(*rows)])
        return [None] * len(changes)

    async def _move(self, table, mover=None, request_id=""):
        self._at[table] += 1
        step = self._steps[self._at[table]]
        await self._commits.add(Append(table, step.told[0].events[0].seq, step.rows, "playing", None))
        for seat, queue in self._queues[table].items():
            told = step.told[seat]
            if seat == mover:
                told = pb.PlayResponse(answers=[pb.Answer(request_id=request_id, seq=told.prompt.seq)])
                told.MergeFrom(step.told[seat])
            queue.put_nowait(told)
        return step.answer

    async def CreateGame(self, request, context):
        table = next(self._numbers)
        return pb.CreateGameResponse(invites=[pb.Invite(code=f"{table:060} {seat}") for seat in range(4)])

    async def JoinGame(self, request, context):
        return pb.JoinGameResponse(token="{:060} {}".format(*_caller(context)))

    async def MakeMove(self, request, context):
        return await self._move(_caller(context)[0])

    async def WatchGame(self, request, context):
        table, seat = _caller(context)
        queue = self._queues[table][seat] = asyncio.Queue()
        await context.write(self._steps[0].told[seat])
        while True:
            await context.write(await queue.get())

    async def Play(self, requests, context):
        async def read_moves(table, seat):
            while (request := await context.read()) is not grpc.aio.EOF:
                await self._move(table, seat, request.move.request_id)

        start = await context.read()
        reader = asyncio.create_task(read_moves(*_caller(context)))
        try:
            await self.WatchGame(start, context)
        finally:
            reader.cancel()


def _caller(context):
    _, table, seat = dict(context.invocation_metadata())["authorization"].split()
    return int(table), int(seat)


async def serve(path):
    server = grpc.aio.server(options=LEAN)
    referee_pb2_grpc.add_RefereeServiceServicer_to_server(Floor(await record(), path), server)
    port = server.add_insecure_port("127.0.0.1:0")
    await server.start()
    settle_memory()
    print(f"Listening on 127.0.0.1:{port}", flush=True)
    await server.wait_for_termination()


if __name__ == "__main__":
    uvloop.run(serve(sys.argv[1]))
