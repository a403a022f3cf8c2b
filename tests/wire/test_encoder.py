"""Responses are joined from cached parts. Whatever is cached or evicted, they must read back whole."""

import asyncio
import gc
import random
from contextlib import AsyncExitStack

import attrs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from referee import Discards, Rules, Seat
from referee.log.codec import TYPE_NAMES
from referee.log.events import TurnClock, shown
from referee.service import Caller
from referee.store import MemoryStore
from referee.v1 import referee_pb2 as pb
from referee.v1.view_pb2 import View
from referee.wire import encoder
from referee.wire.decoder import update_from_wire, view_from_wire
from referee.wire.values import move_to_wire, players_to_wire, to_wire
from tests.service.hosting import hosted, play_until, referee_on
from tests.simulation.world import World
from tests.strategies import rule_sets


def test_the_responses_that_share_bytes_share_field_numbers():
    for kind, names in (
        (pb.PlayResponse, ("events", "receipts", "prompt", "view")),
        (pb.MakeMoveResponse, ("events", "receipts")),
    ):
        for name in names:
            expected = pb.WatchGameResponse.DESCRIPTOR.fields_by_name[name].number
            assert kind.DESCRIPTOR.fields_by_name[name].number == expected


def assert_reads_back(update):
    read = update_from_wire(pb.PlayResponse.FromString(encoder.stream_bytes(update)))
    assert list(read.entries) == list(update.entries)
    assert list(read.receipts) == list(update.receipts)
    assert attrs.evolve(read.prompt, legal_moves=()) == attrs.evolve(update.prompt, legal_moves=())
    assert read.prompt.legal_moves[:3] == update.prompt.legal_moves[:3]
    assert len(read.prompt.legal_moves) == len(update.prompt.legal_moves)


@pytest.mark.parametrize(("preset", "room"), [("standard", 4096), ("classic", 3)])
async def test_every_viewer_gets_its_own_updates_and_views(preset, room, monkeypatch):
    monkeypatch.setattr(encoder, "_CACHE_SIZE", room)
    rng, rules = random.Random(preset), Rules.preset(preset, target=0, max_hands=2)
    async with referee_on(MemoryStore()) as referee, AsyncExitStack() as stack:
        game_id = await hosted(referee, rules=rules, pause=True, clock=TurnClock(3_600_000))
        callers = [Caller.spectator(game_id), *(Caller.player(game_id, seat) for seat in Seat)]
        watches = [await stack.enter_async_context(referee.watch_game(caller)) for caller in callers]
        while True:
            choices = []
            for caller, watch in rng.sample(list(zip(callers, watches, strict=True)), len(callers)):
                update, view = await anext(watch), await referee.get_game(caller)
                assert_reads_back(update)
                assert update.prompt == view.prompt
                assert all(shown(entry.event, caller.seat) == entry.event for entry in update.entries)
                data = encoder.game_bytes(view)
                if view.turn is None or rng.random() < 0.1:  # reading is slow
                    read = view_from_wire(pb.GetGameResponse.FromString(data).view)
                    assert (read, read.server_time) == (view, view.server_time)
                if view.prompt.legal_moves:
                    choices.append((caller, rng.choice(view.prompt.legal_moves)))
            if not choices:
                break
            await referee.make_move(*choices[0])
        assert view.phase == "over" and view.results


def by_protobuf(update, kind):
    """The same response, built whole by protobuf's own constructors."""

    def prompt(given):
        moves = given.legal_moves
        fields = {name: to_wire(getattr(given, name)) for name in ("seq", "phase", "turn", "deadline")}
        if isinstance(moves, Discards):
            return fields | {"discard": {"count": moves.size, "cards": moves.cards}}
        optional = map(move_to_wire, given.optional_moves)
        return fields | {"legal_moves": map(move_to_wire, moves), "optional_moves": optional}

    def event(entry):
        body = to_wire(entry.event) | ({"entry": entry.line} if entry.seq == 1 else {})
        return {
            "seq": entry.seq,
            "time": to_wire(entry.time),
            "hash": entry.hash,
            TYPE_NAMES[type(entry.event)]: body,
        }

    view = update.view
    apart = {
        "prompt": prompt(view.prompt),
        "players": players_to_wire(view.players),
        "card_counts": [{"seat": to_wire(seat), "count": count} for seat, count in view.card_counts.items()],
    }
    whole = {
        name: apart[name] if name in apart else to_wire(getattr(view, name))
        for name in View.DESCRIPTOR.fields_by_name
        if name != "words"  # added afterwards, for a caller that asks
    }
    fields = {"events": map(event, update.entries), "receipts": to_wire(update.receipts), "view": whole}
    return kind(**fields) if kind is pb.MakeMoveResponse else kind(**fields, prompt=prompt(update.prompt))


@settings(max_examples=12)
@given(
    rule_sets,
    st.randoms(use_true_random=True),
    st.booleans(),
    st.sampled_from([None, TurnClock(3_600_000), TurnClock(3_600_000, bank_millis=5000)]),
)
def test_the_joined_bytes_are_the_message_that_protobuf_builds(rules, rng, pause, clock):
    async def play():
        async with referee_on(MemoryStore()) as referee:
            limit = rng.choice([0, 1, 3_600_000])
            game_id = await hosted(referee, rules=rules, pause=pause, clock=clock, time_limit_millis=limit)
            callers = [Caller.spectator(game_id), *(Caller.player(game_id, seat) for seat in Seat)]
            for _ in range(70):
                views = [await referee.get_game(caller) for caller in callers]
                if rng.random() < 0.15:
                    after = rng.choice([0, views[0].prompt.seq - 1])
                    async with referee.watch_game(rng.choice(callers), after=after, views=True) as watch:
                        update = await anext(watch)
                    read = pb.WatchGameResponse.FromString(encoder.stream_bytes(update))
                    assert read == by_protobuf(update, pb.WatchGameResponse)
                if views[0].end:
                    return
                caller, seen = next(
                    each for each in zip(callers, views, strict=True) if each[1].prompt.legal_moves
                )
                moves = (rng.random() < 0.2 and seen.prompt.optional_moves) or seen.prompt.legal_moves
                update = await referee.make_move(caller, rng.choice(moves))
                assert pb.MakeMoveResponse.FromString(encoder.move_bytes(update)) == by_protobuf(
                    update, pb.MakeMoveResponse
                )

    World(rng.random()).run(play())


async def test_the_bytes_of_a_score_sheet_go_when_its_game_does():
    async def scored():
        async with referee_on(MemoryStore()) as referee:
            game_id = await hosted(referee, rules=Rules(target=0, max_hands=1))
            await play_until(referee, game_id)
            view = await referee.get_game(Caller.host(game_id))
            encoder.game_bytes(view)
            assert id(view.results[0]) in encoder._RESULTS
            return id(view.results[0])

    key = await scored()
    await asyncio.sleep(0)
    gc.collect()
    assert key not in encoder._RESULTS
