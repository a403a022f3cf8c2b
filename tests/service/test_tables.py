"""Seats, bots, pauses, endings and listings, in process."""

import asyncio
from uuid import uuid4

import pytest

from referee import PASS, Deal, Malformed, Refused, Rules
from referee.engine.cards import deck
from referee.engine.events import Dealt, GameEnded
from referee.log.seal import is_signed
from referee.protocol import READY, Player, PlayerJoined, SecretRevealed, Setup
from referee.service import Caller, Keys, Limits, Referee, WrongKeys
from referee.service.admin.restore import end_restored_games
from referee.store import MemoryStore
from tests.service.hosting import OPERATOR, events, hosted, next_move, play_until, referee_on, verdict, view

LONG = Rules(target=1000)


@pytest.fixture
async def referee():
    async with referee_on(MemoryStore()) as running:
        yield running


def refusal(reason):
    return pytest.raises(Refused, check=lambda error: error.reason == reason)


async def test_one_player_finishes_a_game_with_three_bots_and_gets_a_receipt_for_each_hand(referee):
    game_id = await hosted(referee, "ESW", pause=True)
    north, seqs, receipts = Caller.player(game_id, "N"), [], []
    async with referee.watch_game(north) as watch:
        async for update in watch:
            seqs += [entry.seq for entry in update.entries]
            receipts += update.receipts
            if update.prompt.legal_moves:
                await referee.make_move(north, update.prompt.legal_moves[0], expected_seq=update.prompt.seq)
    last = await view(referee, game_id)
    assert seqs == list(range(1, last.prompt.seq + 1)) and last.winner
    assert len(receipts) == last.hand_number + 1 and all(map(is_signed, receipts))
    assert await verdict(referee, game_id) == "clean"


async def test_a_pause_waits_for_every_player_and_all_may_answer_one_prompt(referee):
    game_id = await hosted(referee, rules=LONG, pause=True)
    await play_until(referee, game_id, "between-hands")
    prompt = (await view(referee, game_id, "N")).prompt
    assert prompt.legal_moves == (READY,)
    for seat in "NES":
        answer = await referee.make_move(Caller.player(game_id, seat), "Ready", expected_seq=prompt.seq)
        assert (answer.prompt.phase, answer.prompt.legal_moves) == ("between-hands", ())
    with refusal("WRONG_PHASE"):
        await referee.make_move(Caller.player(game_id, "N"), READY)
    await referee.replace_seat(Caller.host(game_id), "W", bot=True)
    assert (await view(referee, game_id)).hand_number == 2


async def test_a_late_move_is_stopped(referee):
    game_id = await hosted(referee, dealer="W")
    seq = (await view(referee, game_id)).prompt.seq
    await referee.make_move(Caller.player(game_id, "N"), PASS, expected_seq=seq)
    for expected in (0, seq, seq + 2):
        with refusal("STALE_SEQ"):
            await referee.make_move(Caller.player(game_id, "E"), PASS, expected_seq=expected)


async def test_a_repeat_gets_the_first_answer_and_an_id_belongs_to_one_seat_and_one_content(referee):
    game_id = await hosted(referee, dealer="W")
    north = Caller.player(game_id, "N")
    first = await referee.make_move(north, PASS, request_id="1")
    await referee.make_move(Caller.player(game_id, "E"), "4 uptown", request_id="1")
    assert await referee.make_move(north, PASS, request_id="1") == first
    with refusal("REQUEST_ID_REUSED"):
        await referee.make_move(north, "resign", request_id="1")
    assert len((await view(referee, game_id)).auction) == 2


async def test_repeated_creates_joins_and_replacements_give_the_same_tokens_until_the_seat_is_replaced():
    store, create_id, join_id = MemoryStore(), str(uuid4()), str(uuid4())

    async def sit(referee):
        created = await referee.create_game(OPERATOR, Setup(labels={"a": "b"}), request_id=create_id)
        invited = await referee.authenticate(created.invites["N"])
        joined = await referee.join_game(invited, Player("n"), entropy=b"n", request_id=join_id)
        return created, joined, await referee.replace_seat(Caller.host(created.game_id), "E", request_id="r")

    async with referee_on(store) as referee:
        created, joined, invite = first = await sit(referee)
    async with referee_on(store) as referee:
        assert await sit(referee) == first
        assert (await view(referee, created.game_id)).prompt.seq == 3
        with refusal("REQUEST_ID_REUSED"):
            await referee.create_game(OPERATOR, Setup(), request_id=create_id)
        with refusal("INVITE_USED"):  # the host knows the invite, but not the player's request id
            await referee.join_game(await referee.authenticate(created.invites["N"]), request_id=str(uuid4()))
        await referee.replace_seat(Caller.host(created.game_id), "N")
        with refusal("BAD_TOKEN"):
            await sit(referee)
    stored = await store.read(created.game_id)
    kept = stored.private + "".join(row.line + (row.request or "") for row in stored.rows)
    secrets = [create_id, join_id, joined.token, invite, created.host_token, *created.invites.values()]
    assert not [secret for secret in secrets if secret[-32:] in kept]


async def test_a_replacement_adds_no_entropy_and_names_stay_out_of_the_log(referee):
    created = await referee.create_game(OPERATOR, Setup(bots="ESW", dealer="W"))
    host = Caller.host(created.game_id)
    await referee.join_game(
        await referee.authenticate(created.invites["N"]), Player("1", "First"), entropy=b"a"
    )
    invite = await referee.replace_seat(host, "N")
    await referee.join_game(await referee.authenticate(invite), Player("2", "Second"), entropy=b"b")
    await referee.abandon_game(host)
    joins = [event for event in await events(referee, created.game_id) if isinstance(event, PlayerJoined)]
    assert [event.entropy for event in joins] == [b"", b"", b"", b"a", b""]
    assert (await referee.get_game(host, at_seq=5)).players["N"].name == "First"
    assert (await referee.get_game(host)).players["N"].name == "Second"
    log = await referee.export_log(host)
    assert "First" not in log and "Second" not in log
    assert await verdict(referee, created.game_id) == "clean"


async def test_in_a_hosted_game_a_new_player_ends_the_old_ones_watch(referee):
    game_id = await hosted(referee)
    host, north = Caller.host(game_id), Caller.player(game_id, "N")
    with pytest.raises(Malformed, match="no invites"):
        await referee.replace_seat(host, "N")
    async with referee.watch_game(north) as watch:
        await anext(watch)
        await referee.replace_seat(host, "N", player=Player("new"))
        with refusal("SEAT_REPLACED"):
            await anext(watch)
    assert (await referee.get_game(north)).players["N"].player_id == "new"
    await referee.replace_seat(host, "N", bot=True)
    with refusal("NOT_ALLOWED"):
        await referee.make_move(north, "resign")


async def test_an_early_end_reveals_the_open_hands_secret_first(referee):
    resigned, abandoned = await hosted(referee), await hosted(referee)
    await referee.make_move(Caller.player(resigned, "E"), "resign")
    await referee.abandon_game(Caller.host(abandoned))
    for game_id, reason, winner in ((resigned, "resigned", "NS"), (abandoned, "abandoned", None)):
        *_, dealt, secret, end = await events(referee, game_id)
        assert [type(event) for event in (dealt, secret, end)] == [Dealt, SecretRevealed, GameEnded]
        assert (end.reason, end.winner, await verdict(referee, game_id)) == (reason, winner, "clean")
    with refusal("WRONG_PHASE"):
        await referee.replace_seat(Caller.host(abandoned), "N", bot=True)


async def test_a_past_view_is_the_view_that_was_live_then(referee):
    game_id = await hosted(referee, rules=Rules(target=1000, max_hands=3))
    east, live = Caller.player(game_id, "E"), []
    while (seen := await referee.get_game(east)).phase != "over":
        live.append(seen)
        await referee.make_move(*await next_move(referee, game_id))
    for seen in (*reversed(live), *live[::7]):
        assert await referee.get_game(east, at_seq=seen.prompt.seq) == seen


async def test_of_racing_moves_exactly_one_is_accepted(referee):
    north = Caller.player(await hosted(referee, dealer="W"), "N")
    moves = [referee.make_move(north, f"{level} uptown") for level in range(1, 8)]
    outcomes = await asyncio.gather(*moves, return_exceptions=True)
    assert [outcome.reason for outcome in outcomes if isinstance(outcome, Refused)] == ["NOT_YOUR_TURN"] * 6


async def test_the_cache_is_bounded_and_an_evicted_game_goes_on():
    async with referee_on(MemoryStore(), limits=Limits(cached_entries=20)) as referee:
        games = [await hosted(referee) for _ in range(10)]
        assert referee.statistics["cached_games"] == 3
        await play_until(referee, games[0], "playing")
        assert referee.statistics["cached_games"] <= 2


async def test_given_deals_count_against_the_cache():
    cards = deck(2)
    deal = Deal({seat: cards[at:48:4] for at, seat in enumerate("NESW")}, cards[48:])
    async with referee_on(MemoryStore(), limits=Limits(cached_entries=100)) as referee:
        for _ in range(10):
            await referee.create_game(OPERATOR, Setup(deals=[deal] * 40))
        assert referee.statistics["cached_games"] == 2


async def test_limits_on_games_streams_and_replacements():
    limits = Limits(open_games=3, streams_per_token=1, replacements=1)
    async with referee_on(MemoryStore(), limits=limits) as referee:
        first = await referee.create_game(OPERATOR, request_id="x" * 32)
        racing = await asyncio.gather(*(hosted(referee) for _ in range(5)), return_exceptions=True)
        assert [each.reason for each in racing if isinstance(each, Refused)] == ["TOO_MANY_GAMES"] * 3
        assert await referee.create_game(OPERATOR, request_id="x" * 32) == first
        host = Caller.host(first.game_id)
        async with referee.watch_game(host), referee.watch_game(Caller.spectator(first.game_id)):
            with refusal("TOO_MANY_STREAMS"):
                await events(referee, first.game_id)
        await referee.replace_seat(host, "N")
        with refusal("TOO_LARGE"):
            await referee.replace_seat(host, "N")
        await referee.abandon_game(host)
        assert await events(referee, await hosted(referee))


async def test_games_are_listed_in_pages_by_state_and_label(referee):
    games = [await hosted(referee, labels={"club": str(number % 2)}) for number in range(5)]
    waiting = (await referee.create_game(OPERATOR)).game_id
    await referee.abandon_game(Caller.host(games[0]))

    async def listed(**filters):
        found, token = [], ""
        while True:
            page = await referee.list_games(OPERATOR, page_size=2, page_token=token, **filters)
            found += [game.game_id for game in page.games]
            if not (token := page.next_page_token):
                return sorted(found)

    assert await listed() == sorted([*games, waiting])
    assert await listed(state="waiting") == [waiting]
    assert await listed(state="playing", labels={"club": "0"}) == sorted(games[2::2])
    assert await listed(unacknowledged=True) == [games[0]]
    with refusal("GAME_NOT_OVER"):
        await referee.acknowledge_game(OPERATOR, games[1])
    with refusal("GAME_NOT_FOUND"):
        await referee.acknowledge_game(OPERATOR, "no such id")
    with pytest.raises(Malformed):
        await referee.list_games(OPERATOR, page_token="'; --")


async def test_a_restore_ends_the_open_games_with_a_public_event():
    store = MemoryStore()
    async with referee_on(store) as referee:
        games = [await hosted(referee), (await referee.create_game(OPERATOR)).game_id]
    await store.open(lambda game_id: None)
    assert [await end_restored_games(store), await end_restored_games(store)] == [2, 0]
    async with referee_on(store) as referee:
        for game_id in games:
            assert (await view(referee, game_id)).end.reason == "restored"
            assert await verdict(referee, game_id) == "clean"


async def test_a_store_opens_with_its_own_keys_or_their_rotation_only():
    store, keys = MemoryStore(), Keys()
    async with Referee(store, keys) as referee:
        created = await referee.create_game(OPERATOR)
    rotated = Keys.from_json(keys.rotated().rotated().to_json())
    async with Referee(store, rotated) as referee:
        host = await referee.authenticate(created.host_token)
        assert (host.role, host.game_id) == ("host", created.game_id)
        with refusal("BAD_TOKEN"):
            await referee.authenticate(keys.operator_key)
    assert rotated.public_keys[2] == keys.public_keys[0]
    for wrong in (Keys(), keys, keys.rotated()):
        with pytest.raises(WrongKeys):
            await Referee(store, wrong).__aenter__()


async def test_a_platforms_repeat_gets_its_answer_after_the_seat_has_gone_to_a_bot(referee):
    game_id = await hosted(referee, dealer="W")
    first = await referee.make_move(Caller.player(game_id, "N"), PASS, request_id="1")
    await referee.replace_seat(Caller.host(game_id), "N", bot=True)
    assert await referee.make_move(Caller.player(game_id, "N"), "pass", request_id="1") == first


async def test_a_heartbeat_has_the_prompt_and_no_view(referee):
    game_id = await hosted(referee, dealer="W")
    async with referee.watch_game(Caller.host(game_id), views=True, heartbeat=0.005) as watch:
        await asyncio.sleep(0.02)  # a beat falls due before the first update is read
        first, beat = await anext(watch), await anext(watch)
        assert (first.view.turn, beat.view, beat.prompt) == ("N", None, first.prompt)
        await referee.make_move(Caller.player(game_id, "N"), PASS)
        await asyncio.sleep(0.02)
        assert (await anext(watch)).view.turn == "E"


@pytest.mark.parametrize("terms", [{"clock": 5}, {"players": dict.fromkeys("NESW", "an id")}])
async def test_a_setup_of_the_wrong_types_is_malformed(referee, terms):
    with pytest.raises(Malformed, match="such as"):
        await referee.create_game(OPERATOR, Setup(**terms))
