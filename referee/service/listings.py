"""Games as the operator lists them, with no need to replay each."""

import json
import re
from functools import lru_cache

from referee.engine.events import GameEnded
from referee.engine.refusals import Malformed
from referee.engine.seats import SEATS, Seat
from referee.engine.state import OVER, WAITING
from referee.log.codec import event_from_json, event_to_json
from referee.log.table import Table
from referee.protocol import GameSummary, Player
from referee.protocol.replies import GameState
from referee.protocol.tokens import GAME_ID
from referee.service.clocks import moment
from referee.service.private import Private
from referee.store import Listing

_player = lru_cache(maxsize=4096)(Player)  # every view has four


def players(table: Table, private: Private) -> dict[str, Player]:
    return {
        seat: _player(
            joined.player_id, private.names.get(f"{seat}{table.replaced.count(seat)}", ""), joined.bot
        )
        for seat in SEATS
        if (joined := table.players.get(seat))
    }


def state_of(table: Table) -> GameState:
    phase = table.game.phase
    return "ended" if phase is OVER else "waiting" if phase is WAITING else "playing"


def result_of(table: Table, private: Private) -> str | None:
    """This JSON is a stored format."""
    end = table.game.sheet.end
    if end is None:
        return None
    seated = {seat: [each.player_id, each.name, each.bot] for seat, each in players(table, private).items()}
    return json.dumps({"end": event_to_json(end), "players": seated})


def summary(listing: Listing) -> GameSummary:
    try:
        result = json.loads(listing.result or "")
        end = event_from_json(result["end"])
        seated: dict[str, Player] = {
            Seat(seat): Player(str(id), str(name), bool(bot))
            for seat, (id, name, bot) in result["players"].items()
        }
    except (
        ValueError,
        KeyError,
        TypeError,
        AttributeError,
    ):  # still open, or damaged: it must not spoil the page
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


def size_of(listing: Listing) -> int:
    """At least the bytes of its summary."""
    texts = [listing.result or "", *listing.labels, *listing.labels.values()]
    return 100 + sum(8 + len(text.encode(errors="replace")) for text in texts)


def page_token(last: Listing) -> str:
    return f"{last.created}.{last.game_id}"


def page_start(token: str) -> tuple[int, str] | None:
    if not token:
        return None
    match = re.fullmatch(rf"([0-9]{{1,15}})\.({GAME_ID})", token)
    if match is None:
        raise Malformed("That is not a page token from an earlier page.")
    return int(match[1]), match[2]
