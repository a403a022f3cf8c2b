"""A timed round of duplicate: two tables play the same four boards, and leave their logs for `referee tally`.

Give it a folder, and the round's length in seconds.
"""

import asyncio
import sys
from pathlib import Path

from referee import Deal, Rules
from referee.bots import choose
from referee.protocol import Player, Setup
from referee.service import Caller, Keys, Referee
from referee.store import MemoryStore

RULES = Rules(max_hands=4, target=0, ties="stand")
# With no seed, nobody can work the boards out beforehand. This one makes the example repeat.
BOARDS = [Deal.shuffled(RULES, seed=f"example {number}") for number in range(RULES.max_hands)]
TABLES = [("Ada", "Bo", "Cy", "Di"), ("Eve", "Flo", "Gus", "Hal")]
BEGINNERS = {"Flo", "Hal"}


async def stand_in(referee: Referee, seat: Caller, name: str) -> None:
    """In place of a person: the bot, or for a beginner the first legal move."""
    async with referee.watch_game(seat, views=True) as watch:
        async for update in watch:
            if update.view and (legal := update.view.prompt.legal_moves):
                await referee.make_move(seat, legal[0] if name in BEGINNERS else choose(update.view, legal))


async def play_table(referee: Referee, names: tuple[str, ...], seconds: float, log: Path) -> None:
    seats = dict(zip("NESW", names, strict=True))
    setup = Setup(
        RULES,
        deals=BOARDS,
        dealer="N",  # or the tables would bid the same cards in another order
        time_limit_millis=round(seconds * 1000),
        players={seat: Player(name) for seat, name in seats.items()},
    )
    # Nobody gets a spectator's token. A spectator sees the cards as they are played, and so a whole board,
    # before the other tables have played it.
    game_id = (await referee.create_game(Caller.operator(), setup)).game_id
    await asyncio.gather(*(stand_in(referee, Caller.player(game_id, at), seats[at]) for at in seats))
    log.write_text(await referee.export_log(Caller.host(game_id)), encoding="utf-8")


async def main(folder: Path, seconds: float) -> None:
    folder.mkdir(exist_ok=True)
    async with Referee(MemoryStore(), Keys()) as referee, asyncio.TaskGroup() as tables:
        for number, names in enumerate(TABLES, 1):
            tables.create_task(play_table(referee, names, seconds, folder / f"table{number}.jsonl"))


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]), float(sys.argv[2])))
