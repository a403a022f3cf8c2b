"""`referee serve` on SQLite beside boardgame.io and the floor: CPU a move, and latency at a steady pace."""

from contextlib import AsyncExitStack
from tempfile import TemporaryDirectory

from tests.benchmarks import load
from tests.benchmarks.load import Tally
from tests.servers import WEB, Server

PACE = 500


async def _rounds(count):
    async with AsyncExitStack() as stack:

        async def side(server, tables_at):
            server = stack.enter_context(server)
            tables = await stack.enter_async_context(tables_at(server))
            return lambda *how, **terms: Tally(server.process.pid).new_games(tables, *how, **terms)

        folder = stack.enter_context(TemporaryDirectory())
        ours = await side(Server(f"{folder}/referee"), load.referee_tables)
        web = await side(Server(f"{folder}/web", *WEB), load.browser_tables)
        relay = await side(Server(f"{folder}/relay"), load.relayed_tables)
        floor = await side(load.floor(f"{folder}/floor.db"), load.referee_tables)
        memory = await side(load.boardgame(), load.boardgame_tables)
        file = await side(load.boardgame(f"{folder}/matches"), load.boardgame_tables)
        # Node compiles its hot code as it runs, and is far slower until it has.
        for warm_up, sets in ((ours, 1), (relay, 1), (floor, 1), (memory, 4), (file, 1)):
            await warm_up(sets)
        await web(unary=True)

        async def one_round():
            play, in_memory, on_file, bare_play = await ours(2), await memory(2), await file(), await floor(2)
            relayed = await relay(2)
            on_web, unary, bare = [await each(2, unary=True) for each in (web, ours, floor)]
            # The floor syncs to the same disk, so its latency shows how much of ours is the disk's.
            paced, peer_paced, bare_paced = [await each(1, PACE) for each in (ours, memory, floor)]
            return {
                "relay_vs_boardgameio_memory": in_memory.cpu_us() / relayed.cpu_us(),
                "play_vs_boardgameio_memory": in_memory.cpu_us() / play.cpu_us(),
                "play_vs_boardgameio_file": on_file.cpu_us() / play.cpu_us(),
                "unary_cpu_vs_floor": unary.cpu_us() / bare.cpu_us(),
                "web_cpu_vs_grpc": on_web.cpu_us() / unary.cpu_us(),
                "p99_vs_floor": paced.millis(99) / bare_paced.millis(99),
                "p99_vs_boardgameio": paced.millis(99) / peer_paced.millis(99),
                "floor_play_vs_boardgameio_memory": in_memory.cpu_us() / bare_play.cpu_us(),
                "play_moves_per_second": play.per_second,
                "relay_moves_per_second": relayed.per_second,
                "relay_cpu_us": relayed.cpu_us(),
                "play_cpu_us": play.cpu_us(),
                "boardgameio_memory_cpu_us": in_memory.cpu_us(),
                "boardgameio_file_cpu_us": on_file.cpu_us(),
                "floor_play_cpu_us": bare_play.cpu_us(),
                "unary_cpu_us": unary.cpu_us(),
                "web_cpu_us": on_web.cpu_us(),
                "floor_unary_cpu_us": bare.cpu_us(),
                "paced_cpu_us": paced.cpu_us(),
                "boardgameio_paced_cpu_us": peer_paced.cpu_us(),
                "p50_ms": paced.millis(50),
                "p99_ms": paced.millis(99),
                "boardgameio_p50_ms": peer_paced.millis(50),
                "boardgameio_p99_ms": peer_paced.millis(99),
                "floor_p50_ms": bare_paced.millis(50),
                "floor_p99_ms": bare_paced.millis(99),
            }

        return [load.progress(f"service {at + 1}/{count}:", await one_round()) for at in range(count)]


def measure(rounds=9):
    return load.medians(load.run(_rounds(rounds)))
