"""`referee bot`: the bot as a client."""

import time
from typing import Annotated

import typer

from referee.bots import choose
from referee.cli.connection import PATIENCE, Patience, connect, player_token, token_argument
from referee.cli.flags import DEFAULT_SERVER, Ca, OperatorKey, Server, Tls
from referee.cli.seats import State, take_seat
from referee.client import Watch
from referee.engine.moves import CLAIM
from referee.engine.refusals import Reason, Refused
from referee.narration import ending_text
from referee.protocol import CallReason, Update


def bot(
    token: Annotated[str, token_argument("INVITE|TOKEN", "An invite, or the token of a seat.")],
    delay: Annotated[
        float, typer.Option(metavar="SECONDS", min=0, max=3600, help="Wait so long before each move.")
    ] = 0,
    name: Annotated[str, typer.Option("--name", metavar="NAME", help="What the others see.")] = "Bot",
    state: State = None,
    patience: Patience = PATIENCE,
    server: Server = DEFAULT_SERVER,
    tls: Tls = False,
    ca: Ca = None,
    operator_key: OperatorKey = None,
) -> None:
    """Let the bot play a seat. It rides out outages, and exits with 0 when the game ends."""
    given = player_token(token)
    assert given.seat is not None
    with connect(server, tls, ca, operator_key, patience) as client:
        seat = take_seat(client, given, name, state)
        print(f"Playing {given.seat.word} in game {given.game_id}.", flush=True)
        if given.seat in client.get_game(seat).away:
            client.set_away(seat, False)
        with client.play(seat) as watch:
            for update in watch:
                answer(watch, update, delay)
    assert watch.end is not None
    print(f"{ending_text(watch.end)}\nReceipt: {watch.receipt}")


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
