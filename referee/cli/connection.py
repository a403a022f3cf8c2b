"""What the client commands share: a client made from their flags, and the token that they are given."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer

from referee.cli.terminal import Failed
from referee.client import CheckFailed, Client, Hosted, Unreachable
from referee.engine.refusals import Malformed
from referee.protocol.tokens import GAME_ID, OPERATOR_PREFIX, Role, Token, parse_token

Patience = Annotated[
    float,
    typer.Option(envvar="REFEREE_PATIENCE", metavar="SECONDS", min=0, help="Ride out an outage this long."),
]
PATIENCE = 600.0
_NAMES = {Role.HOST: "a host's token", Role.SPECTATOR: "a spectator's token"}


def token_argument(metavar: str, help: str) -> Any:
    """Others on the machine can read a command line, so the token may come from the environment."""
    return typer.Argument(envvar="REFEREE_TOKEN", metavar=metavar, help=help, show_default=False)


@contextmanager
def connect(
    server: str,
    tls: bool = False,
    ca: Path | None = None,
    operator_key: str | None = None,
    patience: float = 30,
) -> Iterator[Client]:
    try:
        with Client(server, tls=tls, ca=ca, operator_key=operator_key, patience=patience) as client:
            yield client
    except Unreachable as error:
        raise Failed(str(error)) from None
    except CheckFailed as error:
        raise Failed(f"The server failed a check. {error}") from None


def _token(text: str) -> Token:
    # Mail and chat programs break a long line, and put quotes or a full stop around it.
    bare = re.sub(r"[\s\u200b\ufeff]", "", text).strip("\"'`<>.,\u2018\u2019\u201c\u201d")
    token = parse_token(bare)
    if token is not None:
        return token
    if bare.startswith(OPERATOR_PREFIX):
        raise Malformed("That is the operator key. It goes after --operator-key.")
    raise Malformed(
        "That is not a whole token or invite. Copy all of it, from invite_, seat_, host_ or spectator_."
    )


def player_token(text: str) -> Token:
    token = _token(text)
    if token.role not in (Role.INVITE, Role.SEAT):
        raise Malformed(f"That is {_NAMES[token.role]}, which has no seat. Playing takes an invite.")
    return token


def viewer(text: str) -> str | Hosted:
    """A token, or the id of a game that the operator key is to look at."""
    if re.fullmatch(GAME_ID, text.strip()):
        return Hosted(text.strip())
    token = _token(text)
    if token.role is Role.INVITE:
        raise Malformed("That is an invite, which is only for joining. Give a seat, host or spectator token.")
    return str(token)
