"""`referee watch`: follow a game."""

import time
from typing import Annotated

import typer

from referee.cli.connection import PATIENCE, Patience, connect, token_argument, viewer
from referee.cli.flags import DEFAULT_SERVER, Ca, OperatorKey, Server, Tls
from referee.cli.story import Story, absences, games_won_text, hand_line, show
from referee.cli.terminal import Failed
from referee.client import Client, Hosted
from referee.engine.events import Dealt
from referee.engine.seats import Seat

_POLL_SECONDS = 1


def watch(
    token: Annotated[str, token_argument("TOKEN", "A game's token, or with --operator-key its id.")],
    by_trick: Annotated[bool, typer.Option("--by-trick", help="One line a trick, not one a card.")] = False,
    rematches: Annotated[
        bool, typer.Option("--rematches", help="Wait for each rematch, and follow it too.")
    ] = False,
    patience: Patience = PATIENCE,
    server: Server = DEFAULT_SERVER,
    tls: Tls = False,
    ca: Ca = None,
    operator_key: OperatorKey = None,
) -> None:
    """Tell a game from its start, then live until it ends."""
    who = viewer(token)
    with connect(server, tls, ca, operator_key, patience) as client:
        _tell_game(client, who, Story(by_trick=by_trick))
        while rematches:
            _tell_game(client, who := _await_rematch(client, who), Story(by_trick=by_trick))


def _tell_game(client: Client, who: str | Hosted, story: Story) -> None:
    absent: dict[Seat, str] = {}
    with client.watch_game(who, views=True) as updates:
        for update in updates:
            for entry in update.entries:
                if isinstance(event := entry.event, Dealt):
                    hands = [hand_line(seat, cards) for seat, cards in event.hands.items() if len(cards)]
                    show("", *story.tell(event), *hands)
                else:
                    show(*story.tell(event))
            if (view := update.view) and view.end:
                show(*games_won_text(view))
            elif view:
                before, absent = absent, absences(view)
                show(
                    *(
                        f"{seat.word} is no longer missing."
                        for seat in before
                        if seat not in (*absent, *view.away)
                    )
                )
                show(*(said for seat, said in absent.items() if said != before.get(seat)))
    show(f"Receipt: {updates.receipt}")


def _await_rematch(client: Client, who: str | Hosted) -> str:
    """The viewer's token in the next game."""
    rematch = client.get_rematch(who)
    show("Waiting for a player to accept a rematch.", "")
    while not rematch.game_id:
        time.sleep(_POLL_SECONDS)
        rematch = client.get_rematch(who)
    if not rematch.token:
        raise Failed("Following a rematch takes a spectator's or host's token, not a seat's.")
    return rematch.token
