"""Seats kept on disk, so that a player who quits or crashes can come back."""

import json
import os
import sys
from hashlib import sha256
from pathlib import Path
from typing import Annotated
from uuid import uuid4

import attrs
import typer
from attrs import field, frozen
from attrs.validators import instance_of, matches_re

from referee.cli.terminal import Failed
from referee.client import Client, Ticket
from referee.client.calls import ENTROPY_BYTES
from referee.engine.refusals import Refused
from referee.log.files import read_text, write_text
from referee.protocol import CallReason, Player
from referee.protocol.tokens import Role, Token

State = Annotated[
    Path | None,
    typer.Option(envvar="REFEREE_STATE", metavar="DIR", help="Keep the seat here, to come back to it."),
]


def default_state() -> Path:
    base = os.environ.get("LOCALAPPDATA" if sys.platform == "win32" else "XDG_STATE_HOME", "")
    return (Path(base) if os.path.isabs(base) else Path.home() / ".local" / "state") / "bid-whist-referee"


def private_folder(state: Path, name: str) -> Path:
    state.mkdir(mode=0o700, parents=True, exist_ok=True)
    (state / name).mkdir(mode=0o700, exist_ok=True)
    return state / name


@frozen(repr=False)
class _Join:
    """All that a repeat of JoinGame needs to get the first answer."""

    request_id: str = field(validator=instance_of(str))
    name: str = field(validator=instance_of(str))
    entropy: str = field(validator=matches_re("([0-9a-f]{2})*"))
    token: str = ""
    """Not read back. It is there for `referee export`, or to play on from another machine."""


def take_seat(client: Client, token: Token, name: str, state: Path | None) -> Ticket | str:
    """Joins with an invite, or with a `state` folder comes back to the seat that the invite has taken."""
    if token.role is Role.SEAT:
        return str(token)
    player = Player(name=name)  # a name that cannot be sent must not be stored
    if state is None:
        return client.join_game(str(token), player)
    # A seat that is given away gets a new invite, and so a new file.
    mark = sha256(token.secret.encode()).hexdigest()[:8]
    path = private_folder(state, "seats") / f"{token.game_id}-{token.seat}-{mark}.json"
    if path.exists():
        join = _read(path)
    else:
        join = _Join(str(uuid4()), name, os.urandom(ENTROPY_BYTES).hex())
        _write(path, join)
    try:
        ticket = client.join_game(
            str(token),
            Player(name=join.name),
            entropy=bytes.fromhex(join.entropy),
            request_id=join.request_id,
        )
    except Refused as refusal:
        # Only these prove that the request never counted. BAD_TOKEN may come from the wrong server.
        if refusal.reason in (CallReason.MALFORMED, CallReason.TOO_LARGE, CallReason.INVITE_USED):
            path.unlink(missing_ok=True)
        raise
    if not join.token:
        _write(path, attrs.evolve(join, token=ticket.token))
    return ticket


def _read(path: Path) -> _Join:
    try:
        return _Join(**json.loads(read_text(path)))
    except (TypeError, ValueError, RecursionError):
        raise Failed(f"The saved seat {path} is damaged. Ask the host for a new invite.") from None


def _write(path: Path, join: _Join) -> None:
    write_text(path, json.dumps(attrs.asdict(join), indent=2) + "\n", private=True)
