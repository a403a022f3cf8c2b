"""`referee play`: a person at a terminal."""

import os
import shlex
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path
from typing import Annotated

import typer

from referee.cli.connection import PATIENCE, Patience, connect, player_token, token_argument
from referee.cli.flags import (
    DEFAULT_SERVER,
    Ca,
    OperatorKey,
    RuleSettings,
    RulesName,
    Server,
    Tls,
)
from referee.cli.outputs import LOG, objection
from referee.cli.seats import State, default_state, private_folder, take_seat
from referee.cli.story import show
from referee.cli.table.lines import play_by_lines
from referee.cli.table.pages import score_page
from referee.cli.table.session import Session
from referee.cli.terminal import Failed
from referee.client import Client, Hosted, Ticket
from referee.engine.refusals import Malformed, Refused
from referee.engine.rules import Rules
from referee.engine.state import OVER
from referee.log.files import read_text, write_text
from referee.narration import ending_text, printable
from referee.options.house_rules import load_rules
from referee.protocol import Setup

RunSession = Callable[[Client, Ticket | str], bool]


def play(
    token: Annotated[
        str | None, token_argument("[INVITE|TOKEN]", "With neither, a local game against three bots.")
    ] = None,
    rules: RulesName = None,
    settings: RuleSettings = None,
    new: Annotated[
        bool, typer.Option("--new", help="Give up the saved local game, and start another.")
    ] = False,
    name: Annotated[
        str, typer.Option("--name", envvar="REFEREE_NAME", metavar="NAME", help="What the others see.")
    ] = "",
    pace: Annotated[
        float,
        typer.Option(envvar="REFEREE_PACE", metavar="SECONDS", min=0, max=60, help="Time to see each move."),
    ] = 0.7,
    plain: Annotated[
        bool, typer.Option("--plain", envvar="REFEREE_PLAIN", help="Line by line, as for a screen reader.")
    ] = False,
    state: State = None,
    patience: Patience = PATIENCE,
    server: Server = DEFAULT_SERVER,
    tls: Tls = False,
    ca: Ca = None,
    operator_key: OperatorKey = None,
) -> None:
    """Play at the terminal. Quit when you like: the same command brings you back to your seat."""
    folder = state or default_state()
    run_session = partial(_run_session, state=folder, pace=pace, plain=plain)
    if token is None:
        fresh = load_rules(rules, settings or (), defaults={"claims": True})
        # A game that was saved before claims existed has the rules without them.
        fitting = (fresh, load_rules(rules, settings or ())) if rules or settings else ()
        if not _play_locally(folder, fresh, fitting, new, name, run_session):
            again = ["referee", "play", *(["--state", str(state)] if state else [])]
            show(printable(f"The game is saved. To go on with it: {shlex.join(again)}"))
        return
    if rules or settings or new:
        raise Malformed("--rules, --set and --new are for a local game. An invite's table has its own rules.")
    given = player_token(token)
    with connect(server, tls, ca, operator_key, patience) as client:
        if not run_session(client, take_seat(client, given, name, folder)):
            show("Your seat is kept, and the game goes on. Run the same command to come back to it.")


def _run_session(client: Client, who: Ticket | str, *, state: Path, pace: float, plain: bool) -> bool:
    """Whether the game was played to its end."""
    session = Session(client, who)
    with session.watch as watch, suppress(KeyboardInterrupt):
        if plain or not _has_screen():
            play_by_lines(session)
        else:
            from referee.cli.table.screen import Screen  # prompt_toolkit is slow to load

            Screen(session, pace).run()
    if watch.end is None:
        return False
    view = client.get_game(who)
    path = _save_log(client, who, view.game_id, state)
    checked = f"{watch.hands_checked} shuffle{' was' if watch.hands_checked == 1 else 's were'} checked"
    show("", *score_page(view), "", ending_text(watch.end), f"{checked} against the server's commitment.")
    assert watch.receipt is not None
    audit = [
        "referee",
        "audit",
        str(path),
        "--public-key",
        watch.receipt.key,
        "--receipt",
        str(watch.receipt),
    ]
    show(printable(f"The log is in {path}"), printable(f"To audit it: {shlex.join(audit)}"))
    return True


def _has_screen() -> bool:
    kind = os.environ.get("TERM", "console" if sys.platform == "win32" else "dumb")  # Windows sets no TERM
    return kind not in ("dumb", "unknown") and sys.stdin.isatty() and sys.stdout.isatty()


def _save_log(client: Client, who: Ticket | Hosted | str, game_id: str, state: Path) -> Path:
    # The id is the server's word, so it must not be able to name another file.
    stem, folder = "".join(filter(str.isalnum, game_id)), private_folder(state, "logs")
    log = client.export_log(who)
    # A restored server can end one game in two ways. Both logs are evidence.
    paths = (folder / (f"{stem}-{copy}.jsonl" if copy > 1 else f"{stem}.jsonl") for copy in count(1))
    path = next(path for path in paths if not objection(path, LOG, log))
    write_text(path, log, private=True)
    return path


def _play_locally(
    state: Path, fresh: Rules, fitting: Sequence[Rules], new: bool, name: str, run_session: RunSession
) -> bool:
    """The same game as with an invite, on a server of our own whose folder outlasts it.

    A new game has the `fresh` rules. A saved one must have one of the `fitting`, if any are given.
    """
    from referee.cli.local_server import local_server  # a player with an invite need not load a server

    folder = private_folder(state, "local")
    saved = folder / "invite"
    with local_server(folder) as (address, keys), connect(address, operator_key=keys.operator_key) as client:
        if new and saved.exists():
            with suppress(Refused, Malformed):  # a game that cannot be opened is what --new is for, too
                old = Hosted(player_token(read_text(saved)).game_id)
                if client.get_game(old).phase is not OVER:
                    client.abandon_game(old)
                show(printable(f"The last game's log is in {_save_log(client, old, old.game_id, state)}"))
                _clear_away(client, old.game_id, saved)
        if new or not saved.exists():
            created = client.create_game(Setup(fresh, bots="NEW", pause=True))
            write_text(saved, "".join(created.invites.values()), private=True)
        try:
            invite = player_token(read_text(saved))
            seat = take_seat(client, invite, name, folder)
            rules = client.get_game(seat).rules
        except (Refused, Malformed, Failed) as error:
            raise Failed(f"The saved game cannot be opened. Use --new to start another. ({error})") from None
        if fitting and rules not in fitting:
            raise Failed(
                f"A game is saved under other rules: {rules}. Give --new, or no rules to go on with it."
            )
        over = run_session(client, seat)
        if over:
            _clear_away(client, invite.game_id, saved)
        return over


def _clear_away(client: Client, game_id: str, saved: Path) -> None:
    """Once its log is written, nothing else of a local game is needed."""
    saved.unlink()
    for seat in saved.parent.glob(f"seats/{game_id}-*.json"):
        seat.unlink()
    client.delete_game(game_id)
