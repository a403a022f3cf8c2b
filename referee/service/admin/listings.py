"""Games as the operator lists them, with no need to replay each."""

import json
import re
from functools import lru_cache

from referee.engine.events import GameEnded
from referee.engine.refusals import Malformed
from referee.engine.seats import SEATS
from referee.engine.state import OVER, WAITING
from referee.log.codec import event_from_json, event_to_json
from referee.log.table import Table
from referee.protocol import GameSummary, Player
from referee.protocol.replies import GameState
from referee.protocol.tokens import GAME_ID
from referee.service.games.secrets import GameSecrets, players_from_json, players_to_json
from referee.service.time.deadlines import moment
from referee.store import Listing

_DAMAGE = (ValueError, KeyError, TypeError, AttributeError, RecursionError)
_player = lru_cache(maxsize=4096)(Player)  # every view has four


def players(table: Table, secrets: GameSecrets) -> dict[str, Player]:
    return {
        seat: _player(
            joined.player_id, secrets.names.get(f"{seat}{table.replaced.count(seat)}", ""), joined.bot
        )
        for seat in SEATS
        if (joined := table.players.get(seat))
    }


def state_of(table: Table) -> GameState:
    phase = table.game.phase
    return "ended" if phase is OVER else "waiting" if phase is WAITING else "playing"


def result_of(table: Table, secrets: GameSecrets) -> str | None:
    """This JSON is a stored format."""
    end = table.game.sheet.end
    if end is None:
        return None
    return json.dumps({"end": event_to_json(end), "players": players_to_json(players(table, secrets))})


def seated_in(secrets: str) -> dict[str, Player] | None:
    """From a stored `GameSecrets`. None if it does not say."""
    try:
        return players_from_json(json.loads(secrets)["seated"])
    except _DAMAGE:
        return None


def summary(listing: Listing) -> GameSummary:
    try:
        result = json.loads(listing.result or "")
        end = event_from_json(result["end"])
        seated = players_from_json(result["players"])
    except _DAMAGE:  # or still open: it must not spoil the page
        end, seated = None, {}
    return GameSummary(
        game_id=listing.game_id,
        state=listing.state,
        created=moment(listing.created),
        seq=listing.head,
        labels=listing.labels,
        end=end if isinstance(end, GameEnded) else None,
        players=seated,
        acknowledged=listing.acknowledged,
    )


def size_of(game: GameSummary) -> int:
    """At least its bytes on the wire."""
    names = (text for player in game.players.values() for text in (player.player_id, player.name))
    texts = [*names, *game.labels, *game.labels.values()]
    return 200 + sum(8 + len(text.encode(errors="replace")) for text in texts)


def page_token(last: Listing) -> str:
    return f"{last.created}.{last.game_id}"


def page_start(token: str) -> tuple[int, str] | None:
    if not token:
        return None
    match = re.fullmatch(rf"([0-9]{{1,15}})\.({GAME_ID})", token)
    if match is None:
        raise Malformed("That is not a page token from an earlier page.")
    return int(match[1]), match[2]
