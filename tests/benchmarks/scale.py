"""What an idle stream costs, and whether anything costs more when the store or the game is ten times as large."""

import asyncio
import os
import sqlite3
import time
from contextlib import AsyncExitStack, closing
from tempfile import TemporaryDirectory

from referee.cli.data import DATABASE_FILE
from tests.benchmarks import audit, load
from tests.benchmarks.load import IDLE_TABLES, TABLES, Tally
from tests.benchmarks.relay import RelayedTable
from tests.benchmarks.tables import ONE_HAND
from tests.servers import Server

STORED_GAMES = 10_000, 100_000
HANDS = 10, 100
RELAYED_SEATS = 40_000


async def _kb_per_stream(server):
    """All that the process grows by, so the connections and the dealt games are in it."""
    before = load.resident_kb(server)
    async with load.idle_tables(server):
        return (load.resident_kb(server) - before) / (4 * IDLE_TABLES)


async def _stream_round(folder, bare):
    with load.floor(f"{folder}.db") if bare else Server(folder) as server:
        return await _kb_per_stream(server)


async def _relay_round(folder):
    """The games are in memory before the count starts, so it is the seats' alone."""
    with Server(folder, "--limit", f"cached_entries={10 * RELAYED_SEATS}") as server:
        async with load.relayed_tables(server, RELAYED_SEATS // 4) as tables:

            async def all_tables(step):
                for start in range(0, len(tables), TABLES):
                    await load.together(map(step, tables[start : start + TABLES]))
                return load.resident_kb(server)

            empty = load.resident_kb(server)
            games, seats = await all_tables(RelayedTable.create), await all_tables(RelayedTable.subscribe)
    return {
        "kb_per_relayed_seat": (seats - games) / RELAYED_SEATS,
        "kb_per_dealt_game": (games - empty) / len(tables),
    }


async def _fill(folder, games):
    """Plays fifty games of one hand, a tenth of them left open, and copies their rows under new ids."""
    with Server(folder) as server:
        async with load.referee_tables(server) as tables:
            await Tally().new_games(tables[: TABLES // 10])
            await Tally().new_games(tables[TABLES // 10 :], options=ONE_HAND)
        server.stop()
    with closing(sqlite3.connect(f"{folder}/{DATABASE_FILE}")) as database:
        database.executescript(f"""
            PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -200000;
            CREATE TEMP TABLE copies AS
            WITH RECURSIVE new (game) AS (SELECT {TABLES} + 1 UNION ALL SELECT game + 1 FROM new WHERE game < {games})
            SELECT game, 1 + game % {TABLES} AS original FROM new;
            CREATE TEMP TABLE played AS SELECT * FROM entries ORDER BY game, seq;
            CREATE INDEX played_by_game ON played (game);
            INSERT INTO games
            SELECT c.game, lower(hex(randomblob(12))), head, state, alarm_at + c.game, alarm_grace,
                created - c.game, labels, result, acknowledged, revision
            FROM copies c CROSS JOIN games g ON g.game = original;
            INSERT INTO privates SELECT c.game, private FROM copies c CROSS JOIN privates p ON p.game = original;
            INSERT INTO entries
            SELECT c.game, seq, line, request FROM copies c CROSS JOIN played p ON p.game = original;
        """)
        assert database.execute("SELECT count(*) FROM games").fetchone() == (games,)
    with open(f"{folder}/{DATABASE_FILE}", "rb") as file:
        os.fsync(file.fileno())


async def _on_store(folder):
    """The seconds from starting the process to listening, and then the CPU a move."""
    start = time.perf_counter()
    with Server(folder) as server:
        seconds = time.perf_counter() - start
        async with load.referee_tables(server) as tables:
            tally = await Tally(server.process.pid).new_games(tables)
        await asyncio.to_thread(server.stop)
    return seconds, tally.cpu_us()


async def _store_rounds(folder, count):
    for games in STORED_GAMES:
        await _fill(f"{folder}/{games}", games)
    rounds = []
    for _ in range(count):
        (start, move), (start_10x, move_10x) = [await _on_store(f"{folder}/{n}") for n in STORED_GAMES]
        figures = {
            "stored_move_growth": move_10x / move,
            "start_growth": start_10x / start,
            "move_cpu_us_10000_games": move,
            "move_cpu_us_100000_games": move_10x,
            "start_seconds_10000_games": start,
            "start_seconds_100000_games": start_10x,
        }
        rounds.append(load.progress("stored games:", figures))
    return rounds


async def _hand_rounds(folder, count):
    """Each round takes two hands, so the rounds lie around the hand that is named."""
    async with AsyncExitStack() as stack:
        sides = []
        for hand in HANDS:
            server = stack.enter_context(Server(f"{folder}/hand-{hand}"))
            tables = await stack.enter_async_context(load.referee_tables(server))
            await Tally().new_games(tables)
            for _ in range(hand - count - 1):
                await Tally().hand(tables)
            sides.append((server, tables))

        async def cost(server, tables, unary):
            await load.together(table.connect(unary) for table in tables)
            return (await Tally(server.process.pid).hand(tables)).cpu_us()

        rounds = []
        for _ in range(count):
            figures = {}
            for name, unary in (("play", False), ("unary", True)):
                early, late = [await cost(*side, unary) for side in sides]
                figures[f"hand_{name}_growth"] = late / early
                figures |= {f"{name}_cpu_us_hand_10": early, f"{name}_cpu_us_hand_100": late}
            rounds.append(load.progress("long games:", figures))
        return rounds


async def _measure(count):
    with TemporaryDirectory() as folder:
        streams = [
            load.progress(
                "idle streams:", {"kb_per_stream": await _stream_round(f"{folder}/idle-{at}", False)}
            )
            for at in range(count)
        ]
        bare = [{"floor_kb_per_stream": await _stream_round(f"{folder}/bare", True)}]
        relayed = [load.progress("relayed seats:", await _relay_round(f"{folder}/relay"))]
        parts = streams, bare, relayed, await _store_rounds(folder, count), await _hand_rounds(folder, count)
    return {name: value for rounds in parts for name, value in load.medians(rounds).items()}


def measure(rounds=9):
    figures = load.run(_measure(rounds)) | {"audit_growth": audit.growth(rounds)}
    worst = max(value for name, value in figures.items() if name.endswith("_growth"))
    return (
        {name: figures[name] for name in ("kb_per_stream", "kb_per_relayed_seat")}
        | {"growth_at_10x": worst}
        | figures
    )
