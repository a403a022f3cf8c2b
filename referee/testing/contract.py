"""The Store contract, as tests."""

import asyncio
import time
from contextlib import AbstractAsyncContextManager, suppress

import pytest
from attrs import evolve

from referee.store import Alarm, Conflict, Listing, Pulse, Query, Row, Store, StoreError
from referee.testing.trial import (
    Stores,
    Trial,
    change,
    erasing,
    erasure,
    lines,
    listed,
    on_a_loop,
    stored,
    together,
    until_done,
)

_LATER = 4_000_000_000_000
"""Times need more than 32 bits."""
_HOUR = 3_600_000
_AWKWARD = """ {"b":1.0, "a":"\\u0000 \\\\ ' %s :x ? \u2660 e\u0301 \U0001f0a1 \u2028"}\t"""


class StoreContract:
    """Subclass it under a name that pytest collects, and give it a `stores` fixture:

    class TestMyStore(StoreContract):
        @pytest.fixture
        def stores(self, empty_database):
            return lambda: MyStore(empty_database)
    """

    @pytest.fixture
    def stores(self) -> Stores | AbstractAsyncContextManager[Stores]:
        """A function that gives a store, not yet opened. Within a test, every call's store is on the same data.

        The data is empty at first. If setting it up needs the test's event loop, give an async context manager
        that yields the function.
        """
        raise NotImplementedError("A subclass of StoreContract defines the fixture `stores`.")

    # Appending and reading

    @on_a_loop
    async def test_a_new_store_is_empty(self, store: Store, trial: Trial) -> None:
        assert await store.read("a") is None
        assert (await store.heads(["a"]), await store.heads([])) == ({}, {})
        assert await store.due(Pulse(_LATER, 0), 10) == {}
        assert (await listed(store), await store.count_open()) == ([], 0)

    @on_a_loop
    async def test_a_call_about_a_deleted_game_misses_a_new_one_of_its_id(
        self, store: Store, trial: Trial
    ) -> None:
        await store.append(change("a", 0, created=1))
        await store.delete("a", 1)
        await store.append(change("a", 0, "new", created=2, labels={"x": "y"}))
        await store.delete("a", 1)
        assert await listed(store, labels={"x": "y"}) == ["a"]
        with pytest.raises(Conflict):
            await store.append(change("a", 1, "stale", created=1))
        assert [row.line for row in (await stored(store, "a")).rows] == ["new"]

    @on_a_loop
    async def test_a_game_is_read_back_as_written(self, store: Store, trial: Trial) -> None:
        rows, alarm, labels = [Row("one"), Row("two", "request")], Alarm(_LATER, 5), {"room": "7"}
        await store.append(
            change("a", 0, rows=rows, state="waiting", alarm=alarm, created=_LATER, labels=labels)
        )
        game = await stored(store, "a")
        assert (list(game.rows), game.alarm, game.private) == (rows, alarm, "private")
        assert game.listing == Listing(
            game_id="a",
            head=2,
            state="waiting",
            created=_LATER,
            labels=labels,
            result=None,
            acknowledged=False,
        )
        assert list(await store.list_games(Query(limit=1))) == [game.listing]

    @on_a_loop
    async def test_text_is_kept_exactly(self, store: Store, trial: Trial) -> None:
        rows = [Row(_AWKWARD, _AWKWARD), Row("007", ""), Row("null", "NULL"), Row("x" * 300_000)]
        labels = {_AWKWARD: _AWKWARD, "empty": "", "nul\0": "\0"}
        await store.append(change("a", 0, rows=rows, private=_AWKWARD * 3000, labels=labels))
        await store.append(change("a", 4, state="ended", result=_AWKWARD))
        game = await stored(store, "a")
        assert (list(game.rows[:4]), game.private) == (rows, _AWKWARD * 3000)
        assert (game.listing.labels, game.listing.result) == (labels, _AWKWARD)
        assert await listed(store, labels=labels) == ["a"]

    @on_a_loop
    async def test_ids_match_exactly(self, store: Store, trial: Trial) -> None:
        await store.append(change("ab", 0))
        others = ["", "a", "AB", "ab ", "a%", "ab\0", "' OR ''='", "x" * 10_000]
        for other in others:
            assert await store.read(other) is None
            await store.acknowledge(other)
            await store.delete(other)
        assert await store.heads([*others, "ab"]) == {"ab": 1}

    @on_a_loop
    async def test_reading_starts_after_a_cursor(self, store: Store, trial: Trial) -> None:
        written = [str(number) for number in range(2500)]
        await store.append(change("a", 0, *written[:9]))
        await store.append(change("a", 9, *written[9:]))
        for after in (0, 1, 9, 2499, 2500, 2501, 2**40):
            assert await lines(store, "a", after) == written[after:]
            assert (await stored(store, "a", after)).listing.head == 2500

    @on_a_loop
    async def test_an_append_replaces_only_what_it_should(self, store: Store, trial: Trial) -> None:
        await store.append(change("a", 0, state="waiting", alarm=Alarm(1, 2), created=5, labels={"x": "y"}))
        await store.append(change("a", 1, alarm=Alarm(3, 0), created=5, labels={"x": "z"}))
        game = await stored(store, "a")
        assert (game.listing.state, game.alarm, game.private) == ("playing", Alarm(3, 0), "private")
        assert (game.listing.created, game.listing.labels) == (5, {"x": "y"})
        await store.append(change("a", 2, created=5, private=""))
        game = await stored(store, "a")
        assert (game.alarm, game.private) == (None, "")

    @on_a_loop
    async def test_a_conflict_writes_nothing(self, store: Store, trial: Trial) -> None:
        await store.append(change("a", 0, "1", "2", "3"))
        before = await store.read("a")
        for game_id, after in [("a", 0), ("a", 2), ("a", 4), ("b", 1)]:
            other = {
                "state": "ended",
                "alarm": Alarm(1, 1),
                "private": "x",
                "result": "x",
                "labels": {"x": "x"},
            }
            with pytest.raises(Conflict):
                await store.append(change(game_id, after, "w", "x", "y", "z", **other))
            assert (await store.read("a"), await store.read("b")) == (before, None)
        assert await listed(store, labels={"x": "x"}) == []
        await store.append(change("a", 3, "4"))
        assert await lines(store, "a") == ["1", "2", "3", "4"]

    @on_a_loop
    async def test_a_failed_append_leaves_no_part_behind(self, store: Store, trial: Trial) -> None:
        """Most databases refuse half a surrogate pair, which makes a write fail half-way."""
        await together(store.append(change("a", 0, "1")), store.append(change("b", 0, "1")))
        doubtful = asyncio.ensure_future(store.append(change("a", 1, "2", "\ud800", private="new")))
        await store.append(change("b", 1, "2"))
        with suppress(StoreError):
            await doubtful
        game = await stored(store, "a")
        assert (game.listing.head, len(game.rows), game.private) in [(1, 1, "private"), (3, 3, "new")]
        assert await lines(store, "b") == ["1", "2"]

    @on_a_loop
    async def test_of_racing_appends_exactly_one_is_written(self, store: Store, trial: Trial) -> None:
        racers = list(enumerate([store, await trial.beside(store)] * 3, 1))
        log: list[str] = []
        for _ in range(5):
            won = await together(
                *(each.append(change("a", len(log), *[str(n)] * n, private=str(n))) for n, each in racers)
            )
            assert won.count(True) == 1
            winner = won.index(True) + 1
            log += [str(winner)] * winner
            assert (await lines(store, "a"), (await stored(store, "a")).private) == (log, str(winner))

    @on_a_loop
    async def test_one_games_conflict_fails_no_other(self, store: Store, trial: Trial) -> None:
        heads = {f"game{number}": number % 3 + 1 for number in range(30)}
        await together(*(store.append(change(game_id, 0, *"x" * head)) for game_id, head in heads.items()))
        won = await together(*(store.append(change(game_id, 2, "y", "z")) for game_id in heads))
        assert won == [head == 2 for head in heads.values()]
        for game_id, head in heads.items():
            assert await lines(store, game_id) == list("xxyz" if head == 2 else "x" * head)
        assert await store.heads(heads) == {
            game_id: 4 if head == 2 else head for game_id, head in heads.items()
        }

    @on_a_loop
    async def test_batches_in_opposite_orders_do_not_block_each_other(
        self, store: Store, trial: Trial
    ) -> None:
        other, ids = await trial.beside(store), [f"game{number}" for number in range(30)]
        for after in range(4):
            won = await together(
                *(store.append(change(game_id, after)) for game_id in ids),
                *(other.append(change(game_id, after)) for game_id in reversed(ids)),
            )
            assert won.count(True) == len(ids)
        assert await store.heads(ids) == dict.fromkeys(ids, 4)

    @on_a_loop
    async def test_a_reader_never_sees_part_of_an_append(self, store: Store, trial: Trial) -> None:
        async def write() -> None:
            for after in range(3, 90, 3):
                await store.append(
                    change("a", after, *"xyz", private=str(after + 3), alarm=Alarm(after + 3, 0))
                )
                await asyncio.sleep(0)

        await store.append(change("a", 0, *"xyz", private="3", alarm=Alarm(3, 0)))
        reader = await trial.beside(store)
        async for _ in until_done(asyncio.create_task(write())):
            game = await stored(reader, "a")
            head = game.listing.head
            assert (len(game.rows), game.private, game.alarm) == (head, str(head), Alarm(head, 0))

    @on_a_loop
    async def test_a_cancelled_append_is_whole_or_absent_and_harms_no_other(
        self, store: Store, trial: Trial
    ) -> None:
        for turns in range(5):
            ids = [f"{name}{turns}" for name in "abc"]
            first, dropped, last = (
                asyncio.ensure_future(store.append(change(each, 0, *"xyz"))) for each in ids
            )
            for _ in range(turns):
                await asyncio.sleep(0)
            dropped.cancel()
            assert await together(first, last) == [True, True]
            await together(store.append(change(ids[1], 0, *"xyz")))
            assert [await lines(store, game_id) for game_id in ids] == [list("xyz")] * 3

    @on_a_loop
    async def test_everything_outlasts_a_restart(self, store: Store, trial: Trial) -> None:
        await store.append(change("a", 0, rows=[Row("1", "request")], alarm=Alarm(5, 6), labels={"x": "y"}))
        await store.append(change("b", 0, state="ended", result="result"))
        await store.acknowledge("b")
        await store.swap("keys", None, "value")
        pulse, games = await store.pulse(_HOUR), [await stored(store, game_id) for game_id in "ab"]
        await asyncio.sleep(0.01)
        store = await trial.restart()
        assert [await stored(store, game_id) for game_id in "ab"] == games
        assert await store.swap("keys", None, "other") == "value"
        assert (await store.pulse(_HOUR)).recovered == pulse.recovered
        assert (await store.due(Pulse(9, 0), 5), await listed(store, labels={"x": "y"})) == ({"a": 1}, ["a"])

    @on_a_loop
    async def test_a_shared_store_shows_others_writes_at_once(self, store: Store, trial: Trial) -> None:
        other = await trial.beside(store)
        for after in range(3):
            await store.append(change("a", after))
            assert (await other.heads(["a"]), len(await lines(other, "a"))) == ({"a": after + 1}, after + 1)
        assert set(trial.hints) <= {"a"}

    # Time

    @on_a_loop
    async def test_alarms_are_due_earliest_first(self, store: Store, trial: Trial) -> None:
        for game_id, at in {"a": 30, "b": 10, "c": 20, "d": 31}.items():
            await store.append(change(game_id, 0, alarm=Alarm(_LATER + at, 0)))
        now = Pulse(_LATER + 30, 0)
        assert (list(await store.due(now, 9)), list(await store.due(now, 2))) == (list("bca"), list("bc"))
        await store.append(change("b", 1))
        await store.append(change("c", 1, alarm=Alarm(_LATER + 99, 0)))
        await store.append(change("d", 1, alarm=Alarm(0, 0)))
        assert list((await store.due(now, 9)).items()) == [("d", 2), ("a", 1)]

    @on_a_loop
    async def test_an_outage_holds_each_alarm_off_for_its_grace(self, store: Store, trial: Trial) -> None:
        await store.append(change("slow", 0, alarm=Alarm(10, 50)))
        await store.append(change("quick", 0, alarm=Alarm(20, 5)))
        assert await store.due(Pulse(104, 100), 9) == {}
        assert await store.due(Pulse(105, 100), 1) == {"quick": 1}
        assert list(await store.due(Pulse(150, 100), 9)) == ["slow", "quick"]

    @on_a_loop
    async def test_a_gap_in_the_pulse_is_an_outage(self, store: Store, trial: Trial) -> None:
        first = await store.pulse(_HOUR)
        assert first.recovered == first.now
        assert abs(first.now - time.time() * 1000) < 24 * _HOUR
        await asyncio.sleep(0.02)
        second = await (await trial.beside(store)).pulse(_HOUR)
        assert second.recovered == first.now < second.now
        await asyncio.sleep(0.02)
        third = await store.pulse(10)
        assert third.recovered == third.now > second.now
        assert (await store.pulse(_HOUR)).recovered == third.now

    # Listing and housekeeping

    @on_a_loop
    async def test_games_are_listed_in_pages_by_age_then_id(self, store: Store, trial: Trial) -> None:
        games = [(7, "b"), (_LATER, "a"), (7, "e"), (3, "d"), (7, "c"), (10, "f")]
        for created, game_id in games:
            await store.append(change(game_id, 0, created=created, labels={"x": "y"}))
        games.sort()
        for labels in ({}, {"x": "y"}):
            for place, after in enumerate([None, *games]):
                page = [game_id for _, game_id in games[place : place + 2]]
                assert await listed(store, 2, after=after, labels=labels) == page

    @on_a_loop
    async def test_a_query_matches_all_that_it_gives(self, store: Store, trial: Trial) -> None:
        await store.append(change("a", 0, state="waiting", labels={"room": "1", "cup": "gold"}))
        await store.append(change("b", 0, state="waiting", labels={"room": "1"}))
        await store.append(change("c", 0, labels={"room": "10", "cup": "gold"}))
        await store.append(change("d", 0))
        await store.append(change("b", 1))
        await store.append(change("c", 1, state="ended", result="result"))
        by_state = [await listed(store, state=state) for state in ("waiting", "playing", "ended")]
        assert (by_state, await store.count_open()) == ([["a"], ["b", "d"], ["c"]], 3)
        assert await listed(store, labels={"room": "1"}) == ["a", "b"]
        assert await listed(store, labels={"room": "1", "cup": "gold"}) == ["a"]
        assert await listed(store, labels={"room": "gold"}) == await listed(store, labels={"room": ""}) == []
        assert await listed(store, 1, labels={"room": "1"}, state="playing") == ["b"]
        assert await listed(store, 1, labels={"cup": "gold"}, unacknowledged=True) == ["c"]
        assert await listed(store, state="playing", unacknowledged=True) == []

    @on_a_loop
    async def test_an_ended_game_is_unacknowledged_until_acknowledged(
        self, store: Store, trial: Trial
    ) -> None:
        await store.append(change("a", 0))
        await store.acknowledge("a")  # too early
        assert await listed(store, unacknowledged=True) == []
        await store.append(change("a", 1, state="ended", result="result"))
        assert await listed(store, unacknowledged=True) == ["a"]
        for _ in range(2):
            await store.acknowledge("a")
            assert await listed(store, unacknowledged=True) == []
        [listing] = await store.list_games(Query(limit=9, state="ended"))
        assert (listing.acknowledged, listing.result, listing.head) == (True, "result", 2)

    @on_a_loop
    async def test_deleting_leaves_no_trace_and_spares_the_rest(self, store: Store, trial: Trial) -> None:
        for game_id in "ab":
            await store.append(change(game_id, 0, *"xyz", alarm=Alarm(1, 0), labels={"x": "y"}))
        await store.delete("b")
        await store.delete("b")
        assert (await store.read("b"), await store.count_open()) == (None, 1)
        assert await store.heads(["a", "b"]) == await store.due(Pulse(9, 0), 9) == {"a": 3}
        assert await together(store.append(change("b", 3))) == [False]
        await store.append(change("b", 0, "new"))
        assert (await lines(store, "a"), await lines(store, "b")) == (list("xyz"), ["new"])
        assert await listed(store, labels={"x": "y"}) == ["a"]

    @on_a_loop
    async def test_a_setting_changes_only_from_the_value_expected(self, store: Store, trial: Trial) -> None:
        assert await store.swap("a", "never", "1") is None
        assert await store.swap("a", None, "") == ""
        assert await store.swap("a", None, "2") == await store.swap("a", "other", "2") == ""
        assert await store.swap("a", "", _AWKWARD) == _AWKWARD
        assert await store.swap("b", None, "3") == "3"

    @on_a_loop
    async def test_of_racing_swaps_exactly_one_wins(self, store: Store, trial: Trial) -> None:
        racers = list(enumerate([store, await trial.beside(store)] * 3))
        value = None
        for turn in range(3):
            answers = await asyncio.gather(*(each.swap("a", value, f"{turn} {n}") for n, each in racers))
            assert len(set(answers)) == 1
            assert answers[0] != value
            value = answers[0]

    # Erasing. These are skipped for a store that is not an ErasingStore.

    @on_a_loop
    async def test_an_erasure_changes_only_what_it_gives_and_lasts(self, store: Store, trial: Trial) -> None:
        rows = [Row("x", "first"), Row("y", "second"), Row("z")]
        for game_id in "ab":
            given = {"alarm": Alarm(5, 6), "labels": {"x": "y"}, "player_ids": ["ada", "ben"]}
            await store.append(change(game_id, 0, rows=rows, state="ended", result="result", **given))
        await store.acknowledge("a")
        before, other = await stored(store, "a"), await stored(store, "b")
        await erasing(store).erase(erasure("a", 3, private=_AWKWARD, result="less", requests={2: "blank"}))
        await erasing(store).purge()
        store = await trial.restart()
        after = await stored(store, "a")
        assert (after.private, after.alarm, before.revision, after.revision) == (_AWKWARD, Alarm(5, 6), 0, 1)
        assert after.listing == evolve(before.listing, result="less")
        assert list(after.rows) == [Row("x", "first"), Row("y", "blank"), Row("z")]
        assert await stored(store, "b") == other
        assert await listed(store, player_id="ben") == await listed(store, labels={"x": "y"}) == ["a", "b"]
        has_no_index = bool(await listed(store, player_id="nobody"))
        assert has_no_index or await listed(store, player_id="ada") == ["b"]

    @on_a_loop
    async def test_what_was_decided_before_an_erasure_conflicts(self, store: Store, trial: Trial) -> None:
        erase, other = erasing(store).erase, await trial.beside(store)
        await store.append(change("a", 0))
        stale = erasure("a", 2), erasure("a", 1, created=1), erasure("a", 1, revision=1), erasure("b", 1)
        assert await together(*map(erase, stale)) == [False] * 4
        await erase(erasure("a", 1))
        late = other.append(change("a", 1)), other.append(change("a", 1, private="name"))
        assert await together(*late, erase(erasure("a", 1, private="name"))) == [False] * 3
        await other.append(change("a", 1, revision=1))
        game = await stored(store, "a")
        assert (game.private, game.revision, game.listing.head) == ("erased", 1, 2)

    @on_a_loop
    async def test_of_an_erasure_and_an_append_that_race_one_wins(self, store: Store, trial: Trial) -> None:
        erase, other = erasing(store).erase, await trial.beside(store)
        for game_id in "abcde":
            await store.append(change(game_id, 0))
            won = await together(other.append(change(game_id, 1, private="name")), erase(erasure(game_id, 1)))
            assert (won, (await stored(store, game_id)).private) in [
                ([True, False], "name"),
                ([False, True], "erased"),
            ]
