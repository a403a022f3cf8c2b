"""Games as the operator lists them, with no need to replay each."""

import json
import re

from referee.engine.events import GameEnded
from referee.engine.refusals import Malformed
from referee.log.codec import event_from_json
from referee.protocol import GameSummary, Player
from referee.protocol.tokens import GAME_ID
from referee.service.games.secrets import players_from_json
from referee.service.time.clock import moment
from referee.store import Listing

_DAMAGE = (ValueError, KeyError, TypeError, AttributeError, RecursionError)


def seated_in(secrets: str) -> dict[str, Player]:
    """From a stored `GameSecrets`, without reading its deals."""
    try:
        return players_from_json(json.loads(secrets)["seated"])
    except _DAMAGE:
        return {}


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
