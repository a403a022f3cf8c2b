"""Many seats on one stream, in process."""

import asyncio
import random
import threading
from collections import defaultdict

import pytest

from referee import Refused, Rules, Seat
from referee.protocol import Player, Setup
from referee.service import BlockingReferee, Caller
from referee.service.streams import relay as relay_module
from referee.store import MemoryStore, Row
from tests.service.hosting import KEYS, OPERATOR, Faulty, hosted, play_until, referee_on, verdict

ONE_HAND = Rules(target=0, max_hands=1)


async def until(relay, wanted):
    """All the updates, up to and with the batch of the first that is wanted."""
    found = []
    async with asyncio.timeout(60):
        while not any(map(wanted, found)):
            found += (await anext(relay)).updates
    return found


async def test_tables_play_on_one_relay_and_each_viewer_gets_what_it_would_alone():
    rng, told, moved = random.Random(1), defaultdict(list), {}
    async with referee_on(MemoryStore()) as referee, referee.relay(OPERATOR) as relay:
        games = [await hosted(referee, rules=ONE_HAND) for _ in range(3)]
        for game in games:
            for seat in (*Seat, None):
                await relay.subscribe(game, seat)
        await relay.follow_finished_games()
        finished, answers = [], []
        async for batch in relay:
            for news in batch.updates:
                told[news.game_id, news.seat] += news.update.entries
                prompt = news.update.prompt
                for answer in news.update.answers:
                    assert answer.refusal is None and answer.seq <= told[news.game_id, news.seat][-1].seq
                    answers.append(answer.request_id)
                if prompt.legal_moves and (name := f"{news.game_id} {prompt.seq}") not in moved:
                    moved[name] = rng.choice(prompt.legal_moves)
                    await relay.make_move(news.game_id, news.seat, moved[name], request_id=name)
            finished += [game.game_id for game in batch.finished]
            if len(finished) >= len(games):
                break
        assert (sorted(finished), sorted(answers)) == (sorted(games), sorted(moved))
        assert referee.statistics["streams"] == 0, "a subscription ends with its game"
        for (game, seat), entries in told.items():
            async with referee.watch_game(
                Caller.player(game, seat) if seat else Caller.spectator(game)
            ) as watch:
                assert entries == [entry async for update in watch for entry in update.entries]
        assert len(told) == 15 and [await verdict(referee, game) for game in games] == ["clean"] * 3


async def test_a_refused_subscription_ends_alone():
    store = MemoryStore()
    async with referee_on(store) as referee:
        broken, good = await hosted(referee), await hosted(referee, dealer="W")
        invited = (await referee.create_game(OPERATOR)).game_id
    store._games[broken].rows[2] = Row("{}")
    async with referee_on(store) as referee, referee.relay(OPERATOR) as relay:
        for game, seat, after in [(broken, "N", 0), ("f" * 24, "N", 0), (invited, "N", 0), (good, "E", 99)]:
            await relay.subscribe(game, seat, after=after)
        await relay.subscribe(invited)
        await relay.subscribe(good, "S")
        await relay.subscribe(good, "N")
        first = await until(relay, lambda news: news.seat == "N" and news.update.entries)
        await referee.replace_seat(Caller.host(good), "S", player=Player("other"))
        await relay.make_move(good, "N", "pass")
        found = first + await until(relay, lambda news: news.update.answers)
    assert {(news.game_id, news.seat): news.ended.reason for news in found if news.ended} == {
        (broken, "N"): "GAME_DAMAGED",
        ("f" * 24, "N"): "GAME_NOT_FOUND",
        (invited, "N"): "NOT_ALLOWED",
        (good, "E"): "CURSOR_PAST_HEAD",
        (good, "S"): "SEAT_REPLACED",
    }
    assert any(news.game_id == invited and news.update.entries for news in found)
    assert [answer.refusal for news in found for answer in news.update.answers] == [None]


async def test_a_game_that_will_not_load_or_is_far_behind_holds_up_no_other():
    store, gate = Faulty(), asyncio.Event()
    async with referee_on(store) as referee:
        slow, long = await hosted(referee), await hosted(referee, rules=Rules(target=0, max_hands=10))
        await play_until(referee, long)

    async def read(game_id, after):
        if game_id == slow:
            await gate.wait()
        return await store.store.read(game_id, after)

    store.read = read
    async with referee_on(store) as referee, referee.relay(OPERATOR) as relay:
        quick = await hosted(referee, dealer="W")
        await referee.get_game(Caller.host(long))
        await relay.subscribe(quick, "N")
        await until(relay, lambda news: news.update.entries)
        await relay.subscribe(slow, "N")
        for seat in Seat:
            await relay.subscribe(long, seat)
        for _ in range(100):
            await relay.make_move(slow, "N", "pass")
        await relay.make_move(quick, "N", "pass")
        found = await until(relay, lambda news: news.game_id == quick and news.update.answers)
        assert not any(news.update.prompt for news in found if news.game_id != quick)
        crowded = [
            answer.refusal.reason for news in found if news.game_id == slow for answer in news.update.answers
        ]
        assert set(crowded) == {"RATE_LIMITED"}
        gate.set()
        await until(relay, lambda news: news.game_id == slow and news.update.prompt)


async def test_a_relay_that_is_not_read_keeps_no_queue_and_is_not_listened_to(monkeypatch):
    monkeypatch.setattr(relay_module, "_MOST_UNREAD", 5)
    async with referee_on(MemoryStore()) as referee, referee.relay(OPERATOR) as relay:
        game = await hosted(referee, rules=ONE_HAND)
        await relay.subscribe(game, "N")
        await until(relay, lambda news: news.update.entries)
        await play_until(referee, game)
        for _ in range(5):
            await relay.make_move(game, "N", "pass")
        sixth = asyncio.create_task(relay.make_move(game, "N", "pass"))
        await asyncio.sleep(0.02)
        assert not sixth.done()
        (news,) = await until(relay, lambda news: news.update.entries)
        assert news.update.prompt.phase == "over" and len(news.update.answers) == 5
        await sixth
        (late,) = await until(relay, lambda news: news.update.answers)
        assert (late.update.entries, late.update.answers[0].refusal.reason) == ((), "WRONG_PHASE")


async def test_a_dropped_seat_gets_nothing_more_and_a_stopping_referee_ends_the_relay():
    async with referee_on(MemoryStore()) as referee, referee.relay(OPERATOR, heartbeat=0.02) as relay:
        game = await hosted(referee, dealer="W")
        for seat in "NE":
            await relay.subscribe(game, seat)
        await until(relay, lambda news: news.seat == "E")
        await relay.drop(game, "E")
        await relay.make_move(game, "N", "pass")
        assert [news.seat for news in await until(relay, lambda news: news.update.answers)] == ["N"]
        assert (await anext(relay)).updates == []
        referee.end_watches()
        with pytest.raises(Refused) as refused:
            await anext(relay)
        assert refused.value.reason == "SHUTTING_DOWN"


async def test_only_the_operator_may_relay():
    async with referee_on(MemoryStore()) as referee:
        with pytest.raises(Refused):
            referee.relay(Caller.host(await hosted(referee)))


def test_one_thread_reads_a_blocking_relay_while_another_moves():
    with BlockingReferee(MemoryStore(), KEYS) as referee, referee.relay(OPERATOR) as relay:
        game = referee.create_game(
            OPERATOR, Setup(players={"N": Player("a")}, bots="ESW", dealer="W")
        ).game_id
        relay.subscribe(game, "N")
        threading.Timer(0.05, lambda: relay.make_move(game, "N", "pass", request_id="one")).start()
        answers = (answer for batch in relay for news in batch.updates for answer in news.update.answers)
        assert next(answers).request_id == "one"


async def test_an_answer_waits_for_its_entries_while_its_seat_subscribes_again():
    store, gate = Faulty(shared=True), asyncio.Event()

    async def read(game_id, after):
        await gate.wait()
        return await store.store.read(game_id, after)

    async with referee_on(store) as referee, referee.relay(OPERATOR) as relay:
        game = await hosted(referee, dealer="W")
        await relay.subscribe(game, "N")
        (first,) = await until(relay, lambda news: news.update.prompt)
        store.read = read
        await relay.make_move(game, "N", "pass")
        await relay.subscribe(game, "N", after=first.update.prompt.seq, views=True)
        asyncio.get_running_loop().call_later(0.05, gate.set)
        found = await until(relay, lambda news: news.update.answers)
    assert [entry.seq for news in found for entry in news.update.entries] == [found[-1].update.answers[0].seq]


async def test_the_task_that_reads_never_waits_for_itself_to_read(monkeypatch):
    monkeypatch.setattr(relay_module, "_MOST_UNREAD", 5)
    async with asyncio.timeout(10), referee_on(MemoryStore()) as referee:
        game = await hosted(referee, dealer="W")
        async with referee.relay(OPERATOR) as relay, referee.watch_game(Caller.player(game, "S")) as watch:
            for _ in range(20):
                await relay.make_move(game, "S", "pass")
                await watch.make_move("pass")
            assert len((await anext(watch)).answers) == 20
            await asyncio.sleep(0)
            assert len((await anext(relay)).updates[0].update.answers) == 20


def test_the_thread_that_reads_never_waits_for_itself_to_read(monkeypatch):
    monkeypatch.setattr(relay_module, "_MOST_UNREAD", 5)
    with BlockingReferee(MemoryStore(), KEYS) as referee, referee.relay(OPERATOR) as relay:
        for number in range(20):
            relay.make_move("f" * 24, "S", "pass", request_id=str(number))
        answers = (answer for batch in relay for news in batch.updates for answer in news.update.answers)
        assert [next(answers).request_id for _ in range(20)] == [str(number) for number in range(20)]
