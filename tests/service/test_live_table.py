"""Cover for a player who is away, banks, timed rounds and the bots' pause, on a store whose time the test moves."""

import asyncio
from itertools import pairwise

import attrs
import pytest

from referee import CLAIM, CONCEDE, PASS, Malformed, Refused, Rules
from referee.engine.events import BidMade, Claimed
from referee.protocol import (
    BankSpent,
    LastHandCalled,
    Opening,
    Player,
    PlayerAway,
    PlayerBack,
    Setup,
    TurnClock,
    to_json,
)
from referee.service import Caller, Limits
from referee.service.games import creation
from referee.service.time.clock import millis
from tests.engine.table import KITTY, ONE_SUIT_EACH
from tests.service.hosting import (
    OPERATOR,
    events,
    hosted,
    next_move,
    play_until,
    referee_on,
    ticks,
    until,
    verdict,
    view,
)
from tests.service.test_clocks import HOUR, MINUTE, timeouts, to_the_deadline

LONG = Rules(target=1000)
BANK = TurnClock(MINUTE, "forfeit", bank_millis=5 * MINUTE)


@pytest.fixture
async def referee(store):
    async with referee_on(store) as running:
        yield running


@attrs.frozen
class Table:
    """A hosted game at which North speaks first."""

    referee: object
    id: str

    @classmethod
    async def of(cls, referee, rules=LONG, **terms):
        return cls(referee, await hosted(referee, rules=rules, dealer="W", **terms))

    def __getitem__(self, seat):
        return Caller.player(self.id, seat)

    @property
    def host(self):
        return Caller.host(self.id)

    async def view(self, seat=None):
        return await view(self.referee, self.id, seat)

    async def logged(self, *kinds):
        return [event for event in await events(self.referee, self.id) if isinstance(event, kinds)]

    async def until(self, holds):
        async def condition():
            return holds(await self.view())

        await until(condition)

    async def finish_the_hand(self):
        scored = len((await self.view()).results)
        while len((await self.view()).results) == scored:
            await self.referee.make_move(*await next_move(self.referee, self.id))

    async def is_clean(self):
        if (await self.view()).end is None:
            await self.referee.abandon_game(self.host)
        assert await verdict(self.referee, self.id) == "clean"


async def reason_of(call):
    with pytest.raises(Refused) as caught:
        await call
    return caught.value.reason


def minutes(banks):
    return {seat: round(left / MINUTE, 1) for seat, left in banks.items()}


async def test_only_the_seat_on_turn_is_offered_a_claim_and_a_bot_takes_it(referee):
    table = await Table.of(referee, Rules(claims=True), deals=[ONE_SUIT_EACH])
    for seat, move in zip(
        "NESWNN", ("4 uptown", "pass", "pass", "pass", KITTY, "uptown spades"), strict=True
    ):
        update = await referee.make_move(table[seat], move)
    assert to_json(update.prompt)["optional_moves"] == ["claim", "concede"]
    offers = [(await table.view(seat)).prompt.optional_moves for seat in ("N", "E", "S", None)]
    assert offers == [(CLAIM, CONCEDE), (), (), ()]
    await referee.set_away(table["N"])
    await table.until(lambda seen: seen.end)
    assert await table.logged(Claimed) == [Claimed("N")]
    assert to_json(await table.view())["results"][0]["shown"]["E"][0] == "AH"
    await table.is_clean()


async def test_a_bot_covers_until_the_player_is_back_and_the_player_keeps_the_seat(referee):
    table = await Table.of(referee)
    await referee.set_away(table.host, seat="N")
    await table.until(lambda seen: seen.turn == "E")
    seen = await table.view("N")
    assert (seen.away, seen.players["N"], seen.replaced) == (("N",), Player("id-N", "North"), ())
    for _ in range(2):
        await referee.set_away(table["N"], False)
    told = await table.logged(PlayerAway, PlayerBack, BidMade)
    assert told == [PlayerAway("N", by_host=True), seen.auction[0], PlayerBack("N")]
    await table.finish_the_hand()
    await table.is_clean()


@pytest.fixture
def terms_of_1_1_0(monkeypatch):
    """As in a game with a clock that was stored before the upgrade."""
    monkeypatch.setattr(creation, "Opening", lambda **terms: Opening(**terms | {"no_stalling": False}))


@pytest.mark.usefixtures("terms_of_1_1_0")
async def test_the_bots_and_the_clock_wait_while_every_player_is_away(store, referee):
    table = await Table.of(referee, bots="ESW", clock=BANK)
    await referee.set_away(table["N"])
    await store.after(HOUR)
    seen = await table.view("N")
    assert (seen.auction, seen.end, seen.prompt.legal_moves) == ((), None, ())
    await referee.set_away(table["N"], False)
    await store.after(MINUTE // 2)
    await referee.make_move(table["N"], PASS)
    assert minutes((await table.view()).banks)["N"] == 5
    await table.is_clean()


@pytest.mark.usefixtures("terms_of_1_1_0")
async def test_a_move_brings_its_seat_back_and_a_refused_one_does_not(store, referee):
    table = await Table.of(referee, bots="ESW", clock=BANK)
    await referee.set_away(table["N"])
    assert await reason_of(referee.make_move(table["N"], "AS")) == "WRONG_PHASE"
    assert (await table.view()).away == ("N",)
    await store.after(2 * MINUTE)
    update = await referee.make_move(table["N"], PASS)
    assert [type(entry.event) for entry in update.entries] == [PlayerBack, BankSpent, BidMade]
    await table.is_clean()


async def test_going_away_cannot_make_a_hand_long(referee):
    table = await Table.of(referee)
    for _ in range(100):
        await referee.set_away(table["S"])
        await referee.set_away(table["S"], False)
    assert await reason_of(referee.set_away(table["S"])) == "TOO_LARGE"
    await table.finish_the_hand()
    await referee.set_away(table["S"])


@pytest.mark.usefixtures("terms_of_1_1_0")
@pytest.mark.parametrize("clock", [None, BANK])
async def test_a_deserted_table_expires_like_an_idle_one(store, clock):
    async with referee_on(store, limits=Limits(idle_seconds=3600)) as referee:
        table = await Table.of(referee, bots="ESW", clock=clock)
        await referee.set_away(table["N"])
        await store.after(HOUR + MINUTE)
        assert (await table.view()).end.reason == "expired"
        await referee.set_away(table["N"], False)
        await table.is_clean()


async def test_going_away_and_back_restarts_no_clock_and_refunds_no_bank(store, referee):
    table = await Table.of(referee, bots="ESW", clock=BANK)
    deadline = (await table.view()).prompt.deadline
    await store.after(3 * MINUTE)
    for away in (True, False):
        await referee.set_away(table["N"], away)
    assert (await table.view()).prompt.deadline == deadline
    await to_the_deadline(store, referee, table.id)
    assert await timeouts(referee, table.id) == ["N"]
    await table.is_clean()

    table = await Table.of(referee, clock=BANK)
    await store.after(3 * MINUTE)
    await referee.set_away(table["N"])
    await table.until(lambda seen: seen.turn == "E")
    assert minutes((await table.view()).banks)["N"] == 3
    await table.is_clean()


async def test_no_deal_waits_for_a_seat_that_is_away_unless_all_are(store, referee):
    table = await Table.of(referee, pause=True)
    await play_until(referee, table.id, "between-hands")
    for seat in "NESW":
        await referee.set_away(table[seat])
    await referee.set_away(table["E"], False)
    assert (await table.view()).hand_number == 1
    await referee.make_move(table["E"], "ready")
    assert (await table.view()).hand_number == 2
    await table.is_clean()


async def test_who_may_say_that_a_seat_is_away_and_how_often(store):
    async with referee_on(store, limits=Limits(absences=2)) as referee:
        table = await Table.of(referee, bots="W")
        for caller, seat in ((table["E"], "S"), (Caller.spectator(table.id), "S"), (table.host, "W")):
            assert await reason_of(referee.set_away(caller, seat=seat)) == "NOT_ALLOWED"
        for wrong in (referee.set_away(table.host), referee.set_away(table.host, "S")):
            with pytest.raises(Malformed):
                await wrong
        for away, request_id in (
            (True, "1"),
            (False, "2"),
            (True, "1"),
            (True, "3"),
            (True, "4"),
            (False, "5"),
        ):
            await referee.set_away(table["S"], away, request_id=request_id)
        assert len(await table.logged(PlayerAway, PlayerBack)) == 4
        assert await reason_of(referee.set_away(table["S"])) == "TOO_LARGE"
        await referee.set_away(table["E"])
        await referee.replace_seat(table.host, "E", player=Player("new"))
        assert (await table.view()).away == ()


async def test_the_limit_on_replacements_strands_nobody_behind_a_bot(store):
    async with referee_on(store, limits=Limits(replacements=1)) as referee:
        table = await Table.of(referee)
        await referee.replace_seat(table.host, "S", bot=True)
        assert await reason_of(referee.replace_seat(table.host, "S", bot=True)) == "TOO_LARGE"
        await referee.replace_seat(table.host, "S", player=Player("id-S"))
        assert await reason_of(referee.replace_seat(table.host, "S", bot=True)) == "TOO_LARGE"


async def test_a_bank_pays_for_what_a_turn_runs_over_until_it_is_empty(store, referee):
    table = await Table.of(referee, clock=attrs.evolve(BANK, on_timeout="bot"))
    await store.after(3 * MINUTE)
    await referee.make_move(table["N"], "7 no trump")
    await store.after(MINUTE // 2)
    for seat in "ESW":
        await referee.make_move(table[seat], PASS)
    seen = await table.view()
    assert minutes(seen.banks) == {"N": 3, "E": 5, "S": 5, "W": 5}
    assert (await referee.get_game(table.host, at_seq=6)).banks["N"] == 5 * MINUTE
    assert round((millis(seen.prompt.deadline) - store.time.millis) / MINUTE, 1) == 4
    await to_the_deadline(store, referee, table.id, less=1)
    assert await timeouts(referee, table.id) == []
    await store.after(1)
    assert (await timeouts(referee, table.id), (await table.view()).banks["N"]) == (["N"], 0)
    await table.is_clean()


@pytest.mark.parametrize("outage", ["restart", "failed move", "failed move, repeated at once"])
async def test_an_outage_costs_no_bank(store, outage):
    async with referee_on(store) as referee:
        game_id = (await Table.of(referee, clock=BANK)).id
    store.time.millis += HOUR if outage == "restart" else 0
    async with referee_on(store) as referee:
        table = Table(referee, game_id)
        if outage != "restart":
            store.fault = lambda call: "before" if call == "append" else None
            for _ in range(6):
                assert await reason_of(referee.make_move(table["N"], PASS)) == "STORE_UNAVAILABLE"
                await store.after(MINUTE // 2)
            if outage.endswith("at once"):
                assert await reason_of(referee.make_move(table["N"], PASS)) == "STORE_UNAVAILABLE"
            store.fault = lambda call: None
        await referee.make_move(table["N"], PASS)
        assert (await table.view()).banks["N"] == 5 * MINUTE


async def test_a_timed_round_is_called_on_time_and_ends_with_its_hand(store, referee):
    lead = {"NS": 100}  # a level score would play on
    table = await Table.of(referee, score=lead, time_limit_millis=HOUR, clock=TurnClock(2 * HOUR))
    await table.finish_the_hand()
    await store.after(millis((await table.view()).round_ends) - store.time.millis - 1000)
    assert not (await table.view()).last_hand
    await store.after(1000)
    seen = await table.view()
    assert (seen.last_hand, seen.end, await timeouts(referee, table.id)) == (True, None, [])
    await table.finish_the_hand()
    seen = await table.view()
    assert (seen.end.reason, seen.end.winner, seen.hand_number) == ("last-hand", "NS", 2)
    assert await table.logged(LastHandCalled) == [LastHandCalled(by_host=False)]
    await table.is_clean()


async def test_no_hand_is_dealt_after_the_limit_though_no_alarm_has_rung(store):
    async with referee_on(store, tick=3600) as referee:
        table = await Table.of(referee, time_limit_millis=1)
        await asyncio.sleep(0.002)
        await table.finish_the_hand()
        assert ((seen := await table.view()).end.reason, seen.hand_number) == ("last-hand", 1)
        await table.is_clean()


@pytest.mark.parametrize(("ties", "ends"), [("stand", True), ("play-on", False)])
async def test_the_option_ties_decides_a_level_last_hand(referee, ties, ends):
    table = await Table.of(referee, Rules(all_pass="redeal", ties=ties, target=1000))
    for _ in range(2):
        await referee.call_last_hand(table.host)
    for seat in "NESW":
        await referee.make_move(table[seat], PASS)
    assert ((await table.view()).phase == "over") == ends
    await play_until(referee, table.id)
    end = (await table.view()).end
    assert (end.reason, end.winner is None) == ("last-hand", ends)
    await table.is_clean()


async def test_the_host_calls_the_last_hand_of_a_game_that_is_under_way(referee):
    table = await Table.of(referee, pause=True)
    assert await reason_of(referee.call_last_hand(table["N"])) == "NOT_ALLOWED"
    await play_until(referee, table.id, "between-hands")
    await referee.call_last_hand(table.host)
    assert (await table.view()).end.reason == "last-hand"
    assert await reason_of(referee.call_last_hand(table.host)) == "WRONG_PHASE"
    waiting = await referee.create_game(OPERATOR)
    assert await reason_of(referee.call_last_hand(Caller.host(waiting.game_id))) == "WRONG_PHASE"
    await table.is_clean()


async def test_a_bot_takes_its_pause_also_after_a_restart(store):
    async with referee_on(store) as referee:
        game_id = (await Table.of(referee, bots="NE", bot_millis=MINUTE)).id
        await ticks(store)
    async with referee_on(store) as referee:
        table = Table(referee, game_id)
        for bids in (0, 1):
            await store.after(MINUTE - 2000)
            assert len((await table.view()).auction) == bids
            await store.after(4000)
            await table.until(lambda seen, made=bids + 1: len(seen.auction) == made)
        async with referee.watch_game(table.host, after=5) as watch:
            times = [millis(entry.time) for entry in (await anext(watch)).entries]
        assert [later - sooner >= MINUTE for sooner, later in pairwise(times)] == [True, True]


@pytest.mark.parametrize(
    "terms",
    [
        {"bot_millis": 60_001},
        {"bot_millis": 0.5},
        {"time_limit_millis": -1},
        {"time_limit_millis": "1h"},
        {"clock": TurnClock(1000, bank_millis=-1)},
        {"clock": TurnClock(1000, bank_millis=True)},
    ],
)
async def test_a_time_that_makes_no_sense_is_refused(referee, terms):
    with pytest.raises(Malformed):
        await referee.create_game(OPERATOR, Setup(**terms))


@pytest.mark.parametrize("change", [{"bot_millis": 1}, {"time_limit_millis": HOUR}, {"clock": BANK}])
async def test_a_request_id_is_not_a_repeat_if_a_new_term_differs(referee, change):
    setup, request_id = Setup(clock=TurnClock(MINUTE, "forfeit")), "a" * 32
    await referee.create_game(OPERATOR, setup, request_id=request_id)
    repeat = referee.create_game(OPERATOR, attrs.evolve(setup, **change), request_id=request_id)
    assert await reason_of(repeat) == "REQUEST_ID_REUSED"
