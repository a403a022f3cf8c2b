"""All three stores keep the contract, and the contract catches stores that do not."""

import asyncio
import subprocess
import sys
from contextlib import asynccontextmanager

import pytest
from attrs import evolve

from referee.store import Conflict, MemoryStore, PostgresStore, Row, SqliteStore, StoreError
from referee.testing import StoreContract
from tests.needs import ROOT


class TestMemory(StoreContract):
    @pytest.fixture
    def stores(self):
        store = MemoryStore()
        return lambda: store


class TestSqlite(StoreContract):
    @pytest.fixture
    def stores(self, tmp_path):
        @asynccontextmanager
        async def on_the_tests_loop():
            yield lambda: SqliteStore(tmp_path / "referee.db")

        return on_the_tests_loop()


class TestPostgres(StoreContract):
    @pytest.fixture
    def stores(self, postgres_url):
        return lambda: PostgresStore(postgres_url)


class KeepsWhatFitsOfAConflict(MemoryStore):
    """As ON CONFLICT DO NOTHING does."""

    async def append(self, change):
        head = (await self.heads([change.game_id])).get(change.game_id, 0)
        if change.after < head < change.after + len(change.rows):
            await super().append(evolve(change, after=head, rows=change.rows[head - change.after :]))
        await super().append(change)


class CommitsRowByRow(MemoryStore):
    async def append(self, change):
        for after, row in enumerate(change.rows, change.after):
            if "\ud800" in row.line:
                raise StoreError("cannot encode")
            await super().append(evolve(change, after=after, rows=[row]))
            await asyncio.sleep(0)


class ChecksThenWrites(MemoryStore):
    async def append(self, change):
        if (await self.heads([change.game_id])).get(change.game_id, 0) != change.after:
            raise Conflict
        await asyncio.sleep(0)
        await super().append(
            evolve(change, after=(await self.heads([change.game_id])).get(change.game_id, 0))
        )


class FailsTheBatchWithOneConflict(MemoryStore):
    spoilt = False

    async def append(self, change):
        try:
            await super().append(change)
        except Conflict:
            self.spoilt = True
        await asyncio.sleep(0)
        if self.spoilt:
            raise Conflict


class ReadsInTwoSteps(MemoryStore):
    async def read(self, game_id, after=0):
        first = await super().read(game_id, after)
        await asyncio.sleep(0)
        return first and evolve(first, rows=(await super().read(game_id, after)).rows)


class DropsRequests(MemoryStore):
    async def append(self, change):
        await super().append(evolve(change, rows=[Row(row.line) for row in change.rows]))


class TrimsText(MemoryStore):
    async def append(self, change):
        await super().append(
            evolve(change, rows=[row._replace(line=row.line.strip()) for row in change.rows])
        )


class ForgetsAtClose(MemoryStore):
    async def close(self):
        self.__init__()


class IgnoresOutages(MemoryStore):
    async def due(self, pulse, limit):
        return await super().due(pulse._replace(recovered=0), limit)


class LimitsBeforeFiltering(MemoryStore):
    async def list_games(self, query):
        first = await super().list_games(evolve(query, labels={}, state=None, unacknowledged=False))
        return [listing for listing in await super().list_games(query) if listing in first]


class SwapsBlindly(MemoryStore):
    async def swap(self, name, old, new):
        found = self._settings.get(name)
        await asyncio.sleep(0)
        return await super().swap(name, self._settings.get(name), new) if found == old else found


class AppendsOverAnErasure(MemoryStore):
    async def append(self, change):
        game = await self.read(change.game_id)
        await super().append(evolve(change, revision=game.revision if game else 0))


class KeepsTheIndexOfTheForgotten(MemoryStore):
    async def erase(self, erasure):
        await super().erase(evolve(erasure, player_id=""))


@pytest.mark.parametrize(
    ("faulty", "test"),
    [
        (KeepsWhatFitsOfAConflict, "a_conflict_writes_nothing"),
        (CommitsRowByRow, "a_failed_append_leaves_no_part_behind"),
        (CommitsRowByRow, "a_reader_never_sees_part_of_an_append"),
        (CommitsRowByRow, "a_cancelled_append_is_whole_or_absent_and_harms_no_other"),
        (ChecksThenWrites, "of_racing_appends_exactly_one_is_written"),
        (FailsTheBatchWithOneConflict, "one_games_conflict_fails_no_other"),
        (ReadsInTwoSteps, "a_reader_never_sees_part_of_an_append"),
        (DropsRequests, "a_game_is_read_back_as_written"),
        (TrimsText, "text_is_kept_exactly"),
        (ForgetsAtClose, "everything_outlasts_a_restart"),
        (IgnoresOutages, "an_outage_holds_each_alarm_off_for_its_grace"),
        (LimitsBeforeFiltering, "a_query_matches_all_that_it_gives"),
        (AppendsOverAnErasure, "what_was_decided_before_an_erasure_conflicts"),
        (KeepsTheIndexOfTheForgotten, "an_erasure_changes_only_what_it_gives_and_lasts"),
        (SwapsBlindly, "of_racing_swaps_exactly_one_wins"),
    ],
)
def test_the_contract_catches_a_faulty_store(faulty, test):
    store = faulty()
    with pytest.raises((AssertionError, pytest.fail.Exception)):
        getattr(StoreContract(), f"test_{test}")(lambda: store)


@pytest.mark.slow
def test_the_guides_example_runs_with_no_pytest_plugin(tmp_path):
    example = (ROOT / "docs/storage.md").read_text().partition("```python")[2].partition("```")[0]
    (tmp_path / "test_mine.py").write_text(example)
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-W", "error"],
        cwd=tmp_path,
        env={"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
        capture_output=True,
        text=True,
    )
    assert f"{sum(name.startswith('test_') for name in dir(StoreContract))} passed" in run.stdout
