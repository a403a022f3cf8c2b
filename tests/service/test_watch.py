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


async def test_a_move_on_a_watch_is_answered_in_order_and_never_before_its_entries():
    async with referee_on(MemoryStore()) as referee:
        game_id = await hosted(referee, dealer="W")
        async with referee.watch_game(Caller.player(game_id, "N")) as watch:
            await anext(watch)
            for request_id, move in (("a", "AS"), ("b", "pass"), ("c", "nonsense"), ("b", "pass")):
                await watch.make_move(move, request_id=request_id)
            update = await anext(watch)
    (entry,) = update.entries
    told = [(each.request_id, each.seq, each.refusal and each.refusal.reason) for each in update.answers]
    assert told == [
        ("a", 0, "WRONG_PHASE"),
        ("b", entry.seq, None),
        ("c", 0, "MALFORMED"),
        ("b", entry.seq, None),
    ]
