"""`referee watch`: follow a game."""

from typing import Annotated

import typer

from referee.cli.connection import PATIENCE, Patience, connect, token_argument, viewer
from referee.cli.flags import DEFAULT_SERVER, Ca, OperatorKey, Server, Tls
from referee.cli.story import Story, hand_line, show
from referee.engine.events import Dealt


def watch(
    token: Annotated[str, token_argument("TOKEN", "A game's token, or with --operator-key its id.")],
    by_trick: Annotated[bool, typer.Option("--by-trick", help="One line a trick, not one a card.")] = False,
    patience: Patience = PATIENCE,
    server: Server = DEFAULT_SERVER,
    tls: Tls = False,
    ca: Ca = None,
    operator_key: OperatorKey = None,
) -> None:
    """Tell a game from its start, then live until it ends."""
    who, story = viewer(token), Story(by_trick=by_trick)
    with connect(server, tls, ca, operator_key, patience) as client, client.watch_game(who) as updates:
        for update in updates:
            for entry in update.entries:
                if isinstance(event := entry.event, Dealt):
                    hands = [hand_line(seat, cards) for seat, cards in event.hands.items() if len(cards)]
                    show("", *story.tell(event), *hands)
                else:
                    show(*story.tell(event))
    show(f"Receipt: {updates.receipt}")
