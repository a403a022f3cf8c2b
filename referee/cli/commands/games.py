"""`referee games`: the operator's work on a server's games, many at a time."""

import json
import sys
from collections.abc import Callable, Sequence
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from referee.cli.connection import connect
from referee.cli.flags import DEFAULT_SERVER, Ca, Server, Tls, parse_labels
from referee.cli.game_list import described, listed, parse_time
from referee.cli.outputs import LOG, refuse_dash, writer
from referee.cli.terminal import Failed, complain
from referee.client import Client, Hosted
from referee.engine.notation import parse_team
from referee.engine.refusals import Malformed, Refused
from referee.narration import printable
from referee.protocol import CallReason, GameSummary, to_json

_ABOUT_THE_CALLER = (CallReason.BAD_TOKEN, CallReason.NOT_ALLOWED, CallReason.STORE_UNAVAILABLE)


class Action(StrEnum):
    LIST = "list"
    EXPORT = "export"
    FORFEIT = "forfeit"
    DELETE = "delete"


class State(StrEnum):
    WAITING = "waiting"
    PLAYING = "playing"
    ENDED = "ended"


def _time(help: str) -> Any:
    return typer.Option(metavar="TIME", help=help)


def games(
    action: Annotated[
        Action, typer.Argument(metavar="[ACTION]", help="list, export FOLDER, forfeit TEAM or delete.")
    ] = Action.LIST,
    target: Annotated[
        str, typer.Argument(metavar="[FOLDER|TEAM]", help="Where the logs go, or who forfeits: NS or EW.")
    ] = "",
    state: Annotated[State | None, typer.Option(help="Only games in this state.")] = None,
    unacknowledged: Annotated[
        bool, typer.Option("--unacknowledged", help="Only ended games that are not acknowledged.")
    ] = False,
    label: Annotated[
        list[str] | None, typer.Option(metavar="NAME=VALUE", help="Only games with this label. Repeatable.")
    ] = None,
    player: Annotated[str, typer.Option(metavar="ID", help="Only games at which this player sits.")] = "",
    created_since: Annotated[str, _time("Such as 2026-03-14, '2026-03-14 19:30', or 6h or 2d ago.")] = "",
    created_before: Annotated[str, _time("Only games created before then.")] = "",
    ended_since: Annotated[str, _time("Only games that ended then or later.")] = "",
    ended_before: Annotated[str, _time("Only games that ended before then.")] = "",
    game: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Act on this game, with no filter. Repeatable.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="List each game as a line of JSON.")] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Forfeit or delete without asking.")] = False,
    server: Server = DEFAULT_SERVER,
    tls: Tls = False,
    ca: Ca = None,
    operator_key: Annotated[
        str, typer.Option(envvar="REFEREE_OPERATOR_KEY", metavar="KEY", help="The server's operator key.")
    ] = "",
) -> None:
    """List a server's games, or export, forfeit or delete those that match."""
    times = {
        "created_since": created_since,
        "created_before": created_before,
        "ended_since": ended_since,
        "ended_before": ended_before,
    }
    filters: dict[str, Any] = {name: parse_time(text) for name, text in times.items() if text}
    filters |= {
        "state": state and state.value,
        "unacknowledged": unacknowledged,
        "labels": parse_labels(label or ()),
        "player_id": player,
    }
    _check(action, target, as_json)
    if game and (action is Action.LIST or any(filters.values())):
        raise Malformed("--game goes with export, forfeit or delete, in place of the filters.")
    if not operator_key:
        raise Malformed(
            "Give --operator-key or REFEREE_OPERATOR_KEY. `referee keys --operator-key` shows it."
        )
    with connect(server, tls, ca, operator_key) as client:
        if action is Action.LIST:
            for each in listed(client, filters):
                print(json.dumps(to_json(each)) if as_json else described(each))
            return
        found = [] if game else [each for each in listed(client, filters) if _applies(action, each)]
        game_ids = list(dict.fromkeys(game or [each.game_id for each in found]))
        if game_ids and action is not Action.EXPORT and not yes:
            _confirm(f"{action.title()} {_count(len(game_ids))}?", found)
        _each(game_ids, *_work(client, action, target))


def _check(action: Action, target: str, as_json: bool) -> None:
    if action is Action.EXPORT:
        if not target:
            raise Malformed("Name a folder for the logs, as in: referee games export evening")
        refuse_dash(Path(target))
    elif action is Action.FORFEIT:
        if not target:
            raise Malformed("Name the team that forfeits, as in: referee games forfeit NS --game ID")
        parse_team(target)
    elif target:
        raise Malformed(f"{action} takes only options. To choose games, give filters such as --state.")
    if as_json and action is not Action.LIST:
        raise Malformed("--json goes with list.")


def _applies(action: Action, game: GameSummary) -> bool:
    """Only an open game can be forfeited, and only an ended one deleted."""
    return action is Action.EXPORT or (game.state == "ended") == (action is Action.DELETE)


def _confirm(question: str, found: Sequence[GameSummary]) -> None:
    for game in found:
        print(described(game))
    if not sys.stdin.isatty():
        raise Malformed(f"{question} That cannot be undone, so add --yes.")
    if not typer.confirm(f"{question} That cannot be undone."):
        raise Failed("Nothing was changed.")


def _work(client: Client, action: Action, target: str) -> tuple[Callable[[str], None], str]:
    """What to do to each game, and the report with a place for their number."""

    def export(game_id: str) -> None:
        log = client.export_log(Hosted(game_id))
        Path(target).mkdir(parents=True, exist_ok=True)
        writer(Path(target, f"{game_id}.jsonl"), LOG)(log)

    if action is Action.EXPORT:
        return export, f"Exported %s to {printable(target)}."
    if action is Action.FORFEIT:
        return lambda game_id: client.forfeit_game(Hosted(game_id), target), "Forfeited %s."
    return client.delete_game, "Deleted %s."


def _each(game_ids: Sequence[str], work: Callable[[str], None], report: str) -> None:
    """One game's failure does not stop the others."""
    failed = 0
    for game_id in game_ids:
        try:
            work(game_id)
        except (Refused, Malformed) as error:
            if isinstance(error, Refused) and error.reason in _ABOUT_THE_CALLER:
                raise
            failed += 1
            complain(f"Game {game_id}: {error.message if isinstance(error, Refused) else error}")
    print(report.replace("%s", _count(len(game_ids) - failed), 1))
    if failed:
        raise typer.Exit(1)


def _count(games: int) -> str:
    return f"{games:,} game{'' if games == 1 else 's'}"
