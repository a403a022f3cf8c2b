import json
import re
import select
from itertools import cycle

import pytest

from referee import Game, Rules
from referee.engine.rules import PRESETS
from referee.protocol import Setup
from tests.clients.programs import TYPESCRIPT, finish, run, started
from tests.proxy import Proxy
from tests.server.tables import Table
from tests.servers import Server, certificate

ONE_HAND = Rules.preset("standard", max_hands=1)


def passed(report):
    """How many tests Node's runner passed."""
    return int(re.search(r"^\W+pass (\d+)$", report, re.MULTILINE)[1])


@pytest.mark.slow
def test_its_lint_and_its_own_tests_pass(typescript):
    run("npm", "run", "lint", cwd=TYPESCRIPT)
    assert passed(run("npm", "test", cwd=TYPESCRIPT)) > 0


@pytest.mark.slow
@pytest.mark.parametrize("way", ["address", "url"])
def test_the_client_against_a_referee(way, typescript, server):
    where, key = getattr(server, way), server.keys.operator_key
    assert passed(run(*typescript("test/served"), REFEREE_SERVER=where, REFEREE_OPERATOR_KEY=key)) > 0


@pytest.mark.slow
def test_tls_needs_a_certificate_that_is_trusted(typescript, tmp_path):
    cert, key = certificate(tmp_path, "referee")
    with Server(tmp_path, "--tls-cert", cert, "--tls-key", key) as server:
        flags = ("--server", server.address, "--ca", cert)
        game = json.loads(run("referee", "create", "--bots", "ESW", "--set", "max_hands=1", "--json", *flags))
        bot = (*typescript("src/bin/bot"), game["invites"]["N"])
        assert "SELF_SIGNED_CERT" in run(*bot, "--server", server.address, "--tls", status=1)
        assert "Does it need TLS?" in run(*bot, "--server", server.address, status=1)
        assert "Game over" in run(*bot, *flags)


def test_the_lock_file_names_no_registry():
    lock = (TYPESCRIPT / "package-lock.json").read_text()
    assert "://" not in re.sub(r'"funding": \{[^}]*\}', "", lock)  # where an author asks for gifts


@pytest.fixture
def verify(typescript, tmp_path):
    def verify(log, *flags, status=0):
        (tmp_path / "log.jsonl").write_text(log)
        return run(*typescript("src/bin/verify"), tmp_path / "log.jsonl", *flags, status=status)

    return verify


def case(preset, **options):
    # Only this preset has every kind of draw, so it is the one for the quick suite.
    marks = () if (preset, options) == ("every-trick", {}) else pytest.mark.slow
    return pytest.param(
        Rules.preset(preset, max_hands=1, **options), marks=marks, id=f"{preset}{options or ''}"
    )


@pytest.mark.parametrize(
    "rules", [*map(case, PRESETS), case("every-trick", jokers=1), case("every-trick", jokers=0)]
)
def test_the_verifier_passes_a_served_log(rules, server, typescript, verify):
    table = Table(server, Setup(rules, bots="ESW"), join=False)
    printed = run(*typescript("src/bin/bot"), table.created.invites["N"], "--server", server.address)
    log = table.export()
    report = verify(log, "--public-key", server.keys.public_keys[0], "--receipt", printed.split()[-1])
    hands = log.count('"type":"dealt"')
    assert f"{hands} of {hands} proved" in report and "made by the given key" in report


def test_the_verifier_says_what_it_could_not_prove(server, verify, tmp_path):
    game = Game(ONE_HAND, seed=1)
    game.save(tmp_path / "saved.jsonl")
    report = verify((tmp_path / "saved.jsonl").read_text())
    assert "0 of 1 proved" in report and "anyone could have written" in report

    report = verify(Table(server).export())
    assert "not over" in report and "its key is not checked" in report


def test_the_verifier_explains_bad_input_in_one_safe_line(typescript, verify, tmp_path):
    assert verify('{"event":{"type":"\\u009b2J"}}', status=1) == (
        'entry 1: the event type "\\u{9b}2J" is unknown (LOG-1)\n'
    )
    assert "64 hex digits" in verify("", "--public-key", "abc", status=2)
    assert "SEQ:HASH" in verify("", "--receipt", "12", status=2)
    assert "no such file" in run(*typescript("src/bin/verify"), tmp_path / "absent", status=2)


@pytest.mark.slow
@pytest.mark.parametrize("then", ["cut", "stall"])
def test_lost_messages_bring_no_gap_no_repeat_and_no_doubled_move(then, server, typescript):
    table = Table(server, Setup(ONE_HAND, bots="ESW"), join=False)
    with Proxy(server.address) as proxy:
        proxy.lose_reply(then)  # the answer to JoinGame
        faults = cycle([(proxy.lose_reply, 1), (proxy.lose_request, 2), (proxy.lose_reply, 3)])
        with started(
            *typescript("test/short-deadlines"), table.created.invites["N"], proxy.address
        ) as player:
            armed = 1
            while not select.select([player.stdout], [], [], 0.002)[0]:  # It prints only at the end.
                if proxy.faults == armed:
                    lose, after = next(faults)
                    lose(then, after)
                    armed += 1
            told = json.loads(finish(player))

    assert proxy.faults >= 4
    assert told["log"] == table.export()
    events = [json.loads(line)["event"] for line in told["log"].splitlines()[:-1]]
    assert told["seen"] == list(range(1, len(events) + 1))
    moves = ("bid_made", "discarded", "declared", "card_played")
    assert told["choices"] == sum(event["type"] in moves and event["seat"] == "N" for event in events)
