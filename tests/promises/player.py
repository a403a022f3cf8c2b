"""A program written against 1.0.0: `player.py SERVER`. It plays a game, and prints the log."""

import sys
from pathlib import Path

from referee import Rules
from referee.bots import choose
from referee.client import Client
from referee.protocol import Setup

with Client(sys.argv[1]) as client:
    rules = Rules.preset("standard", max_hands=1)
    assert client.list_presets()["standard"] == Rules()
    ticket = client.join_game(client.create_game(Setup(rules, bots="ESW")).invites["N"])
    with client.play(ticket) as table:
        for view in table.turns():
            assert view.rules == rules
            table.move(choose(view, view.prompt.legal_moves))
    assert table.hands_checked == 1 and table.entropy_counted
    log = client.export_log(ticket)
    assert client.audit_record(log).verdict == "clean"
    record = (Path(__file__).parent / "v1" / "renege.txt").read_bytes()
    assert client.audit_record(record, rules=rules).report["findings"][0]["reason"] == "MUST_FOLLOW_SUIT"
print(log, end="")
