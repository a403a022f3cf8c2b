"""What a listing says of time, timeouts and absences, and how long games are kept."""

import json
from datetime import UTC, datetime, timedelta

import attrs
import pytest

from referee import Malformed
from referee.protocol import TurnClock
from referee.service import Caller, Referee
from referee.store import PostgresStore, Query, SqliteStore
from referee.testing.trial import change, together
from tests.service.hosting import KEYS, OPERATOR, SteadyStore, hosted, referee_on, ticks, view
from tests.store.opening import opened

HOUR, DAY = 3_600_000, 86_400_000


async def listed(referee, **wanted):
    found, token = [], ""
    while True:
        page = await referee.list_games(OPERATOR, page_size=1, page_token=token, **wanted)
        found += page.games
        if not (token := page.next_page_token):
            return found


async def ended(referee):
    await referee.abandon_game(Caller.host(game_id := await hosted(referee)))
    return game_id


async def test_a_summary_counts_each_seats_timeouts_and_absences_before_and_after_the_end(store):
    async with referee_on(store) as referee:
        game_id = await hosted(referee, dealer="W", clock=TurnClock(60_000))
        await store.after(61_000)
        for away in (True, False, True, False):
            await referee.set_away(Caller.player(game_id, "W"), away)
        [game] = await listed(referee)
        assert (game.ended, game.timeouts, game.absences) == (None, {"N": 1}, {"W": 2})
        await referee.abandon_game(Caller.host(game_id))
        [game] = await listed(referee)
        assert (game.timeouts, game.absences) == ({"N": 1}, {"W": 2})
        last = (await referee.export_log(Caller.host(game_id))).splitlines()[-2]
        assert game.ended == datetime.fromisoformat(json.loads(last)["time"])


class NeverMigrated(SteadyStore):
    """A platform's own store, with results as 1.1.0 wrote them."""

    def append(self, change):
        old = change.result and {key: json.loads(change.result)[key] for key in ("end", "players")}
        return self.store.append(attrs.evolve(change, result=old and json.dumps(old)))


async def test_an_old_result_in_a_platforms_own_store_is_completed_from_the_log(store):
    async with referee_on(NeverMigrated()) as referee:
        game_id = await hosted(referee, dealer="W")
        await referee.set_away(Caller.player(game_id, "W"))
        await referee.abandon_game(Caller.host(game_id))
        [game] = await listed(referee)
        assert game.ended >= game.created and game.absences == {"W": 1}


async def test_a_period_includes_its_start_and_not_its_end(store):
    async with referee_on(store) as referee:
        ids = []
        for _ in range(3):
            ids.append(await hosted(referee))
            await store.after(HOUR)
        for game_id in (ids[1], ids[0]):
            await referee.abandon_game(Caller.host(game_id))
            await store.after(HOUR)
        first, second, third = await listed(referee)
        for wanted, games in (
            ({"created_since": second.created}, [second, third]),
            ({"created_since": second.created + timedelta(microseconds=1)}, [third]),
            ({"created_before": second.created}, [first]),
            ({"ended_since": first.ended}, [first]),
            ({"ended_before": first.ended}, [second]),
            ({"ended_since": second.ended, "created_since": second.created}, [second]),
            ({"ended_since": datetime(1900, 1, 1, tzinfo=UTC)}, [first, second]),
            ({"ended_since": second.ended, "state": "playing"}, []),
            ({"ended_since": first.ended, "player_id": "id-N"}, [first]),
        ):
            assert await listed(referee, **wanted) == games, wanted
        for wrong in (datetime(2026, 1, 1), "2026-01-01", datetime.max.replace(tzinfo=UTC)):
            with pytest.raises(Malformed, match="ended_since"):
                await referee.list_games(OPERATOR, ended_since=wrong)


@pytest.mark.parametrize("kind", ["sqlite", "postgres"])
async def test_a_long_period_starts_at_its_oldest_game(kind, tmp_path, request, monkeypatch):
    monkeypatch.setattr("referee.store.tables._COUNTED", 3)
    where = tmp_path / "games.db" if kind == "sqlite" else request.getfixturevalue("postgres_url")
    async with opened((SqliteStore if kind == "sqlite" else PostgresStore)(where)) as store:
        ends = enumerate([1, 9, 2, 8, 7, 9])
        await together(
            *(
                store.append(change(f"g{at}", 0, state="ended", created=at, result=f'{{"ended": {end}}}'))
                for at, end in ends
            )
        )
        found = [each.created for each in await store.list_games(Query(limit=9, ended_since=7))]
        assert found[0] == 1 and {1, 3, 4, 5} <= set(found)


@pytest.mark.parametrize("days", [2, None])
async def test_only_acknowledged_games_are_deleted_and_only_after_their_days(store, days):
    async with referee_on(store, keep_days=days) as referee:
        old, unacknowledged, long = await ended(referee), await ended(referee), await hosted(referee)
        playing = await hosted(referee)
        await referee.acknowledge_game(OPERATOR, old)
        await store.after(2 * DAY - 2 * HOUR)
        await referee.abandon_game(Caller.host(long))
        await referee.acknowledge_game(OPERATOR, long)
        assert len(await listed(referee)) == 4
        await store.after(3 * HOUR)
        await ticks(store, 20)
        kept = {game.game_id for game in await listed(referee)}
        assert kept == {unacknowledged, long, playing, *([] if days else [old])}
        assert (await view(referee, playing)).phase != "over"


@pytest.mark.parametrize("days", [0, -1, float("nan"), float("inf"), "7", True])
def test_a_senseless_number_of_days_is_refused(days):
    with pytest.raises(Malformed, match="days"):
        Referee(SteadyStore(), KEYS, keep_days=days)
