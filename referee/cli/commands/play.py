"""`referee play`: a person at a terminal."""

import os
import shlex
import sys
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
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
from referee.cli.outputs import LOG, closed_deal_notice, objection
from referee.cli.seats import SavedSeat, SeatWanted, State, default_state, private_folder
from referee.cli.story import games_won_text, seats_text, show
from referee.cli.table.lines import TypedLines, play_by_lines
from referee.cli.table.pages import score_page
from referee.cli.table.session import Session
from referee.cli.terminal import Failed
from referee.client import Client, Hosted, Ticket
from referee.engine.notation import parse_seat
from referee.engine.refusals import Malformed, Refused
from referee.engine.rules import Rules
from referee.engine.seats import Seat
from referee.engine.state import OVER
from referee.log.files import read_text, write_text
from referee.narration import ending_text, printable
from referee.options.house_rules import load_rules
from referee.protocol import Invitation, Player, Setup

RunSession = Callable[[Client, Ticket | str], Session]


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
    player_id: Annotated[
        str | None,
        typer.Option(metavar="ID", help="What the log calls you. With a table invite, it is your name."),
    ] = None,
    seat: SeatWanted = None,
    bell: Annotated[
        bool | None,
        typer.Option(
            "--bell/--no-bell", envvar="REFEREE_BELL", help="Ring on your turn. [default: with an invite]"
        ),
    ] = None,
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
    typed, rings = TypedLines(), token is not None if bell is None else bell
    run_session = partial(_run_session, state=folder, pace=pace, plain=plain, bell=rings, typed=typed)
    if token is None:
        if seat or player_id:
            raise Malformed("--seat and --player-id go with an invite. In a local game you sit South.")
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
    if player_id is None:
        player_id = "" if given.seat else name
    saved = SavedSeat(given, Player(player_id, name), seat, folder)
    with connect(server, tls, ca, operator_key, patience) as client:
        who = saved.take(client, partial(_ask_for_a_seat, typed))
        while (session := run_session(client, who)).wants_rematch:
            who = saved.rematch(client, who)
        if session.watch.end is None:
            show("Your seat is kept, and the game goes on. Run the same command to come back to it.")


def _ask_for_a_seat(typed: TypedLines, table: Invitation) -> Seat | None:
    if len(table.free_seats) < 2 or not sys.stdin.isatty():
        return None
    show(f"Rules: {table.rules}. North and South are partners, and so are East and West.")
    for seat, player in table.players.items():
        who = "a bot" if player.bot else printable(player.name or player.player_id) or "a player"
        show(f"  {Seat(seat).word:<6} {who}{' (host)' * (seat == table.host_seat)}")
    while True:
        show(f"Free: {seats_text(table.free_seats)}. Type a seat, or press Enter for any.")
        if not (line := typed.take()):
            raise KeyboardInterrupt  # Ctrl-D leaves, as it does at the table
        if not line.strip():
            return None
        with suppress(Malformed):
            if (chosen := parse_seat(line.strip())) in table.free_seats:
                return chosen


def _run_session(
    client: Client, who: Ticket | str, *, state: Path, pace: float, plain: bool, bell: bool, typed: TypedLines
) -> Session:
    """One game, until the player leaves the table."""
    session = Session(client, who, bell=bell)
    with closing(session), suppress(KeyboardInterrupt):
        if plain or not _has_screen():
            play_by_lines(session, typed)
        else:
            from referee.cli.table.screen import Screen  # prompt_toolkit is slow to load

            Screen(session, pace).run()
    watch = session.watch
    if watch.end is None:
        return session
    view = client.get_game(who)
    path = _save_log(client, who, view.game_id, state)
    checked = f"{watch.hands_checked} shuffle{' was' if watch.hands_checked == 1 else 's were'} checked"
    show("", *score_page(view), "", ending_text(watch.end), *games_won_text(view))
    show(f"{checked} against the server's commitment.", *filter(None, [closed_deal_notice(read_text(path))]))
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
    return session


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
            seat = SavedSeat(invite, Player(name=name), None, folder).take(client)
            rules = client.get_game(seat).rules
        except (Refused, Malformed, Failed) as error:
            raise Failed(f"The saved game cannot be opened. Use --new to start another. ({error})") from None
        if fitting and rules not in fitting:
            raise Failed(
                f"A game is saved under other rules: {rules}. Give --new, or no rules to go on with it."
            )
        over = run_session(client, seat).watch.end is not None
        if over:
            _clear_away(client, invite.game_id, saved)
        return over


def _clear_away(client: Client, game_id: str, saved: Path) -> None:
    """Once its log is written, nothing else of a local game is needed."""
    saved.unlink()
    for seat in saved.parent.glob(f"seats/{game_id}-*.json"):
        seat.unlink()
    client.delete_game(game_id)
