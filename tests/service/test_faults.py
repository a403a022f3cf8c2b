"""A store call may fail at any point, and a reply may be lost. No move is lost or doubled."""

import asyncio
import itertools
import sqlite3
from contextlib import closing

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from referee import PASS, Deal, Game, Refused, Rules, Seat
from referee.engine.outcome import move_in
from referee.log.entries import read_entries
from referee.protocol import Player, Setup, TurnClock
from referee.service import Caller, Limits
from referee.store import MemoryStore, SqliteStore
from tests.service.hosting import (
    OPERATOR,
    Faulty,
    events,
    hosted,
    next_move,
    referee_on,
    until,
    verdict,
    view,
)

NO_TICKS = 3600


async def short_life(referee, attempt):
    """Every kind of command, each made through `attempt`."""
    created = await attempt(lambda: referee.create_game(OPERATOR, Setup(dealer="W"), request_id="c" * 32))
    host = Caller.host(created.game_id)
    invites = {**created.invites, "W": await attempt(lambda: referee.replace_seat(host, "W", request_id="r"))}
    await attempt(lambda: referee.create_game(OPERATOR, request_id="crowds the first out of the cache"))
    for seat, invite in invites.items():
        invited = await attempt(lambda invite=invite: referee.authenticate(invite))
        joined = await attempt(lambda i=invited, s=seat: referee.join_game(i, Player(), request_id=s * 32))
    west = await attempt(lambda: referee.authenticate(joined.token))
    await attempt(lambda: referee.make_move(west, "resign", request_id="m"))
    log = await attempt(lambda: referee.export_log(host))
    await attempt(lambda: referee.acknowledge_game(OPERATOR, created.game_id))
    assert len((await attempt(lambda: referee.list_games(OPERATOR))).games) == 2
    return [type(entry.event).__name__ for entry in read_entries(log.splitlines()[:-1])]


@pytest.mark.parametrize("shared", [False, True])
@pytest.mark.parametrize("when", ["before", "after"])
async def test_each_store_call_in_turn_fails_and_the_retry_succeeds_once(when, shared):
    whole = ["Opening", "SeatReplaced", *["PlayerJoined"] * 4, "Dealt", "SecretRevealed", "GameEnded"]
    caller = asyncio.current_task()  # the referee's own tasks call the store too
    for failing in itertools.count():
        store, calls, refusals = Faulty(shared=shared), itertools.count(), []

        async def attempt(call, refusals=refusals):
            try:
                return await call()
            except Refused as refusal:
                refusals.append(refusal.reason)
                return await call()

        def fault(call, calls=calls, failing=failing):
            return when if asyncio.current_task() is caller and next(calls) == failing else None

        async with referee_on(store, tick=NO_TICKS, limits=Limits(cached_entries=1)) as referee:
            store.fault = fault
            assert await short_life(referee, attempt) == whole
        if next(calls) <= failing:
            break
        assert refusals == ["STORE_UNAVAILABLE"]
    assert failing > 12


@pytest.mark.parametrize(("when", "bids"), [("before", 0), ("after", 1)])
async def test_after_a_failed_append_views_and_watchers_follow_the_store(when, bids):
    store = Faulty()
    async with referee_on(store) as referee:
        game_id = await hosted(referee, dealer="W")
        async with referee.watch_game(Caller.host(game_id)) as watch:
            await anext(watch)
            store.fail_once("append", when)
            with pytest.raises(Refused, match="cannot reach its store"):
                await referee.make_move(Caller.player(game_id, "N"), PASS)
            if bids:
                assert [move_in(entry.event) for entry in (await anext(watch)).entries] == [("N", PASS)]
        assert len((await view(referee, game_id)).auction) == bids


async def test_a_caller_who_hangs_up_during_the_commit_leaves_no_stale_cache():
    store, release = Faulty(), asyncio.Event()
    async with referee_on(store) as referee:
        game_id = await hosted(referee, dealer="W")

        async def commit_later(change):
            await release.wait()
            await store.store.append(change)

        store.append = lambda change: asyncio.shield(commit_later(change))
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(referee.make_move(Caller.player(game_id, "N"), PASS), 0.02)
        assert (await view(referee, game_id)).turn == "N"
        release.set()

        async def seen():
            return (await view(referee, game_id)).turn == "E"

        await until(seen)


async def test_a_bot_whose_append_failed_moves_when_its_alarm_rings():
    store = Faulty()
    async with referee_on(store) as referee:
        game_id = await hosted(referee, "E", dealer="W")
        await referee.make_move(Caller.player(game_id, "N"), PASS)
        store.fail_once("append", "before")

        async def moved():
            return (await view(referee, game_id)).turn == "S"

        await until(moved)
        assert referee._runtime.guard.failures == 1


async def test_a_node_with_a_stale_cache_neither_admits_a_replaced_token_nor_refuses_a_good_move():
    store = MemoryStore()
    one, two = (referee_on(Faulty(store, shared=True), tick=NO_TICKS) for _ in range(2))
    async with one, two:
        created = await one.create_game(OPERATOR, Setup(dealer="W"))
        tokens = {
            seat: (await one.join_game(await one.authenticate(code))).token
            for seat, code in created.invites.items()
        }
        await two.make_move(await two.authenticate(tokens["N"]), PASS)
        await one.make_move(await one.authenticate(tokens["E"]), PASS)
        for seat, call in (("S", lambda caller: one.make_move(caller, PASS)), ("W", one.get_game)):
            await two.replace_seat(Caller.host(created.game_id), seat)
            with pytest.raises(Refused, check=lambda error: error.reason == "SEAT_REPLACED"):
                await call(await one.authenticate(tokens[seat]))


async def test_a_cached_game_that_another_node_deleted_and_made_again_is_read_afresh():
    store = MemoryStore()
    one, two = (referee_on(Faulty(store, shared=True), tick=NO_TICKS) for _ in range(2))
    setup = Setup(players=dict.fromkeys(Seat, Player()))
    async with one, two:
        for seat in "NE":
            game_id = (await one.create_game(OPERATOR, setup, request_id="m" * 32)).game_id
            await one.make_move(Caller.player(game_id, seat), "resign")
            assert (await view(two, game_id)).end.seat == seat
            await one.delete_game(OPERATOR, game_id)


class TwoNodes(RuleBasedStateMachine):
    """One game on two nodes, beside a `Game` that is given each move exactly once."""

    def __init__(self):
        super().__init__()
        self.runner, self.store = asyncio.Runner(), MemoryStore()
        self.run = self.runner.run
        rules = Rules(max_hands=1)
        dealt = Game(rules, seed=1).events[1]
        terms = {"dealer": "W", "deals": [Deal(dealt.hands, dealt.kitty)]}
        self.model = Game(rules, **terms)
        self.ways, self.nodes = [None, None], [None, None]
        for node in (0, 1):
            self.restart(node)
        self.game_id = self.run(hosted(self.nodes[0], rules=rules, **terms))
        self.unsure = None
        self.answered = []

    @rule(node=st.integers(0, 1))
    def restart(self, node):
        if self.nodes[node] is not None:
            self.run(self.nodes[node].__aexit__())
        self.ways[node] = Faulty(self.store, shared=True)
        self.nodes[node] = self.run(referee_on(self.ways[node], tick=NO_TICKS).__aenter__())

    def send(self, node, request):
        seat, move, request_id = request
        return self.run(
            self.nodes[node].make_move(Caller.player(self.game_id, seat), move, request_id=request_id)
        )

    @precondition(lambda self: not self.model.over)
    @rule(
        node=st.integers(0, 1),
        pick=st.integers(0, 10**6),
        fault=st.none()
        | st.tuples(st.sampled_from(["append", "read"]), st.sampled_from(["before", "after"])),
        reply_lost=st.booleans(),
    )
    def move_or_retry(self, node, pick, fault, reply_lost):
        legal = self.model.legal_moves()
        self.unsure = self.unsure or (self.model.turn, legal[pick % len(legal)], str(len(self.answered)))
        self.ways[node].fail_once(*fault or (None, None))
        try:
            answer = self.send(node, self.unsure)
        except Refused as refusal:
            assert fault and refusal.reason == "STORE_UNAVAILABLE"
            return
        finally:
            self.ways[node].fail_once(None, None)
        assert self.stored_moves()[len(self.answered) :] == [self.unsure[:2]]
        if not reply_lost:
            self.model.move(*self.unsure[:2])
            self.answered.append((self.unsure, answer))
            self.unsure = None

    @precondition(lambda self: not self.model.over)
    @rule(node=st.integers(0, 1), count=st.integers(1, 12))
    def play_on(self, node, count):
        for pick in range(count):
            if not self.model.over:
                self.move_or_retry(node, pick, None, False)

    @precondition(lambda self: self.answered)
    @rule(node=st.integers(0, 1), pick=st.integers(0, 10**6))
    def repeat_an_old_request(self, node, pick):
        request, answer = self.answered[pick % len(self.answered)]
        assert self.send(node, request) == answer

    @rule(node=st.integers(0, 1))
    def look(self, node):
        head = self.run(self.store.heads([self.game_id]))[self.game_id]
        assert len(self.run(events(self.nodes[node], self.game_id))) == head

    def stored_moves(self):
        entries = read_entries(row.line for row in self.run(self.store.read(self.game_id)).rows)
        return [move for entry in entries if (move := move_in(entry.event))]

    @invariant()
    def the_log_has_each_answered_move_once_and_at_most_the_unsure_one_more(self):
        answered = [request[:2] for request, _ in self.answered]
        assert self.stored_moves() in (answered, [*answered, self.unsure and self.unsure[:2]])

    def teardown(self):
        self.play_on(0, 60)
        assert self.run(view(self.nodes[1], self.game_id)).score == self.model.score
        assert self.run(verdict(self.nodes[1], self.game_id)) == "clean"
        for node in self.nodes:
            self.run(node.__aexit__())
        self.runner.close()


TestTwoNodes = pytest.mark.slow(TwoNodes.TestCase)
TestTwoNodes.settings = settings(
    max_examples=25,
    stateful_step_count=30,
    derandomize=True,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)


async def test_a_stale_node_neither_appends_to_nor_shows_a_new_game_under_a_deleted_ones_id():
    store = MemoryStore()
    one, two = (referee_on(Faulty(store, shared=True), tick=NO_TICKS) for _ in range(2))

    async def start():
        await asyncio.sleep(0.005)  # games are told apart by their millisecond
        created = await one.create_game(OPERATOR, Setup(bots="ESW", dealer="W"), request_id="c" * 32)
        return created.game_id, (await one.join_game(await one.authenticate(created.invites["N"]))).token

    async with one, two:
        for call in (lambda caller: two.make_move(caller, PASS), two.get_game):
            game_id, old_token = await start()
            await two.get_game(await two.authenticate(old_token))
            await one.abandon_game(Caller.host(game_id))
            await one.delete_game(OPERATOR, game_id)
            assert (await start())[0] == game_id
            with pytest.raises(Refused, check=lambda error: error.reason == "BAD_TOKEN"):
                await call(await two.authenticate(old_token))
            await one.abandon_game(Caller.host(game_id))
            assert await verdict(two, game_id) == "clean"
            await one.delete_game(OPERATOR, game_id)


async def test_a_repeated_delete_spares_a_new_game_of_that_id(tmp_path):
    async with referee_on(SqliteStore(tmp_path / "referee.db")) as referee:
        game_id = (await referee.create_game(OPERATOR, request_id="m" * 32)).game_id
        await referee.abandon_game(Caller.host(game_id))
        *_, again = await asyncio.gather(
            referee.delete_game(OPERATOR, game_id),
            referee.create_game(OPERATOR, request_id="m" * 32),
            referee.delete_game(OPERATOR, game_id),
            return_exceptions=True,
        )
        assert (again.reason, (await view(referee, game_id)).phase) == ("GAME_NOT_OVER", "waiting")


async def test_a_delete_that_another_node_overtakes_spares_a_new_game_of_that_id():
    store = MemoryStore()
    slow = Faulty(store, shared=True)
    async with referee_on(Faulty(store, shared=True)) as one, referee_on(slow) as two:
        game_id = (await one.create_game(OPERATOR, request_id="m" * 32)).game_id
        await one.abandon_game(Caller.host(game_id))

        async def overtaken(*arguments):
            await one.delete_game(OPERATOR, game_id)
            await asyncio.sleep(0.005)  # games are told apart by their millisecond
            await one.create_game(OPERATOR, request_id="m" * 32)
            await store.delete(*arguments)

        slow.delete = overtaken
        await two.delete_game(OPERATOR, game_id)
        assert [(await view(node, game_id)).phase for node in (one, two)] == ["waiting"] * 2


async def test_a_new_game_under_a_damaged_ones_id_has_its_clock(tmp_path, monkeypatch):
    monkeypatch.setattr("referee.service.time.ticker._QUARANTINE_TICKS", 10**9)
    path = tmp_path / "referee.db"
    setup = Setup(players={seat: Player() for seat in Seat}, clock=TurnClock(100, "forfeit"))
    async with referee_on(SqliteStore(path), tick=NO_TICKS) as referee:
        game_id = (await referee.create_game(OPERATOR, setup, request_id="m" * 32)).game_id
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("UPDATE entries SET line = 'damaged' WHERE seq = 3")
    async with referee_on(SqliteStore(path), tick=0.1) as referee:
        await until(lambda: asyncio.sleep(0, referee._runtime.counts["damaged_reads"]))
        await referee.delete_game(OPERATOR, game_id)
        await referee.create_game(OPERATOR, setup, request_id="m" * 32)
        await until(lambda: asyncio.sleep(0, referee._runtime.counts["timeouts"]))
        assert (await view(referee, game_id)).phase == "over"


async def test_a_delete_that_lands_after_its_caller_hung_up_leaves_no_ghost():
    store = Faulty()
    async with referee_on(store, tick=NO_TICKS) as referee:
        game_id = await hosted(referee)
        await referee.abandon_game(Caller.host(game_id))
        store.fail_once("delete", "before")
        with pytest.raises(Refused, match="cannot reach"):
            await referee.delete_game(OPERATOR, game_id)
        assert (await view(referee, game_id)).phase == "over"
        await store.store.delete(game_id)
        with pytest.raises(Refused, match="no such game"):
            await view(referee, game_id)


@pytest.mark.parametrize("damage", ["a stray row", "a bad page"])
async def test_damage_that_fails_one_games_store_calls_is_no_outage(damage, tmp_path):
    path = tmp_path / "referee.db"
    async with referee_on(SqliteStore(path)) as referee:
        game_id = await hosted(referee, dealer="W", rules=Rules(target=1000))
        for _ in range(60):
            await referee.make_move(*await next_move(referee, game_id))
        mover, move = await next_move(referee, game_id)
        if damage == "a stray row":
            with closing(sqlite3.connect(path)) as connection, connection:
                connection.execute("INSERT INTO entries SELECT game, head + 1, '', NULL FROM games")
            with pytest.raises(Refused, match="cannot reach"):
                await referee.make_move(mover, move)
            with pytest.raises(Refused, match="is damaged"):
                await referee.make_move(mover, move)
            assert referee._runtime.guard.failures == 1
            return
    data = bytearray(path.read_bytes())
    page = data.index(b'"seq":30,') // 4096 * 4096
    data[page : page + 4096] = bytes(4096)
    path.write_bytes(data)
    async with referee_on(SqliteStore(path)) as referee:
        with pytest.raises(Refused, match="is damaged"):
            await referee.make_move(mover, move)
        assert referee._runtime.guard.failures == 0
