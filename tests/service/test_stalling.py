"""Nobody gains by stalling, and nobody loses unfairly. The test moves the store's time."""

import pytest

from referee import PASS, Deal, Malformed, Refused, Rules
from referee.audit import audit
from referee.protocol import Player, PlayerAway, Setup, TurnClock
from referee.service import Caller, Limits
from tests.service.hosting import (
    KEYS,
    OPERATOR,
    events,
    hosted,
    next_move,
    play_until,
    referee_on,
    until,
    verdict,
    view,
)
from tests.service.test_clocks import HOUR, MINUTE, timeouts, to_the_deadline

LONG, FORFEIT = Rules(target=1000), TurnClock(MINUTE, "forfeit")


@pytest.fixture
async def referee(store):
    async with referee_on(store, limits=Limits(unstarted_seconds=86_400)) as running:
        yield running


async def seen_until(referee, game_id, condition):
    async def holds():
        return condition(await view(referee, game_id))

    await until(holds)
    return await view(referee, game_id)


async def invited(referee, **terms):
    """North speaks first. Gives the host and the players."""
    created = await referee.create_game(OPERATOR, Setup(dealer="W", **terms))
    seats = {seat: await sit(referee, invite) for seat, invite in created.invites.items()}
    return Caller.host(created.game_id), seats


async def sit(referee, invite):
    return await referee.authenticate((await referee.join_game(await referee.authenticate(invite))).token)


async def test_the_leader_of_a_timed_round_cannot_hold_up_the_deal(store, referee):
    game_id = await hosted(referee, rules=LONG, pause=True, time_limit_millis=HOUR)
    assert (await view(referee, game_id)).clock == TurnClock(30_000, "bot")
    await play_until(referee, game_id, "between-hands")
    await store.after(30_000)
    assert (await seen_until(referee, game_id, lambda seen: seen.hand_number == 2)).end is None


@pytest.mark.parametrize("between", [None, "moves"])
async def test_two_timeouts_in_a_row_make_a_seat_away(store, referee, between):
    game_id = await hosted(referee, rules=LONG, dealer="W", clock=TurnClock(MINUTE))

    async def north_is_on_turn():
        while (await view(referee, game_id)).turn != "N":
            await referee.make_move(*await next_move(referee, game_id))

    async def north_times_out(count):
        await north_is_on_turn()
        await to_the_deadline(store, referee, game_id)
        assert await timeouts(referee, game_id) == ["N"] * count

    await north_times_out(1)
    if between:
        await north_is_on_turn()
        await referee.make_move(*await next_move(referee, game_id))
    await north_times_out(2)
    sent = [event for event in await events(referee, game_id) if isinstance(event, PlayerAway)]
    assert sent == ([] if between else [PlayerAway("N", by_host=False, by_clock=True)])
    await referee.abandon_game(Caller.host(game_id))
    assert await verdict(referee, game_id) == "clean"


async def test_a_timeout_in_a_pause_counts_towards_the_two(store, referee):
    game_id = await hosted(referee, "ESW", rules=LONG, dealer="E", pause=True, clock=TurnClock(MINUTE))
    north = Caller.player(game_id, "N")
    while (seen := await seen_until(referee, game_id, lambda seen: seen.turn in ("N", None))).turn:
        if len(seen.tricks) == 11:
            await to_the_deadline(store, referee, game_id)
        else:
            await referee.make_move(*await next_move(referee, game_id))
    await to_the_deadline(store, referee, game_id)
    assert "N" in (await referee.get_game(north)).away
    await referee.abandon_game(Caller.host(game_id))
    assert await verdict(referee, game_id) == "clean"


async def test_with_a_clock_the_bots_play_on_when_the_last_player_steps_away(referee):
    rules = Rules(target=0, max_hands=2)
    game_id = await hosted(referee, "ESW", rules=rules, pause=True, clock=FORFEIT)
    await referee.set_away(Caller.player(game_id, "N"))
    end = (await seen_until(referee, game_id, lambda seen: seen.end)).end
    assert (end.reason, end.winner is None, await verdict(referee, game_id)) == ("max-hands", False, "clean")


@pytest.mark.parametrize("clock", [FORFEIT, None])
async def test_leaving_and_coming_straight_back_buys_no_time(store, referee, clock):
    host, seats = await invited(referee, clock=clock, bot_millis=MINUTE)
    await store.after(55_000)
    await referee.set_away(seats["N"])
    await referee.set_away(seats["N"], False)
    await store.after(70_000)
    seen = await referee.get_game(host)
    assert seen.end.seat == "N" if clock else seen.overdue == ("N",)


async def test_a_return_in_the_moment_after_the_deadline_restarts_nothing(store, referee):
    host, seats = await invited(referee, clock=FORFEIT)
    referee.end_watches()  # so that neither the clock nor the bot comes first
    deadline = (await referee.get_game(host)).prompt.deadline
    referee._games.clock._base += 61
    await referee.set_away(seats["N"])
    await referee.set_away(seats["N"], False)
    assert (await referee.get_game(host)).prompt.deadline == deadline


async def test_a_player_who_was_away_when_the_turn_began_comes_back_to_a_whole_one(store, referee):
    _, seats = await invited(referee, clock=FORFEIT, bot_millis=MINUTE)
    await referee.set_away(seats["E"])
    await referee.make_move(seats["N"], PASS)
    await store.after(55_000)
    await referee.set_away(seats["E"], False)
    await store.after(55_000)
    assert (await referee.make_move(seats["E"], PASS)).view.end is None


async def test_a_player_who_sits_down_late_in_a_pause_does_not_time_out(store, referee):
    game_id = await hosted(referee, rules=LONG, pause=True, clock=TurnClock(MINUTE))
    await play_until(referee, game_id, "between-hands")
    await store.after(MINUTE - 200)
    await referee.replace_seat(Caller.host(game_id), "E", player=Player("late"))
    await store.after(1000)
    assert ((await view(referee, game_id)).hand_number, await timeouts(referee, game_id)) == (
        2,
        ["N", "S", "W"],
    )
    await referee.abandon_game(Caller.host(game_id))
    assert await verdict(referee, game_id) == "clean"


async def test_with_no_clock_they_wait(store, referee):
    game_id = await hosted(referee, "ESW", dealer="W")
    await referee.set_away(Caller.player(game_id, "N"))
    await store.after(HOUR)
    assert (await view(referee, game_id)).auction == ()


async def test_no_clock_runs_on_an_empty_seat_and_its_next_player_has_a_whole_turn(store, referee):
    host, _ = await invited(referee, clock=TurnClock(MINUTE, "forfeit", bank_millis=MINUTE))
    invite = await referee.replace_seat(host, "N")
    await store.after(3 * HOUR)
    seen = await referee.get_game(host)
    assert (seen.end, seen.auction, seen.prompt.deadline, seen.overdue) == (None, (), None, ("N",))
    north = await sit(referee, invite)
    await store.after(MINUTE - 1000)
    assert (await referee.make_move(north, PASS)).view.banks["N"] == MINUTE


@pytest.mark.parametrize(("limit", "wait"), [(0, 24 * HOUR), (HOUR, 2 * MINUTE)])
async def test_a_bot_covers_for_an_empty_seat_that_nobody_takes(store, referee, limit, wait):
    host, seats = await invited(referee, clock=TurnClock(MINUTE, "forfeit", 30_000), time_limit_millis=limit)
    invite = await referee.replace_seat(host, "N")
    await store.after(wait - 30_000)
    assert (await referee.get_game(host)).turn == "N"
    await store.after(MINUTE)
    seen = await seen_until(referee, host.game_id, lambda seen: seen.turn == "E")
    assert (seen.away, seen.banks["N"]) == (("N",), 30_000)
    await sit(referee, invite)
    assert (await referee.get_game(seats["E"])).away == ()
    await referee.abandon_game(host)
    assert await verdict(referee, host.game_id) == "clean"


@pytest.mark.parametrize("clock", [None, TurnClock(HOUR)])
async def test_a_player_may_cover_for_one_who_is_two_minutes_late_only_with_no_clock(store, referee, clock):
    host, seats = await invited(referee, clock=clock)

    async def refused(*args):
        with pytest.raises(Refused) as refusal:
            await referee.set_away(seats["E"], *args)
        return refusal.value.reason == "NOT_ALLOWED"

    await store.after(MINUTE)
    assert await refused(True, "N")
    await store.after(2 * MINUTE)
    assert await refused(True, "S")
    if clock:
        assert await refused(True, "N")
        return
    await referee.set_away(seats["E"], True, "N")
    await seen_until(referee, host.game_id, lambda seen: seen.turn == "E")
    assert PlayerAway("N", by_host=False, by_seat="E") in await events(referee, host.game_id)
    assert await refused(False, "N")
    await referee.set_away(seats["N"], False)
    await referee.abandon_game(host)
    assert ((await referee.get_game(host)).away, await verdict(referee, host.game_id)) == ((), "clean")


async def test_a_player_who_has_just_come_back_to_a_waiting_table_is_not_overdue(store, referee):
    host, seats = await invited(referee, bots="ESW")
    await referee.set_away(seats["N"])
    await store.after(HOUR)
    await referee.set_away(seats["N"], False)
    assert (await referee.get_game(host)).overdue == ()


@pytest.mark.parametrize("dealt", [False, True])
async def test_the_host_gives_a_game_against_a_team(referee, dealt):
    game_id = await hosted(referee) if dealt else (await referee.create_game(OPERATOR)).game_id
    host = Caller.host(game_id)
    with pytest.raises(Malformed, match="not a team"):
        await referee.forfeit_game(host, "N")
    for _ in range(2):
        await referee.forfeit_game(host, "NS", request_id="once")
    with pytest.raises(Refused, match="over"):
        await referee.forfeit_game(host, "EW")
    [listed] = (await referee.list_games(OPERATOR)).games
    assert (listed.end.reason, listed.end.winner, listed.end.by_host) == ("forfeit", "EW", True)
    report = audit(await referee.export_log(host), public_key=KEYS.public_keys[0])
    assert (report.verdict, report.winner) == ("clean", "EW")


@pytest.mark.parametrize("finished", [0, 1, 2])
async def test_a_given_deal_that_is_cut_short_is_in_the_hosts_export_alone(referee, finished):
    boards = [Deal.shuffled(LONG, seed=number) for number in range(2)]
    game_id = await hosted(referee, rules=LONG, deals=boards)
    while (await view(referee, game_id)).hand_number <= finished:
        await referee.make_move(*await next_move(referee, game_id))
    await referee.make_move(Caller.player(game_id, "N"), "resign")
    shown = finished + (finished == len(boards))  # a shuffled deal is no other table's
    viewers = {
        Caller.host(game_id): finished + 1,
        Caller.spectator(game_id): shown,
        Caller.player(game_id, "N"): shown,
    }
    for viewer, hands in viewers.items():
        report = audit(log := await referee.export_log(viewer), public_key=KEYS.public_keys[0])
        assert (report.verdict, len(report.hands), log.count('"dealt"')) == ("clean", hands, hands)


async def test_a_game_without_hints_refuses_them(referee):
    game_id = await hosted(referee, dealer="W", hints=False)
    with pytest.raises(Refused, match="without hints"):
        await referee.get_hint(Caller.player(game_id, "N"))
    assert (await view(referee, game_id)).no_hints
