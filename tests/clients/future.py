"""A server of the future: a real one behind a proxy that adds what this release does not know."""

import json
from hashlib import sha256
from types import SimpleNamespace

from referee.conformance.clients.future import (
    UNKNOWN_OPTIONS,
    UNKNOWN_VALUE,
    add_unknowns,
    parts_of,
    unknown_move,
)
from referee.log.canonical import canonical
from referee.log.entries import GENESIS
from referee.log.files import log_text
from referee.v1 import game_pb2
from tests.client.mock import mock_server

OPTIONS = UNKNOWN_OPTIONS | {"sport": "twice"}
LOGGED = {
    "game_created": lambda event: {"rules": event["rules"] | OPTIONS, "table_talk": "none"},
    "trick_won": lambda event: {"type": "book_gathered"},
    "game_ended": lambda event: {"reason": "rained-off"},
}


def rechained(lines):
    digest = GENESIS
    for line in lines:
        entry = json.loads(line)
        del entry["hash"]
        entry["event"] |= LOGGED.get(entry["event"]["type"], lambda event: {})(entry["event"])
        digest = sha256((digest + canonical(entry)).encode()).hexdigest()
        yield entry | {"hash": digest}


def future_log(log, signer):
    """An ended game's log, as that server would have written and sealed it."""
    entries = list(rechained(log.splitlines()[:-1]))
    last = SimpleNamespace(**entries[-1])
    return log_text(
        [*map(canonical, entries), signer.seal(entries[0]["event"]["game_id"], last, last, True).line]
    )


def renew(message):
    """In place. Our own clients must take more than `referee conform --client` asks of everybody's."""
    add_unknowns(message, events=["trick_won"])
    for part in parts_of(message):
        match part.DESCRIPTOR.name:
            case "Rules":
                part.options.update(OPTIONS)
            case "Event" if part.HasField("game_created"):
                (entry,) = rechained([part.game_created.entry])
                part.game_created.entry, part.hash = canonical(entry), entry["hash"]
            case "GameSummary":
                part.state = UNKNOWN_VALUE
            case "TurnClock":
                part.on_timeout = UNKNOWN_VALUE
            case "Contract":
                part.declaration.trump = part.declaration.direction = UNKNOWN_VALUE
            case "Prompt":
                if part.phase == game_pb2.PHASE_DECLARING:
                    part.phase = UNKNOWN_VALUE
                if part.legal_moves:
                    part.legal_moves.insert(0, unknown_move())
    return message


class Future:
    def __init__(self, server):
        self._stub, self._hashes = server.stub, {}

    def invite(self, table, seat):
        """An invite names entry 1, which has changed."""
        (entry,) = rechained(table.export().splitlines()[:1])
        parts = table.created.invites[seat].split("_")
        self._hashes[entry["hash"]], parts[3] = parts[3], entry["hash"]
        return "_".join(parts)

    def _ask(self, rpc, request, context):
        credential = dict(context.invocation_metadata()).get("authorization", "")
        credential = "_".join(self._hashes.get(part, part) for part in credential.split("_"))
        return getattr(self._stub, rpc)(
            request, metadata=[("authorization", credential)] if credential else []
        )

    def serving(self):
        def call(rpc):
            return lambda request, context: renew(self._ask(rpc, request, context))

        def stream(rpc):
            return lambda request, context: map(renew, self._ask(rpc, request, context))

        calls = {rpc: call(rpc) for rpc in ("ListPresets", "JoinGame", "MakeMove", "GetGame", "ListGames")}
        return mock_server(**calls, WatchGame=stream("WatchGame"), Play=stream("Play"))
