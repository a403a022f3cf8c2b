"""Both clients keep going past an unknown event, field, option, value, ending and move."""

from uuid import uuid4

import attrs
import pytest

from referee import Deal, Rules, events
from referee.audit import audit
from referee.client import AsyncClient
from referee.protocol import RESIGN, Setup, TurnClock, to_json
from tests.audit.served import KEY, SIGNER
from tests.client.both_clients import blocking
from tests.clients.future import Future, future_log
from tests.clients.programs import run
from tests.server.tables import Table

# No preset has these, and each needs another option to be read first.
RULES = Rules(max_hands=1, target=0, jokers=0, kitty=False)


@pytest.fixture
def game(server, request):
    """A table, North's invite, and the address of the future."""
    setup = Setup(RULES, bots="ESW", dealer="W", clock=TurnClock(3_600_000), labels={"run": uuid4().hex})
    if hasattr(request, "param"):  # the seed of the deal
        setup = attrs.evolve(setup, deals=[Deal.shuffled(RULES, seed=request.param)])
    table, future = Table(server, setup, join=False), Future(server)
    table.labels = setup.labels
    with future.serving() as address:
        yield table, future.invite(table, "N"), address


@pytest.mark.parametrize(("make_client", "stream"), [(blocking, "play"), (AsyncClient, "watch_game")])
async def test_the_python_client_keeps_going(make_client, stream, game, server):
    table, invite, address = game
    async with make_client(address, operator_key=server.keys.operator_key) as client:
        assert (await client.list_presets())["standard"] == Rules()
        ticket, seen, views = await client.join_game(invite), [], []
        async with getattr(client, stream)(ticket, views=True) as watch:
            async for update in watch:
                seen += [entry.event for entry in update.entries]
                if update.prompt and (moves := update.prompt.legal_moves):
                    views.append(update.view)
                    await watch.move(moves[-1])  # the highest bid, so that North declares
        (listed,) = (await client.list_games(labels=table.labels)).games

    assert (watch.end.reason, watch.end.score) == ("unknown", table.view().score)
    assert (watch.cursor, watch.hands_checked, watch.entropy_counted) == (table.view().prompt.seq, 1, True)
    assert not any(isinstance(event, events.TrickWon) for event in seen) and len(seen) == watch.cursor - 13
    assert [view.phase for view in views] == ["bidding", "unknown", *["playing"] * 13]
    assert views[-1].rules == RULES and views[-1].clock.on_timeout == "unknown"
    assert views[-1].contract.declaration.trump == to_json(watch.end)["reason"] == "unknown"
    assert (listed.state, listed.end) == ("unknown", watch.end)


@pytest.mark.slow
@pytest.mark.parametrize("program", ["typescript", "python"])
@pytest.mark.parametrize("game", [1, 0], ids=["our bot bids", "our bot defends"], indirect=True)
def test_each_bot_keeps_going(program, game, request):
    table, invite, address = game
    bot = (
        request.getfixturevalue("typescript")("src/bin/bot")
        if program == "typescript"
        else ("referee", "bot")
    )
    printed = run(*bot, invite, "--server", address)
    assert table.view().end.reason == "max-hands" and "Receipt" in printed


@pytest.fixture
def log(server):
    table = Table(server, Setup(Rules(max_hands=1)))
    table.play_until(lambda view: view.tricks)
    table.move("N", RESIGN)
    return future_log(table.export(), SIGNER)


def test_the_audit_of_its_log_asks_for_a_newer_release(log):
    report = audit(log, public_key=KEY)
    assert report.verdict == "unreadable" and "needs a newer release" in report.summary


def test_so_does_the_verifier(log, typescript, tmp_path):
    (tmp_path / "log.jsonl").write_text(log)
    said = run(*typescript("src/bin/verify"), tmp_path / "log.jsonl", "--public-key", KEY, status=2)
    assert "needs a newer release" in said
