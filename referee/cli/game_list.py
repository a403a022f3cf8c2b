"""The filters of `referee games` as they are typed, and each game as a line."""

import re
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime, timedelta
from typing import Any

from referee.client import Client
from referee.engine.refusals import Malformed, quoted
from referee.narration import printable
from referee.protocol import GameSummary, Player

_UNITS = {"m": "minutes", "h": "hours", "d": "days"}


def parse_time(text: str) -> datetime:
    """A time with no zone is in this machine's."""
    try:
        if ago := re.fullmatch(r"([0-9]+) ?([mhd])(?: ago)?", text.strip()):
            return datetime.now(UTC) - timedelta(**{_UNITS[ago[2]]: int(ago[1])})
        return datetime.fromisoformat(text.strip()).astimezone()
    except (ValueError, OverflowError, OSError):
        raise Malformed(
            f"{quoted(text)} is not a time. Write 2026-03-14 or '2026-03-14 19:30', "
            "or 90m, 6h or 2d for that long ago."
        ) from None


def listed(client: Client, filters: Mapping[str, Any]) -> Iterator[GameSummary]:
    token = ""
    while True:
        page = client.list_games(**filters, page_token=token)
        yield from page.games
        if not (token := page.next_page_token):
            return


def described(game: GameSummary) -> str:
    parts = [game.game_id, _local(game.created), f"{game.state:7}"]
    parts.append(
        " v ".join(" & ".join(_name(game.players.get(seat)) for seat in team) for team in ("NS", "EW"))
    )
    if end := game.end:
        outcome = f"{end.winner} won" if end.winner else "no winner"
        when = f" at {_local(game.ended)}" if game.ended else ""
        parts.append(f"{outcome} ({end.reason}){when}, NS {end.score.ns} EW {end.score.ew}")
    for name, counts in (("timeouts", game.timeouts), ("absences", game.absences)):
        if counts:
            parts.append(f"{name}: " + ", ".join(f"{seat} {count}" for seat, count in counts.items()))
    if game.state == "ended" and not game.acknowledged:
        parts.append("unacknowledged")
    parts += [f"{name}={value}" for name, value in sorted(game.labels.items())]
    return printable("  ".join(parts))


def _local(moment: datetime) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M}"


def _name(player: Player | None) -> str:
    if player is None:
        return "(empty)"
    return "(bot)" if player.bot else player.name or player.player_id or "(no name)"
