"""What the store is told of a game besides its log, so that it can be listed without a replay."""

import json
from collections.abc import Iterable
from functools import lru_cache

from referee.engine.seats import SEATS, Tally
from referee.engine.state import OVER, WAITING
from referee.log.codec import event_to_json
from referee.log.events import LogEvent, PlayerJoined
from referee.log.table import Table
from referee.protocol import Player
from referee.protocol.replies import GameState
from referee.service.games.secrets import GameSecrets, players_to_json

_player = lru_cache(maxsize=4096)(Player)  # every view has four


def players(table: Table, secrets: GameSecrets) -> dict[str, Player]:
    return {
        seat: _player(
            joined.player_id, secrets.names.get(f"{seat}{table.replaced.count(seat)}", ""), joined.bot
        )
        for seat in SEATS
        if (joined := table.players.get(seat))
    }


def games_won(table: Table, secrets: GameSecrets) -> Tally | None:
    """So far, with this game once it is over."""
    before, end = secrets.games_won, table.game.sheet.end
    if before is None or end is None or end.winner is None:
        return before
    return Tally.of(end.winner, before[end.winner] + 1, before[end.winner.other])


def state_of(table: Table) -> GameState:
    phase = table.game.phase
    return "ended" if phase is OVER else "waiting" if phase is WAITING else "playing"


def result_of(table: Table, secrets: GameSecrets, now: int) -> str | None:
    """This JSON is a stored format."""
    end = table.game.sheet.end
    if end is None:
        return None
    seated = players_to_json(players(table, secrets))
    counts = {"timeouts": table.all_timeouts, "absences": table.absences}
    result = {"end": event_to_json(end), "players": seated, "ended": now}
    return json.dumps(result | {name: by_seat for name, by_seat in counts.items() if by_seat})


def new_player_ids(events: Iterable[LogEvent], secrets: GameSecrets, before: GameSecrets | None) -> list[str]:
    """Of those who got a seat or a reservation."""
    found = [each.player_id for each in events if type(each) is PlayerJoined]
    if before is None or secrets.reserved is not before.reserved:
        found += [each.player_id for each in secrets.reserved.values()]
    return list(dict.fromkeys(filter(None, found)))
