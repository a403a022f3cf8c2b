"""A platform that plays every seat over one relay: `relay_player.py SERVERS GAMES_FILE JOURNAL`.

It writes down all that it is told and all that it does. After a kill, it goes on from that journal.
"""

import asyncio
import os
import sys
from pathlib import Path

from referee import Seat
from referee.client import AsyncClient


async def main(servers, games_file, journal_file):
    games = Path(games_file).read_text().split()
    lines = [line.split() for line in Path(journal_file).read_text().splitlines()]
    cursors = {(line[1], line[2]): int(line[3]) for line in lines if line[0] == "event"}
    unfinished = set(games) - {line[1] for line in lines if line[0] == "finished"}
    viewers, unanswered = {(game, seat) for game in games for seat in Seat}, 0
    client = AsyncClient(
        servers, operator_key=os.environ["REFEREE_OPERATOR_KEY"], patience=600, first_patience=600
    )
    with open(journal_file, "a") as journal:
        async with client, client.relay() as relay:
            await relay.follow_finished_games()
            for viewer in viewers:
                await relay.subscribe(*viewer, after=cursors.get(viewer, 0))
            async for relayed in relay:
                for each in relayed.updates:
                    assert each.ended is None, each.ended
                    update, prompt, viewer = each.update, each.update.prompt, (each.game_id, each.seat)
                    for entry in update.entries:
                        print("event", *viewer, entry.seq, entry.hash, file=journal)
                    for answer in update.answers:
                        print(
                            "answer", *viewer, answer.request_id, answer.refusal or "accepted", file=journal
                        )
                        unanswered -= 1
                    if prompt and prompt.legal_moves:
                        print("move", *viewer, prompt.seq, file=journal, flush=True)
                        # With no expected_seq, only the request id stands between a repeat and a double.
                        await relay.make_move(*viewer, prompt.legal_moves[0], request_id=str(prompt.seq))
                        unanswered += 1
                    if prompt and prompt.phase == "over":
                        viewers.remove(viewer)
                for game in relayed.finished:
                    print("finished", game.game_id, file=journal, flush=True)
                    unfinished.discard(game.game_id)
                await asyncio.gather(*(client.acknowledge_game(game.game_id) for game in relayed.finished))
                if not (viewers or unfinished or unanswered):
                    return


asyncio.run(main(*sys.argv[1:]))
