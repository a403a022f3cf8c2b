"""What is left of a game once one of its players is forgotten. The log is signed, so it stays as it is."""

import json
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

import attrs

from referee.log.events import Opening, PlayerJoined, SeatReplaced
from referee.protocol import Player
from referee.service.games.history import History
from referee.service.games.requests import ERASED, Request
from referee.service.games.secrets import GameSecrets, players_to_json
from referee.service.games.summary import players
from referee.store import Erasure


def without_player(history: History, player_id: str) -> GameSecrets:
    """Equal to the game's secrets if they have nothing of this player."""
    secrets, joins = history.secrets, dict(_joins(history, player_id))
    return attrs.evolve(
        secrets,
        names={tenure: name for tenure, name in secrets.names.items() if tenure not in joins.values()},
        seated={
            seat: Player(player_id) if each.player_id == player_id else each
            for seat, each in secrets.seated.items()
        },
        reserved={
            seat: Player() if each.player_id == player_id else each for seat, each in secrets.reserved.items()
        },
        unreserved=tuple(each for each in secrets.unreserved if each != player_id),
        forgotten=tuple(sorted({*secrets.forgotten, *joins})),
    )


def _joins(history: History, player_id: str) -> Iterator[tuple[int, str]]:
    """Each entry at which the player sat down, with its key in `GameSecrets.names`."""
    replaced = Counter[str]()
    for entry in history.entries:
        event = entry.event
        if type(event) is SeatReplaced:
            replaced[event.seat] += 1
        elif type(event) is PlayerJoined and event.player_id == player_id:
            yield entry.seq, f"{event.seat}{replaced[event.seat]}"


def erasure_of(history: History, player_id: str, secrets: GameSecrets, result: str | None) -> Erasure:
    return Erasure(
        game_id=history.table.opening.game_id,
        created=history.created,
        head=len(history.entries),
        revision=history.revision,
        player_id=player_id,
        private=secrets.to_json(),
        result=None if result is None else _result(result, history, secrets),
        # A digest would let whoever knows the rest of a request confirm a guess at the name.
        requests={
            span.last: Request(request.key, ERASED).record(span.first)
            for request, span in history.requests()
            if span.first in secrets.forgotten
            or isinstance(history.entries[span.first - 1].event, Opening | SeatReplaced)
        },
    )


def _result(stored: str, history: History, secrets: GameSecrets) -> str:
    seated = {"players": players_to_json(players(history.table, secrets))}
    with suppress(ValueError, TypeError, RecursionError):
        return json.dumps(json.loads(stored) | seated)
    return json.dumps(seated)  # damaged text may still show the name
