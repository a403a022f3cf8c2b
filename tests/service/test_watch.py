"""Live streams share updates and their bytes. Each must still get what it would get alone."""

import random
from contextlib import AsyncExitStack

import pytest

from referee import Rules, Seat
from referee.service import Caller
from referee.store import MemoryStore
from referee.v1 import referee_pb2 as pb
from referee.wire.decoder import update_from_wire
from referee.wire.encoder import stream_bytes
from tests.service.hosting import hosted, referee_on

TWO_HANDS = Rules(target=0, max_hands=2)


@pytest.mark.parametrize("pause", [False, True])
async def test_streams_that_wake_together_get_only_their_own_cards_and_moves(pause):
    rng = random.Random(1)
    async with referee_on(MemoryStore()) as referee, AsyncExitStack() as stack:
        game_id = await hosted(referee, rules=TWO_HANDS, pause=pause)
        callers = [*(Caller.player(game_id, seat) for seat in Seat), Caller.spectator(game_id)]
        watches = {caller: await stack.enter_async_context(referee.watch_game(caller)) for caller in callers}
        cursor, shared = 0, 0
        while True:
            live, sent = {}, {}
            for caller in rng.sample(callers, len(callers)):
                live[caller] = await anext(watches[caller])
                sent[caller] = update_from_wire(pb.PlayResponse.FromString(stream_bytes(live[caller])))
            shared += len(set(map(id, live.values()))) < len(callers)
            for caller in callers:
                # An update with a view is made for its viewer alone.
                async with referee.watch_game(caller, after=cursor, views=True) as watch:
                    alone = await anext(watch)
                for update in (live[caller], sent[caller]):
                    assert (update.entries, update.receipts) == (alone.entries, alone.receipts)
                    assert update.prompt == alone.prompt
            cursor = alone.prompt.seq
            awaited = [caller for caller in callers if live[caller].prompt.legal_moves]
            if not awaited:
                break
            await referee.make_move(awaited[0], rng.choice(live[awaited[0]].prompt.legal_moves))
    assert alone.view.end and shared > 100
