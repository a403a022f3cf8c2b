"""Who sits where, on every kind of store, and across restarts."""

import json
import runpy

import attrs
import pytest

from referee import Refused
from referee.protocol import Player, Setup
from referee.service import Caller, Referee
from referee.store import MemoryStore, PostgresStore, Query, SqliteStore, transfer
from tests.needs import ROOT
from tests.postgres import execute
from tests.service.hosting import KEYS, OPERATOR
from tests.store.opening import edit

ADA, BEN = Player('a"d\\a é\N{PLAYING CARD ACE OF SPADES}', "Ada"), Player("ben")


@pytest.fixture(params=["memory", "sqlite", "postgres", "own"])
def store(request, tmp_path):
    """The example's own store knows nothing of players."""
    if request.param == "postgres":
        return PostgresStore(request.getfixturevalue("postgres_url"))
    if request.param == "own":
        return runpy.run_path(ROOT / "docs/examples/own_store.py")["DocumentStore"](tmp_path / "own.db")
    return MemoryStore() if request.param == "memory" else SqliteStore(tmp_path / "games.db")


async def games_of(referee, player, **wanted):
    found, token = [], ""
    while True:
        page = await referee.list_games(
            OPERATOR, player_id=player.player_id, page_size=2, page_token=token, **wanted
        )
        found += [game.game_id for game in page.games]
        if not (token := page.next_page_token):
            return sorted(found)


async def seat_them(referee):
    """Ada's games by state. She also left one to Ben, who has others."""

    async def hosted(player):
        return (
            await referee.create_game(OPERATOR, Setup(dealer="W", players={"N": player}, bots="ESW"))
        ).game_id

    ended, left, playing = [await hosted(ADA) for _ in range(3)]
    await referee.abandon_game(Caller.host(ended))
    await referee.replace_seat(Caller.host(left), "N", player=BEN)
    for _ in range(30):
        await hosted(BEN)
    waiting = await referee.create_game(OPERATOR, Setup(reserved={"W": ADA}))
    await referee.join_game(await referee.authenticate(waiting.invites["W"]))
    return {"ended": ended, "playing": playing, "waiting": waiting.game_id}


async def check_listings(store, hers):
    async with Referee(store, KEYS) as referee:
        assert await games_of(referee, ADA) == sorted(hers.values())
        for state, game_id in hers.items():
            assert await games_of(referee, ADA, state=state) == [game_id]
        assert (len(await games_of(referee, BEN)), await games_of(referee, Player("nobody"))) == (31, [])
        [waiting] = (await referee.list_games(OPERATOR, state="waiting")).games
        assert waiting.players == {"W": ADA}
        return referee.statistics["cached_games"]


async def test_a_players_games_are_listed_without_loading_any(store):
    async with Referee(store, KEYS) as referee:
        hers = await seat_them(referee)
    assert await check_listings(store, hers) == 0


@pytest.mark.parametrize("store", ["memory", "sqlite", "postgres"], indirect=True)
async def test_our_stores_pass_over_other_players_games(store):
    async with Referee(store, KEYS) as referee:
        await seat_them(referee)
        assert len(await store.list_games(Query(limit=100, player_id=ADA.player_id))) == 4


class _Release100:
    """Writes as 1.0.0 did: no index of players, and no copy of them beside the log."""

    def __init__(self, store):
        self._store = store

    def __getattr__(self, name):
        return getattr(self._store, name)

    def append(self, change):
        private = change.private and json.dumps(
            {k: v for k, v in json.loads(change.private).items() if k != "seated"}
        )
        return self._store.append(attrs.evolve(change, player_ids=(), private=private))


DAMAGE = (
    "UPDATE {0}games SET result = '{{' WHERE game_id = '{1}';"
    "UPDATE {0}entries SET line = '\"player_joined\" {{' "
    "WHERE seq = 2 AND game = (SELECT game FROM {0}games WHERE game_id = '{2}');"
)


@pytest.mark.parametrize("store", ["sqlite", "postgres"], indirect=True)
async def test_games_stored_by_1_0_0_are_found_after_an_upgrade_or_a_copy_past_damaged_ones(
    store, tmp_path, request
):
    async with Referee(_Release100(store), KEYS) as referee:
        hers = await seat_them(referee)
        hosted = Setup(dealer="W", players=dict.fromkeys("NESW", Player("x", "First")))
        await referee.replace_seat(
            Caller.host((await referee.create_game(OPERATOR, hosted)).game_id),
            "E",
            player=Player("y", "Second"),
        )
        emptied = await referee.create_game(OPERATOR, Setup(bots="ESW", dealer="W"))
        await referee.join_game(await referee.authenticate(emptied.invites["N"]), Player("z"))
        await referee.replace_seat(Caller.host(emptied.game_id), "N")
        seated = {
            game.game_id: (await referee.get_game(Caller.host(game.game_id))).players
            for game in (await referee.list_games(OPERATOR, state="playing")).games
        }
        spoilt = [(await referee.create_game(OPERATOR, Setup(bots="NES"))).game_id for _ in range(2)]
        for game_id in spoilt:
            await referee.replace_seat(Caller.host(game_id), "W", bot=True)
        await referee.abandon_game(Caller.host(spoilt[0]))
    if isinstance(store, SqliteStore):
        edit(
            store._path,
            DAMAGE.format("", *spoilt)
            + "DROP INDEX games_by_end; ALTER TABLE games DROP revision; PRAGMA user_version = 1",
        )
    else:
        first = (
            "DROP FUNCTION referee.index_players, referee.parsed, referee.erase CASCADE;"
            "ALTER TABLE referee.games DROP revision; UPDATE referee.version SET version = 1"
        )
        execute(request.getfixturevalue("postgres_url"), DAMAGE.format("referee.", *spoilt) + first)
    await transfer.back_up(store, tmp_path / "backup", transfer.Summary())
    for each in (store, SqliteStore(tmp_path / "backup")):
        assert await check_listings(each, hers) == 0
        async with Referee(each, KEYS) as referee:
            listed = (await referee.list_games(OPERATOR, state="playing")).games
            assert {game.game_id: game.players for game in listed if game.game_id not in spoilt} == seated


async def test_games_that_migrate_to_postgresql_are_found(tmp_path, postgres_url):
    async with Referee(SqliteStore(tmp_path / "games.db"), KEYS) as referee:
        hers = await seat_them(referee)
    await transfer.migrate(
        SqliteStore(tmp_path / "games.db"), PostgresStore(postgres_url), transfer.Summary()
    )
    await check_listings(PostgresStore(postgres_url), hers)


async def test_an_issued_token_outlasts_a_restart_and_a_made_up_one_loads_nothing():
    store = MemoryStore()
    async with Referee(store, KEYS) as referee:
        game_id = (await referee.create_game(OPERATOR, Setup(players=dict.fromkeys("NESW", BEN)))).game_id
        token = await referee.issue_token(Caller.player(game_id, "N"))
    async with Referee(store, KEYS.rotated()) as referee:
        with pytest.raises(Refused, match="not known here"):
            await referee.authenticate(token[:-26] + "0" * 26)
        assert referee.statistics["cached_games"] == 0
        north = await referee.authenticate(token)
        assert (await referee.get_game(north)).seat == "N"
        with pytest.raises(Refused, match="needs the operator key"):
            await referee.issue_token(north)
