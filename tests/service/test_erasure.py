"""Forgetting a player: in every kind of game, on every store, and whatever another node is doing."""

import asyncio
import runpy
import sqlite3
from contextlib import closing

import pytest

from referee import Malformed, Refused
from referee.protocol import Player, Setup
from referee.service import BlockingReferee, Caller, Referee
from referee.service.access.tokens import digest
from referee.store import MemoryStore, PostgresStore, Query, SqliteStore, StoreError, transfer
from tests.needs import ROOT
from tests.service.hosting import KEYS, OPERATOR, Faulty, next_move, until, verdict, view
from tests.store.opening import edit, opened, traces

ZEN, BEN = Player("user-1", "Zenobia"), Player("user-2", "Benedict")
NAMELESS = Player(ZEN.player_id)


@pytest.fixture(params=["memory", "sqlite", "postgres"])
def store(request, tmp_path):
    if request.param == "postgres":
        return PostgresStore(request.getfixturevalue("postgres_url"))
    return MemoryStore() if request.param == "memory" else SqliteStore(tmp_path / "games.db")


def hosted_setup(**terms):
    return Setup(dealer="W", players={"N": ZEN, "E": BEN, "S": BEN, "W": BEN}, **terms)


async def hosted(referee, request_id="", **terms):
    return (await referee.create_game(OPERATOR, hosted_setup(**terms), request_id=request_id)).game_id


async def every_kind_of_game(referee):
    games = {kind: await hosted(referee, kind) for kind in ("playing", "ended", "replaced")}
    await referee.replace_seat(Caller.host(games["replaced"]), "N", player=BEN, request_id="swap")
    for kind in ("reserved", "unreserved"):
        games[kind] = (await referee.create_game(OPERATOR, Setup(reserved={"N": ZEN, "E": BEN}))).game_id
    await referee.replace_seat(Caller.host(games["unreserved"]), "N", player=Player("user-3"))
    joined = await referee.create_game(OPERATOR)
    await referee.join_game(await referee.authenticate(joined.invites["S"]), ZEN, request_id="j" * 32)
    for kind in ("ended", "replaced"):
        await referee.abandon_game(Caller.host(games[kind]))
    return games | {"joined": joined.game_id}


async def indexed(store, player):
    return len(await store.list_games(Query(limit=99, player_id=player.player_id)))


async def is_named_in(store):
    games = [await store.read(listing.game_id) for listing in await store.list_games(Query(limit=99))]
    return any(ZEN.name in f"{game.private} {game.listing.result}" for game in games)


async def test_the_name_goes_from_every_game_and_every_copy_and_the_rest_stays(store, tmp_path, request):
    async with Referee(store, KEYS) as referee:
        games = await every_kind_of_game(referee)
        logs = [await referee.export_log(Caller.host(game_id)) for game_id in games.values()]
        assert (await indexed(store, ZEN), await indexed(store, BEN)) == (6, 5)
        assert store.__class__ is MemoryStore or await traces(store, ZEN.name, tmp_path / "before", request)
        for _ in range(2):
            await referee.forget_player(OPERATOR, ZEN.player_id)
        assert (await indexed(store, ZEN), await indexed(store, BEN)) == (0, 5)
        assert logs == [await referee.export_log(Caller.host(game_id)) for game_id in games.values()]
        listed = {game.game_id: game.players for game in (await referee.list_games(OPERATOR)).games}
        for kind in ("playing", "ended"):
            assert listed[games[kind]] == hosted_setup().players | {"N": NAMELESS}
        past = await referee.get_game(Caller.host(games["replaced"]), at_seq=5)
        assert (past.players["N"], (await view(referee, games["replaced"])).players["N"]) == (NAMELESS, BEN)
        await referee.make_move(*await next_move(referee, games["playing"]))
        await referee.abandon_game(Caller.host(games["playing"]))
        assert await verdict(referee, games["playing"]) == "clean"
        assert not await is_named_in(store)
        if not isinstance(store, MemoryStore):
            assert await traces(store, ZEN.name, tmp_path / "after", request) == []
            async with opened(SqliteStore(tmp_path / "after")) as backup:
                assert (await indexed(backup, ZEN), await indexed(backup, BEN)) == (0, 5)


async def test_a_migration_to_postgresql_indexes_the_reserved_but_not_the_forgotten(tmp_path, postgres_url):
    async with Referee(SqliteStore(tmp_path / "games.db"), KEYS) as referee:
        await every_kind_of_game(referee)
        await referee.forget_player(OPERATOR, BEN.player_id)
    target = PostgresStore(postgres_url)
    await transfer.migrate(SqliteStore(tmp_path / "games.db"), target, transfer.Summary())
    async with opened(target):
        assert (await indexed(target, ZEN), await indexed(target, BEN)) == (6, 0)


async def test_no_digest_can_confirm_the_name_and_a_repeat_still_gets_its_answer(monkeypatch):
    store, telling = MemoryStore(), set()

    def noting(text):
        telling.update([digest(text)] if ZEN.name in text else [])
        return digest(text)

    async def stored_digests():
        games = [await store.read(each.game_id) for each in await store.list_games(Query(limit=99))]
        return {part for game in games for row in game.rows for part in (row.request or "").split()}

    monkeypatch.setattr("referee.service.games.requests.digest", noting)
    async with Referee(store, KEYS) as referee:
        games = await every_kind_of_game(referee)
        await referee.replace_seat(Caller.host(games["reserved"]), "N", player=ZEN, request_id="again")
        assert len(telling & await stored_digests()) == 5
        await referee.forget_player(OPERATOR, ZEN.player_id)
        assert not telling & await stored_digests()
    async with Referee(store, KEYS) as referee:
        assert await hosted(referee, "playing") == games["playing"]
        assert not await is_named_in(store)


async def test_the_invite_of_an_erased_reservation_cannot_claim_another_id():
    async with Referee(MemoryStore(), KEYS) as referee:
        created = await referee.create_game(OPERATOR, Setup(reserved={"N": ZEN}))
        await referee.forget_player(OPERATOR, ZEN.player_id)
        for seat, player in (("N", Player("user-9")), ("E", Player())):
            await referee.join_game(await referee.authenticate(created.invites[seat]), player)
        assert (await view(referee, created.game_id)).players == {"N": Player(), "E": Player()}
        assert await referee.replace_seat(Caller.host(created.game_id), "S", player=BEN)


class Held(Faulty):
    """A node on a shared store, whose next append can be kept on its way."""

    def __init__(self, store):
        super().__init__(store, shared=True)
        self.gate, self.is_waiting = None, asyncio.Event()

    async def append(self, change):
        if gate := self.gate:
            self.gate = None
            self.is_waiting.set()
            await gate.wait()
        await self.store.append(change)


WRITES = {
    "a move": lambda node, game_id: node.make_move(Caller.player(game_id, "N"), "pass"),
    "the end": lambda node, game_id: node.abandon_game(Caller.host(game_id)),
    "a new player": lambda node, game_id: node.replace_seat(Caller.host(game_id), "S", bot=True),
}


@pytest.mark.parametrize("write", WRITES)
async def test_another_nodes_write_under_way_does_not_bring_the_name_back(write):
    store = MemoryStore()
    async with Referee(Held(store), KEYS) as one, Referee(held := Held(store), KEYS) as two:
        game_id = await hosted(two)
        gate = held.gate = asyncio.Event()
        writing = asyncio.create_task(WRITES[write](two, game_id))
        await held.is_waiting.wait()
        await one.forget_player(OPERATOR, ZEN.player_id)
        gate.set()
        assert ZEN.name not in repr((update := await writing) and update.view.players)
        assert not await is_named_in(store)


async def test_another_node_stops_showing_a_name_that_it_has_cached():
    store = MemoryStore()
    async with Referee(Held(store), KEYS) as one, Referee(Held(store), KEYS) as two:
        game_id = await hosted(two)
        await one.forget_player(OPERATOR, ZEN.player_id)
        assert (await view(two, game_id)).players["N"] == NAMELESS


@pytest.mark.parametrize("hangs_up", [False, True])
@pytest.mark.parametrize("copied", ["the seat", "the reservation"])
async def test_a_rematch_under_way_does_not_carry_the_name_on(copied, hangs_up):
    store = MemoryStore()
    async with Referee(Held(store), KEYS) as one, Referee(held := Held(store), KEYS) as two:
        if copied == "the seat":
            caller = Caller.player(await hosted(two, rematches=True), "N")
        else:
            created = await two.create_game(OPERATOR, Setup(reserved={"N": ZEN}, rematches=True))
            joined = await two.join_game(await two.authenticate(created.invites["E"]), BEN)
            caller = await two.authenticate(joined.token)
        await two.abandon_game(Caller.host(caller.game_id))
        if copied == "the seat":
            await two.rematch(caller, open_only=True)
        gate = held.gate = asyncio.Event()
        accepting = asyncio.create_task(two.rematch(caller))
        await held.is_waiting.wait()
        await one.forget_player(OPERATOR, ZEN.player_id)
        if hangs_up:
            accepting.cancel()
        gate.set()
        await asyncio.wait([accepting])

        async def is_settled():
            return (await one.get_rematch(caller)).accepted and not await is_named_in(store)

        await until(is_settled)
        assert await indexed(store, ZEN) == 0


@pytest.mark.parametrize("when", ["before", "after"])
async def test_a_call_that_the_store_fails_can_be_repeated(when):
    async with Referee(store := Faulty(), KEYS) as referee:
        games = await every_kind_of_game(referee)
        store.fail_once("erase", when)
        with pytest.raises(Refused, match="cannot reach its store"):
            await referee.forget_player(OPERATOR, ZEN.player_id)
        await referee.forget_player(OPERATOR, ZEN.player_id)
        assert not await is_named_in(store)
        for game_id in games.values():
            assert ZEN.name not in repr((await view(referee, game_id)).players)


async def test_a_damaged_game_is_named_and_does_not_stop_the_rest(tmp_path, request):
    store = SqliteStore(tmp_path / "games.db")
    async with Referee(store, KEYS) as referee:
        spoilt, whole = await hosted(referee), await hosted(referee)
    edit(store._path, "UPDATE entries SET line = '{' WHERE game = 1 AND seq = 2")
    async with Referee(store, KEYS) as referee:
        with pytest.raises(Refused, match=f"Delete these and repeat: {spoilt}"):
            await referee.forget_player(OPERATOR, ZEN.player_id)
        assert (await view(referee, whole)).players["N"] == NAMELESS
        await referee.delete_game(OPERATOR, spoilt)
        await referee.forget_player(OPERATOR, ZEN.player_id)
        assert await traces(store, ZEN.name, tmp_path / "backup", request) == []


async def test_sqlite_keeps_no_copy_in_the_unused_part_of_a_page(tmp_path):
    store = SqliteStore(tmp_path / "games.db")
    async with Referee(store, KEYS) as referee:
        await hosted(referee)
    with closing(sqlite3.connect(store._path)) as connection:
        pages = connection.execute(
            "SELECT rootpage * page_size - page_size FROM sqlite_master, pragma_page_size "
            "WHERE name IN ('games', 'privates')"
        ).fetchall()
    with open(store._path, "r+b") as file:
        for (start,) in pages:  # where SQLite leaves old cells when it repacks a page
            file.seek(start + 1000)
            file.write(ZEN.name.encode())
    async with Referee(store, KEYS) as referee:
        await referee.forget_player(OPERATOR, ZEN.player_id)
    assert ZEN.name.encode() not in store._path.read_bytes()


@pytest.mark.slow
async def test_sqlite_does_not_claim_success_while_a_reader_keeps_the_old_pages(tmp_path):
    async with opened(SqliteStore(tmp_path / "games.db")) as store:
        with closing(sqlite3.connect(store._path)) as reader:
            reader.execute("BEGIN").execute("SELECT * FROM games").fetchall()
            await store.swap("a", None, "1")
            with pytest.raises(StoreError, match="while a backup or another program reads"):
                await store.purge()
        await store.purge()


async def test_a_store_that_cannot_erase_refuses_only_that(tmp_path):
    store = runpy.run_path(ROOT / "docs/examples/own_store.py")["DocumentStore"](tmp_path / "own.db")
    async with Referee(store, KEYS) as referee:
        games = await every_kind_of_game(referee)
        with pytest.raises(Refused, match="needs the methods erase and purge"):
            await referee.forget_player(OPERATOR, ZEN.player_id)
        await referee.make_move(*await next_move(referee, games["playing"]))
        assert referee.statistics["store_failures"] == 0


def test_only_the_operator_forgets_and_never_everybody_without_an_id():
    with BlockingReferee(MemoryStore(), KEYS) as referee:
        host = Caller.host(referee.create_game(OPERATOR, hosted_setup()).game_id)
        with pytest.raises(Refused, match="operator key"):
            referee.forget_player(host, ZEN.player_id)
        for wrong in ("", None, "\0"):
            with pytest.raises(Malformed):
                referee.forget_player(OPERATOR, wrong)
        referee.forget_player(OPERATOR, ZEN.player_id)
        assert referee.get_game(host).players["N"] == NAMELESS
