"""A log of a later release is never called tampered, unless its chain or its seal says so."""

import json
from hashlib import sha256
from types import SimpleNamespace

import pytest

from referee.audit import audit
from referee.engine.events import Ending
from referee.engine.seats import Seat
from referee.log.canonical import canonical
from referee.log.entries import GENESIS
from referee.log.files import log_text
from tests.audit.served import KEY, SIGNER, STRANGER, Server

GAME = Server().play(lambda game: game.tricks).end(Ending.RESIGNED, Seat.S)
NOVELTIES = [
    ("game_created", {"format": 2}),
    ("game_created", {"rules": {"misere": True}}),
    ("game_created", {"rules": {"sport": "twice"}}),
    ("game_created", {"clock": {"millis": 500, "on_timeout": "bot", "delay": 1}}),
    ("bid_made", {"type": "doubled"}),
    ("bid_made", {"alert": True}),
    ("game_ended", {"reason": "rained-off"}),
]


def rewritten(changes, signer=SIGNER):
    lines, digest = [], GENESIS
    for entry in GAME.entries:
        fields = json.loads(entry.line)
        del fields["hash"]
        fields["event"] |= changes.get(fields["event"]["type"], {})
        digest = sha256((digest + canonical(fields)).encode()).hexdigest()
        lines.append(canonical(fields | {"hash": digest}))
    last = SimpleNamespace(seq=len(lines), hash=digest)
    return [*lines, signer.seal("game-0", last, last, True).line]


def check(lines):
    return audit(log_text(lines), public_key=KEY)


@pytest.mark.parametrize(("name", "change"), NOVELTIES)
def test_only_a_broken_chain_or_a_false_seal_makes_it_tampered(name, change):
    lines = rewritten({name: change})
    report = check(lines)
    assert report.verdict == "unreadable" and "needs a newer release" in report.summary
    for bad, reason in (
        ([*lines[:-2], lines[-2].replace('"S"', '"N"'), lines[-1]], "BROKEN_CHAIN"),
        ([*lines[:-2], lines[-2][:50], lines[-1]], "BAD_ENTRY"),
        ([*lines[:-1], GAME.lines()[-1]], "BAD_SEAL"),
        (rewritten({name: change}, STRANGER), "BAD_SEAL"),
    ):
        report = check(bad)
        assert (report.verdict, [each.reason for each in report.findings]) == ("tampered", [reason])


def test_a_new_option_may_bring_values_that_this_release_cannot_read():
    nil = {"bid_made": {"bid": "nil"}}
    assert check(rewritten(nil)).verdict == "tampered"
    assert check(rewritten(nil | {"game_created": {"rules": {"nil": True}}})).verdict == "unreadable"
