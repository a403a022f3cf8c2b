"""`referee export`: fetch a game's sealed log."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from referee.cli.connection import connect, token_argument, viewer
from referee.cli.flags import DEFAULT_SERVER, Ca, OperatorKey, Server, Tls
from referee.cli.outputs import LOG, closed_deal_notice, writer


def export(
    token: Annotated[str, token_argument("TOKEN", "A game's token, or with --operator-key its id.")],
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write here, not to standard output.")
    ] = None,
    server: Server = DEFAULT_SERVER,
    tls: Tls = False,
    ca: Ca = None,
    operator_key: OperatorKey = None,
) -> None:
    """Fetch the sealed log through the last finished hand, or all of it once the game is over."""
    who = viewer(token)
    with connect(server, tls, ca, operator_key) as client:
        was_over = client.get_game(who).end is not None
        log = client.export_log(who)
    if was_over and (notice := closed_deal_notice(log)):
        print(notice, file=sys.stderr)
    if out is None or str(out) == "-":
        sys.stdout.buffer.write(log.encode())  # the same bytes whatever the terminal's encoding
        sys.stdout.buffer.flush()
    else:
        writer(out, LOG)(log)
