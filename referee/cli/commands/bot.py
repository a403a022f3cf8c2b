"""`referee bot`: the bot as a client."""

import time
from typing import Annotated

import typer

from referee.bots import choose
from referee.cli.connection import PATIENCE, Patience, connect, player_token, token_argument
from referee.cli.flags import DEFAULT_SERVER, Ca, OperatorKey, Server, Tls
from referee.cli.seats import SavedSeat, SeatWanted, State
from referee.cli.story import games_won_text
from referee.client import Client, Ticket, Watch
from referee.engine.moves import CLAIM
from referee.engine.refusals import Reason, Refused
from referee.engine.seats import Seat
from referee.narration import ending_text
from referee.protocol import CallReason, Player, PlayerAway, Update


def bot(
    token: Annotated[str, token_argument("INVITE|TOKEN", "An invite, or the token of a seat.")],
    delay: Annotated[
        float, typer.Option(metavar="SECONDS", min=0, max=3600, help="Wait so long before each move.")
    ] = 0,
    name: Annotated[str, typer.Option("--name", metavar="NAME", help="What the others see.")] = "Bot",
    seat: SeatWanted = None,
    rematches: Annotated[int, typer.Option(metavar="COUNT", min=0, help="Accept so many rematches.")] = 0,
    state: State = None,
    patience: Patience = PATIENCE,
    server: Server = DEFAULT_SERVER,
    tls: Tls = False,
    ca: Ca = None,
    operator_key: OperatorKey = None,
) -> None:
    """Let the bot play a seat. It rides out outages, and exits with 0 when the game ends."""
    saved = SavedSeat(player_token(token), Player(name=name), seat, state)
    with connect(server, tls, ca, operator_key, patience) as client:
        _play_game(client, who := saved.take(client), delay)
        for _ in range(rematches):
            _play_game(client, who := saved.rematch(client, who), delay)


def _play_game(client: Client, who: Ticket | str, delay: float) -> None:
    view = client.get_game(who)
    assert view.seat is not None
    print(f"Playing {view.seat.word} in game {view.game_id}.", flush=True)
    if view.seat in view.away:
        client.set_away(who, False)
    with client.play(who, after=view.prompt.seq - 1) as watch:
        for update in watch:
            if _was_sent_away(update, view.seat):
                client.set_away(who, False)
            answer(watch, update, delay)
            view = update.view or view
    assert watch.end is not None
    print(ending_text(watch.end), *games_won_text(view), f"Receipt: {watch.receipt}", sep="\n", flush=True)


def _was_sent_away(update: Update, seat: Seat | None) -> bool:
    """By the clock or another player. The host's decision stands."""
    events = (entry.event for entry in update.entries)
    return any(
        isinstance(each, PlayerAway) and each.seat is seat and (each.by_clock or each.by_seat)
        for each in events
    )


def answer(watch: Watch, update: Update, delay: float) -> None:
    """Makes the bot's move, if the update calls for one."""
    view = update.view
    if view is None or not (legal := view.prompt.legal_moves):
        return
    time.sleep(delay)
    try:
        watch.move(CLAIM if CLAIM in view.prompt.optional_moves else choose(view, legal))
    except Refused as refusal:
        # A clock, or the end of the game, got in first. In a pause that makes the seat ready already.
        if refusal.reason not in (CallReason.STALE_SEQ, Reason.WRONG_PHASE):
            raise
