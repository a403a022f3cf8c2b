"""In process, a first-timer's mistakes get the sentences that the client gives."""

import inspect
from pathlib import Path

import pytest

from referee import Malformed, Rules
from referee.client import Hosted
from referee.server import asgi, mount
from referee.service import BlockingReferee, Caller, Keys, Referee
from referee.store import MemoryStore
from tests.service.hosting import KEYS, OPERATOR, hosted

CALLS = [
    name
    for name, call in inspect.getmembers(Referee, inspect.isfunction)
    if not name.startswith("_") and "caller" in inspect.signature(call).parameters
]


@pytest.fixture
async def referee():
    async with Referee(MemoryStore(), KEYS) as running:
        yield running


@pytest.mark.parametrize("name", CALLS)
async def test_each_call_says_what_a_caller_is(referee, name):
    call = getattr(referee, name)
    needed = [each for each in inspect.signature(call).parameters.values() if each.default is each.empty]
    for who in ("host_secret", Hosted("game", "N"), None):
        with pytest.raises(Malformed, match="caller must be a Caller") as error:
            begun = call(who, *["N"] * (len(needed) - 1))
            await (anext(begun) if inspect.isasyncgen(begun) else begun)
        assert "secret" not in str(error.value)


async def test_an_argument_of_the_wrong_type_is_named(referee):
    game_id = await hosted(referee, dealer="W")
    north, created = Caller.player(game_id, "N"), await referee.create_game(OPERATOR)
    invited = await referee.authenticate(created.invites["N"])
    async with referee.relay(OPERATOR) as relay:
        for call, said in (
            (lambda: Referee("games.db", KEYS), "store must be a Store"),
            (lambda: Referee(MemoryStore, KEYS), "store must be a Store"),
            (lambda: Referee(MemoryStore(), "keys.json"), "keys must be Keys"),
            (lambda: Referee(MemoryStore(), KEYS, limits={"labels": 1}), "limits must be Limits"),
            (lambda: asgi(BlockingReferee(MemoryStore(), KEYS)), "a Referee .* not BlockingReferee"),
            (lambda: mount(None, BlockingReferee(MemoryStore(), KEYS)), "a Referee .* not BlockingReferee"),
            (lambda: Caller.host(created), "game_id must be text"),
            (lambda: Caller.spectator(created), "game_id must be text"),
            (lambda: Caller.player(created, "N"), "game_id must be text"),
            (lambda: referee.authenticate(None), "token must be text"),
            (lambda: referee.create_game(OPERATOR, Rules()), "setup must be a Setup"),
            (lambda: referee.join_game(invited, entropy="dice"), "entropy must be bytes"),
            (lambda: referee.make_move(north, "pass", expected_seq="6"), "expected_seq must be a whole"),
            (lambda: referee.get_game(north, at_seq="1"), "at_seq must be a whole number"),
            (lambda: referee.watch_game(north, after="1"), "after must be a whole number"),
            (lambda: referee.watch_game(north, heartbeat="5"), "a number of seconds"),
            (lambda: referee.audit_record(OPERATOR, Path("hand.txt")), "the file's content"),
            (lambda: referee.audit_record(OPERATOR, "", preset=Rules()), "preset must be text"),
            (lambda: referee.list_games(OPERATOR, labels="match"), "labels must be a mapping"),
            (lambda: referee.list_games(OPERATOR, page_size="5"), "page_size must be a whole number"),
            (lambda: referee.list_games(OPERATOR, page_token=2), "page_token must be text"),
            (lambda: referee.acknowledge_game(OPERATOR, created), "game_id must be text"),
            (lambda: referee.delete_game(OPERATOR, created), "game_id must be text"),
            (lambda: relay.subscribe(north), "game_id must be text"),
            (lambda: relay.subscribe(game_id, "N", after="1"), "after must be a whole number"),
            (lambda: relay.make_move(created, "N", "pass"), "game_id must be text"),
        ):
            with pytest.raises(Malformed, match=said):
                await call()

        await relay.make_move(game_id, "N", "pass", expected_seq="6")
        answer = await anext(
            a async for batch in relay for each in batch.updates for a in each.update.answers
        )
        assert answer.refusal.reason == "MALFORMED"


async def test_an_audit_takes_the_log_keys_and_receipts_as_the_referee_gave_them(referee):
    host = Caller.host(await hosted(referee))
    await referee.abandon_game(host)
    async with referee.watch_game(host) as watch:
        receipts = [receipt async for update in watch for receipt in update.receipts]
    log = await referee.export_log(host)
    audited = await referee.audit_record(OPERATOR, log, public_key=KEYS.public_keys, receipts=receipts)
    assert audited.verdict == "clean"
    other = f"{receipts[-1].seq}:{'0' * 64}"
    assert (await referee.audit_record(OPERATOR, log, receipts=other)).verdict == "tampered"


async def test_a_referee_starts_only_once():
    async with Referee(MemoryStore(), Keys()) as referee:
        pass
    with pytest.raises(RuntimeError, match="only once"):
        await referee.__aenter__()
