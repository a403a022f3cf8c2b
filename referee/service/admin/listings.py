"""Games as the operator lists them, with no need to replay each."""

import json
import re
from datetime import datetime
from typing import NamedTuple

import attrs

from referee.engine.events import GameEnded
from referee.engine.refusals import Malformed
from referee.log.codec import event_from_json
from referee.protocol import GameSummary
from referee.protocol.arguments import expect_times
from referee.protocol.tokens import GAME_ID
from referee.service.games.secrets import counts_from_json, players_from_json
from referee.service.time.clock import millis, moment
from referee.store import Listing

_DAMAGE = (ValueError, KeyError, TypeError, AttributeError, RecursionError, OverflowError)


class Period(NamedTuple):
    """The times that a listing is limited to, in milliseconds. Each range includes its start and not its end."""

    created_since: int | None = None
    created_before: int | None = None
    ended_since: int | None = None
    ended_before: int | None = None

    @classmethod
    def of(cls, **times: datetime | None) -> "Period":
        expect_times(**times)
        # Rounded up, since stored times are whole milliseconds.
        return cls(**{name: millis(at) + (moment(millis(at)) < at) for name, at in times.items() if at})

    def holds_end_of(self, game: GameSummary) -> bool:
        since, before = self.ended_since, self.ended_before
        if game.ended is None:
            return since is None and before is None
        ended = millis(game.ended)
        return (since is None or since <= ended) and (before is None or ended < before)


def summary(listing: Listing) -> GameSummary:
    game = GameSummary(
        game_id=listing.game_id,
        state=listing.state,
        created=moment(listing.created),
        seq=listing.head,
        labels=listing.labels,
        end=None,
        players={},
        acknowledged=listing.acknowledged,
    )
    try:
        result = json.loads(listing.result or "")
        end = event_from_json(result["end"])
        return _with_seats(
            attrs.evolve(
                game,
                end=end if isinstance(end, GameEnded) else None,
                ended=moment(int(result["ended"])) if "ended" in result else None,
            ),
            result,
            "players",
        )
    except _DAMAGE:  # or still open: it must not spoil the page
        return game


def open_summary(game: GameSummary, secrets: str) -> GameSummary:
    """From a stored `GameSecrets`, without reading its deals."""
    try:
        return _with_seats(game, json.loads(secrets), "seated")
    except _DAMAGE:
        return game


def _with_seats(game: GameSummary, fields: dict[str, object], players: str) -> GameSummary:
    return attrs.evolve(
        game,
        players=players_from_json(fields[players]),
        timeouts=counts_from_json(fields, "timeouts"),
        absences=counts_from_json(fields, "absences"),
    )


def size_of(game: GameSummary) -> int:
    """At least its bytes on the wire."""
    names = (text for player in game.players.values() for text in (player.player_id, player.name))
    texts = [*names, *game.labels, *game.labels.values()]
    return 300 + sum(8 + len(text.encode(errors="replace")) for text in texts)


def page_token(last: Listing) -> str:
    return f"{last.created}.{last.game_id}"


def page_start(token: str) -> tuple[int, str] | None:
    if not token:
        return None
    match = re.fullmatch(rf"([0-9]{{1,15}})\.({GAME_ID})", token)
    if match is None:
        raise Malformed("That is not a page token from an earlier page.")
    return int(match[1]), match[2]
