"""Seats kept on disk, so that a player who quits or crashes can come back."""

import json
import os
import sys
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path
from typing import Annotated
from uuid import uuid4

import attrs
import typer
from attrs import field, frozen
from attrs.validators import in_, instance_of, matches_re

from referee.cli.story import seats_text
from referee.cli.terminal import Failed
from referee.client import Client, Ticket
from referee.client.calls import ENTROPY_BYTES
from referee.engine.notation import parse_seat
from referee.engine.refusals import Malformed, Refused
from referee.engine.seats import SEATS
from referee.log.files import read_text, write_text
from referee.protocol import CallReason, Invitation, Player
from referee.protocol.tokens import Role, Token, parse_token

State = Annotated[
    Path | None,
    typer.Option(envvar="REFEREE_STATE", metavar="DIR", help="Keep the seat here, to come back to it."),
]
SeatWanted = Annotated[
    str | None, typer.Option("--seat", metavar="SEAT", help="With a table invite: the seat to take.")
]
# Only these prove that a join never counted. BAD_TOKEN may come from the wrong server.
_NEVER_COUNTED = (CallReason.MALFORMED, CallReason.TOO_LARGE, CallReason.INVITE_USED, CallReason.NOT_ALLOWED)


def default_state() -> Path:
    base = os.environ.get("LOCALAPPDATA" if sys.platform == "win32" else "XDG_STATE_HOME", "")
    return (Path(base) if os.path.isabs(base) else Path.home() / ".local" / "state") / "bid-whist-referee"


def private_folder(state: Path, name: str) -> Path:
    state.mkdir(mode=0o700, parents=True, exist_ok=True)
    (state / name).mkdir(mode=0o700, exist_ok=True)
    return state / name


@frozen(repr=False)
class _Saved:
    """All that a repeat of JoinGame needs to get the first answer, and the seat in the latest rematch."""

    request_id: str = field(validator=instance_of(str))
    name: str = field(validator=instance_of(str))
    entropy: str = field(validator=matches_re("([0-9a-f]{2})*"))
    token: str = field(default="", validator=instance_of(str))
    """Also for `referee export`, or to play on from another machine."""
    player_id: str = field(default="", validator=instance_of(str))
    seat: str | None = field(default=None, validator=in_([None, *SEATS]))
    """The one that was asked for with a table invite."""
    rematch_hash: str = field(default="", validator=instance_of(str))
    """Once set, `token` and `entropy` are those of the rematch whose first entry has this hash."""


class SavedSeat:
    """The seat that an invite or token leads to. With a `state` folder, it leads there again, and on to a rematch."""

    def __init__(self, given: Token, player: Player, seat: str | None, state: Path | None) -> None:
        self._given, self._player, self._state = given, player, state
        self._seat = None if seat is None else parse_seat(seat)
        if given.seat and self._seat not in (None, given.seat):
            raise Malformed(f"That is for {given.seat.word}'s seat. --seat goes with a table invite.")

    def _path(self) -> Path | None:
        if self._state is None:
            return None
        # A seat that is given away gets a new invite, and so a new file. A table invite serves several people.
        given = self._given
        holder = given.secret if given.seat else json.dumps([given.secret, self._player.name, self._seat])
        mark = sha256(holder.encode()).hexdigest()[:8]
        return private_folder(self._state, "seats") / f"{given.game_id}-{given.seat or 'table'}-{mark}.json"

    def take(
        self, client: Client, choose: Callable[[Invitation], str | None] = lambda _: None
    ) -> Ticket | str:
        """`choose` picks a seat for a table invite, if none was given. None takes the first that is free."""
        path = self._path()
        saved = _read(path) if path and path.exists() else None
        if saved and saved.rematch_hash and (token := parse_token(saved.token)) and token.seat:
            return Ticket(
                token.game_id, token.seat, saved.token, saved.rematch_hash, bytes.fromhex(saved.entropy)
            )
        if self._given.role is Role.SEAT:
            return str(self._given)
        if saved is None:
            seat = None if self._given.seat else self._seat or choose(client.get_invitation(str(self._given)))
            entropy = os.urandom(ENTROPY_BYTES).hex()
            saved = _Saved(str(uuid4()), self._player.name, entropy, "", self._player.player_id, seat)
            _write(path, saved)
        ticket = self._join(client, saved, path)
        if not saved.token:
            _write(path, attrs.evolve(saved, token=ticket.token))
        return ticket

    def _join(self, client: Client, saved: _Saved, path: Path | None) -> Ticket:
        invite, player = str(self._given), Player(saved.player_id, saved.name)
        try:
            return client.join_game(
                invite,
                player,
                seat=saved.seat,
                entropy=bytes.fromhex(saved.entropy),
                request_id=saved.request_id,
            )
        except Refused as refusal:
            if path and not saved.token and refusal.reason in _NEVER_COUNTED:
                path.unlink(missing_ok=True)
            is_taken = saved.seat and refusal.reason == CallReason.INVITE_USED
            if is_taken and (free := client.get_invitation(invite).free_seats):
                raise Failed(f"That seat is taken. Still free: {seats_text(free)}.") from None
            raise

    def rematch(self, client: Client, who: Ticket | str) -> Ticket:
        ticket = client.rematch(who)
        saved = _Saved(
            "", self._player.name, ticket.entropy.hex(), ticket.token, rematch_hash=ticket.first_hash
        )
        _write(self._path(), saved)
        return ticket


def _read(path: Path) -> _Saved:
    try:
        return _Saved(**json.loads(read_text(path)))
    except (TypeError, ValueError, RecursionError):
        raise Failed(f"The saved seat {path} is damaged. Ask the host for a new invite.") from None


def _write(path: Path | None, saved: _Saved) -> None:
    if path:
        write_text(path, json.dumps(attrs.asdict(saved), indent=2) + "\n", private=True)
