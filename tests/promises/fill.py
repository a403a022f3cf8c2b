"""Run with a release's package, it stores games that the next schema has more to say about."""

import asyncio
import json
import sys

from referee.protocol import Player, Setup, TurnClock
from referee.service import Caller, Keys, Referee
from referee.store import store_for

OPERATOR, ZEN, BEN = Caller.operator(), Player("user-1", "Zenobia"), Player("user-2", "Benedict")


async def fill(referee):
    async def hosted(**terms):
        setup = Setup(dealer="W", players={"N": ZEN, "E": BEN, "S": BEN, "W": BEN}, **terms)
        return Caller.host((await referee.create_game(OPERATOR, setup)).game_id)

    late, replaced, playing, deleted = (
        await hosted(clock=TurnClock(100, "forfeit")),
        *[await hosted() for _ in range(3)],
    )
    while (await referee.get_game(late)).phase != "over":
        await asyncio.sleep(0.02)
    await referee.replace_seat(replaced, "N", player=BEN)
    if hasattr(referee, "set_away"):  # since 1.1.0, like reservations
        await referee.create_game(OPERATOR, Setup(reserved={"N": ZEN}))
        for host in (replaced, playing):
            await referee.set_away(host, True, "W")
    for host in (replaced, deleted):
        await referee.abandon_game(host)
    await referee.delete_game(OPERATOR, deleted.game_id)
    return {"late": late.game_id, "replaced": replaced.game_id, "playing": playing.game_id}


async def main(database, keys):
    async with Referee(store_for(database), Keys.load(keys, create=True), tick=0.05) as referee:
        print(json.dumps(await fill(referee)))


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
