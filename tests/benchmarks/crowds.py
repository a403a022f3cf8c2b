"""The loads that could starve a move, and the stored games that they need.

A load is given a way to connect and those games. It runs until it is served or cancelled, and calls `served`
for each answer, which shows that it was not simply shut out.
"""

import asyncio
import gzip
import itertools
import json
import os
from base64 import b64encode
from typing import NamedTuple

from referee.log.files import MAX_FILE_BYTES
from referee.protocol import Setup
from referee.service import Caller, Limits
from referee.v1 import game_pb2
from referee.v1 import referee_pb2 as pb
from tests.operations.prepared import prepare, spectated_game


class Stored(NamedTuple):
    operator_key: str
    short: str
    """The spectator token of a game of ten hands."""
    long: list[str]
    """Those of games of 500 hands. Two of them do not fit in the cache."""


def store_games(data, hands=500, labelled=1000):
    async def label(referee):
        limits, face = Limits(), "\N{PLAYING CARD ACE OF SPADES}"  # four bytes
        names = (f"{at}".ljust(limits.label_chars, face) for at in range(limits.labels))
        setup = Setup(labels=dict.fromkeys(names, face * limits.label_chars))
        await asyncio.gather(*(referee.create_game(Caller.operator(), setup) for _ in range(labelled)))
        return referee.keys.operator_key

    return Stored(
        prepare(data, label), spectated_game(data, 10), [spectated_game(data, hands) for _ in range(3)]
    )


async def _read_all(connection, rpc, token, request, served):
    ended = asyncio.Event()
    connection.open(rpc, token, request, lambda data: ended.set() if data is None else served())
    await ended.wait()


async def _spectators(connect, token, count, served):
    request = pb.WatchGameRequest(views=True)
    await asyncio.gather(
        *(_read_all(each, "WatchGame", token, request, served) for each in await connect(count))
    )


async def spectators_1000(connect, stored, served):
    await _spectators(connect, stored.short, 1000, served)


async def spectators_of_500_hands(connect, stored, served):
    await _spectators(connect, stored.long[0], 40, served)


async def spectators_that_never_read(connect, stored, served):
    for connection in await connect(200):
        connection.open("WatchGame", stored.long[0], pb.WatchGameRequest(views=True), lambda data: None)
        connection.pause_reading()
    await _spectators(connect, stored.long[0], 1, served)
    await asyncio.Future()


async def made_up_tokens(connect, stored, served):
    [connection] = await connect(1)
    for token in itertools.cycle(stored.long):
        made_up = f"{token.rpartition('_')[0]}_{os.urandom(16).hex()}"
        await _read_all(connection, "GetGame", made_up, pb.GetGameRequest(), _wrongly_let_in)
        served()
        await asyncio.sleep(0.01)


def _wrongly_let_in():
    raise AssertionError("a made-up token was let in")


async def exports_of_cold_games(connect, stored, served):
    async def export(connection, token):
        while True:
            await _read_all(connection, "ExportLog", token, pb.ExportLogRequest(), served)

    await asyncio.gather(*map(export, await connect(len(stored.long)), stored.long))


async def listings(connect, stored, served):
    [connection], request = await connect(1), pb.ListGamesRequest(page_size=1000)
    while True:
        page = await connection.call("ListGames", stored.operator_key, request)
        request.page_token = pb.ListGamesResponse.FromString(page).next_page_token
        served()


async def games_of_four_bots(connect, stored, served):
    [connection] = await connect(1)
    north, *others = range(game_pb2.SEAT_NORTH, game_pb2.SEAT_WEST + 1)
    request = pb.CreateGameRequest(options={"target": "0", "max_hands": "500"}, bots=others)
    for _ in range(100):
        host = pb.CreateGameResponse.FromString(await connection.call("CreateGame", "", request)).host_token
        await connection.call("ReplaceSeat", host, pb.ReplaceSeatRequest(seat=north, bot=True))
        served()
    await asyncio.Future()


async def idle_uploads(connect, stored, served):
    """Only the operator's audits count as served."""
    operator, *strangers = await connect(9)
    for connection in strangers:
        connection.open("AuditRecord", "", pb.AuditRecordRequest(), lambda data: None, more=True)
    await asyncio.sleep(0.5)
    request = pb.AuditGameRequest(game_id=stored.short.split("_")[1])
    while True:
        await operator.call("AuditGame", stored.operator_key, request)
        served()


async def gzipped_files(connect, stored, served):
    """The largest file, as 43 KB of gzipped JSON."""
    packed = gzip.compress(json.dumps({"file": b64encode(bytes(MAX_FILE_BYTES)).decode()}).encode())

    async def upload(connection):
        while True:
            await connection.call_with_gzipped_json("AuditFile", packed)
            served()

    await asyncio.gather(*map(upload, await connect(2)))


LOADS = (
    spectators_1000,
    spectators_of_500_hands,
    spectators_that_never_read,
    made_up_tokens,
    exports_of_cold_games,
    listings,
    games_of_four_bots,
    idle_uploads,
    gzipped_files,
)
ONLY_ON_THE_WEB = (gzipped_files,)
